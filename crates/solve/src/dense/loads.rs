//! Splits each edge between its ends, by a flow, so that the loads pass a level by as little as they can.

use planted_certify::check::{Core, DenseStep, Packed};
use planted_model::{Graph, Network};

use super::search::Set;
use crate::engine::graphs::flow::Flow;
use crate::engine::run::Run;

/// The step for that split of a `core`, and the set whose weight passes the level for each vertex by most.
pub(super) fn balance(whole: &Network, core: Core, run: &Run) -> Option<(DenseStep, Set)> {
    let network = whole.among(&core.kept);
    run.has_memory("the flow", 60 * network.entries())
        .then_some(())?;
    let edges = network.edges().filter(|edge| edge.0 != edge.1);
    let graph =
        Graph::try_from_edges(network.order(), edges.clone().map(|edge| (edge.0, edge.1))).ok()?;
    // The unit is a power of two, and all sums of whole units are exact.
    let total = network.edges().map(|edge| edge.2).sum::<f64>() + core.level;
    let unit = f64::from_bits(total.max(1e-250).to_bits() >> 52 << 52) / (1_u64 << 50) as f64;
    let half = |weight: f64| (weight / unit / 2.0).round() as i64;
    let excess = |v: usize| {
        network.row(v).map(|edge| half(edge.1)).sum::<i64>() - (core.level / unit).ceil() as i64
    };
    let (excesses, capacity) = ((0..network.order()).map(excess).collect(), |v, u| {
        half(network.get(v, u))
    });
    let flow = Flow::greatest(&graph, excesses, capacity, || !run.clock.stopped())?;
    // What an arc can still carry is the share that its tail holds.
    let shares = (0..network.order()).flat_map(|v| {
        flow.residuals(v)
            .take_while(move |arc| (arc.0 as usize) < v)
    });
    let shares = Packed(shares.map(|arc| arc.1 as f64 * unit).collect());
    let above = (0..network.order()).filter(|&v| !flow.reaches_demand(v));
    let above = Set::new(whole, above.map(|v| core.kept[v] as usize).collect());
    Some((DenseStep::Loads(core, shares), above))
}
