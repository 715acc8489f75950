//! Why a file could not be read, and what its owner should know if it could.

use std::{fmt, io};

use super::prelude::*;

/// A refused file: which, where and why.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// The name of the file.
    pub file: String,
    /// The line at fault, from 1, where there is one.
    pub line: Option<usize>,
    /// The class of fault.
    pub kind: ReadErrorKind,
    /// The cause.
    pub message: String,
    /// The ways to read the file after all. A front end words each in its own terms.
    pub remedies: Vec<Remedy>,
}

/// What the owner of a file that was read should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What the reader did.
    pub kind: NoteKind,
    /// What it did that to.
    pub message: String,
    /// The ways to have it do otherwise.
    pub remedies: Vec<Remedy>,
}

/// The classes of [`Note`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// A part of the file is not in the data.
    PassedOver,
    /// The reader took something for granted.
    Assumed,
}

/// A change to the [`Reading`] that settles a [`ReadError`] or a [`Note`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// What to set.
    pub choice: Choice,
    /// When or why, as the end of a sentence: `if the rows are edges`.
    pub purpose: &'static str,
}

/// A field of [`Reading`], with its value where the reader can propose one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Another kind of data.
    Kind(Kind),
    /// This format.
    Format(Format),
    /// These columns.
    Columns(String),
    /// Columns that the file's owner must pick.
    AnyColumns,
    /// The two ends of an edge, and perhaps its weight, as columns.
    EdgeColumns,
    /// Whether there is a header.
    Header(bool),
    /// How many rows the header has.
    HeaderRows(usize),
    /// The file's encoding.
    Encoding,
    /// One of the workbook's sheets.
    Sheet,
    /// This decimal mark.
    Decimal(Decimal),
    /// Whether rows called `Total` are totals.
    Totals(bool),
    /// Leaving out the rows with a missing value.
    DropMissing,
    /// Keeping categories and missing values, for Gower's metric.
    Mixed,
    /// Taking `NA` for a name.
    KeepNa,
    /// This way to count arcs.
    Directed(Directed),
    /// This way to count an edge that is listed again.
    Repeats(Repeats),
    /// This way to pair a matrix's columns with its rows.
    Matching(Matching),
    /// These sides.
    Sides(Sides),
    /// This attribute as the weight of an edge.
    EdgeWeight(String),
    /// A least weight.
    MinWeight,
    /// Passing over the vertex weights.
    Unweighted,
}

impl Choice {
    /// `reading` with this choice made, unless only the file's owner can give its value.
    pub fn applied(&self, reading: &Reading) -> Option<Reading> {
        let mut new = reading.clone();
        match self.clone() {
            Self::Kind(kind) => new.kind = kind,
            Self::Format(format) => new.format = Some(format),
            Self::Columns(columns) => new.columns = Some(columns),
            Self::Header(header) => new.header = Some(header),
            Self::HeaderRows(rows) => new.header_rows = Some(rows),
            Self::Decimal(mark) => new.decimal = Some(mark),
            Self::Totals(totals) => new.totals = Some(totals),
            Self::DropMissing => new.drop_missing = true,
            Self::Mixed => new.mixed = true,
            Self::KeepNa => new.keep_na = true,
            Self::Directed(directed) => new.directed = Some(directed),
            Self::Repeats(repeats) => new.repeats = Some(repeats),
            Self::Matching(matching) => new.matching = Some(matching),
            Self::Sides(sides) => new.sides = Some(sides),
            Self::EdgeWeight(name) => new.edge_weight = Some(name),
            Self::Unweighted => new.vertex_weights = Some(VertexWeights::Ignored),
            Self::AnyColumns
            | Self::EdgeColumns
            | Self::Encoding
            | Self::Sheet
            | Self::MinWeight => return None,
        }
        Some(new)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = (self.line).map_or(String::new(), |line| format!(", line {line}"));
        let advice = advice(&self.remedies, "choose", |choice| format!("`{choice:?}`"));
        write!(out, "{}{line}: {}{advice}", self.file, self.message)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let advice = advice(&self.remedies, "choose", |choice| format!("`{choice:?}`"));
        write!(out, "{}{advice}", self.message)
    }
}

/// The `remedies` as the end of a message, in a front end's words: `; VERB A if …, or B if …`.
pub fn advice(remedies: &[Remedy], verb: &str, word: impl Fn(&Choice) -> String) -> String {
    let worded = |remedy: &Remedy| format!("{} {}", word(&remedy.choice), remedy.purpose);
    match Vec::from_iter(remedies.iter().map(worded)).join(", or ") {
        none if none.is_empty() => none,
        all => format!("; {verb} {all}"),
    }
}

