//! A bound for k-means on many points: the sum of bounds on disjoint, well-mixed parts.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use planted_certify::check::kernel::ClusterNode;
use planted_certify::{Proof, Rejection, Step};
use planted_linalg::BlasThreads;
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Clustering, Distances, Groups, Interval};
use planted_relax::{Relaxed, relaxation};
use rayon::prelude::*;

use super::cutting::{CUTTING_RESIDUAL, most_cuts};
use super::goal::Goal;
use super::node::{NodeTarget, checked};
use crate::engine::best_first::Bound;
use crate::engine::bound::{self, CLOSED_FORM, Round};
use crate::engine::clock::Clock;
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::settings::Settings;
use crate::tuning::clusters::{PART_GAIN, PART_GROWTH, PART_SIZE, ROUND};
use crate::tuning::{MAX_RELAXED_ORDER, bytes_per_pair};

pub(super) const METHOD: &str = "sum over parts";
/// The multipliers of all parts hold at most this many numbers, 400 MB.
const MAX_STORED: usize = 50_000_000;
/// The parts that each point is tried in.
const CHOICES: usize = 24;
/// A part of m points takes about m^2.3, and there are n/m of them.
const COST_POWER: f64 = 1.3;

/// What the last parts took.
#[derive(Clone, Copy)]
struct Last {
    size: usize,
    time: Duration,
    work: u64,
    /// Their mean.
    iterations: usize,
}

pub(super) struct Parts<'a> {
    clustering: &'a Clustering<'a>,
    points: &'a Distances<'a>,
    last: Option<Last>,
    /// Whether the groups are so far apart that a closed form held for some of the first parts.
    pub(super) well_separated: bool,
}

impl<'a> Parts<'a> {
    pub(super) fn new(clustering: &'a Clustering<'a>, points: &'a Distances<'a>) -> Self {
        Self {
            clustering,
            points,
            last: None,
            well_separated: false,
        }
    }

    /// Whether relaxing parts of this `size` would pay, after the last ones. If not, the run ends.
    fn pay_at(&self, size: usize, best: &mut Incumbent) -> bool {
        self.last.is_none_or(|last| {
            let growth = size as f64 / last.size as f64;
            best.affords(
                (last.work as f64 * growth.powf(COST_POWER)) as u64,
                growth.recip(),
            )
        })
    }

    /// The same for the whole table.
    pub(super) fn leave_room_for_whole(&self, best: &mut Incumbent) -> bool {
        self.pay_at(self.clustering.items(), best)
    }

    /// Bounds the table by larger parts than before. Returns `false` if there are none that fit and pay.
    pub(super) fn grow(&mut self, best: &mut Incumbent) -> Result<bool, Rejection> {
        let (run, n, started) = (best.run, self.clustering.items(), Instant::now());
        let Some((count, is_final)) = self.next_count(run) else {
            return Ok(false);
        };
        let (size, threads) = (n.div_ceil(count), rayon::current_num_threads());
        let at_work = threads.min(count) * bytes_per_pair::FIRST_ORDER * size * size;
        if !self.pay_at(size, best)
            || !run.has_memory("the bound by larger parts", at_work + n * (64 + 4 * size))
        {
            return Ok(false);
        }
        log::info!("{count} parts of {size} points");
        let parts = mix(self.points, best.groups(), count);
        let nodes = ClusterNode::root(self.clustering).split(&parts)?;
        let opening = Proof::from(vec![Step::Split(parts.into())]);
        let bounds = nodes.iter().map(|node| checked(node, Step::Trivial));
        let mut bounds: Vec<_> = bounds.collect::<Result<_, _>>()?;
        let labels = planted_model::labels(best.groups(), n);
        let _threads = BlasThreads::limit(1);
        let relaxed = Effort {
            first: self
                .last
                .map_or(ROUND / 2, |last| last.iterations * 2 / 3)
                .max(ROUND / 2),
            least_gain: PART_GAIN[usize::from(is_final)],
        };
        let closed_form = (self.last.is_none() || self.well_separated).then_some(None);
        let (mut iterations, work_before) = (0, run.count(0));
        for effort in closed_form.into_iter().chain([Some(relaxed)]) {
            let waiting = AtomicUsize::new(count);
            // The bounds count only together, so no part may take the others' time.
            let in_turn = |(node, bound)| {
                let turns = waiting.fetch_sub(1, Ordering::Relaxed).div_ceil(threads);
                let time_limit = run
                    .clock
                    .time_left()
                    .map(|left| left.div_f64((turns as f64 - 0.5).max(1.02)));
                let settings = Settings {
                    time_limit,
                    start: None,
                    ..run.settings.clone()
                };
                let own = Run::new(
                    run.instance,
                    run.problem,
                    &settings,
                    Clock::start(&settings),
                );
                self.improve(node, &labels, effort, bound, &own)
                    .inspect(|_| run.take_over(&own))
            };
            let open = nodes
                .par_iter()
                .zip(&mut bounds)
                .with_max_len(1)
                .filter(|_| !run.clock.stopped());
            iterations = open.map(in_turn).sum::<Result<usize, _>>()? / count;
            self.well_separated |= effort.is_none() && bounds.iter().any(|bound| bound.score < 0.0);
            let score: Interval = bounds.iter().map(|bound| Interval::of(bound.score)).sum();
            let proof = bounds
                .iter()
                .fold(opening.clone(), |all, bound| all.then(bound.proof.clone()));
            best.accept(score.high(), Ok(proof), METHOD);
            if !best.is_open() {
                break;
            }
        }
        self.last = Some(Last {
            size,
            time: started.elapsed(),
            work: run.count(0) - work_before,
            iterations,
        });
        Ok(true)
    }

