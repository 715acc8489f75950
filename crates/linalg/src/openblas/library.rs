//! What the loaded OpenBLAS says of itself.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

unsafe extern "C" {
    // It returns a constant, so it may be called even before the library is initialised.
    safe fn openblas_get_parallel() -> i32;
}

/// How OpenBLAS was built. Debian ships all three under one name, so only the run can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threading {
    /// No threads and no locks: two callers at once may be handed the same buffer.
    Serial,
    /// Threads of its own, whose count is one number for the whole process.
    Pthreads,
    /// OpenMP's threads, whose count each calling thread sets for itself.
    OpenMp,
}

impl Threading {
    /// The build that this process has loaded.
    #[inline]
    pub fn of_library() -> Self {
        match openblas_get_parallel() {
            1 => Self::Pthreads,
            2 => Self::OpenMp,
            _ => Self::Serial,
        }
    }
}

/// The address of a function that only some builds export or load.
#[cfg(unix)]
pub(super) fn optional_function(name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: the name ends in a zero, and looking it up runs none of the library's code.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}

/// Without `dlsym`, the callers fall back on what every build exports.
#[cfg(not(unix))]
pub(super) fn optional_function(_name: &CStr) -> Option<NonNull<c_void>> {
    None
}
