//! A k-d tree in single precision, which proposes every point that may be among another's nearest.
//!
//! Its points are y = s(x − c), clamped and rounded. Clamping stretches nothing, and rounding moves y by at most u‖y‖ with
//! u = 2⁻²³. So two points at the distance r are at most (sr + 2u‖y‖)/(1 − u) apart here, where y is either one's.

use std::array::from_fn;
use std::iter::zip;

use ndarray::Array2;

use super::nearest::{Nearest, squared_distance};
use crate::data::bits::{accelerated, ones};

/// The points of a leaf, which look for their neighbours together.
pub(super) const LEAF: usize = 64;
type Lanes = [f32; LEAF];
/// No sum of squares of such numbers overflows.
const LARGEST: f64 = 1e15;
/// The rows that the centre, the scale and each split's column are chosen by.
const SAMPLE: usize = 63;

/// The leaves from `start` up to `end`. Its first child follows it, and the second follows all below that one.
struct Node {
    leaves: [usize; 2],
    least_item: usize,
    /// The least and the greatest y in each column.
    ranges: Vec<[f32; 2]>,
}

pub(super) struct Tree {
    /// The item at each place, and its x.
    items: Vec<usize>,
    exact: Array2<f64>,
    /// Each leaf's y, column by column.
    columns: Vec<Lanes>,
    nodes: Vec<Node>,
    scale: f64,
}

impl Tree {
    /// For one or more points.
    pub(super) fn new(points: &Array2<f64>) -> Self {
        let (n, width) = points.dim();
        let median = |mut numbers: Vec<f64>| {
            numbers.sort_unstable_by(f64::total_cmp);
            numbers.get(numbers.len() / 2).copied().unwrap_or(0.0)
        };
        let sample = (0..n).step_by(n.div_ceil(SAMPLE));
        let centre = Vec::from_iter(
            (0..width).map(|c| median(sample.clone().map(|i| points[[i, c]]).collect())),
        );
        let offset = |(i, c): (usize, usize)| points[[i, c]] - centre[c];
        let sizes = sample.map(|i| (0..width).map(|c| offset((i, c)).abs()).fold(0.0, f64::max));
        let scale = median(sizes.filter(|&size| size > 0.0).collect())
            .clamp(1e-100, 1e100)
            .recip();
        let rough = Array2::from_shape_fn((n, width), |place| {
            (scale * offset(place)).clamp(-LARGEST, LARGEST) as f32
        });

        let (mut items, mut nodes) = (Vec::from_iter(0..n), Vec::new());
        divide(&rough, &mut items, 0, &mut nodes);
        let column =
            |leaf: &[usize], c: usize| from_fn(|lane| rough[[leaf[lane.min(leaf.len() - 1)], c]]);
        Self {
            columns: items
                .chunks(LEAF)
                .flat_map(|leaf| (0..width).map(move |c| column(leaf, c)))
                .collect(),
            exact: Array2::from_shape_fn((n, width), |(place, c)| points[[items[place], c]]),
            items,
            nodes,
            scale,
        }
    }

    pub(super) fn items(&self, leaf: usize) -> &[usize] {
        &self.items[leaf * LEAF..self.items.len().min((leaf + 1) * LEAF)]
    }

    #[inline(always)]
    fn leaf(&self, leaf: usize) -> &[Lanes] {
        &self.columns[leaf * self.exact.ncols()..][..self.exact.ncols()]
    }

    #[inline(always)]
    fn point(&self, place: usize) -> &[f64] {
        let all = self.exact.as_slice().expect("the rows are contiguous");
        &all[place * self.exact.ncols()..][..self.exact.ncols()]
    }

