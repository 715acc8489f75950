//! Weighted points, laid out so that those near a centre are quick to find and to sum over.

use std::array::from_fn;

use planted_model::bits::accelerated;
use rayon::prelude::*;

use super::zones::Zones;

/// Points are handled this many at a time.
pub(super) const LANES: usize = 8;
/// This many blocks share a bounding box.
const BLOCKS_PER_CELL: usize = 8;
/// A climb ends after this many steps. Those that matter go on in the next round.
const CLIMBING_STEPS: usize = 12;

pub(super) type Lanes = [f64; LANES];

/// A centre, and what the points whose prices reach it gain there.
#[derive(Clone, Debug)]
pub(super) struct Peak {
    pub(super) centre: Vec<f64>,
    pub(super) gain: f64,
    /// The weight of those points.
    pub(super) weight: f64,
    /// The places that reach it, but must be apart from others that do.
    pub(super) barred: Vec<usize>,
}

/// The points in blocks of near neighbours. The last block is filled up with weightless copies.
#[derive(Clone)]
pub(super) struct PointSet {
    pub(super) axes: usize,
    /// For each block, its coordinates on each axis.
    blocks: Vec<Lanes>,
    pub(super) weights: Vec<f64>,
    /// Each point's load for each unit of its weight. A shift ν adds ν times that to its gain.
    pub(super) rates: Vec<f64>,
    /// For each cell, its least and greatest coordinate on each axis.
    cells: Vec<[f64; 2]>,
}

/// A squared radius for each point, and the largest in each cell.
pub(super) struct Reach<'a> {
    pub(super) radii: &'a [f64],
    widest: Vec<f64>,
}

impl<'a> Reach<'a> {
    pub(super) fn new(radii: &'a [f64]) -> Self {
        let widest = |cell: &[f64]| cell.iter().fold(f64::MIN, |most, radius| radius.max(most));
        Self {
            radii,
            widest: radii.chunks(LANES * BLOCKS_PER_CELL).map(widest).collect(),
        }
    }
}

impl PointSet {
    /// Merges the equal ones among `points`, which are rows of `axes` numbers, if they have the same
    /// weight and `kind`. Also returns the place of each row in the point set.
    pub(super) fn new(
        points: &[f64],
        axes: usize,
        weights: &[f64],
        kind: impl Fn(usize) -> usize + Sync,
    ) -> (Self, Vec<usize>) {
        let point = |i: usize| &points[i * axes..][..axes];
        let compare = |&i: &usize, &j: &usize| {
            let by_place = point(i).partial_cmp(point(j)).expect("points are finite");
            by_place.then_with(|| {
                weights[i]
                    .total_cmp(&weights[j])
                    .then(kind(i).cmp(&kind(j)))
            })
        };
        let mut rows = Vec::from_iter(0..points.len() / axes);
        rows.par_sort_unstable_by(compare);
        let mut distinct = Vec::from_iter(rows.chunk_by(|i, j| compare(i, j).is_eq()));
        arrange(&mut distinct, axes, &|equal, axis| point(equal[0])[axis]);

        let mut places = vec![0; rows.len()];
        for (place, equal) in distinct.iter().enumerate() {
            equal.iter().for_each(|&row| places[row] = place);
        }
        let merged = Vec::from_iter(
            distinct
                .iter()
                .map(|equal| (point(equal[0]), equal.len() as f64 * weights[equal[0]])),
        );
        (Self::in_order(&merged, axes), places)
    }

    /// Each run of `length` neighbours as one point, at their mean.
    pub(super) fn coarsened(&self, length: usize) -> Self {
        let merge = |(run, weights): (usize, &[f64])| {
            let weight: f64 = weights.iter().sum();
            let moment = |axis| {
                (run * length..)
                    .zip(weights)
                    .map(|(place, w)| w * self.coordinate(place, axis))
                    .sum::<f64>()
            };
            (
                Vec::from_iter((0..self.axes).map(|axis| moment(axis) / weight)),
                weight,
            )
        };
        let runs = Vec::from_iter(self.weights.chunks(length).enumerate().map(merge));
        Self::in_order(
            &Vec::from_iter(runs.iter().map(|(mean, weight)| (&mean[..], *weight))),
            self.axes,
        )
    }

