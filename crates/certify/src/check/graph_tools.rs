//! Cores, greedy colourings and subgraphs of a set of vertices, which is always listed ascending.

use std::iter::zip;

use planted_model::{BitMatrix, Graph, bits};
use rustc_hash::FxHashMap;

/// The largest subset of `vertices` whose members all have at least `degree` neighbours in it.
pub fn core(graph: &Graph, vertices: &[u32], degree: usize) -> Vec<u32> {
    let mut kept = vertices.to_vec();
    kept.retain(|&v| graph.degree(v as usize) >= degree);
    if kept.len() == graph.order() {
        return kept;
    }
    let mut alive = set_of(graph, &kept);
    let has = |set: &[u64], v: usize| set[v / 64] >> (v % 64) & 1 == 1;
    let mut degrees = vec![0; graph.order()];
    for v in bits::ones(&alive) {
        degrees[v] = match graph.as_bits() {
            Some(adjacency) => zip(adjacency.row(v), &alive)
                .map(|(a, b)| (a & b).count_ones())
                .sum(),
            None => graph
                .neighbors(v)
                .map(|u| u32::from(has(&alive, u)))
                .sum::<u32>(),
        };
    }
    // Once a vertex is listed here its degree is below the limit, so it is not listed again.
    let mut doomed = Vec::from_iter(bits::ones(&alive).filter(|&v| (degrees[v] as usize) < degree));
    while let Some(v) = doomed.pop() {
        alive[v / 64] ^= 1 << (v % 64);
        graph
            .neighbors(v)
            .filter(|&u| has(&alive, u))
            .for_each(|u| {
                if degrees[u] as usize == degree {
                    doomed.push(u);
                }
                degrees[u] -= 1;
            });
    }
    bits::ones(&alive).map(|v| v as u32).collect()
}

/// `vertices` as bits.
pub(super) fn set_of(graph: &Graph, vertices: &[u32]) -> Vec<u64> {
    let mut set = vec![0; graph.order().div_ceil(64)];
    for &v in vertices {
        set[v as usize / 64] |= 1 << (v % 64);
    }
    set
}

/// Gives each of `vertices` in turn the first colour that no neighbour has, and visits the classes.
pub fn colour_classes(graph: &Graph, vertices: &[u32], visit: impl FnMut(&[u32])) {
    let Some(adjacency) = graph.as_bits() else {
        return colour_vertex_by_vertex(graph, vertices, visit);
    };
    // Trees spend their time here, and short sets of a known length stay in registers.
    match adjacency.words_per_row() {
        1 => fill_class_by_class([0; 1], adjacency, vertices, visit),
        2 => fill_class_by_class([0; 2], adjacency, vertices, visit),
        3 => fill_class_by_class([0; 3], adjacency, vertices, visit),
        4 => fill_class_by_class([0; 4], adjacency, vertices, visit),
        words => fill_class_by_class(vec![0; words], adjacency, vertices, visit),
    }
}

fn fill_class_by_class<Set: AsMut<[u64]> + Clone>(
    mut uncoloured: Set,
    adjacency: &BitMatrix,
    vertices: &[u32],
    mut visit: impl FnMut(&[u32]),
) {
    let mut fitting = uncoloured.clone();
    let (uncoloured, fitting) = (uncoloured.as_mut(), fitting.as_mut());
    for &v in vertices {
        uncoloured[v as usize / 64] |= 1 << (v % 64);
    }
    let (mut class, mut left) = (Vec::with_capacity(vertices.len()), vertices.len());
    while left > 0 {
        class.clear();
        fitting.copy_from_slice(uncoloured);
        for word in 0..fitting.len() {
            let mut rest = fitting[word];
            while rest != 0 {
                let v = word * 64 + rest.trailing_zeros() as usize;
                let row = &adjacency.row(v)[..fitting.len()];
                class.push(v as u32);
                uncoloured[word] ^= 1 << (v % 64);
                rest &= (rest - 1) & !row[word];
                (word + 1..row.len()).for_each(|later| fitting[later] &= !row[later]);
            }
        }
        left -= class.len();
        visit(&class);
    }
}

fn colour_vertex_by_vertex(graph: &Graph, vertices: &[u32], mut visit: impl FnMut(&[u32])) {
    let mut colours: FxHashMap<usize, usize> = FxHashMap::default();
    let mut classes: Vec<Vec<u32>> = Vec::new();
    // For each colour, the last vertex that saw it on a neighbour.
    let mut barred = Vec::new();
    for &v in vertices {
        for u in earlier_neighbours(graph, v) {
            if let Some(&colour) = colours.get(&u) {
                barred[colour] = v;
            }
        }
        let colour = barred.iter().position(|&u| u != v).unwrap_or_else(|| {
            barred.push(v);
            classes.push(Vec::new());
            classes.len() - 1
        });
        classes[colour].push(v);
        colours.insert(v as usize, colour);
    }
    classes.iter().for_each(|class| visit(class));
}

/// The graph on the distinct vertices of `order`, in which `order[i]` has become vertex `i`.
pub fn subgraph(graph: &Graph, order: &[u32]) -> Graph {
    let vertices: Vec<_> = order.iter().map(|&v| v as usize).collect();
    if graph.as_bits().is_some() {
        return Graph::from_bits(graph.induced(&vertices));
    }
    let renamed: &FxHashMap<usize, usize> = &vertices.into_iter().zip(0..).collect();
    let edges = order.iter().enumerate().flat_map(|(i, &v)| {
        earlier_neighbours(graph, v).filter_map(move |u| Some((i, *renamed.get(&u)?)))
    });
    Graph::from_edges(order.len(), edges)
}

/// Moves the vertices that are not joined to `v` out of the set `alive`, and returns them.
pub(super) fn remove_strangers(graph: &Graph, v: usize, alive: &mut [u64]) -> Vec<usize> {
    let mut strangers = alive.to_vec();
    match graph.as_bits() {
        Some(adjacency) => {
            zip(&mut strangers, adjacency.row(v)).for_each(|(word, joined)| *word &= !joined)
        }
        None => graph
            .neighbors(v)
            .for_each(|u| strangers[u / 64] &= !(1 << (u % 64))),
    }
    zip(alive, &strangers).for_each(|(word, gone)| *word ^= gone);
    bits::ones(&strangers).collect()
}

/// In smallest-last order these are few, even for a hub.
fn earlier_neighbours(graph: &Graph, v: u32) -> impl Iterator<Item = usize> {
    let v = v as usize;
    graph.neighbors(v).take_while(move |&u| u < v)
}
