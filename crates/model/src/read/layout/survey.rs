//! What the first rows of a table show: its header, and the role of each line and column.

use std::collections::BTreeMap;

use super::comments::Marks;
use super::sample::{Content, Purpose, Sample, are_distinct, are_whole};
use super::vocabulary::{ROW_NAMES, is_unnamed, names_ids};
use super::{decimals, top, totals};
use crate::read::prelude::*;

/// What a column is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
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

pub(crate) struct Survey {
    /// The first rows of data.
    pub(crate) sample: Sample,
    pub(crate) header: Option<Row>,
    pub(crate) roles: Vec<Role>,
    /// A first row that gives the table's size.
    pub(super) size: Option<Row>,
    pub(super) marks: Marks,
    /// The last line that the survey saw.
    pub(super) last_line: usize,
}

impl Survey {
    /// Also gives the layout, in which no column is yet put to any use.
    pub(crate) fn new(
        rows: &mut Rows,
        purpose: Purpose,
        context: &mut Context,
    ) -> Result<(Self, TableLayout)> {
        let mut sample = Sample::take(rows, purpose, context.reading.decimal)?;
        let last_line = sample.rows.last().map_or(0, |row| row.line);
        let marks = Marks::survey(&mut sample);
        let (mut lines, mut comment) = (BTreeMap::new(), None);
        for row in std::mem::take(&mut sample.rows) {
            if !row.is_marked || marks.is_data(&row, &sample, context)? {
                sample.rows.push(row);
            } else {
                lines.insert(row.line, LineRole::Comment);
                comment = sample.rows.is_empty().then_some(row).or(comment);
            }
        }
        totals::drop_last(&mut sample);
        let top = top::take(&mut sample, comment, rows, context)?;
        let remarks = top.remarks.iter().chain(&top.size);
        lines.extend(remarks.map(|row| (row.line, LineRole::Remark)));
        lines.extend(top.header.iter().map(|row| (row.line, LineRole::Header)));
        sample.survey(|_| true);
        let layout = TableLayout {
            separator: rows.separator,
            decimal: sample.notation.mark,
            thousands: sample.notation.is_grouped,
            booleans: sample.is_boolean,
            merged: context.is_first && rows.separator.is_none() && rows.has_header.is_none(),
            lines,
            indented: top.is_indented,
            width: sample.len,
            ragged: sample.is_ragged,
            text: Columns::from_iter((0..sample.len).filter(|&column| sample.is_text(column))),
            ..TableLayout::default()
        };
        let header = (top.header.iter()).fold(None, |above, row| Some(row.heading(above, &layout)));
        if let (Some(separator), None) = (rows.separator, context.reading.decimal) {
            decimals::question(&sample, header.as_ref(), separator)
                .or_else(|doubt| context.doubt(doubt))?;
        }
        let may_be_total = context.reading.totals != Some(false);
        let role = |column| role(column, &sample, header.as_ref(), may_be_total);
        let survey = Self {
            roles: (0..sample.contents.len()).map(role).collect(),
            sample,
            header,
            size: top.size,
            marks,
            last_line,
        };
        Ok((survey, layout))
    }

    /// The header's cell above `column`, which is empty if there is none.
    pub(crate) fn name(&self, column: usize) -> &[u8] {
        self.header.as_ref().map_or(b"", |row| row.get(column))
    }

    pub(super) fn columns(&self, role: Role) -> Vec<usize> {
        Vec::from_iter((0..self.roles.len()).filter(|&at| self.roles[at] == role))
    }

    /// The columns that are not empty.
    pub(crate) fn filled(&self) -> Vec<usize> {
        Vec::from_iter((0..self.sample.len).filter(|&at| self.roles[at] != Role::Empty))
    }

    /// The first column, if it holds a matrix's ids although the header does not leave it unnamed.
    pub(super) fn id_column(&self) -> Option<usize> {
        let (sample, columns) = (&self.sample, self.columns(Role::Data));
        let ([0, others @ ..], rows) = (&columns[..], &sample.rows) else {
            return None;
        };
        let is_numeral = |&column: &usize| whole(self.name(column)).is_some();
        let is_named =
            is_among(self.name(0), ROW_NAMES) || (!is_numeral(&0) && others.iter().all(is_numeral));
        let is_beside_bits = rows.len() > 2 && are_whole(rows, 0) && sample.are_bits(rows, others);
        let may_name =
            !others.is_empty() && are_distinct(rows, 0) && !self.roles.contains(&Role::Text);
        (may_name && (is_named || is_beside_bits)).then_some(0)
    }

    /// Says which columns are neither `used` nor empty.
    pub(crate) fn note_unused(&self, used: &[usize], context: &mut Context) {
        let used = FxHashSet::from_iter(used);
        for (role, why) in [
            (Role::Text, " as text"),
            (Role::Total, " as totals"),
            (Role::Index, " as row numbers"),
            (Role::Data, ""),
        ] {
            let mut unused = self.columns(role);
            unused.retain(|column| !used.contains(column));
            let repeats = |&column: &usize| !are_distinct(&self.sample.rows, column);
            let has_categories = role == Role::Text
                && context.reading.kind == Kind::Points
                && unused.iter().any(repeats);
            if !unused.is_empty() {
                let unused = unused.into_iter().map(|c| called(c, self.header.as_ref()));
                let note = context.pass(format!("passed over{why}: {}", named("column", unused)));
                note.or_if(
                    has_categories,
                    Choice::Mixed,
                    "to cluster by such categories too",
                );
            }
        }
    }
}

fn role(column: usize, sample: &Sample, header: Option<&Row>, may_be_total: bool) -> Role {
    let name = header.map(|row| row.get(column));
    let is_points = sample.purpose == Purpose::Points;
    // Two unnamed columns are the two levels of an index, such as the ends of an edge.
    let is_unnamed = header.is_some_and(|header| match column {
        0 => is_unnamed(header.get(0)) && (is_points || !header.get(1).is_empty()),
        _ => is_unnamed(header.get(column)) && !header.get(column).is_empty(),
    });
    let counts =
        |row: &Row| whole(row.get(column)).is_some() || sample.number(row, column).is_none();
    let is_id = || name.is_some_and(|name| names_ids(name) || is_among(name, ROW_NAMES));
    match sample.content(column) {
        Content::Nothing if name.is_none_or(<[u8]>::is_empty) => Role::Empty,
        Content::Numbers if is_unnamed && (!is_points || sample.rows.iter().all(counts)) => {
            Role::Index
        }
        Content::Numbers if may_be_total && totals::is_column(sample, header, column) => {
            Role::Total
        }
        Content::Numbers | Content::Nothing => Role::Data,
        _ if is_unnamed && are_distinct(&sample.rows, column) => Role::Index,
        Content::Amounts if is_points && !is_id() => Role::Data,
        Content::Amounts | Content::Words => Role::Text,
    }
}
