//! Where a matrix's names and entries are.

use super::Context;
use super::cells::{Cell, Decimal, is_one_of, not_a_number, resembles_number, text};
use super::columns::{called, loosely};
use super::error::{Result, malformed};
use super::rows::{Row, Rows};

pub(super) struct Layout {
    pub(super) header: Option<Row>,
    /// The columns of words, ascending. The first one names the rows.
    pub(super) words: Vec<usize>,
    decimal: Decimal,
}

impl Layout {
    /// Takes titles and the header off `rows`.
    pub(super) fn settle(rows: &mut Rows, context: &mut Context) -> Result<Self> {
        let decimal = rows.decimal;
        let numbers = |row: &Row| {
            row.cells()
                .filter(|cell| decimal.number(cell).is_some())
                .count()
        };
        let is_word = |cell: &[u8]| decimal.cell(cell) == Cell::Text && !resembles_number(cell);
        let filled = |row: &Row| row.cells().filter(|cell| !cell.is_empty()).count();
        let widest = rows.sample.iter().map(Row::width).max().unwrap_or(0);

        // The header is the fullest of the rows of words at the top.
        let top = rows
            .sample
            .iter()
            .take_while(|row| numbers(row) == 0)
            .count();
        if top == rows.sample.len() {
            return Err(malformed("the table holds no numbers"));
        }
        let spans =
            |row: &Row| filled(row) > 1 && row.width() + 2 >= rows.usual(Row::width).min(widest);
        let named = (0..top).rev().filter(|&index| spans(&rows.sample[index]));
        let named = named.max_by_key(|&index| (filled(&rows.sample[index]), usize::MAX - index));
        // The first row of a triangle without a diagonal is a lone name.
        let is_strict = top > 0
            && rows.sample[top - 1].width() == 1
            && numbers(&rows.sample[top]) == 1
            && is_word(rows.sample[top].get(0));
        let body = top - usize::from(is_strict);
        let mut header = None;
        if let Some(index) = named.filter(|_| context.reading.header != Some(false)) {
            context.pass_over(rows, index);
            header = rows.sample.pop_front();
            context.pass_over(rows, body - index - 1);
        } else {
            context.pass_over(rows, body);
            let first = &rows.sample[0];
            let has_empty_corner = first.get(0).is_empty()
                && rows.sample.iter().skip(1).all(|row| !row.get(0).is_empty());
            let heads_ids = is_word(first.get(0)) && !rows.is_text_column(0);
            if context
                .reading
                .header
                .unwrap_or(has_empty_corner || heads_ids)
            {
                header = rows.sample.pop_front();
            }
        }

        let width = rows.sample.iter().map(Row::width).max().unwrap_or(0);
        let mut words: Vec<_> = (0..width)
            .filter(|&column| rows.is_text_column(column))
            .collect();
        if let Some(header) = &mut header {
            let is_full = rows.sample.iter().all(|row| row.width() == width);
            let names_first_row = rows
                .sample
                .front()
                .is_some_and(|row| row.get(0) == header.get(0));
            if (header.width() + 1 == width
                && (words.first() == Some(&0) || (is_full && words.is_empty()))
                && !header.get(0).is_empty())
                || (names_first_row && words.first() == Some(&0))
            {
                header.indent();
            }
            let has_ids = is_one_of(header.get(0), &["", "id", "index", "name"])
                || (is_word(header.get(0)) && numbers(header) > 0);
            if has_ids && words.is_empty() {
                words.push(0);
            }
        }
        if let [_, others @ ..] = &words[..] {
            others.iter().for_each(|&column| {
                context.note(format!(
                    "column {} holds text and is not used",
                    called(column, header.as_ref())
                ))
            });
        }
        Ok(Self {
            header,
            words,
            decimal,
        })
    }

    fn entry_columns(&self, width: usize) -> impl Iterator<Item = usize> {
        (0..width).filter(|column| self.words.binary_search(column).is_err())
    }

    /// Replaces `entries` by those of `row`, with NaN for the missing ones, and gives its name.
    pub(super) fn split(&self, row: &Row, entries: &mut Vec<f64>) -> Result<Option<String>> {
        entries.clear();
        if self
            .words
            .first()
            .is_some_and(|&column| is_one_of(row.get(column), &["total", "totals"]))
        {
            return Err(malformed(
                "the row holds totals, which are no part of a matrix; remove it",
            )
            .at(row.line));
        }
        for column in self.entry_columns(row.width()) {
            let cell = row.get(column);
            entries.push(match self.decimal.cell(cell) {
                Cell::Number(number) => number,
                Cell::Missing => f64::NAN,

                Cell::Text => {
                    let column = called(column, self.header.as_ref());
                    return Err(
                        malformed(format!("column {column} {}", not_a_number(cell))).at(row.line)
                    );
                }
            });
        }
        Ok(self.words.first().map(|&column| text(row.get(column))))
    }

    /// The header's names for the columns of entries.
    pub(super) fn column_names(&self) -> Option<Vec<String>> {
        let header = self.header.as_ref()?;
        Some(
            self.entry_columns(header.width())
                .map(|column| text(header.get(column)))
                .collect(),
        )
    }
}

/// The row that each column stands for, if the header lists the rows' names in another order.
pub(super) fn reordering(row_names: &[String], column_names: &[String]) -> Option<Vec<usize>> {
    let key = |name: &String| loosely(name.as_bytes());
    let mut rows: rustc_hash::FxHashMap<_, _> = row_names.iter().map(key).zip(0..).collect();
    let order: Vec<usize> = column_names
        .iter()
        .map(|name| rows.remove(&key(name)))
        .collect::<Option<_>>()?;
    (order.len() == row_names.len() && !order.is_sorted()).then_some(order)
}
