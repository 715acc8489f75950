//! The lines below a table's top that are not data: comments, footnotes, repeated headers, totals.

use super::sample::{Purpose, are_distinct};
use super::survey::Survey;
use super::totals::{self, Sum};
use super::vocabulary::{STATISTICS, names_total};
use crate::read::prelude::*;

/// With so many rows above it, a row is not their sum by chance.
const TELLING_ROWS: usize = 10;

pub(crate) struct Screen {
    pub(crate) survey: Survey,
    /// For each value, the numbers so far, and those down to the last total.
    sums: Vec<[Sum; 2]>,
    follows_total: bool,
}

impl Screen {
    pub(crate) fn new(survey: Survey) -> Self {
        Self {
            survey,
            sums: Vec::new(),
            follows_total: false,
        }
    }

    /// What `row` is, if not data. The `rows` below it stay to be read.
    #[inline]
    pub(crate) fn role(
        &mut self,
        row: &Row,
        rows: &mut Rows,
        layout: &TableLayout,
        context: &mut Context,
    ) -> Result<Option<LineRole>> {
        let Survey { sample, marks, .. } = &self.survey;
        let (header, last_line) = (&self.survey.header, &self.survey.last_line);
        if row.is_marked && row.line > *last_line && !marks.is_data(row, sample, context)? {
            return Ok(Some(LineRole::Comment));
        }
        let has_words = || row.len() > 1 && row.cells().any(|cell| PLAIN.cell(cell) == Cell::Text);
        let is_repeat = matches!(header, Some(header) if row.has_same_cells(header)) && has_words();
        if is_repeat || (self.is_footnote(row) && only_follow(rows, |row| self.is_footnote(row))?) {
            return Ok(Some(LineRole::Remark));
        }
        self.follows_total = match &layout.ends[..] {
            [] if layout.values.is_empty() || context.reading.totals == Some(false) => false,
            [] => self.is_total(row, layout, context)?,
            ends => ends.iter().any(|&end| row.get(end).is_empty()) && names_total(row.get(0)),
        };
        Ok(self.follows_total.then(|| {
            (self.sums.iter_mut()).for_each(|[sum, closed]| *closed = *sum);
            LineRole::Total
        }))
    }

    /// Whether `row` is a lone phrase, such as `Source: census`.
    #[inline]
    fn is_footnote(&self, row: &Row) -> bool {
        let (sample, cell) = (&self.survey.sample, row.get(0));
        let is_phrase = || {
            cell.windows(2).any(|pair| pair == b": ")
                || cell.split(|&byte| byte == b' ').count() > 3
        };
        row.width() == 1
            && sample.width > 1
            && !sample.is_ragged
            && sample.purpose != Purpose::Labels
            && is_phrase()
    }

    /// Whether `row` is called a total, and is one.
    #[inline]
    fn is_total(&self, row: &Row, layout: &TableLayout, context: &mut Context) -> Result<bool> {
        let sample = &self.survey.sample;
        let Some(label) = totals::label(sample, row) else {
            return Ok(false);
        };
        let name = row.get(label);
        // A word that heads a column of entries is an item's name.
        if sample.purpose.is_pairwise()
            && layout.values.iter().any(|&c| self.survey.name(c) == name)
        {
            return Ok(false);
        }
        let columns = layout
            .values
            .iter()
            .chain(&*layout.weights)
            .chain(&*layout.demands);
        let cells = columns.map(|&column| row.get(column)).zip(&self.sums);
        let cells = Vec::from_iter(cells.filter(|(cell, _)| !cell.is_empty()));
        let disagrees = |(cell, [sum, closed]): &&(&[u8], &[Sum; 2])| {
            !sum.is_given_by(cell, sample) && !sum.since(*closed).is_given_by(cell, sample)
        };
        // A total may have other figures in some columns, but a name like `All` needs every one.
        let allowed = usize::from(names_total(name)) * cells.len() / 2;
        let adds_up = !self.sums.is_empty()
            && cells.iter().filter(disagrees).count() <= allowed
            && !is_among(name, STATISTICS);
        // `average` among grades is no total.
        let is_suspect = names_total(name)
            && (loosely(name).contains("total") || are_distinct(&sample.rows, label));
        if adds_up || self.follows_total || !is_suspect || context.reading.totals.is_some() {
            return Ok(adds_up || self.follows_total || is_suspect);
        }
        let fault = "may sum up other rows, but is not the sum or the mean of those above it";
        context.doubt(doubt(format!("{} {fault}", shown(name)), row))?;
        Ok(false)
    }

    /// Takes in the `values` of `row`, unless it is the last of some points and exactly their sum.
    #[inline]
    pub(crate) fn admits(
        &mut self,
        row: &Row,
        values: &[f64],
        rows: &mut Rows,
        context: &mut Context,
    ) -> Result<bool> {
        let sample = &self.survey.sample;
        let is_sum = zip(&self.sums, values).all(|([sum, _], &value)| sum.is_exactly(value))
            && sample.purpose == Purpose::Points
            && (self.sums.len() > 1 || (self.sums.len() == 1 && row.get(0).is_empty()));
        if is_sum && only_follow(rows, |_| false)? {
            let is_named = sample.is_text(0) && !row.get(0).is_empty();
            match context.reading.totals {
                Some(is_total) => return Ok(!is_total),
                // A row that has a name like its neighbours' is data, whatever it adds up to by chance.
                None if is_named && sample.rows.len() <= TELLING_ROWS => {
                    let note = format!(
                        "line {} is the sum of those above it, and is read as data",
                        row.line
                    );
                    let note = context.note(note);
                    note.or_if(true, Choice::Totals(true), "to pass over it");
                }
                None => {
                    context.doubt(doubt("this row is the sum of those above it".into(), row))?
                }
            }
        }
        let count = self.sums.len().max(values.len());
        self.sums.resize(count, Default::default());
        zip(&mut self.sums, values).for_each(|([sum, _], &value)| *sum = sum.add(value));
        Ok(true)
    }
}

/// Whether the table ends within a few rows, all of which pass `test`.
fn only_follow(rows: &mut Rows, test: impl Fn(&Row) -> bool) -> Result<bool> {
    let mut count = 0;
    for index in 0..100_000 {
        match rows.peek(index)? {
            None => return Ok(true),
            Some(row) if row.is_marked || row.bytes() == 0 => {}
            Some(row) if count < 12 && test(row) => count += 1,
            Some(_) => break,
        }
    }
    Ok(false)
}

fn doubt(message: String, row: &Row) -> ReadError {
    ambiguous!("{message}")
        .or(Choice::Totals(true), "to pass over such rows")
        .or(Choice::Totals(false), "to read them as data")
        .at(row.line)
}
