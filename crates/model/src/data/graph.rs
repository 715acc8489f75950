//! Simple undirected graphs.

use rayon::iter::Either;
use rustc_hash::FxHashMap;

use super::bits::{self, BitMatrix};
use super::lists::Lists;
use super::weights::Weights;
use crate::error::ProblemError;
use crate::limits;

/// Graphs with at most this many vertices always take bit rows, which then fill 2 MiB at most.
const ALWAYS_DENSE_ORDER: usize = 4096;

/// An undirected graph on the vertices `0..order`, without loops or repeated edges.
///
/// It is stored as bit rows or as adjacency lists, whichever suits its density.
#[derive(Clone, Debug)]
pub struct Graph {
    storage: Storage,
    edge_count: usize,
    weights: Option<Weights>,
}

#[derive(Clone, Debug)]
enum Storage {
    Dense(BitMatrix),
    Sparse(Lists),
}

impl Graph {
    /// The graph with these edges. Loops, repeats and reversals change nothing.
    ///
    /// # Errors
    /// If an end is not below `order`, or `order` is past [`limits::VERTICES`].
    pub fn try_from_edges(
        order: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, ProblemError> {
        ProblemError::check_size("vertices", order, limits::VERTICES)?;
        let mut builder = GraphBuilder::new(order);
        for edge in edges {
            builder.add(ProblemError::check_edge(edge, [order; 2])?);
        }
        Ok(builder.build())
    }

    pub(crate) fn from_pairs(order: usize, edges: &[[u32; 2]]) -> Self {
        if edges.len() >= dense_from(order) {
            return Self::from_bits(as_bits(order, edges));
        }
        let proper = edges.iter().filter(|[u, v]| u != v);
        let lists = Lists::from_pairs(order, proper.flat_map(|&[u, v]| [[u, v], [v, u]]));
        Self {
            edge_count: lists.entries() / 2,
            storage: Storage::Sparse(lists),
            weights: None,
        }
    }

    /// The graph that joins `i` and `j` where either (`i`, `j`) or (`j`, `i`) is set, so one
    /// triangle is enough. The diagonal is ignored, and the graph keeps bit rows.
    ///
    /// # Panics
    /// If the matrix is not square.
    pub fn from_bits(mut bits: BitMatrix) -> Self {
        assert_eq!(bits.rows(), bits.cols(), "an adjacency matrix is square");
        bits.merge_with_transpose(|word, mirror| word | mirror);
        Self::from_symmetric(bits)
    }

    fn from_symmetric(mut bits: BitMatrix) -> Self {
        let mut ends = 0;
        for v in 0..bits.rows() {
            bits.clear(v, v);
            ends += bits::count(bits.row(v));
        }
        Self {
            storage: Storage::Dense(bits),
            edge_count: ends / 2,
            weights: None,
        }
    }

    /// The same graph with these vertex weights. Weights that are all 1 are the same as none.
    ///
    /// # Panics
    /// If there is not one for each vertex.
    #[must_use]
    pub fn with_weights(self, weights: Option<Weights>) -> Self {
        let counts = |weights: &Weights| {
            assert_eq!(
                weights.units().len(),
                self.order(),
                "a weight for each vertex"
            );
            weights.decimals() > 0 || weights.units().iter().any(|&units| units != 1)
        };
        Self {
            weights: weights.filter(counts),
            ..self
        }
    }

    /// The vertex weights, if there are any.
    #[inline]
    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_ref()
    }

    /// The weight of `v` in the units of [`Weights`], or 1 if there are none.
    #[inline]
    pub fn weight(&self, v: usize) -> u64 {
        self.weights().map_or(1, |weights| weights.units()[v])
    }

    /// The weight of distinct `vertices` together, in units.
    pub fn weight_of(&self, vertices: impl IntoIterator<Item = usize>) -> u64 {
        vertices.into_iter().map(|v| self.weight(v)).sum()
    }

    /// The number of vertices.
    #[inline]
    pub fn order(&self) -> usize {
        match &self.storage {
            Storage::Dense(bits) => bits.rows(),
            Storage::Sparse(lists) => lists.rows(),
        }
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.edge_count
    }