    /// The `wanted` nearest to each item of a `leaf`.
    pub(super) fn around(&self, leaf: usize, wanted: usize) -> Vec<Nearest> {
        let (own, count, width) = (self.leaf(leaf), self.items(leaf).len(), self.exact.ncols());
        let rows =
            Vec::from_iter((0..count).flat_map(|lane| own.iter().map(move |column| column[lane])));
        let row = |lane: usize| &rows[lane * width..][..width];
        let u = f64::from(f32::EPSILON);
        let length = |lane| {
            row(lane)
                .iter()
                .map(|&y| f64::from(y).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let errors = Vec::from_iter((0..count).map(|lane| 3.0 * u * length(lane) + 1e-15));
        // This covers the relative errors of both sums, and the small terms their underflow.
        let excess = (1.0 + 4.0 * u).powf(width as f64 + 8.0);
        let limit = |lane: usize, reach: f64| {
            (excess * (self.scale * (reach + 1e-290).sqrt() + errors[lane]).powi(2)) as f32
        };
        let mut nearest = Vec::from_iter((0..count).map(|_| Nearest::new(wanted)));
        let mut limits: Lanes = from_fn(|lane| if lane < count { f32::INFINITY } else { -1.0 });
        accelerated(
            #[inline(always)]
            || {
                let mut waiting = vec![0];
                while let Some(number) = waiting.pop() {
                    let node @ &Node {
                        leaves: [start, end],
                        ..
                    } = &self.nodes[number];
                    let mut askers = at_most(&squares_to_box(own, &node.ranges), &limits);
                    // Of equal points only the first few can matter.
                    while askers != 0
                        && nearest[askers.trailing_zeros() as usize].last() < (0.0, node.least_item)
                    {
                        askers &= askers - 1;
                    }
                    if askers != 0 && end - start > 1 {
                        let (half, first) = ((end - start) / 2, number + 1);
                        let second = first + 2 * half - 1;
                        let is_first_nearer = leaf < start + half
                            || self.nodes[first].ranges == self.nodes[second].ranges;
                        waiting.extend(if is_first_nearer {
                            [second, first]
                        } else {
                            [first, second]
                        });
                        continue;
                    }
                    for lane in ones(&[askers]) {
                        let (items, place) = (self.items(start), leaf * LEAF + lane);
                        let near =
                            at_most(&squares(self.leaf(start), row(lane)), &[limits[lane]; LEAF]);
                        for other in ones(&[near])
                            .filter(|&other| other < items.len() && start * LEAF + other != place)
                        {
                            nearest[lane].offer(
                                squared_distance(
                                    self.point(place),
                                    self.point(start * LEAF + other),
                                ),
                                items[other],
                            );
                        }
                        if near != 0 {
                            limits[lane] = limit(lane, nearest[lane].last().0);
                        }
                    }
                }
            },
        );
        nearest
    }
}

/// Orders `items`, which begin at the leaf `start`, and adds their nodes.
fn divide(points: &Array2<f32>, items: &mut [usize], start: usize, nodes: &mut Vec<Node>) {
    let (number, leaves) = (nodes.len(), items.len().div_ceil(LEAF));
    let range = |items: &[usize], c: usize| {
        let column = items
            .iter()
            .step_by(items.len().div_ceil(LEAF))
            .map(|&i| points[[i, c]]);
        column.fold([f32::MAX, f32::MIN], |[low, high], y| {
            [low.min(y), high.max(y)]
        })
    };
    // Those of a sample, which for a leaf is all of it.
    let ranges = Vec::from_iter((0..points.ncols()).map(|c| range(items, c)));
    let width = |c: usize| ranges[c][1] - ranges[c][0];
    let axis = (0..ranges.len()).max_by(|&a, &b| width(a).total_cmp(&width(b)));
    let least_item = items.iter().copied().min().unwrap_or(0);
    nodes.push(Node {
        leaves: [start, start + leaves],
        least_item,
        ranges,
    });
    if leaves > 1 {
        let (half, key) = (leaves / 2, |i: usize| axis.map_or(0.0, |c| points[[i, c]]));
        let mut keyed = Vec::from_iter(items.iter().map(|&i| (key(i), i)));
        keyed.select_nth_unstable_by(half * LEAF, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        zip(&mut *items, keyed).for_each(|(item, it)| *item = it.1);
        let (first, second) = items.split_at_mut(half * LEAF);
        divide(points, first, start, nodes);
        divide(points, second, start + half, nodes);
        let both = zip(&nodes[number + 1].ranges, &nodes[number + 2 * half].ranges);
        nodes[number].ranges = both
            .map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])])
            .collect();
    }
}

#[inline(always)]
fn squares(columns: &[Lanes], point: &[f32]) -> Lanes {
    let mut sums = [0.0; LEAF];
    for (column, y) in zip(columns, point) {
        for lane in 0..LEAF {
            sums[lane] = (column[lane] - y).mul_add(column[lane] - y, sums[lane]);
        }
    }
    sums
}

#[inline(always)]
fn squares_to_box(columns: &[Lanes], ranges: &[[f32; 2]]) -> Lanes {
    let mut sums = [0.0; LEAF];
    for (column, &[low, high]) in zip(columns, ranges) {
        for lane in 0..LEAF {
            let raised = if column[lane] > low {
                column[lane]
            } else {
                low
            };
            let gap = column[lane] - if raised < high { raised } else { high };
            sums[lane] += gap * gap;
        }
    }
    sums
}

/// A bit for each lane that is within its limit.
#[inline(always)]
fn at_most(numbers: &Lanes, limits: &Lanes) -> u64 {
    // Mostly none is, which is quicker to see.
    match (0..LEAF).fold(false, |any, lane| any | (numbers[lane] <= limits[lane])) {
        true => (0..LEAF).fold(0, |bits, lane| {
            bits | u64::from(numbers[lane] <= limits[lane]) << lane
        }),
        false => 0,
    }
}
