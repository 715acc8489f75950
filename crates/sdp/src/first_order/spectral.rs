//! The projection onto the spectral set: keep the eigenvectors, and shift and clip the eigenvalues.

use std::iter::zip;

use ndarray::{Array1, Array2, ArrayView2, LinalgScalar, s};
use planted_linalg::{LinalgError, PartialEigen, SymmetricEigen, deflate, mirror_lower};

use super::relaxation::Relaxation;
use super::triangle::{in_bands, squares};

/// Following a block of vectors pays while the order is at least this many times its width.
const ORDER_PER_VECTOR: usize = 7;
/// The same for rough steps, which cost less.
const ORDER_PER_ROUGH_VECTOR: usize = 3;
/// Calls after which a full decomposition looks for vectors that the block has missed, or half the
/// order if that is more, which keeps its share of the time small.
const RESTART_INTERVAL: usize = 200;
/// Vectors followed beyond the rank, which show when it grows.
const SPARE: usize = 3;
/// From this order on, a full decomposition costs dozens of steps of a block. So the block starts
/// from noise and widens as it fills, and meanwhile the projection is onto its span alone.
const LARGE_ORDER: usize = 400;
/// The steps that take a block from noise to near the top of the spectrum.
const FIRST_STEPS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct SpectralSet {
    full: SymmetricEigen,
    block: Option<PartialEigen>,
    /// The matrix to project, in one precision or the other, and its Frobenius norm.
    single: Array2<f32>,
    double: Array2<f64>,
    norm: f64,
    calls_since_restart: usize,
    /// The cost of the projections so far, in multiplications over the order squared.
    pub(super) work: usize,
}

impl SpectralSet {
    /// The F for which FᵀF is the projection of W, found to about `tolerance`. `write_row(i, row)`
    /// gives row i of W up to the diagonal.
    pub(super) fn project(
        &mut self,
        relaxation: &Relaxation,
        write_row: impl Fn(usize, &mut [f64]) + Sync,
        tolerance: f64,
    ) -> Result<Array2<f64>, LinalgError> {
        let (n, shape) = (relaxation.order(), Shape::of(relaxation));
        let (large, mut steps) = (n >= LARGE_ORDER, 1);
        let widest = widest_block(n, self.norm, tolerance);
        let first_width = width_for(2 * relaxation.trace);
        if large && self.work == 0 && first_width <= widest {
            self.block = Some(shape.block(noise(first_width, n).view()));
            steps = FIRST_STEPS;
        }
        if self.calls_since_restart < RESTART_INTERVAL.max(n / 2)
            && let Some(mut block) = self.block.take()
            && block.spectrum().values.len() <= widest
        {
            // The last norm tells whether single precision is worth a try, and the new one decides.
            let mut rough = large && single_suffices(self.norm, tolerance);
            if rough {
                self.norm = load(&mut self.single, n, &write_row, |x| x as f32);
                rough = single_suffices(self.norm, tolerance);
            }
            if !rough {
                self.norm = load(&mut self.double, n, &write_row, |x| x);
            }
            // The iterates move slowly enough for one step to keep up.
            for _ in 0..steps {
                if rough {
                    block.follow_roughly(self.single.view())?;
                } else {
                    block.follow(self.double.view())?;
                }
            }
            let spectrum = block.spectrum();
            let (width, weights) = (spectrum.values.len(), shape.weights(spectrum.values));
            self.work += 4 * width * steps;
            self.calls_since_restart += 1;
            let (wanted, is_full) = (width_for(weights.len()), weights.len() == width);
            if !is_full || (large && wanted <= widest) {
                let factor = shape.factor(spectrum.vectors, &weights);
                // A new eigenvector takes some steps to emerge, and needs a spare vector to do so in.
                let is_tight = large && width < weights.len().midpoint(wanted) && wanted <= widest;
                if is_tight || width > width_for(wanted) {
                    block.resize(wanted);
                }
                self.block = Some(block);
                return Ok(factor);
            }
        }
        self.norm = load(&mut self.double, n, &write_row, |x| x);
        self.project_in_full(&shape, tolerance)
    }

    /// Projects the matrix in double precision, and starts a block if the rank is low enough.
    fn project_in_full(
        &mut self,
        shape: &Shape,
        tolerance: f64,
    ) -> Result<Array2<f64>, LinalgError> {
        let (n, w) = (self.double.nrows(), &mut self.double);
        if let Some(unit) = &shape.unit {
            mirror_lower(w.view_mut());
            deflate(w, unit, -self.norm - shape.trace.unwrap_or(0.0) - 1.0);
        }
        let spectrum = if single_suffices(self.norm, tolerance) && n > 64 {
            self.full.decompose_roughly(w.view())?
        } else {
            self.full.decompose(w.view())?
        };
        let weights = shape.weights(spectrum.values);
        let factor = shape.factor(spectrum.vectors, &weights);
        let width = width_for(weights.len());
        self.block = (width <= widest_block(n, self.norm, tolerance))
            .then(|| shape.block(spectrum.vectors.slice(s![..width, ..])));
        if self.block.is_some() && n >= LARGE_ORDER {
            // These are several times the size of all that a block needs.
            (self.full, self.double) = Default::default();
        }
        self.calls_since_restart = 0;
        self.work += 2 * n;
        Ok(factor)
    }
}

