//! Where a file has its data. `docs/formats.md` specifies each field.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::limits;

/// All that was detected about a file beyond its format. With it, the file is parsed without a guess.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// The format leaves nothing open.
    Fixed,
    /// The data were a program's own, and no file's.
    Memory,
    /// The file is a table.
    Table(Box<TableLayout>),
}

/// How a table spells its cells, and the role of each line and column.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableLayout {
    /// What divides the cells of a text. A workbook, an array and a Parquet file have none.
    #[serde(skip_serializing_if = "is_default")]
    pub separator: Option<Separator>,
    /// The decimal mark.
    pub decimal: Decimal,
    /// Whether the other mark may separate thousands.
    #[serde(skip_serializing_if = "is_default")]
    pub thousands: bool,
    /// Whether `True` and `False` are 1 and 0.
    #[serde(skip_serializing_if = "is_default")]
    pub booleans: bool,
    /// Whether a workbook's cell that is merged over several rows stands in each of them.
    #[serde(skip_serializing_if = "is_default")]
    pub merged: bool,
    /// The lines that are not data, counted from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: BTreeMap<usize, LineRole>,
    /// Whether the header starts above the second column.
    #[serde(skip_serializing_if = "is_default")]
    pub indented: bool,
    /// The number of columns.
    pub width: usize,
    /// The fewest cells that a row may have.
    #[serde(skip_serializing_if = "is_default")]
    pub shortest: usize,
    /// Whether the rows are those of a triangle.
    #[serde(skip_serializing_if = "is_default")]
    pub ragged: bool,
    /// The coordinates of points, or the entries of a matrix.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Columns,
    /// The two ends of an edge.
    #[serde(skip_serializing_if = "is_default")]
    pub ends: Columns,
    /// The weight of a point or of an edge, if there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub weights: Columns,
    /// The demand of a point, if there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub demands: Columns,
    /// The coordinates whose cells name categories.
    #[serde(skip_serializing_if = "is_default")]
    pub categories: Columns,
    /// A clustering of the points, if there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Columns,
    /// The first of these whose cells all differ names the rows.
    #[serde(skip_serializing_if = "is_default")]
    pub names: Columns,
    /// The columns that hold words.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Columns,
}

impl TableLayout {
    /// The lines that have this `role`.
    pub fn lines_of(&self, role: LineRole) -> Vec<usize> {
        let lines = self.lines.iter().filter(|&(_, &other)| other == role);
        lines.map(|(&line, _)| line).collect()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What divides the cells of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[repr(u8)]
pub enum Separator {
    /// `,`
    Comma = b',',
    /// `;`
    Semicolon = b';',
    /// `|`
    Bar = b'|',
    /// A tab.
    Tab = b'\t',
    /// Any run of spaces and tabs.
    Blanks = b' ',
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decimal {
    /// `1.5`
    #[default]
    Point,
    /// `1,5`
    Comma,
}

/// What a line is, if not data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LineRole {
    /// It names the columns, alone or with other such lines.
    Header,
    /// A comment.
    Comment,
    /// A title, a size, units, a footnote or a repeat of the header.
    Remark,
    /// It sums up other rows.
    Total,
}

/// Distinct columns in some order, each an index from 0. They are written from 1, as in `2-4,7`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Columns(Vec<usize>);

impl Deref for Columns {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.0
    }
}

impl FromIterator<usize> for Columns {
    fn from_iter<I: IntoIterator<Item = usize>>(columns: I) -> Self {
        Self(columns.into_iter().collect())
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let runs = self.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{}-{}", first + 1, last + 1),
            _ => (run[0] + 1).to_string(),
        });
        out.write_str(&Vec::from_iter(runs).join(","))
    }
}

impl From<Columns> for String {
    fn from(columns: Columns) -> Self {
        columns.to_string()
    }
}

impl TryFrom<String> for Columns {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const FAULT: &str = "expected distinct columns, as in 2-4,7";
        let number = |text: &str| {
            text.parse()
                .ok()
                .filter(|n| (1..=limits::COLUMNS).contains(n))
        };
        let (mut columns, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for run in text.split_terminator(',') {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            let (first, last) = number(first).zip(number(last)).ok_or(FAULT)?;
            if first > last || !(first..=last).all(|column| seen.insert(column)) {
                return Err(FAULT);
            }
            columns.extend(first - 1..last);
        }
        Ok(Self(columns))
    }
}
