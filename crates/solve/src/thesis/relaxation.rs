//! A problem's relaxation, solved for its own sake: its matrix and its value.

use std::ops::ControlFlow;

use ndarray::{Array2, ArrayView2, s};
use planted_certify::check::{Form, Scores};
use planted_linalg::{Svd, pace};
use planted_model::{Groups, Input, Instance, Problem, ProblemError, labels};
use planted_relax::Relaxed;
use planted_sdp::nuclear;

use super::methods::nuclear_relaxation;
use super::square;
use crate::clusterings::with_defaults;
use crate::driver::on_threads;
use crate::engine::bound::{CONVERGED, blas_threads};
use crate::engine::clock::Clock;
use crate::engine::view::FormView;
use crate::error::SolveError;
use crate::families::family;
use crate::settings::{Method, Settings};
use crate::tuning::{MAX_RELAXED_ORDER, bytes_per_pair};

/// A clustering's value must be within this many times the residual of its multipliers' bound.
const GAP_PER_RESIDUAL: f64 = 10.0;

/// When a relaxation counts as solved, and when to give up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The solver's relative residual. The default, 1e-6, gives the value to about five digits.
    pub residual: f64,
    /// The most iterations; by default only the time limit ends a solve.
    pub iterations: usize,
}

impl Default for Accuracy {
    fn default() -> Self {
        Self {
            residual: 1e-6,
            iterations: usize::MAX,
        }
    }
}

/// Where the solve of a relaxation ended. Its figures are numerical, and no proof.
#[derive(Clone, Debug)]
pub struct Relaxation {
    /// Which relaxation it is, with its number in the thesis.
    pub program: &'static str,
    /// Its value in the units of the problem's own objective, such as ϑ for a clique.
    pub value: f64,
    /// Whether it is solved. If not, a limit ended the solve, and the rest is of the last iterate.
    pub converged: bool,
    /// The solver's iterations. With none, the matrix and the value mean nothing.
    pub iterations: usize,
    x: Array2<f64>,
    shape: Shape,
}

/// What X is when it is an answer's.
#[derive(Clone, Debug)]
enum Shape {
    /// Σ vvᵀ/w(v) over the groups' indicators v, for items with these masses w.
    Groups { masses: Vec<f64>, nonnegative: bool },
    /// uvᵀ/mn, for an m × n block with indicators u and v.
    Block,
}

impl Relaxation {
    /// X, with a row and a column for each of the input's items.
    ///
    /// Where the relaxation is tight, two items of one group have 1 over the group's size, and all
    /// others 0. With weights the size is the group's weight, and for normalized cut its degrees.
    /// A biclique has rows for the left side and columns for the right. Its entries add up to 1,
    /// as do those of any nuclear-norm relaxation. A clustering has no negative entry.
    pub fn matrix(&self) -> Array2<f64> {
        match self.shape {
            Shape::Groups {
                nonnegative: true, ..
            } => self.x.mapv(|entry| entry.max(0.0)),
            _ => self.x.clone(),
        }
    }

    /// ‖X − A‖/‖A‖ in the Frobenius norm, where A is the matrix of the answer `groups`. It is `None`
    /// if they are not groups of these items.
    pub fn distance_to(&self, groups: &Groups) -> Option<f64> {
        let (rows, columns) = self.x.dim();
        let sides = match (&self.shape, &groups[..]) {
            (Shape::Block, [_, _]) => [&groups[..1], &groups[1..]],
            (Shape::Block, [_]) | (Shape::Groups { .. }, _) => [&groups[..]; 2],
            _ => return None,
        };
        let labelled = |side: &[Vec<usize>], count| {
            let fits = side.iter().flatten().all(|&item| item < count);
            fits.then(|| labels(side, count))
        };
        let (of_row, of_column) = (labelled(sides[0], rows)?, labelled(sides[1], columns)?);
        let size = |(group, other): (&Vec<usize>, &Vec<usize>)| match &self.shape {
            Shape::Groups { masses, .. } => group.iter().map(|&item| masses[item]).sum(),
            Shape::Block => (group.len() * other.len()) as f64,
        };
        let sizes = Vec::from_iter(sides[0].iter().zip(sides[1]).map(size));
        let (mut error, mut norm) = (0.0, 0.0);
        for ((i, j), entry) in self.x.indexed_iter() {
            let group = of_row[i].filter(|_| of_row[i] == of_column[j]);
            let expected = group.map_or(0.0, |group| 1.0 / sizes[group]);
            error += (entry - expected).powi(2);
            norm += expected * expected;
        }
        Some((error / norm).sqrt()).filter(|distance| distance.is_finite())
    }
}

