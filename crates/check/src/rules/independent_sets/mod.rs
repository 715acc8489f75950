//! The rules for independent sets, which need no complement.

mod reductions;

use std::borrow::Cow;
use std::sync::Arc;

use planted_model::{Graph, Interval, limits};

use super::cliques::Cliques;
use super::independent_sets::reductions::reduced;
use super::parts::parts;
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem};
use crate::steps::{CliqueCover, Step};

/// Find the heaviest independent set.
pub(crate) enum Independent<'a> {
    /// In this graph, after the weight `taken`. Only the root excuses any sets.
    Direct {
        graph: Cow<'a, Graph>,
        taken: u64,
        excused: Vec<Arc<[u32]>>,
    },
    /// As a clique of the complement, from the first step for cliques on.
    Complement(Cliques<'a>),
}

impl<'a> Independent<'a> {
    pub(super) fn root(graph: &'a Graph, excused: Vec<Arc<[u32]>>) -> Self {
        let (graph, taken) = (Cow::Borrowed(graph), 0);
        Self::Direct {
            graph,
            taken,
            excused,
        }
    }
}

impl<'a> Subproblem<'a> for Independent<'a> {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        let (graph, taken, excused) = match self {
            Self::Direct {
                graph,
                taken,
                excused,
            } => (graph, taken, excused),
            Self::Complement(cliques) => {
                return Ok(cliques.apply(step, meter)?.map(Self::Complement));
            }
        };
        let closed = |most: u64| Outcome::closed(Interval::count((taken + most) as usize).high());
        let child = |graph, taken| Self::Direct {
            graph: Cow::Owned(graph),
            taken,
            excused: Vec::new(),
        };
        Ok(match step {
            Step::Trivial => closed(graph.weight_of(0..graph.order())),
            Step::CliqueCover(cover) => closed(clique_cover(&graph, cover, meter)?),
            Step::Shrink(reductions) => {
                let (kernel, gained) = reduced(&graph, reductions, meter)?;
                Outcome::children(vec![child(kernel, taken + gained)])
            }
            // An independent set has one in each part. The first child counts what is taken.
            Step::Split(labels) => {
                let (parts, mut taken) = (parts(labels, 0..graph.order() as u32)?, taken);
                let part =
                    move |part: Vec<u32>| child(graph.subgraph(&part), std::mem::take(&mut taken));
                Outcome::Sum(Box::new(parts.into_iter().map(part)))
            }
            _ => {
                let small = graph.order() <= limits::COMPLEMENT_ORDER;
                require(small, "a graph is too large for its complement")?;
                meter.allow_bytes(graph.order() * graph.order() / 8)?;
                let complement = Cow::Owned(graph.complement());
                drop(graph);
                let cliques = Cliques::root(complement, 1, taken, excused, meter)?;
                Self::Complement(cliques).apply(step, meter)?
            }
        })
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Direct { graph, .. } => graph.bytes(),
            Self::Complement(cliques) => cliques.bytes(),
        }
    }
}

/// An independent set has at most one vertex of each clique. So it weighs at most the cliques'
/// shares together, and whatever they leave uncovered of each vertex's weight.
fn clique_cover(graph: &Graph, cover: &CliqueCover, meter: &Meter) -> Result<u64, Rejection> {
    let pairs = |(clique, _): &(Vec<u32>, u64)| (clique.len() as f64).powi(2);
    meter.allow(cover.cliques.iter().map(pairs).sum())?;
    let whole = u128::from(cover.denominator);
    require(whole > 0, "a denominator is 0")?;
    let mut uncovered =
        Vec::from_iter((0..graph.order()).map(|v| whole * u128::from(graph.weight(v))));
    let mut total = 0;
    for (clique, share) in &cover.cliques {
        let members = Vec::from_iter(clique.iter().map(|&v| v as usize));
        require(
            graph.is_clique(&members),
            "a set of a cover is not a clique",
        )?;
        total += u128::from(*share);
        for v in members {
            uncovered[v] = uncovered[v].saturating_sub((*share).into());
        }
    }
    let bound = (total + uncovered.iter().sum::<u128>()) / whole;
    Ok(bound.min(graph.weight_of(0..graph.order()).into()) as u64)
}
