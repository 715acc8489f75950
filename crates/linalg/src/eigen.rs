//! LAPACK's fast symmetric drivers. They sort upwards, so each is given −A.

use std::ffi::c_char;

use ndarray::{ArrayView2, s};

use crate::LinalgError;
use crate::error::converged;
use crate::layout::{LOWER, int, reserve};
use crate::openblas::enter;

const VECTORS: c_char = b'V' as c_char;
const NO_VECTORS: c_char = b'N' as c_char;
const BY_INDEX: c_char = b'I' as c_char;
/// Workspace per row that lets the reduction to tridiagonal form run in blocks.
const BLOCKED_WORK: usize = 70;

/// Eigenpairs, largest first.
#[derive(Debug, Clone, Copy)]
pub struct Spectrum<'a> {
    /// The eigenvalues, in descending order.
    pub values: &'a [f64],
    /// Row i is the unit eigenvector of `values[i]`.
    pub vectors: ArrayView2<'a, f64>,
}

/// A symmetric eigensolver that keeps its buffers between calls. It reads the lower triangle.
#[derive(Debug, Default, Clone)]
pub struct SymmetricEigen {
    matrix: Vec<f64>,
    vectors: Vec<f64>,
    values: Vec<f64>,
    work: Vec<f64>,
    single: Vec<f32>,
    indices: Vec<i32>,
}

