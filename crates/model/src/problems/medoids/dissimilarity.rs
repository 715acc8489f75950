//! The distances of k-medoids, many at a time in plain doubles, with one bound on their errors.

use std::array::from_fn;
use std::iter::zip;

use ndarray::{Array2, ArrayView2, Axis};

use crate::data::bits::accelerated;
use crate::problems::clusterings::distances::{check_spread, check_weights};
use crate::problems::clusterings::entries::{
    MAX_ENTRY, OUT_OF_RANGE, Table, check_entries, check_range,
};
use crate::{ClusterOptions, Distances, Input, Interval, Metric, ProblemError, directions};

/// Twice the Earth's mean radius, in kilometres.
const DIAMETER: f64 = 12_742.017_6;
/// The kernel keeps the sums for so many items and targets in registers.
const ROWS: usize = 4;
const LANES: usize = 8;

type Lanes = [f64; LANES];

/// How far apart the items of k-medoids are.
#[derive(Debug)]
pub struct Dissimilarity<'a> {
    /// Contiguous rows: the distances themselves, or the points as the metric wants them.
    table: Table<'a>,
    /// The points as they were given, and their weights.
    given: Option<Table<'a>>,
    pub(super) weights: Option<Vec<f64>>,
    metric: Option<Metric>,
    scales: Option<Vec<f64>>,
    /// A computed distance is off by at most the first times itself, plus the second.
    errors: [f64; 2],
}

/// Some items, laid out so that their distances from others are quick to compute.
#[derive(Debug)]
pub(super) struct Targets {
    items: Vec<usize>,
    /// For each run of items, its coordinates in each column.
    blocks: Vec<Lanes>,
}

impl Targets {
    /// The length of a row of distances, which has some to spare.
    pub(super) fn width(&self) -> usize {
        self.items.len().next_multiple_of(LANES)
    }
}

impl<'a> Dissimilarity<'a> {
    /// That of points in the metric of `options`, or of a matrix of distances.
    pub fn new(
        input: Input<'a>,
        standardize: bool,
        options: &ClusterOptions,
    ) -> Result<Self, ProblemError> {
        let listed = Some(&options.weights[..]).filter(|all| !all.is_empty());
        let (points, weights) = match input {
            Input::Points(points) => (points, listed),
            Input::WeightedPoints(points, weights) if listed.is_none() => (points, Some(weights)),
            Input::WeightedPoints(..) => {
                return Err(ProblemError::Mismatch("the points have weights already"));
            }
            Input::Distances(matrix) => {
                Distances::with_metric(input, standardize, options.metric)?;
                check_weights(listed, matrix.nrows())?;
                return Ok(Self {
                    table: contiguous(matrix),
                    given: None,
                    weights: listed.map(<[f64]>::to_vec),
                    metric: None,
                    scales: None,
                    errors: [0.0; 2],
                });
            }
            Input::Graph(_)
            | Input::Bipartite(_)
            | Input::Similarity(_)
            | Input::Network(_)
            | Input::Digraph(_)
            | Input::Image(_) => {
                return Err(ProblemError::Mismatch(
                    "k-medoids needs points or distances, not similarities",
                ));
            }
        };
        check_weights(weights, points.nrows())?;
        let (scales, error) = match (options.metric, standardize) {
            (Metric::Euclidean | Metric::Manhattan, _) => {
                let input = weights.map_or(Input::Points(points.view()), |weights| {
                    Input::WeightedPoints(points.view(), weights)
                });
                let distances = Distances::new(input, standardize)?;
                let error = (distances.correction - Interval::ONE).abs().high();
                (distances.standardizing_scales().map(<[f64]>::to_vec), error)
            }
            (Metric::Gower, false) => (
                Some(reciprocal_ranges(points, weights, &options.categories)?),
                0.0,
            ),
            (Metric::Cosine | Metric::Haversine, false) => (None, 0.0),
            (Metric::Cosine | Metric::Haversine | Metric::Gower, true) => {
                return Err(ProblemError::Mismatch(
                    "only the Euclidean and Manhattan metrics go with standardized columns",
                ));
            }
        };
        let mut this = Self::with_scales(points, scales, options)?;
        (this.errors[0], this.weights) = (this.errors[0] + error, weights.map(<[f64]>::to_vec));
        Ok(this)
    }

