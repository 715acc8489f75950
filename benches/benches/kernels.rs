//! The dense kernels.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use ndarray::{Array2, s};
use planted_linalg::{BlasThreads, PartialEigen, Svd, SymmetricEigen, parallel};
use planted_synth::{Law, Weights};

const ORDER: usize = 500;

/// Ten noisy groups, made definite.
fn matrix(order: usize) -> Array2<f64> {
    let weights =
        planted_synth::weighted(&[order / 10; 10], 0, Weights::thesis(Law::Averaged), 1).unwrap();
    weights.instance + Array2::from_diag_elem(order, order as f64)
}

fn factorisations(criterion: &mut Criterion) {
    let a = LazyCell::new(|| matrix(2 * ORDER));
    let mut in_place = |name: &str, kernel: fn(&mut Array2<f64>)| {
        criterion.bench_function(&format!("kernels/{name}/{}", 2 * ORDER), |bencher| {
            bencher.iter_batched_ref(|| a.to_owned(), kernel, BatchSize::PerIteration);
        });
    };
    in_place("cholesky", |a| {
        planted_linalg::cholesky(a.view_mut()).unwrap()
    });
    in_place("verified_cholesky", |a| {
        assert!(planted_linalg::prove_positive_definite(
            a.view_mut(),
            &[0.0; 2 * ORDER]
        ))
    });
    let _one_thread = BlasThreads::limit(1);
    in_place("parallel_cholesky", |a| {
        parallel::cholesky(a.view_mut()).unwrap()
    });
    in_place("parallel_inverse", |a| {
        parallel::invert_factored(a.view_mut())
    });
}

fn spectra(criterion: &mut Criterion) {
    let a = matrix(ORDER);
    let (mut eigen, mut svd) = (SymmetricEigen::default(), Svd::default());
    let mut kernel = |name: &str, call: &mut dyn FnMut() -> f64| {
        criterion.bench_function(&format!("kernels/{name}/{ORDER}"), |bencher| {
            bencher.iter(&mut *call)
        });
    };
    kernel("eigen", &mut || {
        eigen.decompose(a.view()).unwrap().values[0]
    });
    kernel("rough_eigen", &mut || {
        eigen.decompose_roughly(a.view()).unwrap().values[0]
    });
    kernel("svd", &mut || svd.decompose(a.view()).unwrap().values[0]);
    kernel("partial_eigen", &mut || {
        PartialEigen::new(a.slice(s![..14, ..]))
            .refine(a.view(), 10, 1e-6, 50)
            .unwrap()
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    factorisations(&mut criterion);
    spectra(&mut criterion);
}
