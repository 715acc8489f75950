//! Cores, greedy colourings and subgraphs of a set of vertices, which is always listed ascending.

use std::iter::zip;

use planted_model::{BitMatrix, Graph, bits};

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
    let mut colours = Labels::new(graph, vertices);
    let mut classes: Vec<Vec<u32>> = Vec::new();
    // For each colour, counted from 1, the last vertex that saw it on a neighbour.
    let mut barred = vec![0];
    for &v in vertices {
        earlier_neighbours(graph, v).for_each(|u| barred[colours.get(u)] = v);
        let class = barred[1..].iter().position(|&u| u != v).unwrap_or_else(|| {
            barred.push(v);
            classes.push(Vec::new());
            classes.len() - 1
        });
        classes[class].push(v);
        colours.set(v, class + 1);
    }
    classes.iter().for_each(|class| visit(class));
}

/// The graph on the distinct vertices of `order`, in which `order[i]` has become vertex `i`.
pub fn subgraph(graph: &Graph, order: &[u32]) -> Graph {
    if graph.as_bits().is_some() {
        return Graph::from_bits(graph.induced(&Vec::from_iter(order.iter().map(|&v| v as usize))));
    }
    let mut vertices = order.to_vec();
    vertices.sort_unstable();
    let mut places = Labels::new(graph, &vertices);
    zip(order, 1..).for_each(|(&v, place)| places.set(v, place));
    let places = &places;
    let edges = order.iter().enumerate().flat_map(|(i, &v)| {
        earlier_neighbours(graph, v).filter_map(move |u| Some((i, places.get(u).checked_sub(1)?)))
    });
    Graph::from_edges(order.len(), edges)
}

/// A number for each vertex, which is 0 until it is set. Only some vertices can be set, and if
/// they are few, the others take no room.
struct Labels<'a> {
    few: Option<&'a [u32]>,
    numbers: Vec<u32>,
}

impl<'a> Labels<'a> {
    fn new(graph: &Graph, vertices: &'a [u32]) -> Self {
        let few = Some(vertices).filter(|few| 1024 * few.len() < graph.order());
        let numbers = vec![0; few.map_or(graph.order(), |few| few.len() + 1)];
        Self { few, numbers }
    }

    fn slot(&self, v: u32) -> usize {
        self.few
            .map_or(v as usize, |few| few.binary_search(&v).unwrap_or(few.len()))
    }

    fn get(&self, v: usize) -> usize {
        self.numbers[self.slot(v as u32)] as usize
    }

    fn set(&mut self, v: u32, number: usize) {
        let slot = self.slot(v);
        self.numbers[slot] = number as u32;
    }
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
