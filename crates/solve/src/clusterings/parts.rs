//! A bound for k-means on many points: the sum of bounds on disjoint, well-mixed parts.

use std::time::{Duration, Instant};

use planted_certify::check::kernel::ClusterNode;
use planted_certify::{Proof, Rejection, Step};
use planted_linalg::BlasThreads;
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Clustering, Distances, Groups, Interval};
use planted_relax::{Relaxed, relaxation};
use rayon::prelude::*;

use super::cutting::Cutting;
use super::goal::Goal;
use super::node::{NodeTarget, checked};
use crate::engine::best_first::Bound;
use crate::engine::bound::{self, CLOSED_FORM};
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::tuning::clusters::{PART_GROWTH, PART_ITERATIONS, PART_SIZE};
use crate::tuning::{MAX_RELAXED_ORDER, bytes_per_pair};

pub(super) const METHOD: &str = "sum over parts";
/// The multipliers of all parts hold at most this many numbers, 400 MB.
const MAX_STORED: usize = 50_000_000;
/// The parts that each point is tried in.
const CHOICES: usize = 24;

pub(super) struct Parts<'a> {
    clustering: &'a Clustering<'a>,
    points: &'a Distances<'a>,
    /// The size of the last parts, and the time that they took.
    last: Option<(usize, Duration)>,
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

    /// Bounds the table by larger parts than before. Returns `false` if there are none that fit.
    pub(super) fn grow(&mut self, best: &mut Incumbent) -> Result<bool, Rejection> {
        let (run, n, started) = (best.run, self.clustering.items(), Instant::now());
        let Some(count) = self.next_count(run) else {
            return Ok(false);
        };
        let size = n.div_ceil(count);
        let at_work =
            rayon::current_num_threads().min(count) * bytes_per_pair::FIRST_ORDER * size * size;
        if !run.has_memory("the bound by larger parts", at_work + n * (64 + 4 * size)) {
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
        // The first parts all get a rough bound before any gets a good one, in case time runs out.
        let rough = self.last.is_none().then_some(PART_ITERATIONS / 3);
        let closed_form = (self.last.is_none() || self.well_separated).then_some(0);
        for iterations in closed_form
            .into_iter()
            .chain(rough)
            .chain([PART_ITERATIONS])
        {
            let open = nodes
                .par_iter()
                .zip(&mut bounds)
                .with_max_len(1)
                .filter(|_| !run.clock.stopped());
            open.try_for_each(|(node, bound)| self.improve(node, &labels, iterations, bound, run))?;
            self.well_separated |= iterations == 0 && bounds.iter().any(|bound| bound.score < 0.0);
            let score: Interval = bounds.iter().map(|bound| Interval::of(bound.score)).sum();
            let proof = bounds
                .iter()
                .fold(opening.clone(), |all, bound| all.then(bound.proof.clone()));
            best.accept(score.high(), Ok(proof), METHOD);
            if !best.is_open() {
                break;
            }
        }
        self.last = Some((size, started.elapsed()));
        Ok(true)
    }

    /// The number of the next parts. Their bounds count only together, so they must end in time.
    fn next_count(&self, run: &Run) -> Option<usize> {
        let (n, k) = (self.clustering.items(), self.clustering.k());
        let largest = (2 * MAX_STORED / n).clamp(2, MAX_RELAXED_ORDER);
        let Some((last, time)) = self.last else {
            return Some(
                n.div_ceil((10 * k).clamp(PART_SIZE, 1200).min(largest))
                    .max(2),
            );
        };
        // A part of m points takes about m^2.3, and there are n/m of them.
        let affordable =
            |left: Duration| last as f64 * (0.8 * left.div_duration_f64(time)).powf(1.0 / 1.3);
        let size =
            (PART_GROWTH * last as f64).min(run.clock.time_left().map_or(f64::MAX, affordable));
        // An even number keeps two threads busy.
        let count = n
            .div_ceil((size as usize).clamp(1, largest))
            .next_multiple_of(2);
        let whole_is_next = n <= MAX_RELAXED_ORDER && n as f64 <= 2.0 * size;
        (!whole_is_next && 5 * n.div_ceil(count) >= 6 * last).then_some(count)
    }

    /// Tries the closed form on one part or, given `iterations`, the relaxation.
    fn improve(
        &self,
        node: &ClusterNode,
        labels: &[Option<usize>],
        iterations: usize,
        bound: &mut Bound,
        run: &Run,
    ) -> Result<(), Rejection> {
        let (clustering, tolerance) = (self.clustering, run.settings.gap / 2.0);
        let (groups, value) = restrict(self.points, labels, node, clustering.k());
        let goal = Goal::new(clustering, value, tolerance);
        if bound.score <= goal.bound() {
            return Ok(());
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
        if iterations > 0 {
            let cutting = Cutting {
                clustering,
                tolerance,
                max_iterations: iterations,
                at_once: false,
            };
            cutting.tighten(&mut target, &mut Relaxed::new(form, relaxation(form)));
        } else if !clustering.leaves_out()
            && let Some(search) = bound::multiplier_search(&target, &groups, goal.allowance())
        {
            bound::attempt(&mut target, search.closed_form(), CLOSED_FORM);
        }
        *bound = target.bound;
        Ok(())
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

/// Deals each group's points out to the parts, so that its mean in every part is close to its
/// mean overall. What the parts' own means gain is all that the bound loses by splitting.
fn mix(points: &Distances, groups: &Groups, count: usize) -> Vec<u32> {
    // The outliers are spread evenly.
    let mut parts = Vec::from_iter((0..points.items()).map(|point| (point % count) as u32));
    let mut waiting: Vec<usize> = Vec::new();
    for group in groups {
        let offsets = points.centred(group);
        let lengths = offsets.map_axis(Axis(1), |offset| offset.dot(&offset));
        // The far points go first, which leaves the near ones for fine corrections.
        let mut order = Vec::from_iter(0..group.len());
        order.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
        let mut drifts = Array2::zeros((count, offsets.ncols()));
        for member in order {
            if waiting.is_empty() {
                waiting.extend(0..count);
            }
            let offset = &offsets.row(member) * points.weight(group[member]);
            let tried = (0..waiting.len()).step_by(waiting.len().div_ceil(CHOICES));
            let alignments = tried.map(|place| (place, drifts.row(waiting[place]).dot(&offset)));
            let (place, _) = alignments
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .expect("a part is waiting");
            let part = waiting.swap_remove(place);
            drifts.row_mut(part).scaled_add(1.0, &offset);
            parts[group[member]] = part as u32;
        }
    }
    parts
}
