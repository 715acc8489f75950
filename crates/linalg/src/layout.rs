//! What the foreign calls need to know about a matrix.

use std::ffi::c_char;

use ndarray::ArrayView2;

/// LAPACK is column-major, so its upper triangle is the lower triangle of a row-major matrix.
pub(crate) const LOWER: c_char = b'U' as c_char;

#[inline]
pub(crate) fn int(size: usize) -> i32 {
    i32::try_from(size).expect("BLAS sizes fit in 32 bits")
}

/// The distance between rows, if each row is contiguous and they do not overlap.
pub(crate) fn row_stride(a: &ArrayView2<f64>) -> Option<i32> {
    let (rows, cols) = a.dim();
    if a.is_empty() {
        return Some(int(cols.max(1)));
    }
    let stride = if rows == 1 {
        cols
    } else {
        usize::try_from(a.strides()[0]).ok()?
    };
    ((cols == 1 || a.strides()[1] == 1) && stride >= cols).then(|| int(stride))
}

/// Grows a reused buffer to at least `len`.
pub(crate) fn reserve<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
}
