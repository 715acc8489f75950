//! The rules for sparse similarities, which need no table of all pairs. They ignore every
//! constraint, which only adds answers.

use std::borrow::Cow;

use planted_linalg::SparsePattern;
use planted_model::{Clustering, Interval, Network};

use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::steps::Eigenvalues;

/// The most multiplications of a factorisation, which then takes some minutes.
const MAX_MULTIPLICATIONS: f64 = 2e11;

fn network<'a>(clustering: &'a Clustering) -> Result<Cow<'a, Network>, Rejection> {
    let refusal = Rejection::Invalid("a step is only for given similarities or nearest neighbours");
    clustering.to_network().ok_or(refusal)
}

/// A group with no cut is made of whole components. So of more groups than the c components, at
/// least m = k − c + 1 have an edge cut, and the sum of 1/w(C) over those is at least m²/Σw.
pub(super) fn components(clustering: &Clustering) -> Result<f64, Rejection> {
    let ceiling = clustering.ceiling().filter(|_| clustering.terms().is_cut);
    let ceiling = ceiling.ok_or(Rejection::Invalid("a step is only for cuts"))?;
    let network = network(clustering)?;
    let components = clustering.constraints().count_components(&network);
    let cut = match clustering.k() > components {
        true => clustering.k() - components + 1,
        false => 0,
    };
    let edges = network.edges().filter(|(i, j, _)| i != j);
    let lightest = edges.map(|edge| edge.2).reduce(f64::min).unwrap_or(0.0);
    let mass = (0..clustering.items())
        .map(|item| clustering.mass(item))
        .sum();
    let least = Interval::of(lightest) * Interval::count(cut).square() / mass;
    Ok((ceiling - least).high())
}

/// The matrices μ·diag(w) − S of a sparse clustering, for every μ.
pub struct Pencil {
    pattern: SparsePattern,
    /// In the pattern's order. Each row of the lower triangle ends with its diagonal entry.
    entries: Vec<f64>,
    /// For each row, where that is, the item's own score, and its mass.
    diagonal: Vec<(usize, Interval, Interval)>,
}

impl Pencil {
    /// Prepares factorisations that take the items which are not set aside in this `order`, unless
    /// each would take more than `most` multiplications.
    pub fn new(clustering: &Clustering, order: &[u32], most: f64) -> Result<Self, Rejection> {
        let (network, constraints) = (network(clustering)?, clustering.constraints());
        let mut places = vec![None; clustering.items()];
        let is_new = |(place, &item): (usize, &u32)| {
            let slot = places.get_mut(item as usize);
            slot.is_some_and(|slot| slot.replace(place).is_none())
        };
        require(
            order.len() == constraints.count()
                && order.iter().enumerate().all(is_new)
                && constraints
                    .set_aside
                    .iter()
                    .all(|&item| places[item].is_none()),
            "an order does not hold each item once",
        )?;
        let (mut columns, mut entries, mut diagonal) = (Vec::new(), Vec::new(), Vec::new());
        for (place, item) in order.iter().map(|&item| item as usize).enumerate() {
            let placed = network
                .row(item)
                .filter_map(|(j, x)| Some((places[j]?, -x)));
            let mut row = Vec::from_iter(placed.filter(|entry| entry.0 < place));
            row.sort_by_key(|entry| entry.0);
            columns.extend(row.iter().map(|entry| entry.0).chain([place]));
            entries.extend(row.iter().map(|entry| entry.1).chain([0.0]));
            let own = clustering.score(item, item);
            diagonal.push((entries.len() - 1, own, clustering.mass(item)));
        }
        let ends = diagonal.iter().map(|own| own.0 + 1);
        let pattern = SparsePattern::new(ends, columns, most);
        Ok(Self {
            pattern: pattern.ok_or(Rejection::Invalid("a factor has too many entries"))?,
            entries,
            diagonal,
        })
    }

    /// The matrices' common pattern.
    pub fn pattern(&self) -> &SparsePattern {
        &self.pattern
    }

    /// A count and a level near `mu`, such that no more eigenvalues of S against diag(w) lie above it.
    ///
    /// The factors multiply to μ·diag(w) − S + E, which has as many negative eigenvalues as they
    /// have negative pivots. E is at most the diagonal of its absolute row sums, which the level adds.
    pub fn count_above(&self, mu: f64) -> Option<(usize, f64)> {
        let (mut entries, mu) = (self.entries.clone(), Interval::of(mu));
        for &(place, own, mass) in &self.diagonal {
            entries[place] = (mu * mass - own).estimate();
        }
        let (negative, errors) = self.pattern.inertia(&entries)?;
        let level = |(&(place, own, mass), error): (&(usize, Interval, Interval), f64)| {
            ((Interval::of(entries[place]) + own + Interval::of(error)) / mass).high()
        };
        let levels = self.diagonal.iter().zip(errors).map(level);
        Some((negative, levels.fold(f64::NEG_INFINITY, f64::max)))
    }
}

/// Scaled by √w on both sides, an answer's Y is a projector of rank k. So its score is at most the
/// sum of the k largest eigenvalues of S against diag(w), and each of those at most its ceiling.
pub(super) fn eigenvalues(
    clustering: &Clustering,
    step: &Eigenvalues,
    meter: &Meter,
) -> Result<f64, Rejection> {
    let (pencil, ceilings) = (
        Pencil::new(clustering, &step.order, MAX_MULTIPLICATIONS)?,
        &step.ceilings.0,
    );
    require(
        ceilings.len() == clustering.k(),
        "the ceilings are not one for each group",
    )?;
    let factorisations = ceilings.chunk_by(f64::eq).count();
    meter.allow(factorisations as f64 * pencil.pattern.multiplications())?;
    for (rank, &ceiling) in ceilings.iter().enumerate() {
        if rank == 0 || ceiling != ceilings[rank - 1] {
            let shown = pencil.count_above(ceiling - step.room);
            let holds = shown.is_some_and(|(above, level)| above <= rank && level <= ceiling);
            require(holds, "an eigenvalue may lie above its ceiling")?;
        }
    }
    Ok(ceilings
        .iter()
        .copied()
        .map(Interval::of)
        .sum::<Interval>()
        .high())
}
