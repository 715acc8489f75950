//! The principal axes of the points, in units of the typical distance from a centre.

use ndarray::{Array2, ArrayView2};
use planted_linalg::SymmetricEigen;

/// The turn is shrunk by this factor, so that the checker can see that it stretches nothing.
const SHRINK: f64 = 1.0 - 1e-11;

pub(super) struct Frame {
    /// Q, with a row for each axis.
    pub(super) turn: Array2<f64>,
    /// The squared length that counts as 1.
    pub(super) unit: f64,
}

impl Frame {
    /// The frame of centred `points`, in which an answer costs about 1 for each of them.
    pub(super) fn new(points: ArrayView2<f64>, value: f64) -> Option<Self> {
        let unit = value / points.nrows() as f64;
        let scaled = &points / unit.sqrt();
        let mut scatter = Array2::zeros((points.ncols(), points.ncols()));
        planted_linalg::syrk(1.0, scaled.t(), 0.0, scatter.view_mut());
        let turn = &SymmetricEigen::default()
            .decompose(scatter.view())
            .ok()?
            .vectors
            * SHRINK;
        Some(Self { turn, unit })
    }

    /// The points on these axes, row by row. Equal points stay equal, which BLAS would not promise.
    pub(super) fn turned(&self, points: ArrayView2<f64>) -> Vec<f64> {
        let scaled = &self.turn / self.unit.sqrt();
        let mut turned = Vec::with_capacity(points.len());
        for point in points.rows() {
            let along = |axis: ndarray::ArrayView1<f64>| {
                axis.iter().zip(point).map(|(q, x)| q * x).sum::<f64>()
            };
            turned.extend(scaled.rows().into_iter().map(along));
        }
        turned
    }
}
