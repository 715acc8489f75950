//! The biclique with the most edges: guesses, and branch and bound.

mod best;
mod family;
mod frame;
mod guess;
pub(super) mod node;
mod subtree;
pub(super) mod tree;

use planted_certify::Step;
use planted_model::Bipartite;

use crate::engine::graphs::searcher::{Goal, Lister, REDUCTION, Searcher, TREE};
use crate::engine::incumbent::Incumbent;
use crate::engine::view::FormView;
use crate::settings::Settings;
use crate::tuning::graphs::{FIRST_FLOOR, HIGHER_FLOOR, HIGHER_FLOOR_WORK};
use best::Best;
use frame::Scratch;
use guess::Guesses;
use node::Node;
use tree::Tree;

/// The first guess tries this many seeds on each side, unless they take more than the work below.
const FIRST_SEEDS: usize = 6;
const FIRST_WORK: u64 = 200_000_000;

pub(super) struct Biclique<'a> {
    graph: &'a Bipartite,
    root: Node<'a>,
    found: Best,
    guesses: Guesses<'a>,
    /// The work that guesses have done beyond what they were given.
    overspent: u64,
    /// Searches by rising floor, each with its work so far. The last is under way.
    trees: Vec<(Tree<'a>, u64)>,
    keep_proof: bool,
    /// The vertices left by the first reduction.
    order: usize,
}

impl<'a> Biclique<'a> {
    pub(super) fn new(graph: &'a Bipartite, minimum: [usize; 2], settings: &Settings) -> Self {
        let root = Node::root(graph, minimum);
        Self {
            graph,
            found: Best::default(),
            guesses: Guesses::new(graph, minimum),
            overspent: 0,
            trees: Vec::new(),
            root,
            keep_proof: settings.keep_proof,
            order: graph.left() + graph.right(),
        }
    }

    /// Gives the better of the incumbent's and this biclique to the other.
    fn exchange(&mut self, best: &mut Incumbent) {
        if self.found.edges() as f64 > best.value() {
            let sides = self.found.0.iter();
            best.offer(
                sides
                    .map(|side| side.iter().map(|&v| v as usize).collect())
                    .collect(),
            );
        } else if (self.found.edges() as f64) < best.value() {
            self.found
                .offer([0, 1].map(|side| best.groups()[side].iter().map(|&v| v as u32).collect()));
        }
    }

    /// The items that a biclique of more than `floor` edges can have.
    fn items(&self, floor: usize) -> Option<[Vec<usize>; 2]> {
        items(&self.root, floor)
    }
}

impl Searcher for Biclique<'_> {
    fn first_guess(&mut self, best: &mut Incumbent) {
        let mut spent = 0;
        for _ in 0..FIRST_SEEDS {
            spent += self.guesses.advance(&mut self.found).unwrap_or(0);
            if spent > FIRST_WORK || best.run.clock.stopped() {
                break;
            }
        }
        self.exchange(best);
        self.order = self
            .items(self.found.edges())
            .map_or(0, |[left, right]| left.len() + right.len());
    }

    fn guess(&mut self, best: &mut Incumbent, work: u64) {
        while self.overspent < work {
            self.overspent += self.guesses.advance(&mut self.found).unwrap_or(work);
        }
        self.overspent -= work;
        self.exchange(best);
    }

    fn search(&mut self, best: &mut Incumbent) -> Option<u64> {
        self.exchange(best);
        let value = self.found.edges();
        let higher = match self.trees.last() {
            None => Some(FIRST_FLOOR * value),
            Some((tree, spent)) => {
                (*spent > HIGHER_FLOOR_WORK).then(|| HIGHER_FLOOR * tree.floor().max(1))
            }
        };
        let worthwhile = higher.filter(|&floor| (3 * floor / 2) as f64 <= best.score());
        if let Some(floor) = worthwhile.or(self.trees.is_empty().then_some(value)) {
            self.trees.push((
                Tree::new(&self.root, floor, Goal::Heaviest, self.keep_proof),
                0,
            ));
        }
        let (tree, spent) = self.trees.last_mut()?;
        tree.raise_floor(value);
        let (work, found) = tree.round()?;
        *spent += work;
        found.into_iter().for_each(|sides| _ = best.offer(sides));
        if let Some((tree, _)) = self.trees.pop_if(|(tree, _)| tree.is_finished()) {
            let method = if tree.has_branches() { TREE } else { REDUCTION };
            best.accept(tree.floor() as f64, tree.into_proof(), method);
        }
        Some(work)
    }

    fn bound_cheaply(&mut self, best: &mut Incumbent) {
        let floor = self.found.edges();
        let rest = self.items(floor).map(|_| Step::Trivial);
        best.prove_surely(
            [Step::Reduce(floor as u64)]
                .into_iter()
                .chain(rest)
                .collect(),
            REDUCTION,
        );
    }

    fn order(&self) -> usize {
        self.order
    }

    fn view(&self, best: &Incumbent, most: usize) -> Option<FormView> {
        // One less than the best keeps the best biclique itself.
        let floor = (best.value() as usize).saturating_sub(1);
        view(self.graph, &self.root, floor, most)
    }
}

fn items(root: &Node, floor: usize) -> Option<[Vec<usize>; 2]> {
    let mut node = root.clone();
    node.reduce(floor, &mut Scratch::default())
        .map(|_| node.items())
}

/// The bicliques of more than `floor` edges as a form, if it has at most `most` items.
pub(super) fn view(graph: &Bipartite, root: &Node, floor: usize, most: usize) -> Option<FormView> {
    let sides = items(root, floor).filter(|[left, right]| left.len() + right.len() <= most)?;
    Some(FormView::biclique(
        graph,
        sides,
        vec![Step::Reduce(floor as u64)],
    ))
}