    /// Whether `u` and `v` are joined.
    #[inline]
    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        match &self.storage {
            Storage::Dense(bits) => bits.get(u, v),
            Storage::Sparse(lists) => lists.contains(u, v),
        }
    }

    /// The number of neighbours of `v`.
    #[inline]
    pub fn degree(&self, v: usize) -> usize {
        match &self.storage {
            Storage::Dense(bits) => bits::count(bits.row(v)),
            Storage::Sparse(lists) => lists.row(v).len(),
        }
    }

    /// The number of neighbours of `v` in a set of bits.
    #[inline]
    pub fn degree_within(&self, v: usize, set: &[u64]) -> usize {
        match self.as_bits() {
            Some(adjacency) => bits::common(adjacency.row(v), set),
            None => self
                .neighbors(v)
                .filter(|&u| bits::contains(set, u))
                .count(),
        }
    }

    /// The weight of the neighbours of `v` in a set of bits, in units.
    #[inline]
    pub fn weight_within(&self, v: usize, set: &[u64]) -> u64 {
        match self.weights {
            Some(_) => self.weight_of(self.neighbors(v).filter(|&u| bits::contains(set, u))),
            None => self.degree_within(v, set) as u64,
        }
    }

    /// The neighbours of `v`, ascending.
    #[inline]
    pub fn neighbors(&self, v: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        match &self.storage {
            Storage::Dense(bits) => Either::Left(bits::ones(bits.row(v))),
            Storage::Sparse(lists) => Either::Right(lists.row(v).iter().map(|&u| u as usize)),
        }
    }

    /// The neighbours of `v` that are below it, ascending.
    #[inline]
    pub fn earlier_neighbors(&self, v: usize) -> impl Iterator<Item = usize> + '_ {
        self.neighbors(v).take_while(move |&u| u < v)
    }

    /// Every edge once, as `(u, v)` with `u < v`, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.order()).flat_map(|u| {
            self.neighbors(u)
                .filter(move |&v| u < v)
                .map(move |v| (u, v))
        })
    }

    /// The adjacency matrix of the subgraph on distinct `vertices`, in their given order.
    pub fn induced(&self, vertices: &[usize]) -> BitMatrix {
        let bits = match &self.storage {
            Storage::Sparse(lists) => return lists.submatrix(vertices, vertices),
            Storage::Dense(bits) => bits,
        };
        if vertices.iter().copied().eq(0..self.order()) {
            return bits.clone();
        }
        // Picking columns is picking rows of the transpose, which moves whole words.
        let pick_rows = |matrix: &BitMatrix| {
            let mut picked = BitMatrix::new(vertices.len(), matrix.cols());
            for (i, &v) in vertices.iter().enumerate() {
                picked.row_mut(i).copy_from_slice(matrix.row(v));
            }
            picked
        };
        let columns = pick_rows(bits).transpose();
        pick_rows(&columns)
    }

    /// The subgraph on distinct `vertices`, in which `vertices[i]` is renamed i.
    pub fn subgraph(&self, vertices: &[u32]) -> Self {
        let weights = self.weights().map(|weights| weights.of(vertices));
        self.edges_among(vertices).with_weights(weights)
    }

    fn edges_among(&self, vertices: &[u32]) -> Self {
        if self.as_bits().is_some() {
            let vertices = Vec::from_iter(vertices.iter().map(|&v| v as usize));
            return Self::from_symmetric(self.induced(&vertices));
        }
        let named = || (0..).zip(vertices).map(|(name, &v)| (v as usize, name));
        let build = |name_of: &dyn Fn(usize) -> Option<u32>| {
            let mut builder = GraphBuilder::new(vertices.len());
            for (v, name) in named() {
                let others = self.earlier_neighbors(v).filter_map(name_of);
                others.for_each(|other| builder.add([name, other]));
            }
            builder.build()
        };
        // For a few vertices of a large graph, a table of all its vertices would be the main cost.
        if 1024 * vertices.len() < self.order() {
            let names = FxHashMap::from_iter(named());
            return build(&|v| names.get(&v).copied());
        }
        let mut names = vec![u32::MAX; self.order()];
        named().for_each(|(v, name)| names[v] = name);
        build(&|v| Some(names[v]).filter(|&name| name != u32::MAX))
    }

    /// About how many bytes the graph takes.
    pub fn bytes(&self) -> usize {
        let edges = match &self.storage {
            Storage::Dense(bits) => 8 * bits.rows() * bits.words_per_row(),
            Storage::Sparse(_) => 8 * (self.order() + self.edge_count),
        };
        edges + self.weights().map_or(0, |_| 8 * self.order())
    }

    /// The graph of the missing edges, with the same vertex weights. It takes `order`² bits.
    pub fn complement(&self) -> Self {
        let mut bits = match &self.storage {
            Storage::Dense(bits) => bits.clone(),
            Storage::Sparse(_) => self.induced(&(0..self.order()).collect::<Vec<_>>()),
        };
        bits.invert();
        Self::from_symmetric(bits).with_weights(self.weights.clone())
    }

    /// The adjacency matrix, if that is how the graph is stored.
    #[inline]
    pub fn as_bits(&self) -> Option<&BitMatrix> {
        match &self.storage {
            Storage::Dense(bits) => Some(bits),
            Storage::Sparse(_) => None,
        }
    }

    /// Whether `vertices` are vertices of the graph, no two of them joined.
    pub fn is_independent(&self, vertices: &[usize]) -> bool {
        vertices.iter().all(|&v| v < self.order()) && {
            let members = bits::set_of(self.order(), vertices.iter().copied());
            vertices
                .iter()
                .all(|&v| self.degree_within(v, &members) == 0)
        }
    }

    /// Whether `vertices` are distinct vertices of the graph, all joined to each other.
    pub fn is_clique(&self, vertices: &[usize]) -> bool {
        if vertices.iter().any(|&v| v >= self.order()) {
            return false;
        }
        let Some(bits) = self
            .as_bits()
            .filter(|bits| vertices.len() > bits.words_per_row())
        else {
            let joined =
                |(i, &v): (usize, &usize)| vertices[..i].iter().all(|&u| self.has_edge(u, v));
            return vertices.iter().enumerate().all(joined);
        };
        let members = bits::set_of(self.order(), vertices.iter().copied());
        // A repeated vertex leaves too few others for any count to come out right.
        (vertices.iter()).all(|&v| bits::common(bits.row(v), &members) + 1 == vertices.len())
    }
}

