//! The iteration.

use ndarray::{Array1, Array2, ArrayView2, Zip};
use planted_linalg::LinalgError;

use super::polyhedron::Polyhedron;
use super::spectral::SpectralSet;
use super::{Duals, Relaxation, Row};

/// α.
const OVER_RELAXATION: f64 = 1.6;
/// A projection may be off by this share of the last residual, so its error vanishes with that.
const INEXACTNESS: f64 = 0.1;
/// Iterations between changes of the penalty: fewer at first, and more in a long run.
const EPOCH: usize = 20;

/// A point to start from, such as another solver's, moved to a related program.
#[derive(Clone, Debug)]
pub struct WarmStart {
    /// The primal iterate, plus the polyhedron's multiplier divided by the penalty.
    pub state: Array2<f64>,
    /// The penalty ρ.
    pub penalty: f64,
    /// The multiplier of the bounded vector.
    pub vector: Array1<f64>,
    /// The multiplier of each row.
    pub rows: Vec<f64>,
}

/// A run on one [`Relaxation`], which can be paused, given new rows, and resumed.
#[derive(Clone, Debug)]
pub struct Solver {
    relaxation: Relaxation,
    polyhedron: Polyhedron,
    spectral: SpectralSet,
    penalty: f64,
    /// V = Z + U, where ρU is the multiplier of X = Z.
    v: Array2<f64>,
    z: Array2<f64>,
    x: Array2<f64>,
    scratch: Array2<f64>,
    /// Z and V at the last change of the penalty.
    anchor: (Array2<f64>, Array2<f64>),
    residual: f64,
    iterations: usize,
    epoch: usize,
}

impl Solver {
    /// A cold start.
    ///
    /// # Panics
    /// If the parts of the program disagree in size, or its trace is not from 1 to its order.
    pub fn new(relaxation: Relaxation) -> Self {
        let n = relaxation.order();
        let mean = relaxation.objective.mean().unwrap_or(0.0);
        let spread = relaxation
            .objective
            .fold(0.0, |sum, c| sum + (c - mean) * (c - mean))
            .sqrt();
        let scale = [spread, mean.abs() * n as f64, 1.0]
            .into_iter()
            .find(|&scale| scale > 1e-9 * mean.abs());
        let penalty = scale.unwrap_or(1.0) / (relaxation.trace as f64).sqrt();
        let rows = vec![0.0; relaxation.rows.len()];
        Self::resume(
            relaxation,
            WarmStart {
                state: Array2::zeros((n, n)),
                penalty,
                vector: Array1::zeros(n),
                rows,
            },
        )
    }

    /// A warm start.
    ///
    /// # Panics
    /// As [`Self::new`], and if `start` has other sizes.
    pub fn resume(mut relaxation: Relaxation, start: WarmStart) -> Self {
        let n = relaxation.order();
        assert!(
            (1..=n).contains(&relaxation.trace),
            "the trace is from 1 to the order"
        );
        assert_eq!(
            [
                relaxation.objective.dim(),
                relaxation.entries.dim(),
                start.state.dim()
            ],
            [(n, n); 3]
        );
        assert_eq!(
            (start.vector.len(), start.rows.len()),
            (n, relaxation.rows.len())
        );
        relaxation.entries = relaxation.entries.as_standard_layout().into_owned();
        let mut polyhedron = Polyhedron::new(&relaxation);
        (polyhedron.lambda, polyhedron.row_multipliers) = (start.vector, start.rows);
        polyhedron.scale_multipliers(start.penalty.recip());
        let v = start.state.as_standard_layout().into_owned();
        let mut z = Array2::zeros((n, n));
        polyhedron.project(&relaxation, &v, 0.0, &mut z);
        Self {
            residual: (relaxation.trace as f64).sqrt(),
            relaxation,
            polyhedron,
            spectral: SpectralSet::default(),
            penalty: start.penalty,
            anchor: (z.clone(), v.clone()),
            x: z.clone(),
            scratch: Array2::zeros((n, n)),
            v,
            z,
            iterations: 0,
            epoch: 0,
        }
    }

