//! What the driver asks of each family of problems.

use planted_certify::Proof;
use planted_model::ProblemError;

use super::graphs::optima::Listing;
use super::incumbent::Incumbent;
use super::proof::Record;
use super::run::Run;
use super::study::Study;
use super::view::FormView;
use crate::error::SolveError;
use crate::settings::Method;

pub(crate) const BEYOND_THESIS: ProblemError =
    ProblemError::Mismatch("the thesis has no method, relaxation or test for this problem");

/// Refuses a start and the thesis's methods, for a family that takes neither.
pub(crate) fn only_by_default(run: &Run) -> Result<(), SolveError> {
    match (&run.settings.start, run.settings.method) {
        (Some(_), _) => Err(SolveError::Start),
        (None, Method::Auto) => Ok(()),
        (None, _) => Err(BEYOND_THESIS.into()),
    }
}

/// A posed problem, as its solver sees it.
pub(crate) trait Family {
    /// About the memory that a first answer takes, beyond the input.
    fn bytes(&self) -> usize;
    /// The default schedule. Each stage runs only while a gap and time are left.
    fn solve(&self, best: &mut Incumbent);
    /// The whole instance as a form, for the methods that relax it.
    fn whole_form(&self) -> Result<FormView, SolveError> {
        Err(BEYOND_THESIS.into())
    }
    /// Checks the settings that are its own, and gives any first bound on the score that is to
    /// stand in for the trivial one.
    fn prepare(&self, run: &Run) -> Result<Option<f64>, SolveError> {
        (run.settings.start.as_ref()).map_or(Ok(None), |_| Err(SolveError::Start))
    }
    /// Lists the answers above the listing's floor, if its description says that it can. Returns any proof that they are all.
    fn list(&self, _: &mut Listing) -> Option<Record> {
        None
    }
    /// Looks for rivals of an answer and for a bound on them, if its answers are partitions. `proof` is the answer's own.
    fn study(&self, _: &mut Study, _proof: &Proof) {}
    /// Adds what is its own to the solution.
    fn finish(&self, _: &mut Incumbent) -> Result<(), SolveError> {
        Ok(())
    }
}
