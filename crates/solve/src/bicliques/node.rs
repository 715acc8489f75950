//! A subproblem of the biclique tree. Side 0 is the left and side 1 the right.

use std::sync::Arc;

use planted_model::{Bipartite, bits};

use super::frame::{Frame, Scratch};

/// Beyond a few copies of the input, waiting subproblems may hold this many 32-bit numbers.
const SPARE_ROOM: usize = 1 << 25;

/// Find the biclique with the most edges that has the taken vertices, any of the candidates, and
/// at least the minimum on each side. Everything on one side is joined to the other side's taken.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    frame: Arc<Frame<'a>>,
    /// The candidates, as bits in the frame's numbering.
    candidates: [Vec<u64>; 2],
    taken: [Vec<u32>; 2],
    minimum: [usize; 2],
    /// How many more numbers the subproblems that wait for this one may hold.
    room: usize,
}

/// The answers that have the vertex of a branch.
pub(super) enum Child<'a> {
    /// A `Reduce` step would close it.
    Hopeless,
    /// It may lack candidates that its `Reduce` step would drop.
    Open(Node<'a>),
    TooDeep,
}

/// For each side, how many of the other side's candidates each candidate is joined to.
pub(super) type Degrees = [Vec<u32>; 2];

impl<'a> Node<'a> {
    /// The whole problem, with at least `minimum` vertices, and at least one, on each side.
    pub(crate) fn root(graph: &'a Bipartite, minimum: [usize; 2]) -> Self {
        let frame = Frame::whole(graph);
        Self {
            room: SPARE_ROOM + 16 * (graph.left() + graph.right() + graph.edge_count()),
            candidates: frame.everything(),
            frame: Arc::new(frame),
            taken: Default::default(),
            minimum: minimum.map(|least| least.max(1)),
        }
    }

    pub(super) fn minimum(&self) -> [usize; 2] {
        self.minimum
    }

    /// The answers with at least `count` vertices on `side`.
    pub(super) fn with_at_least(&self, side: usize, count: usize) -> Self {
        let mut node = self.clone();
        node.minimum[side] = count.max(self.minimum[side]);
        node
    }

    pub(super) fn admits(&self, shape: [usize; 2]) -> bool {
        shape[0] >= self.minimum[0] && shape[1] >= self.minimum[1]
    }

    pub(super) fn taken_counts(&self) -> [usize; 2] {
        self.taken.each_ref().map(Vec::len)
    }

    /// The number of candidates.
    pub(super) fn order(&self) -> usize {
        self.candidates.iter().map(|set| bits::count(set)).sum()
    }

    /// The taken vertices, with all the candidates of `side`.
    pub(super) fn star(&self, side: usize) -> [Vec<u32>; 2] {
        let mut sides = self.taken.clone();
        sides[side].extend(self.candidates(side));
        sides
    }

    /// The candidates of `side`, the lowest degree first: taking one of those leaves little, and
    /// leaving them out lets the next reduction bite.
    pub(super) fn by_degree(&self, side: usize, degrees: &Degrees) -> Vec<u32> {
        let key = |(&degree, v)| u64::from(degree) << 32 | u64::from(v);
        let mut ranked = Vec::from_iter(degrees[side].iter().zip(self.candidates(side)).map(key));
        ranked.sort_unstable();
        ranked.into_iter().map(|key| key as u32).collect()
    }

