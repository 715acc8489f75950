//! Superpixels by SLIC (Achanta et al. 2012): local k-means on colour and position.

use std::time::Duration;

use planted_model::{
    Image, Patience, PixelKernel, Superpixels, affordable_stride, samples_and_pairs,
};
use rayon::prelude::*;

use super::strays;

/// About how many superpixels a picture gets.
const COUNT: f32 = 500.0;
const ROUNDS: usize = 8;
/// The difference in intensity that weighs as much as one grid spacing of distance.
const COMPACTNESS: f32 = 0.1;
/// A stray piece of a superpixel joins a neighbour if it is smaller than this share of a cell.
const STRAY: f32 = 0.12;
/// A picture with more pixels than this is divided in square tiles of several.
const MOST_TILES: f64 = 4e6;
/// The nanoseconds to allow for a tile and for a pair of samples, which leaves some for solving.
const NANOSECONDS: [f64; 2] = [600.0, 4.0];

/// Column, row, and three colours, scaled so that plain distance compares them.
type Feature = [f32; 5];

struct Grid<'a> {
    image: &'a Image,
    kernel: &'a PixelKernel,
    spacing: f32,
    columns: usize,
    rows: usize,
}

impl Grid<'_> {
    fn feature(&self, x: usize, y: usize) -> Feature {
        let scale = |sample: u8| f32::from(sample) / (255.0 * COMPACTNESS * 3_f32.sqrt());
        let [red, green, blue] = self.kernel.colour(self.image, x, y).map(scale);
        [
            x as f32 / self.spacing,
            y as f32 / self.spacing,
            red,
            green,
            blue,
        ]
    }

    fn cell(&self, x: usize, y: usize) -> (usize, usize) {
        (
            x * self.columns / self.image.width,
            y * self.rows / self.image.height,
        )
    }

    /// The nearest centre among those that began in the pixel's cell or next to it.
    fn nearest(&self, centres: &[Option<Feature>], x: usize, y: usize) -> Option<usize> {
        let (feature, (column, row)) = (self.feature(x, y), self.cell(x, y));
        let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
        let cells = around(row, self.rows)
            .flat_map(|r| around(column, self.columns).map(move |c| r * self.columns + c));
        nearest_of(cells, centres, &feature)
    }
}

fn nearest_of(
    cells: impl Iterator<Item = usize>,
    centres: &[Option<Feature>],
    feature: &Feature,
) -> Option<usize> {
    let distance = |centre: Feature| {
        centre
            .iter()
            .zip(feature)
            .map(|(a, b)| (a - b) * (a - b))
            .sum::<f32>()
    };
    let distances = cells.filter_map(|cell| Some((cell, distance(centres[cell]?))));
    distances
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(cell, _)| cell)
}

/// The side of a tile and the stride. Both grow, up to threefold, until the work fits in the time.
fn grains(image: &Image, kernel: &PixelKernel, patience: Patience) -> [usize; 2] {
    let pixels = (image.width * image.height) as f64;
    let finest = [
        (pixels / MOST_TILES).sqrt().ceil() as usize,
        affordable_stride(image, kernel),
    ];
    let fits = |&[tile, stride]: &[usize; 2]| {
        let [_, pairs] = samples_and_pairs(image, kernel, stride);
        let work = NANOSECONDS[0] * pixels / (tile * tile) as f64 + NANOSECONDS[1] * pairs;
        patience(Duration::from_nanos(work as u64))
    };
    let coarser = |halves: usize| finest.map(|length| length * halves / 2);
    (2..6).map(coarser).find(fits).unwrap_or(coarser(6))
}

/// The centres are fitted on the lattice of pixels that enter the objective. Then every tile joins a
/// centre, and the specks that texture leaves join their surroundings.
pub(super) fn superpixels(image: &Image, kernel: &PixelKernel, patience: Patience) -> Superpixels {
    let (width, height) = (image.width, image.height);
    let [tile, stride] = grains(image, kernel, patience);
    let spacing = ((width * height) as f32 / COUNT)
        .sqrt()
        .max(width.max(height) as f32 / COUNT);
    let cells = |side: usize| ((side as f32 / spacing).round() as usize).max(1);
    let grid = Grid {
        image,
        kernel,
        spacing,
        columns: cells(width),
        rows: cells(height),
    };
    let lattice = Vec::from_iter(
        (0..height)
            .step_by(stride)
            .flat_map(|y| (0..width).step_by(stride).map(move |x| (x, y))),
    );
    let mut labels = Vec::from_iter(
        lattice
            .iter()
            .map(|&(x, y)| grid.cell(x, y))
            .map(|(column, row)| row * grid.columns + column),
    );
    let mut centres = Vec::new();
    for _ in 0..ROUNDS {
        let mut totals = vec![([0.0; 5], 0.0); grid.columns * grid.rows];
        for (&(x, y), &label) in lattice.iter().zip(&labels) {
            totals[label]
                .0
                .iter_mut()
                .zip(grid.feature(x, y))
                .for_each(|(total, part)| *total += part);
            totals[label].1 += 1.0;
        }
        centres = totals
            .into_iter()
            .map(|(total, count)| (count > 0.0).then(|| total.map(|sum: f32| sum / count)))
            .collect();
        labels
            .par_iter_mut()
            .zip(&lattice)
            .for_each(|(label, &(x, y))| *label = grid.nearest(&centres, x, y).unwrap_or(*label));
    }
    let [across, down] = [width, height].map(|side| side.div_ceil(tile));
    let middle = |place: usize, side: usize| (place * tile + tile / 2).min(side - 1);
    let cell = |place: usize| {
        let (x, y) = (
            middle(place % across, width),
            middle(place / across, height),
        );
        let cell = grid
            .nearest(&centres, x, y)
            .or_else(|| nearest_of(0..centres.len(), &centres, &grid.feature(x, y)));
        cell.unwrap_or(0) as u32
    };
    let mut cells: Vec<u32> = (0..across * down).into_par_iter().map(cell).collect();
    let least = (STRAY * spacing * spacing) as usize / (tile * tile);
    strays::absorb(&mut cells, across, least);
    // Every superpixel must hold a pixel of the lattice. One that does not joins the nearest that does.
    let (mut numbers, mut count) = (vec![None; centres.len()], 0..);
    for &(x, y) in &lattice {
        let number = &mut numbers[cells[y / tile * across + x / tile] as usize];
        *number = number.or_else(|| count.next());
    }
    let counted = Vec::from_iter(
        centres
            .iter()
            .zip(&numbers)
            .map(|(centre, number)| number.and(*centre)),
    );
    let number = |cell: usize| {
        let nearest = || numbers[nearest_of(0..counted.len(), &counted, &centres[cell]?)?];
        numbers[cell].or_else(nearest).unwrap_or(0)
    };
    let numbers = Vec::from_iter((0..centres.len()).map(number));
    cells
        .iter_mut()
        .for_each(|cell| *cell = numbers[*cell as usize]);
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for y in 0..height {
        let mut left = width;
        for run in cells[y / tile * across..][..across].chunk_by(u32::eq) {
            let length = left.min(run.len() * tile);
            left -= length;
            match runs.last_mut() {
                Some(last) if last.0 == run[0] => last.1 += length as u32,
                _ => runs.push((run[0], length as u32)),
            }
        }
    }
    Superpixels { stride, runs }
}