impl Note {
    pub(crate) fn assumed(message: String) -> Self {
        let (kind, remedies) = (NoteKind::Assumed, Vec::new());
        Self {
            kind,
            message,
            remedies,
        }
    }

    pub(crate) fn or_if(&mut self, applies: bool, choice: Choice, purpose: &'static str) {
        (self.remedies).extend(applies.then_some(Remedy { choice, purpose }));
    }
}

/// The classes of [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadErrorKind {
    /// The bytes could not be read or unpacked.
    Io,
    /// The file breaks the rules of its format.
    Malformed,
    /// The file has several readings, and a field of [`Reading`] must pick one.
    Ambiguous,
    /// The file is a network, where points were asked for.
    Network,
    /// The file is past one of the [`limits`](crate::limits), or does not fit in memory.
    TooLarge,
}

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

impl ReadError {
    pub(crate) fn new(kind: ReadErrorKind, message: String) -> Self {
        Self {
            file: String::new(),
            line: None,
            kind,
            message,
            remedies: Vec::new(),
        }
    }

    pub(crate) fn or(self, choice: Choice, purpose: &'static str) -> Self {
        self.or_if(true, choice, purpose)
    }

    pub(crate) fn or_if(mut self, applies: bool, choice: Choice, purpose: &'static str) -> Self {
        (self.remedies).extend(applies.then_some(Remedy { choice, purpose }));
        self
    }

    pub(crate) fn at(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.file = file.to_owned();
        self
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::FileTooLarge | io::ErrorKind::OutOfMemory => ReadErrorKind::TooLarge,
            _ => ReadErrorKind::Io,
        };
        Self::new(kind, error.to_string())
    }
}

/// Puts the number of a line on a result's error.
pub(crate) trait AtLine {
    fn at(self, line: usize) -> Self;
}

impl<T> AtLine for Result<T> {
    fn at(self, line: usize) -> Self {
        self.map_err(|error| error.at(line))
    }
}

/// An error of some kind, with a message as for `format!`.
macro_rules! refusal {
    ($kind:ident, $($message:tt)*) => {
        ReadError::new($crate::ReadErrorKind::$kind, format!($($message)*))
    };
}
macro_rules! malformed { ($($all:tt)*) => { refusal!(Malformed, $($all)*) } }
macro_rules! ambiguous { ($($all:tt)*) => { refusal!(Ambiguous, $($all)*) } }
macro_rules! too_large { ($($all:tt)*) => { refusal!(TooLarge, $($all)*) } }
macro_rules! bail { ($($all:tt)*) => { return Err(malformed!($($all)*)) } }
macro_rules! bail_at { ($line:expr, $($all:tt)*) => { return Err(malformed!($($all)*).at($line)) } }
pub(crate) use {ambiguous, bail, bail_at, malformed, refusal, too_large};

/// Passes `count` on unless it is above `limit`.
#[inline]
pub(crate) fn within(count: usize, limit: usize, what: &str) -> Result<usize> {
    let refusal = || too_large!("too many {what}: {count}, where the limit is {limit}");
    (count <= limit).then_some(count).ok_or_else(refusal)
}

/// An empty vector with room for `count` values, or an error that says `what` does not fit.
pub(crate) fn reserved<T>(count: usize, what: impl fmt::Display) -> Result<Vec<T>> {
    let mut values = Vec::new();
    match values.try_reserve_exact(count) {
        Ok(()) => Ok(values),
        Err(_) => Err(too_large!("{what} does not fit in memory")),
    }
}

/// Refuses `what` unless so many `bytes` can be had, since a failed allocation would abort.
pub(crate) fn check_bytes(bytes: usize, what: impl fmt::Display) -> Result<()> {
    std::hint::black_box(reserved::<u8>(bytes, what)).map(drop)
}

/// A piece of the file as a message shows it: quoted, short and free of control characters.
pub(crate) fn shown(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    let start = String::from_iter(text.chars().take(40));
    let cut = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{cut}`", start.replace(char::is_control, "\u{fffd}"))
}

/// The first few of `items`, and a count of the others.
pub(crate) fn listed(mut items: impl Iterator<Item = String>) -> String {
    let list = Vec::from_iter(items.by_ref().take(10)).join(", ");
    match items.count() {
        0 => list,
        others => format!("{list} and {others} more"),
    }
}

/// `line 3`, or `lines 3, 4, 9`, where the `noun` is `line`.
pub(crate) fn named(noun: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = Vec::from_iter(items);
    let plural = if items.len() == 1 { "" } else { "s" };
    let items = items.iter().map(ToString::to_string);
    format!("{noun}{plural} {}", listed(items))
}
