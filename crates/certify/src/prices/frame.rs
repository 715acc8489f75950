//! The principal axes of the points, in units of the typical distance from a centre.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use planted_linalg::PrincipalAxes;

/// The turn is shrunk by this factor, so that the checker can see that it stretches nothing.
const SHRINK: f64 = 1.0 - 1e-11;

#[derive(Clone)]
pub(super) struct Frame {
    /// Q, with a row for each axis.
    pub(super) turn: Array2<f64>,
    /// The squared length that counts as 1, and the sum of squares that does.
    pub(super) unit: f64,
    pub(super) worth: f64,
    /// The sum of squares along the axes that are left out.
    pub(super) lost: f64,
}

impl Frame {
    /// The frame in which an answer costs about 1 for each of the `points`, whose weights
    /// are `mean_weight` times those given. It leaves out the last axes, as long as they hold at
    /// most the share `losable` of the answer's `value`.
    pub(super) fn new(
        points: ArrayView2<f64>,
        (weights, mean_weight): (&[f64], f64),
        value: f64,
        losable: f64,
    ) -> Option<Self> {
        let worth = value / points.nrows() as f64;
        let (unit, mut scaled) = (worth / mean_weight, points.to_owned());
        scaled -= &(points.sum_axis(Axis(0)) / points.nrows() as f64);
        for (mut point, weight) in scaled.rows_mut().into_iter().zip(weights) {
            point *= (weight / unit).sqrt();
        }
        let PrincipalAxes { axes, squares } = PrincipalAxes::all(scaled.view()).ok()?;
        let (mut kept, mut lost) = (squares.len(), 0.0);
        // Beside a far point, a small eigenvalue is only rounding, and its axis may matter.
        let noise = f64::EPSILON * squares[0];
        let along = |axis: usize| squares[axis].max(noise) * worth;
        while kept > 1 && lost + along(kept - 1) <= losable * value {
            (kept, lost) = (kept - 1, lost + along(kept - 1));
        }
        Some(Self {
            turn: &axes.slice(s![..kept, ..]) * SHRINK,
            unit,
            worth,
            lost,
        })
    }

    /// The points on these axes, row by row. Equal points stay equal, which BLAS would not promise.
    pub(super) fn turned(&self, points: ArrayView2<f64>) -> Vec<f64> {
        let scaled = &self.turn / self.unit.sqrt();
        let mut turned = Vec::with_capacity(points.nrows() * scaled.nrows());
        for point in points.rows() {
            let along =
                |axis: ArrayView1<f64>| axis.iter().zip(point).map(|(q, x)| q * x).sum::<f64>();
            turned.extend(scaled.rows().into_iter().map(along));
        }
        turned
    }
}
