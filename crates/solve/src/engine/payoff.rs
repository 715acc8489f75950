//! Whether more work still pays. It is judged by counted work, so that a seed fixes where a run ends.

/// A stage may do this much work, of about a nanosecond each, before it is judged.
const UNJUDGED: u64 = 2_000_000_000;
/// Work pays if each unit takes this much off the relative gap: a tenth of a percent in a second.
const LEAST_RATE: f64 = 1e-12;
/// It also pays if so many more doublings of the work, which each gain as much as the last, would close the gap.
const DOUBLINGS: f64 = 3.0;

/// The run's work so far and its gap beyond the tolerance, at moments since a stage began.
#[derive(Default)]
pub(crate) struct Payoff(Vec<(u64, f64)>);

impl Payoff {
    /// Adds a moment. Returns whether the later half of the stage paid, or took this `share` off the gap.
    pub(crate) fn add(&mut self, (work, gap): (u64, f64), share: f64) -> bool {
        self.0.push((work, gap));
        let first = self.0[0].0;
        let (then, gap_then) = self.0[self
            .0
            .partition_point(|mark| mark.0 <= first.midpoint(work))
            - 1];
        let gain = gap_then - gap;
        work - first < UNJUDGED
            || gain
                >= (LEAST_RATE * (work - then) as f64)
                    .min(gap / DOUBLINGS)
                    .min(share * gap_then)
    }
}

/// Whether a stage of so much `work` would pay, if it took the gap from the first of `gaps` to the second.
pub(crate) fn would_pay(work: u64, [before, after]: [f64; 2]) -> bool {
    work < 2 * UNJUDGED || after <= 0.0 || before - after >= LEAST_RATE * work as f64
}
