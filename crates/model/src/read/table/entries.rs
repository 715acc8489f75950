//! The numbers of a table, row by row and without the rows that sum up the others.

use rustc_hash::FxHashMap;

use super::columns::called;
use super::layout::{Role, Table};
use super::row::Row;
use super::sample::Content;
use super::totals::{self, Sum};
use super::vocabulary::{loosely, names_statistic, names_total};
use crate::read::dataset::Context;
use crate::read::error::{Choice, ReadError, Result, ambiguous, shown};
use crate::read::text::cells::text;
use crate::read::text::numbers::{Cell, not_a_number};

pub(super) struct Entries<'a> {
    pub(super) table: Table<'a>,
    /// The latest row, and its numbers with NaN for the missing ones.
    pub(super) row: Row,
    pub(super) values: Vec<f64>,
    pub(super) columns: Vec<usize>,
    /// For a matrix, the column that names the rows.
    name_column: Option<usize>,
    /// Whether a row's entries end where the row does, rather than at the last of `columns`.
    is_matrix: bool,
    /// For each entry, the numbers so far, and those down to the last total.
    sums: Vec<[Sum; 2]>,
    follows_total: bool,
}

impl<'a> Entries<'a> {
    pub(super) fn of_columns(table: Table<'a>, columns: Vec<usize>) -> Self {
        Self {
            table,
            row: Row::default(),
            values: Vec::new(),
            columns,
            name_column: None,
            is_matrix: false,
            sums: Vec::new(),
            follows_total: false,
        }
    }

    /// The entries of a matrix, which may be a triangle and so have empty columns or grow wider.
    pub(super) fn of_matrix(table: Table<'a>, context: &mut Context) -> Self {
        let ids = table.id_column();
        if ids.is_some() {
            context.note("the first column is taken to name the rows");
        }
        let name_column = table
            .columns(Role::Index)
            .chain(ids)
            .chain(table.columns(Role::Text))
            .next();
        let is_entry = |&column: &usize| match table.roles[column] {
            Role::Data => Some(column) != ids,
            Role::Empty => table.header.is_none() && Some(column) > name_column,
            _ => false,
        };
        let columns: Vec<_> = (0..table.roles.len()).filter(is_entry).collect();
        table.note_unused(
            |column| Some(column) == name_column || is_entry(&column),
            context,
        );
        Self {
            name_column,
            is_matrix: true,
            ..Self::of_columns(table, columns)
        }
    }

    pub(super) fn row_name(&self) -> Option<String> {
        self.name_column.map(|column| text(self.row.get(column)))
    }

    /// The header's names for a matrix's columns of entries.
    pub(super) fn column_names(&self) -> Option<Vec<String>> {
        let header = self.table.header.as_ref()?;
        let columns = self.columns_within(header.width());
        Some(columns.map(|column| text(header.get(column))).collect())
    }

