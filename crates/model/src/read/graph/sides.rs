//! The two sides of a graph whose edges join one set of vertices.

use std::collections::BTreeSet;

use crate::read::prelude::*;

/// Whether each vertex is on the right, by an attribute with two values that is empty if unset.
pub(crate) fn marked(marks: &[String]) -> Vec<Option<bool>> {
    let values = BTreeSet::from_iter(marks.iter().filter(|mark| !mark.is_empty()));
    let is_right = |mark: &String| match values.len() {
        _ if mark.is_empty() => None,
        1 => Some(is_among(mark.as_bytes(), "1 1.0 true")),
        2 => Some(values.last() == Some(&mark)),
        _ => None,
    };
    marks.iter().map(is_right).collect()
}

/// Whether each vertex is on the right, or else an edge within a side. In a component without
/// `marks`, the first vertex is on the left.
pub(crate) fn colours(
    marks: &[Option<bool>],
    mut edges: impl Iterator<Item = [u32; 2]>,
) -> Result<Vec<bool>, [u32; 2]> {
    // Set `2v + c` stands for "`v` has colour `c`". One more vertex stands for the left side.
    let (left, mut parents) = (marks.len(), Vec::from_iter(0..2 * marks.len() + 2));
    let mut join = |u: usize, v: usize, differ: bool| {
        let twin = 2 * v + usize::from(differ);
        let [a, not_a, b, not_b] = [2 * u, 2 * u + 1, twin, twin ^ 1].map(|mut set| {
            while parents[set] != set {
                parents[set] = parents[parents[set]];
                set = parents[set];
            }
            set
        });
        if a != not_b {
            (parents[a], parents[not_a]) = (b, not_b);
        }
        a != not_b
    };
    (0..left).for_each(|v| _ = marks[v].map(|is_right| join(v, left, is_right)));
    match edges.find(|&[u, v]| !join(u as usize, v as usize, true)) {
        Some(edge) => Err(edge),
        None => Ok((0..left).map(|v| !join(v, left, false)).collect()),
    }
}
