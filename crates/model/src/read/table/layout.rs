//! The role of each line and column of a table. Every reader of tables takes its rows from here.

use std::collections::VecDeque;

use super::columns::called;
use super::comments::Marks;
use super::decimals;
use super::row::Row;
use super::rows::Rows;
use super::sample::{Content, Purpose, Sample, are_distinct, are_whole};
use super::top::{self, Top};
use super::totals;
use super::vocabulary::{ROW_NAMES, is_unnamed, names_ids};
use crate::read::dataset::Context;
use crate::read::error::{Result, listed, on_lines};
use crate::read::text::cells::{is_one_of, whole};
use crate::read::text::numbers::{Cell, Notation, PLAIN};

/// What a column is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Numbers, or what is nearly numbers and must not be dropped as text.
    Data,
    Text,
    /// The rows' names or numbers, as pandas and R put them first.
    Index,
    /// The sum or the mean of the others.
    Total,
    /// No name, and nothing in the first rows.
    Empty,
}

impl Role {
    fn of(column: usize, sample: &Sample, header: Option<&Row>, context: &Context) -> Self {
        let (name, is_points) = (
            header.map(|row| row.get(column)),
            sample.purpose == Purpose::Points,
        );
        // Two unnamed columns are the two levels of an index, such as the ends of an edge.
        let is_unnamed = header.is_some_and(|header| match column {
            0 => is_unnamed(header.get(0)) && (is_points || !header.get(1).is_empty()),
            _ => is_unnamed(header.get(column)) && !header.get(column).is_empty(),
        });
        let is_counter =
            |row: &Row| whole(row.get(column)).is_some() || sample.number(row, column).is_none();
        let may_count = || !is_points || sample.rows.iter().all(is_counter);
        let is_id = || name.is_some_and(|name| names_ids(name) || is_one_of(name, &ROW_NAMES));
        let may_be_total = context.reading.totals != Some(false);
        match sample.content(column) {
            Content::Nothing if name.is_none_or(<[u8]>::is_empty) => Self::Empty,
            Content::Numbers if is_unnamed && may_count() => Self::Index,
            Content::Numbers if may_be_total && totals::is_column(sample, header, column) => {
                Self::Total
            }
            Content::Numbers | Content::Nothing => Self::Data,
            _ if is_unnamed && are_distinct(&sample.rows, column) => Self::Index,
            Content::Amounts if is_points && !is_id() => Self::Data,
            Content::Amounts | Content::Words => Self::Text,
        }
    }
}

/// The lines that are not data, by their roles.
#[derive(Default)]
pub(super) struct Passed {
    pub(super) comments: Vec<usize>,
    /// Titles, units, footnotes and repeats of the header.
    pub(super) remarks: Vec<usize>,
    /// Rows below the header whose cells are all empty.
    pub(super) empty: Vec<usize>,
    /// Rows that sum up the others, each with its name.
    pub(super) totals: Vec<(usize, String)>,
    /// Rows that start like comments, but are data.
    marked_data: Vec<usize>,
}

impl Passed {
    /// Takes in the lines above the data. An empty row among them is not a missing item.
    fn add(&mut self, top: &Top) {
        let header = top.header.as_ref().map(|row| row.line);
        self.comments.retain(|&line| Some(line) != header);
        self.remarks.extend(
            top.size
                .iter()
                .map(|row| row.line)
                .chain(top.passed.iter().copied()),
        );
        let last = self.remarks.iter().copied().max().max(header);
        self.remarks
            .extend(self.empty.extract_if(.., |line| Some(*line) < last));
    }
}

pub(crate) struct Table<'a> {
    pub(super) rows: Rows<'a>,
    /// The first rows of data.
    pub(super) sample: Sample,
    pub(super) header: Option<Row>,
    /// A first row that gives the table's size.
    pub(super) size: Option<Row>,
    pub(super) roles: Vec<Role>,
    pub(super) passed: Passed,
    /// The rows that were read ahead.
    pending: VecDeque<Row>,
    marks: Marks,
}

impl<'a> Table<'a> {
    pub(crate) fn new(mut rows: Rows<'a>, purpose: Purpose, context: &mut Context) -> Result<Self> {
        let mut sample = Sample::take(&mut rows, purpose)?;
        if let Some(mark) = context.reading.decimal {
            sample.notation = Notation::grouped(mark);
        }
        let mut passed = Passed::default();
        let empty = sample.rows.extract_if(.., |row| row.bytes() == 0);
        passed.empty.extend(empty.map(|row| row.line));
        if rows.separator == b'\t' && purpose != Purpose::Square {
            close_doubled_tabs(&mut sample.rows);
        }
        let marks = Marks::survey(&mut sample);
        let comment = marks.sift(&mut sample, &mut passed.comments, context)?;
        let last = totals::take_last(&mut sample);
        let top = top::take(&mut sample, comment, context)?;
        passed.add(&top);
        sample.survey(|_| true);
        if context.reading.decimal.is_none() && !rows.is_typed && purpose != Purpose::Labels {
            decimals::question(&sample, top.header.as_ref(), rows.separator, context)?;
        }
        let role = |column| Role::of(column, &sample, top.header.as_ref(), context);
        Ok(Self {
            roles: (0..sample.contents.len()).map(role).collect(),
            pending: sample.rows.iter().cloned().chain(last).collect(),
            rows,
            sample,
            header: top.header,
            size: top.size,
            passed,
            marks,
        })
    }

    /// The header's cell above `column`.
    pub(super) fn name(&self, column: usize) -> Option<&[u8]> {
        self.header.as_ref().map(|header| header.get(column))
    }

