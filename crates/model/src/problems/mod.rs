//! What is asked of the data. Each family of problems has a file that says what it is.

pub(crate) mod answer;
pub(crate) mod bicliques;
pub(crate) mod biclusters;
pub(crate) mod cliques;
pub(crate) mod clusterings;
pub(crate) mod communities;
pub(crate) mod dense;
pub(crate) mod disjoint_cliques;
pub(crate) mod family;
pub(crate) mod grid;
pub(crate) mod independent_sets;
mod links;
pub(crate) mod medoids;
pub(crate) mod value;

use std::borrow::Cow;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{Input, Patience, ProblemError};
use answer::labels;
use bicliques::{Biclique, MaxBiclique};
use biclusters::{Biclusters, FindBiclusters};
use cliques::{Clique, MaxClique};
use clusterings::Clustering;
use clusterings::families::{Cluster, Segment};
use clusterings::objective::Objective;
use clusterings::options::{ClusterOptions, is_default};
use clusterings::picture::{PixelKernel, Superpixels};
use communities::{Communities, CommunityObjective, CommunityOptions, FindCommunities};
use dense::{Dense, DenseGoal};
use disjoint_cliques::{CliquePacking, DisjointCliques};
use family::{Description, Family, Nouns, Posed, Sense, Values};
use independent_sets::{IndependentSet, MaxIndependentSet};
use medoids::{FindMedoids, Medoids};

/// A problem with all its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Problem {
    /// The largest set of vertices that are all joined or, if they have weights, the heaviest.
    Clique {
        /// Whether to look in the complement, that is, for an independent set.
        complement: bool,
    },
    /// The complete bipartite subgraph with the most edges.
    Biclique {
        /// The fewest left vertices that an answer may have.
        min_left: usize,
        /// The fewest right vertices that an answer may have.
        min_right: usize,
    },
    /// The `k` disjoint cliques that cover the most vertices, whatever those weigh.
    DisjointCliques {
        /// The number of cliques, none of them empty.
        k: usize,
    },
    /// The best `k` groups of points, or of the items of a network or a matrix.
    Cluster {
        /// The number of groups, none of them empty.
        k: usize,
        /// How groups are scored.
        objective: Objective,
        /// Whether each coordinate is divided by its (population) standard deviation.
        standardize: bool,
        /// The width σ of the similarity exp(−d²/σ²) (6.4.1), where points or distances need one.
        /// For mean weight, a solver fills in a default for `None`.
        sigma: Option<f64>,
        /// The metric, the nearest neighbours and the constraints.
        #[serde(default, skip_serializing_if = "is_default")]
        options: ClusterOptions,
    },
    /// The best `k` segments of a picture. Its items are the superpixels or, without them, the
    /// pixels in reading order.
    Segment {
        /// The number of segments, none of them empty.
        k: usize,
        /// Mean weight or normalized cut.
        objective: Objective,
        /// The similarity of two pixels.
        kernel: PixelKernel,
        /// The sets of pixels that are kept whole. A solver adds them to a large picture.
        superpixels: Option<Superpixels>,
    },
    /// The best division of a network or a matrix into any number of groups.
    Communities {
        /// How groups are scored; see [`CommunityObjective::default_for`].
        objective: CommunityObjective,
        /// The objective's parameter, and the links.
        #[serde(default, skip_serializing_if = "is_default")]
        options: CommunityOptions,
    },
    /// A set of a network's vertices with many edges, or with heavy ones. Loops do not count.
    Dense {
        /// What makes a set best.
        goal: DenseGoal,
    },
    /// The `k` disjoint blocks of a table's rows and columns that have the most weight for their size.
    Bicluster {
        /// The number of blocks, none of them empty.
        k: usize,
        /// What is taken off every entry. A solver fills in their mean for `None`.
        threshold: Option<f64>,
    },
}

