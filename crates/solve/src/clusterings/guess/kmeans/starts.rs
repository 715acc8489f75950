//! Partitions to descend from.

use std::iter::zip;

use planted_model::bits::accelerated;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::descent::pick;
use super::meter::Meter;
use super::partition::{Labels, Partition};
use super::points::{LANES, Lanes, Points, squares};

/// Each point's nearest among the centres shown so far.
struct Nearest<'a> {
    points: &'a Points,
    squares: Vec<Lanes>,
    /// Floats, so that all lanes have one width.
    labels: Vec<Lanes>,
    shown: usize,
}

impl<'a> Nearest<'a> {
    fn new(points: &'a Points) -> Self {
        let blocks = points.len().div_ceil(LANES);
        Self {
            points,
            squares: vec![[f64::INFINITY; LANES]; blocks],
            labels: vec![[0.0; LANES]; blocks],
            shown: 0,
        }
    }

    /// Takes in further centres, given row by row.
    fn show(&mut self, centres: &[f64], meter: &mut Meter) {
        let dimension = self.points.dimension();
        accelerated(
            #[inline(always)]
            || {
                for block in 0..self.squares.len() {
                    let (columns, _) = self.points.block(block);
                    let (mut least, mut labels) = (self.squares[block], self.labels[block]);
                    for (centre, label) in zip(centres.chunks_exact(dimension), self.shown..) {
                        let squares = squares(columns, centre);
                        for lane in 0..LANES {
                            let is_nearer = squares[lane] < least[lane];
                            least[lane] = pick(is_nearer, squares[lane], least[lane]);
                            labels[lane] = pick(is_nearer, label as f64, labels[lane]);
                        }
                    }
                    (self.squares[block], self.labels[block]) = (least, labels);
                }
            },
        );
        self.shown += centres.len() / dimension;
        meter.count_distances(self.points.len() * centres.len() / dimension, dimension);
    }

    /// An item, drawn in proportion to its weighted squared distance.
    fn draw(&self, rng: &mut ChaCha8Rng, meter: &mut Meter) -> usize {
        let n = self.points.len();
        meter.count_visits(n, 0);
        let cost = |item: usize| self.squares.as_flattened()[item] * self.points.weight(item);
        let mut left = rng.random::<f64>() * (0..n).map(cost).sum::<f64>();
        let is_drawn = |&item: &usize| {
            left -= cost(item);
            left < 0.0
        };
        (0..n).find(is_drawn).unwrap_or(0)
    }

    fn into_partition(self, meter: &mut Meter) -> Partition {
        meter.count_pass(self.points);
        let labels = &self.labels.as_flattened()[..self.points.len()];
        let labels: Labels = labels.iter().map(|&label| label as u32).collect();
        Partition::new(self.points, self.shown, labels)
    }
}

/// Each point with the nearest of a few `centres`, which are given row by row.
pub(super) fn around(points: &Points, centres: &[f64], meter: &mut Meter) -> Partition {
    let mut nearest = Nearest::new(points);
    nearest.show(centres, meter);
    nearest.into_partition(meter)
}

/// The groups around k-means++ seeds (Arthur and Vassilvitskii 2007), unless the clock stops.
pub(super) fn seeded(
    points: &Points,
    k: usize,
    rng: &mut ChaCha8Rng,
    meter: &mut Meter,
) -> Option<Partition> {
    let mut nearest = Nearest::new(points);
    for group in 0..k {
        if meter.stopped() {
            return None;
        }
        let seed = match group {
            0 => rng.random_range(0..points.len()),
            _ => nearest.draw(rng, meter),
        };
        nearest.show(&Vec::from_iter(points.point(seed)), meter);
    }
    Some(nearest.into_partition(meter))
}
