//! Shi and Malik's spectral clustering, as a baseline.

use planted_certify::check::{Scores, Spectral};
use planted_linalg::SymmetricEigen;
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Distances, Input, Instance, PairScores};

use crate::clusterings::guess::Guesser;
use crate::engine::bound::{self, blas_threads};
use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;
use crate::families::family;

const METHOD: &str = "Shi–Malik";

/// Runs k-means on the k leading solutions of Wx = λDx, with D the degrees. For normalized cut,
/// the same eigenvalues give the bound.
pub(super) fn shi_malik(best: &mut Incumbent) -> Result<(), SolveError> {
    let refuse = |needs: &str| {
        Err(SolveError::Settings(format!(
            "Shi and Malik's method needs {needs}"
        )))
    };
    let Instance::Clustering(clustering) = best.run.instance else {
        return refuse("a clustering");
    };
    if clustering.terms().scores != PairScores::Similarities {
        return refuse("a similarity: choose the normalized-cut or mean-weight objective");
    }
    let whole = family(best.run.instance).whole_form()?;
    let Scores::Dense(similarity) = whole.form.scores() else {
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
    let embedded = Distances::new(Input::Points(embedding.view()), false)?;
    let groups =
        Guesser::on_plain_points(&embedded, k, best.run.clock).first(best.run.settings.seed);
    best.offer(whole.blocks.spelled_out(groups));
    bound::complete(&mut whole.target(best), Spectral::default(), METHOD);
    best.credit(METHOD);
    Ok(())
}
