//! Temporary files, which must not outlive a run that ends abruptly.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use tempfile::NamedTempFile;

/// Every draft of this run. Their names are random, so it does no harm to list those that are gone.
static DRAFTS: Mutex<Vec<CString>> = Mutex::new(Vec::new());

/// An empty file in `folder`, with the permissions of any new file, that goes when it is dropped
/// or at [`remove_and_exit`].
pub(crate) fn create(folder: &Path) -> io::Result<NamedTempFile> {
    let create_listed = |path: &Path| {
        let name = CString::new(path.as_os_str().as_encoded_bytes())?;
        let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
        // Nothing may fail between making the file and listing it.
        drafts.reserve(1);
        let file = File::create_new(path)?;
        drafts.push(name);
        Ok(file)
    };
    tempfile::Builder::new()
        .prefix(".planted-")
        .make_in(folder, create_listed)
}

/// Removes the drafts and ends the process at once, without allocating.
pub(crate) fn remove_and_exit(status: i32) -> ! {
    // The wait is bounded, since memory may have run out on this very thread while it held the lock.
    let drafts = (0..100).find_map(|_| {
        let locked = DRAFTS.try_lock();
        locked.map_err(|_| sleep(Duration::from_millis(10))).ok()
    });
    for name in drafts.iter().flat_map(|drafts| drafts.iter()) {
        // SAFETY: the name ends in a zero.
        unsafe { libc::unlink(name.as_ptr()) };
    }
    // SAFETY: it has no preconditions. `exit` would unmap OpenBLAS's buffers under working threads.
    unsafe { libc::_exit(status) }
}
