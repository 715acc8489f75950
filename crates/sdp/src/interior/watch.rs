//! The clock and the cancel flag.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::Settings;

/// Why a run ends before it has an answer.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Limit,
    Stalled,
}

/// Watches the clock and the cancel flag.
pub(super) struct Watch<'a> {
    pub settings: &'a Settings,
    pub started: Instant,
}

impl Watch<'_> {
    pub(super) fn check(&self) -> Result<(), Halt> {
        self.check_ahead(Duration::ZERO)
    }

    /// Also halts if work of this length would end past the limit.
    pub(super) fn check_ahead(&self, work: Duration) -> Result<(), Halt> {
        let cancelled = self
            .settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed));
        let late = self
            .settings
            .time_limit
            .is_some_and(|limit| self.started.elapsed() + work >= limit);
        if cancelled || late {
            Err(Halt::Limit)
        } else {
            Ok(())
        }
    }
}
