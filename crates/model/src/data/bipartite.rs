//! Bipartite graphs.

use super::lists::Lists;
use crate::BitMatrix;
use crate::error::ProblemError;
use crate::limits;

/// A graph whose edges join `0..left` to a separately numbered `0..right`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bipartite {
    from_left: Lists,
    from_right: Lists,
}

impl Bipartite {
    /// The graph with these `(left, right)` edges. Repeats change nothing.
    ///
    /// # Errors
    /// If an end is outside its side, or a side is past [`limits::VERTICES`].
    pub fn try_from_edges(
        left: usize,
        right: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, ProblemError> {
        ProblemError::check_size("vertices", left.max(right), limits::VERTICES)?;
        let checked = |edge| ProblemError::check_edge(edge, [left, right]);
        let pairs: Vec<_> = edges.into_iter().map(checked).collect::<Result<_, _>>()?;
        Ok(Self::from_pairs(left, right, &pairs))
    }

    pub(crate) fn from_pairs(left: usize, right: usize, edges: &[[u32; 2]]) -> Self {
        Self {
            from_left: Lists::from_pairs(left, edges.iter().copied()),
            from_right: Lists::from_pairs(right, edges.iter().map(|&[l, r]| [r, l])),
        }
    }

    /// The number of left vertices.
    pub fn left(&self) -> usize {
        self.from_left.rows()
    }

    /// The number of right vertices.
    pub fn right(&self) -> usize {
        self.from_right.rows()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.from_left.entries()
    }

    /// Whether left vertex `l` is joined to right vertex `r`.
    #[inline]
    pub fn has_edge(&self, l: usize, r: usize) -> bool {
        self.from_left.contains(l, r)
    }

    /// The right vertices joined to left vertex `l`, ascending.
    #[inline]
    pub fn left_neighbors(&self, l: usize) -> &[u32] {
        self.from_left.row(l)
    }

    /// The left vertices joined to right vertex `r`, ascending.
    #[inline]
    pub fn right_neighbors(&self, r: usize) -> &[u32] {
        self.from_right.row(r)
    }

    /// The vertices joined to vertex `v` of a side, which is 0 for the left and 1 for the right.
    #[inline]
    pub fn neighbors(&self, side: usize, v: usize) -> &[u32] {
        [&self.from_left, &self.from_right][side].row(v)
    }

    /// Every edge as `(left, right)`, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.left()).flat_map(|l| self.left_neighbors(l).iter().map(move |&r| (l, r as usize)))
    }

    /// The 0/1 matrix with a row for each of `left` and a column for each of the distinct `right`.
    pub fn induced(&self, left: &[usize], right: &[usize]) -> BitMatrix {
        self.from_left.submatrix(left, right)
    }
}
