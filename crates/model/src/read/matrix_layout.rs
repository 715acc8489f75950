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
        let mut header = take_header(rows, context)?;
        let mut words: Vec<_> = (0..rows.widest())
            .filter(|&column| rows.is_text_column(column))
            .collect();
        if let Some(header) = &mut header {
            if lacks_corner(header, rows, &words) {
                header.indent();
            }
            let corner = header.get(0);
            let heads_ids = is_word(corner, rows) && numbers(header, rows) > 0;
            if words.is_empty() && (heads_ids || is_one_of(corner, &["", "id", "index", "name"])) {
                words.push(0);
            }
        }
        for &column in words.iter().skip(1) {
            let column = called(column, header.as_ref());
            context.note(format!("column {column} holds text and is not used"));
        }
        Ok(Self {
            header,
            words,
            decimal: rows.decimal,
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

fn numbers(row: &Row, rows: &Rows) -> usize {
    row.cells()
        .filter_map(|cell| rows.decimal.number(cell))
        .count()
}

fn is_word(cell: &[u8], rows: &Rows) -> bool {
    rows.decimal.cell(cell) == Cell::Text && !resembles_number(cell)
}

/// Leaves `rows` at the first row of entries, and gives the header if there is one.
fn take_header(rows: &mut Rows, context: &mut Context) -> Result<Option<Row>> {
    let sample = &rows.sample;
    let top = sample.iter().position(|row| numbers(row, rows) > 0);
    let top = top.ok_or_else(|| malformed("the table holds no numbers"))?;
    // The first row of a triangle without a diagonal is a lone name.
    let starts_triangle = numbers(&sample[top], rows) == 1 && is_word(sample[top].get(0), rows);
    let body = top - usize::from(starts_triangle && top > 0 && sample[top - 1].width() == 1);

    // The header is the first of the fullest rows of words.
    let usual = rows.usual(Row::width);
    let spans = |&index: &usize| sample[index].filled() > 1 && sample[index].width() + 2 >= usual;
    let named = (0..body)
        .rev()
        .filter(spans)
        .max_by_key(|&index| sample[index].filled());
    if let Some(index) = named.filter(|_| context.reading.header != Some(false)) {
        context.pass_over(rows, index);
        let header = rows.sample.pop_front();
        context.pass_over(rows, body - index - 1);
        return Ok(header);
    }
    context.pass_over(rows, body);
    let heads_ids = is_word(rows.sample[0].get(0), rows) && !rows.is_text_column(0);
    let has_header = context
        .reading
        .header
        .unwrap_or(heads_ids || rows.has_empty_corner());
    Ok(rows.sample.pop_front_if(|_| has_header))
}

/// Whether the header starts with the first column of entries although the rows start with names.
fn lacks_corner(header: &Row, rows: &Rows, words: &[usize]) -> bool {
    let width = rows.widest();
    let is_one_short = header.width() + 1 == width && !header.get(0).is_empty();
    match words.first() {
        Some(0) => {
            is_one_short
                || rows
                    .sample
                    .front()
                    .is_some_and(|row| row.get(0) == header.get(0))
        }
        Some(_) => false,
        None => is_one_short && rows.sample.iter().all(|row| row.width() == width),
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
