//! A subgraph that holds a subproblem's candidates, numbered from 0, as bits or as lists.

use std::borrow::Cow;

use planted_model::bits::{self, accelerated};
use planted_model::{Bipartite, BitMatrix};

/// A subgraph is kept as bits if at least one pair in this many is an edge.
const DENSE_ONE_IN: usize = 64;
/// A step along a list costs about as much as this many words of bits.
const WORDS_PER_STEP: usize = 4;

pub(super) struct Frame<'a> {
    /// The input's vertex for each number, ascending.
    pub vertices: [Vec<u32>; 2],
    edges: Edges<'a>,
}

enum Edges<'a> {
    Bits([BitMatrix; 2]),
    Lists(Cow<'a, Bipartite>),
}

/// What a search reuses from node to node.
#[derive(Default)]
pub(super) struct Scratch {
    /// Numbers for the vertices of a side.
    places: Vec<u32>,
    counts: Vec<u32>,
    highest_count: u32,
    /// The work done since it was last taken.
    pub work: u64,
}

impl<'a> Frame<'a> {
    pub(super) fn whole(graph: &'a Bipartite) -> Self {
        let sizes = [graph.left(), graph.right()];
        // Each branch of a root follows its paths of two edges, or compares its row with the others.
        let squares =
            |side: usize| (0..sizes[side]).map(move |v| graph.neighbors(side, v).len().pow(2));
        let (paths, pairs) = (
            squares(0).chain(squares(1)).sum::<usize>(),
            sizes[0] * sizes[1],
        );
        let is_sparse = pairs > DENSE_ONE_IN * graph.edge_count()
            || (pairs / 64).saturating_mul(sizes[0] + sizes[1]) > WORDS_PER_STEP * paths;
        let edges = match is_sparse {
            true => Edges::Lists(Cow::Borrowed(graph)),
            false => Edges::bits(sizes, graph.edges()),
        };
        let vertices = sizes.map(|size| (0..size as u32).collect());
        Self { vertices, edges }
    }

    pub(super) fn everything(&self) -> [Vec<u64>; 2] {
        (self.vertices.each_ref()).map(|side| bits::set_of(side.len(), 0..side.len()))
    }

    /// About how many 32-bit numbers it holds.
    pub(super) fn size(&self) -> usize {
        let [left, right] = self.vertices.each_ref().map(Vec::len);
        3 * (left + right)
            + match &self.edges {
                Edges::Bits(_) => left * right / 16,
                Edges::Lists(graph) => 2 * graph.edge_count(),
            }
    }

    /// Those of the other side's `targets` that are joined to `v`.
    pub(super) fn joined(&self, side: usize, v: usize, targets: &[u64]) -> Vec<u64> {
        match &self.edges {
            Edges::Bits(rows) => rows[side]
                .row(v)
                .iter()
                .zip(targets)
                .map(|(a, b)| a & b)
                .collect(),
            Edges::Lists(graph) => {
                bits::set_of(64 * targets.len(), listed(graph, side, v, targets))
            }
        }
    }

    /// For each of `members`, how many of the other side's `targets` it is joined to.
    pub(super) fn degrees(
        &self,
        side: usize,
        members: &[u64],
        targets: &[u64],
        scratch: &mut Scratch,
    ) -> Vec<u32> {
        accelerated(
            #[inline(always)]
            || {
                let mut degrees = Vec::with_capacity(bits::count(members));
                match &self.edges {
                    Edges::Bits(rows) => {
                        for v in bits::ones(members) {
                            degrees.push(bits::common(rows[side].row(v), targets) as u32);
                        }
                        scratch.work += (50 + degrees.len() * (6 + targets.len() / 2)) as u64;
                    }
                    Edges::Lists(graph) => {
                        for v in bits::ones(members) {
                            degrees.push(listed(graph, side, v, targets).count() as u32);
                            scratch.work += 8 + graph.neighbors(side, v).len() as u64;
                        }
                    }
                }
                degrees
            },
        )
    }

