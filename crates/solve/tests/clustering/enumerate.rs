//! The objectives written out from their definitions, and their optima by trying every answer.

use planted_solve::model::ndarray::Array2;
use planted_solve::{Groups, Objective};

/// `matrix` holds squared distances for k-means, weighted ones for k-medoids, and similarities otherwise.
pub(crate) fn value(matrix: &Array2<f64>, objective: Objective, groups: &Groups) -> f64 {
    let all = Vec::from_iter(0..matrix.nrows());
    let sum = |rows: &[usize], columns: &[usize]| -> f64 {
        rows.iter()
            .flat_map(|&i| columns.iter().map(move |&j| matrix[[i, j]]))
            .sum()
    };
    let of_group = |group: &Vec<usize>| match objective {
        Objective::KMeans => sum(group, group) / (2 * group.len()) as f64,
        Objective::KMedoids => group
            .iter()
            .map(|&medoid| sum(group, &[medoid]))
            .fold(f64::MAX, f64::min),
        Objective::MeanWeight => sum(group, group) / group.len() as f64,
        Objective::MinMaxCut => sum(group, &all) / sum(group, group) - 1.0,
        Objective::NormalizedCut | Objective::RatioCut => {
            let others = Vec::from_iter(all.iter().copied().filter(|i| !group.contains(i)));
            let is_ratio = objective == Objective::RatioCut;
            sum(group, &others)
                / if is_ratio {
                    group.len() as f64
                } else {
                    sum(group, &all)
                }
        }
    };
    groups.iter().map(of_group).sum()
}

/// Every way to make k non-empty groups of n items.
pub(crate) fn answers(n: usize, k: usize, leaves_out: bool) -> Vec<Groups> {
    let mut partial: Vec<Groups> = vec![Vec::new()];
    for item in 0..n {
        let mut next = if leaves_out {
            partial.clone()
        } else {
            Vec::new()
        };
        for groups in &partial {
            for label in 0..k.min(groups.len() + 1) {
                let mut groups = groups.clone();
                groups.resize(groups.len().max(label + 1), Vec::new());
                groups[label].push(item);
                next.push(groups);
            }
        }
        partial = next;
    }
    partial.retain(|groups| groups.len() == k);
    partial
}

/// 1 where larger is better, else −1.
pub(crate) fn sign(objective: Objective) -> f64 {
    if objective == Objective::MeanWeight {
        1.0
    } else {
        -1.0
    }
}

pub(crate) fn optimum(matrix: &Array2<f64>, objective: Objective, k: usize) -> f64 {
    let all = answers(matrix.nrows(), k, objective == Objective::MeanWeight);
    let signed = all
        .iter()
        .map(|groups| sign(objective) * value(matrix, objective, groups));
    sign(objective) * signed.fold(f64::NEG_INFINITY, f64::max)
}

pub(crate) fn squared_distances(points: &Array2<f64>) -> Array2<f64> {
    let n = points.nrows();
    Array2::from_shape_fn((n, n), |(i, j)| {
        (&points.row(i) - &points.row(j)).mapv(|d| d * d).sum()
    })
}