/// Says, without the work, whether [`relax`] can take `problem`.
pub fn admit_relaxation(input: Input, problem: &Problem) -> Result<(), SolveError> {
    let problem = with_defaults(input, problem, &|_| true)?;
    admit(&Instance::new(input, &problem)?, &problem)
}

/// Solves the relaxation of the whole of `problem` from a cold start, with no reductions and no cuts.
///
/// It is the semidefinite one, by the first-order solver, unless the method of `settings` is the
/// nuclear norm. Of the other settings, the time limit, the cancel flag and the threads count.
///
/// ```
/// use planted_solve::{Graph, Input, Problem, relax};
///
/// let pentagon = Graph::try_from_edges(5, (0..5).map(|v| (v, (v + 1) % 5))).unwrap();
/// let (input, problem) = (Input::Graph(&pentagon), Problem::Clique { complement: false });
/// let theta = relax(input, &problem, &Default::default(), Default::default()).unwrap();
/// assert!((theta.value - 5f64.sqrt()).abs() < 1e-5);
/// ```
pub fn relax(
    input: Input,
    problem: &Problem,
    settings: &Settings,
    accuracy: Accuracy,
) -> Result<Relaxation, SolveError> {
    let clock = Clock::start(settings);
    on_threads(settings, || {
        let problem = with_defaults(input, problem, &|_| true)?;
        let instance = Instance::new(input, &problem)?;
        admit(&instance, &problem)?;
        let _threads = blas_threads(instance.items());
        match settings.method {
            Method::NuclearNorm => nuclear_norm(&instance, settings, accuracy, clock),
            _ => semidefinite(&instance, &problem, accuracy, clock),
        }
    })
}

fn admit(instance: &Instance, problem: &Problem) -> Result<(), SolveError> {
    square::admit(
        instance,
        problem,
        MAX_RELAXED_ORDER,
        bytes_per_pair::FIRST_ORDER,
    )?;
    match instance {
        Instance::Biclique(posed) if posed.graph.edge_count() == 0 => {
            Err(ProblemError::Mismatch("the graph has no edge").into())
        }
        _ => Ok(()),
    }
}

fn nuclear_norm(
    instance: &Instance,
    settings: &Settings,
    accuracy: Accuracy,
    clock: Clock,
) -> Result<Relaxation, SolveError> {
    let limits = nuclear::Settings {
        tolerance: accuracy.residual,
        max_iterations: accuracy.iterations,
        time_limit: clock.time_left(),
        cancel: settings.cancel.clone(),
    };
    let solved = nuclear_relaxation(instance)?.solve(&limits, |_| ControlFlow::Continue(()));
    let (status, last) = solved?;
    // An m × n block has the norm 1/√mn.
    let root = 1.0 / Svd::default().values(last.x.view())?.iter().sum::<f64>();
    let (program, value) = match instance {
        Instance::Biclique(_) => ("the nuclear norm (4.2.5)", root * root),
        _ => ("the nuclear norm (4.1.7)", instance.bound_from_score(root)),
    };
    Ok(Relaxation {
        program,
        value,
        converged: status == nuclear::Status::Converged,
        iterations: last.iterations,
        x: last.x,
        shape: Shape::Block,
    })
}