    /// The `members` that are joined to at least `least` of the `targets`, in any order, and their
    /// degrees there.
    pub(super) fn supports(
        &self,
        side: usize,
        members: &[u64],
        targets: &[u64],
        least: u32,
        scratch: &mut Scratch,
    ) -> (Vec<u32>, Vec<u32>) {
        let (Edges::Lists(graph), 1..) = (&self.edges, least) else {
            let mut degrees = self.degrees(side, members, targets, scratch);
            let (mut vertices, mut kept) = (vec![0; degrees.len()], 0);
            for (place, v) in bits::ones(members).enumerate() {
                (vertices[kept], degrees[kept]) = (v as u32, degrees[place]);
                kept += usize::from(degrees[kept] >= least);
            }
            vertices.truncate(kept);
            degrees.truncate(kept);
            return (vertices, degrees);
        };
        // Counts begin above all the earlier ones, which saves clearing them.
        if scratch
            .highest_count
            .checked_add(64 * targets.len() as u32 + least)
            .is_none()
        {
            (scratch.counts, scratch.highest_count) = (Vec::new(), 0);
        }
        let (counts, zero) = (&mut scratch.counts, scratch.highest_count);
        counts.resize(counts.len().max(self.vertices[side].len()), 0);
        let (enough, mut met) = (zero + least, Vec::new());
        let counts = &mut counts[..];
        for u in bits::ones(targets) {
            let list = graph.neighbors(1 - side, u);
            for &v in list {
                let count = counts[v as usize].max(zero) + 1;
                counts[v as usize] = count;
                if count == enough && bits::contains(members, v as usize) {
                    met.push(v);
                }
            }
            scratch.highest_count += 1;
            scratch.work += 20 + list.len() as u64;
        }
        let degrees = met.iter().map(|&v| counts[v as usize] - zero).collect();
        (met, degrees)
    }

    /// Whether the `kept` vertices are few enough to be worth a frame of their own.
    pub(super) fn is_loose(&self, kept: &[Vec<u64>; 2]) -> bool {
        let words = kept.each_ref().map(|set| bits::count(set).div_ceil(64));
        let shrinks = |side: usize| kept[side].len() > 2 && 2 * words[side] <= kept[side].len();
        matches!(self.edges, Edges::Lists(_)) || shrinks(0) || shrinks(1)
    }

    /// The frame of the `kept` vertices.
    pub(super) fn restricted(&self, kept: &[Vec<u64>; 2], scratch: &mut Scratch) -> Self {
        let numbers = kept.each_ref().map(|set| Vec::from_iter(bits::ones(set)));
        let sizes = numbers.each_ref().map(Vec::len);
        let edges = match &self.edges {
            Edges::Bits(rows) => {
                // Picking columns is picking rows of the transpose, which moves whole words.
                let first = usize::from(sizes[1] * kept[0].len() < sizes[0] * kept[1].len());
                let second = picked(
                    &picked(&rows[first], &numbers[first]).transpose(),
                    &numbers[1 - first],
                );
                scratch.work += (500
                    + 5 * (64 + sizes[first]) * (kept[1 - first].len() + sizes[1 - first] / 64))
                    as u64;
                let mut rows = [second.transpose(), second];
                rows.rotate_left(first);
                Edges::Bits(rows)
            }
            Edges::Lists(graph) => {
                let length = |side: usize| {
                    numbers[side]
                        .iter()
                        .map(|&v| graph.neighbors(side, v).len())
                        .sum::<usize>()
                };
                let side = usize::from(length(1) < length(0));
                let places = &mut scratch.places;
                places.resize(places.len().max(self.vertices[1 - side].len()), 0);
                (0..)
                    .zip(&numbers[1 - side])
                    .for_each(|(place, &u)| places[u] = place);
                let mut pairs = Vec::new();
                for (i, &v) in numbers[side].iter().enumerate() {
                    for u in listed(graph, side, v, &kept[1 - side]) {
                        let j = places[u] as usize;
                        pairs.push(if side == 0 { (i, j) } else { (j, i) });
                    }
                    scratch.work += 20 + 2 * graph.neighbors(side, v).len() as u64;
                }
                scratch.work += 500 + 6 * pairs.len() as u64;
                match sizes[0] * sizes[1] > DENSE_ONE_IN * pairs.len() {
                    true => Edges::Lists(Cow::Owned(
                        Bipartite::try_from_edges(sizes[0], sizes[1], pairs)
                            .expect("every end is a vertex"),
                    )),
                    false => Edges::bits(sizes, pairs.into_iter()),
                }
            }
        };
        let named = |side: usize| {
            numbers[side]
                .iter()
                .map(|&v| self.vertices[side][v])
                .collect()
        };
        Self {
            vertices: [named(0), named(1)],
            edges,
        }
    }
}

impl Edges<'_> {
    fn bits([left, right]: [usize; 2], edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut sides = [BitMatrix::new(left, right), BitMatrix::new(right, left)];
        for (l, r) in edges {
            sides[0].set(l, r);
            sides[1].set(r, l);
        }
        Self::Bits(sides)
    }
}

#[inline(always)]
fn listed(
    graph: &Bipartite,
    side: usize,
    v: usize,
    targets: &[u64],
) -> impl Iterator<Item = usize> {
    let neighbours = graph.neighbors(side, v).iter().map(|&u| u as usize);
    neighbours.filter(|&u| bits::contains(targets, u))
}

fn picked(matrix: &BitMatrix, rows: &[usize]) -> BitMatrix {
    let mut picked = BitMatrix::new(rows.len(), matrix.cols());
    for (i, &row) in rows.iter().enumerate() {
        picked.row_mut(i).copy_from_slice(matrix.row(row));
    }
    picked
}
