//! Checks on the generators' parameters, made before any memory is taken.

/// The most vertices of a graph with a coin tossed for every pair.
pub(crate) const MAX_ORDER: usize = 50_000;
/// The most edges that are listed before a graph is built.
pub(crate) const MAX_EDGES: usize = 200_000_000;

/// Parameters that describe no instance, or one past the size limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadParameter(pub(crate) String);

pub(crate) fn require(holds: bool, message: &str) -> Result<(), BadParameter> {
    holds
        .then_some(())
        .ok_or_else(|| BadParameter(message.to_owned()))
}

pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<(), BadParameter> {
    require(
        count <= limit,
        &format!("too many {what}: {count}, and the limit is {limit}"),
    )
}

pub(crate) fn probability(value: f64, name: &str) -> Result<(), BadParameter> {
    require(
        (0.0..=1.0).contains(&value),
        &format!("{name} must lie between 0 and 1, not {value}"),
    )
}

pub(crate) fn length(value: f64, name: &str) -> Result<(), BadParameter> {
    require(
        (0.0..=1e100).contains(&value),
        &format!("{name} must lie between 0 and 1e100, not {value}"),
    )
}

/// The number of items in the groups and outside them.
pub(crate) fn item_count(sizes: &[usize], outliers: usize) -> Result<usize, BadParameter> {
    require(!sizes.is_empty(), "at least one group is needed")?;
    require(!sizes.contains(&0), "a planted group cannot be empty")?;
    Ok(sizes
        .iter()
        .fold(outliers, |sum, &size| sum.saturating_add(size)))
}
