//! The seeded generators, with their instances as arrays.

use ndarray::Array2;
use numpy::{IntoPyArray, PyArray1};
use planted_model::Data;
use planted_synth::{self as synth, Attack, BadParameter, Law, Noise, Planted, Weights};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::convert::{Json, arrays};
use crate::errors::bad_value;
use crate::worker::Watch;

/// A generator and its parameters, as `generate.py` names them.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Recipe {
    DisjointCliques(Vec<usize>, usize, Edges),
    Biclique([usize; 2], [usize; 2], Edges),
    Biclusters([usize; 2], usize, [usize; 2], f64),
    PowerLaw(usize, usize, f64, usize),
    Communities(Vec<usize>, f64, f64),
    Similarities(Vec<usize>, usize, f64, f64, Law),
    Balls(Vec<usize>, usize, f64),
    Blobs(Vec<usize>, usize, f64),
    Ring(usize, usize),
    Image(usize, usize, f64),
}

/// The density, or an adversary with its edges and its overlap.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Edges {
    Random(f64),
    Adversarial(Attack, usize, f64),
}

impl From<Edges> for Noise {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Random(density) => Self::Random { density },
            Edges::Adversarial(attack, edges, overlap) => Self::Adversarial {
                edges,
                attack,
                overlap,
            },
        }
    }
}

impl Recipe {
    fn follow(self, seed: u64) -> Result<Planted<Data>, BadParameter> {
        Ok(match self {
            Self::DisjointCliques(sizes, outliers, edges) => {
                synth::disjoint_cliques(&sizes, outliers, edges.into(), seed)?.map(Data::Graph)
            }
            Self::Biclique(order, size, edges) => {
                synth::biclique(order, size, edges.into(), seed)?.map(Data::Bipartite)
            }
            Self::PowerLaw(order, edges, exponent, size) => {
                synth::power_law(order, edges, exponent, size, seed)?.map(Data::Graph)
            }
            Self::Communities(sizes, inside, between) => {
                synth::block_model(&sizes, inside, between, seed)?.map(Data::Graph)
            }
            Self::Similarities(sizes, outliers, alpha, beta, law) => {
                let weights = Weights { alpha, beta, law };
                synth::weighted(&sizes, outliers, weights, seed)?.map(Data::Similarity)
            }
            Self::Balls(sizes, dimension, separation) => {
                synth::balls(&sizes, dimension, separation, seed)?.map(Data::Points)
            }
            Self::Blobs(sizes, dimension, separation) => {
                synth::blobs(&sizes, dimension, separation, seed)?.map(Data::Points)
            }
            Self::Biclusters(shape, k, size, noise) => {
                synth::biclusters(shape, k, size, noise, seed)?.map(Data::Points)
            }
            Self::Ring(inner, outer) => synth::ring(inner, outer, seed)?.map(Data::Points),
            Self::Image(width, height, sigma) => {
                synth::image(width, height, sigma, seed)?.map(Data::Image)
            }
        })
    }
}

type Groups<'py> = Vec<Bound<'py, PyArray1<usize>>>;

/// The instance of `recipe`, which is JSON, and its planted groups. A graph is an adjacency matrix,
/// or if it may be large and sparse, a flat list of its edges' ends.
#[pyfunction]
pub(crate) fn generate<'py>(
    py: Python<'py>,
    recipe: Json<Recipe>,
    seed: u64,
    watch: Watch,
) -> PyResult<(Bound<'py, PyAny>, Groups<'py>)> {
    let is_sparse = matches!(recipe.0, Recipe::PowerLaw(..) | Recipe::Communities(..));
    let planted = watch.run(py, |_| recipe.0.follow(seed).map_err(bad_value))?;
    let adjacency = |shape: [usize; 2], edges: &mut dyn Iterator<Item = (usize, usize)>| {
        let mut matrix = Array2::from_elem(shape, false);
        edges.for_each(|place| matrix[place] = true);
        matrix.into_pyarray(py).into_any()
    };
    let instance = match planted.instance {
        Data::Graph(graph) if is_sparse => {
            let ends = graph.edges().flat_map(|(u, v)| [u, v]);
            Vec::from_iter(ends).into_pyarray(py).into_any()
        }
        Data::Graph(graph) => {
            let mut arcs = graph.edges().flat_map(|(u, v)| [(u, v), (v, u)]);
            adjacency([graph.order(); 2], &mut arcs)
        }
        Data::Bipartite(graph) => adjacency([graph.left(), graph.right()], &mut graph.edges()),
        Data::Points(matrix) | Data::Similarity(matrix) => matrix.into_pyarray(py).into_any(),
        Data::Image(image) => image.samples.into_pyarray(py).into_any(),
        _ => unreachable!("no recipe makes other data"),
    };
    Ok((instance, arrays(py, planted.groups)))
}
