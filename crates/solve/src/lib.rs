#![doc = include_str!("../README.md")]

mod audit;
mod bicliques;
mod biclusters;
mod cliques;
mod clusterings;
mod communities;
mod constraint_cost;
mod dense;
mod disjoint_cliques;
mod driver;
mod engine;
mod error;
mod families;
mod independent_sets;
mod medoids;
mod settings;
mod solution;
mod stability;
mod thesis;
mod tuning;
#[cfg(test)]
mod unaided;

pub use audit::{Audit, audit};
pub use clusterings::conflict::Conflict;
pub use clusterings::describe::{dominant_column, silhouette};
pub use clusterings::{centres, details::ClusterDetails};
pub use clusterings::{default_neighbours, default_sigma};
pub use constraint_cost::{ConstraintCost, constraint_cost};
pub use driver::{export, solve};
pub use engine::study::{Rival, Stability};
pub use error::SolveError;
pub use planted_certify::{Certificate, Rejection, Verdict, verify, verify_within};
pub use planted_model as model;
pub use planted_model::{
    Bipartite, ClusterOptions, CommunityObjective, CommunityOptions, DenseGoal, Digraph, Graph,
    Groups, Image, Input, Metric, Network, Objective, PixelKernel, Problem, Status,
};
pub use planted_sdp::Program;
pub use settings::{Method, Progress, ProgressCallback, Settings};
pub use solution::{Details, Solution, StoppedBy};
pub use stability::stability;
pub use thesis::clean_up::clean_up;
pub use thesis::margins::{MarginParameters, Margins, admit_margins, margins};
pub use thesis::relaxation::{Accuracy, Relaxation, admit_relaxation, relax};

/// A maximum clique.
pub fn clique(graph: &Graph, settings: &Settings) -> Result<Solution, SolveError> {
    solve(
        Input::Graph(graph),
        &Problem::Clique { complement: false },
        settings,
    )
}

/// A biclique with the most edges, among those with at least this many left and right vertices.
pub fn biclique(
    graph: &Bipartite,
    [min_left, min_right]: [usize; 2],
    settings: &Settings,
) -> Result<Solution, SolveError> {
    solve(
        Input::Bipartite(graph),
        &Problem::Biclique {
            min_left,
            min_right,
        },
        settings,
    )
}

/// The `k` disjoint cliques that cover the most vertices.
pub fn disjoint_cliques(
    graph: &Graph,
    k: usize,
    settings: &Settings,
) -> Result<Solution, SolveError> {
    solve(
        Input::Graph(graph),
        &Problem::DisjointCliques { k },
        settings,
    )
}

/// The best `k` groups of points, distances, similarities or a network. [`solve`] also takes a
/// kernel width and [`ClusterOptions`], and can standardize.
pub fn cluster(
    input: Input,
    k: usize,
    objective: Objective,
    settings: &Settings,
) -> Result<Solution, SolveError> {
    solve(
        input,
        &Problem::Cluster {
            k,
            objective,
            standardize: false,
            sigma: None,
            options: Default::default(),
        },
        settings,
    )
}

/// The communities of a network, by modularity or, if a weight is negative, by correlation.
pub fn communities(
    input: Input,
    options: CommunityOptions,
    settings: &Settings,
) -> Result<Solution, SolveError> {
    let objective = CommunityObjective::default_for(input, &options);
    solve(
        input,
        &Problem::Communities { objective, options },
        settings,
    )
}

/// The best `k` segments of a picture by mean weight, with the default similarity for it.
pub fn segment(image: &Image, k: usize, settings: &Settings) -> Result<Solution, SolveError> {
    let kernel = PixelKernel::for_image(image);
    let problem = Problem::Segment {
        k,
        objective: Objective::MeanWeight,
        kernel,
        superpixels: None,
    };
    solve(Input::Image(image), &problem, settings)
}
