//! The linear program behind covers by cliques and behind prices:
//!
//! ```text
//! minimise Σ cⱼyⱼ + Σᵢ max(0, bᵢ − Σ yⱼ over the columns j of row i)   over 0 ≤ yⱼ ≤ uⱼ.
//! ```
//!
//! Every y gives a bound, so a first-order method serves: primal-dual hybrid gradients with the
//! steps of Pock and Chambolle (2011), reflected, anchored and restarted as in Lu and Yang (2024).

/// The iterate is anchored anew once its move has shrunk to this share,
const RESTART_GAIN: f64 = 0.2;
/// or has had one anchor for this share of all the iterations.
const RESTART_AGE: f64 = 0.36;

#[derive(Clone)]
pub(crate) struct Point {
    /// One for each column.
    pub y: Vec<f64>,
    /// The dual solution: for each row, a number from 0 to 1.
    pub x: Vec<f64>,
}

#[derive(Clone, Default)]
pub(crate) struct Rows {
    ends: Vec<usize>,
    columns: Vec<u32>,
    pub demands: Vec<f64>,
}

impl Rows {
    pub(crate) fn push(&mut self, columns: impl IntoIterator<Item = u32>, demand: f64) {
        self.columns.extend(columns);
        self.ends.push(self.columns.len());
        self.demands.push(demand);
    }

    pub(crate) fn get(&self, row: usize) -> &[u32] {
        &self.columns[row.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[row]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len()).map(|row| self.get(row))
    }
}

#[derive(Clone)]
pub(crate) struct Covering {
    pub rows: Rows,
    costs: Vec<f64>,
    limits: Vec<f64>,
    column_steps: Vec<f64>,
    state: Point,
    anchor: Point,
    /// The last step from `state`, which keeps to the signs.
    point: Point,
    iterations: usize,
    age: usize,
    first_move: f64,
}

impl Covering {
    pub(crate) fn new(rows: Rows, costs: Vec<f64>, limits: Vec<f64>, start: Point) -> Self {
        let mut counts = vec![0.0_f64; costs.len()];
        rows.columns.iter().for_each(|&j| counts[j as usize] += 1.0);
        Self {
            column_steps: counts.iter().map(|count| count.max(1.0).recip()).collect(),
            rows,
            costs,
            limits,
            state: start.clone(),
            anchor: start.clone(),
            point: start,
            iterations: 0,
            age: 0,
            first_move: 0.0,
        }
    }

    pub(crate) fn point(&self) -> &Point {
        &self.point
    }

    pub(crate) fn iterations(&self) -> usize {
        self.iterations
    }

    /// The work of one iteration.
    pub(crate) fn work(&self) -> u64 {
        (50 + self.rows.columns.len() + 8 * self.rows.ends.len() + 3 * self.costs.len()) as u64
    }

    /// What the present y lacks of each row's demand.
    pub(crate) fn shortfalls(&self) -> impl Iterator<Item = f64> {
        let lack = |(row, demand): (&[u32], &f64)| (demand - sum(row, &self.point.y)).max(0.0);
        self.rows.iter().zip(&self.rows.demands).map(lack)
    }

    /// The objective at the present y.
    pub(crate) fn value(&self) -> f64 {
        let cost: f64 = self
            .costs
            .iter()
            .zip(&self.point.y)
            .map(|(c, y)| c * y)
            .sum();
        cost + self.shortfalls().sum::<f64>()
    }

    /// For each column, the sum of `x` over its rows.
    pub(crate) fn loads(&self, x: &[f64]) -> Vec<f64> {
        let mut loads = vec![0.0; self.costs.len()];
        for (row, &x) in self.rows.iter().zip(x).filter(|(_, x)| **x != 0.0) {
            row.iter().for_each(|&j| loads[j as usize] += x);
        }
        loads
    }

    /// Goes on from the present point as from a start, as after a change of the demands.
    pub(crate) fn restart(&mut self) {
        self.state.clone_from(&self.point);
        self.anchor.clone_from(&self.point);
        (self.age, self.iterations) = (0, 0);
    }

    pub(crate) fn run(&mut self, iterations: usize) {
        for _ in 0..iterations {
            let moved = self.step();
            if self.age == 0 {
                self.first_move = moved;
            }
            (self.age, self.iterations) = (self.age + 1, self.iterations + 1);
            let is_old = self.age as f64 > RESTART_AGE * self.iterations as f64;
            if is_old || moved < RESTART_GAIN * self.first_move {
                let iterations = self.iterations;
                self.restart();
                self.iterations = iterations;
                continue;
            }
            let pull = 1.0 / (self.age + 1) as f64;
            let mix = |state: &mut [f64], point: &[f64], anchor: &[f64]| {
                for ((state, point), anchor) in state.iter_mut().zip(point).zip(anchor) {
                    *state = (1.0 - pull) * (2.0 * point - *state) + pull * anchor;
                }
            };
            mix(&mut self.state.y, &self.point.y, &self.anchor.y);
            mix(&mut self.state.x, &self.point.x, &self.anchor.x);
        }
    }

    /// point ← one step from the state. Returns its length.
    fn step(&mut self) -> f64 {
        let (mut ahead, mut moved) = (self.loads(&self.state.x), 0.0);
        for (j, ahead) in ahead.iter_mut().enumerate() {
            let old = self.state.y[j];
            let y = (old + self.column_steps[j] * (*ahead - self.costs[j]))
                .max(0.0)
                .min(self.limits[j]);
            (self.point.y[j], *ahead) = (y, 2.0 * y - old);
            moved += (y - old) * (y - old);
        }
        for (i, row) in self.rows.iter().enumerate() {
            let (old, lack) = (self.state.x[i], self.rows.demands[i] - sum(row, &ahead));
            let x = (old + lack / row.len().max(1) as f64).clamp(0.0, 1.0);
            self.point.x[i] = x;
            moved += (x - old) * (x - old);
        }
        moved.sqrt()
    }
}

fn sum(row: &[u32], y: &[f64]) -> f64 {
    row.iter().map(|&j| y[j as usize]).sum()
}
