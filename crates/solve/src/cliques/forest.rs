//! The search for a heaviest clique as a sequence of trees: one, unless the graph has symmetries.
//!
//! A tree that does not end soon is examined. If its graph has an orbit, two smaller trees replace
//! it: one takes a vertex of the orbit, and the other goes without them all (orbital branching, of
//! Ostrowski, Linderoth, Rossi and Smriglio, 2011).

use std::sync::Arc;

use planted_certify::{Proof, Step};
use planted_model::Graph;

use super::safe::take_safe_vertices;
use super::symmetry;
use super::tree::Tree;
use crate::engine::graphs::core::every_vertex;
use crate::engine::graphs::order::{Arrangement, smallest_last};
use crate::engine::graphs::searcher::Goal;
use crate::engine::proof::{Record, after, joined};
use crate::tuning::graphs::{MAX_EXAMINED_ORDER, symmetry_work};

/// The cliques of a graph, each together with some vertices that are joined to all of it.
struct Subproblem {
    graph: Arc<Graph>,
    /// The root's vertex for each of the graph's.
    names: Vec<usize>,
    members: Vec<usize>,
    weight: u64,
    /// The steps from the end of the last subproblem's proof to this graph.
    opening: Vec<Step>,
}

pub(super) struct Forest {
    /// The one that is being searched is the last.
    pending: Vec<Subproblem>,
    tree: Option<Tree>,
    is_examined: bool,
    arrangement: Arrangement,
    floor: u64,
    spent: u64,
    has_branches: bool,
    keep_proof: bool,
    proof: Record,
}

impl Forest {
    /// The search for cliques that weigh more than `floor`. `None` if the graph is too large.
    pub(super) fn new(
        graph: &Arc<Graph>,
        arrangement: Arrangement,
        floor: u64,
        keep_proof: bool,
    ) -> Option<Self> {
        let tree = Tree::new(graph, arrangement, floor, Goal::Heaviest, keep_proof)?;
        Some(Self {
            pending: vec![Subproblem {
                graph: Arc::clone(graph),
                names: (0..graph.order()).collect(),
                members: Vec::new(),
                weight: 0,
                opening: Vec::new(),
            }],
            has_branches: tree.has_branches(),
            tree: Some(tree),
            is_examined: false,
            arrangement,
            floor,
            spent: 0,
            keep_proof,
            proof: Ok(Proof::default()),
        })
    }

    /// Runs one round, and returns any heavier clique, which becomes the floor.
    pub(super) fn round(&mut self) -> Option<Vec<usize>> {
        let top = self.pending.last()?;
        let Some(floor) = self.floor.checked_sub(top.weight) else {
            self.floor = top.weight;
            return Some(top.members.clone());
        };
        let tree = match &mut self.tree {
            Some(tree) => tree,
            none => none.insert(Tree::new(
                &top.graph,
                self.arrangement,
                floor,
                Goal::Heaviest,
                self.keep_proof,
            )?),
        };
        tree.raise_floor(floor);
        let before = tree.spent();
        let found = tree.round(&top.graph).pop().map(|clique| {
            self.floor = top.weight + top.graph.weight_of(clique.iter().copied());
            top.lifted(&clique)
        });
        self.spent += tree.spent() - before;
        let order = top.graph.order();
        let is_due = order <= MAX_EXAMINED_ORDER && tree.spent() >= symmetry_work(order);
        if let Some(tree) = self.tree.take_if(|tree| tree.is_finished()) {
            self.replace_top(tree.into_proof(), Vec::new());
        } else if is_due && !std::mem::replace(&mut self.is_examined, true) {
            self.branch_on_orbit();
        }
        found
    }

    fn branch_on_orbit(&mut self) {
        let top = self.pending.last().expect("a tree is being searched");
        let Some((orbit, members)) = symmetry::orbit(&top.graph) else {
            return;
        };
        let joined = top.graph.neighbors(orbit.vertex as usize).map(|u| u as u32);
        let mut outside = every_vertex(&top.graph);
        outside.retain(|&v| !members[v as usize]);
        let children = vec![
            top.child(None, outside, self.arrangement),
            top.child(Some(orbit.vertex), joined.collect(), self.arrangement),
        ];
        self.replace_top(Ok(vec![Step::Orbit(orbit.into())].into()), children);
    }

    fn replace_top(&mut self, steps: Record, children: Vec<Subproblem>) {
        let top = self.pending.pop().expect("a tree is being searched");
        let so_far = std::mem::replace(&mut self.proof, Ok(Proof::default()));
        self.proof = joined(so_far, after(top.opening, steps));
        self.pending.extend(children);
        (self.tree, self.is_examined) = (None, false);
    }

    /// Takes note of a clique found elsewhere.
    pub(super) fn raise_floor(&mut self, floor: u64) {
        self.floor = self.floor.max(floor);
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) fn has_branches(&self) -> bool {
        self.has_branches
    }

    /// A rough forecast, which takes the subproblems that wait to be like the present one.
    pub(super) fn work_left(&self) -> u64 {
        let present = self.tree.as_ref().map_or(self.spent, Tree::work_left);
        present.saturating_mul(self.pending.len() as u64)
    }

    /// Whether no clique weighs more than the floor.
    pub(super) fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn into_proof(self) -> Record {
        self.proof
    }
}

impl Subproblem {
    /// A clique of the root, from one of this graph.
    fn lifted(&self, clique: &[usize]) -> Vec<usize> {
        let named = clique.iter().map(|&v| self.names[v]);
        named.chain(self.members.iter().copied()).collect()
    }

    /// The subproblem of the `candidates`, after `member` and any that are then safe to take.
    fn child(&self, member: Option<u32>, candidates: Vec<u32>, arrangement: Arrangement) -> Self {
        let (taken, mut rest) = take_safe_vertices(&self.graph, candidates);
        if arrangement == Arrangement::SmallestLast {
            rest = smallest_last(&self.graph, &rest);
        }
        let members = Vec::from_iter(taken.iter().chain(&member).map(|&v| v as usize));
        Self {
            graph: Arc::new(self.graph.subgraph(&rest)),
            names: rest.iter().map(|&v| self.names[v as usize]).collect(),
            members: self.lifted(&members),
            weight: self.weight + self.graph.weight_of(members),
            opening: vec![Step::Take(taken.into()), Step::Order(rest.into())],
        }
    }
}
