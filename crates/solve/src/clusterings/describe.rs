//! Figures that help to read a clustering. Nothing here is proved.

use planted_model::ndarray::{ArrayView1, Axis, s};
use planted_model::words::counted;
use planted_model::{Clustering, Dissimilarity, Input, Problem, ProblemError, Status};
use rayon::prelude::*;

use super::details::ClusterDetails;
use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;

/// The most items of a silhouette, and the most terms in their distances. Beyond either, a sample
/// stands in, evenly spaced in each group.
const SILHOUETTE_SAMPLE: [usize; 2] = [3000, 1_000_000_000];
/// A column dominates from this share of the variance.
const DOMINANT: f64 = 0.95;

pub(crate) fn details<'b>(best: &'b mut Incumbent) -> &'b mut ClusterDetails {
    best.details.clustering.get_or_insert_default()
}

pub(super) fn add_details(clustering: &Clustering, best: &mut Incumbent) -> Result<(), SolveError> {
    if details(best).conflict.is_some() {
        return Ok(());
    } else if best.groups().is_empty() && clustering.terms().is_harmonic {
        return Err(ProblemError::Mismatch(
            "no k groups were found that each have some weight inside, as min-max cut needs",
        )
        .into());
    } else if best.groups().is_empty() && clustering.constraints().bind() {
        return Err(SolveError::Undecided);
    } else if best.status() != Status::Bounded {
        details(best).ambiguous.clear();
    }
    if let Some(points) = clustering.points() {
        let of_group = |group: &Vec<usize>| {
            let squares = points.sum_of_squares(std::slice::from_ref(group));
            let spread = (squares / points.mass(group)).estimate().sqrt();
            (points.mean(group), spread)
        };
        let (centres, spreads) = best.groups().iter().map(of_group).unzip();
        (details(best).centres, details(best).spreads) = (Some(centres), Some(spreads));
        details(best).scales = points.standardizing_scales().map(<[f64]>::to_vec);
    }
    let what = match (
        clustering.constraints().set_aside.len(),
        clustering.points(),
    ) {
        (0, _) => return Ok(()),
        (count, None) if matches!(best.run.problem, Problem::Cluster { options, .. } if options.largest_component) => {
            counted(
                count,
                "vertex outside the largest component is",
                "vertices outside the largest component are",
            )
        }
        (count, None) => counted(count, "isolated vertex is", "isolated vertices are"),
        (count, _) => counted(count, "row of weight 0 is", "rows of weight 0 are"),
    };
    (best.run).note(format!("{what} set aside, and listed as unassigned"));
    Ok(())
}

/// Rousseeuw's mean silhouette of `groups`, from −1 to 1, by the distances that `problem` puts on
/// `input`. It is `None` for similarities, or with fewer than two groups. Rows count once each,
/// whatever their weights. A large table's is estimated from a sample of up to 3,000 rows.
pub fn silhouette(input: Input, problem: &Problem, groups: &[Vec<usize>]) -> Option<f64> {
    let Problem::Cluster {
        standardize,
        options,
        ..
    } = problem
    else {
        return None;
    };
    let distances = Dissimilarity::new(input, *standardize, options).ok()?;
    let total: usize = groups.iter().map(Vec::len).sum();
    let most = SILHOUETTE_SAMPLE[0].min((SILHOUETTE_SAMPLE[1] / distances.length()).isqrt());
    let sample = |group: &Vec<usize>| {
        let share = (group.len() * most).div_ceil(total.max(most));
        let count = share.max(2).min(group.len());
        Vec::from_iter((0..count).map(|place| group[place * group.len() / count]))
    };
    let samples = Vec::from_iter(groups.iter().map(sample));
    let (all, starts) = (
        samples.concat(),
        Vec::from_iter(
            samples
                .iter()
                .scan(0, |end, it| Some(std::mem::replace(end, *end + it.len()))),
        ),
    );
    let of_item = |own: usize, row: ArrayView1<f64>| {
        let mean = |group: usize| {
            let sum = row
                .slice(s![starts[group]..starts[group] + samples[group].len()])
                .sum();
            sum / (samples[group].len() - usize::from(group == own)) as f64
        };
        let others = (0..samples.len()).filter(|&group| group != own).map(mean);
        let (within, between) = (mean(own), others.fold(f64::INFINITY, f64::min));
        // An item that is alone, or at distance 0 from everything, counts 0.
        Some((between - within) / between.max(within))
            .filter(|x| x.is_finite())
            .unwrap_or(0.0)
    };
    let of_group = |(own, sample): (usize, &Vec<usize>)| {
        let of_items = |items: &[usize]| {
            distances
                .between(items, &all)
                .rows()
                .into_iter()
                .map(|row| of_item(own, row))
                .sum()
        };
        let each: Vec<f64> = sample.par_chunks(128).map(of_items).collect();
        each.iter().sum::<f64>() * groups[own].len() as f64 / sample.len() as f64
    };
    (groups.len() > 1).then(|| samples.iter().enumerate().map(of_group).sum::<f64>() / total as f64)
}

/// The column of a table that holds nearly all its variance, and that share, if one of several does.
/// Unless the table is standardized, such a column alone decides the groups.
pub fn dominant_column(input: Input) -> Option<(usize, f64)> {
    let (Input::Points(points) | Input::WeightedPoints(points, _)) = input else {
        return None;
    };
    let sample = points.slice(s![..; 1 + points.nrows() / 20_000, ..]);
    let variances = (sample.nrows() > 2).then(|| sample.var_axis(Axis(0), 0.0))?;
    let column = (0..variances.len()).max_by(|&a, &b| variances[a].total_cmp(&variances[b]))?;
    let share = variances[column] / variances.sum();
    (DOMINANT..1.0).contains(&share).then_some((column, share))
}
