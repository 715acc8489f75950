//! The signs that a row names the columns below it.

use super::sample::{Content, Purpose, Sample, Tally, are_distinct, count_up};
use super::vocabulary::{LABELS, ROW_NAMES, named_ends};
use crate::read::prelude::*;

#[derive(PartialEq, Eq)]
pub(super) enum Verdict {
    Header,
    Data,
    Doubtful,
}

impl Verdict {
    fn of(is_header: bool, may_be_header: bool) -> Self {
        match (is_header, may_be_header) {
            (true, _) => Self::Header,
            (_, true) => Self::Doubtful,
            _ => Self::Data,
        }
    }
}

/// Whether `row` names the ends of an edge, or the labels, with words that are not data.
pub(super) fn has_known_names(sample: &Sample, row: &Row) -> bool {
    let label = row.cells().position(|cell| is_among(cell, LABELS));
    let columns = match sample.purpose {
        Purpose::Points => None,
        // In `Cluster 1`, the word is part of a label.
        Purpose::Labels if row.cells().any(|cell| whole(cell).is_some()) => None,
        Purpose::Labels => label.map(|column| [column; 2]),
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
    let is_numbered = sample.width <= 3 && !sample.is_text(0);
    let fits = match sample.purpose {
        _ if sample.is_ragged => row.filled() > 1,
        Purpose::Points => row.len().abs_diff(sample.len) <= 1,
        Purpose::Labels => true,
        // Among numbered vertices, a word that comes again is a vertex too.
        _ if is_numbered && (0..2).any(|end| sample.recurs(row, end)) => false,
        _ if !sample.is_delimited && width > sample.len => false,
        _ => sample.numeric_columns().all(|column| column < width),
    };
    words * usize::from(fits && (numbers == 0 || words >= numbers.max(2)))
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
        _ if !count_up(firsts()) => false,
        _ => sample.width > 3 || sample.is_text(1) || named_ends(header).is_some(),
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
    } else if is_among(row.get(0), ROW_NAMES) && sample.has_row_names() {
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
    match Numerals::of(sample, row, body, has_empty_corner) {
        _ if is_set_apart => Verdict::Header,
        Some(numerals) if sample.purpose == Purpose::Points => numerals.above_points(sample, body),
        Some(numerals) if sample.purpose.is_pairwise() => numerals.above_pairs(sample, row, body),
        _ => Verdict::Data,
    }
}

/// Whether `row`, which is just below the `header`, is one more row of it, as pandas writes levels.
pub(super) fn judge_next(sample: &Sample, header: &Row, row: &Row, body: &[Row]) -> Verdict {
    let mut names = FxHashSet::default();
    // A name that spans several columns is repeated above them, or stands above the first.
    let mut valued = sample
        .numeric_columns()
        .filter(|&column| column > 0 || !header.get(0).is_empty());
    let spans =
        valued.any(|column| header.get(column).is_empty() || !names.insert(header.get(column)));
    let is_named = sample.is_text(0) || count_up(body.iter().map(|row| row.get(0)));
    let lacks_name = is_named && header.get(0).is_empty() && row.get(0).is_empty();
    // Below its levels, pandas gives the index's name a row of its own.
    let closes = body.len() > 1 && body[0].width() == 1 && body[1].width() > 1;
    let tally = sample.tally(row, 0);
    let (numbers, words, gaps) = (tally.numbers, tally.words, tally.gaps);
    if body.is_empty() || gaps > 0 || sample.is_ragged || row.width() < sample.width {
        return Verdict::Data;
    }
    match Numerals::of(sample, row, body, lacks_name) {
        _ if numbers == 0 => Verdict::of(words > 0 && (spans || closes), false),
        Some(numerals) => {
            let is_unlike = numerals.are_only_years || numerals.fractions == 1.0;
            let signs = u8::from(spans) + u8::from(lacks_name) + u8::from(closes && is_named);
            Verdict::of(
                signs > 1 || (signs == 1 && numerals.are_only_years),
                (spans || lacks_name) && is_unlike,
            )
        }
        None => Verdict::of(spans && lacks_name, false),
    }
}

/// The whole numbers of a first row, which may be names: years, positions or ids.
struct Numerals {
    columns: Vec<usize>,
    values: Vec<usize>,
    /// Whether the row also has something that no row of data would: a word, or an empty corner.
    has_corner: bool,
    /// The distance from each to the next, if that is always the same.
    step: Option<usize>,
    /// The share of the cells below that are no whole numbers.
    fractions: f64,
    /// Whether these are years, and most numbers below are not.
    are_only_years: bool,
}

impl Numerals {
    fn of(sample: &Sample, row: &Row, body: &[Row], has_empty_corner: bool) -> Option<Self> {
        let is_word = |cell| sample.notation.cell(cell) == Cell::Text && !resembles_number(cell);
        let numeric = (sample.numeric_columns()).filter(|&c| c > 0 || !has_empty_corner);
        let (worded, columns): (Vec<_>, Vec<_>) = numeric.partition(|&c| is_word(row.get(c)));
        let values = columns.iter().map(|&column| whole(row.get(column)));
        let values = Option::<Vec<_>>::from_iter(values).filter(|_| !columns.is_empty())?;
        let share = |test: &dyn Fn(&[u8]) -> bool| {
            let cells = (body.iter()).flat_map(|row| columns.iter().map(|&c| row.get(c)));
            cells.filter(|cell| test(cell)).count() as f64 / (body.len() * columns.len()) as f64
        };
        let mut steps = values.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
        Some(Self {
            has_corner: has_empty_corner || !worded.is_empty(),
            step: (steps.next()).filter(|&first| steps.all(|step| step == first)),
            fractions: share(&|cell| whole(cell).is_none()),
            are_only_years: values.iter().all(|&value| is_year(value as f64))
                && share(&|cell| sample.notation.number(cell).is_some_and(is_year)) < 0.5,
            columns,
            values,
        })
    }

    fn are_distinct(&self) -> bool {
        FxHashSet::from_iter(&self.values).len() == self.values.len()
    }

    fn above_points(&self, sample: &Sample, body: &[Row]) -> Verdict {
        let (step, fractions) = (self.step, self.fractions);
        let (count, is_sorted) = (self.values.len(), self.values.is_sorted());
        let are_positions = self.values.iter().copied().eq(0..count);
        let is_run = self.are_distinct() && (is_sorted || step.is_some());
        let are_years = is_run && self.values.iter().all(|&value| is_year(value as f64));
        let are_only_years = is_run && self.are_only_years;
        let is_plain = fractions > 0.5 || count > 3 || step.is_some_and(|step| step <= 10);
        let is_header = (self.has_corner && (are_years || (is_run && is_sorted && step.is_some())))
            || (are_only_years && count > 1 && is_plain)
            || (are_positions && count > 2 && fractions == 1.0);
        let is_long = body.len() >= 8;
        let may_be_header = (are_only_years && (count > 1 || sample.is_text(0)))
            || (are_years && step == Some(1))
            || (is_run && count > 2 && (fractions == 1.0 || (step.is_some() && fractions > 0.5)))
            // pandas numbers the columns that have no names.
            || (are_positions && count > 1 && (sample.is_delimited || fractions > 0.5))
            || (are_positions && is_long && (fractions == 1.0 || count > 2));
        Verdict::of(is_header, may_be_header)
    }

    /// They name the columns of a matrix if the entries below are one without them.
    fn above_pairs(&self, sample: &Sample, row: &Row, body: &[Row]) -> Verdict {
        let (columns, values) = (&self.columns, &self.values);
        let (count, has_corner) = (columns.len(), self.has_corner || sample.is_text(0));
        let are_above_bits =
            values.iter().any(|&value| value > 1) && sample.are_bits(body, columns);
        let are_above_square = (sample.are_mirrored(body, columns)
            && (values.is_sorted() || has_corner))
            || (count > 3 && self.step == Some(1) && sample.is_all && body.len() == count);
        let lists_rows = zip(columns, body).all(|(&c, other)| row.get(c) == other.get(0));
        let are_beside_ids = self.has_corner
            && columns[0] == 1
            && are_distinct(body, 0)
            && (count > 2 || lists_rows);
        let are_years =
            count > 2 && self.are_only_years && (values.is_sorted() || self.step.is_some());
        let is_header = self.are_distinct()
            && count + usize::from(has_corner) > 2
            && (are_above_bits || are_above_square || are_beside_ids || are_years);
        // pandas would write a weight of 2 among fractions as 2.0.
        let has_fractions = body.iter().all(|row| whole(row.get(count - 1)).is_none());
        let are_positions = count > 2 && values.iter().copied().eq(0..count);
        Verdict::of(
            is_header,
            are_positions && sample.is_delimited && has_fractions && body.len() > 3,
        )
    }
}

fn is_year(value: f64) -> bool {
    (1800.0..=2100.0).contains(&value)
}
