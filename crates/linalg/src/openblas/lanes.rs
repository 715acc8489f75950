//! Limits how many threads are inside OpenBLAS at once.
//!
//! Each call takes a buffer from a table that all threads share. If none is free OpenBLAS maps one
//! more, and if that fails it tries again for ever. So under a cap on the address space the buffers
//! are mapped beforehand, and there is one *lane* for each, which a caller holds during its call.
//! The serial build does not lock its table, and has one lane whatever the memory.

use std::alloc::{Layout, handle_alloc_error};
use std::ffi::c_void;
use std::mem::transmute;
use std::num::NonZero;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::library::{Threading, optional_function};
use crate::address_space;
use crate::layout::LOWER;

/// The address space that OpenBLAS maps for each thread that works in it, rounded up. This is its
/// size on x86-64; it touches only a small part.
pub const BUFFER_BYTES: u64 = 129 << 20;

/// Empty if any number of threads may enter.
static LANES: OnceLock<Vec<Mutex<()>>> = OnceLock::new();

/// The cap on the address space leaves no room for OpenBLAS to work in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("OpenBLAS needs {} MB of address space to work in, and the limit leaves {} MB",
    BUFFER_BYTES / 1_000_000, room / 1_000_000)]
pub struct NoBuffer {
    /// The bytes that are left.
    pub room: u64,
}

/// How many threads can have a buffer each within a quarter of the address space that is left, and
/// at least one; `None` without a cap. It may be asked before OpenBLAS is initialised.
pub fn affordable_threads() -> Option<usize> {
    address_space::room().map(|room| (room / 4 / BUFFER_BYTES).max(1) as usize)
}

/// Under a cap on the address space, maps now the buffers that later calls will use.
///
/// The first call into OpenBLAS does this by itself, but has no way to return an error. Caps that
/// are set afterwards are not noticed.
///
/// # Errors
/// If not even one buffer fits. A later call tries again.
pub fn reserve_buffers() -> Result<(), NoBuffer> {
    lanes().map(|_| ())
}

/// The address space that the first call into OpenBLAS has yet to take.
pub(crate) fn unmapped_bytes() -> u64 {
    LANES.get().map_or(BUFFER_BYTES, |_| 0)
}

/// How many calls can run at the same time.
pub(crate) fn concurrent_calls() -> usize {
    match lanes() {
        Ok([]) => usize::MAX,
        Ok(lanes) => lanes.len(),
        Err(_) => 1,
    }
}

/// Waits for a lane, if there are lanes.
#[inline]
pub(super) fn take() -> Option<MutexGuard<'static, ()>> {
    let lanes = lanes().unwrap_or_else(|_| fail_as_an_allocation());
    if lanes.is_empty() {
        return None;
    }
    let free = lanes.iter().find_map(|lane| lane.try_lock().ok());
    free.or_else(|| {
        let own = &lanes[rayon::current_thread_index().unwrap_or(0) % lanes.len()];
        Some(own.lock().unwrap_or_else(PoisonError::into_inner))
    })
}

#[inline]
fn lanes() -> Result<&'static [Mutex<()>], NoBuffer> {
    LANES.get().map_or_else(open, |lanes| Ok(lanes))
}

#[cold]
fn open() -> Result<&'static [Mutex<()>], NoBuffer> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _alone = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(lanes) = LANES.get() {
        return Ok(lanes);
    }
    let serial = Threading::of_library() == Threading::Serial;
    let count = match affordable_threads() {
        None => usize::from(serial),
        Some(_) if serial => map_buffers(1)?,
        Some(affordable) => {
            let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
            map_buffers(affordable.min(cores))?
        }
    };
    Ok(LANES.get_or_init(|| (0..count).map(|_| Mutex::new(())).collect()))
}

/// Has OpenBLAS map up to `wanted` buffers, which it keeps for good, and returns how many.
fn map_buffers(wanted: usize) -> Result<usize, NoBuffer> {
    /// OpenBLAS's table has at least 50 places, and two for each thread of its own.
    const MOST: usize = 32;
    type Take = unsafe extern "C" fn(i32) -> *mut c_void;
    type Release = unsafe extern "C" fn(*mut c_void);

    let table = optional_function(c"blas_memory_alloc").zip(optional_function(c"blas_memory_free"));
    if let Some(room) = address_space::room().filter(|&room| room < BUFFER_BYTES) {
        return Err(NoBuffer { room });
    }
    let Some((take, release)) = table.filter(|_| wanted > 1) else {
        // SAFETY: the matrix has the one entry that its order states. Even this call takes a buffer.
        unsafe { lapack_sys::dpotrf_(&LOWER, &1, &mut 1.0, &1, &mut 0) };
        return Ok(1);
    };
    let count = wanted.min(MOST);
    // SAFETY: these are the signatures in OpenBLAS's `common.h`, and each buffer is released once.
    unsafe {
        let take = transmute::<NonNull<c_void>, Take>(take);
        let release = transmute::<NonNull<c_void>, Release>(release);
        let held: Vec<_> = (0..count).map(|_| take(0)).collect();
        held.into_iter().for_each(|buffer| release(buffer));
    }
    Ok(count)
}

#[cold]
fn fail_as_an_allocation() -> ! {
    const BUFFER: Layout = Layout::new::<[u8; BUFFER_BYTES as usize]>();
    // A real request first, so that a program whose allocator reports failures reports this one.
    std::hint::black_box(Vec::<u8>::with_capacity(BUFFER.size()));
    handle_alloc_error(BUFFER)
}
