//! The rule for points that lie too far from all others to share a group.

use planted_model::{Clustering, Interval};

use crate::budget::Meter;
use crate::rejection::{Rejection, require};

/// The score of the answers in which one of `rows` has company, and the problem that bounds the rest.
///
/// Two points in one group cost at least half their squared distance. In every other answer each of
/// the rows is an outlier or a group of its own. An outlier of the other points can become a group
/// at no cost, so it is best that as many of the rows as may be are outliers.
pub(crate) fn alone(
    clustering: &Clustering,
    rows: &[u32],
    meter: &Meter,
) -> Result<(f64, Clustering<'static>), Rejection> {
    let (rows, items) = (
        Vec::from_iter(rows.iter().map(|&row| row as usize)),
        clustering.items(),
    );
    let ascend = rows.is_sorted_by(usize::lt) && rows.last().is_some_and(|&last| last < items);
    require(ascend, "the points that are alone do not ascend")?;
    meter.allow((rows.len() * items) as f64 * clustering.score_length() as f64)?;
    let refusal = Rejection::Invalid("these points cannot be taken out of this problem");
    let rest = clustering.without(&rows).ok_or(refusal)?;
    let mut score = f64::NEG_INFINITY;
    for &row in &rows {
        let others = (0..items).filter(|&other| other != row).zip(0..);
        clustering.visit_scores(row, others, |_, pair: Interval| {
            score = score.max(pair.high())
        });
    }
    Ok((score, rest))
}
