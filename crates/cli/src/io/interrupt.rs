//! Ctrl-C. During a solve the first one asks for the best answer so far; any other ends the run.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{fs, io, process};

use tempfile::NamedTempFile;

/// The exit status of a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static SOLVING: AtomicBool = AtomicBool::new(false);

/// The output being written, which an exit must not leave behind.
static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    // Without a handler Ctrl-C still ends the run, so a failure here is no reason to stop.
    let _ = ctrlc::set_handler(on_interrupt);
    Arc::default()
});

fn on_interrupt() {
    if SOLVING.load(Ordering::Relaxed) && !CANCEL.swap(true, Ordering::Relaxed) {
        return;
    }
    let draft = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = &*draft {
        let _ = fs::remove_file(path);
    }
    process::exit(INTERRUPTED);
}

/// The flag that the next Ctrl-C sets. Take it after the input is read, which cannot be cut short.
pub(crate) fn cancel_flag() -> Arc<AtomicBool> {
    SOLVING.store(true, Ordering::Relaxed);
    Arc::clone(&CANCEL)
}

/// Creates a temporary file that is removed even if Ctrl-C ends the run.
pub(crate) fn create_removable(
    create: impl FnOnce() -> io::Result<NamedTempFile>,
) -> io::Result<NamedTempFile> {
    LazyLock::force(&CANCEL);
    let mut draft = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
    let file = create()?;
    *draft = Some(file.path().to_owned());
    Ok(file)
}
