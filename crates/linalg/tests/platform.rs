//! Memory, forecasts, and many callers at once. These hold on each build of OpenBLAS.

use std::time::Duration;

use ndarray::Array2;
use planted_linalg::{BlasThreads, PartialEigen, SymmetricEigen, cholesky, memory, pace};

/// The numbers from a factorisation and from both eigensolvers.
fn decompositions() -> (Array2<f64>, Vec<f64>, Vec<f64>) {
    let a = Array2::from_shape_fn((90, 90), |(i, j)| {
        ((i * j) as f64).sin() + if i == j { 90.0 } else { 0.0 }
    });
    let mut factor = a.clone();
    cholesky(factor.view_mut()).unwrap();
    let mut partial = PartialEigen::new(factor.slice(ndarray::s![..8, ..]));
    partial.refine(a.view(), 8, 0.0, 3).unwrap();
    let values = SymmetricEigen::default().values(a.view()).unwrap().to_vec();
    (factor, values, partial.spectrum().values.to_vec())
}

#[test]
fn callers_on_many_threads_get_what_one_alone_does() {
    let _one_thread = BlasThreads::limit(1);
    let alone = decompositions();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..50).for_each(|_| assert!(decompositions() == alone)));
        }
    });
}

/// Runs the test above in a process with room for one buffer and its threads, but not for two.
#[test]
#[cfg(target_os = "linux")]
fn callers_share_the_one_buffer_that_a_cap_allows() {
    use planted_linalg::openblas::Threading;

    let held_from_the_start = Threading::of_library() == Threading::OpenMp;
    let cap = if held_from_the_start {
        360_000
    } else {
        230_000
    };
    let script = format!("ulimit -v {cap}; exec timeout 120 \"$0\" callers_on_many_threads");
    let run = std::process::Command::new("sh")
        .args(["-c", &script])
        .arg(std::env::current_exe().unwrap())
        .envs(
            [
                "OPENBLAS_NUM_THREADS",
                "OMP_NUM_THREADS",
                "MALLOC_ARENA_MAX",
            ]
            .map(|name| (name, "1")),
        )
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&run.stdout).contains("1 passed"),
        "{run:?}"
    );
}

#[test]
fn what_is_granted_in_small_parts_does_not_open_the_door_to_more_than_there_is() {
    let available = memory::available().unwrap();
    assert!((0..10_000).all(|_| memory::fits(4 << 20)));
    assert!(!memory::fits(available.saturating_mul(100)));
    assert!(!memory::fits(u64::MAX));
}

#[test]
fn forecasts_grow_with_the_order_and_never_overflow() {
    assert_eq!(pace::eigen(0), Duration::ZERO);
    assert!(pace::cholesky(2_000) < pace::cholesky(20_000));
    assert!(
        pace::eigen(usize::MAX)
            .checked_add(pace::in_parallel(f64::INFINITY))
            .is_some()
    );
}