    fn in_order(points: &[(&[f64], f64)], axes: usize) -> Self {
        let mut weights = Vec::from_iter(points.iter().map(|point| point.1));
        weights.resize(points.len().next_multiple_of(LANES), 0.0);
        let (mut blocks, mut cells) = (Vec::new(), Vec::new());
        for block in points.chunks(LANES) {
            blocks.extend(
                (0..axes).map(|axis| from_fn(|lane| block[lane.min(block.len() - 1)].0[axis])),
            );
        }
        for cell in points.chunks(LANES * BLOCKS_PER_CELL) {
            cells.extend((0..axes).map(|axis| range(cell.iter().map(|point| point.0[axis]))));
        }
        Self {
            axes,
            blocks,
            rates: vec![1.0; weights.len()],
            weights,
            cells,
        }
    }

    /// For each point, its nearest centre, and its squared distances from that and from the next.
    /// The `handicaps` of the centres, if there are any, are added to their distances at the points' rates.
    pub(super) fn nearest(
        &self,
        centres: &[Vec<f64>],
        handicaps: &[f64],
    ) -> Vec<(usize, f64, f64)> {
        let of_block = |(block, rates): (&[Lanes], &Lanes)| {
            let (mut labels, [mut first, mut second]) = ([0; LANES], [[f64::INFINITY; LANES]; 2]);
            for (label, centre) in centres.iter().enumerate() {
                let handicap = handicaps.get(label).unwrap_or(&0.0);
                let squares = squared_distances(block, centre);
                let squares: Lanes = from_fn(|lane| squares[lane] + handicap * rates[lane]);
                labels = from_fn(|lane| {
                    if squares[lane] < first[lane] {
                        label
                    } else {
                        labels[lane]
                    }
                });
                second = from_fn(|lane| second[lane].min(larger(first[lane], squares[lane])));
                first = from_fn(|lane| first[lane].min(squares[lane]));
            }
            (0..LANES).map(move |lane| (labels[lane], first[lane], second[lane]))
        };
        self.blocks
            .par_chunks(self.axes)
            .zip(self.rates.as_chunks().0)
            .with_min_len(256)
            .flat_map_iter(of_block)
            .collect()
    }

    pub(super) fn has_rates(&self) -> bool {
        self.rates.iter().any(|&rate| rate != 1.0)
    }

    pub(super) fn coordinate(&self, place: usize, axis: usize) -> f64 {
        self.blocks[place / LANES * self.axes + axis][place % LANES]
    }

    pub(super) fn point(&self, place: usize) -> Vec<f64> {
        (0..self.axes)
            .map(|axis| self.coordinate(place, axis))
            .collect()
    }

    /// Visits every block in which some point may reach `centre` once it has `more`, with their squared distances.
    #[inline(always)]
    pub(super) fn visit_near(
        &self,
        centre: &[f64],
        reach: &Reach,
        more: f64,
        mut visit: impl FnMut(usize, Lanes),
    ) {
        let count = self.weights.len() / LANES;
        for (cell, (sides, &widest)) in self
            .cells
            .chunks_exact(self.axes)
            .zip(&reach.widest)
            .enumerate()
        {
            let mut nearest = 0.0;
            for (&[low, high], &y) in sides.iter().zip(centre) {
                let outside = larger(larger(low - y, y - high), 0.0);
                nearest += outside * outside;
            }
            if nearest >= widest + more {
                continue;
            }
            for block in cell * BLOCKS_PER_CELL..count.min((cell + 1) * BLOCKS_PER_CELL) {
                visit(
                    block,
                    squared_distances(&self.blocks[block * self.axes..][..self.axes], centre),
                );
            }
        }
    }

