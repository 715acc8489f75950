//! Cells that name categories, as numbers.

use crate::read::layout::vocabulary::GAPS;
use crate::read::prelude::*;

/// The categories of one column, each with its number and its first spelling.
#[derive(Default)]
pub(super) struct Categories(FxHashMap<String, (usize, String)>);

impl Categories {
    /// The number of the category in `cell`, from 0 as they come, or NaN. Letter case counts only in short codes, such as `Aa`.
    pub(super) fn number(&mut self, cell: &[u8], context: &mut Context) -> f64 {
        if matches!(cell, b"" | b"?") || GAPS.contains(&cell) {
            return f64::NAN;
        }
        let (spelled, count) = (text(cell), self.0.len());
        let key = if spelled.chars().count() > 2 {
            spelled.to_lowercase()
        } else {
            spelled.clone()
        };
        let (number, first) = self
            .0
            .entry(key)
            .or_insert_with(|| (count, spelled.clone()));
        if *first != spelled && context.notes.len() < 20 {
            context.note(format!(
                "{} is taken for the category {}",
                shown(spelled),
                shown(&*first)
            ));
        }
        *number as f64
    }
}