/// The spectral set: X is `unit`·`unit`ᵀ, plus a matrix orthogonal to that whose eigenvalues lie
/// between 0 and `cap` and sum to any `trace`.
struct Shape {
    unit: Option<Array1<f64>>,
    trace: Option<f64>,
    cap: f64,
}

impl Shape {
    fn of(relaxation: &Relaxation) -> Self {
        let fixed = relaxation.fixed_vector.as_ref();
        let unit = fixed.map(|u| u / u.dot(u).sqrt());
        let trace =
            (relaxation.trace > 0).then(|| (relaxation.trace - usize::from(unit.is_some())) as f64);
        let cap = if relaxation.at_most_identity {
            1.0
        } else {
            trace.unwrap_or(f64::INFINITY)
        };
        Self { unit, trace, cap }
    }

    fn block(&self, start: ArrayView2<f64>) -> PartialEigen {
        PartialEigen::orthogonal_to(self.unit.clone(), start)
    }

    fn weights(&self, values: &[f64]) -> Vec<f64> {
        let positive = || {
            values
                .iter()
                .take_while(|&&value| value > 0.0)
                .map(|value| value.min(self.cap))
                .collect()
        };
        self.trace
            .map_or_else(positive, |trace| clip(values, trace, self.cap))
    }

    /// The F with FᵀF = Σ weight·vvᵀ + `unit`·`unit`ᵀ.
    fn factor(&self, vectors: ArrayView2<f64>, weights: &[f64]) -> Array2<f64> {
        let mut factor = vectors.slice(s![..weights.len(), ..]).to_owned();
        for (mut vector, weight) in zip(factor.rows_mut(), weights) {
            vector *= weight.sqrt();
        }
        if let Some(unit) = &self.unit {
            factor
                .push_row(unit.view())
                .expect("the vector has the matrix's order");
        }
        factor
    }
}

fn single_suffices(norm: f64, tolerance: f64) -> bool {
    1e-6 * norm < tolerance
}

fn widest_block(order: usize, norm: f64, tolerance: f64) -> usize {
    if order >= LARGE_ORDER && single_suffices(norm, tolerance) {
        order / ORDER_PER_ROUGH_VECTOR
    } else {
        order / ORDER_PER_VECTOR
    }
}

fn width_for(rank: usize) -> usize {
    rank + rank / 4 + SPARE
}

/// Writes the lower triangle of `matrix`, and returns the Frobenius norm of the whole.
fn load<T: LinalgScalar + Send>(
    matrix: &mut Array2<T>,
    order: usize,
    write_row: &(impl Fn(usize, &mut [f64]) + Sync),
    convert: impl Fn(f64) -> T + Sync,
) -> f64 {
    if matrix.is_empty() {
        *matrix = Array2::zeros((order, order));
    }
    let entries = matrix.as_slice_mut().expect("the matrix is contiguous");
    let sums = in_bands(entries.chunks_mut(order), |band, rows| {
        let (mut buffer, mut sum) = (vec![0.0; band.end], 0.0);
        for (i, row) in zip(band, rows) {
            let exact = &mut buffer[..=i];
            write_row(i, exact);
            sum += squares(exact);
            zip(row, exact).for_each(|(to, from)| *to = convert(*from));
        }
        sum
    });
    sums.iter().sum::<f64>().sqrt()
}

/// Vectors that no eigenvector is likely to be orthogonal to, the same in every run.
fn noise(count: usize, order: usize) -> Array2<f64> {
    let mut state = 1_u64;
    Array2::from_shape_simple_fn((count, order), || {
        // Knuth's linear congruential generator, whose high bits are the good ones.
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        f64::from((state >> 32) as i32)
    })
}

/// The positive ones among clamp(value − θ, 0, cap), for the θ at which these sum to `trace`.
fn clip(values: &[f64], trace: f64, cap: f64) -> Vec<f64> {
    if trace == 0.0 {
        return Vec::new();
    }
    // The sum is piecewise linear in θ. Walk down its kinks: values enter, and later reach the cap.
    let (mut entered, mut capped, mut theta, mut sum) = (0, 0, values[0], 0.0);
    while capped < values.len() {
        let (enters, caps) = (
            values.get(entered).copied().unwrap_or(f64::NEG_INFINITY),
            values[capped] - cap,
        );
        let (kink, slope) = (enters.max(caps), (entered - capped) as f64);
        if slope > 0.0 && sum + slope * (theta - kink) >= trace {
            theta -= (trace - sum) / slope;
            break;
        }
        (sum, theta) = (sum + slope * (theta - kink), kink);
        if enters >= caps {
            entered += 1
        } else {
            capped += 1
        }
    }
    values
        .iter()
        .map(|value| (value - theta).min(cap))
        .take_while(|&weight| weight > 0.0)
        .collect()
}
