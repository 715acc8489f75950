//! Pairs of items that must share a group, or must not.

use crate::ProblemError;
use crate::words::counted;

pub(super) fn check(
    together: &[[usize; 2]],
    apart: &[[usize; 2]],
    items: usize,
) -> Result<(), ProblemError> {
    match (together.iter().chain(apart)).any(|&[a, b]| a == b || a.max(b) >= items) {
        true => Err(ProblemError::Mismatch(
            "a link does not name two different items",
        )),
        false => Ok(()),
    }
}

pub(super) fn phrases(together: &[[usize; 2]], apart: &[[usize; 2]]) -> [Option<String>; 2] {
    let phrase =
        |(count, how)| (count > 0).then(|| format!("{} {how}", counted(count, "pair", "pairs")));
    [(together.len(), "together"), (apart.len(), "apart")].map(phrase)
}
