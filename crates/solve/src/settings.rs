//! How a run is steered and watched.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use planted_certify::check::DEFAULT_GAP;
use planted_model::ndarray::Array2;
use serde::{Deserialize, Serialize};

/// How to solve. Every method but [`Method::Auto`] runs alone, from a cold start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Guess, certify, relax and branch, each only while a gap is left.
    #[default]
    Auto,
    /// The nuclear-norm relaxation of a clique (4.1.7) or a biclique (4.2.5).
    NuclearNorm,
    /// The semidefinite relaxation, by the first-order solver.
    FirstOrder,
    /// The semidefinite relaxation, by the interior-point solver.
    InteriorPoint,
    /// The vertices of highest degree (Kučera).
    TopDegrees,
    /// The second eigenvector (Algorithm 4.1.1).
    Spectral,
    /// One ϑ for each vertex left out (Algorithm 4.1.2).
    BasicFind,
    /// The vertices that carry ϑ's solution (Algorithm 4.1.3).
    ImprovedFind,
    /// k-means on the leading eigenvectors of the normalised similarity (Shi and Malik).
    ShiMalik,
}

/// The state of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// What it is doing, in a word or two.
    pub stage: &'static str,
    /// The best answer's value, once there is one.
    pub value: Option<f64>,
    /// The best bound.
    pub bound: f64,
    /// |bound − value| / |value|, where that is defined.
    pub gap: Option<f64>,
}

/// Called whenever the stage, the value or the bound changes.
pub type ProgressCallback = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The options of a run.
#[derive(Clone)]
pub struct Settings {
    /// When to stop with the best answer and bound; 60 seconds by default.
    pub time_limit: Option<Duration>,
    /// Whether the run also ends once more work has stopped paying, which is judged by counted work. The
    /// command and Python set this unless they are given a limit. A search for cliques never ends so.
    pub ends_when_stalled: bool,
    /// The relative gap, in [0, 1), up to which a real objective is optimal; 1e-4 by default.
    pub gap: f64,
    /// Seeds the guesses. A seed gives the same answer on any number of threads, unless the time
    /// limit ends the run.
    pub seed: u64,
    /// The most threads to use; by default those of the current rayon pool.
    pub threads: Option<usize>,
    /// The method.
    pub method: Method,
    /// The size of the clique that a baseline looks for.
    pub size: Option<usize>,
    /// For k-means on points: k centres, one to a row, from which one of the searches starts.
    pub start: Option<Array2<f64>>,
    /// Makes [`Method::Auto`] stop after its first guess, with little or no proof.
    pub guess_only: bool,
    /// For cliques, independent sets and bicliques: once the optimum is proved, lists the optimal
    /// answers, up to this many, and seeks a proof that there are no others.
    pub list_optima: Option<usize>,
    /// For the same problems, in place of that: lists so many maximal answers, from the best down, and seeks a proof that no other beats the last.
    pub top: Option<usize>,
    /// Whether a search tree is written down for the certificate, as it is by default. A long one
    /// goes to a temporary file. Without it the bound is the same, but the certificate may be weaker.
    pub keep_proof: bool,
    /// Set it from any thread to stop with the best answer and bound.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Told of progress.
    pub progress: Option<ProgressCallback>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            time_limit: Some(Duration::from_secs(60)),
            ends_when_stalled: false,
            gap: DEFAULT_GAP,
            seed: 0,
            threads: None,
            method: Method::Auto,
            size: None,
            start: None,
            guess_only: false,
            list_optima: None,
            top: None,
            keep_proof: true,
            cancel: None,
            progress: None,
        }
    }
}

impl Settings {
    /// Whether they ask for a list of answers.
    pub fn lists(&self) -> bool {
        self.list_optima.or(self.top).is_some()
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("time_limit", &self.time_limit)
            .field("gap", &self.gap)
            .field("seed", &self.seed)
            .field("threads", &self.threads)
            .field("method", &self.method)
            .finish_non_exhaustive()
    }
}