impl SymmetricEigen {
    /// Every eigenpair, by divide and conquer (`dsyevd`).
    pub fn decompose(&mut self, a: ArrayView2<f64>) -> Result<Spectrum<'_>, LinalgError> {
        let n = a.nrows();
        self.divide_and_conquer(a, VECTORS, vector_work(n))?;
        Ok(spectrum(&self.values[..n], &self.matrix, n))
    }

    /// The eigenvalues alone, in descending order.
    pub fn values(&mut self, a: ArrayView2<f64>) -> Result<&[f64], LinalgError> {
        self.divide_and_conquer(a, NO_VECTORS, 1 + BLOCKED_WORK * a.nrows())?;
        Ok(&self.values[..a.nrows()])
    }

    /// Every eigenpair to about six digits, in about half the time (`ssyevd`). For searching only.
    pub fn decompose_roughly(&mut self, a: ArrayView2<f64>) -> Result<Spectrum<'_>, LinalgError> {
        let n = self.load(a)?;
        let largest = self.matrix[..n * n]
            .iter()
            .fold(f64::MIN_POSITIVE, |m, x| x.abs().max(m));
        reserve(&mut self.single, n * n + n + vector_work(n));
        let (matrix, rest) = self.single.split_at_mut(n * n);
        let (values, work) = rest.split_at_mut(n);
        for (single, double) in matrix.iter_mut().zip(&self.matrix) {
            *single = (double / largest) as f32;
        }
        let mut info = 0;
        // SAFETY: each buffer has the documented size for order n.
        enter(|| unsafe {
            lapack_sys::ssyevd_(
                &VECTORS,
                &LOWER,
                &int(n),
                matrix.as_mut_ptr(),
                &int(n.max(1)),
                values.as_mut_ptr(),
                work.as_mut_ptr(),
                &int(vector_work(n)),
                self.indices.as_mut_ptr(),
                &int(self.indices.len()),
                &mut info,
            );
        });
        converged("ssyevd", info)?;
        for (double, single) in self.matrix.iter_mut().zip(matrix) {
            *double = f64::from(*single);
        }
        for (double, single) in self.values.iter_mut().zip(values) {
            *double = -f64::from(*single) * largest;
        }
        Ok(spectrum(&self.values[..n], &self.matrix, n))
    }

    /// The `count` largest eigenpairs (`dsyevr`), or all of them if there are fewer.
    pub fn largest(
        &mut self,
        a: ArrayView2<f64>,
        count: usize,
    ) -> Result<Spectrum<'_>, LinalgError> {
        let n = a.nrows();
        let count = count.min(n);
        // Inverse iteration loses to divide and conquer once it has many vectors to keep apart.
        if count > 0 && count * 8 <= n && self.select(a, count)? {
            return Ok(spectrum(&self.values[..count], &self.vectors, n));
        }
        self.divide_and_conquer(a, VECTORS, vector_work(n))?;
        Ok(spectrum(&self.values[..count], &self.matrix, n))
    }

    /// Whether `dsyevr` delivered, which it may not where `count` cuts through equal eigenvalues.
    fn select(&mut self, a: ArrayView2<f64>, count: usize) -> Result<bool, LinalgError> {
        let n = self.load(a)?;
        reserve(&mut self.work, BLOCKED_WORK * n);
        // With ties it may compute more vectors than it was asked for. Fresh zeros take no
        // memory until it does.
        if self.vectors.len() < n * n {
            self.vectors = vec![0.0; n * n];
        }
        let (support, indices) = self.indices.split_at_mut(2 * n);
        let (mut found, mut info) = (0, 0);
        // SAFETY: each buffer has the documented size for order n.
        enter(|| unsafe {
            lapack_sys::dsyevr_(
                &VECTORS,
                &BY_INDEX,
                &LOWER,
                &int(n),
                self.matrix.as_mut_ptr(),
                &int(n),
                &0.0,
                &0.0,
                &1,
                &int(count),
                &0.0,
                &mut found,
                self.values.as_mut_ptr(),
                self.vectors.as_mut_ptr(),
                &int(n),
                support.as_mut_ptr(),
                self.work.as_mut_ptr(),
                &int(BLOCKED_WORK * n),
                indices.as_mut_ptr(),
                &int(indices.len()),
                &mut info,
            );
        });
        self.values.iter_mut().for_each(|value| *value = -*value);
        Ok(info == 0 && found == int(count))
    }

    fn divide_and_conquer(
        &mut self,
        a: ArrayView2<f64>,
        job: c_char,
        work: usize,
    ) -> Result<(), LinalgError> {
        let n = self.load(a)?;
        reserve(&mut self.work, work);
        let mut info = 0;
        // SAFETY: each buffer has the documented size for order n and this job.
        enter(|| unsafe {
            lapack_sys::dsyevd_(
                &job,
                &LOWER,
                &int(n),
                self.matrix.as_mut_ptr(),
                &int(n.max(1)),
                self.values.as_mut_ptr(),
                self.work.as_mut_ptr(),
                &int(work),
                self.indices.as_mut_ptr(),
                &int(self.indices.len()),
                &mut info,
            );
        });
        self.values.iter_mut().for_each(|value| *value = -*value);
        converged("dsyevd", info)
    }

    /// Copies the lower triangle of −A, and returns the order.
    fn load(&mut self, a: ArrayView2<f64>) -> Result<usize, LinalgError> {
        assert!(a.is_square());
        let n = a.nrows();
        reserve(&mut self.matrix, n * n);
        reserve(&mut self.values, n);
        reserve(&mut self.indices, 12 * n + 3);
        let mut finite = true;
        for i in 0..n {
            let (lower, upper) = self.matrix[i * n..][..n].split_at_mut(i + 1);
            ndarray::Zip::from(lower)
                .and(a.slice(s![i, ..=i]))
                .for_each(|to, &from| {
                    *to = -from;
                    finite &= from.is_finite();
                });
            upper.fill(0.0);
        }
        if finite {
            Ok(n)
        } else {
            Err(LinalgError::NotFinite)
        }
    }
}

fn vector_work(n: usize) -> usize {
    1 + BLOCKED_WORK * n + 2 * n * n
}

fn spectrum<'a>(values: &'a [f64], vectors: &'a [f64], n: usize) -> Spectrum<'a> {
    let vectors = ArrayView2::from_shape((values.len(), n), vectors).expect("one row per value");
    Spectrum { values, vectors }
}
