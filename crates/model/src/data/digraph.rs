//! A network whose edges have a direction.

use rayon::prelude::*;

use crate::{ProblemError, limits};

/// Arcs with weights that are not 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Digraph {
    order: usize,
    arcs: Vec<(u32, u32, f64)>,
}

impl Digraph {
    /// The network on `order` items with these tails, heads and weights. Repeats add up.
    pub fn from_arcs(
        order: usize,
        arcs: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, ProblemError> {
        ProblemError::check_size("vertices", order, limits::VERTICES)?;
        let checked = |(i, j, weight)| {
            ProblemError::check_edge((i, j), [order; 2]).map(|_| (i as u32, j as u32, weight))
        };
        let mut arcs: Vec<_> = arcs.into_iter().map(checked).collect::<Result<_, _>>()?;
        arcs.par_sort_by_key(|arc| (arc.0, arc.1));
        arcs.dedup_by(|later, first| {
            let repeats = (later.0, later.1) == (first.0, first.1);
            first.2 += if repeats { later.2 } else { 0.0 };
            repeats
        });
        arcs.retain(|arc| arc.2 != 0.0);
        Ok(Self { order, arcs })
    }

    /// The number of items.
    pub fn order(&self) -> usize {
        self.order
    }

    /// Each tail, head and weight, by tail and then by head.
    pub fn arcs(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> + Clone {
        self.arcs
            .iter()
            .map(|&(i, j, weight)| (i as usize, j as usize, weight))
    }
}
