//! Finds an X that meets the equations but for rounding, and lies far enough inside the cone for the
//! checker to prove an exact one nearby.

use planted_check::Packed;
use planted_check::program::{NearMatrix, Rejection};
use planted_linalg::sparse::SparseSymmetric;
use planted_linalg::vector::axpy;

use super::equations::Equations;
use super::outcome::Obstacle;
use super::search::{
    Accepted, FIRST_COST, PointSearch, accepted, by_growing_nudges, lacks_room, trace,
};
use super::statement::offsets;
use crate::standard::{Entry, StandardForm};
use crate::{BlockValue, Method, check_memory, interior};

/// Tries the solver's X, then its mixtures with a multiple of the identity, and last the X of a
/// program that keeps it clear of the boundary. Each is first projected onto the equations.
pub(super) fn feasible_x(
    search: &PointSearch,
    check: impl Fn(&NearMatrix) -> Result<f64, Rejection>,
) -> Accepted<NearMatrix> {
    let (form, solution, equations) = (search.form, search.solution, search.equations?);
    if interior::lacks_interior(form) {
        return Err(Obstacle::NoInterior);
    }
    let builder = Builder {
        form,
        equations,
        independence: equations.independence()?,
        identity: search.identity(),
        traces: search.traces(),
        offsets: offsets(&form.cones),
    };
    let attempt = |x: &[BlockValue], weight: f64, margin: f64| {
        const BYTES_PER_NUMBER: u64 = 96;
        search.watch.check()?;
        let bytes = BYTES_PER_NUMBER * builder.numbers(x) as u64;
        check_memory(bytes, search.watch.settings.memory_limit).map_err(|_| Obstacle::Memory)?;
        let near = builder.projected(x, weight, margin);
        let verdict = check(&near);
        accepted(near, verdict)
    };
    let x = with_slacks(form, &solution.x);
    // A factor has no room by its nature.
    if solution.method != Method::LowRank {
        let as_it_is = attempt(&x, 1.0, 0.0);
        if !lacks_room(&as_it_is) {
            return as_it_is;
        }
    }

    let mean = x.iter().map(BlockValue::trace).sum::<f64>() / builder.identity.len().max(1) as f64;
    let mut excess = image(form, &x);
    axpy(-1.0, &form.b, &mut excess);
    let shortfall = equations.distance(&excess);
    let centre = attempt(&[], 0.0, mean);
    if let Ok((_, bound)) = centre {
        let cost = (form.sign * solution.primal_objective - bound).abs() / search.objective_scale();
        let first = (FIRST_COST / cost).min(1e-4).max(0.02 * shortfall / mean);
        let mixed = by_growing_nudges(first, 1.0, |share| attempt(&x, 1.0 - share, share * mean));
        return mixed.or(centre);
    }

    let trace_of_z = form
        .weighted(&solution.y)
        .map(|(entries, y)| y * trace(entries))
        .sum::<f64>();
    let margin =
        2.0 * shortfall + FIRST_COST * search.objective_scale() / trace_of_z.abs().max(1.0);
    let tightened = |margin: f64| {
        let mut form = form.clone();
        axpy(-margin, &builder.traces, &mut form.b);
        form
    };
    search.by_solving_again(margin, tightened, |solution, margin| {
        attempt(&solution.x, 1.0, margin)
    })
}

/// 𝒜(X), where the blocks that `x` lacks are zero.
fn image(form: &StandardForm, x: &[BlockValue]) -> Vec<f64> {
    let term = |entry: &Entry| {
        let value = x
            .get(entry.block)
            .map_or(0.0, |block| block.get(entry.row, entry.column));
        entry.multiplicity() * entry.value * value
    };
    form.a
        .iter()
        .map(|entries| entries.iter().map(term).sum())
        .collect()
}

/// X with the slacks of the inequalities, which a solution leaves out.
fn with_slacks(form: &StandardForm, x: &[BlockValue]) -> Vec<BlockValue> {
    let Some(&cone) = form.cones.get(x.len()) else {
        return x.to_vec();
    };
    let mut slacks = BlockValue::zeros(cone);
    for ((entries, b), sum) in form.a.iter().zip(&form.b).zip(image(form, x)) {
        if let Some(slack) = entries.last().filter(|entry| entry.block == x.len()) {
            slacks.add(slack.row, slack.row, ((b - sum) / slack.value).max(0.0));
        }
    }
    x.iter().cloned().chain([slacks]).collect()
}

/// Writes matrices as the checker takes them.
struct Builder<'a> {
    form: &'a StandardForm,
    equations: &'a Equations,
    independence: f64,
    identity: Vec<Entry>,
    traces: Vec<f64>,
    offsets: Vec<usize>,
}

fn rank(x: &[BlockValue]) -> usize {
    let width = |block: &BlockValue| {
        if let BlockValue::Factor(factor) = block {
            factor.ncols()
        } else {
            0
        }
    };
    x.iter().map(width).max().unwrap_or(0)
}

impl Builder<'_> {
    fn order(&self) -> usize {
        self.offsets[self.form.cones.len()]
    }

    /// About how many numbers X takes.
    fn numbers(&self, x: &[BlockValue]) -> usize {
        let in_full = x
            .iter()
            .filter(|block| matches!(block, BlockValue::Matrix(_)));
        self.order() * (1 + rank(x) / 4)
            + in_full.map(|block| block.order().pow(2) / 2).sum::<usize>()
    }

    /// weight·X + margin·I, projected onto the equations.
    fn projected(&self, x: &[BlockValue], weight: f64, margin: f64) -> NearMatrix {
        let mut missing = self.form.b.clone();
        axpy(-weight, &image(self.form, x), &mut missing);
        axpy(-margin, &self.traces, &mut missing);
        let correction = self.form.a.iter().zip(self.equations.solve(missing));
        let added = correction
            .chain([(&self.identity, margin)])
            .flat_map(|(entries, factor)| {
                entries.iter().map(move |entry| {
                    let offset = self.offsets[entry.block];
                    (
                        offset + entry.row,
                        offset + entry.column,
                        factor * entry.value,
                    )
                })
            });

        let rank = rank(x);
        let (mut factor, mut entries) = (vec![0.0; self.order() * rank], Vec::new());
        for (block, &offset) in x.iter().zip(&self.offsets) {
            for i in 0..block.order() {
                let entry = |j: usize| (offset + i, offset + j, weight * block.get(i, j));
                match block {
                    BlockValue::Factor(r) => {
                        let row = factor[(offset + i) * rank..].iter_mut();
                        row.zip(r.row(i))
                            .for_each(|(out, r)| *out = weight.sqrt() * r);
                    }
                    BlockValue::Vector(_) => entries.push(entry(i)),
                    _ => entries.extend((0..=i).map(entry).filter(|entry| entry.2 != 0.0)),
                }
            }
        }
        let sum = SparseSymmetric::from_entries(self.order(), added.chain(entries));
        NearMatrix {
            rank: rank as u32,
            factor: Packed(factor),
            entries: sum
                .entries()
                .map(|(i, j, value)| (i as u32, j as u32, value))
                .collect(),
            independence: self.independence,
        }
    }
}
