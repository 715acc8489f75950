//! The first rows of a table, and what can be seen in them.

use crate::read::prelude::*;
use crate::read::table::row::boolean;
use crate::read::text::numbers::has_unit;

/// How many rows settle a table's layout.
pub(super) const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 4 << 20;
/// A column that starts with this many numbers, and no word, is not examined further.
const ENOUGH_NUMBERS: usize = 20;

/// What a table is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Points,
    /// Similarities or distances, as a matrix or a list.
    Square,
    /// A graph, as a matrix or a list.
    Graph,
    Labels,
}

impl Purpose {
    pub(crate) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Points | Kind::Image => Self::Points,
            Kind::Similarity | Kind::Distances => Self::Square,
            Kind::Graph | Kind::Bipartite => Self::Graph,
        }
    }

    /// Whether the table may be an edge list or a matrix.
    pub(super) fn is_pairwise(self) -> bool {
        matches!(self, Self::Square | Self::Graph)
    }
}

/// What most cells of a column hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Numbers,
    /// Numbers with units, such as `12 kg`.
    Amounts,
    Words,
    Nothing,
}

/// What a row has in the columns of numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) numbers: usize,
    pub(super) words: usize,
    /// Marks such as `NA`, which only data has.
    pub(super) gaps: usize,
}

pub(crate) struct Sample {
    pub(crate) rows: Vec<Row>,
    pub(super) purpose: Purpose,
    /// Whether a mark separates the cells, so that a sentence does not fall into many.
    pub(crate) is_delimited: bool,
    /// Whether the table has no other rows.
    pub(super) is_all: bool,
    /// Whether this is a table of `True` and `False`, which count as 1 and 0.
    pub(super) is_boolean: bool,
    pub(crate) notation: Notation,
    /// The usual number of cells in a row, and that number without the cells after a last separator.
    pub(crate) len: usize,
    pub(crate) width: usize,
    /// Whether the rows grow or shrink like those of a triangle.
    pub(super) is_ragged: bool,
    pub(super) contents: Vec<Content>,
}

impl Sample {
    /// Copies the first `rows` that are not empty, and leaves them all to be read.
    pub(super) fn take(source: &mut Rows, purpose: Purpose, mark: Option<Decimal>) -> Result<Self> {
        let (mut rows, mut bytes, mut unmarked) = (Vec::new(), 0, 0);
        while unmarked < SAMPLE_ROWS
            && bytes < SAMPLE_BYTES
            && let Some(row) = source.peek(rows.len())?
        {
            bytes += size_of::<Row>() + row.bytes() + row.len();
            unmarked += usize::from(!row.is_marked);
            rows.push(row.clone());
        }
        let is_all = unmarked < SAMPLE_ROWS && bytes < SAMPLE_BYTES;
        let plain = rows.iter().filter(|row| !row.is_marked);
        let cells = || plain.clone().flat_map(Row::cells);
        let is_boolean = 3 * cells().filter_map(boolean).count() > cells().count();
        let notation = match (mark, source.separator) {
            (None, Some(_)) => Notation::of(cells()),
            _ => Notation::asked(mark),
        };
        rows.retain(|row| row.bytes() > 0);
        if is_boolean {
            rows.iter_mut().for_each(Row::spell_booleans_as_bits);
        }
        // Rows may be wider than the others only by doubled tabs.
        let mut plain = rows.iter().filter(|row| !row.is_marked);
        if let (Some(first), Some(Separator::Tab)) = (plain.next(), source.separator)
            && purpose != Purpose::Square
            && plain.clone().all(|row| row.filled() == first.filled())
            && plain.any(|row| row.len() != first.len())
        {
            rows.iter_mut().for_each(Row::close_gaps);
        }
        Ok(Self {
            rows,
            purpose,
            is_delimited: source.separator != Some(Separator::Blanks),
            is_all,
            is_boolean,
            notation,
            len: 0,
            width: 0,
            is_ragged: false,
            contents: Vec::new(),
        })
    }

    /// Measures the rows that `is_body` picks.
    pub(super) fn survey(&mut self, is_body: impl Fn(&Row) -> bool) {
        let body: Vec<_> = self.rows.iter().filter(|row| is_body(row)).collect();
        let widest = body.iter().map(|row| row.width()).max().unwrap_or(0);
        let lengths: Vec<_> = body.iter().map(|row| row.len()).collect();
        let steps = |step| lengths.is_sorted_by(|a, b| a.wrapping_add_signed(step) == *b);
        self.is_ragged = body.len() > 1 && (steps(1) || steps(-1));
        self.len = commonest(lengths);
        self.width = self.len.min(widest);
        // For each column, the cells that hold numbers, amounts and words.
        let mut counts = vec![[0; 3]; self.len.max(widest)];
        for (cell, column) in body.iter().flat_map(|row| row.cells().zip(0..)) {
            if counts.get(column) == Some(&[ENOUGH_NUMBERS, 0, 0]) {
                continue;
            }
            let class = match self.notation.cell(cell) {
                Cell::Missing => continue,
                Cell::Text if !resembles_number(cell) => 2 - usize::from(has_unit(cell)),
                _ => 0,
            };
            counts[column][class] += 1;
        }
        let content = |counts: [usize; 3]| match counts {
            [0, 0, 0] => Content::Nothing,
            [numbers, amounts, words] if words > numbers + amounts => Content::Words,
            [numbers, amounts, words] if amounts + words > numbers => Content::Amounts,
            _ => Content::Numbers,
        };
        self.contents = counts.into_iter().map(content).collect();
    }

