use std::sync::{Mutex, PoisonError};

unsafe extern "C" {
    safe fn openblas_get_num_threads() -> i32;
    safe fn openblas_set_num_threads(count: i32);
}

/// The count from before the first guard, and the limit of each live one.
static LIMITS: Mutex<(usize, Vec<usize>)> = Mutex::new((1, Vec::new()));

/// Caps OpenBLAS's threads while it lives.
///
/// The count is process-wide, so the smallest live cap holds, and the original count returns when
/// the last guard is dropped, in whatever order and on whatever thread.
#[derive(Debug)]
#[must_use = "the cap ends when the guard is dropped"]
pub struct BlasThreads(usize);

impl BlasThreads {
    /// Allows at most `threads` threads, and at least one.
    pub fn limit(threads: usize) -> Self {
        let threads = threads.max(1);
        update(|limits| limits.push(threads));
        Self(threads)
    }

    /// The threads that a BLAS call would use now.
    pub fn current() -> usize {
        openblas_get_num_threads().max(1) as usize
    }
}

impl Drop for BlasThreads {
    fn drop(&mut self) {
        update(|limits| {
            if let Some(own) = limits.iter().position(|&limit| limit == self.0) {
                limits.swap_remove(own);
            }
        });
    }
}

fn update(change: impl FnOnce(&mut Vec<usize>)) {
    let (original, limits) = &mut *LIMITS.lock().unwrap_or_else(PoisonError::into_inner);
    if limits.is_empty() {
        *original = BlasThreads::current();
    }
    change(limits);
    let count = limits
        .iter()
        .fold(*original, |count, &limit| count.min(limit));
    if count != BlasThreads::current() {
        openblas_set_num_threads(count as i32);
    }
}
