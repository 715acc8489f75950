//! A subproblem of the biclique tree. Side 0 is the left and side 1 the right.

use std::borrow::Cow;
use std::sync::Arc;

use planted_model::{Bipartite, BitMatrix, bits};

/// Beyond a few copies of the input, waiting subproblems may hold this many 32-bit numbers.
const SPARE_ROOM: usize = 1 << 25;
/// A subgraph is kept as bits if at least one pair in this many is an edge.
const DENSE_ONE_IN: usize = 64;

/// Find the biclique with the most edges that has the taken vertices, any of the candidates, and
/// at least the minimum on each side. Everything on one side is joined to the other side's taken.
#[derive(Clone)]
pub(in crate::graph) struct Node<'a> {
    frame: Arc<Frame<'a>>,
    /// The candidates, as bits in the frame's numbering.
    candidates: [Vec<u64>; 2],
    taken: [Vec<u32>; 2],
    minimum: [usize; 2],
    /// How many more numbers the subproblems that wait for this one may hold.
    room: usize,
}

/// A subgraph that holds the candidates, numbered from 0.
struct Frame<'a> {
    /// The input's vertex for each number, ascending.
    vertices: [Vec<u32>; 2],
    edges: Edges<'a>,
}

enum Edges<'a> {
    Bits([BitMatrix; 2]),
    Lists(Cow<'a, Bipartite>),
}

/// For each side, how many of the other side's candidates each candidate is joined to.
pub(super) type Degrees = [Vec<u32>; 2];

impl<'a> Node<'a> {
    /// The whole problem, with at least `minimum` vertices, and at least one, on each side.
    pub(in crate::graph) fn root(graph: &'a Bipartite, minimum: [usize; 2]) -> Self {
        let sizes = [graph.left(), graph.right()];
        let vertices = sizes.map(|size| (0..size as u32).collect());
        let edges = Edges::new(sizes, graph.edge_count(), graph.edges(), || {
            Cow::Borrowed(graph)
        });
        let frame = Frame { vertices, edges };
        Self {
            room: SPARE_ROOM + 16 * (sizes[0] + sizes[1] + graph.edge_count()),
            candidates: frame.everything(),
            frame: Arc::new(frame),
            taken: Default::default(),
            minimum: minimum.map(|least| least.max(1)),
        }
    }

    /// The vertices of `side` that the biclique must have.
    pub(super) fn taken(&self, side: usize) -> &[u32] {
        &self.taken[side]
    }

    /// The vertices of `side` that it may have, ascending.
    pub(super) fn candidates(&self, side: usize) -> impl Iterator<Item = u32> {
        bits::ones(&self.candidates[side]).map(move |v| self.frame.vertices[side][v])
    }

    /// The taken vertices and the candidates of each side, ascending: a `Spectral` step's items.
    pub(super) fn items(&self) -> [Vec<usize>; 2] {
        [0, 1].map(|side| {
            let vertices = self
                .candidates(side)
                .chain(self.taken[side].iter().copied());
            let mut items: Vec<_> = vertices.map(|v| v as usize).collect();
            items.sort();
            items
        })
    }

    /// The `Left` or `Right` step: the biclique has `vertex` of `side`, or it does not. The first
    /// child may keep candidates with no neighbours, which its `Reduce` step then drops.
    pub(super) fn branch(mut self, side: usize, vertex: u32) -> Option<[Self; 2]> {
        let v = self.frame.vertices[side].binary_search(&vertex).ok()?;
        if !self.is_candidate(side, v as u32) {
            return None;
        }
        bits::remove(&mut self.candidates[side], v);
        let mut with = match &self.frame.edges {
            Edges::Bits(rows) => {
                let mut with = self.clone();
                bits::intersect(&mut with.candidates[1 - side], rows[side].row(v));
                with
            }
            Edges::Lists(graph) => self.around(graph, side, v as u32),
        };
        let size = |side: usize| self.taken[side].len() + 2 * self.candidates[side].len();
        with.room = with.room.checked_sub(size(0) + size(1))?;
        with.taken[side].push(vertex);
        Some([with, self])
    }

    /// Keeps the neighbours of `v` on the other side, in a frame of their own.
    fn around(&self, graph: &Bipartite, side: usize, v: u32) -> Self {
        let joined = |side: usize, v: u32| {
            let neighbours = graph.neighbors(side, v as usize).iter().copied();
            neighbours.filter(move |&u| self.is_candidate(1 - side, u))
        };
        let other: Vec<_> = joined(side, v).collect();
        let pairs = other.iter().enumerate();
        let pairs: Vec<_> = pairs
            .flat_map(|(j, &u)| joined(1 - side, u).map(move |w| (w, j)))
            .collect();
        // Until the other side has a vertex, each one on this side needs a neighbour there.
        let mut own: Vec<_> = match self.taken[1 - side].is_empty() {
            true => pairs.iter().map(|pair| pair.0).collect(),
            false => bits::ones(&self.candidates[side])
                .map(|w| w as u32)
                .collect(),
        };
        own.sort();
        own.dedup();
        let edges = pairs.iter().map(|&(w, j)| {
            let i = own.partition_point(|&earlier| earlier < w);
            if side == 0 { (i, j) } else { (j, i) }
        });
        let kept = if side == 0 {
            [&own, &other]
        } else {
            [&other, &own]
        };
        let sizes = kept.map(Vec::len);
        let lists = || Cow::Owned(Bipartite::from_edges(sizes[0], sizes[1], edges.clone()));
        let edges = Edges::new(sizes, pairs.len(), edges.clone(), lists);
        let named = |s: usize| {
            kept[s]
                .iter()
                .map(move |&w| self.frame.vertices[s][w as usize])
        };
        let frame = Frame {
            vertices: [0, 1].map(|s| named(s).collect()),
            edges,
        };
        Self {
            candidates: frame.everything(),
            frame: Arc::new(frame),
            taken: self.taken.clone(),
            room: self
                .room
                .saturating_sub(3 * (sizes[0] + sizes[1]) + 4 * pairs.len()),
            ..*self
        }
    }