    pub(super) fn content(&self, column: usize) -> Content {
        *self.contents.get(column).unwrap_or(&Content::Nothing)
    }

    pub(crate) fn is_text(&self, column: usize) -> bool {
        matches!(self.content(column), Content::Words | Content::Amounts)
    }

    /// Whether the rows start with one name, rather than with none or with the two ends of an edge.
    pub(super) fn has_row_names(&self) -> bool {
        self.is_text(0) && !self.is_text(1)
    }

    /// Counts the cells of `row`, as if it stood `shift` columns further right.
    pub(super) fn tally(&self, row: &Row, shift: usize) -> Tally {
        let mut tally = Tally::default();
        for (cell, &content) in row.cells().zip(self.contents.iter().skip(shift)) {
            let is_amount = content == Content::Amounts && self.purpose == Purpose::Points;
            match self.notation.cell(cell) {
                _ if content != Content::Numbers && !is_amount => {}
                Cell::Missing => tally.gaps += usize::from(!cell.is_empty()),
                Cell::Text if is_sheet_error(cell) => tally.gaps += 1,
                Cell::Text if !(resembles_number(cell) || (is_amount && has_unit(cell))) => {
                    tally.words += 1
                }
                _ => tally.numbers += 1,
            }
        }
        tally
    }

    /// Whether the cell of `row` in `column` is in another row too, other than a repeated header.
    pub(super) fn recurs(&self, row: &Row, column: usize) -> bool {
        let is_other =
            |other: &&Row| other.line != row.line && (row.len() == 1 || !other.has_same_cells(row));
        let others = self.rows.iter().filter(is_other);
        let mut cells = others.flat_map(|other| other.cells().take(50));
        cells.any(|cell| !cell.is_empty() && cell == row.get(column))
    }

    pub(super) fn numeric_columns(&self) -> impl Iterator<Item = usize> + Clone {
        let is_numeric = |&column: &usize| self.contents[column] == Content::Numbers;
        (0..self.contents.len()).filter(is_numeric)
    }

    pub(super) fn number(&self, row: &Row, column: usize) -> Option<f64> {
        self.notation.number(row.get(column))
    }

    /// Whether every number that `rows` have in `columns` is 0 or 1.
    pub(super) fn are_bits(&self, rows: &[Row], columns: &[usize]) -> bool {
        let is_bit = |row, column| matches!(self.number(row, column), None | Some(0.0 | 1.0));
        let are_bits = |row| columns.iter().all(|&column| is_bit(row, column));
        rows.iter().all(are_bits)
    }

    /// Whether `rows` and `columns` start a symmetric matrix.
    pub(super) fn are_mirrored(&self, rows: &[Row], columns: &[usize]) -> bool {
        let at = |i: usize, j: usize| self.number(&rows[i], columns[j]);
        let fits = rows.len() == columns.len() || (!self.is_all && rows.len() < columns.len());
        let agree = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 * a.abs();
        fits && (0..rows.len()).all(|i| (0..i).all(|j| at(i, j).zip(at(j, i)).is_some_and(agree)))
    }
}

/// The commonest of `values`; of equally common ones, the largest.
fn commonest(mut values: Vec<usize>) -> usize {
    values.sort_unstable();
    let runs = values.chunk_by(usize::eq);
    runs.max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

pub(crate) fn are_distinct(rows: &[Row], column: usize) -> bool {
    let mut seen = FxHashSet::default();
    rows.iter().all(|row| seen.insert(row.get(column)))
}

pub(super) fn are_whole(rows: &[Row], column: usize) -> bool {
    rows.iter().all(|row| whole(row.get(column)).is_some())
}

/// Whether `cells` count up from 0 or from 1.
pub(super) fn count_up<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> bool {
    let from = |first| zip(cells.clone(), first..).all(|(cell, n)| whole(cell) == Some(n));
    from(0) || from(1)
}

/// Whether `cell` is a spreadsheet's `#N/A`, `#DIV/0!` or the like, which stands for a value.
pub(super) fn is_sheet_error(cell: &[u8]) -> bool {
    matches!(cell, b"#N/A" | [b'#', b'A'..=b'Z', .., b'!' | b'?'])
}
