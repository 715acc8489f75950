//! The proof of a clique tree, with each small subtree folded into one step.
//!
//! The checker's own search grows the same subtree as the kernel does, as long as the floor stays
//! the same. So only the top of the tree, and the paths on which the floor rose, are spelled out.

use planted_certify::Step;
use planted_certify::check::MAX_BRANCHINGS;

use crate::engine::proof::Transcript;

/// What bounds the candidates that a node does not branch on.
#[derive(Clone, Copy)]
pub(super) enum Closing {
    /// The checker's search, for this weight.
    Search(u64),
    /// A colouring, where the node is too wide for that search.
    Colouring,
    /// Nothing: they lie within a clique that is found.
    Listed,
}

/// A node on the path from the root.
struct Open {
    /// The steps and the branchings of the tree before it.
    steps_before: usize,
    branchings_before: u64,
    closing: Closing,
}

#[derive(Default)]
pub(super) struct Trace {
    path: Vec<Open>,
    /// The nodes of the path before this place can no longer be folded.
    spelled_out: usize,
    /// The steps that are not handed over yet, and the number of those that are.
    steps: Vec<Step>,
    handed_over: usize,
    branchings: u64,
}

impl Trace {
    #[inline(always)]
    pub(super) fn open(&mut self, closing: Closing) {
        let steps_before = self.handed_over + self.steps.len();
        self.path.push(Open {
            steps_before,
            branchings_before: self.branchings,
            closing,
        });
    }

    #[inline(always)]
    pub(super) fn branch(&mut self, vertex: usize) {
        self.branchings += 1;
        self.steps.push(Step::Branch(vertex as u32));
    }

    /// Ends the last node. If it is spelled out, `settle` adds the steps that bound what its
    /// branches left over by the weight that it was searched for.
    #[inline(always)]
    pub(super) fn close(&mut self, settle: impl FnOnce(u64, &mut Vec<Step>)) {
        let node = self.path.pop().expect("a node is open");
        let branchings = self.branchings - node.branchings_before;
        let small = self.path.len() >= self.spelled_out && branchings <= u64::from(MAX_BRANCHINGS);
        let step = match node.closing {
            Closing::Search(size) if small && branchings == 0 => Step::Conflicts(size),
            Closing::Search(size) if small => {
                self.steps.truncate(node.steps_before - self.handed_over);
                Step::Search(size, branchings as u32)
            }
            closing => {
                self.spell_out();
                match closing {
                    Closing::Search(size) => return settle(size, &mut self.steps),
                    Closing::Colouring => Step::Colouring,
                    Closing::Listed => Step::Listed,
                }
            }
        };
        self.steps.push(step);
    }

    /// Ends what is written here about a node with this `step`. Another search writes the rest.
    pub(super) fn leave_to(&mut self, step: Step) {
        self.spell_out();
        self.steps.push(step);
    }

    /// Keeps every open node from being folded, as when the floor rises.
    pub(super) fn spell_out(&mut self) {
        self.spelled_out = self.path.len();
    }

    /// Moves the steps that can no longer be folded to `transcript`.
    pub(super) fn hand_over(&mut self, transcript: &mut Transcript) {
        let foldable = self.path.get(self.spelled_out);
        let settled = foldable.map_or(self.steps.len(), |node| {
            node.steps_before - self.handed_over
        });
        self.steps
            .drain(..settled)
            .for_each(|step| transcript.push(step));
        self.handed_over += settled;
    }
}
