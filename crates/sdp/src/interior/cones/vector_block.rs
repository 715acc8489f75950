//! A block of numbers. With the scaling H of its cone, its share of the Schur matrix is AHAᵀ, and
//! ΔX = (what the cone gives for the target) − X − HΔZ.

use planted_linalg::vector::{axpy, dot, norm};

use super::block::{Block, Column, LEAST_ROOM, Measures, Sides};
use super::operator::Scratch;
use super::vector_cone::{Scaling, VectorCone};
use crate::BlockValue;
use crate::dense::{advance, combine};
use crate::interior::presolve::outer::{SparseVector, sparse_dot};
use crate::split::Part;

pub(super) struct VectorBlock {
    cone: VectorCone,
    members: Vec<(usize, usize)>,
    rows: Vec<usize>,
    image: Vec<f64>,
    /// The coefficients for each of `rows`, and again for each variable.
    by_row: Vec<SparseVector>,
    by_variable: Vec<SparseVector>,
    /// Longer columns are set apart from the Schur matrix.
    longest_column: usize,
    scaling: Scaling,
    /// The terms of AHAᵀ that come from H's terms of rank one. Each has an entry for every row.
    coupling: Vec<Column>,
    c: Vec<f64>,
    x: Vec<f64>,
    z: Vec<f64>,
    dx: Vec<f64>,
    dz: Vec<f64>,
    residual: Vec<f64>,
    kept: Sides<Vec<f64>>,
}

