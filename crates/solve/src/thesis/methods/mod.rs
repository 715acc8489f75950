//! The methods that run alone, each as the thesis states it, with no guess before it and no local
//! search after it.
//!
//! Where one names a set that is not a clique, the set is trimmed to a clique: an answer is always real.

mod lovasz;
mod nuclear;
mod ranking;
mod relaxation;
mod shi_malik;
#[cfg(test)]
mod tests;
mod trim;

pub(crate) use nuclear::nuclear_relaxation;

use planted_model::Instance;

use crate::clusterings::first_answer;
use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;
use crate::settings::Method;

pub(crate) fn run(method: Method, best: &mut Incumbent) -> Result<(), SolveError> {
    if let Instance::Clustering(clustering) = best.run.instance
        && clustering.constraints().bind()
    {
        if method == Method::ShiMalik {
            let refusal = "Shi and Malik's method takes no sizes or links";
            return Err(SolveError::Settings(refusal.into()));
        }
        // A rounding seldom meets the constraints, so an answer is found first.
        if !first_answer(clustering, best)? {
            return Ok(());
        }
    }
    match method {
        Method::FirstOrder => relaxation::first_order(best),
        Method::InteriorPoint => relaxation::interior_point(best),
        Method::ShiMalik => shi_malik::shi_malik(best),
        Method::NuclearNorm => nuclear::nuclear_norm(best),
        Method::TopDegrees => ranking::top_degrees(best),
        Method::Spectral => ranking::spectral(best),
        Method::BasicFind => lovasz::basic_find(best),
        Method::ImprovedFind => lovasz::improved_find(best),
        Method::Auto => unreachable!("it has a schedule"),
    }
}
