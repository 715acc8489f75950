//! The clock and the cancel flag.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use planted_linalg::pace;

use crate::{Settings, StoppedBy};

/// Watches the clock and the cancel flag.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    pub settings: &'a Settings,
    started: Instant,
    /// The time that is kept back for what must follow the last step.
    reserve: Duration,
}

impl<'a> Watch<'a> {
    pub(crate) fn start(settings: &'a Settings) -> Self {
        Self {
            settings,
            started: Instant::now(),
            reserve: Duration::ZERO,
        }
    }

    /// The same clock, for a run with other settings.
    pub(crate) fn with(self, settings: &'a Settings) -> Self {
        Self { settings, ..self }
    }

    /// A watch that halts in time for so many multiplications more.
    pub(crate) fn reserving(self, multiplications: f64) -> Self {
        Self {
            reserve: self.forecast(multiplications),
            ..self
        }
    }

    /// The time of so many multiplications. Without a limit it is of no use, and is not measured.
    pub(crate) fn forecast(&self, multiplications: f64) -> Duration {
        self.settings
            .time_limit
            .map_or(Duration::ZERO, |_| pace::in_parallel(multiplications))
    }

    pub(crate) fn check(&self) -> Result<(), StoppedBy> {
        self.check_ahead(Duration::ZERO)
    }

    /// The cause, once [`Watch::check`] has failed.
    pub(crate) fn cause(&self) -> StoppedBy {
        self.check().err().unwrap_or(StoppedBy::Interrupt)
    }

    /// Also halts if work of this length would end past the limit.
    pub(crate) fn check_ahead(&self, work: Duration) -> Result<(), StoppedBy> {
        let cancelled = self
            .settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed));
        let late = self
            .settings
            .time_limit
            .is_some_and(|limit| self.started.elapsed() + work + self.reserve >= limit);
        match (cancelled, late) {
            (true, _) => Err(StoppedBy::Interrupt),
            (_, true) => Err(StoppedBy::TimeLimit),
            _ => Ok(()),
        }
    }
}
