//! Ctrl-C, SIGTERM and SIGHUP. During a solve the first one asks for the best answer so far; any
//! other ends the run.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use crate::io::drafts;

static SOLVING: AtomicBool = AtomicBool::new(false);

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    // Without a handler a signal still ends the run, so a failure here is no reason to stop.
    let _ = install_handler();
    Arc::default()
});

/// From now on, a signal that ends the run removes the drafts first.
pub(crate) fn listen() {
    LazyLock::force(&CANCEL);
}

/// Makes a write past `ulimit -f` fail like any other, where SIGXFSZ would end the run in the middle.
pub(crate) fn outlive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };
}

/// The flag that the next signal sets. Take it after the input is read, which cannot be cut short.
pub(crate) fn cancel_flag() -> Arc<AtomicBool> {
    SOLVING.store(true, Ordering::Relaxed);
    Arc::clone(&CANCEL)
}

fn on_signal(signal: i32) {
    if !SOLVING.load(Ordering::Relaxed) || CANCEL.swap(true, Ordering::Relaxed) {
        // The status that shells give to a program that this signal ended.
        drafts::remove_and_exit(128 + signal);
    }
}

#[cfg(unix)]
fn install_handler() -> io::Result<()> {
    use std::time::{Duration, Instant};

    use libc::{SIGHUP, SIGINT, SIGTERM};

    /// `timeout` and a closing terminal send their signal twice, which is still one request.
    const ECHO: Duration = Duration::from_millis(100);
    const STACK_BYTES: usize = 1 << 17;

    // `nohup` has asked that a hang-up change nothing.
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([0; 0])?;
    let handle = signals.handle();
    let listen = move || {
        let mut last: Option<Instant> = None;
        for signal in &mut signals {
            if last.is_none_or(|last| last.elapsed() > ECHO) {
                last = Some(Instant::now());
                on_signal(signal);
            }
        }
    };
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(listen)?;
    // Caught only once a thread listens, or they would be lost.
    let mut wanted = [SIGINT, SIGTERM].into_iter().chain(hang_up);
    wanted.try_for_each(|signal| handle.add_signal(signal))
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn install_handler() -> io::Result<()> {
    ctrlc::set_handler(|| on_signal(libc::SIGINT)).map_err(io::Error::other)
}
