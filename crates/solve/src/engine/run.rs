//! What all the threads of a run share: the question, the limits, and the notes.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use planted_certify::Rejection;
use planted_model::{Instance, Problem};

use super::clock::Clock;
use crate::settings::Settings;
use crate::solution::StoppedBy;

pub(crate) struct Run<'a> {
    pub(crate) instance: &'a Instance<'a>,
    pub(crate) problem: &'a Problem,
    pub(crate) settings: &'a Settings,
    pub(crate) clock: Clock<'a>,
    notes: Mutex<Vec<String>>,
    short_of_memory: AtomicBool,
    short_of_time: AtomicBool,
    has_stalled: AtomicBool,
    work: AtomicU64,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        instance: &'a Instance<'a>,
        problem: &'a Problem,
        settings: &'a Settings,
        clock: Clock<'a>,
    ) -> Self {
        Self {
            instance,
            problem,
            settings,
            clock,
            notes: Mutex::default(),
            short_of_memory: AtomicBool::new(false),
            short_of_time: AtomicBool::new(false),
            has_stalled: AtomicBool::new(false),
            work: AtomicU64::new(0),
        }
    }

    /// Tells the user something, once.
    pub(crate) fn note(&self, note: String) {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.notes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Takes over the notes of a run on a part of the problem, and what it lacked.
    pub(crate) fn take_over(&self, part: &Run) {
        self.count(part.count(0));
        part.notes().into_iter().for_each(|note| self.note(note));
        (self.short_of_memory).fetch_or(part.is_short_of_memory(), Ordering::Relaxed);
        let was_late = part.short_of_time.load(Ordering::Relaxed);
        self.short_of_time.fetch_or(was_late, Ordering::Relaxed);
        self.has_stalled
            .fetch_or(part.has_stalled.load(Ordering::Relaxed), Ordering::Relaxed);
    }

    /// Adds to the work that is done, in units of about a nanosecond, and gives the sum.
    pub(crate) fn count(&self, work: u64) -> u64 {
        self.work.fetch_add(work, Ordering::Relaxed) + work
    }

    /// Records that a stage ended because it no longer paid.
    pub(crate) fn stall(&self) {
        self.has_stalled.store(true, Ordering::Relaxed);
    }

    /// Reports a proof that should have held. Its bound is not used.
    pub(crate) fn refused(&self, method: &str, rejection: &Rejection) {
        let note =
            format!("the checker refused a bound by {method}, so it was not used: {rejection}");
        log::warn!("{note}");
        self.note(note);
    }

    /// Whether `stage` can have `bytes` more. If not, it must be skipped, and the run will say so.
    pub(crate) fn has_memory(&self, stage: impl Display, bytes: usize) -> bool {
        let fits = planted_linalg::memory::fits(bytes as u64);
        if !fits {
            log::info!("{stage} would take {} MB", bytes >> 20);
            self.note(format!(
                "skipped {stage}, which does not fit in the available memory"
            ));
            self.short_of_memory.store(true, Ordering::Relaxed);
        }
        fits
    }

    /// Whether `stage`, which cannot be interrupted and takes about `forecast`, would end in time.
    pub(crate) fn has_time(&self, stage: impl Display, forecast: Duration) -> bool {
        let in_time = self.clock.allows(forecast);
        if !in_time && !self.short_of_time.swap(true, Ordering::Relaxed) {
            log::info!("no time is left for {stage}");
        }
        in_time
    }

    pub(crate) fn is_short_of_memory(&self) -> bool {
        self.short_of_memory.load(Ordering::Relaxed)
    }

    /// Why a run that has a gap left ends now.
    pub(crate) fn obstacle(&self) -> StoppedBy {
        if self.clock.is_cancelled() {
            StoppedBy::Interrupt
        } else if self.is_short_of_memory() {
            StoppedBy::Memory
        } else if self.has_stalled.load(Ordering::Relaxed) && !self.clock.stopped() {
            StoppedBy::Stalled
        } else if self.clock.stopped() || self.short_of_time.load(Ordering::Relaxed) {
            StoppedBy::TimeLimit
        } else {
            StoppedBy::Method
        }
    }
}
