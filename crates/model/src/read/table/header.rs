//! The signs that a row names the columns below it.

use rustc_hash::FxHashSet;

use super::row::Row;
use super::sample::{Content, Purpose, Sample, Tally, are_distinct, count_up};
use super::vocabulary::{LABELS, ROW_NAMES, named_ends};
use crate::read::text::cells::{is_one_of, whole};
use crate::read::text::numbers::{Cell, resembles_number};

pub(super) enum Verdict {
    Header,
    Data,
    Doubtful,
}

/// Whether `row` names the ends of an edge, or the labels, with words that are not data.
pub(super) fn has_known_names(sample: &Sample, row: &Row) -> bool {
    let columns = match sample.purpose {
        Purpose::Points => None,
        // In `Cluster 1`, the word is part of a label.
        Purpose::Labels if row.cells().any(|cell| whole(cell).is_some()) => None,
        Purpose::Labels => row
            .cells()
            .position(|cell| is_one_of(cell, &LABELS))
            .map(|at| [at; 2]),
        _ => named_ends(row),
    };
    let is_sentence = !sample.is_delimited && row.width() > sample.width.max(3);
    columns.is_some_and(|columns| !columns.into_iter().any(|column| sample.recurs(row, column)))
        && sample.tally(row, 0).numbers == 0
        && !is_sentence
}

/// How many words `row` has above the numbers of `body`, or 0 if it cannot be their header.
pub(super) fn words_above_numbers(sample: &Sample, row: &Row, body: &[Row]) -> usize {
    let shift = usize::from(lacks_corner(sample, row, body));
    let Tally { numbers, words, .. } = sample.tally(row, shift);
    let width = row.width() + shift;
    let fits = match sample.purpose {
        _ if sample.is_ragged => row.filled() > 1,
        Purpose::Points => row.len().abs_diff(sample.len) <= 1,
        Purpose::Labels => true,
        // Among numbered vertices, a word that comes again is a vertex too.
        _ if sample.width <= 3
            && !sample.is_text(0)
            && (0..2).any(|end| sample.recurs(row, end)) =>
        {
            false
        }
        _ => {
            sample.numeric_columns().all(|column| column < width)
                && (sample.is_delimited || width <= sample.len)
        }
    };
    if fits && (numbers == 0 || words >= numbers.max(2)) {
        words
    } else {
        0
    }
}

/// Whether `header` starts with the second column, as R and aligned text write it above row names.
pub(super) fn lacks_corner(sample: &Sample, header: &Row, body: &[Row]) -> bool {
    let Some(next) = body.first().filter(|_| !header.get(0).is_empty()) else {
        return false;
    };
    let firsts = || body.iter().map(|row| row.get(0));
    let lists_rows =
        header.len() > 1 && header.cells().zip(firsts()).all(|(name, row)| name == row);
    // The widths of a triangle's rows tell nothing.
    if lists_rows && sample.purpose.is_pairwise() && sample.has_row_names() {
        return true;
    }
    let has_names = match sample.purpose {
        _ if lists_rows || (header.is_all_quoted() && next.is_quoted(0)) => true,
        Purpose::Points | Purpose::Labels => sample.is_text(0) || count_up(firsts()),
        // A short row above two ends and a weight is more likely a title, or an edge without one.
        _ if sample.is_text(0) => sample.width > 2 && sample.has_row_names(),
        _ => {
            count_up(firsts())
                && (sample.width > 3 || sample.is_text(1) || named_ends(header).is_some())
        }
    };
    has_names && header.width() + 1 == sample.width && header.len() < sample.len
}

/// Whether a `comment` without its mark names the columns, as numpy writes a header.
pub(super) fn is_commented(sample: &Sample, comment: &Row) -> bool {
    let is_likely = match sample.purpose {
        Purpose::Points => true,
        Purpose::Labels => has_known_names(sample, comment),
        _ => named_ends(comment).is_some() || (sample.is_delimited && sample.width > 3),
    };
    let has_no_data = sample.tally(comment, 0).numbers == 0 || comment.get(0).is_empty();
    is_likely && has_no_data && comment.width() == sample.width
}

/// Whether `row`, which is not a row of words above numbers, is the header of `body` all the same.
pub(super) fn judge(sample: &Sample, row: &Row, body: &[Row]) -> Verdict {
    if body.is_empty() || (sample.is_ragged && !row.get(0).is_empty()) {
        return Verdict::Data;
    }
    let has_blank_diagonal =
        body.len() + 1 == sample.len && body.iter().zip(1..).all(|(row, i)| row.get(i).is_empty());
    let has_empty_corner = row.get(0).is_empty()
        && body.iter().all(|row| !row.get(0).is_empty())
        && !has_blank_diagonal;
    let filled = || row.cells().filter(|cell| !cell.is_empty());
    let counts_columns = filled().next() == Some(b"0") && count_up(filled());
    let counts_rows = count_up(body.iter().map(|row| row.get(0)));
    let has_values = sample.numeric_columns().any(|column| column > 0);

    let is_set_apart = if lacks_corner(sample, row, body) {
        row.is_all_quoted()
            || (counts_rows && (counts_columns || !has_values))
            || row.get(0) == body[0].get(0) && sample.purpose.is_pairwise() && row.len() > 2
    } else if has_empty_corner {
        // The first point may merely lack its first coordinate.
        sample.purpose != Purpose::Points
            || sample.is_text(0)
            || counts_columns
            || (counts_rows && body[0].get(0) == b"0")
    } else if is_one_of(row.get(0), &ROW_NAMES) && sample.has_row_names() {
        are_distinct(body, 0) && !sample.recurs(row, 0)
    } else if row.is_all_quoted() && sample.numeric_columns().next().is_some() {
        // R quotes the names of the columns, and not the numbers below them.
        !body.iter().any(Row::is_all_quoted)
    } else {
        // pandas numbers the columns that have no names, even columns of words.
        counts_columns
            && row.len() > 1
            && (0..row.len()).any(|column| sample.content(column) == Content::Words)
    };
    match (
        Numerals::of(sample, row, body, has_empty_corner),
        sample.purpose,
    ) {
        _ if is_set_apart => Verdict::Header,
        (Some(numerals), Purpose::Points) => numerals.above_points(),
        (Some(numerals), Purpose::Square | Purpose::Graph) if numerals.name_items() => {
            Verdict::Header
        }
        _ => Verdict::Data,
    }
}

