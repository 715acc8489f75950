//! What a clustering may ask for beyond its objective.

use serde::{Deserialize, Serialize};

/// How far apart two points are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// The straight line between them.
    #[default]
    Euclidean,
    /// The same, once both are scaled to length 1. Its square is 2(1 − cos θ). For k-medoids it is 1 − cos θ itself.
    Cosine,
    /// For k-medoids: the sum of the differences in each column.
    Manhattan,
    /// For k-medoids: kilometres along a great circle, from latitudes and longitudes in degrees.
    Haversine,
    /// For k-medoids: the mean difference, as a share of its column's range, over the columns where neither is NaN.
    Gower,
}

/// The metric, the similarity and the constraints of a clustering. The default asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterOptions {
    /// The distance between points.
    #[serde(skip_serializing_if = "is_default")]
    pub metric: Metric,
    /// For Gower's metric, the columns whose numbers only name categories.
    #[serde(skip_serializing_if = "is_default")]
    pub categories: Vec<usize>,
    /// For the haversine metric, the columns of latitude and longitude, unless they are the only two and in that order.
    #[serde(skip_serializing_if = "is_default")]
    pub coordinates: Option<[usize; 2]>,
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
    /// The most items that k-means or k-medoids may leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub outliers: usize,
    /// For k-medoids, how much each item counts, where the data have no weights of their own.
    #[serde(skip_serializing_if = "is_default")]
    pub weights: Vec<f64>,
    /// For k-means and k-medoids, what each item adds to its group's *load*. If there are none, each adds 1.
    #[serde(skip_serializing_if = "is_default")]
    pub demands: Vec<f64>,
    /// The least load of a group.
    #[serde(skip_serializing_if = "is_default")]
    pub min_load: Option<f64>,
    /// The greatest load of a group.
    #[serde(skip_serializing_if = "is_default")]
    pub capacity: Option<f64>,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
