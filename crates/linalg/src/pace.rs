//! Rough forecasts of how long dense work takes on this machine.
//!
//! A factorisation cannot be interrupted, so these tell whether to begin one before a deadline.
//! They may be off by a factor of two, and differ from run to run: let nothing else depend on them.
//! The first forecast of long work times a small product, which takes a few milliseconds.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use ndarray::Array2;

use crate::openblas::{self, BlasThreads};
use crate::products::gemm;

/// Multiplications a second on a slow core, assumed where the work is too short to matter.
const ASSUMED_RATE: f64 = 2e9;
/// The multiplications up to which that rate is assumed.
const SHORT_WORK: f64 = 2e7;

/// [`cholesky`](crate::cholesky) or [`prove_positive_definite`](crate::prove_positive_definite) at
/// this order, on the threads that [`BlasThreads`] allows now.
pub fn cholesky(order: usize) -> Duration {
    forecast(0.25 * cube(order), BlasThreads::current())
}

/// [`SymmetricEigen::decompose`](crate::SymmetricEigen::decompose) at this order, on the threads
/// that [`BlasThreads`] allows now. The values alone, or a few vectors, take about half as long.
pub fn eigen(order: usize) -> Duration {
    forecast(4.5 * cube(order), BlasThreads::current())
}

/// So many multiplications by the routines of [`parallel`](crate::parallel), on the current pool.
/// A product of order n has n³ of them, and a Cholesky factorisation n³/6.
pub fn in_parallel(multiplications: f64) -> Duration {
    let threads = rayon::current_num_threads().min(openblas::concurrent_calls());
    forecast(1.25 * multiplications, threads)
}

fn cube(order: usize) -> f64 {
    (order as f64).powi(3)
}

/// The time of a matrix product with so many multiplications.
fn forecast(multiplications: f64, threads: usize) -> Duration {
    static MEASURED_RATE: OnceLock<f64> = OnceLock::new();
    let rate = if multiplications <= SHORT_WORK || openblas::reserve_buffers().is_err() {
        ASSUMED_RATE
    } else {
        // Threads share the memory's bandwidth, and often a core.
        MEASURED_RATE.get_or_init(measure_rate) * (threads as f64).powf(0.7)
    };
    // Kept to a few years, so that callers can add forecasts to each other and to the clock.
    Duration::from_secs_f64((multiplications / rate).min(1e8))
}

/// Multiplications a second on one thread: the best of a few tries, since the first is cold.
fn measure_rate() -> f64 {
    const ORDER: usize = 192;
    let _one_thread = BlasThreads::limit(1);
    let a = Array2::from_elem((ORDER, ORDER), 0.5);
    let mut product = a.clone();
    let rate = |_| {
        let started = Instant::now();
        gemm(1.0, a.view(), a.view(), 0.0, product.view_mut());
        cube(ORDER) / started.elapsed().as_secs_f64().max(1e-6)
    };
    (0..4).map(rate).fold(0.0, f64::max)
}
