//! The one form that every spectral bound is about.

use ndarray::{Array2, s};
use planted_linalg::mirror_lower;
use planted_model::{BitMatrix, Interval};

use super::limits::Limits;
use crate::matrix::IntervalMatrix;
use crate::steps::Cut;

/// The most items of a spectral step, whose matrix then takes 3.2 GB.
pub const MAX_ORDER: usize = 20_000;

/// The matrix S of a [`Form`].
#[derive(Clone, Debug)]
pub enum Scores {
    /// wwᵀ, so that ⟨S, Y⟩ weighs the vertices of disjoint cliques. Without weights it is all ones.
    Ones,
    /// 1 between the two sides of a bipartite graph, and 0 within each.
    Across {
        /// The number of left vertices, which come first.
        left: usize,
    },
    /// A clustering's scores, summed over merged items and rounded.
    Dense(Array2<f64>),
}

/// Maximise ⟨S, Y⟩ over Y = Σ vvᵀ/w(v), the sum being over the indicators v of k disjoint groups of
/// items with masses w, where no group holds a forbidden pair.
#[derive(Clone, Debug)]
pub struct Form {
    pub(super) scores: Scores,
    /// For each row of S, a bound on the sum of its entries' errors.
    pub(super) score_errors: Vec<Interval>,
    pub(super) masses: Vec<Interval>,
    rounded_masses: Vec<f64>,
    pub(super) forbidden: BitMatrix,
    pub(super) k: usize,
    pub(super) leaves_out: bool,
    pub(super) limits: Option<Limits>,
    /// For biclusters, the number of rows, which are the first items.
    pub(super) left: Option<usize>,
}

impl Form {
    /// At most `k` disjoint cliques in the graph with this symmetric adjacency matrix.
    pub fn cliques(adjacency: &BitMatrix, k: usize) -> Self {
        let mut forbidden = adjacency.clone();
        forbidden.invert();
        (0..adjacency.rows()).for_each(|v| forbidden.clear(v, v));
        Self::of_graph(Scores::Ones, forbidden, k)
    }

    /// The same form of cliques, with these positive vertex weights for masses.
    ///
    /// # Panics
    /// If the form is not of cliques, or there is not one weight for each item.
    #[must_use]
    pub fn weighted(mut self, weights: &[u64]) -> Self {
        assert!(matches!(self.scores, Scores::Ones) && weights.len() == self.order());
        if weights.iter().all(|&weight| weight == 1) {
            return self;
        }
        self.masses = weights
            .iter()
            .map(|&w| Interval::count(w as usize))
            .collect();
        self.rounded_masses = weights.iter().map(|&w| w as f64).collect();
        // An entry of S takes three roundings at most: of each weight, and of their product.
        let error = Interval::of(2.0 * f64::EPSILON) * self.masses.iter().copied().sum();
        self.score_errors = self.masses.iter().map(|&mass| mass * error).collect();
        self
    }

    /// A biclique in the graph with this left-by-right matrix. The items are the left vertices,
    /// then the right ones.
    pub fn biclique(edges: &BitMatrix) -> Self {
        let (left, right) = (edges.rows(), edges.cols());
        let mut forbidden = BitMatrix::new(left + right, left + right);
        for l in 0..left {
            for r in (0..right).filter(|&r| !edges.get(l, r)) {
                forbidden.set(l, left + r);
                forbidden.set(left + r, l);
            }
        }
        Self::of_graph(Scores::Across { left }, forbidden, 1)
    }

    fn of_graph(scores: Scores, forbidden: BitMatrix, k: usize) -> Self {
        let n = forbidden.rows();
        Self {
            scores,
            score_errors: vec![Interval::ZERO; n],
            masses: vec![Interval::ONE; n],
            rounded_masses: vec![1.0; n],
            forbidden,
            k,
            leaves_out: true,
            limits: None,
            left: None,
        }
    }

    /// `k` groups of items with these scores.
    pub(super) fn clustering(
        mut scores: IntervalMatrix,
        masses: Vec<Interval>,
        apart: &[[usize; 2]],
        k: usize,
        leaves_out: bool,
    ) -> Self {
        let n = masses.len();
        mirror_lower(scores.lower.view_mut());
        let mut forbidden = BitMatrix::new(n, n);
        for &[i, j] in apart.iter().filter(|[i, j]| i != j) {
            forbidden.set(i, j);
            forbidden.set(j, i);
        }
        Self {
            scores: Scores::Dense(scores.lower),
            score_errors: scores.row_errors,
            rounded_masses: masses.iter().map(|mass| mass.estimate()).collect(),
            masses,
            forbidden,
            k,
            leaves_out,
            limits: None,
            left: None,
        }
    }

