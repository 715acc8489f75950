//! The heaviest independent set of a bipartite graph, from a greatest matching (Kőnig and Egerváry).

use planted_certify::Step;
use planted_certify::check::CliqueCover;
use planted_model::Graph;

use crate::engine::graphs::flow::Flow;

pub(super) const MATCHING: &str = "a matching";

/// Whether each vertex is on the left, if every edge can join the left to the right.
pub(super) fn sides(graph: &Graph) -> Option<Vec<bool>> {
    let (mut sides, mut reached) = (vec![None; graph.order()], Vec::new());
    for first in 0..graph.order() {
        if sides[first].is_none() {
            sides[first] = Some(true);
            reached.push((first, true));
        }
        while let Some((v, side)) = reached.pop() {
            for u in graph.neighbors(v) {
                match sides[u].replace(!side) {
                    None => reached.push((u, !side)),
                    Some(other) => (other != side).then_some(())?,
                }
            }
        }
    }
    sides.into_iter().collect()
}

/// The set and its proof, unless the graph is not bipartite or `go_on` ends the search.
///
/// The left vertices send their weights to the right ones. What an edge carries is its share in a
/// cover by cliques, whose bound is the whole weight less the flow. A least cut leaves just that.
pub(super) fn solve(graph: &Graph, go_on: impl Fn() -> bool) -> Option<(Vec<usize>, Step)> {
    let (is_left, all) = (sides(graph)?, 0..graph.order());
    let weight = |v: usize| graph.weight(v) as i64;
    let balance = |v: usize| if is_left[v] { weight(v) } else { -weight(v) };
    let capacity = |from: usize, _| if is_left[from] { i64::MAX / 2 } else { 0 };
    let flow = Flow::greatest(graph, all.clone().map(balance).collect(), capacity, go_on)?;
    let mut cliques = Vec::new();
    for right in all.clone().filter(|&v| !is_left[v]) {
        // Supply that is stranded at a right vertex is no part of the flow.
        let mut room = weight(right);
        for (left, carried) in flow.residuals(right) {
            let share = carried.min(room);
            cliques.extend((share > 0).then(|| (vec![left, right as u32], share as u64)));
            room -= share;
        }
    }
    let set = all.filter(|&v| is_left[v] != flow.reaches_demand(v));
    let cover = CliqueCover {
        denominator: 1,
        cliques,
    };
    Some((set.collect(), Step::CliqueCover(cover.into())))
}
