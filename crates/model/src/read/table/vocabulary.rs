//! The words by which tables name their parts.

use super::row::Row;
use crate::read::text::cells::{is_one_of, text};

/// What headers call the ends of an edge. The first [`NETWORK_ENDS`] pairs name nothing else.
const ENDS: [[&str; 2]; 17] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["source", "destination"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["fromnodeid", "tonodeid"],
    ["u", "v"],
    ["i", "j"],
    ["id1", "id2"],
    ["v1", "v2"],
    ["left", "right"],
    ["row", "column"],
    ["row", "col"],
    ["head", "tail"],
    ["user", "item"],
];
const NETWORK_ENDS: usize = 8;

pub(super) const WEIGHTS: [&str; 8] = [
    "weight",
    "w",
    "value",
    "similarity",
    "distance",
    "score",
    "count",
    "rating",
];

pub(super) const LABELS: [&str; 8] = [
    "group",
    "label",
    "labels",
    "cluster",
    "clusters",
    "class",
    "cluster_id",
    "assignment",
];

/// What headers call a first column of names.
pub(super) const ROW_NAMES: [&str; 8] = [
    "id", "index", "name", "item", "sample", "subject", "gene", "country",
];

/// The last words of the names of columns that are not measurements.
const IDS: [&str; 9] = [
    "id", "idx", "index", "no", "nr", "row", "key", "zip", "postcode",
];
pub(super) const CLASSES: [&str; 9] = [
    "class", "label", "cluster", "group", "target", "category", "type", "species", "code",
];
pub(super) const DATES: [&str; 2] = ["date", "timestamp"];

/// What a row or a column that sums up the others is called.
const TOTALS: [&str; 13] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "rowtotal",
    "columntotal",
    "sum",
    "average",
    "avg",
    "mean",
    "summe",
    "gesamt",
    "overall",
];

/// What further rows below a total are called. Elsewhere these may well be names.
const STATISTICS: [&str; 9] = [
    "min", "max", "minimum", "maximum", "median", "count", "sd", "std", "stdev",
];

/// What programs write for a missing name. `None`, `Null` and `Nan` are people and words.
pub(super) const GAPS: [&[u8]; 8] = [
    b"NA", b"N/A", b"n/a", b"#N/A", b"<NA>", b"NaN", b"nan", b"NULL",
];

/// A name without its letter case, spaces and punctuation.
pub(super) fn loosely(name: &[u8]) -> String {
    text(name)
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

fn ends_among(header: &Row, pairs: &[[&str; 2]]) -> Option<[usize; 2]> {
    let names: Vec<_> = header.cells().take(50).map(loosely).collect();
    let find = |wanted: &str| names.iter().position(|name| name == wanted);
    pairs
        .iter()
        .find_map(|[first, second]| Some([find(first)?, find(second)?]))
}

/// The columns that `header` calls the ends of an edge.
pub(super) fn named_ends(header: &Row) -> Option<[usize; 2]> {
    ends_among(header, &ENDS)
}

/// As [`named_ends`], but only by the names that tables of other things do not use.
pub(super) fn network_ends(header: &Row) -> Option<[usize; 2]> {
    ends_among(header, &ENDS[..NETWORK_ENDS])
}

pub(super) fn names_total(name: &[u8]) -> bool {
    let mut letters = [0; 12];
    let kept = name.iter().filter(|byte| !b" :._".contains(byte));
    let length = letters
        .iter_mut()
        .zip(kept)
        .map(|(slot, &byte)| *slot = byte)
        .count();
    is_one_of(&letters[..length], &TOTALS)
}

pub(super) fn names_statistic(name: &[u8]) -> bool {
    is_one_of(name, &STATISTICS)
}

/// Whether `name` is a total's if the numbers agree: the `All` of pandas, or `North Total`.
pub(super) fn names_margin(name: &[u8]) -> bool {
    name == b"All" || name.starts_with(b"Total ") || name.ends_with(b" Total")
}

/// Whether `name` is what pandas leaves above its index, at once or after reading it back.
pub(super) fn is_unnamed(name: &[u8]) -> bool {
    name.is_empty() || name.starts_with(b"Unnamed: 0")
}

/// Whether a column with this name holds ids: `id`, `patient_id`, `userId`.
pub(super) fn names_ids(name: &[u8]) -> bool {
    matches!(name, b"" | b"#")
        || name.starts_with(b"Unnamed:")
        || name.ends_with(b"Id")
        || name.ends_with(b"ID") && !name.iter().all(u8::is_ascii_uppercase)
        || ends_in(name, &IDS)
}

pub(super) fn ends_in(name: &[u8], words: &[&str]) -> bool {
    let name = text(name).to_lowercase();
    name.split(|c: char| !c.is_alphanumeric())
        .rfind(|word| !word.is_empty())
        .is_some_and(|last| words.contains(&last))
}
