//! How a picture's pixels become items, and how alike those are.

use serde::{Deserialize, Serialize};

use super::options::is_default;
use crate::Image;

/// Shading is judged on a grid of this many cells along each side, each at least two pixels wide.
const CELLS: usize = 48;
/// The share of the shading that is taken off. Light is seldom a plane, and all of it would make the
/// darkest corner the brightest.
const EVENED: f64 = 0.7;
/// Less shading than this, in levels of 255, is left alone.
const FAINT: f64 = 10.0;

/// The similarity (6.4.2) of pixels less than `radius` apart: exp(−ΔI²/σ_I²)·exp(−Δx²/σ_X²).
///
/// Intensities run from 0 to 1, and in colour ΔI² is the mean over the three channels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PixelKernel {
    /// σ_I.
    pub sigma_intensity: f64,
    /// σ_X, in pixels.
    pub sigma_distance: f64,
    /// The distance, in pixels, from which the similarity is 0.
    pub radius: f64,
    /// By how many levels of 255 the light grows from the left edge to the right, and from the top
    /// to the bottom. That much is taken off the samples first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shading: [i16; 2],
}

impl PixelKernel {
    /// The parameters of Figure 6.4.4 for a picture of up to 30 × 30, with the two lengths growing
    /// in step with the longer side beyond that.
    pub fn for_size(width: usize, height: usize) -> Self {
        let side = width.max(height).max(30) as f64;
        Self {
            sigma_intensity: 0.2,
            sigma_distance: 50.0 * side / 30.0,
            radius: 25.0 * side / 30.0,
            shading: [0; 2],
        }
    }

    /// The same, with most of the picture's uneven light taken off. Objects make neighbouring cells differ
    /// in both directions, and so the median difference is the light's.
    pub fn for_image(image: &Image) -> Self {
        let &Image {
            width,
            height,
            channels,
            ..
        } = image;
        let plain = Self::for_size(width, height);
        if width.min(height) < 2 * CELLS
            || channels == 0
            || image.samples.len() != width * height * channels
        {
            return plain;
        }
        let mut cells = [[[0.0; 2]; CELLS]; CELLS];
        for (y, row) in image.samples.chunks(width * channels).enumerate() {
            for (column, [sum, count]) in cells[y * CELLS / height].iter_mut().enumerate() {
                let [start, end] =
                    [column, column + 1].map(|column| column * width / CELLS * channels);
                *sum += row[start..end]
                    .iter()
                    .map(|&sample| u64::from(sample))
                    .sum::<u64>() as f64;
                *count += (end - start) as f64;
            }
        }
        let cells = cells.map(|row| row.map(|[sum, count]| sum / count));
        let growth = |[across, down]: [usize; 2]| {
            let places = (down..CELLS).flat_map(|y| (across..CELLS).map(move |x| (x, y)));
            let mut steps =
                Vec::from_iter(places.map(|(x, y)| cells[y][x] - cells[y - down][x - across]));
            let middle = steps.len() / 2;
            let whole = CELLS as f64 * *steps.select_nth_unstable_by(middle, f64::total_cmp).1;
            if whole.abs() < FAINT {
                0
            } else {
                (EVENED * whole).round() as i16
            }
        };
        Self {
            shading: [[1, 0], [0, 1]].map(growth),
            ..plain
        }
    }

    /// The red, green and blue of the pixel in column `x` and row `y`, without the shading.
    #[inline]
    pub fn colour(&self, image: &Image, x: usize, y: usize) -> [u8; 3] {
        let light = |growth: i16, place: usize, side: usize| {
            (i64::from(growth) * (2 * place as i64 + 1 - side as i64)).div_euclid(2 * side as i64)
        };
        let light =
            light(self.shading[0], x, image.width) + light(self.shading[1], y, image.height);
        let sample =
            |c: usize| image.samples[(y * image.width + x) * image.channels + c % image.channels];
        [0, 1, 2].map(|c| (i64::from(sample(c)) - light).clamp(0, 255) as u8)
    }
}

/// A division of a picture into sets of pixels that act as weighted items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Superpixels {
    /// Only pixels whose row and column, from 0, are multiples of this enter the objective.
    pub stride: usize,
    /// Runs of pixels in reading order, each as its superpixel (from 0) and its length.
    pub runs: Vec<(u32, u32)>,
}

impl Superpixels {
    /// Packs the superpixel of each pixel.
    pub fn from_labels(labels: &[u32], stride: usize) -> Self {
        let runs = labels
            .chunk_by(|a, b| a == b)
            .map(|run| (run[0], run.len() as u32));
        Self {
            stride,
            runs: runs.collect(),
        }
    }

    /// The superpixel of each pixel, in reading order.
    pub fn labels(&self) -> impl Iterator<Item = usize> + '_ {
        self.runs
            .iter()
            .flat_map(|&(label, length)| std::iter::repeat_n(label as usize, length as usize))
    }

    /// The number of superpixels.
    pub fn count(&self) -> usize {
        self.runs
            .iter()
            .map(|run| run.0 as usize + 1)
            .max()
            .unwrap_or(0)
    }
}
