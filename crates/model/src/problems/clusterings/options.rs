//! What a clustering may ask for beyond its objective.

use serde::{Deserialize, Serialize};

/// How far apart two points are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// The straight line between them.
    #[default]
    Euclidean,
    /// The same, once both are scaled to length 1. Its square is 2(1 − cos θ).
    Cosine,
}

/// The metric, the similarity and the constraints of a clustering. The default asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterOptions {
    /// The distance between points.
    #[serde(skip_serializing_if = "is_default")]
    pub metric: Metric,
    /// Makes the similarity of points or distances their graph of so many nearest neighbours. A
    /// solver fills in a default for a cut that has no σ.
    #[serde(skip_serializing_if = "is_default")]
    pub neighbours: Option<usize>,
    /// Whether the items that are similar to no other belong to no group. A solver sets this for a
    /// cut, unless every item is similar to itself, since each would be a group that costs nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub set_aside_isolated: bool,
    /// Whether only the largest component counts, and all other items belong to no group. A solver sets
    /// this for a cut of a network that has more than k components, of which one holds most of it.
    #[serde(skip_serializing_if = "is_default")]
    pub largest_component: bool,
    /// Tells a solver not to set `largest_component`.
    #[serde(skip_serializing)]
    pub keep_components: bool,
    /// Whether a Gaussian similarity of an item with itself is 0, and not 1. A solver sets this for
    /// normalized cut, where an outlier would otherwise be a group that costs nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub no_loops: bool,
    /// The fewest items of a group.
    #[serde(skip_serializing_if = "is_default")]
    pub min_size: Option<usize>,
    /// The most items of a group.
    #[serde(skip_serializing_if = "is_default")]
    pub max_size: Option<usize>,
    /// Pairs of items that must share a group, so neither may be left out.
    #[serde(skip_serializing_if = "is_default")]
    pub together: Vec<[usize; 2]>,
    /// Pairs of items that must not share a group.
    #[serde(skip_serializing_if = "is_default")]
    pub apart: Vec<[usize; 2]>,
    /// The most items that k-means may leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub outliers: usize,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
