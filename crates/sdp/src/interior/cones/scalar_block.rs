//! The nonnegative numbers of a program, for which every matrix of the method is diagonal.

use planted_linalg::vector::{axpy, dot};

use super::block::{Block, Measures, Sides};
use super::operator::Scratch;
use crate::BlockValue;
use crate::interior::dense::{advance, combine};
use crate::interior::presolve::outer::{SparseVector, sparse_dot};
use crate::interior::presolve::split::Part;

pub(super) struct ScalarBlock {
    members: Vec<(usize, usize)>,
    rows: Vec<usize>,
    image: Vec<f64>,
    /// The coefficients for each of `rows`, and again for each variable.
    by_row: Vec<SparseVector>,
    by_variable: Vec<SparseVector>,
    c: Vec<f64>,
    x: Vec<f64>,
    z: Vec<f64>,
    dx: Vec<f64>,
    dz: Vec<f64>,
    residual: Vec<f64>,
    kept: Sides<Vec<f64>>,
}

impl ScalarBlock {
    pub(super) fn new(part: Part, start: Sides<f64>) -> Self {
        let n = part.members.len();
        let mut c = vec![0.0; n];
        part.c.iter().for_each(|entry| c[entry.row] = entry.value);
        let mut by_variable = vec![SparseVector::new(); n];
        for (row, entries) in &part.a {
            entries
                .iter()
                .for_each(|entry| by_variable[entry.row].push((*row, entry.value)));
        }
        Self {
            members: part.members,
            rows: part.a.iter().map(|(row, _)| *row).collect(),
            image: vec![0.0; part.a.len()],
            by_row: part
                .a
                .iter()
                .map(|(_, entries)| {
                    entries
                        .iter()
                        .map(|entry| (entry.row, entry.value))
                        .collect()
                })
                .collect(),
            by_variable,
            c,
            x: vec![start.primal; n],
            z: vec![start.dual; n],
            dx: vec![0.0; n],
            dz: vec![0.0; n],
            residual: vec![0.0; n],
            kept: Sides {
                primal: Vec::new(),
                dual: Vec::new(),
            },
        }
    }

    fn adjoint(&self, y: &[f64]) -> Vec<f64> {
        products(&self.by_variable, y)
    }
}

fn products(vectors: &[SparseVector], dense: &[f64]) -> Vec<f64> {
    vectors
        .iter()
        .map(|vector| sparse_dot(vector, dense))
        .collect()
}

impl Block for ScalarBlock {
    fn rows(&self) -> &[usize] {
        &self.rows
    }

    fn image(&self) -> &[f64] {
        &self.image
    }

    fn measure(&mut self, y: &[f64], _negligible: f64) -> Measures {
        let mut ray = self.adjoint(y);
        axpy(-1.0, &self.z, &mut ray);
        combine(&ray, &self.c, &mut self.residual, |ray, c| ray - c);
        self.image = products(&self.by_row, &self.x);
        Measures {
            objective: dot(&self.c, &self.x),
            complementarity: dot(&self.x, &self.z),
            residual_squared: dot(&self.residual, &self.residual),
            ray_squared: dot(&ray, &ray),
        }
    }

    fn add_schur_row(&self, index: usize, row: &mut [f64], _: &mut Scratch) {
        for &(k, value) in &self.by_row[index] {
            let weight = value * self.x[k] / self.z[k];
            let earlier = self.by_variable[k]
                .iter()
                .take_while(|(other, _)| *other <= self.rows[index]);
            earlier.for_each(|&(other, value)| row[other] += weight * value);
        }
    }

    fn schur_product(&mut self, v: &[f64]) {
        let mut scaled = self.adjoint(v);
        scaled
            .iter_mut()
            .enumerate()
            .for_each(|(k, value)| *value *= self.x[k] / self.z[k]);
        self.image = products(&self.by_row, &scaled);
    }

    /// Leaves in ΔX the part of it that does not depend on Δy, but for −X.
    fn start_direction(&mut self, target: Option<f64>) {
        for k in 0..self.x.len() {
            let centring = target.map_or(0.0, |target| target - self.dx[k] * self.dz[k]);
            self.dx[k] = (centring - self.residual[k] * self.x[k]) / self.z[k];
        }
        self.measure_direction();
    }

    fn finish_direction(&mut self, _target: f64, dy: &[f64]) {
        axpy(-1.0, &self.x, &mut self.dx);
        self.dz.copy_from_slice(&self.residual);
        self.correct(dy);
    }

    fn correct(&mut self, addition: &[f64]) {
        for (k, change) in self.adjoint(addition).into_iter().enumerate() {
            self.dz[k] += change;
            self.dx[k] -= change * self.x[k] / self.z[k];
        }
    }

    fn measure_direction(&mut self) {
        self.image = products(&self.by_row, &self.dx);
    }

    fn step_limits(&self, _tolerance: f64) -> Sides<f64> {
        let limit = |values: &[f64], steps: &[f64]| {
            let falling = values.iter().zip(steps).filter(|(_, step)| **step < 0.0);
            falling
                .map(|(value, step)| -value / step)
                .fold(f64::INFINITY, f64::min)
        };
        Sides {
            primal: limit(&self.x, &self.dx),
            dual: limit(&self.z, &self.dz),
        }
    }

    fn complementarity_after(&self, steps: Sides<f64>) -> f64 {
        let product = |k: usize| {
            (self.x[k] + steps.primal * self.dx[k]) * (self.z[k] + steps.dual * self.dz[k])
        };
        (0..self.x.len()).map(product).sum()
    }

    fn try_steps(&mut self, steps: Sides<f64>) -> Sides<bool> {
        let inside = |values: &[f64], step: f64, changes: &[f64]| {
            values
                .iter()
                .zip(changes)
                .all(|(value, change)| value + step * change > 0.0)
        };
        Sides {
            primal: inside(&self.x, steps.primal, &self.dx),
            dual: inside(&self.z, steps.dual, &self.dz),
        }
    }

    fn take_steps(&mut self, steps: Sides<f64>) {
        advance(&mut self.x, steps.primal, &self.dx);
        advance(&mut self.z, steps.dual, &self.dz);
    }

    fn clear_direction(&mut self) {
        self.dx.fill(0.0);
    }

    fn write_moved_x(&self, x: &mut [BlockValue]) {
        scatter(&self.members, &self.x, 1.0, x);
        scatter(&self.members, &self.dx, 1.0, x);
    }

    fn keep(&mut self) {
        self.kept.primal.clone_from(&self.x);
        self.kept.dual.clone_from(&self.z);
    }

    fn deliver(self: Box<Self>, scales: Sides<f64>, x: &mut [BlockValue], z: &mut [BlockValue]) {
        scatter(&self.members, &self.kept.primal, scales.primal, x);
        scatter(&self.members, &self.kept.dual, scales.dual, z);
    }
}

fn scatter(members: &[(usize, usize)], values: &[f64], scale: f64, declared: &mut [BlockValue]) {
    for (&(block, i), value) in members.iter().zip(values) {
        declared[block].add(i, i, scale * value);
    }
}
