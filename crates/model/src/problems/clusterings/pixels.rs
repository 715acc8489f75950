//! The similarity (6.4.2), summed over every pair of superpixels.

use std::borrow::Cow;

use ndarray::Array2;
use rayon::prelude::*;

use super::entries::MAX_PAIRED_ITEMS;
use super::scores::Triangle;
use crate::float_mode::ieee;
use crate::{Image, Interval, PixelKernel, ProblemError, Superpixels};

/// The most pairs of pixels within the radius that are summed, which takes a second or two.
const MAX_PAIRS: f64 = 1e9;
/// The most pixels that enter the objective, whatever the radius.
const MAX_SAMPLES: f64 = 300_000.0;

pub(super) struct BlockSums {
    pub(super) scores: Triangle,
    /// The sampled pixels of each item.
    pub(super) sizes: Vec<Interval>,
}

/// A pixel that enters the objective, at its place on the lattice of such pixels.
#[derive(Clone, Copy)]
struct Sample {
    place: [u32; 2],
    colour: [u8; 3],
}

/// The pixels that enter the objective at this stride, and about how many pairs of them are summed.
pub fn samples_and_pairs(image: &Image, kernel: &PixelKernel, stride: usize) -> [f64; 2] {
    let samples = (image.width.div_ceil(stride) * image.height.div_ceil(stride)) as f64;
    let reach = 2.0 * kernel.radius / stride as f64 + 1.0;
    [samples, samples * samples.min(reach * reach) / 2.0]
}

/// The smallest [`Superpixels::stride`] at which the pairs of `image` can be summed.
pub fn affordable_stride(image: &Image, kernel: &PixelKernel) -> usize {
    let affordable = |stride: usize| {
        let [samples, pairs] = samples_and_pairs(image, kernel, stride);
        samples <= MAX_SAMPLES && pairs <= MAX_PAIRS
    };
    (1..)
        .find(|&stride| affordable(stride))
        .expect("one sample is affordable")
}

pub(super) fn block_sums(
    image: &Image,
    kernel: &PixelKernel,
    superpixels: Option<&Superpixels>,
) -> Result<BlockSums, ProblemError> {
    let sigma_intensity =
        ProblemError::check_length("the intensity's sigma", kernel.sigma_intensity)?;
    let sigma_distance = ProblemError::check_length("the distance's sigma", kernel.sigma_distance)?;
    let radius = ProblemError::check_length("the radius", kernel.radius)?;
    let stride = superpixels.map_or(1, |superpixels| superpixels.stride);
    if stride < affordable_stride(image, kernel) {
        return Err(ProblemError::Mismatch(
            "the picture has too many pairs of pixels at this stride",
        ));
    }
    let items = samples_by_item(image, kernel, superpixels, stride)?;

    let gaussian = |squares: usize, unit: Interval| (-Interval::count(squares) / unit).exp();
    let unit = Interval::count(3 * 255 * 255) * Interval::of(sigma_intensity).square();
    let by_colour = Vec::from_iter((0..=3 * 255 * 255).map(|squares| gaussian(squares, unit)));
    let lattice = (image.height.div_ceil(stride), image.width.div_ceil(stride));
    let by_offset = Array2::from_shape_fn(lattice, |(down, across)| {
        let squared = (down * stride).pow(2) + (across * stride).pow(2);
        // One rounding, so the sign of radius² − distance² is exact.
        let near = libm::fma(radius, radius, -(squared as f64)) > 0.0;
        if near {
            gaussian(squared, Interval::of(sigma_distance).square())
        } else {
            Interval::ZERO
        }
    });
    let factors = |p: &Sample, q: &Sample| {
        let squares: usize = (0..3)
            .map(|c| usize::from(p.colour[c].abs_diff(q.colour[c])).pow(2))
            .sum();
        let offset = [0, 1].map(|axis| p.place[axis].abs_diff(q.place[axis]) as usize);
        (by_colour[squares], by_offset[offset])
    };
    let boxes: Vec<_> = items.iter().map(|samples| bounding_box(samples)).collect();
    let block = |a: usize, b: usize| -> Interval {
        let apart = [0, 1].map(|axis| {
            let ([low_a, high_a], [low_b, high_b]) = (boxes[a][axis], boxes[b][axis]);
            low_a.max(low_b).saturating_sub(high_a.min(high_b)) as usize
        });
        if by_offset[apart] == Interval::ZERO {
            return Interval::ZERO;
        }
        let with_block = |p| Interval::sum_of_products(items[b].iter().map(|q| factors(p, q)));
        items[a].iter().map(with_block).sum()
    };
    let rows = (0..items.len()).into_par_iter();
    Ok(BlockSums {
        scores: rows
            .map(|a| ieee(|| (0..=a).map(|b| block(a, b)).collect()))
            .collect(),
        sizes: items
            .iter()
            .map(|samples| Interval::count(samples.len()))
            .collect(),
    })
}

fn samples_by_item(
    image: &Image,
    kernel: &PixelKernel,
    superpixels: Option<&Superpixels>,
    stride: usize,
) -> Result<Vec<Vec<Sample>>, ProblemError> {
    let pixels = image.width * image.height;
    if ![1, 3].contains(&image.channels) || image.samples.len() != pixels * image.channels {
        return Err(ProblemError::Mismatch(
            "the picture's samples do not match its size",
        ));
    }
    let count = superpixels.map_or(pixels, Superpixels::count);
    ProblemError::check_size("pixels or superpixels", count, MAX_PAIRED_ITEMS)?;
    let runs = match superpixels {
        Some(superpixels) => Cow::Borrowed(&superpixels.runs),
        None => Cow::Owned((0..pixels as u32).map(|pixel| (pixel, 1)).collect()),
    };
    if runs.iter().map(|run| u64::from(run.1)).sum::<u64>() != pixels as u64 {
        return Err(ProblemError::Mismatch(
            "the superpixels do not cover the picture",
        ));
    }
    let (mut items, mut run, mut end) = (vec![Vec::new(); count], 0, 0);
    for (down, y) in (0..image.height).step_by(stride).enumerate() {
        for (across, x) in (0..image.width).step_by(stride).enumerate() {
            while end <= y * image.width + x {
                (run, end) = (run + 1, end + runs[run].1 as usize);
            }
            items[runs[run - 1].0 as usize].push(Sample {
                place: [down as u32, across as u32],
                colour: kernel.colour(image, x, y),
            });
        }
    }
    if items.iter().any(Vec::is_empty) {
        return Err(ProblemError::Mismatch(
            "a superpixel has no pixel on the stride's lattice",
        ));
    }
    Ok(items)
}

/// The least and greatest place along each axis.
fn bounding_box(samples: &[Sample]) -> [[u32; 2]; 2] {
    [0, 1].map(|axis| {
        let places = samples.iter().map(|sample| sample.place[axis]);
        places.fold([u32::MAX, 0], |[low, high], place| {
            [low.min(place), high.max(place)]
        })
    })
}
