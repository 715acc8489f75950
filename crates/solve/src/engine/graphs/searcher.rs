//! What the schedule asks of each graph problem.

use planted_model::Groups;

use crate::engine::incumbent::Incumbent;
use crate::engine::proof::Record;
use crate::engine::view::FormView;

pub(crate) const REDUCTION: &str = "reduction";
pub(crate) const BLOCKS: &str = "a sum over blocks";
pub(crate) const TREE: &str = "branch and bound";

/// What becomes of the answers that a tree finds above its floor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Each raises the floor.
    Heaviest,
    /// The floor stays. Each lies within one that is found, and the proof excuses those.
    Every,
}

/// The combinatorial side of a graph problem. Each method hands what it finds to `best`, and takes
/// over a better answer from there.
pub(crate) trait Searcher {
    /// Offers a first answer, even when time is up.
    fn first_guess(&mut self, best: &mut Incumbent);
    /// Spends about `work` on better answers.
    fn guess(&mut self, best: &mut Incumbent, work: u64);
    /// Searches for a few milliseconds, and returns the work; `None` if it can do no more.
    fn search(&mut self, best: &mut Incumbent) -> Option<u64>;
    /// A forecast of the search's remaining work, if it has one.
    fn work_left(&self) -> Option<u64> {
        None
    }
    /// Proves the bound that needs no search.
    fn bound_cheaply(&mut self, best: &mut Incumbent);
    /// About how many items [`Self::view`] would have.
    fn order(&self) -> usize;
    /// What is left for the spectral stages, which holds the best answer, unless that is nothing
    /// or more than `most` items.
    fn view(&self, best: &Incumbent, most: usize) -> Option<FormView>;
}

/// A search for all the answers that are worth more than a floor.
pub(crate) trait Lister {
    /// Searches for a few milliseconds, and returns the work and the answers met; `None` if it can
    /// do no more. Each answer above the floor lies within one that is met, perhaps twice.
    fn round(&mut self) -> Option<(u64, Vec<Groups>)>;
    fn is_finished(&self) -> bool;
    /// The finished search's proof of the floor, for a checker that excuses all that was met.
    fn into_proof(self) -> Record;
    /// The vertices that are in question.
    fn order(&self) -> usize;
}