    /// The `Reduce` step, for bicliques of more than `floor` edges. Until nothing changes, it takes
    /// the candidates that are joined to all the others, and drops those with too few neighbours
    /// for any such shape. Returns the degrees then left, or `None` if there is no such shape.
    pub(super) fn reduce(&mut self, floor: usize) -> Option<Degrees> {
        loop {
            let degrees = self.degrees();
            let shapes = self.shapes(&degrees);
            let largest = shapes
                .filter(|[left, right]| left * right > floor)
                .reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])?;
            let needed = [0, 1].map(|side| {
                let others = (floor / largest[side] + 1).max(self.minimum[1 - side]);
                others.saturating_sub(self.taken[1 - side].len())
            });
            let mut changed = false;
            for side in 0..2 {
                let before = self.candidates[side].clone();
                for (v, &degree) in bits::ones(&before).zip(&degrees[side]) {
                    if degree as usize == degrees[1 - side].len() {
                        self.taken[side].push(self.frame.vertices[side][v]);
                    } else if degree as usize >= needed[side] {
                        continue;
                    }
                    bits::remove(&mut self.candidates[side], v);
                    changed = true;
                }
            }
            if !changed {
                return Some(degrees);
            }
        }
    }

    fn degrees(&self) -> Degrees {
        [0, 1].map(|side| {
            let members = bits::ones(&self.candidates[side]);
            match &self.frame.edges {
                Edges::Bits(rows) => count_within(
                    &rows[side],
                    &self.candidates[side],
                    &self.candidates[1 - side],
                ),
                Edges::Lists(graph) => members
                    .map(|v| graph.neighbors(side, v).iter())
                    .map(|list| list.filter(|&&u| self.is_candidate(1 - side, u)).count() as u32)
                    .collect(),
            }
        })
    }

    /// For each number of left vertices, the most right ones that the degrees allow, where both
    /// reach the minimum: i by j candidates need i of degree j on the left, and j of degree i.
    fn shapes(&self, degrees: &Degrees) -> impl Iterator<Item = [usize; 2]> + use<'_, 'a> {
        let [left, right] = [0, 1].map(|side| {
            let mut at_least = vec![0; degrees[1 - side].len() + 1];
            degrees[side]
                .iter()
                .for_each(|&d| at_least[d as usize] += 1);
            for d in (1..at_least.len()).rev() {
                at_least[d - 1] += at_least[d];
            }
            at_least
        });
        let mut j = degrees[1].len();
        let shapes = (0..=degrees[0].len()).map(move |i| {
            while left[j] < i || right[i] < j {
                j -= 1;
            }
            [self.taken[0].len() + i, self.taken[1].len() + j]
        });
        shapes.filter(|shape| shape[0] >= self.minimum[0] && shape[1] >= self.minimum[1])
    }

    fn is_candidate(&self, side: usize, v: u32) -> bool {
        bits::contains(&self.candidates[side], v as usize)
    }
}

impl<'a> Edges<'a> {
    /// Bits for the `count` `edges` between sides of these sizes if they are dense, else `lists`.
    fn new(
        [left, right]: [usize; 2],
        count: usize,
        edges: impl Iterator<Item = (usize, usize)>,
        lists: impl FnOnce() -> Cow<'a, Bipartite>,
    ) -> Self {
        if left * right > DENSE_ONE_IN * count {
            return Self::Lists(lists());
        }
        let mut sides = [BitMatrix::new(left, right), BitMatrix::new(right, left)];
        for (l, r) in edges {
            sides[0].set(l, r);
            sides[1].set(r, l);
        }
        Self::Bits(sides)
    }
}

impl Frame<'_> {
    fn everything(&self) -> [Vec<u64>; 2] {
        self.vertices
            .each_ref()
            .map(|side| bits::set_of(side.len(), 0..side.len()))
    }
}

/// For each of `members`, the ones of its row that are in `targets`.
fn count_within(rows: &BitMatrix, members: &[u64], targets: &[u64]) -> Vec<u32> {
    bits::accelerated(
        #[inline(always)]
        || {
            let mut counts = Vec::with_capacity(bits::count(members));
            for v in bits::ones(members) {
                counts.push(bits::common(rows.row(v), targets) as u32);
            }
            counts
        },
    )
}