    fn columns_within(&self, width: usize) -> impl Iterator<Item = usize> + use<'_> {
        let known = self
            .columns
            .iter()
            .copied()
            .take_while(move |&column| column < width);
        known.chain(self.table.roles.len()..if self.is_matrix { width } else { 0 })
    }

    /// Reads the next row of data, or says that there is none.
    pub(super) fn next(&mut self, context: &mut Context) -> Result<bool> {
        while self.table.next(&mut self.row, context)? {
            let label = totals::label(&self.table.sample, &self.row);
            self.follows_total = match label {
                _ if context.reading.totals == Some(false) => false,
                Some(column) => self.is_total(column, context)?,
                None => false,
            };
            if !self.follows_total {
                self.parse().map_err(|error| error.at(self.row.line))?;
                if !self.is_unnamed_total(context)? {
                    self.sums
                        .resize(self.sums.len().max(self.values.len()), Default::default());
                    self.sums
                        .iter_mut()
                        .zip(&self.values)
                        .for_each(|([sum, _], &value)| *sum = sum.add(value));
                    return Ok(true);
                }
            }
            self.sums
                .iter_mut()
                .for_each(|[sum, closed]| *closed = *sum);
            let name = label.map(|column| text(self.row.get(column)));
            self.table
                .passed
                .totals
                .push((self.row.line, name.unwrap_or_default()));
        }
        self.table.note_lines(context);
        Ok(false)
    }

    fn row_columns(&self) -> impl Iterator<Item = usize> + use<'_> {
        self.columns_within(if self.is_matrix {
            self.row.width()
        } else {
            usize::MAX
        })
    }

    fn parse(&mut self) -> Result<()> {
        let mut values = std::mem::take(&mut self.values);
        let notation = self.table.sample.notation;
        values.clear();
        for column in self.row_columns() {
            values.push(match notation.cell(self.row.get(column)) {
                Cell::Number(number) => number,
                Cell::Missing => f64::NAN,
                Cell::Text => return Err(self.refusal(column)),
            });
        }
        self.values = values;
        Ok(())
    }

    #[cold]
    fn refusal(&self, column: usize) -> ReadError {
        let header = self.table.header.as_ref();
        let error = not_a_number(
            self.row.get(column),
            &format!("column {}", called(column, header)),
        );
        if header.is_none() && self.sums.is_empty() {
            error.or(Choice::Header(true), "if this line is a header")
        } else if !self.is_matrix && self.table.sample.content(column) == Content::Amounts {
            error.or(Choice::AnyColumns, "to do without this column")
        } else {
            error
        }
    }

    /// Whether the latest row, whose `label` column may call it a total, is one.
    fn is_total(&mut self, label: usize, context: &mut Context) -> Result<bool> {
        let (table, row, name) = (&self.table, &self.row, self.row.get(label));
        // A word that heads a column of entries is an item's name.
        if self.is_matrix
            && self
                .columns
                .iter()
                .any(|&column| table.name(column) == Some(name))
        {
            return Ok(false);
        }
        let cells = self
            .row_columns()
            .map(|column| row.get(column))
            .zip(&self.sums);
        let agrees = |(cell, &[sum, closed]): (&[u8], &[Sum; 2])| {
            [sum, sum.since(closed)]
                .iter()
                .any(|sum| sum.is_given_by(cell, &table.sample))
        };
        let votes: Vec<_> = cells
            .filter(|(cell, _)| !cell.is_empty())
            .map(agrees)
            .collect();
        // A total may have other figures in some columns, but a name like `All` needs every one.
        let dissent = votes.iter().filter(|&&agrees| !agrees).count();
        let allowed = if names_total(name) {
            votes.len() / 2
        } else {
            0
        };
        let adds_up = !self.sums.is_empty() && dissent <= allowed && !names_statistic(name);
        let is_suspect = totals::is_suspect(&table.sample, row, label);
        if adds_up || self.follows_total || !is_suspect || context.reading.totals.is_some() {
            return Ok(adds_up || self.follows_total || is_suspect);
        }
        let doubt = self.doubt(format!(
            "{} may sum up other rows, but is not the sum or the mean of those above it",
            shown(name)
        ));
        if self
            .table
            .only_follow(context, |_, row| totals::may_close(row))?
        {
            context.doubt(doubt, |reading| reading.totals = Some(true))?;
            return Ok(true);
        }
        context.doubt(doubt, |_| {})?;
        Ok(false)
    }

    /// Whether the latest row is the last of some points, and exactly their sum.
    #[inline]
    fn is_unnamed_total(&mut self, context: &mut Context) -> Result<bool> {
        let is_sum = self
            .sums
            .iter()
            .zip(&self.values)
            .all(|([sum, _], &value)| sum.is_exactly(value))
            && !self.is_matrix
            && !self.sums.is_empty()
            && (self.sums.len() > 1 || self.row.get(0).is_empty());
        if !is_sum || !self.table.only_follow(context, |_, _| false)? {
            return Ok(false);
        }
        if context.reading.totals.is_none() {
            let doubt = self.doubt("this row is the sum of those above it".to_owned());
            context.doubt(doubt, |reading| reading.totals = Some(false))?;
        }
        Ok(context.reading.totals == Some(true))
    }

    fn doubt(&self, message: String) -> ReadError {
        ambiguous(message)
            .or(Choice::Totals(true), "to pass over such rows")
            .or(Choice::Totals(false), "to read them as data")
            .at(self.row.line)
    }
}

/// The row that each column stands for, if the header lists the rows' names in another order.
pub(super) fn reordering(row_names: &[String], column_names: &[String]) -> Option<Vec<usize>> {
    let order = |key: fn(&String) -> String| {
        let mut rows: FxHashMap<_, _> = row_names.iter().map(key).zip(0..).collect();
        column_names
            .iter()
            .map(|name| rows.remove(&key(name)))
            .collect::<Option<Vec<usize>>>()
    };
    let order = order(String::clone).or_else(|| order(|name| loosely(name.as_bytes())))?;
    (order.len() == row_names.len() && !order.is_sorted()).then_some(order)
}
