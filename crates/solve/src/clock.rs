//! The time limit and the cancel flag, for any thread to ask.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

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
}
