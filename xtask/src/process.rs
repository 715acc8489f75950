//! Runs a whole process, and measures its time and memory.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// A process that has ended.
pub(crate) struct Run {
    /// The exit status; none after a signal.
    pub code: Option<i32>,
    pub seconds: f64,
    pub peak_bytes: u64,
    pub timed_out: bool,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `command`, and kills it after `cap` seconds.
pub(crate) fn measure(command: &mut Command, cap: Option<f64>) -> Result<Run> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let started = Instant::now();
    let id = command
        .spawn()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?
        .id() as libc::pid_t;
    let (ended, waiting) = mpsc::channel::<()>();
    let watchdog = std::thread::spawn(move || {
        let late = cap.is_some_and(|cap| {
            waiting.recv_timeout(Duration::from_secs_f64(cap))
                == Err(mpsc::RecvTimeoutError::Timeout)
        });
        if late {
            // SAFETY: the call takes only numbers, and the id is that of our own child.
            unsafe { libc::kill(id, libc::SIGKILL) };
        }
        late
    });
    let mut status = 0;
    // SAFETY: zero is a valid `rusage`, and both pointers outlive the call.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id, &mut status, 0, &mut usage), usage)
    };
    let seconds = started.elapsed().as_secs_f64();
    drop(ended);
    ensure!(
        waited == id,
        "lost the child process: {}",
        std::io::Error::last_os_error()
    );
    let text = |mut file: std::fs::File| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Run {
        code: libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)),
        seconds,
        peak_bytes: usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 },
        timed_out: watchdog.join().expect("the watchdog does not panic"),
        stdout: text(stdout)?,
        stderr: text(stderr)?,
    })
}

impl Run {
    /// Fails, with the process's own message, unless it exited with status 0.
    pub(crate) fn succeeded(&self) -> Result<&Self> {
        ensure!(
            self.code == Some(0),
            "exit status {:?}: {}",
            self.code,
            self.stderr.trim()
        );
        Ok(self)
    }

    /// The JSON that a successful process printed.
    pub(crate) fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.succeeded()?.stdout).context("unexpected JSON")
    }
}