    /// The number of items.
    pub fn order(&self) -> usize {
        self.masses.len()
    }

    /// The number of groups.
    pub fn k(&self) -> usize {
        self.k
    }

    /// Whether items may be in no group.
    pub fn leaves_out(&self) -> bool {
        self.leaves_out
    }

    /// The constraints on the items, if a clustering has any.
    pub fn limits(&self) -> Option<&Limits> {
        self.limits.as_ref()
    }

    /// Whether it is that of [`Self::biclusters`].
    pub fn has_sides(&self) -> bool {
        self.left.is_some()
    }

    /// The masses w, rounded.
    pub fn masses(&self) -> &[f64] {
        &self.rounded_masses
    }

    /// The pairs that may not share a group, as a symmetric matrix with a zero diagonal.
    pub fn forbidden(&self) -> &BitMatrix {
        &self.forbidden
    }

    /// The matrix S.
    pub fn scores(&self) -> &Scores {
        &self.scores
    }

    /// Writes the first `out.len()` entries of row `i` of S.
    pub fn score_row(&self, i: usize, out: &mut [f64]) {
        match &self.scores {
            Scores::Ones => {
                let w = &self.rounded_masses;
                (out.iter_mut().zip(w)).for_each(|(score, other)| *score = w[i] * other);
            }
            &Scores::Across { left } => {
                let (to_left, to_right) = out.split_at_mut(left.min(out.len()));
                to_left.fill(f64::from(i >= left));
                to_right.fill(f64::from(i < left));
            }
            Scores::Dense(scores) => scores.slice(s![i, ..out.len()]).assign_to(out),
        }
    }

    /// Visits each (i, j, a) of the left side of `cut`, when it is written as Σ a·Yᵢⱼ ≤ b. Where
    /// sizes are not limited, a cut on them has no terms.
    pub fn for_each_term(&self, cut: &Cut, mut visit: impl FnMut(usize, usize, f64)) {
        let mut term = |i: u32, j: u32, a: f64| visit(i as usize, j as usize, a);
        match *cut {
            Cut::Pair([i, j]) => {
                term(i, j, 1.0);
                term(i, i, -1.0);
            }
            Cut::Triangle([i, j, h]) => {
                term(i, j, 1.0);
                term(i, h, 1.0);
                term(i, i, -1.0);
                term(j, h, -1.0);
            }
            Cut::Clique(ref items) => {
                for (place, &i) in items.iter().enumerate() {
                    items[..place].iter().for_each(|&j| term(i, j, -1.0));
                }
            }
            Cut::Side(i) => {
                let left = self.left.unwrap_or(0) as u32;
                let side = if i < left {
                    0..left
                } else {
                    left..self.order() as u32
                };
                side.for_each(|j| term(i, j, 1.0));
            }
            Cut::LeastSize(i) | Cut::GreatestSize(i) => {
                let Some(Limits {
                    counts,
                    sizes: Some([least, most]),
                    ..
                }) = &self.limits
                else {
                    return;
                };
                let (sign, size) = match cut {
                    Cut::LeastSize(_) => (-1.0, *least as f64),
                    Cut::Pair(_)
                    | Cut::Triangle(_)
                    | Cut::Clique(_)
                    | Cut::GreatestSize(_)
                    | Cut::Side(_) => (1.0, *most as f64),
                };
                for (j, &count) in (0..).zip(counts) {
                    term(
                        i,
                        j,
                        sign * (count as f64 - if i == j { size } else { 0.0 }),
                    );
                }
            }
        }
    }

    /// The right side of a [`Cut::Clique`], rounded up: −1 over the mass of all
    /// but the k − 1 lightest items.
    pub fn clique_cut_limit(&self) -> f64 {
        let mut masses = Vec::from_iter(self.masses.iter().map(|mass| mass.high()));
        masses.sort_by(f64::total_cmp);
        let heavier = masses.into_iter().skip(self.k.saturating_sub(1));
        (-Interval::ONE / heavier.map(Interval::of).sum()).high()
    }
}