    /// The vertices of `side` that the biclique may have, ascending.
    fn candidates(&self, side: usize) -> impl Iterator<Item = u32> {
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

    /// Drops a candidate, and returns its number in the frame.
    pub(super) fn remove(&mut self, side: usize, vertex: u32) -> usize {
        let v = self.frame.vertices[side].partition_point(|&other| other < vertex);
        bits::remove(&mut self.candidates[side], v);
        v
    }

    /// The `Left` or `Right` step: returns the child with the candidate `vertex`, and becomes the
    /// one without. Most children fail on the degrees of this side alone, and are never built.
    pub(super) fn branch(
        &mut self,
        side: usize,
        vertex: u32,
        floor: usize,
        scratch: &mut Scratch,
    ) -> Child<'a> {
        let v = self.remove(side, vertex);
        let others = self.frame.joined(side, v, &self.candidates[1 - side]);
        let (own_taken, others_taken) = (self.taken[side].len() + 1, self.taken[1 - side].len());
        let (most_own, most_others) = (
            own_taken + bits::count(&self.candidates[side]),
            bits::count(&others),
        );
        let needed = (floor / most_own + 1)
            .max(self.minimum[1 - side])
            .saturating_sub(others_taken);
        if most_others < needed {
            return Child::Hopeless;
        }
        let (vertices, degrees) = self.frame.supports(
            side,
            &self.candidates[side],
            &others,
            needed as u32,
            scratch,
        );
        let mut at_least = at_least(&degrees, most_others);
        at_least.iter_mut().for_each(|count| *count += own_taken);
        let fits = |&degree: &usize| {
            let (own, others) = (at_least[degree], others_taken + degree);
            own * others > floor && own >= self.minimum[side] && others >= self.minimum[1 - side]
        };
        let Some(least) = (needed..at_least.len()).find(fits) else {
            return Child::Hopeless;
        };
        let kept = vertices
            .iter()
            .zip(&degrees)
            .filter(|(_, degree)| **degree as usize >= least);
        let own = bits::set_of(
            64 * self.candidates[side].len(),
            kept.map(|(&v, _)| v as usize),
        );
        let mut with = Self {
            frame: Arc::clone(&self.frame),
            candidates: if side == 0 {
                [own, others]
            } else {
                [others, own]
            },
            taken: self.taken.clone(),
            ..*self
        };
        with.taken[side].push(vertex);
        let size = |side: usize| self.taken[side].len() + 2 * self.candidates[side].len();
        let mut held = size(0) + size(1);
        if self.frame.is_loose(&with.candidates) {
            with.frame = Arc::new(self.frame.restricted(&with.candidates, scratch));
            with.candidates = with.frame.everything();
            held += with.frame.size();
        }
        match self.room.checked_sub(held) {
            Some(room) => Child::Open(Self { room, ..with }),
            None => Child::TooDeep,
        }
    }

    /// The `Reduce` step, for bicliques of more than `floor` edges. Until nothing changes, it takes
    /// the candidates that are joined to all the others, and drops those with too few neighbours
    /// for any such shape. Returns the degrees then left, or `None` if there is no such shape.
    pub(super) fn reduce(&mut self, floor: usize, scratch: &mut Scratch) -> Option<Degrees> {
        loop {
            let degrees = [0, 1].map(|side| {
                self.frame.degrees(
                    side,
                    &self.candidates[side],
                    &self.candidates[1 - side],
                    scratch,
                )
            });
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

    /// For each number of left vertices, the most right ones that the degrees allow, where both
    /// reach the minimum: i by j candidates need i of degree j on the left, and j of degree i.
    fn shapes(&self, degrees: &Degrees) -> impl Iterator<Item = [usize; 2]> + use<'_, 'a> {
        let [left, right] = [0, 1].map(|side| at_least(&degrees[side], degrees[1 - side].len()));
        let mut j = degrees[1].len();
        let shapes = (0..=degrees[0].len()).map(move |i| {
            while left[j] < i || right[i] < j {
                j -= 1;
            }
            [self.taken[0].len() + i, self.taken[1].len() + j]
        });
        shapes.filter(|&shape| self.admits(shape))
    }
}

/// For each number up to `most`, how many of `degrees` reach it.
fn at_least(degrees: &[u32], most: usize) -> Vec<usize> {
    let mut counts = vec![0; most + 1];
    degrees
        .iter()
        .for_each(|&degree| counts[degree as usize] += 1);
    (1..=most)
        .rev()
        .for_each(|degree| counts[degree - 1] += counts[degree]);
    counts
}
