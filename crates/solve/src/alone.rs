//! The methods that run alone, on the whole instance, with no guess and no local search.

use planted_certify::check::{ClusterNode, Form};
use planted_model::{Groups, Input, Instance, Problem};
use planted_relax::{Relaxed, constraint_count, lower, relaxation};
use planted_sdp::Program;

use crate::run::Run;
use crate::stages::{self, Lens};
use crate::{Method, SolveError, baselines, cluster};

/// The most items of a relaxation. The first-order solver holds about a dozen matrices that size.
pub(crate) const MAX_RELAXED_ORDER: usize = 4000;
/// The most constraints of an exported program.
const MAX_EXPORTED_CONSTRAINTS: usize = 2_500_000;
/// A relaxation on its own is solved to this residual, unless the gap closes first.
const SOLVED: f64 = 1e-7;

/// A whole instance as a form.
pub(crate) struct Whole {
    form: Form,
    /// A biclique's number of left vertices.
    left: Option<usize>,
}

impl Whole {
    pub(crate) fn new(instance: &Instance) -> Result<Self, SolveError> {
        let all = |count: usize| Vec::from_iter(0..count);
        let admit = |order: usize| match order {
            1..=MAX_RELAXED_ORDER => Ok(()),
            _ => Err(SolveError::Settings(format!(
                "a relaxation takes from 1 to {MAX_RELAXED_ORDER} items, not {order}; `--method auto` takes any number"
            ))),
        };
        Ok(match instance {
            Instance::Cliques { graph, k } => {
                admit(graph.order())?;
                Self {
                    form: Form::cliques(&graph.induced(&all(graph.order())), *k),
                    left: None,
                }
            }
            Instance::Biclique { graph, .. } => {
                admit(graph.left() + graph.right())?;
                Self {
                    form: Form::biclique(&graph.induced(&all(graph.left()), &all(graph.right()))),
                    left: Some(graph.left()),
                }
            }
            Instance::Clustering(clustering) => {
                admit(clustering.items())?;
                Self {
                    form: ClusterNode::root(clustering).form()?,
                    left: None,
                }
            }
        })
    }
}

impl Lens for Whole {
    fn form(&self) -> &Form {
        &self.form
    }

    fn lift(&self, groups: Groups) -> Groups {
        let Some(left) = self.left else { return groups };
        let (lefts, rights): (Vec<_>, Vec<_>) =
            groups.concat().into_iter().partition(|&item| item < left);
        vec![lefts, rights.into_iter().map(|item| item - left).collect()]
    }
}

pub(crate) fn run(method: Method, run: &mut Run) -> Result<(), SolveError> {
    match method {
        Method::FirstOrder => {
            let whole = Whole::new(run.instance)?;
            first_order(
                run,
                &whole,
                &mut Relaxed::new(&whole.form, relaxation(&whole.form)),
            );
        }
        Method::InteriorPoint => {
            run.enter("relaxing");
            stages::interior_point(run, &Whole::new(run.instance)?)?;
            run.credit(stages::INTERIOR_POINT);
        }
        Method::ShiMalik => cluster::shi_malik(run)?,
        Method::NuclearNorm => baselines::nuclear_norm(run)?,
        Method::TopDegrees => baselines::top_degrees(run)?,
        Method::Spectral => baselines::spectral(run)?,
        Method::BasicFind => baselines::basic_find(run)?,
        Method::ImprovedFind => baselines::improved_find(run)?,
        Method::Auto => unreachable!("the driver follows it"),
    }
    Ok(())
}

/// Iterates until the answer is optimal or the relaxation is solved: its bound is then within the
/// gap tolerance of its value, and X within that of being feasible.
pub(crate) fn first_order(run: &mut Run, whole: &Whole, relaxed: &mut Relaxed) {
    run.enter("relaxing");
    let tolerance = run.settings.gap;
    loop {
        let iterations = (relaxed.solver.iterations() / 4).clamp(10, 100);
        let gaining = stages::first_order(run, whole, relaxed, iterations);
        let (objective, residual) = (relaxed.solver.objective(), relaxed.solver.residual());
        let met = (run.certified_score() - objective).abs() <= tolerance * run.bound().abs() / 2.0;
        let solved =
            residual <= SOLVED.min(tolerance / 100.0) || (met && residual <= tolerance * 10.0);
        if solved || !gaining || !run.is_open() {
            break;
        }
    }
    run.credit(stages::FIRST_ORDER);
}

/// The semidefinite relaxation of a problem as a general program, to write as an SDPA file.
///
/// Its optimum bounds the vertices of cliques, the square root of a biclique's edges, the mean
/// weight, minus the sum of squares, or k minus the normalized cut.
pub fn export(input: Input, problem: &Problem) -> Result<Program, SolveError> {
    let problem = cluster::with_defaults(input, problem)?;
    let whole = Whole::new(&Instance::new(input, &problem)?)?;
    match constraint_count(&whole.form) {
        ..=MAX_EXPORTED_CONSTRAINTS => Ok(lower(&relaxation(&whole.form))),
        count => Err(SolveError::Settings(format!(
            "the relaxation has {count} constraints, and at most {MAX_EXPORTED_CONSTRAINTS} are exported"
        ))),
    }
}
