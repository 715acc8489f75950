//! Weighted points, laid out so that vector instructions treat several at once.

use std::iter::zip;

/// The points in a block: enough independent sums to hide the latency of an addition.
pub(super) const LANES: usize = 16;

/// One number for each point of a block.
pub(super) type Lanes = [f64; LANES];

/// Points in blocks, each block column by column. The last is padded with weightless points.
pub(super) struct Points {
    len: usize,
    dimension: usize,
    columns: Vec<Lanes>,
    /// Whole numbers, so that their sums and differences are exact.
    weights: Vec<Lanes>,
}

impl Points {
    /// `len` weightless points at the origin.
    pub(super) fn zeros(len: usize, dimension: usize) -> Self {
        let blocks = len.div_ceil(LANES);
        Self {
            len,
            dimension,
            columns: vec![[0.0; LANES]; blocks * dimension],
            weights: vec![[0.0; LANES]; blocks],
        }
    }

    pub(super) fn set(&mut self, item: usize, point: impl Iterator<Item = f64>, weight: f64) {
        let (block, lane) = (item / LANES, item % LANES);
        let columns = &mut self.columns[block * self.dimension..][..self.dimension];
        zip(columns, point).for_each(|(column, x)| column[lane] = x);
        self.weights[block][lane] = weight;
    }

    pub(super) fn select(&self, items: &[usize]) -> Self {
        let mut chosen = Self::zeros(items.len(), self.dimension);
        for (place, &item) in items.iter().enumerate() {
            chosen.set(place, self.point(item), self.weight(item));
        }
        chosen
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn dimension(&self) -> usize {
        self.dimension
    }

    /// The columns and the weights of one block.
    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> (&[Lanes], &Lanes) {
        let columns = &self.columns[block * self.dimension..][..self.dimension];
        (columns, &self.weights[block])
    }

    #[inline(always)]
    pub(super) fn point(&self, item: usize) -> impl Iterator<Item = f64> {
        let (columns, _) = self.block(item / LANES);
        columns.iter().map(move |column| column[item % LANES])
    }

    #[inline(always)]
    pub(super) fn coordinate(&self, item: usize, axis: usize) -> f64 {
        self.columns[item / LANES * self.dimension + axis][item % LANES]
    }

    #[inline(always)]
    pub(super) fn weight(&self, item: usize) -> f64 {
        self.weights.as_flattened()[item]
    }

    /// The squared distance of an item from `centre`.
    #[inline(always)]
    pub(super) fn square(&self, item: usize, centre: &[f64]) -> f64 {
        zip(self.point(item), centre)
            .map(|(x, c)| (x - c) * (x - c))
            .sum()
    }
}

/// The squared distances of a block's points from `centre`. Differences come first, since the
/// expansion into inner products cancels on tight groups that lie far apart.
#[inline(always)]
pub(super) fn squares(columns: &[Lanes], centre: &[f64]) -> Lanes {
    let mut sums = [0.0; LANES];
    for (column, &c) in zip(columns, centre) {
        for lane in 0..LANES {
            sums[lane] += (column[lane] - c) * (column[lane] - c);
        }
    }
    sums
}

/// The squared distance of two vectors.
#[inline(always)]
pub(super) fn square(a: &[f64], b: &[f64]) -> f64 {
    const WIDTH: usize = 4;
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<WIDTH>(), b.as_chunks::<WIDTH>());
    let mut sums = [0.0; WIDTH];
    for (x, y) in zip(a_runs, b_runs) {
        for lane in 0..WIDTH {
            sums[lane] += (x[lane] - y[lane]) * (x[lane] - y[lane]);
        }
    }
    let rest = zip(a_rest, b_rest).map(|(x, y)| (x - y) * (x - y));
    sums.iter().sum::<f64>() + rest.sum::<f64>()
}