    pub(super) fn columns(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// The first column, if it holds a matrix's ids although the header does not leave it unnamed.
    pub(super) fn id_column(&self) -> Option<usize> {
        let (sample, columns) = (&self.sample, Vec::from_iter(self.columns(Role::Data)));
        let ([0, others @ ..], rows) = (&columns[..], &sample.rows) else {
            return None;
        };
        let names_others = self.header.as_ref().is_some_and(|header| {
            whole(header.get(0)).is_none()
                && others
                    .iter()
                    .all(|&column| whole(header.get(column)).is_some())
        });
        let is_named = self.name(0).is_some_and(|name| is_one_of(name, &ROW_NAMES));
        let is_beside_bits = rows.len() > 2 && are_whole(rows, 0) && sample.are_bits(rows, others);
        let has_other_names = self.columns(Role::Text).next().is_some();
        (!others.is_empty()
            && are_distinct(rows, 0)
            && !has_other_names
            && (names_others || is_named || is_beside_bits))
            .then_some(0)
    }

    /// Whether no row was read ahead, so that the next one comes straight from the lines.
    pub(super) fn is_drained(&self) -> bool {
        self.pending.is_empty()
    }

    /// Puts the next row of data into `row`, or says that there is none.
    #[inline]
    pub(super) fn next(&mut self, row: &mut Row, context: &mut Context) -> Result<bool> {
        loop {
            match self.pending.pop_front() {
                Some(pending) => *row = pending,
                None if self.read(row, context)? => {}
                None => return Ok(false),
            }
            let is_repeat = self.header.as_ref().is_some_and(|header| {
                row.has_same_cells(header)
                    && row.cells().any(|cell| PLAIN.cell(cell) == Cell::Text)
                    && row.len() > 1
            });
            if is_repeat
                || (self.is_footnote(row) && self.only_follow(context, Self::is_footnote)?)
            {
                self.passed.remarks.push(row.line);
                continue;
            }
            if self.rows.separator == b'\t'
                && row.width() > self.sample.len
                && !self.sample.is_ragged
            {
                row.close_gaps();
            }
            self.passed
                .marked_data
                .extend(row.is_marked.then_some(row.line));
            return Ok(true);
        }
    }

    fn read(&mut self, row: &mut Row, context: &mut Context) -> Result<bool> {
        while self.rows.read(row)? {
            if self.sample.is_boolean {
                row.spell_booleans_as_bits();
            }
            if row.bytes() == 0 {
                self.passed.empty.push(row.line);
            } else if !row.is_marked || self.marks.is_data(row, &self.sample, context)? {
                return Ok(true);
            } else {
                self.passed.comments.push(row.line);
            }
        }
        Ok(false)
    }

    /// Whether `row` is a lone phrase, such as `Source: census`.
    #[inline]
    fn is_footnote(&self, row: &Row) -> bool {
        let is_phrase = |cell: &[u8]| {
            memchr::memmem::find(cell, b": ").is_some()
                || cell.iter().filter(|&&byte| byte == b' ').count() > 2
        };
        row.width() == 1
            && self.sample.width > 1
            && !self.sample.is_ragged
            && self.sample.purpose != Purpose::Labels
            && is_phrase(row.get(0))
    }

    /// Whether the table ends within a few rows, all of which pass `test`.
    pub(super) fn only_follow(
        &mut self,
        context: &mut Context,
        test: impl Fn(&Self, &Row) -> bool,
    ) -> Result<bool> {
        const FEW: usize = 12;
        let mut row = Row::default();
        while self.pending.len() <= FEW && self.read(&mut row, context)? {
            self.pending.push_back(row.clone());
        }
        Ok(self.pending.len() <= FEW && self.pending.iter().all(|row| test(self, row)))
    }

    /// Says which lines were not data, once all are read.
    pub(super) fn note_lines(&mut self, context: &mut Context) {
        let passed = &mut self.passed;
        passed.remarks.sort_unstable();
        let totals: Vec<_> = passed.totals.iter().map(|&(line, _)| line).collect();
        for (lines, role) in [
            (&passed.comments, "passed over as comments"),
            (&passed.remarks, "passed over as not being data"),
            (&passed.empty, "passed over as empty"),
            (&totals, "passed over as totals"),
            (
                &passed.marked_data,
                "read as data in spite of a comment's mark",
            ),
        ] {
            if !lines.is_empty() {
                context.note(format!("{role}: {}", on_lines(lines)));
            }
        }
    }

    /// Says which columns are neither `used` nor empty.
    pub(super) fn note_unused(&self, used: impl Fn(usize) -> bool, context: &mut Context) {
        for (role, why) in [
            (Role::Text, " as text"),
            (Role::Total, " as totals"),
            (Role::Index, " as row numbers"),
            (Role::Data, ""),
        ] {
            let unused = self.columns(role).filter(|&column| !used(column));
            let unused: Vec<_> = unused
                .map(|column| called(column, self.header.as_ref()))
                .collect();
            let plural = if unused.len() == 1 { "" } else { "s" };
            if !unused.is_empty() {
                context.note(format!(
                    "passed over{why}: column{plural} {}",
                    listed(unused.into_iter())
                ));
            }
        }
    }
}

/// Closes the gaps in rows that are wider than the others only by empty cells.
fn close_doubled_tabs(rows: &mut [Row]) {
    let unmarked = || rows.iter().filter(|row| !row.is_marked);
    let Some(first) = unmarked().next() else {
        return;
    };
    if unmarked().all(|row| row.filled() == first.filled())
        && unmarked().any(|row| row.len() != first.len())
    {
        rows.iter_mut().for_each(Row::close_gaps);
    }
}