fn semidefinite(
    instance: &Instance,
    problem: &Problem,
    accuracy: Accuracy,
    clock: Clock,
) -> Result<Relaxation, SolveError> {
    let whole = family(instance).whole_form()?;
    let form = &whole.form;
    let (name, program) = match problem {
        Problem::Clique { .. } => ("Lovász's ϑ (4.1.1)", planted_relax::theta(form)),
        Problem::Biclique { .. } => ("the nuclear norm (4.3.6)", planted_relax::theta(form)),
        Problem::DisjointCliques { .. } => (
            "the program (5.2.13)",
            planted_relax::disjoint_cliques(form),
        ),
        _ => ("the program (5.2.31)", planted_relax::clustering(form)),
    };
    let mut relaxed = Relaxed::new(form, program);
    let converged = iterate(&mut relaxed, instance, form, accuracy, clock)?;
    let (x, score) = (relaxed.solver.x(), relaxed.solver.objective());
    let (value, (x, shape)) = match *form.scores() {
        Scores::Across { left } => {
            let across = x.slice(s![..left, left..]);
            (score * score, (&across / across.sum(), Shape::Block))
        }
        _ => (
            instance.bound_from_score(score),
            spelled_out(x, &whole, instance),
        ),
    };
    Ok(Relaxation {
        program: name,
        value,
        converged,
        iterations: relaxed.solver.iterations(),
        x,
        shape,
    })
}

/// Returns whether the solver converged.
///
/// A clustering's value can be far smaller than its scores, so that a small residual does not settle
/// it. The residual is then lowered until the value meets the multipliers' bound.
fn iterate(
    relaxed: &mut Relaxed,
    instance: &Instance,
    form: &Form,
    accuracy: Accuracy,
    clock: Clock,
) -> Result<bool, SolveError> {
    let is_late = || !clock.allows(pace::eigen(form.order()));
    let mut residual = accuracy.residual;
    loop {
        let left = accuracy.iterations - relaxed.solver.iterations();
        if !relaxed.solver.run(residual, left, is_late)? {
            return Ok(false);
        }
        if !matches!(instance, Instance::Clustering(_)) || residual <= CONVERGED {
            return Ok(true);
        }
        let value = instance.bound_from_score(relaxed.solver.objective());
        let gap = (relaxed.multipliers())
            .map(|them| (instance.bound_from_score(form.bound_if_definite(&them)) - value).abs());
        if gap.is_some_and(|gap| gap <= GAP_PER_RESIDUAL * accuracy.residual * value.abs()) {
            return Ok(true);
        }
        residual /= 10.0;
    }
}

/// The solver's X without its scaling by the masses, and over the input's items. Merged items share
/// their row, and those that the form omits have zeros.
fn spelled_out(x: ArrayView2<f64>, whole: &FormView, instance: &Instance) -> (Array2<f64>, Shape) {
    let (n, members) = (instance.items(), whole.members());
    let (item_of, w) = (labels(&members, n), whole.form.masses());
    let unit = instance.weights().map_or(1.0, |weights| weights.real(1.0));
    let roots = Vec::from_iter(w.iter().map(|mass| (mass * unit).sqrt()));
    // One triangle serves for both, so that the matrix is exactly symmetric.
    let entry = |(a, b): (usize, usize)| x[[a.max(b), a.min(b)]] / (roots[a] * roots[b]);
    let y = Array2::from_shape_fn((n, n), |(i, j)| {
        item_of[i].zip(item_of[j]).map_or(0.0, entry)
    });
    let share = |a: usize| w[a] * unit / members[a].len() as f64;
    let shape = Shape::Groups {
        masses: item_of.iter().map(|item| item.map_or(0.0, share)).collect(),
        nonnegative: matches!(instance, Instance::Clustering(_)),
    };
    (y, shape)
}