    /// Raises the gain, by moving `centre` again and again to the mean of the points that reach it.
    pub(super) fn climb(&self, mut centre: Vec<f64>, prices: &Reach, zones: &Zones) -> Peak {
        let (radii, weights) = (
            prices.radii.as_chunks::<LANES>().0,
            self.weights.as_chunks::<LANES>().0,
        );
        let (mut sums, mut mean) = (vec![[0.0; LANES]; self.axes], centre.clone());
        accelerated(
            #[inline(always)]
            || {
                let mut steps = 0;
                loop {
                    let (mut gain, mut weight) = ([0.0; LANES], [0.0; LANES]);
                    sums.fill([0.0; LANES]);
                    self.visit_near(
                        &centre,
                        prices,
                        0.0,
                        #[inline(always)]
                        |block, squares| {
                            let (price, w) = (radii[block], weights[block]);
                            let inside: Lanes = from_fn(|lane| {
                                if price[lane] > squares[lane] {
                                    w[lane]
                                } else {
                                    0.0
                                }
                            });
                            gain = from_fn(|lane| {
                                gain[lane] + inside[lane] * (price[lane] - squares[lane])
                            });
                            weight = from_fn(|lane| weight[lane] + inside[lane]);
                            for (sum, x) in sums.iter_mut().zip(&self.blocks[block * self.axes..]) {
                                *sum = from_fn(|lane| sum[lane] + inside[lane] * x[lane]);
                            }
                        },
                    );
                    let (mut gain, weight): (f64, f64) = (gain.iter().sum(), weight.iter().sum());
                    for (y, sum) in mean.iter_mut().zip(&sums).filter(|_| weight > 0.0) {
                        *y = sum.iter().sum::<f64>() / weight;
                    }
                    gain -= zones.toll(&centre);
                    let rise = zones.settle(&mut centre, &mean, weight);
                    (gain, steps) = (gain + rise, steps + 1);
                    if rise <= 1e-7 * gain || steps == CLIMBING_STEPS {
                        return Peak {
                            centre,
                            gain,
                            weight,
                            barred: Vec::new(),
                        };
                    }
                }
            },
        )
    }
}

#[inline(always)]
fn squared_distances(block: &[Lanes], centre: &[f64]) -> Lanes {
    let mut squares = [0.0; LANES];
    for (x, &y) in block.iter().zip(centre) {
        squares = from_fn(|lane| squares[lane] + (x[lane] - y) * (x[lane] - y));
    }
    squares
}

pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum()
}

/// `f64::max` without its care for NaN, which would cost a vector loop two more instructions.
#[inline(always)]
pub(super) fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

pub(super) fn range(numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    numbers.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], x| {
        [low.min(x), high.max(x)]
    })
}

/// Halves `items` along their widest axis, and so on, with every cut between two blocks or cells.
fn arrange<T: Send>(items: &mut [T], axes: usize, coordinate: &(impl Fn(&T, usize) -> f64 + Sync)) {
    if items.len() <= LANES {
        return;
    }
    let sample = || items.iter().step_by(1 + items.len() / 256);
    let widths = (0..axes).map(|axis| (range(sample().map(|item| coordinate(item, axis))), axis));
    let widest = widths
        .map(|([low, high], axis)| (high - low, axis))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let axis = widest.map_or(0, |(_, axis)| axis);
    let cell = LANES * BLOCKS_PER_CELL;
    let middle = (items.len() / 2).next_multiple_of(if items.len() > cell { cell } else { LANES });
    items.select_nth_unstable_by(middle, |a, b| {
        coordinate(a, axis).total_cmp(&coordinate(b, axis))
    });
    let (below, above) = items.split_at_mut(middle);
    [below, above]
        .into_par_iter()
        .with_min_len(if middle < 2000 { 2 } else { 1 })
        .for_each(|half| arrange(half, axes, coordinate));
}
