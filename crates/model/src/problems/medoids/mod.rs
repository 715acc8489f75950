//! k-medoids: k groups, each of which costs the weighted distances of its items from the best one of them.

mod dissimilarity;

use std::iter::zip;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::Instance;
use super::answer::{AnswerError, count_members};
use super::clusterings::families::Cluster;
use super::family::{Description, Family, Nouns, Posed};
use super::grid::{Grid, lowest_bit};
use crate::data::bits::accelerated;
use crate::float_mode::ieee;
use crate::{Constraints, Input, Interval, Kind, Parameter, Patience, ProblemError, Value};
pub use dissimilarity::Dissimilarity;
use dissimilarity::Targets;

/// The most items, and the most that their squared number times their columns may come to.
const MAX_ITEMS: usize = 100_000;
const MAX_TERMS: f64 = 2e12;
/// The costs of up to this many items are worth storing, in 150 MB.
const MOST_STORED: usize = 6000;
/// The medoids whose distances are computed together, and about the terms that are worth a task.
const BATCH: usize = 16;
const TERMS_PER_TASK: usize = 200_000;

/// The parameters are those of any clustering.
pub(super) struct FindMedoids<'p>(pub(super) Cluster<'p>);

impl Family for FindMedoids<'_> {
    fn description(&self) -> Description {
        Description {
            kinds: &[Kind::Points, Kind::Distances],
            ..self.0.description()
        }
    }

    fn nouns(&self) -> Nouns {
        self.0.nouns()
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        let Cluster(k, objective, (standardize, sigma), options) = self.0;
        if sigma.is_some() || options.neighbours.is_some() {
            let parameter = sigma.map_or(Parameter::Neighbours, |_| Parameter::Sigma);
            return Err(ProblemError::Unsuited(parameter, objective));
        } else if options.set_aside_isolated || options.largest_component || options.no_loops {
            return Err(ProblemError::Mismatch(
                "k-medoids has no similarity, and so no components or loops",
            ));
        }
        let distances = Dissimilarity::new(input, standardize, options)?;
        let most = MAX_ITEMS.min((MAX_TERMS / distances.length() as f64).sqrt() as usize);
        ProblemError::check_size("items of k-medoids", distances.items(), most)?;
        let weights = (distances.weights.clone()).unwrap_or_else(|| vec![1.0; distances.items()]);
        let weightless = Vec::from_iter((0..weights.len()).filter(|&item| weights[item] == 0.0));
        let constraints = Constraints::new(options, objective, weights.len(), weightless)?;
        if !(1..=constraints.count()).contains(&k) {
            return Err(ProblemError::GroupCount {
                k,
                items: constraints.count(),
            });
        }
        let members = constraints.blocks();
        let targets = distances.targets(members.iter().map(|member| member.0).collect());
        let (grid, unit) = (
            grid_of(&distances, &weights),
            typical_cost(&distances, &weights),
        );
        let stored = OnceLock::new();
        Ok(Instance::Medoids(Medoids {
            k,
            distances,
            weights,
            constraints,
            members,
            targets,
            grid,
            unit,
            stored,
        }))
    }
}

/// k-medoids posed on points or distances.
#[derive(Debug)]
pub struct Medoids<'a> {
    /// The number of groups.
    pub k: usize,
    /// How far apart the items are.
    pub distances: Dissimilarity<'a>,
    weights: Vec<f64>,
    /// Which groups are answers.
    pub constraints: Constraints,
    /// Their [blocks](Constraints::blocks).
    pub members: Vec<(usize, usize)>,
    targets: Targets,
    /// Every value is on it.
    pub grid: Grid,
    /// A power of two near a typical cost. Costs in single precision are multiples of it.
    pub unit: f64,
    /// The row of costs of each item.
    stored: OnceLock<Vec<Vec<f32>>>,
}

/// A single that is at most `x`, and close to it if that is at most 10³⁰ in size.
#[inline(always)]
pub fn single_below(x: f64) -> f32 {
    let below = x - x.abs() * f64::from(f32::EPSILON) - 1e-37;
    (if below < 1e30 { below } else { 1e30 }) as f32
}

fn grid_of(distances: &Dissimilarity, weights: &[f64]) -> Grid {
    // Finer steps than these would not be seen through the rounding anyway.
    let step = |numbers: &[f64]| {
        let finer = |step: f64, &x: &f64| {
            Some(step.min(lowest_bit(x))).filter(|step| *step > 1e-9 * x.abs())
        };
        let is_whole = |run: &&[f64]| run.iter().fold(true, |all, &x| all & (x == x.trunc()));
        let mut others = numbers.chunks(64).filter(|run| !is_whole(run));
        accelerated(
            #[inline(always)]
            || others.try_fold(1.0, |step, run| run.iter().try_fold(step, finer)),
        )
    };
    let steps = distances.terms().and_then(step).zip(step(weights));
    steps.map_or_else(Grid::default, |(distance, weight)| {
        Grid::new((distance * weight).recip())
    })
}

fn typical_cost(distances: &Dissimilarity, weights: &[f64]) -> f64 {
    let sample = Vec::from_iter((0..weights.len()).step_by(1 + weights.len() / 32));
    let costs = distances.between(&sample, &sample)
        * ndarray::Array1::from_iter(sample.iter().map(|&item| weights[item]));
    let mut costs = Vec::from_iter(costs.into_iter().filter(|cost| cost.is_normal()));
    costs.sort_unstable_by(f64::total_cmp);
    libm::ldexp(
        1.0,
        libm::ilogb(*costs.get(costs.len() / 2).unwrap_or(&1.0)).clamp(-600, 600),
    )
}