    /// The number of the next parts, and whether they are the last that the time allows.
    fn next_count(&self, run: &Run) -> Option<(usize, bool)> {
        let (n, k) = (self.clustering.items(), self.clustering.k());
        let largest = (2 * MAX_STORED / n).clamp(2, MAX_RELAXED_ORDER);
        // An even number keeps two threads busy.
        let count = |size: usize| n.div_ceil(size.clamp(1, largest)).next_multiple_of(2);
        let Some(last) = self.last else {
            return Some((count((4 * k).clamp(PART_SIZE, 1200)), false));
        };
        let affordable = |left: Duration| {
            last.size as f64 * (1.3 * left.div_duration_f64(last.time)).powf(COST_POWER.recip())
        };
        let (affordable, grown) = (
            run.clock.time_left().map_or(f64::MAX, affordable),
            PART_GROWTH * last.size as f64,
        );
        let is_final = !run.settings.ends_when_stalled && affordable < 4.0 * grown;
        let count = count(if is_final {
            affordable
        } else {
            grown.min(affordable)
        } as usize);
        let whole_is_next =
            n <= MAX_RELAXED_ORDER && n as f64 <= (2.0 * grown).min(0.7 * affordable);
        let is_final =
            is_final || (!run.settings.ends_when_stalled && count == 2 && n > MAX_RELAXED_ORDER);
        (!whole_is_next && 5 * n.div_ceil(count) >= 6 * last.size).then_some((count, is_final))
    }

    /// Relaxes one part or, with no `effort`, tries the closed form. Returns the iterations.
    fn improve(
        &self,
        node: &ClusterNode,
        labels: &[Option<usize>],
        effort: Option<Effort>,
        bound: &mut Bound,
        run: &Run,
    ) -> Result<usize, Rejection> {
        let (clustering, tolerance) = (self.clustering, run.settings.gap / 2.0);
        let (groups, value) = restrict(self.points, labels, node, clustering.k());
        let goal = Goal::new(clustering, value, tolerance);
        if bound.score <= goal.bound() {
            return Ok(0);
        }
        let form = &node.form()?;
        let mut target = NodeTarget {
            run,
            clustering,
            node,
            form,
            guesser: None,
            value,
            better: None,
            bound: bound.clone(),
        };
        let iterations = effort.map(|effort| effort.relax(&mut target, goal.bound()));
        if effort.is_none()
            && !clustering.leaves_out()
            && let Some(search) = bound::multiplier_search(&target, &groups, goal.allowance())
        {
            bound::attempt(&mut target, search.closed_form(), CLOSED_FORM);
        }
        *bound = target.bound;
        Ok(iterations.unwrap_or(0))
    }
}

/// The iterations of a part's first round, and the share of its gap that a later round must take off.
#[derive(Clone, Copy)]
struct Effort {
    first: usize,
    least_gain: f64,
}

