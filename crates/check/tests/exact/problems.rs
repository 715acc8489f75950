//! Small clusterings at every scale, with their scores and optima in exact arithmetic.

use ndarray::Array2;
use num_traits::{One, Zero};
use planted_check::model::{Data, Groups, Image, Objective, PixelKernel, Problem};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::numbers::{Exact, exact, exp};

pub(crate) struct Case {
    pub(crate) data: Data,
    pub(crate) problem: Problem,
    pub(crate) objective: Objective,
    pub(crate) k: usize,
    pub(crate) scores: Vec<Vec<Exact>>,
    pub(crate) masses: Vec<Exact>,
}

fn table(n: usize, entry: impl Fn(usize, usize) -> Exact) -> Vec<Vec<Exact>> {
    (0..n)
        .map(|i| (0..n).map(|j| entry(i, j)).collect())
        .collect()
}

/// Entries of one scale, among which some repeat, vanish, or are so small that squares underflow.
fn entries(rng: &mut ChaCha8Rng, shape: (usize, usize), scale: f64) -> Array2<f64> {
    Array2::from_shape_simple_fn(shape, || match rng.random_range(0..10) {
        0 => 0.0,
        1 => scale,
        2 => 1e-170 * rng.random::<f64>(),
        _ => scale * rng.random::<f64>(),
    })
}

pub(crate) fn squared_distances(points: &Array2<f64>, standardize: bool) -> Vec<Vec<Exact>> {
    let (n, x) = (points.nrows(), points.mapv(exact));
    let variances = Vec::from_iter(x.columns().into_iter().map(|column| {
        let mean = column.iter().sum::<Exact>() / exact(n as f64);
        let squares: Exact = column.iter().map(|x| (x - &mean).pow(2)).sum();
        if standardize && !squares.is_zero() {
            squares / exact(n as f64)
        } else {
            Exact::one()
        }
    }));
    table(n, |i, j| {
        (0..points.ncols())
            .map(|c| (&x[[i, c]] - &x[[j, c]]).pow(2) / &variances[c])
            .sum()
    })
}

impl Case {
    /// The seed chooses the kind of data and the objective. The problem may be one that is refused.
    pub(crate) fn random(seed: u64, rng: &mut ChaCha8Rng) -> Self {
        let objective = [
            Objective::KMeans,
            Objective::MeanWeight,
            Objective::NormalizedCut,
        ][seed as usize % 3];
        let (n, scale) = (
            rng.random_range(3..=5),
            10_f64.powi([-98, -40, 0, 0, 40, 98][rng.random_range(0..6)]),
        );
        let k = rng.random_range(1..n.min(4));
        let (mut standardize, mut sigma) = (false, None);
        let symmetric = |rng: &mut ChaCha8Rng| {
            let square = entries(rng, (n, n), scale);
            Array2::from_shape_fn((n, n), |(i, j)| square[[i.min(j), i.max(j)]])
        };
        let (data, mut scores) = match (seed / 3 % 4, objective) {
            (0, Objective::KMeans) | (1, _) => {
                let offset = [0.0, 0.0, 1e9 * scale.min(1e90)][rng.random_range(0..3)];
                let points = entries(rng, (n, 2), scale) + offset;
                standardize = rng.random();
                let squares = squared_distances(&points, standardize);
                (Data::Points(points), squares)
            }
            (_, Objective::KMeans) => {
                let mut distances = symmetric(rng);
                distances.diag_mut().fill(0.0);
                let squares = table(n, |i, j| exact(distances[[i, j]]).pow(2));
                (Data::Distances(distances), squares)
            }
            (2, _) => return Self::picture(rng, objective, n, k),
            _ => {
                let shift = if objective == Objective::MeanWeight {
                    0.3 * scale
                } else {
                    0.0
                };
                let matrix = symmetric(rng) - shift * f64::from(rng.random::<bool>());
                let scores = table(n, |i, j| exact(matrix[[i, j]]));
                (Data::Similarity(matrix), scores)
            }
        };
        if objective == Objective::KMeans {
            scores = table(n, |i, j| &scores[i][j] * exact(-0.5));
        } else if let Data::Points(_) = data {
            // At the narrow width the similarities underflow.
            let width = [0.02, 1.0][rng.random_range(0..2)] * if standardize { 1.0 } else { scale };
            scores = table(n, |i, j| exp(&(-&scores[i][j] / exact(width).pow(2))));
            sigma = Some(width);
        }
        Self::new(
            data,
            Problem::Cluster {
                k,
                objective,
                standardize,
                sigma,
                options: Default::default(),
            },
            objective,
            k,
            scores,
        )
    }

