use std::ffi::c_char;

use ndarray::{ArrayView2, ArrayViewMut2};

use crate::LinalgError;
use crate::error::converged;
use crate::layout::{int, reserve};
use crate::openblas::enter;

/// A thin singular value decomposition A = Σᵢ `values[i]` · `left[i]` · `right[i]`ᵀ.
#[derive(Debug, Clone, Copy)]
pub struct Singular<'a> {
    /// The singular values, in descending order.
    pub values: &'a [f64],
    /// Row i is the left singular vector of `values[i]`.
    pub left: ArrayView2<'a, f64>,
    /// Row i is the right singular vector of `values[i]`.
    pub right: ArrayView2<'a, f64>,
}

/// The divide-and-conquer SVD (`dgesdd`), with buffers kept between calls.
#[derive(Debug, Default, Clone)]
pub struct Svd {
    matrix: Vec<f64>,
    values: Vec<f64>,
    left: Vec<f64>,
    right: Vec<f64>,
    work: Vec<f64>,
    indices: Vec<i32>,
}

impl Svd {
    /// The thin decomposition.
    pub fn decompose(&mut self, a: ArrayView2<f64>) -> Result<Singular<'_>, LinalgError> {
        let rank = self.run(a, b'S' as c_char)?;
        let view = |shape, buffer| ArrayView2::from_shape(shape, buffer).expect("sized by `run`");
        Ok(Singular {
            values: &self.values[..rank],
            left: view((a.nrows(), rank), &self.left).reversed_axes(),
            right: view((rank, a.ncols()), &self.right),
        })
    }

    /// The singular values alone, in descending order.
    pub fn values(&mut self, a: ArrayView2<f64>) -> Result<&[f64], LinalgError> {
        let rank = self.run(a, b'N' as c_char)?;
        Ok(&self.values[..rank])
    }

    /// LAPACK sees Aᵀ, so its U is our right factor.
    fn run(&mut self, a: ArrayView2<f64>, job: c_char) -> Result<usize, LinalgError> {
        if !a.iter().all(|x| x.is_finite()) {
            return Err(LinalgError::NotFinite);
        }
        let (rows, cols) = a.dim();
        let rank = rows.min(cols);
        if rank == 0 {
            return Ok(0);
        }
        reserve(&mut self.matrix, rows * cols);
        reserve(&mut self.values, rank);
        reserve(&mut self.left, rows * rank);
        reserve(&mut self.right, rank * cols);
        reserve(&mut self.indices, 8 * rank);
        reserve(&mut self.work, 1);
        ArrayViewMut2::from_shape(a.dim(), &mut self.matrix)
            .expect("just sized")
            .assign(&a);
        self.dgesdd(job, rows, cols, -1)?;
        let work = self.work[0] as usize;
        reserve(&mut self.work, work);
        self.dgesdd(job, rows, cols, int(work))?;
        Ok(rank)
    }

    fn dgesdd(
        &mut self,
        job: c_char,
        rows: usize,
        cols: usize,
        work: i32,
    ) -> Result<(), LinalgError> {
        let mut info = 0;
        // SAFETY: `run` sized each buffer, the workspace by LAPACK's own answer.
        enter(|| unsafe {
            lapack_sys::dgesdd_(
                &job,
                &int(cols),
                &int(rows),
                self.matrix.as_mut_ptr(),
                &int(cols),
                self.values.as_mut_ptr(),
                self.right.as_mut_ptr(),
                &int(cols),
                self.left.as_mut_ptr(),
                &int(rows.min(cols)),
                self.work.as_mut_ptr(),
                &work,
                self.indices.as_mut_ptr(),
                &mut info,
            );
        });
        converged("dgesdd", info)
    }
}
