//! The time limit and the cancel flag, for any thread to ask.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use planted_model::Clustering;

use crate::settings::Settings;

#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    started: Instant,
    settings: &'a Settings,
}

impl<'a> Clock<'a> {
    pub(crate) fn start(settings: &'a Settings) -> Self {
        Self {
            started: Instant::now(),
            settings,
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.settings
            .time_limit
            .map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub(crate) fn stopped(&self) -> bool {
        !self.allows(Duration::ZERO)
    }

    /// Whether work of this length, begun now, would end before the limit.
    pub(crate) fn allows(&self, work: Duration) -> bool {
        !self.is_cancelled() && self.time_left().is_none_or(|left| left > work)
    }

    /// The same for work without which there is no answer, and which may therefore end a little late.
    pub(crate) fn waits_for(&self, work: Duration) -> bool {
        const GRACE: Duration = Duration::from_millis(700);
        let is_in_time =
            |limit: Duration| (self.started.elapsed() + work).saturating_sub(GRACE) < limit;
        !self.is_cancelled() && self.settings.time_limit.is_none_or(is_in_time)
    }
}

/// About how long it takes to score every ordered pair, or nothing if that is too short to matter.
pub(crate) fn pair_pass(clustering: &Clustering) -> Duration {
    const TIMED: usize = 2000;
    let (n, started) = (clustering.items(), Instant::now());
    if n * n * clustering.score_length() < 1_000_000 {
        return Duration::ZERO;
    }
    let others = (0..TIMED).map(|j| (j % n, ()));
    clustering.visit_scores(0, others, |(), score| _ = std::hint::black_box(score));
    let threads = rayon::current_num_threads();
    started
        .elapsed()
        .mul_f64(1.3 * (n * n) as f64 / (TIMED * threads) as f64)
        .min(Duration::from_secs(1 << 20))
}