    /// That of `points` whose columns are multiplied by the [`Self::scales`] of other points.
    pub fn with_scales(
        points: ArrayView2<'a, f64>,
        scales: Option<Vec<f64>>,
        options: &ClusterOptions,
    ) -> Result<Self, ProblemError> {
        let (metric, columns) = (options.metric, points.ncols());
        let suits = (metric == Metric::Gower || options.categories.is_empty())
            && (metric == Metric::Haversine || options.coordinates.is_none())
            && (options
                .categories
                .iter()
                .chain(options.coordinates.iter().flatten()))
            .all(|&it| it < columns)
            && scales.as_ref().is_none_or(|scales| scales.len() == columns);
        if !suits || columns == 0 {
            return Err(ProblemError::Mismatch(
                "the metric does not go with these columns",
            ));
        }
        let is_faulty =
            |_, _, x: f64| x.abs() > MAX_ENTRY || (x.is_nan() && metric != Metric::Gower);
        check_entries(points, OUT_OF_RANGE, is_faulty)?;
        // A square that underflows loses up to 2⁻¹⁰⁷⁴, and its root far more.
        let mut errors = [(columns + 8) as f64 * f64::EPSILON, 1e-155];
        let mut table = match metric {
            Metric::Cosine => directions(points)?.into(),
            Metric::Haversine => {
                // A chord is off by under 10⁻¹⁴, which the arcsine makes 10⁻⁷ of the distance near the antipodes.
                errors = [1e-7, 1e-9];
                on_sphere(points, options.coordinates)?.into()
            }
            Metric::Euclidean | Metric::Manhattan | Metric::Gower => contiguous(points),
        };
        for (column, &scale) in scales.iter().flatten().enumerate() {
            let mut values = table.column_mut(column);
            if options.categories.contains(&column) {
                let mut known = Vec::from_iter(values.iter().copied().filter(|x| !x.is_nan()));
                known.sort_unstable_by(f64::total_cmp);
                values.mapv_inplace(|x| {
                    if x.is_nan() {
                        x
                    } else {
                        known.partition_point(|&y| y < x) as f64
                    }
                });
                continue;
            }
            let origin = values.iter().copied().find(|x| !x.is_nan()).unwrap_or(0.0);
            values.mapv_inplace(|x| (x - origin) * scale);
            errors[1] += 8.0 * f64::EPSILON * values.fold(0.0, |most, x| x.abs().max(most));
        }
        if scales.is_some() && metric != Metric::Gower {
            check_range(table.view())?;
        }
        Ok(Self {
            table,
            given: Some(points.into()),
            weights: None,
            metric: Some(metric),
            scales,
            errors,
        })
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.table.nrows()
    }

    /// How many numbers of each item go into a distance.
    pub fn length(&self) -> usize {
        self.metric.map_or(1, |_| self.table.ncols())
    }

    /// What each column is multiplied by, where they are standardized or the metric is Gower's.
    pub fn scales(&self) -> Option<&[f64]> {
        self.scales.as_deref()
    }

    /// The distances from each item of `from` to each of `to`, rounded.
    pub fn between(&self, from: &[usize], to: &[usize]) -> Array2<f64> {
        let targets = self.targets(to.to_vec());
        let mut all = Array2::zeros((from.len(), targets.width()));
        self.measure(
            from,
            &targets,
            all.as_slice_mut().expect("it is contiguous"),
        );
        all.slice_collapse(ndarray::s![.., ..to.len()]);
        all
    }

    pub(super) fn errors(&self) -> [f64; 2] {
        self.errors
    }

    /// The numbers whose sums and differences are the distances, if those are all that it takes.
    pub(super) fn terms(&self) -> Option<&[f64]> {
        let is_linear =
            self.metric.is_none_or(|it| it == Metric::Manhattan) && self.scales.is_none();
        self.table.as_slice().filter(|_| is_linear)
    }

    /// Whether the exact distances from `medoid` to `items` are all 0, if the computed ones are.
    pub(super) fn coincide(&self, medoid: usize, items: &[usize]) -> bool {
        let agree = |(a, b): (&f64, &f64)| a == b || a.is_nan() || b.is_nan();
        self.given.as_ref().is_none_or(|given| {
            items
                .iter()
                .all(|&item| zip(given.row(item), given.row(medoid)).all(agree))
        })
    }

    fn row(&self, item: usize) -> &[f64] {
        let all = self.table.as_slice().expect("the rows are contiguous");
        &all[item * self.table.ncols()..][..self.table.ncols()]
    }

    pub(super) fn targets(&self, items: Vec<usize>) -> Targets {
        let mut blocks = Vec::new();
        for run in items.chunks(LANES).filter(|_| self.metric.is_some()) {
            let rows: [_; LANES] = from_fn(|lane| self.row(run[lane.min(run.len() - 1)]));
            blocks.extend((0..self.length()).map(|column| rows.map(|row| row[column])));
        }
        Targets { items, blocks }
    }

