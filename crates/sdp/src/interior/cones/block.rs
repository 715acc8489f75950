//! What the method asks of a block of variables.
//!
//! With R = 𝒜ᵀy − C − Z, a target τ for the products XZ, and S the predictor's ΔZ·ΔX (or 0), the
//! direction of Helmberg, Kojima and Monteiro is
//!
//! ```text
//! MΔy = 𝒜(τZ⁻¹ − Z⁻¹(RX + S)) − b,   where Mᵢⱼ = ⟨Aᵢ, XAⱼZ⁻¹⟩
//! ΔZ  = 𝒜ᵀΔy + R
//! ΔX  = τZ⁻¹ − X − sym(Z⁻¹(ΔZ·X + S))
//! ```

use super::operator::Scratch;
use crate::BlockValue;
use crate::interior::presolve::outer::SparseVector;
use crate::split::Part;
use crate::standard::frobenius;

/// The share of a block's size that does not count as room inside its cone.
pub(super) const LEAST_ROOM: f64 = 1e-12;

/// One value for the side of X, and one for the side of y and Z.
#[derive(Clone, Copy)]
pub(crate) struct Sides<T> {
    pub primal: T,
    pub dual: T,
}

/// A block's share of the quantities by which an iterate is judged.
#[derive(Default)]
pub(crate) struct Measures {
    /// ⟨C, X⟩.
    pub objective: f64,
    /// ⟨X, Z⟩.
    pub complementarity: f64,
    /// ‖R‖².
    pub residual_squared: f64,
    /// ‖𝒜ᵀy − Z‖², which is zero for a proof that no X exists.
    pub ray_squared: f64,
}

/// A term `weight`·uuᵀ of the Schur matrix, where u has these entries in ascending order.
#[derive(Clone)]
pub(crate) struct Column {
    pub weight: f64,
    pub entries: SparseVector,
}

/// Some methods leave an *image* under 𝒜, with one number for each of the block's rows.
pub(crate) trait Block: Send + Sync {
    /// The rows of the constraints that touch the block.
    fn rows(&self) -> &[usize];
    /// The last image.
    fn image(&self) -> &[f64];
    /// Updates R, which may be taken as zero if its norm is `negligible`. The image is 𝒜(X).
    fn measure(&mut self, y: &[f64], negligible: f64) -> Measures;
    /// Prepares the block's share of M, where free variables go by this mean of the products XZ.
    fn rescale(&mut self, _mean_product: f64) {}
    /// The terms of M that are left out of [`Block::add_schur_row`], since they would fill it.
    fn dense_columns(&self) -> Vec<Column> {
        Vec::new()
    }
    /// Adds to the lower triangle of M, in the `index`th of [`Block::rows`].
    fn add_schur_row(&self, index: usize, row: &mut [f64], scratch: &mut Scratch);
    /// The image is the size of the terms in the block's share of M's diagonal, where those cancel.
    fn measure_schur_terms(&mut self);
    /// The image is the block's share of Mv, computed without M.
    fn schur_product(&mut self, v: &[f64]);
    /// Starts a direction: the predictor's, or with a target the corrector's. The image is the
    /// block's share of the right-hand side.
    fn start_direction(&mut self, target: Option<f64>);
    /// Completes ΔX and ΔZ.
    fn finish_direction(&mut self, target: f64, dy: &[f64]);
    /// Adjusts ΔX and ΔZ for a small addition to Δy.
    fn correct(&mut self, addition: &[f64]);
    /// The image is 𝒜(ΔX).
    fn measure_direction(&mut self);
    /// About how far X and Z can move before they leave the cone.
    fn step_limits(&self, tolerance: f64) -> Sides<f64>;
    /// Whether X and Z lie so far inside the cone, if it is curved, beyond their own rounding.
    fn has_room(&self, room: Sides<f64>) -> Sides<bool>;
    /// ⟨X, Z⟩ after these steps.
    fn complementarity_after(&self, steps: Sides<f64>) -> f64;
    /// Prepares for these steps, and says whether each stays inside the cone.
    fn try_steps(&mut self, steps: Sides<f64>) -> Sides<bool>;
    /// Takes the steps that were last tried.
    fn take_steps(&mut self, steps: Sides<f64>);
    /// Sets ΔX to zero, so that [`Block::correct`] can build it afresh.
    fn clear_direction(&mut self);
    /// Writes X + ΔX into the declared blocks, which hold zeros in its places.
    fn write_moved_x(&self, x: &mut [BlockValue]);
    /// Remembers the iterate.
    fn keep(&mut self);
    /// Adds the remembered iterate, scaled, to the declared blocks.
    fn deliver(&mut self, scales: Sides<f64>, x: &mut [BlockValue], z: &mut [BlockValue]);
}

/// The multiples of the identity at which X and Z start, sized by the data. Z starts far out: that
/// costs a step or two, but lets X become feasible long before ⟨X, Z⟩ is small, which programs
/// with little interior need for full accuracy. `factors` multiply both.
pub(crate) fn starting_scales(part: &Part, b: &[f64], factors: Sides<f64>) -> Sides<f64> {
    let order = part.members.len() as f64;
    let least = order.sqrt().max(10.0);
    let mut scales = Sides {
        primal: least,
        dual: least.max(frobenius(&part.c)),
    };
    for (row, entries) in &part.a {
        let size = frobenius(entries);
        scales.primal = scales
            .primal
            .max(order.sqrt() * (1.0 + b[*row].abs()) / (1.0 + size));
        scales.dual = scales.dual.max(size);
    }
    Sides {
        primal: factors.primal * scales.primal / 10.0,
        dual: factors.dual * 300.0 * scales.dual,
    }
}
