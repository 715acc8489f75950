//! Greedy colourings of a set of vertices, which is listed ascending.

use planted_model::{BitMatrix, Graph, bits};

/// Gives each of `vertices` in turn the first colour that no neighbour has, and visits the classes.
pub(super) fn colour_classes(graph: &Graph, vertices: &[u32], visit: impl FnMut(&[u32])) {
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
        bits::insert(uncoloured, v as usize);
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
    let mut colours = Colours::new(graph, vertices);
    let mut classes: Vec<Vec<u32>> = Vec::new();
    // For each colour, counted from 1, the last vertex that saw it on a neighbour.
    let mut barred = vec![0];
    for &v in vertices {
        graph
            .earlier_neighbors(v as usize)
            .for_each(|u| barred[colours.get(u)] = v);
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

/// A colour for each vertex, which is 0 until it is set. Only some vertices can be set, and if
/// they are few, the others take no room.
struct Colours<'a> {
    few: Option<&'a [u32]>,
    numbers: Vec<u32>,
}

impl<'a> Colours<'a> {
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
