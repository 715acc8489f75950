//! A bound for k-means on many points: the sum of bounds on disjoint, well-mixed parts.

use planted_certify::check::ClusterNode;
use planted_certify::{Proof, Rejection, Step};
use planted_linalg::BlasThreads;
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Clustering, Distances, Groups, Interval};
use planted_relax::{Relaxed, relaxation};
use rayon::prelude::*;

use super::cutting::Cutting;
use super::goal::Goal;
use super::node::{Bound, NodeTarget};
use crate::bound::{self, CLOSED_FORM};
use crate::incumbent::Incumbent;
use crate::tuning::bytes_per_pair;
use crate::tuning::clusters::{MAX_WHOLE_POINTS, PART_SIZE, PASSES};

pub(super) const METHOD: &str = "sum over parts";
/// The multipliers of all parts hold at most this many numbers, 400 MB.
const MAX_STORED: usize = 50_000_000;
/// The parts that each point is tried in.
const CHOICES: usize = 24;

pub(super) fn bound(
    clustering: &Clustering,
    points: &Distances,
    best: &mut Incumbent,
) -> Result<(), Rejection> {
    let (run, n, k) = (best.run, clustering.items(), clustering.k());
    let size = (10 * k)
        .clamp(PART_SIZE, MAX_WHOLE_POINTS)
        .min(2 * MAX_STORED / n)
        .min(n / 2);
    let at_work = rayon::current_num_threads() * bytes_per_pair::FIRST_ORDER * size * size;
    if !run.has_memory("the bound by parts", at_work + n * (64 + 4 * size)) {
        return Ok(());
    }
    let parts = mix(points, best.groups(), n.div_ceil(size.max(2)));
    let nodes = ClusterNode::root(clustering).split(&parts)?;
    let opening = Proof::from(vec![Step::Split(parts.into())]);
    let mut bounds: Vec<_> = nodes.iter().map(Bound::trivial).collect::<Result<_, _>>()?;
    let labels = Vec::from_iter(
        planted_model::labels(best.groups(), n)
            .into_iter()
            .flatten(),
    );
    let (_threads, tolerance) = (BlasThreads::limit(1), run.settings.gap / 2.0);
    for max_iterations in PASSES {
        let improve = |(node, bound): (&ClusterNode, &mut Bound)| {
            let (groups, value) = restrict(points, &labels, node, k);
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
            if max_iterations > 0 {
                let cutting = Cutting {
                    clustering,
                    tolerance,
                    max_iterations,
                    at_once: false,
                };
                cutting.tighten(&mut target, &mut Relaxed::new(form, relaxation(form)));
            } else if let Some(search) =
                bound::multiplier_search(&target, &groups, goal.allowance())
            {
                bound::attempt(&mut target, search.closed_form(), CLOSED_FORM);
            }
            *bound = target.bound;
            Ok::<_, Rejection>(())
        };
        nodes
            .par_iter()
            .zip(&mut bounds)
            .filter(|_| !run.clock.stopped())
            .try_for_each(improve)?;
        let score: Interval = bounds.iter().map(|bound| Interval::of(bound.score)).sum();
        let proof = bounds
            .iter()
            .fold(opening.clone(), |all, bound| all.then(bound.proof.clone()));
        best.accept(score.high(), Ok(proof), METHOD);
        if !best.is_open() {
            break;
        }
    }
    Ok(())
}

/// The best answer's groups within one part, as the part's items, and their sum of squares.
fn restrict(points: &Distances, labels: &[usize], node: &ClusterNode, k: usize) -> (Groups, f64) {
    let (mut groups, mut members) = (vec![Vec::new(); k], vec![Vec::new(); k]);
    for &(point, item) in node.members() {
        groups[labels[point]].push(item);
        members[labels[point]].push(point);
    }
    let squares = members
        .iter()
        .map(|group| points.centred(group).mapv(|x| x * x).sum());
    (groups, squares.sum())
}

/// Deals each group's points out to the parts, so that its mean in every part is close to its
/// mean overall. What the parts' own means gain is all that the bound loses by splitting.
fn mix(points: &Distances, groups: &Groups, count: usize) -> Vec<u32> {
    let mut parts = vec![0; points.items()];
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
            let offset = offsets.row(member);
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
