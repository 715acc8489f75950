//! Smallest-last order: the last vertex has the fewest neighbours, and so on among the rest.

use planted_model::{BitMatrix, Graph, bits};

use planted_model::bits::{accelerated, common, remove, set_of};

/// What the order of a graph's vertices stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// Smallest-last order, which a subproblem works out anew.
    SmallestLast,
    /// A good partition into independent sets, one after another, which a subproblem inherits.
    Partition,
}

/// A degree and a vertex must fit in sixteen bits each.
const MAX_SCANNED: usize = 0xffff;
/// Up to this many vertices of a dense graph, neighbours count by their weights, which halves its tree.
const MAX_WEIGHED: usize = 512;

/// `vertices` in smallest-last order. Each has at most the degeneracy's worth of earlier neighbours.
pub(crate) fn smallest_last(graph: &Graph, vertices: &[u32]) -> Vec<u32> {
    let is_dense = 4 * graph.edge_count() > graph.order().pow(2);
    let is_weighed = graph.weights().is_some() && is_dense && vertices.len() <= MAX_WEIGHED;
    let mut removed = match graph.as_bits().filter(|_| graph.order() <= MAX_SCANNED) {
        Some(adjacency) if is_weighed => peel_by_weight(graph, adjacency, vertices),
        Some(adjacency) => accelerated(
            #[inline(always)]
            || peel_by_scanning(adjacency, vertices),
        ),
        None => peel_by_buckets(graph, vertices),
    };
    removed.reverse();
    removed
}

/// Ties keep the given order, which in a constructed graph often is a good colouring order.
#[inline(always)]
fn peel_by_scanning(adjacency: &BitMatrix, vertices: &[u32]) -> Vec<u32> {
    let members = vertices.iter().map(|&v| v as usize);
    let mut alive = set_of(adjacency.rows(), members.clone());
    // The degree above the reversed number, so that one vector minimum finds the vertex.
    let mut keys = vec![u32::MAX; adjacency.rows()];
    let mut ends = 0;
    for v in members {
        let degree = common(adjacency.row(v), &alive);
        keys[v] = (degree << 16 | (MAX_SCANNED - v)) as u32;
        ends += degree;
    }
    // Lowering the neighbours' degrees is as good as raising the others', who may be fewer.
    let (flip, change) = match 2 * ends > vertices.len() * vertices.len() {
        true => (u64::MAX, 1 << 16),
        false => (0, -1 << 16),
    };
    let mut removed = Vec::with_capacity(vertices.len());
    for _ in vertices {
        let least = keys.iter().fold(u32::MAX, |least, &key| least.min(key));
        let v = MAX_SCANNED - (least as usize & MAX_SCANNED);
        removed.push(v as u32);
        keys[v] = u32::MAX;
        remove(&mut alive, v);
        for (word, (alive, joined)) in alive.iter().zip(adjacency.row(v)).enumerate() {
            for bit in bits::ones(&[alive & (joined ^ flip)]) {
                let key = &mut keys[word * 64 + bit];
                *key = key.wrapping_add_signed(change);
            }
        }
    }
    removed
}

fn peel_by_weight(graph: &Graph, adjacency: &BitMatrix, vertices: &[u32]) -> Vec<u32> {
    let members = vertices.iter().map(|&v| v as usize);
    let alive = set_of(adjacency.rows(), members.clone());
    let mut left = Vec::from_iter(members.rev().map(|v| (graph.weight_within(v, &alive), v)));
    let mut removed = Vec::with_capacity(vertices.len());
    while let Some(place) = (0..left.len()).min_by_key(|&place| left[place].0) {
        let (_, v) = left.remove(place);
        let (row, weight) = (adjacency.row(v), graph.weight(v));
        for (around, u) in &mut left {
            *around -= weight * u64::from(bits::contains(row, *u));
        }
        removed.push(v as u32);
    }
    removed
}

fn peel_by_buckets(graph: &Graph, vertices: &[u32]) -> Vec<u32> {
    const GONE: u32 = u32::MAX;
    let mut degrees = vec![GONE; graph.order()];
    vertices.iter().for_each(|&v| degrees[v as usize] = 0);
    // A vertex is filed again whenever its degree falls, and its older entries are skipped.
    let mut buckets: Vec<Vec<u32>> = Vec::new();
    for &v in vertices {
        let neighbours = graph.neighbors(v as usize);
        let degree = neighbours.filter(|&u| degrees[u] != GONE).count();
        degrees[v as usize] = degree as u32;
        buckets.resize_with(buckets.len().max(degree + 1), Vec::new);
        buckets[degree].push(v);
    }
    let mut removed = Vec::with_capacity(vertices.len());
    let mut least = 0;
    while removed.len() < vertices.len() {
        let Some(v) = buckets[least].pop() else {
            least += 1;
            continue;
        };
        if std::mem::replace(&mut degrees[v as usize], GONE) == GONE {
            continue;
        }
        removed.push(v);
        for u in graph.neighbors(v as usize) {
            if degrees[u] != GONE {
                degrees[u] -= 1;
                buckets[degrees[u] as usize].push(u as u32);
            }
        }
        least = least.saturating_sub(1);
    }
    removed
}
