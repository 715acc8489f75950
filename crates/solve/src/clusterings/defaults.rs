//! Fills in what a problem leaves open.

use planted_model::{Distances, Input, Patience, Problem, ProblemError};

use super::superpixels::superpixels;

/// The most pixels that are segmented one by one.
const MAX_PIXELS: usize = 1200;
/// scikit-learn's ten neighbours count the item itself.
const NEIGHBOURS: usize = 9;
/// The most items whose distances choose the default σ.
const SAMPLE: usize = 1000;

pub(crate) fn with_defaults(
    input: Input,
    problem: &Problem,
    patience: Patience,
) -> Result<Problem, ProblemError> {
    let mut problem = problem.clone();
    if let (Input::Points(rows) | Input::Distances(rows), Problem::Cluster { options, .. }) =
        (input, &problem)
        && options
            .neighbours
            .is_some_and(|count| count >= rows.nrows())
    {
        return Err(ProblemError::Mismatch(
            "the number of neighbours must be below that of the items",
        ));
    }
    match (input, &mut problem) {
        (
            Input::Points(_) | Input::WeightedPoints(..) | Input::Distances(_),
            Problem::Cluster {
                k,
                objective,
                standardize,
                sigma: sigma @ None,
                options,
            },
        ) if !objective.terms().has_centres() && options.neighbours.is_none() => {
            let distances = Distances::with_metric(input, *standardize, options.metric)?;
            match objective.terms().is_cut {
                true => options.neighbours = Some(default_neighbours(distances.items(), *k)),
                false => *sigma = Some(default_sigma(&distances, *k)),
            }
        }
        (
            Input::Similarity(_) | Input::Network(_) | Input::Graph(_),
            Problem::Cluster {
                k,
                objective,
                options,
                ..
            },
        ) if objective.terms().is_cut && !has_full_diagonal(input) => {
            options.set_aside_isolated = true;
            let is_free = options.min_size.or(options.max_size).is_none()
                && options.together.is_empty()
                && options.apart.is_empty();
            options.largest_component |=
                is_free && !options.keep_components && has_main_component(input, *k);
        }
        (
            Input::Points(_) | Input::Distances(_),
            Problem::Cluster {
                objective,
                sigma: Some(_),
                options,
                ..
            },
        ) => options.no_loops |= objective.terms().has_degrees,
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
                *map = Some(superpixels(image, kernel, patience));
            }
        }
        (
            Input::Points(table),
            Problem::Bicluster {
                threshold: threshold @ None,
                ..
            },
        ) => *threshold = Some(planted_model::Biclusters::default_threshold(table)),
        _ => {}
    }
    Ok(problem)
}

/// Whether whole components would be `k` groups that cost nothing, with most vertices in one of them.
fn has_main_component(input: Input, k: usize) -> bool {
    let sizes = Vec::from_iter(
        input
            .components()
            .iter()
            .map(Vec::len)
            .filter(|&size| size > 1),
    );
    k > 1 && sizes.len() > k && sizes[0] >= k && 2 * sizes[0] > sizes.iter().sum()
}

/// Where every item is similar to itself, the similarities are a kernel and no network. An item
/// that is like no other is then a group of its own.
fn has_full_diagonal(input: Input) -> bool {
    match input {
        Input::Similarity(matrix) => matrix.diag().iter().all(|&own| own > 0.0),
        Input::Network(network) => (0..network.order()).all(|i| network.get(i, i) > 0.0),
        _ => false,
    }
}

/// The nearest neighbours that a cut of `items` into `k` groups uses unless it is told: 9.
/// In a tiny table there are fewer, so that an item's neighbours can all be in its own group.
pub fn default_neighbours(items: usize, k: usize) -> usize {
    (items / k.max(1) / 2).clamp(2, NEIGHBOURS)
}

/// The width of the Gaussian similarity that mean weight uses unless it is told.
///
/// It is twice the typical distance within a group, to three digits, so that only far items are left out.
/// One pair in k shares a group, so the 1/2k quantile of all distances stands for that distance.
pub fn default_sigma(distances: &Distances, k: usize) -> f64 {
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
    let sigma = 2.0 * typical;
    format!("{sigma:.2e}").parse().unwrap_or(sigma)
}