    /// One row of grey pixels.
    fn picture(rng: &mut ChaCha8Rng, objective: Objective, n: usize, k: usize) -> Self {
        let samples: Vec<u8> = (0..n).map(|_| rng.random()).collect();
        let kernel = PixelKernel {
            shading: [0; 2],
            sigma_intensity: [0.01, 0.3][rng.random_range(0..2)],
            sigma_distance: 2.1,
            radius: f64::from(rng.random_range(1..5)),
        };
        let scores = table(n, |i, j| {
            let apart = i.abs_diff(j) as f64;
            let shade = exact(f64::from(samples[i].abs_diff(samples[j]))) / exact(255.0);
            let exponent = (shade / exact(kernel.sigma_intensity)).pow(2)
                + (exact(apart) / exact(kernel.sigma_distance)).pow(2);
            if apart < kernel.radius {
                exp(&-exponent)
            } else {
                Exact::zero()
            }
        });
        let image = Image {
            width: n,
            height: 1,
            channels: 1,
            samples,
        };
        let problem = Problem::Segment {
            k,
            objective,
            kernel,
            superpixels: None,
        };
        Self::new(Data::Image(image), problem, objective, k, scores)
    }

    pub(crate) fn new(
        data: Data,
        problem: Problem,
        objective: Objective,
        k: usize,
        scores: Vec<Vec<Exact>>,
    ) -> Self {
        let mass = |row: &Vec<Exact>| match objective {
            Objective::NormalizedCut => row.iter().sum(),
            _ => Exact::one(),
        };
        Self {
            data,
            problem,
            objective,
            k,
            masses: scores.iter().map(mass).collect(),
            scores,
        }
    }

    /// Every answer, as k non-empty groups.
    pub(crate) fn answers(&self) -> Vec<Groups> {
        let (n, places) = (
            self.masses.len(),
            self.k + usize::from(self.objective == Objective::MeanWeight),
        );
        let groups = |code: usize| -> Groups {
            let members = |label| {
                (0..n)
                    .filter(|&i| code / places.pow(i as u32) % places == label)
                    .collect()
            };
            (0..self.k).map(members).collect()
        };
        let all = (0..places.pow(n as u32)).map(groups);
        all.filter(|groups| groups.is_sorted() && !groups[0].is_empty())
            .collect()
    }

    /// Σ S(C, C)/w(C).
    pub(crate) fn score(&self, groups: &Groups) -> Exact {
        let share = |group: &Vec<usize>| {
            let pairs = group
                .iter()
                .flat_map(|&i| group.iter().map(move |&j| &self.scores[i][j]));
            pairs.sum::<Exact>() / group.iter().map(|&i| &self.masses[i]).sum::<Exact>()
        };
        groups.iter().map(share).sum()
    }

    /// The objective of an answer with this score.
    pub(crate) fn value(&self, score: &Exact) -> Exact {
        match self.objective {
            Objective::KMeans | Objective::KMedoids | Objective::RatioCut => -score,
            Objective::MeanWeight => score.clone(),
            Objective::NormalizedCut => exact(self.k as f64) - score,
            Objective::MinMaxCut => unreachable!("its value is no function of this score"),
        }
    }
}
