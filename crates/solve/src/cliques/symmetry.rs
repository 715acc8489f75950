//! Symmetries of a graph, by colour refinement and by singling out vertices (McKay 1981).
//!
//! Colours are hashes, so equal ones prove nothing, and every symmetry is tested edge by edge.

use planted_certify::check::Orbit;
use planted_model::Graph;

/// The most refinements of one search for an orbit.
const REFINEMENTS: usize = 200;

/// An orbit of several vertices with few neighbours, if most vertices may have one. Returns its
/// members too.
pub(super) fn orbit(graph: &Graph) -> Option<(Orbit, Vec<bool>)> {
    let order = graph.order();
    let mut refiner = Refiner::new(graph);
    let colours = refiner.refined(Vec::from_iter((0..order).map(|v| mixed(graph.weight(v)))));
    let ranked = by_colour(&colours);
    let cells = ranked.chunk_by(|&a, &b| colours[a] == colours[b]);
    let cells = cells.filter(|cell| cell.len() > 1);
    if 2 * cells.clone().map(<[_]>::len).sum::<usize>() < order {
        return None;
    }
    let cell = cells.min_by_key(|cell| (graph.degree(cell[0]), order - cell.len()))?;
    let singled = refiner.singled(&colours, cell[0]);
    let (mut symmetries, mut members) = (Vec::new(), vec![false; order]);
    members[cell[0]] = true;
    for &other in cell {
        if members[other] || refiner.left == 0 {
            continue;
        }
        let image = refiner.singled(&colours, other);
        if let Some(symmetry) = refiner.matching(&singled, &image) {
            symmetries.push(symmetry);
            close(&mut members, &symmetries);
        }
    }
    let vertex = cell[0] as u32;
    (!symmetries.is_empty()).then_some((Orbit { vertex, symmetries }, members))
}

/// Adds the images of the members, and theirs.
fn close(members: &mut [bool], symmetries: &[Vec<u32>]) {
    let mut unseen = Vec::from_iter((0..members.len()).filter(|&v| members[v]));
    while let Some(v) = unseen.pop() {
        for image in symmetries.iter().map(|images| images[v] as usize) {
            if !std::mem::replace(&mut members[image], true) {
                unseen.push(image);
            }
        }
    }
}

struct Refiner<'a> {
    graph: &'a Graph,
    /// Each vertex's neighbours or, if they are fewer on the whole, its non-neighbours.
    lists: Vec<Vec<u32>>,
    are_neighbours: bool,
    /// The refinements that are still allowed.
    left: usize,
}

impl<'a> Refiner<'a> {
    fn new(graph: &'a Graph) -> Self {
        let are_neighbours = 4 * graph.edge_count() < graph.order().pow(2);
        let lists = |graph: &Graph| {
            let list = |v| graph.neighbors(v).map(|u| u as u32).collect();
            (0..graph.order()).map(list).collect()
        };
        Self {
            lists: if are_neighbours {
                lists(graph)
            } else {
                lists(&graph.complement())
            },
            graph,
            are_neighbours,
            left: REFINEMENTS,
        }
    }

    /// Tells vertices apart by the colours in their lists, for as long as that gains.
    fn refined(&mut self, mut colours: Vec<u64>) -> Vec<u64> {
        self.left = self.left.saturating_sub(1);
        let mut cells = 0;
        loop {
            let recolour = |(list, &own): (&Vec<u32>, &u64)| {
                let around = list.iter().map(|&u| colours[u as usize]);
                mixed(around.fold(mixed(own), u64::wrapping_add))
            };
            colours = self.lists.iter().zip(&colours).map(recolour).collect();
            let mut distinct = colours.clone();
            distinct.sort_unstable();
            distinct.dedup();
            if std::mem::replace(&mut cells, distinct.len()) >= cells || cells == colours.len() {
                return colours;
            }
        }
    }

    fn singled(&mut self, colours: &[u64], v: usize) -> Vec<u64> {
        let mut colours = colours.to_vec();
        colours[v] = mixed(!colours[v]);
        self.refined(colours)
    }

    /// A symmetry that takes each vertex to one whose colour in `to` is its own in `from`.
    fn matching(&mut self, from: &[u64], to: &[u64]) -> Option<Vec<u32>> {
        let (sources, targets) = (by_colour(from), by_colour(to));
        let mut images = vec![0; from.len()];
        for (&v, &image) in sources.iter().zip(&targets) {
            if from[v] != to[image] {
                return None;
            }
            images[v] = image as u32;
        }
        if self.is_symmetry(&images) {
            return Some(images);
        }
        let cells = sources.chunk_by(|&a, &b| from[a] == from[b]);
        let v = cells
            .filter(|cell| cell.len() > 1)
            .max_by_key(|cell| cell.len())?[0];
        let singled = self.singled(from, v);
        for image in (0..to.len()).filter(|&image| to[image] == from[v]) {
            if self.left == 0 {
                break;
            }
            let image = self.singled(to, image);
            if let Some(symmetry) = self.matching(&singled, &image) {
                return Some(symmetry);
            }
        }
        None
    }

    fn is_symmetry(&self, images: &[u32]) -> bool {
        self.lists.iter().enumerate().all(|(v, list)| {
            let image = images[v] as usize;
            let keeps = |&u: &u32| {
                self.graph.has_edge(image, images[u as usize] as usize) == self.are_neighbours
            };
            self.graph.weight(v) == self.graph.weight(image) && list.iter().all(keeps)
        })
    }
}

fn by_colour(colours: &[u64]) -> Vec<usize> {
    let mut vertices = Vec::from_iter(0..colours.len());
    vertices.sort_by_key(|&v| colours[v]);
    vertices
}

/// Spreads every bit of `x` over the whole word.
fn mixed(x: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let scramble = |x: u64| (x ^ x >> 31).wrapping_add(1).wrapping_mul(ODD);
    scramble(scramble(scramble(x)))
}