/// Gathers edges in a list, which it gives up as soon as bit rows are the better storage.
pub(crate) enum GraphBuilder {
    Listed { order: usize, edges: Vec<[u32; 2]> },
    Dense(BitMatrix),
}

impl GraphBuilder {
    pub(crate) fn new(order: usize) -> Self {
        Self::Listed {
            order,
            edges: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, [u, v]: [u32; 2]) {
        match self {
            Self::Dense(bits) => bits.set(u as usize, v as usize),
            Self::Listed { order, edges } => {
                edges.push([u, v]);
                if edges.len() >= dense_from(*order) {
                    *self = Self::Dense(as_bits(*order, edges));
                }
            }
        }
    }

    pub(crate) fn build(self) -> Graph {
        match self {
            Self::Listed { order, edges } => Graph::from_pairs(order, &edges),
            Self::Dense(bits) => Graph::from_bits(bits),
        }
    }
}

fn as_bits(order: usize, edges: &[[u32; 2]]) -> BitMatrix {
    let mut bits = BitMatrix::new(order, order);
    edges
        .iter()
        .for_each(|&[u, v]| bits.set(u as usize, v as usize));
    bits
}

/// The number of edges from which bit rows are the better storage.
fn dense_from(order: usize) -> usize {
    if order <= ALWAYS_DENSE_ORDER {
        0
    } else {
        order.saturating_mul(order / 64)
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.weights == other.weights
            && match (self.as_bits(), other.as_bits()) {
                (Some(own), Some(theirs)) => own == theirs,
                _ => self.order() == other.order() && self.edges().eq(other.edges()),
            }
    }
}