impl VectorBlock {
    pub(super) fn new(
        part: Part,
        cone: VectorCone,
        start: Sides<f64>,
        longest_column: usize,
    ) -> Self {
        let n = part.members.len();
        let mut c = vec![0.0; n];
        part.c.iter().for_each(|entry| c[entry.row] = entry.value);
        let by_row = part.a.iter().map(|(_, entries)| {
            Vec::from_iter(entries.iter().map(|entry| (entry.row, entry.value)))
        });
        Self {
            cone,
            rows: part.rows(),
            image: vec![0.0; part.a.len()],
            by_row: by_row.collect(),
            by_variable: part.columns(),
            members: part.members,
            longest_column,
            scaling: Scaling::default(),
            coupling: Vec::new(),
            c,
            x: cone.identity(n, start.primal),
            z: cone.identity(n, start.dual),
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

    fn is_apart(&self, column: &SparseVector) -> bool {
        column.len() > self.longest_column
    }

    /// The Z of free variables stays at zero. Their ΔZ is what the step leaves of the residual.
    fn dual_step(&self, steps: Sides<f64>) -> f64 {
        match self.cone {
            VectorCone::Free => 0.0,
            _ => steps.dual,
        }
    }
}

fn products(vectors: &[SparseVector], dense: &[f64]) -> Vec<f64> {
    vectors
        .iter()
        .map(|vector| sparse_dot(vector, dense))
        .collect()
}

impl Block for VectorBlock {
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

    fn rescale(&mut self, mean_product: f64) {
        self.scaling = self.cone.scaling(&self.x, &self.z, mean_product);
        let column = |(weight, vector): &(f64, Vec<f64>)| Column {
            weight: *weight,
            entries: self
                .rows
                .iter()
                .copied()
                .zip(products(&self.by_row, vector))
                .collect(),
        };
        self.coupling = self.scaling.rank_ones.iter().map(column).collect();
    }

    fn dense_columns(&self) -> Vec<Column> {
        let variables = self.by_variable.iter().zip(&self.scaling.diagonal);
        let apart = variables.filter(|(entries, _)| self.is_apart(entries));
        let coupling = self
            .coupling
            .iter()
            .filter(|column| self.is_apart(&column.entries));
        apart
            .map(|(entries, &weight)| Column {
                weight,
                entries: entries.clone(),
            })
            .chain(coupling.cloned())
            .collect()
    }

    fn add_schur_row(&self, index: usize, row: &mut [f64], _: &mut Scratch) {
        let mut add = |weight: f64, column: &SparseVector| {
            if !self.is_apart(column) {
                let earlier = column
                    .iter()
                    .take_while(|(other, _)| *other <= self.rows[index]);
                earlier.for_each(|&(other, value)| row[other] += weight * value);
            }
        };
        for &(k, value) in &self.by_row[index] {
            add(value * self.scaling.diagonal[k], &self.by_variable[k]);
        }
        for Column { weight, entries } in &self.coupling {
            add(entries[index].1 * weight, entries);
        }
    }

    fn measure_schur_terms(&mut self) {
        self.image.fill(0.0);
        for Column { weight, entries } in &self.coupling {
            if entries.len() > self.longest_column {
                continue;
            }
            for (image, (_, value)) in self.image.iter_mut().zip(entries) {
                *image += weight.abs() * value * value;
            }
        }
    }

    fn schur_product(&mut self, v: &[f64]) {
        let mut scaled = vec![0.0; self.x.len()];
        self.scaling.add_product(1.0, &self.adjoint(v), &mut scaled);
        self.image = products(&self.by_row, &scaled);
    }

    /// Leaves in ΔX the part of it that does not depend on Δy, but for −X.
    fn start_direction(&mut self, target: Option<f64>) {
        self.cone.centring(
            &self.scaling,
            target,
            &self.x,
            &self.z,
            &self.dz,
            &mut self.dx,
        );
        self.scaling.add_product(-1.0, &self.residual, &mut self.dx);
        self.measure_direction();
    }

    fn finish_direction(&mut self, _target: f64, dy: &[f64]) {
        axpy(-1.0, &self.x, &mut self.dx);
        self.dz.copy_from_slice(&self.residual);
        self.correct(dy);
    }

    fn correct(&mut self, addition: &[f64]) {
        let change = self.adjoint(addition);
        axpy(1.0, &change, &mut self.dz);
        self.scaling.add_product(-1.0, &change, &mut self.dx);
    }

    fn measure_direction(&mut self) {
        self.image = products(&self.by_row, &self.dx);
    }

    fn step_limits(&self, _tolerance: f64) -> Sides<f64> {
        Sides {
            primal: self.cone.step_limit(&self.x, &self.dx),
            dual: self.cone.step_limit(&self.z, &self.dz),
        }
    }

    fn has_room(&self, room: Sides<f64>) -> Sides<bool> {
        let is_inside = |v: &[f64], room: f64| match self.cone {
            VectorCone::SecondOrder => (1.0 - LEAST_ROOM) * v[0] - room > norm(&v[1..]),
            VectorCone::Nonnegative | VectorCone::Free => true,
        };
        Sides {
            primal: is_inside(&self.x, room.primal),
            dual: is_inside(&self.z, room.dual),
        }
    }

    fn complementarity_after(&self, steps: Sides<f64>) -> f64 {
        let dual = self.dual_step(steps);
        let product =
            |k: usize| (self.x[k] + steps.primal * self.dx[k]) * (self.z[k] + dual * self.dz[k]);
        (0..self.x.len()).map(product).sum()
    }

    fn try_steps(&mut self, steps: Sides<f64>) -> Sides<bool> {
        let inside = |values: &[f64], step: f64, changes: &[f64]| {
            let mut moved = values.to_vec();
            advance(&mut moved, step, changes);
            self.cone.has_inside(&moved)
        };
        Sides {
            primal: inside(&self.x, steps.primal, &self.dx),
            dual: inside(&self.z, steps.dual, &self.dz),
        }
    }

    fn take_steps(&mut self, steps: Sides<f64>) {
        advance(&mut self.x, steps.primal, &self.dx);
        let dual = self.dual_step(steps);
        advance(&mut self.z, dual, &self.dz);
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

    fn deliver(&mut self, scales: Sides<f64>, x: &mut [BlockValue], z: &mut [BlockValue]) {
        scatter(&self.members, &self.kept.primal, scales.primal, x);
        scatter(&self.members, &self.kept.dual, scales.dual, z);
    }
}

fn scatter(members: &[(usize, usize)], values: &[f64], scale: f64, declared: &mut [BlockValue]) {
    for (&(block, i), value) in members.iter().zip(values) {
        declared[block].add(i, i, scale * value);
    }
}
