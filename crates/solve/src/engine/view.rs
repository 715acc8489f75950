//! An instance, or what a reduction leaves of it, seen as a form.

use std::ops::Range;

use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{Form, Scores, Spectral};
use planted_certify::{Rejection, Step};
use planted_model::{Bipartite, Graph, Groups};

use super::blocks::Blocks;
use super::bound::Target;
use super::incumbent::Incumbent;
use super::run::Run;
use crate::error::SolveError;
use crate::tuning::MAX_RELAXED_ORDER;

pub(crate) struct FormView {
    pub(crate) form: Form,
    /// The input's own for each item: ascending, or for a biclique ascending on each side.
    names: Vec<usize>,
    /// The vertices that a single clique has taken already, and their weight.
    taken: Vec<usize>,
    pub(crate) taken_weight: u64,
    /// How a clustering's items make up the form's.
    pub(crate) blocks: Blocks,
    /// The steps that lead from the whole instance to the form.
    opening: Vec<Step>,
}

impl FormView {
    /// The items from 0 to `order`, if they are few enough to relax.
    pub(crate) fn admit(order: usize) -> Result<Vec<usize>, SolveError> {
        let reason = format!("a relaxation takes from 1 to {MAX_RELAXED_ORDER} items, not {order}");
        let items = (1..=MAX_RELAXED_ORDER)
            .contains(&order)
            .then(|| (0..order).collect());
        items.ok_or(SolveError::too_large(reason))
    }

    /// `k` cliques in the whole of a graph.
    pub(crate) fn whole_graph(graph: &Graph, k: usize) -> Result<Self, SolveError> {
        let mut vertices = Self::admit(graph.order())?;
        vertices.retain(|&v| graph.weight(v) > 0);
        Ok(Self::cliques(graph, vertices, k, Vec::new(), Vec::new()))
    }

    /// A whole clustering, as the checker's own form of its `root`.
    pub(crate) fn clustering(root: &ClusterNode) -> Result<Self, Rejection> {
        Ok(Self {
            names: Vec::from_iter(0..root.order()),
            form: root.form()?,
            taken: Vec::new(),
            blocks: Blocks::of(root),
            taken_weight: 0,
            opening: Vec::new(),
        })
    }

    /// `k` cliques among the ascending `vertices`.
    pub(crate) fn cliques(
        graph: &Graph,
        vertices: Vec<usize>,
        k: usize,
        taken: Vec<usize>,
        opening: Vec<Step>,
    ) -> Self {
        let weights = Vec::from_iter(vertices.iter().map(|&v| graph.weight(v)));
        Self {
            form: Form::cliques(&graph.induced(&vertices), k).weighted(&weights),
            taken_weight: graph.weight_of(taken.iter().copied()),
            names: vertices,
            taken,
            blocks: Blocks::default(),
            opening,
        }
    }

    /// A biclique among the ascending `sides`.
    pub(crate) fn biclique(graph: &Bipartite, sides: [Vec<usize>; 2], opening: Vec<Step>) -> Self {
        Self {
            form: Form::biclique(&graph.induced(&sides[0], &sides[1])),
            names: sides.concat(),
            taken: Vec::new(),
            blocks: Blocks::default(),
            taken_weight: 0,
            opening,
        }
    }

    /// The items of each side; a form that is not bipartite has all on both.
    pub(crate) fn sides(&self) -> [Range<usize>; 2] {
        match *self.form.scores() {
            Scores::Across { left } => [0..left, left..self.names.len()],
            _ => [0..self.names.len(), 0..self.names.len()],
        }
    }

    /// An answer's `groups` as items of the form.
    pub(crate) fn items(&self, groups: &Groups) -> Groups {
        let sides = self.sides();
        let items = |(place, group): (usize, &Vec<usize>)| {
            let side = sides[place % 2].clone();
            let item = |v| Some(side.start + self.names[side.clone()].binary_search(v).ok()?);
            group.iter().filter_map(item).collect()
        };
        self.blocks
            .gathered(groups)
            .iter()
            .enumerate()
            .map(items)
            .collect()
    }

    /// The answer of the instance that groups of the form's items stand for.
    fn answer(&self, mut groups: Groups) -> Groups {
        if let Scores::Across { left } = *self.form.scores() {
            let (lefts, rights) = groups.concat().into_iter().partition(|&item| item < left);
            groups = vec![lefts, rights];
        }
        for group in &mut groups {
            group.iter_mut().for_each(|item| *item = self.names[*item]);
            group.extend(&self.taken);
        }
        self.blocks.spelled_out(groups)
    }

    /// The input's items that each of the form's stands for. Not for a biclique.
    pub(crate) fn members(&self) -> Groups {
        self.answer(Vec::from_iter((0..self.names.len()).map(|item| vec![item])))
    }

    /// The steps for the whole instance, with `last` for the form.
    pub(crate) fn closed_by(&self, last: Step) -> Vec<Step> {
        self.opening.iter().cloned().chain([last]).collect()
    }

    /// The form as a target whose answers and bounds go to `best`.
    pub(crate) fn target<'v, 'a>(&'v self, best: &'v mut Incumbent<'a>) -> Viewed<'v, 'a> {
        Viewed {
            view: self,
            best,
            polish: None,
        }
    }
}

pub(crate) struct Viewed<'v, 'a> {
    pub(crate) view: &'v FormView,
    pub(crate) best: &'v mut Incumbent<'a>,
    /// A local search for the groups that a relaxation rounds to.
    pub(crate) polish: Option<&'v dyn Fn(&Groups) -> Groups>,
}

impl<'v> Target<'v> for Viewed<'v, '_> {
    fn run(&self) -> &'v Run<'v> {
        self.best.run
    }

    fn pays(&mut self) -> bool {
        self.best.review(1.0);
        self.best.is_open()
    }

    fn form(&self) -> &'v Form {
        &self.view.form
    }

    fn value(&self) -> f64 {
        self.best.value()
    }

    fn score(&self) -> f64 {
        self.best.score()
    }

    fn offer(&mut self, groups: Groups) {
        let answer = self.view.answer(groups);
        self.best.offer(match self.polish {
            Some(polish) => polish(&answer),
            None => answer,
        });
    }

    fn prove(&mut self, multipliers: Spectral, method: &'static str) -> Result<(), Rejection> {
        log::info!("testing a bound by {method}");
        // A clustering's form is the checker's own, so its scores need not be worked out again.
        let checked = match self.form().scores() {
            Scores::Dense(_) => Some(self.form().prove(&multipliers)?),
            _ => None,
        };
        let steps = self.view.closed_by(Step::Spectral(multipliers.into()));
        match checked {
            Some(score) => self.best.accept(score, Ok(steps.into()), method),
            None => self.best.prove(steps, method)?,
        }
        Ok(())
    }
}
