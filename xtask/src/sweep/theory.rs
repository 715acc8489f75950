//! Where theory expects the closed-form multipliers to stop holding.
//!
//! The thesis leaves the constants of its random-noise theorems unnamed, so those lines come from the edge of the
//! noise's spectrum: 2σ√N for a symmetric matrix, and σ(√M + √N) for a rectangular one.

use planted_certify::thesis::{self, Mu};
use planted_synth::{Law, Noise, Weights};

use super::experiment::Experiment;
use super::family::{Family, noise, sides, weights};
use super::grid::{Parameter, Point, Value};

const SAMPLES: usize = 1000;

pub(super) fn label(point: &Point) -> &'static str {
    if point.get(Parameter::Nonzeros).is_some() {
        "Donoho–Tanner"
    } else if point.get(Parameter::Edges).is_some() {
        "theory: guaranteed budget"
    } else if point.get(Parameter::Alpha).is_some() && point.get(Parameter::Law).is_none() {
        "theory: exact recovery"
    } else {
        "theory: closed form"
    }
}

/// The first value of `axis` from `from` to `to` at which the expectation turns, the rest of `point` staying fixed.
pub(super) fn transition(
    experiment: &Experiment,
    point: &Point,
    axis: Parameter,
    (from, to): (f64, f64),
) -> Option<f64> {
    let family = experiment.problem;
    if experiment.generator.is_some()
        || matches!(
            family,
            Family::DenseSubgraph
                | Family::Kmeans
                | Family::Bicluster
                | Family::RobustPca
                | Family::Completion
        )
    {
        return None;
    }
    let holds = |x| room(family, &point.with(axis, Value::Number(x))).map(|room| room > 0.0);
    let first = holds(from);
    (1..=SAMPLES)
        .map(|i| from + (to - from) * i as f64 / SAMPLES as f64)
        .find(|&x| holds(x) != first)
}

/// Positive where the multipliers should hold.
fn room(family: Family, point: &Point) -> Option<f64> {
    if family == Family::SparseRecovery {
        let [m, n, nonzeros] = [
            Parameter::Equations,
            Parameter::Unknowns,
            Parameter::Nonzeros,
        ]
        .map(|it| point.number(it));
        return Some(m / n - super::recovery::needed_equations(nonzeros / n));
    }
    let size = point.number(Parameter::Size);
    if family == Family::Communities {
        // Exact recovery needs (√a − √b)² > k, where the densities are a and b times ln N / N (Abbe and Sandon, 2015).
        let [inside, between] =
            [Parameter::Alpha, Parameter::Beta].map(|density| point.number(density).sqrt());
        return Some(
            size.sqrt() * (inside - between) - (point.number(Parameter::K) * size).ln().sqrt(),
        );
    }
    let items = || point.number(Parameter::K) * size + point.number(Parameter::Outliers);
    if family == Family::MeanWeight {
        let Weights { alpha, beta, law } = weights(point);
        let variance = match law {
            Law::Uniform => beta.min(1.0 - beta).powi(2) / 3.0,
            Law::Averaged => beta.min(1.0 - beta).powi(2) / 6.0,
            Law::Bernoulli => beta * (1.0 - beta),
        };
        return Some(Mu::Theorem.value(alpha, beta, 1) * size - 2.0 * (variance * items()).sqrt());
    }
    match (family, noise(point)) {
        (Family::DisjointCliques, Noise::Random { density }) => {
            Some(size - 2.0 * (thesis::gamma(density) * (items() - size)).sqrt())
        }
        (_, Noise::Random { density }) => {
            let [order, size] = sides(point).map(|pair| pair.map(f64::sqrt));
            Some(size[0] * size[1] - thesis::gamma(density).sqrt() * (order[0] + order[1]))
        }
        (Family::Clique, Noise::Adversarial { edges, overlap, .. }) => {
            Some(thesis::clique_budget(size as usize, overlap) - edges as f64)
        }
        (Family::Biclique, Noise::Adversarial { edges, overlap, .. }) => Some(
            thesis::biclique_budget(sides(point)[1].map(|side| side as usize), overlap, overlap)
                - edges as f64,
        ),
        _ => None,
    }
}
