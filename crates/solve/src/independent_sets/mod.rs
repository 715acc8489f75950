//! The heaviest independent set: reduce the graph, and solve what is left component by component.

mod anneal;
mod bipartite;
mod component;
mod cover;
mod family;
mod part;
mod reduce;

use planted_certify::{Proof, Step};
use planted_model::{Graph, limits};

use crate::cliques::Clique;
use crate::engine::graphs::schedule;
use crate::engine::graphs::searcher::REDUCTION;
use crate::engine::incumbent::Incumbent;
use crate::engine::proof::Missing;
use crate::tuning::graphs::{DENSE_DEGREE, DENSE_ONE_IN};
use part::Part;
use reduce::Kernel;

/// Whether the graph is better seen as its complement from the start.
pub(super) fn is_dense(graph: &Graph) -> bool {
    let (order, ends) = (graph.order(), 2 * graph.edge_count());
    order <= limits::COMPLEMENT_ORDER
        && ends > DENSE_DEGREE * order
        && DENSE_ONE_IN * ends > order * order
}

pub(super) fn solve(graph: &Graph, best: &mut Incumbent) {
    let (settings, clock) = (best.run.settings, best.run.clock);
    if is_dense(graph) && bipartite::sides(graph).is_none() {
        return schedule::follow(Clique::new(&graph.complement(), settings), best);
    }
    best.enter("reducing");
    // A small graph is reduced in no time, even when there is none.
    let go_on = || graph.edge_count() < 100_000 || !clock.stopped();
    let kernel = Kernel::of(graph, go_on);
    let components = components(&kernel.graph);
    log::info!(
        "{} vertices are left, in {} components",
        kernel.graph.order(),
        components.len()
    );
    let mut parts = Vec::from_iter(
        components
            .into_iter()
            .map(|vertices| Part::new(&kernel.graph, vertices, go_on)),
    );
    publish(&kernel, &parts, best);
    // What one part leaves of its time goes to the later ones, and then to those that were cut short.
    while best.goes_on_to("solving components") {
        let open = parts.iter().filter(|part| part.is_open());
        let mut size_left: usize = open.map(Part::size).sum();
        let mut totals = totals(&kernel, &parts);
        for part in parts
            .iter_mut()
            .filter(|part| part.is_open() && !clock.stopped())
        {
            let others = [totals[0] - part.value(), totals[1] - part.bound];
            part.solve(best.run, part.size() as f64 / size_left as f64, others);
            size_left -= part.size();
            totals = [others[0] + part.value(), others[1] + part.bound];
        }
        publish(&kernel, &parts, best);
    }
}

/// The whole graph's value and bound.
fn totals(kernel: &Kernel, parts: &[Part]) -> [u64; 2] {
    [Part::value, |part: &Part| part.bound]
        .map(|of| kernel.gained + parts.iter().map(of).sum::<u64>())
}

/// Hands over the parts' sets and proofs as those of the whole graph.
fn publish(kernel: &Kernel, parts: &[Part], best: &mut Incumbent) {
    best.offer(vec![kernel.lifted(parts.iter().flat_map(Part::set))]);
    let mut labels = vec![0; kernel.graph.order()];
    for (label, part) in (0..).zip(parts) {
        part.vertices
            .iter()
            .for_each(|&v| labels[v as usize] = label);
    }
    let shrink = Step::Shrink(kernel.reductions.as_slice().into());
    let split = if parts.is_empty() {
        Step::Trivial
    } else {
        Step::Split(labels.into())
    };
    let (mut certified, mut proof) = (kernel.gained, Proof::from(vec![shrink, split]));
    for part in parts {
        (certified, proof) = (
            certified + part.certified.0,
            proof.then(part.certified.1.clone()),
        );
    }
    let method = parts.last().map_or(REDUCTION, |largest| largest.method);
    best.accept(certified as f64, Ok(proof), method);
    best.accept(
        totals(kernel, parts)[1] as f64,
        Err(Missing::NotKept),
        method,
    );
}

/// The ascending vertices of each connected component, the smallest component first.
fn components(graph: &Graph) -> Vec<Vec<u32>> {
    let labels = planted_model::components(graph.order(), graph.edges().map(<[_; 2]>::from));
    let mut components = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    (0..)
        .zip(labels)
        .for_each(|(v, label)| components[label].push(v));
    components.sort_by_key(Vec::len);
    components
}
