//! The rules, in a folder for each family. Each is one function, under the reason why it loses no answer.

mod bicliques;
mod biclusters;
pub(crate) mod cliques;
pub(crate) mod clusterings;
pub(crate) mod communities;
pub(crate) mod dense;
pub(crate) mod form;
mod independent_sets;
pub(crate) mod limits;
pub(crate) mod medoids;
mod parts;
mod spectral;

use std::borrow::{Borrow, Cow};
use std::sync::Arc;

use planted_model::{Groups, Instance};

use crate::budget::{Budget, Meter};
use crate::rejection::Rejection;
use crate::replay::replay;
use crate::steps::Step;
use bicliques::Biclique;
use cliques::Cliques;
use communities::CommunityNode;
use independent_sets::Independent;
use medoids::MedoidNode;

pub(crate) const UNLISTABLE: &str = "this problem's answers cannot be listed";

/// The bound that `steps` prove on the score of the answers that lie within none of the `listed`.
pub(crate) fn replayed(
    instance: &Instance,
    listed: &[Groups],
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    budget: Budget,
) -> Result<f64, Rejection> {
    let vertices = |answer: &Groups| Arc::from_iter(answer.iter().flatten().map(|&v| v as u32));
    let excused = listed.iter().map(vertices).collect();
    let meter = Meter::new(budget, instance.items());
    let cliques = |graph, k, excused| Cliques::root(Cow::Borrowed(graph), k, 0, excused, &meter);
    match instance {
        Instance::Clique(posed) => replay(cliques(&*posed.0, 1, excused)?, steps, meter),
        Instance::IndependentSet(posed) => {
            replay(Independent::root(posed.0, excused), steps, meter)
        }
        Instance::Biclique(posed) => {
            let root = Biclique::root(posed.graph, posed.min_sides, listed, &meter)?;
            replay(root, steps, meter)
        }
        // The families below excuse nothing.
        _ if !listed.is_empty() => Err(Rejection::Invalid(UNLISTABLE)),
        Instance::DisjointCliques(posed) => {
            replay(cliques(&posed.graph, posed.k, excused)?, steps, meter)
        }
        Instance::Clustering(posed) => clusterings::replayed(posed, steps, meter),
        Instance::Communities(posed) => replay(CommunityNode::root(posed), steps, meter),
        Instance::Medoids(posed) => replay(MedoidNode::root(posed), steps, meter),
        Instance::Dense(posed) => dense::replayed(posed, steps, meter),
        Instance::Biclusters(posed) => replay(posed, steps, meter),
    }
}