    /// Iterates until [`Self::residual`] is at most `tolerance`, and returns `true`, or until
    /// `iterations` more are done or `stop` says so.
    pub fn run(
        &mut self,
        tolerance: f64,
        iterations: usize,
        stop: impl Fn() -> bool,
    ) -> Result<bool, LinalgError> {
        for _ in 0..iterations {
            if stop() {
                break;
            }
            pulp::Arch::new().dispatch(Step(self))?;
            if self.residual() <= tolerance {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn step(&mut self) -> Result<(), LinalgError> {
        let Self {
            relaxation,
            v,
            z,
            x,
            scratch,
            ..
        } = self;
        // X ← Π_spectral(Z − U + C/ρ)
        let inverse = self.penalty.recip();
        Zip::from(&mut *scratch)
            .and(&*z)
            .and(&*v)
            .and(&relaxation.objective)
            .for_each(|w, z, v, c| *w = 2.0 * z - v + c * inverse);
        self.spectral
            .project(relaxation, scratch, INEXACTNESS * self.residual, x)?;
        // V ← V + α(X − Z)
        Zip::from(&mut *scratch)
            .and(&*x)
            .and(&*z)
            .and(&mut *v)
            .for_each(|d, x, z, v| {
                *d = x - z;
                *v += OVER_RELAXATION * *d;
            });
        self.residual = scratch
            .rows()
            .into_iter()
            .map(|row| row.dot(&row))
            .sum::<f64>()
            .sqrt();
        // Z ← Π_polyhedron(V)
        self.polyhedron
            .project(relaxation, v, INEXACTNESS * self.residual, z);
        self.iterations += 1;
        self.epoch += 1;
        if self.epoch >= EPOCH.min(3 + self.iterations / 2).max(self.iterations / 50) {
            self.rebalance_penalty();
        }
        Ok(())
    }

    /// Moves ρ halfway to the value at which Z and U travel equally fast. Rescales U too: the true
    /// multiplier ρU must not jump.
    fn rebalance_penalty(&mut self) {
        let (mut primal, mut dual) = (0.0_f64, 0.0_f64);
        Zip::from(&self.z)
            .and(&self.v)
            .and(&self.anchor.0)
            .and(&self.anchor.1)
            .for_each(|z, v, old_z, old_v| {
                primal += (z - old_z).powi(2);
                dual += (v - old_v - z + old_z).powi(2);
            });
        if self.residual() > 1e-12 {
            let factor = ((dual + 1e-30) / (primal + 1e-30))
                .powf(0.25)
                .clamp(0.25, 4.0);
            self.penalty *= factor;
            Zip::from(&mut self.v)
                .and(&self.z)
                .for_each(|v, z| *v = z + (*v - z) / factor);
            self.polyhedron.scale_multipliers(factor.recip());
            self.polyhedron.project(
                &self.relaxation,
                &self.v,
                INEXACTNESS * self.residual,
                &mut self.z,
            );
        }
        self.anchor.0.assign(&self.z);
        self.anchor.1.assign(&self.v);
        self.epoch = 0;
    }

    /// Drops each row whose multiplier is 0, and adds `rows`. Returns which old rows were kept.
    pub fn exchange_rows(&mut self, rows: Vec<Row>) -> Vec<bool> {
        let mut multipliers = std::mem::take(&mut self.polyhedron.row_multipliers);
        let kept = Vec::from_iter(multipliers.iter().map(|&y| y > 0.0));
        let mut keep = kept.iter();
        self.relaxation.rows.retain(|_| keep.next() == Some(&true));
        self.relaxation.rows.extend(rows);
        multipliers.retain(|&y| y > 0.0);
        multipliers.resize(self.relaxation.rows.len(), 0.0);
        self.polyhedron.replace_rows(&self.relaxation, multipliers);
        self.polyhedron
            .project(&self.relaxation, &self.v, 0.0, &mut self.z);
        kept
    }

    /// The iterate X. It lies in the spectral set, and within [`Self::residual`] of the polyhedron.
    pub fn x(&self) -> ArrayView2<'_, f64> {
        self.x.view()
    }

    /// ⟨C, X⟩.
    pub fn objective(&self) -> f64 {
        Zip::from(&self.relaxation.objective)
            .and(&self.x)
            .fold(0.0, |sum, c, x| sum + c * x)
    }

    /// ‖X − Z‖_F over √trace, with Z in the polyhedron. It is 0 only at an optimum.
    pub fn residual(&self) -> f64 {
        self.residual / (self.relaxation.trace as f64).sqrt()
    }

    /// The iterations so far.
    pub fn iterations(&self) -> usize {
        self.iterations
    }

    /// About how many multiplications the iterations so far took.
    pub fn work(&self) -> u64 {
        (self.spectral.work + 30 * self.iterations) as u64 * self.x.len() as u64
    }

    /// The current multipliers, which give a bound at any iteration.
    pub fn duals(&self) -> Duals {
        let WarmStart { vector, rows, .. } = self.warm_start();
        Duals {
            entries: self.polyhedron.entry_multipliers(&self.relaxation) * self.penalty,
            vector,
            rows,
        }
    }

    /// The point that [`Self::resume`] would go on from.
    pub fn warm_start(&self) -> WarmStart {
        WarmStart {
            state: self.v.clone(),
            penalty: self.penalty,
            vector: &self.polyhedron.lambda * self.penalty,
            rows: self
                .polyhedron
                .row_multipliers
                .iter()
                .map(|y| y * self.penalty)
                .collect(),
        }
    }
}

/// One iteration, compiled once for each set of vector instructions.
struct Step<'a>(&'a mut Solver);

impl pulp::WithSimd for Step<'_> {
    type Output = Result<(), LinalgError>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Self::Output {
        self.0.step()
    }
}
