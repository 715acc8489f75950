//! The words by which tables name their parts.

use crate::read::prelude::*;

/// What headers call the ends of an edge, and nothing else.
const NETWORK_ENDS: &str = "source:target from:to src:dst src:dest source:destination node1:node2 \
    vertex1:vertex2 fromnodeid:tonodeid";
/// What they call the ends of an edge, and other things too.
const OTHER_ENDS: &str = "u:v i:j id1:id2 v1:v2 left:right row:column row:col head:tail user:item";

pub(crate) const WEIGHTS: &str = "weight w value similarity distance score count rating";
pub(crate) const LABELS: &str = "group label labels cluster clusters class cluster_id assignment";
/// What headers call a first column of names.
pub(super) const ROW_NAMES: &str = "id index name item sample subject gene country";
/// What stands in that column, in a row of units.
pub(super) const UNITS: &str = "unit units unit: units: einheit text string -";

/// The last words of the names of columns that are not measurements.
const IDS: &str = "id idx index no nr row key zip postcode";
pub(super) const CLASSES: &str = "class label cluster group target category type species code";
pub(super) const DATES: &str = "date timestamp";

/// What a row or a column that sums up the others is called.
const TOTALS: &str = "total totals grandtotal subtotal rowtotal columntotal sum average avg mean \
    summe gesamt overall";
/// What further rows below a total are called. Elsewhere these may well be names.
pub(super) const STATISTICS: &str = "min max minimum maximum median count sd std stdev";

/// What programs write for a missing name. `None`, `Null` and `Nan` are people and words.
pub(crate) const GAPS: [&[u8]; 8] = [
    b"NA", b"N/A", b"n/a", b"#N/A", b"<NA>", b"NaN", b"nan", b"NULL",
];

fn ends_among(header: &Row, pairs: &str) -> Option<[usize; 2]> {
    let names: Vec<_> = header.cells().take(50).map(loosely).collect();
    let find = |wanted: &str| names.iter().position(|name| name == wanted);
    let mut pairs = pairs.split(' ').filter_map(|pair| pair.split_once(':'));
    pairs.find_map(|(first, second)| Some([find(first)?, find(second)?]))
}

/// The columns that `header` calls the ends of an edge.
pub(super) fn named_ends(header: &Row) -> Option<[usize; 2]> {
    network_ends(header).or_else(|| ends_among(header, OTHER_ENDS))
}

/// As [`named_ends`], but only by the names that tables of other things do not use.
pub(super) fn network_ends(header: &Row) -> Option<[usize; 2]> {
    ends_among(header, NETWORK_ENDS)
}

/// Whether two columns are called like `gene1,gene2` or `node_a,node_b`, or `0,1` as by pandas.
pub(super) fn names_pair(one: &[u8], other: &[u8]) -> bool {
    let [stem, twin] = [one, other].map(|name| &name[..name.len().saturating_sub(1)]);
    stem == twin && (!stem.is_empty() || matches!(one, b"" | b"0"))
}

pub(crate) fn names_total(name: &[u8]) -> bool {
    let letters = name.iter().filter(|byte| !b" :._".contains(byte));
    is_among(&Vec::from_iter(letters.take(12).copied()), TOTALS)
}

/// Whether `name` is a total's if the numbers agree: the `All` of pandas, or `North Total`.
pub(crate) fn names_margin(name: &[u8]) -> bool {
    name == b"All" || name.starts_with(b"Total ") || name.ends_with(b" Total")
}

/// Whether `name` is what pandas leaves above its index, at once or after reading it back.
pub(crate) fn is_unnamed(name: &[u8]) -> bool {
    name.is_empty() || name.starts_with(b"Unnamed: 0")
}

/// Whether a column with this name holds ids: `id`, `patient_id`, `userId`.
pub(crate) fn names_ids(name: &[u8]) -> bool {
    matches!(name, b"" | b"#")
        || name.starts_with(b"Unnamed:")
        || name.ends_with(b"Id")
        || name.ends_with(b"ID") && !name.iter().all(u8::is_ascii_uppercase)
        || ends_in(name, IDS)
}

pub(super) fn ends_in(name: &[u8], words: &str) -> bool {
    let name = text(name);
    let mut parts = name.split(|c: char| !c.is_alphanumeric());
    let last = parts.rfind(|word| !word.is_empty());
    last.is_some_and(|last| is_among(last.as_bytes(), words))
}
