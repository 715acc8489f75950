//! From a matrix X to groups, and back.

use ndarray::{Array2, ArrayView2};
use planted_certify::check::{Form, Scores};
use planted_certify::multipliers::root_masses;
use planted_model::{BitMatrix, Groups};

use crate::scaling::unscale;

/// Algorithm 6.4.1 takes an item whose row sums to less than this for an outlier.
const LEAST_ROW_SUM: f64 = 0.9;

/// The matrix X of an answer (5.2.10), scaled by the masses as the solvers' is.
pub fn answer_matrix(form: &Form, groups: &[Vec<usize>]) -> Array2<f64> {
    let roots = root_masses(form);
    let mut x = Array2::zeros((form.order(), form.order()));
    for group in groups {
        let mass: f64 = group.iter().map(|&i| form.masses()[i]).sum();
        for &i in group {
            group
                .iter()
                .for_each(|&j| x[[i, j]] = roots[i] * roots[j] / mass);
        }
    }
    x
}

/// The thresholded matrix X̃ of Algorithm 6.4.1: the pairs with Yᵢⱼ above one over the total mass,
/// among the items that are not outliers.
pub fn shared_pairs(form: &Form, x: ArrayView2<f64>) -> BitMatrix {
    let (y, w) = (unscale(form, x), ndarray::aview1(form.masses()));
    let kept = Vec::from_iter(y.rows().into_iter().map(|row| row.dot(&w) >= LEAST_ROW_SUM));
    // A group of all the items sits on the threshold itself.
    let threshold = 0.99 / w.sum();
    let mut pairs = BitMatrix::new(form.order(), form.order());
    for ((i, j), &entry) in y.indexed_iter() {
        if kept[i] && kept[j] && entry > threshold {
            pairs.set(i, j);
        }
    }
    pairs
}

/// Algorithm 6.4.1, repaired: k groups from X, each sorted, none holding a forbidden pair.
///
/// The thesis reads the groups off eigenvectors of X̃, which fails when a sign flips or two groups
/// have one size. Here each group is a row of X̃: that of the item, among those in no earlier row,
/// whose row of X is most like an answer's. An item in several rows joins the one it is most tied
/// to, and so does an item in none if it may not be left out, or is a vertex that fits.
///
/// A biclique comes out as one group of the form's items. An item that may not be left out is
/// missing if it is forbidden from every group.
pub fn round(form: &Form, x: ArrayView2<f64>) -> Groups {
    let (n, y, pairs) = (form.order(), unscale(form, x), shared_pairs(form, x));
    let purity = purities(x);
    let mut claims = vec![0; n];
    let mut pivots: Vec<usize> = Vec::new();
    for _ in 0..form.k().min(n) {
        let rank = |&i: &usize| {
            (
                claims[i] == 0 && pairs.get(i, i),
                claims[i] == 0,
                purity[i] * x.row(i).sum().clamp(0.0, 1.0),
            )
        };
        let free = (0..n).filter(|i| !pivots.contains(i));
        let pivot = free.max_by(|a, b| {
            rank(a)
                .partial_cmp(&rank(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let pivot = pivot.expect("there are more items than pivots");
        (0..n).for_each(|j| claims[j] += usize::from(pairs.get(pivot, j)));
        pivots.push(pivot);
    }
    let optional = form.leaves_out() && matches!(form.scores(), Scores::Dense(_));
    let mut offers: Vec<(f64, usize, usize)> = Vec::new();
    for (group, &pivot) in pivots.iter().enumerate() {
        let wanted = (0..n).filter(|&i| !optional || pairs.get(pivot, i));
        offers.extend(wanted.map(|i| {
            (
                y[[pivot, i]] / y[[pivot, pivot]].max(f64::MIN_POSITIVE),
                i,
                group,
            )
        }));
    }
    offers.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut groups: Groups = pivots.iter().map(|&pivot| vec![pivot]).collect();
    let mut placed = Vec::from_iter((0..n).map(|i| pivots.contains(&i)));
    for (_, item, group) in offers {
        if !placed[item]
            && !groups[group]
                .iter()
                .any(|&other| form.forbidden().get(item, other))
        {
            placed[item] = true;
            groups[group].push(item);
        }
    }
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.sort();
    groups
}

/// (X²)ᵢᵢ/Xᵢᵢ, which is 1 for every item that an answer puts in a group, and less for a blend.
fn purities(x: ArrayView2<f64>) -> Vec<f64> {
    let of = |i: usize| {
        if x[[i, i]] > 0.0 {
            x.row(i).dot(&x.row(i)) / x[[i, i]]
        } else {
            0.0
        }
    };
    (0..x.nrows()).map(of).collect()
}

/// The items of which X puts over a tenth elsewhere than `groups` do, the most doubtful first.
pub fn ambiguous(form: &Form, x: ArrayView2<f64>, groups: &[Vec<usize>]) -> Vec<usize> {
    let roots = root_masses(form);
    let share = |i: usize, among: &[usize]| {
        among
            .iter()
            .map(|&j| x[[i, j]] * roots[j] / roots[i])
            .sum::<f64>()
    };
    let all = Vec::from_iter(0..form.order());
    let mut doubts = Vec::from_iter(all.iter().map(|&i| share(i, &all)));
    for group in groups {
        group
            .iter()
            .for_each(|&i| doubts[i] = 1.0 - share(i, group));
    }
    let mut items = Vec::from_iter(all.into_iter().filter(|&i| doubts[i] > 0.1));
    items.sort_by(|&i, &j| doubts[j].total_cmp(&doubts[i]));
    items
}

/// The pair i < j to branch on: one that X ties together although their rows differ (the rule of
/// Piccialli, Sudoso and Wiegele's SOS-SDP). `None` if X looks like an answer's.
pub fn most_fractional_pair(form: &Form, x: ArrayView2<f64>) -> Option<(usize, usize)> {
    let mut square = Array2::zeros(x.dim());
    planted_linalg::gemm(1.0, x, x, 0.0, square.view_mut());
    let (y, square) = (unscale(form, x), unscale(form, square.view()));
    let doubt = |(i, j): (usize, usize)| {
        let rows_apart = square[[i, i]] + square[[j, j]] - 2.0 * square[[i, j]];
        // Equal rows are still a blend if they hold only part of their items.
        let missing = y[[i, j]] - square[[i, j]];
        y[[i, j]].min(rows_apart.max(missing))
    };
    let (pair, most) = free_pairs(form)
        .map(|pair| (pair, doubt(pair)))
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    (most * form.masses().iter().sum::<f64>() > 1e-4).then_some(pair)
}

/// The pair i < j with the greatest entry of X, among those that are not forbidden.
pub fn closest_pair(form: &Form, x: ArrayView2<f64>) -> Option<(usize, usize)> {
    free_pairs(form).max_by(|&a, &b| x[a].total_cmp(&x[b]))
}

fn free_pairs(form: &Form) -> impl Iterator<Item = (usize, usize)> {
    let pairs = (0..form.order()).flat_map(|j| (0..j).map(move |i| (i, j)));
    pairs.filter(|&(i, j)| !form.forbidden().get(i, j))
}
