//! Safe entry into OpenBLAS, whichever way it was built and however little memory there is.
//!
//! Every routine of this crate passes through [`enter`]. Code that reaches OpenBLAS by another
//! road, such as `ndarray-linalg`, must do so too.

mod lanes;
mod library;
mod threads;

use std::sync::atomic::{AtomicBool, Ordering};

pub use lanes::{BUFFER_BYTES, NoBuffer, affordable_threads, reserve_buffers};
pub(crate) use lanes::{concurrent_calls, unmapped_bytes};
pub use library::Threading;
pub use threads::BlasThreads;

/// Set once calls are known to need no care, so that the shortest of them pay for one load only.
static UNHINDERED: AtomicBool = AtomicBool::new(false);

/// Runs `call`, which calls OpenBLAS, once that is safe: alone on the serial build, with a buffer
/// already mapped under a cap on the address space, and within the cap of [`BlasThreads`].
///
/// `call` must not use rayon or this crate, since it may hold a lock that they would wait for.
/// If not even one buffer can be had, this fails as any allocation does; [`reserve_buffers`] and
/// [`memory::fits`](crate::memory::fits) tell beforehand.
#[inline]
pub fn enter<T>(call: impl FnOnce() -> T) -> T {
    if UNHINDERED.load(Ordering::Relaxed) {
        call()
    } else {
        enter_with_care(call)
    }
}

#[cold]
fn enter_with_care<T>(call: impl FnOnce() -> T) -> T {
    let lane = lanes::take();
    if lane.is_none() && Threading::of_library() == Threading::Pthreads {
        UNHINDERED.store(true, Ordering::Relaxed);
    }
    threads::within_cap(call)
}

/// [`enter`] for the routines on vectors alone, which take no buffer. They are too short to wait
/// for, so on the serial build `by_hand` does their work. Both are given the `operands`.
#[inline]
pub(crate) fn enter_for_vectors<A, T>(
    operands: A,
    call: impl FnOnce(A) -> T,
    by_hand: impl FnOnce(A) -> T,
) -> T {
    #[cold]
    #[inline(never)]
    fn with_care<A, T>(operands: A, call: impl FnOnce(A) -> T, by_hand: impl FnOnce(A) -> T) -> T {
        match Threading::of_library() {
            Threading::Serial => by_hand(operands),
            _ => threads::within_cap(|| call(operands)),
        }
    }
    if UNHINDERED.load(Ordering::Relaxed) {
        call(operands)
    } else {
        with_care(operands, call, by_hand)
    }
}
