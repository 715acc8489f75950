//! The thesis's closed-form tests, at an answer to any problem that has one.

use std::borrow::Cow;

use ndarray::{Array2, ArrayView2, CowArray};
use planted_certify::check::MAX_ORDER;
use planted_certify::thesis::{self, Mu, NuclearMargins, ThesisError};
use planted_model::{
    Biclique, Bipartite, Clique, Clustering, DisjointCliques, Graph, Groups, Input, Instance,
    Problem, ProblemError, labels, left_out,
};
use serde::Serialize;

use super::square;
use crate::clusterings::with_defaults;
use crate::engine::family::BEYOND_THESIS;
use crate::error::SolveError;

/// The weights, the multiplier, and an eigensolver's copy of it.
const BYTES_PER_PAIR: usize = 24;

/// The numbers that the thesis takes from its random models. One that is `None` is estimated from
/// the data and the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MarginParameters {
    /// For graphs, p/(1 − p). The estimate takes p from the edges among the vertices outside the answer.
    pub gamma: Option<f64>,
    /// For clusterings. The estimate is (5.4.20) at the mean weights inside and outside the groups
    /// or, if the conditions fail there but hold for another μ, such a one.
    pub mu: Option<f64>,
}

/// By how much an answer meets or misses the thesis's sufficient conditions. These are measurements
/// in ordinary floating point, and no proof. A figure that the test does not have is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Margins {
    /// The theorems whose conditions these are.
    pub theorems: &'static str,
    /// Whether the multipliers exist. They do not if, for one, a vertex is joined to a whole group
    /// that it is not in, and then there are no figures.
    pub exist: bool,
    /// Whether they are feasible: the answer is optimal, and its matrix solves the relaxation.
    pub optimal: bool,
    /// Whether the conditions also hold under which the relaxation has no other solution.
    pub unique: bool,
    /// The γ that was used.
    pub gamma: Option<f64>,
    /// The μ that was used.
    pub mu: Option<f64>,
    /// ‖W‖, which must be at most 1, and for uniqueness less.
    pub norm_w: Option<f64>,
    /// λmin(S), which must be 0.
    pub min_eigenvalue: Option<f64>,
    /// For disjoint cliques, ‖S̃‖. Uniqueness asks that it be less than μ − 1.
    pub norm_s_tilde: Option<f64>,
    /// The least λ of an item in a group, which must be at least 0.
    pub min_lambda: Option<f64>,
    /// The least η between two groups, which must be at least 0.
    pub min_eta: Option<f64>,
}

/// Says, without the work, whether [`margins`] can test answers to `problem`.
pub fn admit_margins(input: Input, problem: &Problem) -> Result<(), SolveError> {
    let problem = with_defaults(input, problem, &|_| true)?;
    admit(&Instance::new(input, &problem)?, &problem)
}

/// Tests the closed-form multipliers at the answer `groups`.
///
/// A clique, an independent set or a biclique gets the test of Theorem 4.3.1, and disjoint cliques
/// that of §5.3.1. Mean weight gets that of §5.4.1, and so does k-means, with a free λ. The thesis
/// has none for cuts, weighted items or constraints.
///
/// ```
/// use planted_solve::{Graph, Input, Problem, margins};
///
/// let graph = Graph::try_from_edges(5, [(0, 1), (0, 2), (1, 2), (3, 4)]).unwrap();
/// let (input, problem) = (Input::Graph(&graph), Problem::Clique { complement: false });
/// let margins = margins(input, &problem, &vec![vec![0, 1, 2]], Default::default()).unwrap();
/// assert!(margins.unique && (margins.norm_w.unwrap() - 2.0 / 3.0).abs() < 1e-12);
/// ```
pub fn margins(
    input: Input,
    problem: &Problem,
    groups: &Groups,
    MarginParameters { gamma, mu }: MarginParameters,
) -> Result<Margins, SolveError> {
    let problem = with_defaults(input, problem, &|_| true)?;
    let instance = Instance::new(input, &problem)?;
    admit(&instance, &problem)?;
    instance.value(groups)?;
    if groups.is_empty() {
        return Err(ProblemError::Mismatch("there is no answer to test").into());
    }
    let graph = match &instance {
        Instance::Clustering(clustering) => return of_clustering(input, clustering, groups, mu),
        Instance::Biclique(Biclique { graph, .. }) => {
            let gamma = gamma.unwrap_or_else(|| gamma_across(graph, groups));
            return of_norm(
                thesis::biclique(graph, &groups[0], &groups[1], gamma),
                gamma,
            );
        }
        Instance::Clique(Clique(graph))
        | Instance::DisjointCliques(DisjointCliques { graph, .. }) => Cow::Borrowed(&**graph),
        Instance::IndependentSet(posed) => Cow::Owned(posed.0.complement()),
        _ => return Err(BEYOND_THESIS.into()),
    };
    let gamma = gamma.unwrap_or_else(|| gamma_within(&graph, groups));
    match problem {
        Problem::Clique { .. } => of_norm(thesis::clique(&graph, &groups[0], gamma), gamma),
        _ => of_disjoint_cliques(&graph, groups, gamma),
    }
}

fn admit(instance: &Instance, problem: &Problem) -> Result<(), SolveError> {
    let refuse = |reason| Err(ProblemError::Mismatch(reason).into());
    if instance.weights().is_some() {
        return refuse("the thesis has no test for vertices with weights");
    }
    if let Instance::Clustering(clustering) = instance {
        if clustering.terms().is_cut {
            return refuse("the thesis has no test for a cut, only for mean weight and k-means");
        }
        if clustering.constraints().bind()
            || (clustering.terms().is_of_squares() && clustering.leaves_out())
        {
            return refuse("the thesis has no test for sizes, links or a number of outliers");
        }
        if (clustering.points()).is_some_and(|points| points.is_weighted()) {
            return refuse("the thesis has no test for points with weights");
        }
    }
    square::admit(instance, problem, MAX_ORDER, BYTES_PER_PAIR)
}

