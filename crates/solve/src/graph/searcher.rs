//! What the schedule asks of each graph problem.

use crate::incumbent::Incumbent;
use crate::view::FormView;

pub(super) const REDUCTION: &str = "reduction";
pub(super) const TREE: &str = "branch and bound";

/// The combinatorial side of a graph problem. Each method hands what it finds to `best`, and takes
/// over a better answer from there.
pub(super) trait Searcher {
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
