//! The programs that the first-order solver takes.

use ndarray::{Array1, Array2};

/// What an entry of X may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Anything.
    Free,
    /// At least 0.
    NonNegative,
    /// Exactly 0.
    Zero,
}

impl Entry {
    #[inline]
    pub(super) fn nearest(self, value: f64) -> f64 {
        if self.admits(value) { value } else { 0.0 }
    }

    /// Whether `value` is inside the entry's range, and not on its edge.
    #[inline]
    pub(super) fn admits(self, value: f64) -> bool {
        (self == Self::Free) | ((self == Self::NonNegative) & (value > 0.0))
    }
}

/// The inequality Σ a·Xᵢⱼ ≤ `limit`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Each (i, j, a), with a pair at most once in either order.
    pub terms: Vec<(usize, usize, f64)>,
    /// The right side.
    pub limit: f64,
}

/// Maximise ⟨C, X⟩ over symmetric X ⪰ 0 with a given trace and the other constraints below.
#[derive(Clone, Debug)]
pub struct Relaxation {
    /// The symmetric C.
    pub objective: Array2<f64>,
    /// The trace of X, from 1 to its order; or 0 for any, if there is no fixed vector.
    pub trace: usize,
    /// Whether X ⪯ I.
    pub at_most_identity: bool,
    /// A vector u with Xu = u.
    pub fixed_vector: Option<Array1<f64>>,
    /// A positive vector u with Xu ≤ u.
    pub bounded_vector: Option<Array1<f64>>,
    /// The range of each entry, as a symmetric matrix.
    pub entries: Array2<Entry>,
    /// Further inequalities.
    pub rows: Vec<Row>,
    /// How many of the first rows stay, however slack they are, when rows are exchanged.
    pub standing_rows: usize,
}

impl Relaxation {
    /// The program with no constraints but X ⪰ 0 and the trace.
    pub fn new(objective: Array2<f64>, trace: usize) -> Self {
        let entries = Array2::from_elem(objective.dim(), Entry::Free);
        Self {
            objective,
            trace,
            at_most_identity: false,
            fixed_vector: None,
            bounded_vector: None,
            entries,
            rows: Vec::new(),
            standing_rows: 0,
        }
    }

    /// About the Frobenius norm of X.
    pub(super) fn size(&self) -> f64 {
        (self.trace.max(1) as f64).sqrt()
    }

    /// The order of X.
    pub fn order(&self) -> usize {
        self.objective.nrows()
    }
}

/// Multipliers of the constraints that are not spectral, always of the right signs.
///
/// With M = C + η − λuᵀ − uλᵀ − Σ yA, the optimum is at most 2λᵀu + Σ y·limit plus the largest
/// ⟨M, X⟩ over the spectral set.
#[derive(Clone, Debug)]
pub struct Duals {
    /// η: 0 on free entries, and at least 0 on nonnegative ones.
    pub entries: Array2<f64>,
    /// λ ≥ 0, for the bounded vector; zeros if there is none.
    pub vector: Array1<f64>,
    /// y ≥ 0, one for each row.
    pub rows: Vec<f64>,
}
