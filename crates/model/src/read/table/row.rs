//! The cells of one row.

use crate::read::prelude::*;

/// The cells of one row, unquoted and trimmed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub(crate) line: usize,
    /// Whether the line starts like a comment.
    pub(crate) is_marked: bool,
    text: Vec<u8>,
    ends: Vec<u32>,
    /// A bit for each of the first 64 cells that was in quotes.
    quoted: u64,
}

impl Row {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes in all cells.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// The number of cells up to the last one that is not empty.
    pub(crate) fn width(&self) -> usize {
        let last = (0..self.len()).rfind(|&column| !self.get(column).is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The number of cells that are not empty.
    pub(crate) fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The cell in `column`, which is empty past the end of the row.
    #[inline]
    pub(crate) fn get(&self, column: usize) -> &[u8] {
        let Some(&end) = self.ends.get(column) else {
            return b"";
        };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..end as usize]
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|column| self.get(column))
    }

    /// The first cell that is not empty.
    pub(crate) fn label(&self) -> &[u8] {
        self.cells().find(|cell| !cell.is_empty()).unwrap_or(b"")
    }

    /// The cells, if all are whole numbers.
    pub(crate) fn wholes(&self) -> Option<Vec<usize>> {
        self.cells().take(self.width()).map(whole).collect()
    }

    pub(crate) fn is_quoted(&self, column: usize) -> bool {
        column < 64 && self.quoted >> column & 1 == 1
    }

    pub(crate) fn is_all_quoted(&self) -> bool {
        self.quoted.count_ones() as usize == self.len().min(64)
    }

    /// Whether the row ends in the dictionary that NetworkX writes after an edge.
    pub(crate) fn has_dictionary(&self) -> bool {
        self.len() > 2 && self.get(self.len() - 1).starts_with(b"{")
    }

    pub(crate) fn has_same_cells(&self, other: &Self) -> bool {
        self.text == other.text && self.ends == other.ends
    }

    pub(crate) fn start(&mut self, line: usize, is_marked: bool) {
        (self.line, self.is_marked, self.quoted) = (line, is_marked, 0);
        self.text.clear();
        self.ends.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, cell: &[u8]) {
        self.text.extend_from_slice(cell.trim_ascii());
        self.ends.push(self.text.len() as u32);
    }

    pub(crate) fn push_quoted(&mut self, cell: &[u8]) {
        self.quoted |= 1_u64.unbounded_shl(self.len() as u32);
        self.push(cell);
    }

    /// A row of other `cells` on the same line.
    pub(crate) fn with<'a>(&self, cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut row = Self::default();
        row.start(self.line, self.is_marked);
        cells.for_each(|cell| row.push(cell));
        row
    }

    /// A comment without its mark. The mark is a cell of its own, unless the row `is_delimited`.
    pub(crate) fn unmarked(&self, is_delimited: bool) -> Self {
        let first = self.get(0);
        let mark = first.iter().take_while(|byte| b"#%/".contains(byte));
        let first = Some(&first[mark.count()..]).filter(|rest| is_delimited || !rest.is_empty());
        self.with(first.into_iter().chain(self.cells().skip(1)))
    }

    /// The columns' names, if this is a line of the header and those `above` it gave these.
    pub(crate) fn heading(&self, above: Option<Self>, layout: &TableLayout) -> Self {
        let mut row = match self.is_marked {
            true => self.unmarked(layout.separator != Some(Separator::Blanks)),
            false => self.clone(),
        };
        // R and aligned text leave out the cell above the row names.
        if layout.indented {
            row.ends.insert(0, 0);
        }
        above.map_or(row.clone(), |above| above.joined(&row))
    }

    /// The names that this row of a header and the one `below` it give together.
    pub(crate) fn joined(&self, below: &Self) -> Self {
        let mut row = self.with([].into_iter());
        let mut upper: &[u8] = b"";
        for column in 0..self.len().max(below.len()) {
            // A name that spans several columns is written above the first of them.
            if !self.get(column).is_empty() || below.get(column).is_empty() {
                upper = &self.get(column)[..self.get(column).len().min(200)];
            }
            row.push(&[upper, below.get(column)].join(&b' '));
        }
        row
    }

    /// Drops the empty cells, as doubled tabs leave them.
    pub(crate) fn close_gaps(&mut self) {
        self.ends.dedup();
        self.ends.retain(|&end| end > 0);
    }

    pub(crate) fn spell_booleans_as_bits(&mut self) {
        let bit = |cell| boolean(cell).map_or(cell, |truth| if truth { b"1" } else { b"0" });
        let bits = self.with(self.cells().map(bit));
        (self.text, self.ends) = (bits.text, bits.ends);
    }
}

pub(crate) fn boolean(cell: &[u8]) -> Option<bool> {
    is_among(cell, "true false").then(|| cell.eq_ignore_ascii_case(b"true"))
}
