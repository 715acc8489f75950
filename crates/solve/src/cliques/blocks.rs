//! Blocks of vertices between which few edges are missing.
//!
//! A clique has a clique in each block, so the blocks' own heaviest cliques sum to a bound. It is
//! exact if the blocks are the components of the complement, and often if they nearly are.

use planted_model::{Graph, bits};

/// Blocks are sought only where fewer than one pair in this many is no edge.
const MISSING_ONE_IN: usize = 4;
/// Two blocks are one if more than one pair in this many between them is no edge.
const MERGED_ONE_IN: usize = 6;
const MOST_SWEEPS: usize = 20;

/// The block of each vertex, if there are several: the communities of the complement, by label
/// propagation. A missing edge counts the more, the more triangles of such edges it is in.
pub(super) fn blocks(graph: &Graph) -> Option<Vec<u32>> {
    let order = graph.order();
    if MISSING_ONE_IN * (order * order - 2 * graph.edge_count()) > order * order {
        return None;
    }
    let complement = graph.complement();
    let missing = complement.as_bits()?;
    let ties = Vec::from_iter((0..order).map(|v| {
        let strength = |u| (1 + bits::common(missing.row(v), missing.row(u))).pow(2);
        Vec::from_iter(complement.neighbors(v).map(|u| (u, strength(u))))
    }));
    let mut labels = Vec::from_iter(0..order);
    propagate(&ties, &mut labels);
    while merge(&ties, &mut labels) {}
    propagate(&ties, &mut labels);
    let several = labels.iter().any(|&label| label != labels[0]);
    several.then(|| labels.into_iter().map(|label| label as u32).collect())
}

/// Each vertex in turn takes the label that it has the strongest ties to.
fn propagate(ties: &[Vec<(usize, usize)>], labels: &mut [usize]) {
    let mut votes = vec![0; labels.len()];
    for _ in 0..MOST_SWEEPS {
        let before = labels.to_vec();
        for (v, ties) in ties.iter().enumerate() {
            ties.iter()
                .for_each(|&(u, strength)| votes[labels[u]] += strength);
            let offered = ties.iter().map(|&(u, _)| labels[u]).chain([labels[v]]);
            let elected = offered.max_by_key(|&label| votes[label]);
            ties.iter().for_each(|&(u, _)| votes[labels[u]] = 0);
            labels[v] = elected.unwrap_or(labels[v]);
        }
        if labels == before {
            break;
        }
    }
}

/// Merges pairs of blocks between which many edges are missing, and returns whether there was one.
fn merge(ties: &[Vec<(usize, usize)>], labels: &mut [usize]) -> bool {
    let (mut sizes, mut between) = (vec![0; labels.len()], Vec::new());
    for (v, ties) in ties.iter().enumerate() {
        sizes[labels[v]] += 1;
        between.extend(
            ties.iter()
                .map(|&(u, _)| [labels[v], labels[u]])
                .filter(|[a, b]| a < b),
        );
    }
    between.sort_unstable();
    let mut partners = Vec::from_iter(0..labels.len());
    let mut is_merged = vec![false; labels.len()];
    let share = |pairs: &[[usize; 2]]| {
        (
            pairs.len() as f64 / (sizes[pairs[0][0]] * sizes[pairs[0][1]]) as f64,
            pairs[0],
        )
    };
    let mut shares = Vec::from_iter(between.chunk_by(|a, b| a == b).map(share));
    // The surest go first, since a few stray edges between small blocks are a large share too.
    shares.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(share, [a, b]) in &shares {
        if !is_merged[a]
            && !is_merged[b]
            && MERGED_ONE_IN as f64 * share > 1.0
            && 1.5 * share >= shares[0].0
        {
            (partners[b], is_merged[a], is_merged[b]) = (a, true, true);
        }
    }
    labels
        .iter_mut()
        .for_each(|label| *label = partners[*label]);
    is_merged.contains(&true)
}
