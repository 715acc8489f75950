//! Shi and Malik's spectral clustering, as a baseline.

use planted_certify::check::{Scores, Spectral};
use planted_linalg::SymmetricEigen;
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Input, Instance, Objective, Problem};

use super::guess::Guesser;
use crate::SolveError;
use crate::alone::Whole;
use crate::run::Run;
use crate::stages::{self, Lens, blas_threads};

const METHOD: &str = "Shi–Malik";

/// Runs k-means on the k leading solutions of Wx = λDx, with D the degrees. For normalized cut,
/// the same eigenvalues give the bound.
pub(crate) fn shi_malik(run: &mut Run) -> Result<(), SolveError> {
    let refuse = |needs: &str| {
        Err(SolveError::Settings(format!(
            "Shi and Malik's method needs {needs}"
        )))
    };
    let Instance::Clustering(clustering) = run.instance else {
        return refuse("a clustering");
    };
    if clustering.objective() == Objective::KMeans {
        return refuse("a similarity: choose the normalized-cut or mean-weight objective");
    }
    let whole = Whole::new(run.instance)?;
    let Scores::Dense(similarity) = whole.form().scores() else {
        return refuse("a clustering");
    };
    let degrees = similarity.sum_axis(Axis(1));
    if degrees.iter().any(|&degree| degree <= 0.0) {
        return refuse("a positive sum of similarities in every row");
    }
    let (_threads, roots, k) = (
        blas_threads(degrees.len()),
        degrees.mapv(f64::sqrt),
        clustering.k(),
    );
    let normalised = Array2::from_shape_fn(similarity.dim(), |(i, j)| {
        similarity[[i, j]] / (roots[i] * roots[j])
    });
    let mut eigen = SymmetricEigen::default();
    let vectors = eigen.largest(normalised.view(), k)?.vectors;
    let embedding = Array2::from_shape_fn((roots.len(), k), |(i, c)| vectors[[c, i]] / roots[i]);
    let kmeans = Problem::Cluster {
        k,
        objective: Objective::KMeans,
        standardize: false,
        sigma: None,
    };
    if let Instance::Clustering(embedded) = Instance::new(Input::Points(embedding.view()), &kmeans)?
    {
        run.offer(Guesser::new(&embedded, None, run.clock).first(run.settings.seed));
    }
    stages::complete(run, &whole, Spectral::default(), METHOD);
    run.credit(METHOD);
    Ok(())
}
