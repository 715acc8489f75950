//! How a long stage of posing a problem learns that it should give up.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::ProblemError;
use crate::float_mode::ieee;

/// Is told how much longer a stage is likely to take, and says whether to go on.
pub type Patience<'a> = &'a (dyn Fn(Duration) -> bool + Sync);

/// A forecast from less time than this says more about the machine's other work.
const SHORTEST_TRIAL: Duration = Duration::from_millis(200);
/// The tasks are taken in this many interleaved rounds, so that the first are typical of all.
const ROUNDS: usize = 256;

/// Does `task` for each number below `count`, in parallel and in no fixed order.
pub(crate) fn for_each_while<T: Send>(
    count: usize,
    task: impl Fn(usize) -> T + Sync,
    (stage, patience): (&'static str, Patience),
) -> Result<Vec<(usize, T)>, ProblemError> {
    let (started, done) = (Instant::now(), AtomicUsize::new(0));
    let round = |first: usize| {
        let (spent, so_far) = (started.elapsed(), done.load(Ordering::Relaxed));
        if spent >= SHORTEST_TRIAL && so_far > 0 {
            let left = spent.mul_f64((ROUNDS - so_far) as f64 / so_far as f64);
            if !patience(left) {
                let seconds = (spent + left).as_secs_f64();
                return Err(ProblemError::OutOfTime { stage, seconds });
            }
        }
        let numbers = (first..count).step_by(ROUNDS);
        let results = ieee(|| Vec::from_iter(numbers.map(|number| (number, task(number)))));
        done.fetch_add(1, Ordering::Relaxed);
        Ok(results)
    };
    let rounds: Result<Vec<_>, _> = (0..ROUNDS).into_par_iter().map(round).collect();
    Ok(rounds?.into_iter().flatten().collect())
}
