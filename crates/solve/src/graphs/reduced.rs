//! What a reduction leaves of a graph, as the spectral stages see it.

use std::ops::Range;

use planted_certify::Step;
use planted_certify::check::{Form, MAX_ORDER, Scores, Spectral};
use planted_model::{Bipartite, Graph, Groups, bits};
use planted_relax::Relaxed;

use crate::run::Run;
use crate::stages::{CLOSED_FORM, Lens};

/// In a random graph ϑ is about the noise level, so multipliers cannot prove a much smaller clique.
const PROMINENT: f64 = 0.9;
/// The residual at which the relaxation counts as solved.
const SOLVED: f64 = 1e-6;

pub(crate) struct Reduced {
    form: Form,
    /// The input's vertex for each item: ascending, or for a biclique ascending on each side.
    vertices: Vec<usize>,
    /// The vertices that a single clique has taken already.
    taken: Vec<usize>,
    /// The steps that lead from the whole instance to the form.
    opening: Vec<Step>,
}

impl Reduced {
    /// `k` cliques among the ascending `vertices`, unless those are none or too many.
    pub(crate) fn cliques(
        graph: &Graph,
        vertices: Vec<usize>,
        k: usize,
        taken: Vec<usize>,
        opening: Vec<Step>,
    ) -> Option<Self> {
        (1..=MAX_ORDER).contains(&vertices.len()).then(|| Self {
            form: Form::cliques(&graph.induced(&vertices), k),
            vertices,
            taken,
            opening,
        })
    }

    /// A biclique among the ascending `sides`, unless those are too large.
    pub(crate) fn biclique(
        graph: &Bipartite,
        sides: [Vec<usize>; 2],
        opening: Vec<Step>,
    ) -> Option<Self> {
        (sides[0].len() + sides[1].len() <= MAX_ORDER).then(|| Self {
            form: Form::biclique(&graph.induced(&sides[0], &sides[1])),
            vertices: sides.concat(),
            taken: Vec::new(),
            opening,
        })
    }

    /// The items of each side; a graph that is not bipartite has all on both.
    fn sides(&self) -> [Range<usize>; 2] {
        match *self.form.scores() {
            Scores::Across { left } => [0..left, left..self.vertices.len()],
            _ => [0..self.vertices.len(), 0..self.vertices.len()],
        }
    }

    /// The answer's `groups` as items.
    pub(super) fn items(&self, groups: &Groups) -> Groups {
        let sides = self.sides();
        let items = |(place, group): (usize, &Vec<usize>)| {
            let side = sides[place % 2].clone();
            let item = |v| Some(side.start + self.vertices[side.clone()].binary_search(v).ok()?);
            group.iter().filter_map(item).collect()
        };
        groups.iter().enumerate().map(items).collect()
    }

    /// Whether `groups` of items stand out from the noise as planted ones do.
    pub(super) fn is_prominent(&self, groups: &Groups) -> bool {
        let sizes = groups.iter().map(|group| group.len() as f64);
        let size = match self.form.scores() {
            Scores::Across { .. } => sizes.product::<f64>().sqrt(),
            _ => sizes.fold(f64::INFINITY, f64::min),
        };
        size >= PROMINENT * self.noise()
    }

    /// Raises μ of a closed form that failed to what a random graph needs, and tries again.
    pub(super) fn prove_noise_bound(&self, run: &mut Run, closed_form: Spectral) {
        let mu = closed_form.mu.max(2.05 * self.noise());
        let multipliers = Spectral { mu, ..closed_form };
        if self.form.promise(&multipliers) < run.certified_score() {
            run.prove(self.steps(multipliers), CLOSED_FORM);
        }
    }

    /// Half the norm of a random matrix that is 1 on edges and averages 0, or what uneven degrees
    /// alone give such a matrix, if that is more.
    fn noise(&self) -> f64 {
        let sides = self.sides();
        let missing = |i: usize| bits::count(self.form.forbidden().row(i)) as f64;
        let sizes = sides.clone().map(|side| side.len() as f64);
        let total: f64 = sides[0].clone().map(missing).sum();
        let absent = total.max(1.0) / (sizes[0] * sizes[1]);
        let random = ((1.0 - absent) / absent).sqrt() * (sizes[0].sqrt() + sizes[1].sqrt()) / 2.0;
        let uneven = [0, 1].map(|side| {
            let squares = sides[side]
                .clone()
                .map(|i| (missing(i) - total / sizes[side]).powi(2));
            (squares.sum::<f64>() / sizes[1 - side]).sqrt() / absent
        });
        random.max(uneven[0]).max(uneven[1])
    }

    /// Whether more iterations would give nothing: the proved bound is the relaxation's value,
    /// rounded down, or the answer is known to be optimal and that value is too high to prove it.
    pub(super) fn is_spent(&self, run: &Run, relaxed: &Relaxed) -> bool {
        // An infeasible iterate gains up to its residual times the multipliers' Frobenius norm.
        let residual = relaxed.solver.residual();
        let error = 2.0 * (self.form.order() as f64).sqrt() * residual;
        let least = relaxed.solver.objective() * (1.0 - error).max(0.0);
        let least = match self.form.scores() {
            Scores::Across { .. } => least * least,
            _ => least + self.taken.len() as f64,
        };
        let goal = if run.is_open() {
            run.certified_score()
        } else {
            run.value() + 1.0
        };
        residual < SOLVED || least > goal - 0.01
    }
}

impl Lens for Reduced {
    fn form(&self) -> &Form {
        &self.form
    }

    fn lift(&self, mut groups: Groups) -> Groups {
        if let Scores::Across { left } = *self.form.scores() {
            let (lefts, rights) = groups.concat().into_iter().partition(|&item| item < left);
            groups = vec![lefts, rights];
        }
        for group in &mut groups {
            group
                .iter_mut()
                .for_each(|item| *item = self.vertices[*item]);
            group.extend(&self.taken);
        }
        groups
    }

    fn steps(&self, multipliers: Spectral) -> Vec<Step> {
        let mut steps = self.opening.clone();
        steps.push(Step::Spectral(multipliers.into()));
        steps
    }
}