/// A problem together with data that suit it. Its methods are those of [`Posed`].
#[derive(Debug)]
#[expect(missing_docs, reason = "each type has its own")]
pub enum Instance<'a> {
    Clique(Clique<'a>),
    IndependentSet(IndependentSet<'a>),
    Biclique(Biclique<'a>),
    DisjointCliques(DisjointCliques<'a>),
    Clustering(Clustering<'a>),
    Communities(Communities<'a>),
    Medoids(Medoids<'a>),
    Dense(Dense<'a>),
    Biclusters(Biclusters<'a>),
}

impl<'a> Instance<'a> {
    /// Poses `problem` on `input`.
    pub fn new(input: Input<'a>, problem: &Problem) -> Result<Self, ProblemError> {
        Self::with_patience(input, problem, &|_| true)
    }

    /// [`Self::new`], which may give up on a graph of nearest neighbours.
    pub fn with_patience(
        input: Input<'a>,
        problem: &Problem,
        patience: Patience,
    ) -> Result<Self, ProblemError> {
        problem.ask(|family| family.pose(input, patience))
    }
}

impl<'a> Deref for Instance<'a> {
    type Target = dyn Posed + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Clique(posed) => posed,
            Self::IndependentSet(posed) => posed,
            Self::Biclique(posed) => posed,
            Self::DisjointCliques(posed) => posed,
            Self::Clustering(posed) => posed,
            Self::Communities(posed) => posed,
            Self::Medoids(posed) => posed,
            Self::Dense(posed) => posed,
            Self::Biclusters(posed) => posed,
        }
    }
}

impl Problem {
    fn ask<T>(&self, question: impl FnOnce(&dyn Family) -> T) -> T {
        match *self {
            Self::Clique { complement: false } => question(&MaxClique),
            Self::Clique { complement: true } => question(&MaxIndependentSet),
            Self::Biclique {
                min_left,
                min_right,
            } => question(&MaxBiclique([min_left.max(1), min_right.max(1)])),
            Self::DisjointCliques { k } => question(&CliquePacking(k)),
            Self::Cluster {
                k,
                objective,
                standardize,
                sigma,
                ref options,
            } => {
                let cluster = Cluster(k, objective, (standardize, sigma), options);
                match objective.terms().has_medoids() {
                    true => question(&FindMedoids(cluster)),
                    false => question(&cluster),
                }
            }
            Self::Segment {
                k,
                objective,
                ref kernel,
                ref superpixels,
            } => question(&Segment(k, objective, kernel, superpixels.as_ref())),
            Self::Communities {
                objective,
                ref options,
            } => question(&FindCommunities(objective, options)),
            Self::Dense { goal } => question(&goal),
            Self::Bicluster { k, threshold } => question(&FindBiclusters(k, threshold)),
        }
    }

    /// What code that serves every family needs to know.
    pub fn description(&self) -> Description {
        self.ask(|family| family.description())
    }

    /// The words for it and for its answers.
    pub fn nouns(&self) -> Nouns {
        self.ask(|family| family.nouns())
    }

    /// Whether a larger value is better, so that bounds are from above.
    pub fn maximises(&self) -> bool {
        self.description().sense == Sense::Maximise
    }

    /// Whether its values are [`Values::Counts`].
    pub fn counts(&self) -> bool {
        self.description().values == Values::Counts
    }

    /// The pairs that must share a group, and those that must not.
    pub fn links(&self) -> [&[[usize; 2]]; 2] {
        match self {
            Self::Cluster { options, .. } => [&options.together, &options.apart],
            Self::Communities { options, .. } => [&options.together, &options.apart],
            Self::Clique { .. }
            | Self::Biclique { .. }
            | Self::DisjointCliques { .. }
            | Self::Dense { .. }
            | Self::Bicluster { .. }
            | Self::Segment { .. } => [&[], &[]],
        }
    }

    /// The same without sizes, loads and links, if it has any.
    pub fn unconstrained(&self) -> Option<Self> {
        let mut free = self.clone();
        if let Self::Cluster { options, .. } = &mut free {
            (options.min_size, options.max_size) = (None, None);
            (options.min_load, options.capacity) = (None, None);
            (options.together, options.apart) = Default::default();
        } else if let Self::Communities { options, .. } = &mut free {
            (options.together, options.apart) = Default::default();
        }
        (free != *self).then_some(free)
    }

    fn superpixels(&self) -> Option<&Superpixels> {
        let Self::Segment { superpixels, .. } = self else {
            return None;
        };
        superpixels.as_ref()
    }

    /// An answer's `groups` as the input's own rows, vertices or pixels, and not superpixels.
    pub fn members<'a>(&self, groups: &'a [Vec<usize>]) -> Cow<'a, [Vec<usize>]> {
        let Some(superpixels) = self.superpixels() else {
            return Cow::Borrowed(groups);
        };
        let group_of = labels(groups, superpixels.count());
        let (mut pixels, mut end) = (vec![Vec::new(); groups.len()], 0);
        for &(superpixel, length) in &superpixels.runs {
            let run = end..end + length as usize;
            end = run.end;
            if let Some(group) = group_of[superpixel as usize] {
                pixels[group].extend(run);
            }
        }
        Cow::Owned(pixels)
    }

    /// How a bound on this problem is about less than the input, if it is, in a sentence.
    pub fn scope(&self) -> Option<String> {
        let superpixels = self.superpixels()?;
        let sample = match superpixels.stride {
            1 => String::new(),
            stride => format!(", scored on one row and one column of pixels in {stride}"),
        };
        Some(format!(
            "the bound holds among segmentations that keep the {} superpixels whole{sample}",
            superpixels.count()
        ))
    }
}
