//! What is asked of the data.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::answer::labels;
use crate::options::{ClusterOptions, is_default};
use crate::picture::{PixelKernel, Superpixels};

/// What makes one clustering better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    /// Minimise the sum of squared distances to the groups' means.
    #[serde(rename = "kmeans")]
    KMeans,
    /// Maximise Σ W(C, C)/|C| over the groups C (5.1.1). Items may be left out.
    MeanWeight,
    /// Minimise Σ W(C, not C)/W(C, all) over the groups C.
    NormalizedCut,
    /// Minimise Σ W(C, not C)/|C| over the groups C (5.1.3).
    RatioCut,
}

impl Objective {
    /// Whether it counts the similarity that leaves each group.
    pub fn is_cut(self) -> bool {
        matches!(self, Self::NormalizedCut | Self::RatioCut)
    }
}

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
}

impl Problem {
    /// Whether a larger value is better, so that bounds are from above.
    pub fn maximises(&self) -> bool {
        match self {
            Self::Cluster { objective, .. } | Self::Segment { objective, .. } => {
                *objective == Objective::MeanWeight
            }
            _ => true,
        }
    }

    /// Whether values are exact: they count vertices or edges, or add vertex weights.
    pub fn counts(&self) -> bool {
        !matches!(self, Self::Cluster { .. } | Self::Segment { .. })
    }

    fn superpixels(&self) -> Option<&Superpixels> {
        match self {
            Self::Segment { superpixels, .. } => superpixels.as_ref(),
            _ => None,
        }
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
