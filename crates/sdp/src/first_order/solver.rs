//! The iteration.

use std::iter::zip;
use std::sync::OnceLock;

use ndarray::{Array1, Array2, ArrayView2, s};
use planted_linalg::{LinalgError, gemm, gemm_on_cores};

use super::polyhedron::Polyhedron;
use super::relaxation::{Duals, Relaxation, Row};
use super::spectral::SpectralSet;
use super::triangle::{Triangle, lower_row, squares};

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
    v: Triangle,
    z: Triangle,
    /// F, with X = FᵀF.
    factor: Array2<f64>,
    /// X in full, once it is asked for.
    x: OnceLock<Array2<f64>>,
    /// Z and V at the last change of the penalty.
    anchor: (Triangle, Triangle),
    residual: f64,
    iterations: usize,
    epoch: usize,
}

impl Solver {
    /// A cold start.
    ///
    /// # Panics
    /// If the parts of the program disagree in size, or its trace is out of range.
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
        let penalty = scale.unwrap_or(1.0) / relaxation.size();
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
            (usize::from(relaxation.fixed_vector.is_some())..=n).contains(&relaxation.trace),
            "the trace is out of range"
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
        relaxation.objective = with_contiguous_rows(relaxation.objective);
        relaxation.entries = with_contiguous_rows(relaxation.entries);
        let mut polyhedron = Polyhedron::new(&relaxation);
        (polyhedron.lambda, polyhedron.row_multipliers) = (start.vector, start.rows);
        polyhedron.scale_multipliers(start.penalty.recip());
        let v = Triangle::from_lower(start.state.view());
        let mut z = Triangle::zeros(n);
        polyhedron.project(&relaxation, &v, 0.0, &mut z);
        Self {
            residual: relaxation.size(),
            relaxation,
            polyhedron,
            spectral: SpectralSet::default(),
            penalty: start.penalty,
            anchor: (z.clone(), v.clone()),
            factor: Array2::zeros((0, n)),
            x: OnceLock::new(),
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
            self.step()?;
            if self.residual() <= tolerance {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn step(&mut self) -> Result<(), LinalgError> {
        self.project_onto_spectral_set()?; // X ← Π_spectral(Z − U + C/ρ)
        self.advance(); // V ← V + α(X − Z)
        self.project_onto_polyhedron(); // Z ← Π_polyhedron(V)
        self.iterations += 1;
        self.epoch += 1;
        if self.epoch >= EPOCH.min(3 + self.iterations / 2).max(self.iterations / 50) {
            self.rebalance_penalty();
        }
        Ok(())
    }

    fn project_onto_spectral_set(&mut self) -> Result<(), LinalgError> {
        let (c, inverse) = (&self.relaxation.objective, self.penalty.recip());
        let write_row = |i: usize, row: &mut [f64]| {
            let terms = zip(zip(self.z.row(i), self.v.row(i)), lower_row(c, i));
            zip(row, terms).for_each(|(w, ((z, v), c))| *w = 2.0 * z - v + c * inverse);
        };
        let tolerance = INEXACTNESS * self.residual;
        self.factor = self
            .spectral
            .project(&self.relaxation, write_row, tolerance)?;
        self.x.take();
        Ok(())
    }

    /// Also measures X − Z. Each band of X is formed in cache, and never stored.
    fn advance(&mut self) {
        let (factor, z) = (&self.factor, &self.z);
        let sums = self.v.in_bands(|band, rows| {
            let mut x = Array2::zeros((band.len(), band.end));
            let (left, right) = (s![.., band.clone()], s![.., ..band.end]);
            gemm(
                1.0,
                factor.slice(left).t(),
                factor.slice(right),
                0.0,
                x.view_mut(),
            );
            let mut sum = 0.0;
            for ((i, v), x) in zip(zip(band, rows), x.rows_mut()) {
                let difference = &mut x.into_slice().expect("rows are contiguous")[..=i];
                for ((d, z), v) in zip(zip(&mut *difference, z.row(i)), v) {
                    *d -= z;
                    *v += OVER_RELAXATION * *d;
                }
                sum += squares(difference);
            }
            sum
        });
        self.residual = sums.iter().sum::<f64>().sqrt();
    }

    fn project_onto_polyhedron(&mut self) {
        let tolerance = INEXACTNESS * self.residual;
        self.polyhedron
            .project(&self.relaxation, &self.v, tolerance, &mut self.z);
    }

    /// Moves ρ halfway to the value at which Z and U travel equally fast. Rescales U too: the true
    /// multiplier ρU must not jump.
    fn rebalance_penalty(&mut self) {
        let (mut primal, mut dual) = (0.0_f64, 0.0_f64);
        for i in 0..self.relaxation.order() {
            let travel = |now: &Triangle, then: &Triangle| {
                Vec::from_iter(zip(now.row(i), then.row(i)).map(|(now, then)| now - then))
            };
            let z = travel(&self.z, &self.anchor.0);
            let mut u = travel(&self.v, &self.anchor.1);
            zip(&mut u, &z).for_each(|(u, z)| *u -= z);
            primal += squares(&z);
            dual += squares(&u);
        }
        if self.residual() > 1e-12 {
            let factor = ((dual + 1e-30) / (primal + 1e-30))
                .powf(0.25)
                .clamp(0.25, 4.0);
            self.penalty *= factor;
            zip(&mut self.v.entries, &self.z.entries).for_each(|(v, z)| *v = z + (*v - z) / factor);
            self.polyhedron.scale_multipliers(factor.recip());
            self.project_onto_polyhedron();
        }
        self.anchor.0.entries.copy_from_slice(&self.z.entries);
        self.anchor.1.entries.copy_from_slice(&self.v.entries);
        self.epoch = 0;
    }

    /// Drops each row that has the multiplier 0 and is not a standing one, and adds `rows`. Returns
    /// which old rows were kept.
    pub fn exchange_rows(&mut self, rows: Vec<Row>) -> Vec<bool> {
        let mut multipliers = std::mem::take(&mut self.polyhedron.row_multipliers);
        let stays = |(place, &y): (usize, &f64)| y > 0.0 || place < self.relaxation.standing_rows;
        let kept = Vec::from_iter(multipliers.iter().enumerate().map(stays));
        let mut keep = kept.iter();
        self.relaxation.rows.retain(|_| keep.next() == Some(&true));
        self.relaxation.rows.extend(rows);
        let mut keep = kept.iter();
        multipliers.retain(|_| keep.next() == Some(&true));
        multipliers.resize(self.relaxation.rows.len(), 0.0);
        self.polyhedron.replace_rows(&self.relaxation, multipliers);
        self.polyhedron
            .project(&self.relaxation, &self.v, 0.0, &mut self.z);
        kept
    }

    /// The iterate X. It lies in the spectral set, and within [`Self::residual`] of the polyhedron.
    pub fn x(&self) -> ArrayView2<'_, f64> {
        let assemble = || {
            if self.iterations == 0 {
                return self.z.to_square();
            }
            let mut x = Array2::zeros(self.relaxation.objective.dim());
            gemm_on_cores(1.0, self.factor.t(), self.factor.view(), 0.0, x.view_mut());
            x
        };
        // Not inside the lock: a thread that waits for its tasks may take up one that asks for X.
        if self.x.get().is_none() {
            let _ = self.x.set(assemble());
        }
        self.x.get().expect("it has just been set").view()
    }

    /// ⟨C, X⟩.
    pub fn objective(&self) -> f64 {
        ndarray::Zip::from(&self.relaxation.objective)
            .and(self.x())
            .fold(0.0, |sum, c, x| sum + c * x)
    }

    /// ‖X − Z‖_F over √trace, with Z in the polyhedron. It is 0 only at an optimum.
    pub fn residual(&self) -> f64 {
        self.residual / self.relaxation.size()
    }

    /// The iterations so far.
    pub fn iterations(&self) -> usize {
        self.iterations
    }

    /// About how many multiplications the iterations so far took.
    pub fn work(&self) -> u64 {
        (self.spectral.work + 30 * self.iterations) as u64 * self.relaxation.objective.len() as u64
    }

    /// The current multipliers, which give a bound at any iteration.
    pub fn duals(&self) -> Duals {
        let (vector, rows) = self.vector_and_row_multipliers();
        Duals {
            entries: self.polyhedron.entry_multipliers(&self.relaxation, &self.v) * self.penalty,
            vector,
            rows,
        }
    }

    /// The point that [`Self::resume`] would go on from.
    pub fn warm_start(&self) -> WarmStart {
        let (vector, rows) = self.vector_and_row_multipliers();
        WarmStart {
            state: self.v.to_square(),
            penalty: self.penalty,
            vector,
            rows,
        }
    }

    fn vector_and_row_multipliers(&self) -> (Array1<f64>, Vec<f64>) {
        let rows = self.polyhedron.row_multipliers.iter();
        (
            &self.polyhedron.lambda * self.penalty,
            rows.map(|y| y * self.penalty).collect(),
        )
    }
}

fn with_contiguous_rows<T: Clone>(matrix: Array2<T>) -> Array2<T> {
    if matrix.is_standard_layout() {
        matrix
    } else {
        matrix.as_standard_layout().into_owned()
    }
}