/// The whole numbers of a first row, which may be names: years, positions or ids.
struct Numerals<'a> {
    sample: &'a Sample,
    row: &'a Row,
    body: &'a [Row],
    columns: Vec<usize>,
    values: Vec<usize>,
    /// Whether the row also has something that no row of data would: a word, or an empty corner.
    has_corner: bool,
}

impl<'a> Numerals<'a> {
    fn of(
        sample: &'a Sample,
        row: &'a Row,
        body: &'a [Row],
        has_empty_corner: bool,
    ) -> Option<Self> {
        let is_word = |cell| sample.notation.cell(cell) == Cell::Text && !resembles_number(cell);
        let numeric = sample
            .numeric_columns()
            .filter(|&column| column > 0 || !has_empty_corner);
        let (worded, columns): (Vec<_>, Vec<_>) =
            numeric.partition(|&column| is_word(row.get(column)));
        let values: Vec<_> = columns
            .iter()
            .map(|&column| whole(row.get(column)))
            .collect::<Option<_>>()?;
        let has_corner = has_empty_corner || !worded.is_empty();
        let are_distinct = FxHashSet::from_iter(&values).len() == values.len();
        (are_distinct && !values.is_empty()).then_some(Self {
            sample,
            row,
            body,
            columns,
            values,
            has_corner,
        })
    }

    /// The share of the cells below that pass `test`.
    fn share(&self, test: impl Fn(&[u8]) -> bool) -> f64 {
        let cells = self
            .body
            .iter()
            .flat_map(|row| self.columns.iter().map(|&column| row.get(column)));
        cells.filter(|cell| test(cell)).count() as f64
            / (self.body.len() * self.columns.len()) as f64
    }

    /// The distance from each to the next, if that is always the same.
    fn step(&self) -> Option<usize> {
        let mut steps = self.values.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
        steps
            .next()
            .filter(|&first| steps.all(|step| step == first))
    }

    fn are_years(&self) -> bool {
        self.values.iter().all(|&value| is_year(value as f64))
            && (self.values.is_sorted() || self.step().is_some())
    }

    /// Whether these are years and most numbers below are not.
    fn are_the_only_years(&self) -> bool {
        self.are_years()
            && self.share(|cell| self.sample.notation.number(cell).is_some_and(is_year)) < 0.5
    }

    fn above_points(&self) -> Verdict {
        let (count, step, has_names) = (self.values.len(), self.step(), self.sample.is_text(0));
        let are_positions = self.values.iter().copied().eq(0..count);
        let fractions = self.share(|cell| whole(cell).is_none());
        let are_only_years = self.are_the_only_years();
        let is_run =
            count > 1 && self.values.is_sorted() && self.row.get(0).is_empty() && step.is_some();
        if (self.has_corner && (self.are_years() || is_run || (are_positions && count > 1)))
            || (are_only_years
                && count > 1
                && (fractions > 0.5 || count > 3 || step.is_some_and(|step| step <= 10)))
            || (are_positions && count > 2 && fractions == 1.0)
        {
            return Verdict::Header;
        }
        let is_long = self.body.len() >= 8;
        if (are_only_years && (count > 1 || has_names))
            || (self.are_years() && step == Some(1))
            || (count > 2 && self.values.is_sorted() && fractions == 1.0)
            || (step.is_some() && fractions > 0.5 && (count > 2 || are_positions))
            || (are_positions
                && ((is_long && fractions == 1.0) || (count > 2 && (is_long || has_names))))
        {
            return Verdict::Doubtful;
        }
        Verdict::Data
    }

    /// Whether they name the columns of a matrix, which the entries below are without them.
    fn name_items(&self) -> bool {
        let Self {
            sample,
            row,
            body,
            columns,
            ..
        } = self;
        let (count, has_corner) = (columns.len(), self.has_corner || sample.is_text(0));
        let are_above_bits =
            self.values.iter().any(|&value| value > 1) && sample.are_bits(body, columns);
        let are_above_square = (sample.are_mirrored(body, columns)
            && (self.values.is_sorted() || has_corner))
            || (count > 3 && self.step() == Some(1) && sample.is_all && body.len() == count);
        let lists_rows = columns
            .iter()
            .zip(*body)
            .all(|(&column, other)| row.get(column) == other.get(0));
        let are_beside_ids = self.has_corner
            && columns[0] == 1
            && are_distinct(body, 0)
            && (count > 2 || lists_rows);
        count + usize::from(has_corner) > 2
            && (are_above_bits
                || are_above_square
                || are_beside_ids
                || (count > 2 && self.are_the_only_years()))
    }
}

fn is_year(value: f64) -> bool {
    (1800.0..=2100.0).contains(&value)
}
