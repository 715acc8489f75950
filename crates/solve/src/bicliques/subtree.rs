//! Depth-first branch and bound below one subproblem of bicliques.

use planted_certify::Step;

use super::frame::Scratch;
use super::node::{Child, Degrees, Node};
use crate::engine::graphs::searcher::Goal;

/// Between two reductions, a node branches on one vertex in this many.
const BATCH_ONE_IN: usize = 4;

/// What a search reads and adds to while it runs.
pub(super) struct Tally {
    pub goal: Goal,
    /// Only bicliques with more edges are sought.
    pub floor: usize,
    pub found: Vec<[Vec<u32>; 2]>,
}

struct Open<'a> {
    problem: Node<'a>,
    side: usize,
    /// The vertices of `side` to branch on before the next reduction, the first one last.
    batch: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Subtree<'a> {
    pending: Vec<Open<'a>>,
}

/// The tree grew deeper than it has room for.
pub(super) struct TooDeep;

impl<'a> Subtree<'a> {
    /// Sets out to search `problem`.
    pub(super) fn push(&mut self, problem: Node<'a>) {
        self.pending.push(Open {
            problem,
            side: 0,
            batch: Vec::new(),
        });
    }

    /// Takes `vertex` out of `problem`, and sets out to search the answers that have it.
    pub(super) fn branch(
        &mut self,
        problem: &mut Node<'a>,
        side: usize,
        vertex: u32,
        floor: usize,
        scratch: &mut Scratch,
        emit: &mut impl FnMut(Step),
    ) -> Result<(), TooDeep> {
        emit([Step::Left, Step::Right][side](vertex));
        match problem.branch(side, vertex, floor, scratch) {
            Child::Hopeless => emit(Step::Reduce(floor as u64)),
            Child::Open(with) => self.push(with),
            Child::TooDeep => return Err(TooDeep),
        }
        Ok(())
    }

    pub(super) fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Takes the next step or two.
    pub(super) fn advance(
        &mut self,
        tally: &mut Tally,
        scratch: &mut Scratch,
        emit: &mut impl FnMut(Step),
    ) -> Result<(), TooDeep> {
        let Some(mut node) = self.pending.pop() else {
            return Ok(());
        };
        if let Some(vertex) = node.batch.pop() {
            let place = self.pending.len();
            self.branch(
                &mut node.problem,
                node.side,
                vertex,
                tally.floor,
                scratch,
                emit,
            )?;
            self.pending.insert(place, node);
            return Ok(());
        }
        emit(Step::Reduce(tally.floor as u64));
        let Some(degrees) = node.problem.reduce(tally.floor, scratch) else {
            return Ok(());
        };
        if tally.goal == Goal::Heaviest {
            offer_stars(&node.problem, &degrees, tally);
        } else if degrees.iter().all(Vec::is_empty) {
            tally.found.push(node.problem.star(0));
            emit(Step::Listed);
            return Ok(());
        }
        node.side = usize::from(degrees[1].len() < degrees[0].len());
        node.batch = node.problem.by_degree(node.side, &degrees);
        node.batch.truncate(node.batch.len().div_ceil(BATCH_ONE_IN));
        node.batch.reverse();
        self.pending.push(node);
        Ok(())
    }
}

/// Tries the taken vertices of one side with everything on the other.
fn offer_stars(problem: &Node, degrees: &Degrees, tally: &mut Tally) {
    for side in 0..2 {
        let mut shape = problem.taken_counts();
        shape[side] += degrees[side].len();
        if problem.admits(shape) && shape[0] * shape[1] > tally.floor {
            (tally.floor, tally.found) = (shape[0] * shape[1], vec![problem.star(side)]);
        }
    }
}