    /// Writes a row of distances to the `targets` for each item of `from`.
    pub(super) fn measure(&self, from: &[usize], targets: &Targets, out: &mut [f64]) {
        let square = |sum: f64, gap: f64| gap.mul_add(gap, sum);
        match self.metric {
            None => {
                for (&item, out) in zip(from, out.chunks_mut(targets.width().max(1))) {
                    let row = self.row(item);
                    zip(out, &targets.items).for_each(|(distance, &other)| *distance = row[other]);
                }
            }
            Some(Metric::Euclidean) => self.fold(from, targets, out, square, f64::sqrt),
            Some(Metric::Cosine) => self.fold(from, targets, out, square, |sum| 0.5 * sum),
            Some(Metric::Manhattan) => {
                self.fold(from, targets, out, |sum, gap| sum + gap.abs(), |sum| sum)
            }
            Some(Metric::Haversine) => {
                self.fold(from, targets, out, square, |sum| {
                    DIAMETER * libm::asin((0.5 * sum.sqrt()).min(1.0))
                });
            }
            Some(Metric::Gower) => {
                let mut counts = vec![0.0; out.len()];
                let add = |term: f64, gap: f64| if gap.is_nan() { 0.0 } else { term };
                self.fold(
                    from,
                    targets,
                    &mut counts,
                    |sum, gap| sum + add(1.0, gap),
                    |sum| sum,
                );
                self.fold(
                    from,
                    targets,
                    out,
                    |sum, gap| sum + add(gap.abs().min(1.0), gap),
                    |sum| sum,
                );
                let rows = zip(
                    out.chunks_mut(targets.width().max(1)),
                    counts.chunks(targets.width().max(1)),
                );
                for (&item, (sums, counts)) in zip(from, rows) {
                    for ((sum, &count), &other) in zip(zip(sums, counts), &targets.items) {
                        *sum = if count > 0.0 {
                            *sum / count
                        } else {
                            f64::from(item != other)
                        };
                    }
                }
            }
        }
    }

    /// Adds up the differences in each column. A block of targets serves every item while it is in the cache.
    #[inline(always)]
    fn fold(
        &self,
        from: &[usize],
        targets: &Targets,
        out: &mut [f64],
        add: impl Fn(f64, f64) -> f64,
        finish: impl Fn(f64) -> f64,
    ) {
        let (columns, width) = (self.length(), targets.width());
        let mut points = Vec::with_capacity(from.len().div_ceil(ROWS) * columns);
        for run in from.chunks(ROWS) {
            let rows: [_; ROWS] = from_fn(|row| self.row(run[row.min(run.len() - 1)]));
            points.extend((0..columns).map(|column| rows.map(|row| row[column])));
        }
        accelerated(
            #[inline(always)]
            || {
                for (start, block) in zip((0..).step_by(LANES), targets.blocks.chunks(columns)) {
                    for (first, points) in zip((0..).step_by(ROWS), points.chunks(columns)) {
                        let mut sums = [[0.0; LANES]; ROWS];
                        for (ys, xs) in zip(block, points) {
                            for row in 0..ROWS {
                                for lane in 0..LANES {
                                    sums[row][lane] = add(sums[row][lane], ys[lane] - xs[row]);
                                }
                            }
                        }
                        for (row, sums) in zip(first..from.len(), sums) {
                            let out = &mut out[row * width + start..][..LANES];
                            for lane in 0..LANES {
                                out[lane] = finish(sums[lane]);
                            }
                        }
                    }
                }
            },
        );
    }
}

fn contiguous(table: ArrayView2<'_, f64>) -> Table<'_> {
    match table.is_standard_layout() {
        true => table.into(),
        false => table.as_standard_layout().into_owned().into(),
    }
}

/// For each column, 1 over its range among the rows that have weight; 0 if it has none, and 1 for categories.
fn reciprocal_ranges(
    points: ArrayView2<f64>,
    weights: Option<&[f64]>,
    categories: &[usize],
) -> Result<Vec<f64>, ProblemError> {
    let scale = |(column, values): (usize, ndarray::ArrayView1<f64>)| {
        let counted = zip(values, 0..).filter(|&(_, row)| weights.is_none_or(|all| all[row] > 0.0));
        let [low, high] = counted.fold([f64::MAX, f64::MIN], |[low, high], (x, _)| {
            [low.min(*x), high.max(*x)]
        });
        match categories.contains(&column) {
            true => Ok(1.0),
            false => check_spread(high - low).map(|()| {
                if high > low {
                    (high - low).recip()
                } else {
                    0.0
                }
            }),
        }
    };
    points.axis_iter(Axis(1)).enumerate().map(scale).collect()
}

fn on_sphere(
    points: ArrayView2<f64>,
    coordinates: Option<[usize; 2]>,
) -> Result<Array2<f64>, ProblemError> {
    let [north, east] =
        (coordinates.or((points.ncols() == 2).then_some([0, 1]))).ok_or(ProblemError::Mismatch(
            "the haversine metric needs two columns, or two that are called latitude and longitude",
        ))?;
    let mut vectors = Array2::zeros((points.nrows(), 3));
    for (row, (point, mut vector)) in zip(points.rows(), vectors.rows_mut()).enumerate() {
        if point[north].abs() > 90.0 || point[east].abs() > 360.0 {
            let fault =
                "is no latitude and longitude in degrees; without names, the latitude comes first";
            return Err(ProblemError::Row { row, fault });
        }
        let [(up, out), (sin, cos)] =
            [north, east].map(|column| libm::sincos(point[column].to_radians()));
        vector.assign(&ndarray::aview1(&[out * cos, out * sin, up]));
    }
    Ok(vectors)
}
