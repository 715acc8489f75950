//! The objectives of a clustering. All but k-medoids are cases of one form: maximise the score Σ S(C, C)/w(C) over
//! k disjoint groups C.

use serde::{Deserialize, Serialize};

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
    /// Minimise the sum of distances to the groups' medoids, which are items.
    #[serde(rename = "kmedoids")]
    KMedoids,
    /// Minimise Σ W(C, not C)/W(C, C) over the groups C (5.1.6), each of which must have some weight inside.
    MinMaxCut,
}

/// How an objective is a case of the form. No other code decides by the objective itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// What it is called.
    pub noun: &'static str,
    /// The matrix S.
    pub scores: PairScores,
    /// Whether an item's mass w is the sum of its row of S, and not 1, its weight or its pixels.
    pub has_degrees: bool,
    /// Whether it counts the similarity that leaves each group, which cannot be negative.
    pub is_cut: bool,
    /// A score that no group exceeds, if the value is the sum of what they fall short by, and is
    /// minimised. Otherwise the value is the score, and items may be left out.
    pub ceiling: Option<usize>,
    /// Whether the score is k times the harmonic mean of the groups' scores a, which is at most their sum. The value is then Σ 1/a − k.
    pub is_harmonic: bool,
}

/// The score of a pair of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairScores {
    /// −d²/2, times both weights.
    HalfSquares,
    /// The similarity.
    Similarities,
    /// The similarity, less its row sums on the diagonal.
    Laplacian,
    /// There is none: only an item's distance from its medoid counts.
    None,
}

impl Objective {
    /// What it is made of.
    pub fn terms(self) -> Terms {
        use PairScores::{HalfSquares, Laplacian, Similarities};
        let (noun, scores, has_degrees, is_cut, ceiling) = match self {
            Self::KMeans => ("sum of squares", HalfSquares, false, false, Some(0)),
            Self::MeanWeight => ("mean weight", Similarities, false, false, None),
            Self::NormalizedCut => ("normalized cut", Similarities, true, true, Some(1)),
            Self::MinMaxCut => ("min-max cut", Similarities, true, true, Some(1)),
            Self::KMedoids => ("sum of distances", PairScores::None, false, false, Some(0)),
            Self::RatioCut => ("ratio cut", Laplacian, false, true, Some(0)),
        };
        Terms {
            noun,
            scores,
            has_degrees,
            is_cut,
            ceiling,
            is_harmonic: self == Self::MinMaxCut,
        }
    }
}

impl Terms {
    /// Whether it is k-means.
    pub fn is_of_squares(self) -> bool {
        self.scores == PairScores::HalfSquares
    }

    /// Whether it is k-medoids, which is a family of its own.
    pub fn has_medoids(self) -> bool {
        self.scores == PairScores::None
    }

    /// Whether it is about distances, and takes weights, outliers and demands.
    pub fn has_centres(self) -> bool {
        self.is_of_squares() || self.has_medoids()
    }
}