/// The γ at which so many `edges` among so many `pairs` cancel the other pairs.
fn centring_gamma(edges: usize, pairs: usize) -> f64 {
    match edges < pairs {
        true => thesis::gamma(edges as f64 / pairs as f64),
        false => 0.0,
    }
}

fn gamma_within(graph: &Graph, groups: &Groups) -> f64 {
    let group_of = labels(groups, graph.order());
    let outside = group_of.iter().filter(|group| group.is_none()).count();
    let edges = (graph.edges()).filter(|&(u, v)| group_of[u].or(group_of[v]).is_none());
    centring_gamma(edges.count(), outside * outside.saturating_sub(1) / 2)
}

fn gamma_across(graph: &Bipartite, sides: &Groups) -> f64 {
    let (left, right) = (
        left_out(&sides[..1], graph.left()),
        labels(&sides[1..], graph.right()),
    );
    let ends = left.iter().flat_map(|&l| graph.left_neighbors(l));
    let edges = ends.filter(|&&r| right[r as usize].is_none());
    centring_gamma(edges.count(), left.len() * (graph.right() - sides[1].len()))
}

/// `None` where the multipliers do not exist.
fn existing<T>(tested: Result<T, ThesisError>) -> Result<Option<T>, SolveError> {
    match tested {
        Ok(margins) => Ok(Some(margins)),
        Err(ThesisError::Undefined) => Ok(None),
        Err(ThesisError::Invalid(reason)) => Err(ProblemError::Mismatch(reason).into()),
        Err(ThesisError::Numerical(error)) => Err(error.into()),
    }
}

fn of_norm(tested: Result<NuclearMargins, ThesisError>, gamma: f64) -> Result<Margins, SolveError> {
    let found = existing(tested)?;
    Ok(Margins {
        theorems: "Theorem 4.3.1",
        exist: found.is_some(),
        optimal: found.is_some_and(|found| found.optimal()),
        unique: found.is_some_and(|found| found.unique()),
        gamma: found.and(Some(gamma)),
        norm_w: found.map(|found| found.norm),
        ..Margins::default()
    })
}

fn of_disjoint_cliques(graph: &Graph, cliques: &Groups, gamma: f64) -> Result<Margins, SolveError> {
    let found = existing(thesis::disjoint_cliques(graph, cliques, gamma))?;
    Ok(Margins {
        theorems: "Theorems 5.3.1 and 5.3.2",
        exist: found.is_some(),
        optimal: found.is_some_and(|found| found.optimal()),
        unique: found.is_some_and(|found| found.unique()),
        gamma: found.and(Some(gamma)),
        mu: found.map(|found| found.smallest as f64),
        min_eigenvalue: found.map(|found| found.min_eigenvalue()),
        norm_s_tilde: found.map(|found| found.noise_norm),
        ..Margins::default()
    })
}

fn of_clustering(
    input: Input,
    clustering: &Clustering,
    groups: &Groups,
    given_mu: Option<f64>,
) -> Result<Margins, SolveError> {
    let n = clustering.items();
    let weights: CowArray<f64, _> = match input {
        Input::Similarity(matrix) => matrix.into(),
        _ => Array2::from_shape_fn((n, n), |(i, j)| clustering.score(i, j).estimate()).into(),
    };
    let test = |mu| {
        existing(match clustering.terms().is_of_squares() {
            true => thesis::partition(weights.view(), groups, mu),
            false => thesis::mean_weight(weights.view(), groups, mu),
        })
        .map(|found| found.expect("these multipliers always exist"))
    };
    let mut mu = given_mu.unwrap_or_else(|| observed_mu(weights.view(), groups));
    let mut found = test(mu)?;
    if given_mu.is_none() && !found.unique() && found.least_mu.max(0.0) < found.greatest_mu {
        let least = found.least_mu.max(0.0);
        mu = match found.greatest_mu.is_finite() {
            true => least.midpoint(found.greatest_mu),
            false => 2.0 * least,
        };
        found = test(mu)?;
    }
    let finite = |least: f64| least.is_finite().then_some(least);
    Ok(Margins {
        theorems: "Theorems 5.4.1 and 5.4.2",
        exist: true,
        optimal: found.optimal(),
        unique: found.unique(),
        mu: Some(mu),
        min_eigenvalue: Some(found.min_eigenvalue()),
        min_lambda: finite(found.min_lambda),
        min_eta: finite(found.min_eta),
        ..Margins::default()
    })
}

/// (5.4.20), with the means that the groups have.
fn observed_mu(weights: ArrayView2<f64>, groups: &Groups) -> f64 {
    let group_of = labels(groups, weights.nrows());
    let (mut sums, mut counts) = ([0.0; 2], [0_usize; 2]);
    for ((i, j), weight) in weights.indexed_iter() {
        let is_outside = usize::from(group_of[i].is_none() || group_of[i] != group_of[j]);
        sums[is_outside] += weight;
        counts[is_outside] += 1;
    }
    let [alpha, beta] = [0, 1].map(|part| sums[part] / counts[part].max(1) as f64);
    let smallest = groups.iter().map(Vec::len).min().unwrap_or(0);
    Mu::Theorem.value(alpha, beta, smallest).max(0.0)
}
