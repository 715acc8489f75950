//! What a clustering's solution has beyond its groups.

use super::conflict::Conflict;

/// What only a clustering has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ClusterDetails {
    /// Where a gap is left, the items that the relaxation divides between groups, the most doubtful first.
    pub ambiguous: Vec<usize>,
    /// For k-means on points, the mean of each group, in the input's units.
    pub centres: Option<Vec<Vec<f64>>>,
    /// Beside `centres`, the root of each group's mean squared distance from its own. It is in
    /// standard deviations if the problem standardizes.
    pub spreads: Option<Vec<f64>>,
    /// What each column is multiplied by, if the problem standardizes or has Gower's metric.
    pub scales: Option<Vec<f64>>,
    /// For k-medoids, the medoid of each group.
    pub medoids: Option<Vec<usize>>,
    /// Why it is infeasible. Its `value` and `bound` are then 0, and it has no groups.
    pub conflict: Option<Conflict>,
}
