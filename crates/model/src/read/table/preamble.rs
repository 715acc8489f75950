//! What the comments of SNAP and KONECT declare above a list of edges.

use crate::read::prelude::*;

pub(crate) struct Declared {
    /// Whether they say that the file is a network at all.
    pub(crate) is_known: bool,
    pub(crate) is_konect: bool,
    pub(crate) orientation: Orientation,
    pub(crate) is_bipartite: bool,
    pub(crate) has_parallels: bool,
    /// Whether a weight of −1 takes an earlier edge away.
    pub(crate) has_removals: bool,
    /// KONECT's numbers of edges, left vertices and right vertices.
    pub(crate) sizes: Option<[usize; 3]>,
}

impl Declared {
    pub(crate) fn of(rows: &Rows) -> Self {
        let comments = || rows.preamble.iter().map(|comment| &comment[1..]);
        let has_word = |place: usize, any: &str| {
            let mut words = comments().filter_map(|comment| words(comment).nth(place));
            words.any(|word| is_among(word, any))
        };
        let is_konect = has_word(0, "sym asym bip");
        let sizes = comments().find_map(|comment| wholes(comment)?.try_into().ok());
        Self {
            is_known: is_konect || has_word(0, "FromNodeId"),
            is_konect,
            orientation: match () {
                _ if has_word(0, "asym directed") => Orientation::Directed,
                _ if has_word(0, "sym undirected") => Orientation::Undirected,
                _ => Orientation::Unstated,
            },
            is_bipartite: has_word(0, "bip"),
            has_parallels: is_konect
                && has_word(1, "positive multiweighted multisigned multiposweighted"),
            has_removals: is_konect && has_word(1, "unweighted positive dynamic"),
            sizes: sizes.filter(|_| is_konect),
        }
    }
}
