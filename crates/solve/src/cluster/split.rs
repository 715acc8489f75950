//! A bound for k-means on many points: the sum of bounds on disjoint, well-mixed parts.

use planted_certify::check::ClusterNode;
use planted_certify::multipliers::Search;
use planted_certify::{Proved, Step};
use planted_linalg::BlasThreads;
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Clustering, Distances, Groups};
use rayon::prelude::*;

use super::MAX_WHOLE_POINTS;
use super::bounding::{Bounder, Goal};
use crate::run::Run;

/// Points in a part, unless k asks for more or memory for fewer.
const PART_SIZE: usize = 200;
/// The multipliers of all parts hold at most this many numbers, 400 MB.
const MAX_STORED: usize = 50_000_000;
/// The iterations that a part may take in each pass. Every part gets a bound before any gets a
/// better one, so that a run which is cut short has spent its time evenly.
const PASSES: [usize; 4] = [0, 50, 300, 2000];
/// The parts that each point is tried in.
const CHOICES: usize = 24;

pub(super) fn bound(clustering: &Clustering, run: &mut Run) {
    let Some(points) = clustering.points() else {
        return;
    };
    let (n, k) = (clustering.items(), clustering.k());
    let size = (10 * k)
        .clamp(PART_SIZE, MAX_WHOLE_POINTS)
        .min(2 * MAX_STORED / n)
        .min(n / 2);
    let parts = mix(points, run.groups(), n.div_ceil(size.max(2)));
    let (root, step) = (ClusterNode::root(clustering), Step::Split(parts.into()));
    let Ok(nodes) = root.children(&step) else {
        return;
    };
    let Ok(mut proofs) = nodes
        .iter()
        .map(|node| node.check(vec![Step::Trivial]))
        .collect::<Result<Vec<_>, _>>()
    else {
        return;
    };
    let mut labels = vec![0; n];
    for (label, group) in run.groups().iter().enumerate() {
        group.iter().for_each(|&point| labels[point] = label);
    }
    let _threads = BlasThreads::limit(1);
    let (clock, tolerance) = (run.clock, run.settings.gap / 2.0);
    for max_iterations in PASSES {
        let bounder = Bounder {
            clustering,
            guesser: None,
            clock,
            max_iterations,
        };
        nodes
            .par_iter()
            .zip(&mut proofs)
            .filter(|_| !clock.stopped())
            .for_each(|(node, proved)| {
                let (groups, value) = restrict(points, &labels, node, k);
                let goal = Goal::new(clustering, value, tolerance);
                if proved.score() > goal.bound() {
                    let attempt = match max_iterations {
                        0 => closed_form(node, &groups, goal),
                        _ => bounder.bound(node, None, goal, |_| {}).proved,
                    };
                    if let Some(better) = attempt.filter(|attempt| attempt.score() < proved.score())
                    {
                        *proved = better;
                    }
                }
            });
        if let Ok(proved) = root.join(step.clone(), proofs.clone()) {
            run.accept(proved, "sum over parts");
        }
        if !run.is_open() {
            return;
        }
    }
}

fn closed_form(node: &ClusterNode, groups: &Groups, goal: Goal) -> Option<Proved> {
    let form = node.form().ok()?;
    let multipliers = Search::new(&form, groups, goal.allowance())?.closed_form();
    node.check(vec![Step::Spectral(multipliers.into())]).ok()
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
