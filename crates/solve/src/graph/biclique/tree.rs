//! Branch and bound for bicliques.

use planted_certify::Step;

use super::best::Best;
use super::node::{Degrees, Node};

/// Between two reductions, a node branches on one vertex in this many.
const BATCH_ONE_IN: usize = 16;

struct Open<'a> {
    problem: Node<'a>,
    side: usize,
    /// The vertices of `side` to branch on before the next reduction, the first one last.
    batch: Vec<u32>,
}

pub(in crate::graph) struct Tree<'a> {
    pending: Vec<Open<'a>>,
    minimum: [usize; 2],
    spent: u64,
    abandoned: bool,
    branched: bool,
}

impl<'a> Tree<'a> {
    pub(in crate::graph) fn new(problem: Node<'a>, minimum: [usize; 2]) -> Self {
        Self {
            pending: vec![Open::unreduced(problem)],
            minimum,
            spent: 0,
            abandoned: false,
            branched: false,
        }
    }

    /// Whether the tree grew deeper than it has room for.
    pub(in crate::graph) fn is_abandoned(&self) -> bool {
        self.abandoned
    }

    pub(super) fn has_branched(&self) -> bool {
        self.branched
    }

    /// The work done so far.
    pub(in crate::graph) fn spent(&self) -> u64 {
        self.spent
    }

    /// Takes the next step of the tree, if there is one.
    pub(in crate::graph) fn advance(&mut self, best: &mut Best) -> Option<Step> {
        let mut node = self.pending.pop()?;
        if let Some(vertex) = node.batch.pop() {
            let side = node.side;
            let Some([with, without]) = node.problem.branch(side, vertex) else {
                (self.pending, self.abandoned) = (Vec::new(), true);
                return None;
            };
            (node.problem, self.branched) = (without, true);
            self.pending.extend([node, Open::unreduced(with)]);
            return Some([Step::Left, Step::Right][side](vertex));
        }
        let floor = best.edges();
        let [left, right] = [0, 1].map(|side| node.problem.candidates(side).count());
        self.spent += (500 + (left + right) * (20 + left.min(right).min(4096) / 32)) as u64;
        if let Some(degrees) = node.problem.reduce(floor) {
            self.offer_stars(&node.problem, &degrees, best);
            node.choose_batch(&degrees);
            self.pending.push(node);
        }
        Some(Step::Reduce(floor as u64))
    }

    /// Tries the taken vertices of one side with everything on the other.
    fn offer_stars(&self, problem: &Node, degrees: &Degrees, best: &mut Best) {
        for side in 0..2 {
            let mut shape = [0, 1].map(|s| problem.taken(s).len());
            shape[side] += degrees[side].len();
            let allowed = shape[0] >= self.minimum[0] && shape[1] >= self.minimum[1];
            if allowed && shape[0] * shape[1] > best.edges() {
                let mut sides = [0, 1].map(|s| problem.taken(s).to_vec());
                sides[side].extend(problem.candidates(side));
                best.offer(sides);
            }
        }
    }
}

impl<'a> Open<'a> {
    fn unreduced(problem: Node<'a>) -> Self {
        Self {
            problem,
            side: 0,
            batch: Vec::new(),
        }
    }

    /// Branches on the lowest degrees of the smaller side: taking one leaves little, and leaving
    /// them out lets the next reduction bite.
    fn choose_batch(&mut self, degrees: &Degrees) {
        self.side = usize::from(degrees[1].len() < degrees[0].len());
        let candidates = self.problem.candidates(self.side);
        let mut ranked: Vec<_> = degrees[self.side].iter().zip(candidates).collect();
        ranked.sort_unstable();
        ranked.truncate(ranked.len().div_ceil(BATCH_ONE_IN));
        self.batch = ranked.into_iter().rev().map(|(_, v)| v).collect();
    }
}
