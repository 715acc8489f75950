//! Data as Python hands them over. A matrix of doubles is borrowed, and a graph is built.

use ndarray::{ArrayView1, ArrayView2};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use planted_model::{
    Bipartite, BitMatrix, Data, Graph, Input, Names, Network, WeightError, Weights, bits,
};
use pyo3::prelude::*;

use crate::errors::{bad_value, ill_posed};
use crate::unchanged::guarding;

/// The `Source` of `_sources.py`.
#[derive(FromPyObject)]
pub(crate) struct Source<'py> {
    kind: String,
    shape: [usize; 2],
    matrix: Option<PyReadonlyArray2<'py, f64>>,
    bits: Option<PyReadonlyArray2<'py, u8>>,
    ends: Option<[PyReadonlyArray1<'py, usize>; 2]>,
    is_arcs: bool,
    weights: Option<PyReadonlyArray1<'py, f64>>,
}

/// A [`Source`] that other threads may read.
pub(crate) struct View<'a> {
    kind: &'a str,
    pub(crate) shape: [usize; 2],
    matrix: Option<ArrayView2<'a, f64>>,
    bits: Option<ArrayView2<'a, u8>>,
    ends: [&'a [usize]; 2],
    is_arcs: bool,
    weights: Option<ArrayView1<'a, f64>>,
}

impl Source<'_> {
    pub(crate) fn view(&self) -> PyResult<View<'_>> {
        Ok(View {
            kind: &self.kind,
            shape: self.shape,
            matrix: self.matrix.as_ref().map(|matrix| matrix.as_array()),
            bits: self.bits.as_ref().map(|bits| bits.as_array()),
            ends: match &self.ends {
                Some([first, second]) => [first.as_slice()?, second.as_slice()?],
                None => [&[]; 2],
            },
            is_arcs: self.is_arcs,
            weights: self.weights.as_ref().map(|weights| weights.as_array()),
        })
    }
}

impl View<'_> {
    pub(crate) fn with_input<T>(&self, work: impl FnOnce(Input) -> PyResult<T>) -> PyResult<T> {
        guarding(self.matrix, || {
            match (self.kind, self.matrix, self.weights) {
                ("points", Some(points), None) => work(Input::Points(points)),
                ("points", Some(points), Some(weights)) => {
                    work(Input::WeightedPoints(points, &weights.to_vec()))
                }
                ("similarity", Some(matrix), _) => work(Input::Similarity(matrix)),
                ("distances", Some(matrix), _) => work(Input::Distances(matrix)),
                _ => work(self.to_data()?.view()),
            }
        })
    }

    pub(crate) fn to_data(&self) -> PyResult<Data> {
        let [rows, columns] = self.shape;
        let weights = Vec::from_iter(self.weights.into_iter().flatten().copied());
        Ok(match (self.kind, self.matrix.map(|view| view.to_owned())) {
            ("points", Some(points)) if self.weights.is_none() => Data::Points(points),
            ("points", Some(points)) => Data::WeightedPoints(points, weights),
            ("similarity", Some(matrix)) => Data::Similarity(matrix),
            ("distances", Some(matrix)) => Data::Distances(matrix),
            ("graph", _) if self.weights.is_none() => Data::Graph(self.graph()?),
            ("graph", _) => Data::Graph(self.graph()?.with_weights(Some(exact(&weights)?.0))),
            ("bipartite", _) => Data::Bipartite(
                Bipartite::try_from_edges(rows, columns, self.pairs()).map_err(ill_posed)?,
            ),
            _ => {
                let edges = self.pairs().zip(&weights).map(|((i, j), &x)| (i, j, x));
                Data::Network(Network::from_edges(rows, edges).map_err(ill_posed)?)
            }
        })
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let [first, second] = self.ends.map(|ends| ends.iter().copied());
        first.zip(second)
    }

    /// An adjacency matrix must be symmetric, or else a triangle.
    fn graph(&self) -> PyResult<Graph> {
        let order = self.shape[0];
        let mut arcs = [0, 0];
        let graph = match self.bits {
            Some(bytes) => {
                let matrix = unpacked(bytes, order);
                for v in 0..order {
                    let below = bits::count(&matrix.row(v)[..v / 64])
                        + (matrix.row(v)[v / 64] & ((1 << (v % 64)) - 1)).count_ones() as usize;
                    arcs[0] += below;
                    arcs[1] += bits::count(matrix.row(v)) - below - usize::from(matrix.get(v, v));
                }
                Graph::from_bits(matrix)
            }
            None => {
                let proper = self.pairs().filter(|(u, v)| u != v);
                proper
                    .clone()
                    .for_each(|(u, v)| arcs[usize::from(u < v)] += 1);
                Graph::try_from_edges(order, proper).map_err(ill_posed)?
            }
        };
        match !self.is_arcs || arcs.contains(&0) || arcs == [graph.edge_count(); 2] {
            true => Ok(graph),
            false => Err(bad_value(
                "the adjacency matrix is not symmetric; pass `A + A.T` if an arc in either direction makes an edge",
            )),
        }
    }
}

fn exact(weights: &[f64]) -> PyResult<(Weights, Option<String>)> {
    Weights::at_least(weights).map_err(|error| match error {
        WeightError::Range(_) => bad_value("a vertex's weight is negative or not finite"),
        _ => bad_value(error),
    })
}

/// The note on these vertex weights, if they have to be rounded.
#[pyfunction]
pub(crate) fn rounding_note(weights: PyReadonlyArray1<f64>) -> PyResult<Option<String>> {
    Ok(exact(&weights.as_array().to_vec())?.1)
}

/// The matrix whose rows `numpy.packbits` made, with the least significant bit first.
fn unpacked(bytes: ArrayView2<u8>, order: usize) -> BitMatrix {
    let mut matrix = BitMatrix::new(order, order);
    for (v, row) in bytes.rows().into_iter().enumerate() {
        let words = matrix.row_mut(v);
        for (place, &byte) in row.iter().enumerate() {
            words[place / 8] |= u64::from(byte) << (8 * (place % 8));
        }
    }
    matrix
}

/// The positions of `names`, in the order that an edge list gives its vertices.
#[pyfunction]
pub(crate) fn name_order(names: Vec<String>) -> Vec<usize> {
    planted_model::name_order(&Names::Texts(names))
}
