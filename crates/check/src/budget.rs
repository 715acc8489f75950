//! The limits on a step's work and on the memory that is held. `docs/certificates.md` states them.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::rejection::Rejection;

/// The limits of a check. Each that is `None` follows the size of the instance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    /// The most operations of one step. A core does about 10⁹ in a second.
    pub work: Option<f64>,
    /// The most bytes that the open subproblems hold together.
    pub memory: Option<usize>,
}

/// Applies a [`Budget`] to one replay.
#[derive(Clone)]
pub(crate) struct Meter {
    most_work: f64,
    most_bytes: Option<usize>,
    held: Arc<AtomicUsize>,
}

impl Meter {
    /// For an instance of so many vertices or items. A few hundred factorisations of its whole
    /// matrix are more than any step of the solver's takes.
    pub(crate) fn new(budget: Budget, items: usize) -> Self {
        let usual = (1e10 + 200.0 * (items as f64).powi(3)).min(1e14);
        Self {
            most_work: budget.work.unwrap_or(usual),
            most_bytes: budget.memory,
            held: Arc::default(),
        }
    }

    /// Sets the usual limit on memory, now that the root is held but for its own `bytes`.
    pub(crate) fn fit_to_root(&mut self, bytes: usize) {
        let usual = (512 << 20) + 8 * (self.held() + bytes);
        self.most_bytes.get_or_insert(usual);
    }

    /// Passes a step that has come to so many `operations`.
    pub(crate) fn allow(&self, operations: f64) -> Result<(), Rejection> {
        let limit = self.most_work;
        (operations <= limit)
            .then_some(())
            .ok_or(Rejection::TooMuchWork { limit })
    }

    /// Passes a step that will keep so many `bytes` more.
    pub(crate) fn allow_bytes(&self, bytes: usize) -> Result<(), Rejection> {
        match self.most_bytes {
            Some(limit) if self.held().saturating_add(bytes) > limit => {
                Err(Rejection::TooMuchMemory { limit })
            }
            _ => Ok(()),
        }
    }

    /// Passes a step that factors a matrix of this `order`, and has so many `copies` of it meanwhile.
    pub(crate) fn allow_matrix(&self, order: usize, copies: usize) -> Result<(), Rejection> {
        self.allow((order as f64).powi(3))?;
        let needed = (8 * copies * order * order) as u64;
        planted_linalg::memory::fits(needed)
            .then_some(())
            .ok_or(Rejection::OutOfMemory { needed })
    }

    /// Counts the `bytes` of `value` for as long as it lives.
    pub(crate) fn hold<T>(&self, bytes: usize, value: T) -> Result<Held<T>, Rejection> {
        self.allow_bytes(bytes)?;
        self.held.fetch_add(bytes, Ordering::Relaxed);
        Ok(Held(value, Charge(bytes, Arc::clone(&self.held))))
    }

    pub(crate) fn is_half_full(&self) -> bool {
        self.most_bytes.is_some_and(|most| self.held() > most / 2)
    }

    fn held(&self) -> usize {
        self.held.load(Ordering::Relaxed)
    }
}

/// A value whose memory is counted.
pub(crate) struct Held<T>(pub(crate) T, pub(crate) Charge);

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Bytes that count until this is dropped.
pub(crate) struct Charge(usize, Arc<AtomicUsize>);

impl Drop for Charge {
    fn drop(&mut self) {
        self.1.fetch_sub(self.0, Ordering::Relaxed);
    }
}
