//! The semidefinite term Z, on the few items that matter most.

use std::iter::zip;

use planted_linalg::{LinalgError, SymmetricEigen, syrk};
use planted_model::ndarray::{Array2, s};

use super::pairs::Pairs;
use super::pool::{Cell, clip};

/// Z is D·`scaled`·D, where D has the roots of the sizes.
#[derive(Clone)]
pub(super) struct Hubs {
    pub(super) items: Vec<u32>,
    sizes: Vec<f32>,
    /// The numbers of their pairs, row by row.
    pub(super) pairs: Vec<u32>,
    scaled: Array2<f64>,
    /// F, with FᵀF = `scaled`.
    factor: Array2<f64>,
    eigen: SymmetricEigen,
}

impl Hubs {
    /// The `items` ascend. Z starts from BBᵀ.
    pub(super) fn new(items: Vec<u32>, sizes: &[f32], mut b: Array2<f64>) -> Self {
        let sizes = Vec::from_iter(items.iter().map(|&item| sizes[item as usize]));
        zip(b.rows_mut(), &sizes).for_each(|(mut row, &size)| row /= f64::from(size).sqrt());
        let (pairs, scaled) = (Vec::new(), b.dot(&b.t()));
        Self {
            items,
            sizes,
            pairs,
            scaled,
            factor: b.reversed_axes(),
            eigen: SymmetricEigen::default(),
        }
    }

    pub(super) fn ends(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.items.len())
            .flat_map(move |i| self.items[..i].iter().map(move |&j| [self.items[i], j]))
    }

    pub(super) fn trace(&self) -> f64 {
        zip(self.scaled.diag(), &self.sizes)
            .map(|(z, &size)| z * f64::from(size))
            .sum()
    }

    /// B, with a row for each hub.
    pub(super) fn b(&self) -> Array2<f64> {
        let shape = (self.items.len(), self.factor.nrows());
        Array2::from_shape_fn(shape, |(i, k)| {
            self.factor[[k, i]] * f64::from(self.sizes[i]).sqrt()
        })
    }

    /// Gives `visit` each pair's number, its scaled entry, and the product of its roots.
    fn visit(&mut self, mut visit: impl FnMut(usize, &mut f64, f64)) {
        let (roots, mut pairs) = (
            Vec::from_iter(self.sizes.iter().map(|&size| f64::from(size).sqrt())),
            self.pairs.iter(),
        );
        for (i, mut row) in self.scaled.rows_mut().into_iter().enumerate() {
            for ((entry, root), &pair) in zip(zip(row.iter_mut(), &roots[..i]), &mut pairs) {
                visit(pair as usize, entry, root * roots[i]);
            }
        }
    }

    /// Puts Z into the pairs, and into their `cells` if they have any yet.
    pub(super) fn write(&mut self, pairs: &mut Pairs, cells: &mut [Cell]) {
        self.visit(|pair, entry, scale| {
            let z = (2.0 * *entry * scale) as f32;
            let change = z - std::mem::replace(&mut pairs.known[pair].z, z);
            cells
                .get_mut(pair)
                .into_iter()
                .for_each(|cell| cell[0] += change * cell[1]);
        });
    }

    /// A projected gradient step, which descends if no pair's τ is above 1/(`stiffness`·sᵢsⱼ).
    pub(super) fn step(
        &mut self,
        stiffness: f32,
        pairs: &mut Pairs,
        cells: &mut [Cell],
    ) -> Result<(), LinalgError> {
        let length = f64::from(stiffness) / 2.0;
        self.visit(|pair, entry, scale| *entry -= length * scale * f64::from(clip(cells[pair][0])));
        zip(self.scaled.diag_mut(), &self.sizes)
            .for_each(|(entry, &size)| *entry -= length * f64::from(size));
        let spectrum = self.eigen.decompose_roughly(self.scaled.view())?;
        self.factor = spectrum
            .vectors
            .slice(s![
                ..spectrum.values.partition_point(|&value| value > 0.0),
                ..
            ])
            .to_owned();
        zip(self.factor.rows_mut(), spectrum.values)
            .for_each(|(mut row, value)| row *= value.sqrt());
        match self.factor.is_empty() {
            true => self.scaled.fill(0.0),
            false => syrk(1.0, self.factor.t(), 0.0, self.scaled.view_mut()),
        }
        self.write(pairs, cells);
        Ok(())
    }
}
