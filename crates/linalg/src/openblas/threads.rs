//! The cap on OpenBLAS's own threads.

use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError, RwLock};

use super::library::{Threading, optional_function};
use crate::address_space;

unsafe extern "C" {
    safe fn openblas_get_num_threads() -> i32;
    safe fn openblas_set_num_threads(count: i32);
}

/// The count from before the first guard, and the limit of each live one.
static LIMITS: Mutex<(usize, Vec<usize>)> = Mutex::new((1, Vec::new()));

/// Present on the OpenMP build.
static OPEN_MP: LazyLock<Option<OpenMp>> = LazyLock::new(OpenMp::find);

/// Caps OpenBLAS's threads while it lives.
///
/// The cap is process-wide on every build, so the smallest live cap holds, and the original count
/// returns when the last guard is dropped, in whatever order and on whatever thread.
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
        OPEN_MP.as_ref().map_or_else(library_count, OpenMp::count)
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

fn library_count() -> usize {
    openblas_get_num_threads().max(1) as usize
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
        match &*OPEN_MP {
            Some(open_mp) => open_mp.set_count(count),
            None => openblas_set_num_threads(count as i32),
        }
    }
}

/// Runs `call` with the cap in force on this thread.
#[inline]
pub(super) fn within_cap<T>(call: impl FnOnce() -> T) -> T {
    match &*OPEN_MP {
        Some(open_mp) => open_mp.run(call),
        None => call(),
    }
}

/// The OpenMP build obeys the calling thread's own setting, so each call has to bring the cap along.
struct OpenMp {
    count: AtomicUsize,
    /// Shared by the calls on several threads. A change of their number frees buffers that they use.
    resizing: RwLock<()>,
    get_own: GetCount,
    set_own: SetCount,
}

type GetCount = extern "C" fn() -> i32;
type SetCount = extern "C" fn(i32);

impl OpenMp {
    fn find() -> Option<Self> {
        if Threading::of_library() != Threading::OpenMp {
            return None;
        }
        let get_own = optional_function(c"omp_get_max_threads")?;
        let set_own = optional_function(c"omp_set_num_threads")?;
        // OpenMP starts a team for each caller, and ends the process if it has no room for a stack.
        let count = address_space::room().map_or_else(library_count, |_| 1);
        Some(Self {
            count: AtomicUsize::new(count),
            resizing: RwLock::new(()),
            // SAFETY: the OpenMP standard gives this signature, and any thread may call it.
            get_own: unsafe { transmute::<NonNull<c_void>, GetCount>(get_own) },
            // SAFETY: likewise.
            set_own: unsafe { transmute::<NonNull<c_void>, SetCount>(set_own) },
        })
    }

    fn count(&self) -> usize {
        self.count.load(Ordering::Relaxed)
    }

    fn set_count(&self, count: usize) {
        let _alone = self.resizing.write();
        // A call on one thread leaves the library's own count alone.
        if count > 1 && count != library_count() {
            self.with_own(count, || openblas_set_num_threads(count as i32));
        }
        self.count.store(count, Ordering::Relaxed);
    }

    fn run<T>(&self, call: impl FnOnce() -> T) -> T {
        if self.count() == 1 {
            return self.with_own(1, call);
        }
        let _shared = self.resizing.read();
        self.with_own(self.count(), call)
    }

    /// The thread's setting is put back, since the program may use OpenMP for work of its own.
    fn with_own<T>(&self, count: usize, call: impl FnOnce() -> T) -> T {
        let before = (self.get_own)();
        (self.set_own)(count as i32);
        let result = call();
        (self.set_own)(before);
        result
    }
}
