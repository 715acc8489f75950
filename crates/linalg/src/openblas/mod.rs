//! Safe entry into OpenBLAS, whichever way it was built and however little memory there is.
//!
//! Every routine of this crate passes through [`enter`]. Code that reaches OpenBLAS by another
//! road, such as `ndarray-linalg`, must do so too.

mod lanes;
mod library;
mod threads;

pub use lanes::{BUFFER_BYTES, NoBuffer, affordable_threads, reserve_buffers};
pub(crate) use lanes::{concurrent_calls, unmapped_bytes};
pub use library::Threading;
pub use threads::BlasThreads;

/// Runs `call`, which calls OpenBLAS, once that is safe: alone on the serial build, with a buffer
/// already mapped under a cap on the address space, and within the cap of [`BlasThreads`].
///
/// `call` must not use rayon or this crate, since it may hold a lock that they would wait for.
/// If not even one buffer can be had, this fails as any allocation does; [`reserve_buffers`] and
/// [`memory::fits`](crate::memory::fits) tell beforehand.
#[inline]
pub fn enter<T>(call: impl FnOnce() -> T) -> T {
    let _lane = lanes::take();
    threads::within_cap(call)
}

/// [`enter`] for the routines on vectors alone, which take no buffer. They are too short to wait
/// for, so on the serial build `call` is not made and the caller does the sum itself.
#[inline]
pub(crate) fn enter_unless_serial<T>(call: impl FnOnce() -> T) -> Option<T> {
    (Threading::of_library() != Threading::Serial).then(|| threads::within_cap(call))
}
