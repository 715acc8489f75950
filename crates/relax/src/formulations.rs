//! The programs. J is the all-ones matrix and e the all-ones vector. An answer's matrix is
//! X = Σ vvᵀ/|v| over the indicators v of its groups (5.2.10).

use ndarray::Array2;
use planted_certify::check::{Form, Scores};
use planted_certify::multipliers::root_masses;
use planted_sdp::first_order::{Entry, Relaxation};

use crate::demands;
use crate::scaling::unscale;

/// The relaxation that suits `form`: [`theta`], [`disjoint_cliques`] or [`clustering`].
pub fn relaxation(form: &Form) -> Relaxation {
    match form.scores() {
        Scores::Dense(_) => clustering(form),
        _ if form.k() == 1 => theta(form),
        _ => disjoint_cliques(form),
    }
}

/// Lovász's ϑ of the complement (4.1.1), a bound on the clique number.
///
/// ```text
/// maximise ⟨J, X⟩  subject to  tr X = 1,  Xᵢⱼ = 0 on non-edges,  X ⪰ 0
/// ```
///
/// On a biclique's form, J keeps only its two blocks across the sides. The program is then the
/// nuclear-norm relaxation (4.2.5), written as in (4.3.6), and bounds the root of the edge count.
///
/// # Certificate
/// A symmetric M that is 1 on the diagonal and on edges, and μ with μI − M ⪰ 0. The indicator v of
/// a clique K gives |K|² = vᵀMv ≤ μ|K|, so no clique is larger than μ.
pub fn theta(form: &Form) -> Relaxation {
    with_forbidden_pairs(form, Entry::Free)
}

/// The relaxation (5.2.13) of k disjoint cliques; for k = 1 it is (6.1.2).
///
/// ```text
/// maximise ⟨J, X⟩  subject to  tr X = k,  Xe ≤ e,  Xᵢⱼ = 0 on non-edges,  X ⪰ 0
/// ```
///
/// # Certificate
/// λ ≥ 0, a symmetric M that is 1 − λᵢ − λⱼ on the diagonal and on edges, and μ with μI − M ⪰ 0.
/// An answer covers ⟨J, X⟩ = ⟨M, X⟩ + 2λᵀXe ≤ kμ + 2Σλ vertices.
pub fn disjoint_cliques(form: &Form) -> Relaxation {
    Relaxation {
        bounded_vector: Some(root_masses(form)),
        ..with_forbidden_pairs(form, Entry::Free)
    }
}

/// The relaxation (5.2.31) of mean weight, k-means and the cuts. With u = √w and C the
/// scores divided by u on both sides:
///
/// ```text
/// maximise ⟨C, X⟩  subject to  tr X = k,  Xu ≤ u,  X ≥ 0,  Xᵢⱼ = 0 on forbidden pairs,  0 ⪯ X ⪯ I
/// ```
///
/// Where nothing may be left out, Xu = u. X ⪯ I follows from the rest, but speeds the solver.
/// Limits on sizes and on what is left out are further inequalities, and links merge or forbid pairs.
/// Biclusters have no u, and each row of X sums to at most ½ within its own side.
///
/// # Certificate
/// η ≥ 0 off the forbidden pairs, λ (≥ 0 where items may be left out), and μ with μI − M ⪰ 0 for
/// M = C + η − λuᵀ − uλᵀ. An answer scores ⟨C, X⟩ ≤ ⟨M, X⟩ + 2λᵀXu ≤ kμ + 2λᵀu.
pub fn clustering(form: &Form) -> Relaxation {
    let mut relaxation = with_forbidden_pairs(form, Entry::NonNegative);
    relaxation.at_most_identity = true;
    relaxation.rows = demands::rows(form, &root_masses(form));
    relaxation.standing_rows = relaxation.rows.len();
    match form.leaves_out() {
        _ if form.has_sides() => {}
        true => relaxation.bounded_vector = Some(root_masses(form)),
        false => relaxation.fixed_vector = Some(root_masses(form)),
    }
    relaxation
}

fn with_forbidden_pairs(form: &Form, others: Entry) -> Relaxation {
    let n = form.order();
    let mut scores = Array2::zeros((n, n));
    for (i, mut row) in scores.rows_mut().into_iter().enumerate() {
        form.score_row(i, row.as_slice_mut().expect("rows are contiguous"));
    }
    let entries = Array2::from_shape_fn((n, n), |(i, j)| match form.forbidden().get(i, j) {
        true => Entry::Zero,
        false if i == j => Entry::Free,
        false => others,
    });
    Relaxation {
        entries,
        ..Relaxation::new(unscale(form, scores.view()), form.k().min(n))
    }
}
