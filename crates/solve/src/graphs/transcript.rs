//! The steps of a graph's search tree, kept while they are few enough to write.

use planted_certify::Step;

/// A tree with more steps than this is searched to its end, but not written. As a file, this
/// many take about 15 MB.
pub(crate) const MAX_WRITTEN_STEPS: usize = 1_000_000;

pub(crate) struct Transcript(Option<Vec<Step>>);

impl Transcript {
    pub(crate) fn new(opening: Vec<Step>) -> Self {
        Self(Some(opening))
    }

    pub(crate) fn push(&mut self, step: Step) {
        self.0.take_if(|steps| steps.len() >= MAX_WRITTEN_STEPS);
        if let Some(steps) = &mut self.0 {
            steps.push(step);
        }
    }

    /// Hands over all the steps, unless there were too many.
    pub(crate) fn take(&mut self) -> Option<Vec<Step>> {
        self.0.take()
    }
}
