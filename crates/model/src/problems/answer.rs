//! What makes groups an answer to any problem.

/// Why some groups are not an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AnswerError(pub(crate) &'static str);

impl AnswerError {
    pub(crate) const LEFT_OUT: Self = Self("more items are in no group than the problem allows");

    /// Whether that is all that is wrong with them.
    pub fn leaves_out_too_many(self) -> bool {
        self == Self::LEFT_OUT
    }
}

/// The number of items in `groups`, if these are `k` disjoint, non-empty subsets of `0..items`.
pub(crate) fn count_members(
    groups: &[Vec<usize>],
    k: usize,
    items: usize,
) -> Result<usize, AnswerError> {
    if groups.len() != k || groups.iter().any(Vec::is_empty) {
        return Err(AnswerError("the number of non-empty groups is wrong"));
    }
    let mut taken = vec![false; items];
    for &item in groups.iter().flatten() {
        let slot = taken
            .get_mut(item)
            .ok_or(AnswerError("an item does not exist"))?;
        if std::mem::replace(slot, true) {
            return Err(AnswerError("an item is listed twice"));
        }
    }
    Ok(groups.iter().map(Vec::len).sum())
}

/// The group of each of `items` items, if it has one.
pub fn labels(groups: &[Vec<usize>], items: usize) -> Vec<Option<usize>> {
    let mut labels = vec![None; items];
    for (label, group) in groups.iter().enumerate() {
        group.iter().for_each(|&item| labels[item] = Some(label));
    }
    labels
}

/// Those of `items` items that are in no group.
pub fn left_out(groups: &[Vec<usize>], items: usize) -> Vec<usize> {
    let grouped = crate::data::bits::set_of(items, groups.iter().flatten().copied());
    Vec::from_iter((0..items).filter(|&item| !crate::data::bits::contains(&grouped, item)))
}
