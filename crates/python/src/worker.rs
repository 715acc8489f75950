//! Runs work on other threads, while the calling one hears of Ctrl-C and shows progress.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use planted_linalg::BlasThreads;
use planted_model::float_mode;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const POLL: Duration = Duration::from_millis(50);

/// How the work hears from Python and speaks to it.
#[derive(Clone, Default)]
pub(crate) struct Link {
    pub(crate) cancel: Arc<AtomicBool>,
    progress: Arc<Mutex<Option<String>>>,
}

impl Link {
    /// Leaves a line of progress for the next poll, in place of any that was not yet shown.
    pub(crate) fn show(&self, line: String) {
        self.exchange(Some(line));
    }

    fn exchange(&self, line: Option<String>) -> Option<String> {
        let mut held = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut held, line)
    }
}

/// The `Watch` of `_watch.py`.
#[derive(FromPyObject)]
pub(crate) struct Watch {
    /// 0 stands for one on each core.
    threads: usize,
    pub(crate) verbose: bool,
    show: Py<PyAny>,
    /// Is given any exception that arrives meanwhile, and says whether the work's result still counts.
    absorbs: Py<PyAny>,
}

impl Watch {
    /// Runs `work` without the interpreter's lock. An exception asks it to stop, and waits for that.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Link) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (pool, link) = (Pool::take(self.threads)?, Link::default());
        let (mut result, mut raised) = (None, Ok(()));
        py.detach(|| {
            pool.threads.in_place_scope(|scope| {
                // The sender is dropped when the work ends, even by a panic.
                let (running, ended) = mpsc::channel::<()>();
                scope.spawn(|_| {
                    let _threads = BlasThreads::limit(rayon::current_num_threads());
                    result = Some(work(&link));
                    drop(running);
                });
                while raised.is_ok() && ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    // An interpreter that is closing down may leave a daemon thread in here.
                    raised = Python::try_attach(|py| self.poll(py, &link)).unwrap_or(Ok(()));
                }
            });
        });
        pool.keep();
        raised?;
        result.expect("the scope waited for the work")
    }

    fn poll(&self, py: Python, link: &Link) -> PyResult<()> {
        let show = || match link.exchange(None) {
            Some(line) => self.show.call1(py, (line,)).map(drop),
            None => Ok(()),
        };
        py.check_signals().and_then(|()| show()).or_else(|error| {
            link.cancel.store(true, Ordering::Relaxed);
            match self.absorbs.call1(py, (error.value(py),))?.is_truthy(py)? {
                true => Ok(()),
                false => Err(error),
            }
        })
    }
}

/// Each calling thread keeps a pool of its own. Rayon's global one would let one solve wait behind
/// another, and has no threads after `fork`.
struct Pool {
    threads: ThreadPool,
    asked: usize,
    process: u32,
}

thread_local! {
    static IDLE: Cell<Option<Pool>> = const { Cell::new(None) };
}

impl Pool {
    fn take(asked: usize) -> PyResult<Self> {
        let process = std::process::id();
        match IDLE.take() {
            // Its threads stayed in the parent, and may have held its locks.
            Some(pool) if pool.process != process => std::mem::forget(pool),
            Some(pool) if pool.asked == asked => return Ok(pool),
            _ => {}
        }
        let threads = ThreadPoolBuilder::new()
            .num_threads(asked)
            .start_handler(|_| float_mode::reset())
            .build();
        Ok(Self {
            threads: threads.map_err(|error| PyRuntimeError::new_err(error.to_string()))?,
            asked,
            process,
        })
    }

    fn keep(self) {
        IDLE.set(Some(self));
    }
}
