//! The rules for clusterings.

mod alone;
mod boxes;
mod hinges;
pub(crate) mod networks;
pub(crate) mod node;
pub(crate) mod placements;
pub(crate) mod points;
pub(crate) mod zones;

use std::borrow::Borrow;

use planted_model::Clustering;

use crate::budget::Meter;
use crate::rejection::Rejection;
use crate::replay::replay;
use crate::rules::dense::{Sets, upcoming};
use crate::steps::Step;
use node::ClusterNode;

pub(crate) fn replayed(
    clustering: &Clustering,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    meter: Meter,
) -> Result<f64, Rejection> {
    let mut steps = steps.into_iter().peekable();
    if upcoming(&mut steps).is_some() {
        let network = clustering.as_dense().ok_or(Rejection::Invalid(
            "a step is only for one group by mean weight",
        ))?;
        let [least, most] = clustering.constraints().sizes;
        let sets = Sets {
            network: &network,
            sizes: [least.min(network.order()), most],
        };
        return Ok(2.0 * sets.replayed(steps, meter)?);
    }
    let first = steps.peek().and_then(|step| step.as_ref().ok());
    let Some(Step::Alone(rows)) = first.map(Borrow::borrow) else {
        return replay(ClusterNode::root(clustering), steps, meter);
    };
    let (score, rest) = alone::alone(clustering, rows, &meter)?;
    Ok(replay(ClusterNode::root(&rest), steps.skip(1), meter)?.max(score))
}