impl Effort {
    /// The gap to the `goal` includes what splitting loses, which no iteration wins back. Returns the iterations.
    fn relax(self, target: &mut NodeTarget, goal: f64) -> usize {
        let (form, mut last_gap) = (target.form, f64::INFINITY);
        let mut relaxed = Relaxed::new(form, relaxation(form));
        bound::first_order(target, &mut relaxed, |target, relaxed| {
            let (gap, done) = (target.bound.score - goal, relaxed.solver.iterations());
            let has_paid = gap < (1.0 - self.least_gain) * std::mem::replace(&mut last_gap, gap);
            if gap <= 0.0 || !has_paid || target.run.clock.stopped() {
                return None;
            }
            let cuts = most_cuts(form.order());
            if done > 0 && relaxed.solver.residual() < CUTTING_RESIDUAL {
                relaxed.add_cuts(cuts);
            }
            Some(Round {
                iterations: if done == 0 {
                    self.first
                } else {
                    (done / 2).max(ROUND / 2)
                },
                cuts,
            })
        });
        relaxed.solver.iterations()
    }
}

/// The best answer's groups within one part, as the part's items, and their sum of squares.
fn restrict(
    points: &Distances,
    labels: &[Option<usize>],
    node: &ClusterNode,
    k: usize,
) -> (Groups, f64) {
    let (mut groups, mut members) = (vec![Vec::new(); k], vec![Vec::new(); k]);
    for &(point, item) in node.members() {
        if let Some(label) = labels[point] {
            groups[label].push(item);
            members[label].push(point);
        }
    }
    members.retain(|group| !group.is_empty());
    (groups, points.sum_of_squares(&members).estimate())
}

/// Deals each group's points out to the parts, a few neighbours at a time, so that every part has nearly the same mean in
/// each region. What a part gains by its own means and groups is all that the bound loses by splitting.
fn mix(points: &Distances, groups: &Groups, count: usize) -> Vec<u32> {
    // The outliers are spread evenly.
    let mut parts = Vec::from_iter((0..points.items()).map(|point| (point % count) as u32));
    let mut waiting: Vec<usize> = Vec::new();
    for group in groups {
        let (offsets, mut order) = (points.centred(group), Vec::from_iter(0..group.len()));
        let (first, rest) = order.split_at_mut(waiting.len().min(group.len()));
        arrange(&offsets, rest, count);
        let mut drifts = Array2::zeros((count, offsets.ncols()));
        for hand in std::iter::once(first)
            .chain(rest.chunks_mut(count))
            .filter(|hand| !hand.is_empty())
        {
            let mean = offsets.select(Axis(0), hand).sum_axis(Axis(0))
                * f64::from(hand.len() == count)
                / count as f64;
            let offset =
                |member: usize| (&offsets.row(member) - &mean) * points.weight(group[member]);
            // The far points go first, which leaves the near ones for fine corrections.
            hand.sort_by_cached_key(|&member| !offset(member).pow2().sum().to_bits());
            for &member in &*hand {
                if waiting.is_empty() {
                    waiting.extend(0..count);
                }
                let (offset, tried) = (
                    offset(member),
                    (0..waiting.len()).step_by(waiting.len().div_ceil(CHOICES)),
                );
                let alignments =
                    tried.map(|place| (place, drifts.row(waiting[place]).dot(&offset)));
                let (place, _) = alignments
                    .min_by(|a, b| a.1.total_cmp(&b.1))
                    .expect("a part is waiting");
                let part = waiting.swap_remove(place);
                drifts.row_mut(part).scaled_add(1.0, &offset);
                parts[group[member]] = part as u32;
            }
        }
    }
    parts
}

/// Orders the `members` so that each `count` in a row are near each other, by halving them along about their first axis.
fn arrange(points: &Array2<f64>, members: &mut [usize], count: usize) {
    if members.len() <= count {
        return;
    }
    let mut own = points.select(Axis(0), members);
    own -= &(own.sum_axis(Axis(0)) / members.len() as f64);
    let mut places = own.dot(&own.row(0));
    for _ in 0..3 {
        places /= places.fold(f64::MIN_POSITIVE, |most, place| place.abs().max(most));
        places = own.dot(&own.t().dot(&places));
    }
    let mut placed = Vec::from_iter(std::iter::zip(places, members.to_vec()));
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    std::iter::zip(&mut *members, placed).for_each(|(member, it)| *member = it.1);
    drop(own);
    let (low, high) = members.split_at_mut(members.len().div_ceil(count) / 2 * count);
    arrange(points, low, count);
    arrange(points, high, count);
}