impl Medoids<'_> {
    /// The number of blocks.
    pub fn order(&self) -> usize {
        self.members
            .iter()
            .map(|member| member.1 + 1)
            .max()
            .unwrap_or(0)
    }

    /// Keeps all costs from now on, if they are few enough.
    pub fn store_costs(&self) {
        if self.stored.get().is_none() && self.items() <= MOST_STORED {
            let rows = self.with_costs(
                &Vec::from_iter(0..self.items() as u32),
                &|| false,
                |_, row| row.to_vec(),
            );
            self.stored.get_or_init(|| rows.unwrap_or_default());
        }
    }

    /// Gives `work` each of the `medoids` with at most what each block costs in its group, in the `unit`.
    /// It gives nothing back if `stop` says so meanwhile.
    pub fn with_costs<T: Send>(
        &self,
        medoids: &[u32],
        stop: &(dyn Fn() -> bool + Sync),
        work: impl Fn(usize, &[f32]) -> T + Sync,
    ) -> Option<Vec<T>> {
        let (width, order, [relative, absolute]) =
            (self.targets.width(), self.order(), self.distances.errors());
        // Twice the error also covers the roundings here.
        let (share, absolute) = (
            1.0 - 2.0 * relative - (self.items() + 4) as f64 * f64::EPSILON,
            2.0 * absolute,
        );
        let weights = Vec::from_iter(
            self.members
                .iter()
                .map(|member| self.weights[member.0] / self.unit),
        );
        let batch = |(distances, costs): &mut (Vec<f64>, Vec<f32>), batch: &[u32]| {
            let batch = Vec::from_iter(batch.iter().map(|&medoid| medoid as usize));
            if let Some(stored) = self.stored.get() {
                return Vec::from_iter(batch.iter().map(|&medoid| work(medoid, &stored[medoid])));
            }
            distances.resize(batch.len() * width, 0.0);
            self.distances.measure(&batch, &self.targets, distances);
            let of_row = |(&medoid, row): (&usize, &mut [f64])| {
                accelerated(
                    #[inline(always)]
                    || {
                        zip(&mut *row, &weights)
                            .for_each(|(d, w)| *d = (*d * share - absolute).max(0.0) * w);
                        // A block's number is at most the place of its first member.
                        for (place, &(_, block)) in self
                            .members
                            .iter()
                            .enumerate()
                            .filter(|_| order < weights.len())
                        {
                            let cost = std::mem::take(&mut row[place]);
                            row[block] += cost;
                        }
                        costs.clear();
                        costs.extend(row[..order].iter().map(|&cost| single_below(cost)));
                    },
                );
                work(medoid, costs)
            };
            zip(&batch, distances.chunks_mut(width))
                .map(of_row)
                .collect()
        };
        let batches = medoids
            .par_chunks(BATCH)
            .with_min_len(self.batches_per_task(width));
        let results = batches.map_init(Default::default, |buffers, medoids| {
            (!stop()).then(|| ieee(|| batch(buffers, medoids)))
        });
        Some(
            results
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    fn batches_per_task(&self, width: usize) -> usize {
        TERMS_PER_TASK / (BATCH * width.max(1) * self.distances.length())
    }

    /// What `group` costs with each of its items as the medoid, rounded.
    pub fn sums(&self, group: &[usize]) -> Vec<f64> {
        let (targets, weights) = (
            self.distances.targets(group.to_vec()),
            Vec::from_iter(group.iter().map(|&item| self.weights[item])),
        );
        let batch = |distances: &mut Vec<f64>, batch: &[usize]| {
            distances.resize(batch.len() * targets.width(), 0.0);
            self.distances.measure(batch, &targets, distances);
            let sum =
                |row: &[f64]| ndarray::aview1(&row[..group.len()]).dot(&ndarray::aview1(&weights));
            Vec::from_iter(distances.chunks(targets.width()).map(sum))
        };
        let batches = group
            .par_chunks(BATCH)
            .with_min_len(self.batches_per_task(group.len()));
        batches
            .map_init(Vec::new, |buffer, items| ieee(|| batch(buffer, items)))
            .flatten_iter()
            .collect()
    }

    /// The medoid of a non-empty `group`, which is the first of any that tie, and the group's cost.
    pub fn medoid(&self, group: &[usize]) -> (usize, Interval) {
        let sums = zip(group.iter().copied(), self.sums(group));
        let (medoid, sum) = sums
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("a group is not empty");
        if sum == 0.0 && self.distances.coincide(medoid, group) {
            return (medoid, Interval::ZERO);
        }
        let [relative, absolute] = self.distances.errors().map(Interval::of);
        let (sum, mass) = (
            Interval::of_rounded_sums([sum; 2], group.len() + 1),
            group.iter().map(|&item| Interval::of(self.weights[item])),
        );
        let error = relative * sum + absolute * mass.sum();
        (
            medoid,
            self.grid.narrow((sum + error.hull(-error)).positive_part()),
        )
    }
}

impl Posed for Medoids<'_> {
    fn items(&self) -> usize {
        self.weights.len()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        count_members(groups, self.k, self.items())?;
        self.constraints.admit(groups)?;
        Ok(groups
            .iter()
            .map(|group| self.medoid(group).1)
            .sum::<Interval>()
            .into())
    }

    fn bound_from_score(&self, score: f64) -> f64 {
        (0.0 - self.grid.round_down(score)).max(0.0)
    }

    fn set_aside(&self) -> &[usize] {
        &self.constraints.set_aside
    }
}
