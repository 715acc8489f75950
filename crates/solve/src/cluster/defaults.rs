//! Fills in what a problem leaves open.

use planted_model::{Distances, Input, Objective, Problem, ProblemError};

use super::superpixels::superpixels;

/// The most pixels that are segmented one by one.
const MAX_PIXELS: usize = 1200;
/// The most items whose distances choose the default σ.
const SAMPLE: usize = 1000;

pub(crate) fn with_defaults(input: Input, problem: &Problem) -> Result<Problem, ProblemError> {
    let mut problem = problem.clone();
    match (input, &mut problem) {
        (
            Input::Points(_) | Input::Distances(_),
            Problem::Cluster {
                k,
                objective,
                standardize,
                sigma: sigma @ None,
            },
        ) if *objective != Objective::KMeans => {
            *sigma = Some(default_sigma(
                &Distances::new(input, *standardize)?,
                *k,
                *objective,
            ));
        }
        (
            Input::Image(image),
            Problem::Segment {
                kernel,
                superpixels: map @ None,
                ..
            },
        ) => {
            let pixels = image.width * image.height;
            // A picture whose samples do not match its size is refused when the problem is posed.
            if pixels > MAX_PIXELS
                && image.channels > 0
                && image.samples.len() == pixels * image.channels
            {
                *map = Some(superpixels(image, kernel));
            }
        }
        _ => {}
    }
    Ok(problem)
}

/// A multiple, to three digits, of the typical distance within a group. One pair in k shares a
/// group, so the 1/2k quantile of all distances stands for it. Mean weight takes twice that, so
/// that only far items are left out; normalized cut half, so that groups may have any shape.
fn default_sigma(distances: &Distances, k: usize, objective: Objective) -> f64 {
    let n = distances.items();
    let sample = Vec::from_iter((0..n.min(SAMPLE)).map(|place| place * n / n.min(SAMPLE)));
    let pairs = sample.iter().enumerate().flat_map(|(place, &i)| {
        sample[..place]
            .iter()
            .map(move |&j| distances.squared(i, j).estimate())
    });
    let mut squares = Vec::from_iter(pairs.filter(|&square| square > 0.0));
    if squares.is_empty() {
        return 1.0;
    }
    let rank = squares.len() / 2 / k.max(1);
    let typical = squares
        .select_nth_unstable_by(rank, f64::total_cmp)
        .1
        .sqrt();
    let sigma = if objective == Objective::MeanWeight {
        2.0 * typical
    } else {
        // A cut far below the rounding errors of its bound could never be proved optimal.
        (typical / 2.0).max(separation(distances, &sample, k) / 2.5)
    };
    format!("{sigma:.2e}").parse().unwrap_or(sigma)
}

/// The widest distance by which k groups of `items` can all stay apart: the (k − 1)-th longest
/// edge of a minimum spanning tree, which Prim's method grows here.
fn separation(distances: &Distances, items: &[usize], k: usize) -> f64 {
    let mut outside = Vec::from_iter(items.iter().map(|&item| (f64::INFINITY, item)));
    let mut edges = Vec::new();
    while let Some(nearest) =
        (0..outside.len()).min_by(|&a, &b| outside[a].0.total_cmp(&outside[b].0))
    {
        let (edge, joined) = outside.swap_remove(nearest);
        edges.push(edge);
        outside.iter_mut().for_each(|(square, item)| {
            *square = square.min(distances.squared(joined, *item).estimate())
        });
    }
    // The first item joins by no edge, and its infinity sorts first.
    edges.sort_by(|a, b| b.total_cmp(a));
    edges.get(k.max(2) - 1).map_or(0.0, |square| square.sqrt())
}
