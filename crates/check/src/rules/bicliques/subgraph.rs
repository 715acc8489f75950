//! A part of a bipartite graph, in a form that is quick to count in whether it is dense or sparse.

use planted_model::{Bipartite, bits};

/// One side of the part, with its vertices numbered from 0.
#[derive(Default)]
pub(super) struct Side {
    /// The input's vertex for each number, ascending.
    pub(super) names: Vec<u32>,
    /// Where each vertex's words end.
    ends: Vec<usize>,
    /// Each vertex's neighbours as bits: the words that are not 0, with their positions.
    words: Vec<(usize, u64)>,
}

impl Side {
    /// Both sides of a whole graph.
    pub(super) fn of_graph(graph: &Bipartite) -> [Self; 2] {
        [(0, graph.left()), (1, graph.right())].map(|(side, size)| {
            let mut this = Self::default();
            for v in 0..size {
                this.push(
                    v as u32,
                    graph.neighbors(side, v).iter().map(|&u| u as usize),
                );
            }
            this
        })
    }

    /// Both sides, with only the `kept` vertices, numbered anew.
    pub(super) fn restricted(sides: &[Self; 2], kept: &[Vec<u64>; 2]) -> [Self; 2] {
        [0, 1].map(|side| {
            let (old, others) = (&sides[side], &kept[1 - side]);
            let mut total = 0;
            let before = Vec::from_iter(others.iter().map(|&word| {
                total += word.count_ones() as usize;
                total - word.count_ones() as usize
            }));
            let number =
                |at: usize, bit: usize| before[at] + bits::count(&[others[at] & ((1 << bit) - 1)]);
            let (mut this, mut neighbours) = (Self::default(), Vec::new());
            for v in bits::ones(&kept[side]) {
                for &(at, word) in old.row(v) {
                    neighbours.extend(bits::ones(&[word & others[at]]).map(|bit| number(at, bit)));
                }
                this.push(old.names[v], neighbours.drain(..));
            }
            this
        })
    }

    fn push(&mut self, name: u32, ascending_neighbours: impl Iterator<Item = usize>) {
        let start = self.words.len();
        for u in ascending_neighbours {
            match self.words[start..].last_mut() {
                Some((at, word)) if *at == u / 64 => *word |= 1 << (u % 64),
                _ => self.words.push((u / 64, 1 << (u % 64))),
            }
        }
        self.names.push(name);
        self.ends.push(self.words.len());
    }

    #[inline(always)]
    fn row(&self, v: usize) -> &[(usize, u64)] {
        &self.words[if v == 0 { 0 } else { self.ends[v - 1] }..self.ends[v]]
    }

    /// The set of all its vertices.
    pub(super) fn everything(&self) -> Vec<u64> {
        bits::set_of(self.names.len(), 0..self.names.len())
    }

    /// Those of the other side's `targets` that are joined to any of `vertices`.
    pub(super) fn reached(
        &self,
        vertices: impl IntoIterator<Item = usize>,
        targets: &[u64],
    ) -> Vec<u64> {
        let mut reached = vec![0; targets.len()];
        for v in vertices {
            self.row(v)
                .iter()
                .for_each(|&(at, word)| reached[at] |= word & targets[at]);
        }
        reached
    }

    /// For each of `members`, how many of the other side's `targets` it is joined to.
    pub(super) fn degrees(&self, members: &[u64], targets: &[u64]) -> Vec<usize> {
        bits::accelerated(
            #[inline(always)]
            || {
                let mut degrees = Vec::with_capacity(bits::count(members));
                for v in bits::ones(members) {
                    let mut degree = 0;
                    for &(at, word) in self.row(v) {
                        degree += (word & targets[at]).count_ones() as usize;
                    }
                    degrees.push(degree);
                }
                degrees
            },
        )
    }

    pub(super) fn bytes(&self) -> usize {
        12 * self.names.len() + 16 * self.words.len()
    }
}
