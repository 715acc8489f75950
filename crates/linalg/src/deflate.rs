use ndarray::{Array1, Array2, Zip};

/// Makes the unit vector `unit` an eigenvector of the symmetric A with this `eigenvalue`, and leaves
/// A as it was on the vectors orthogonal to it. Both triangles are read and written. Returns the
/// product of the old A and `unit`.
// Inlined, so that it gets the vector instructions that its caller chose at run time.
#[inline(always)]
pub fn deflate(a: &mut Array2<f64>, unit: &Array1<f64>, eigenvalue: f64) -> Array1<f64> {
    let image = Array1::from_iter(a.rows().into_iter().map(|row| row.dot(unit)));
    let change = &image - unit * ((image.dot(unit) + eigenvalue) / 2.0);
    for (i, mut row) in a.rows_mut().into_iter().enumerate() {
        let (own_change, own_unit) = (change[i], unit[i]);
        Zip::from(&mut row)
            .and(unit)
            .and(&change)
            .for_each(|x, u, c| *x -= own_change * u + own_unit * c);
    }
    image
}
