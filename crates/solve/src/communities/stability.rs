//! The stability of communities. Their tilted problem is dense, so only a small one is bounded.

use planted_certify::check::TiltedBound;
use planted_certify::check::kernel::CommunityNode;
use planted_certify::stars::{PairWeights, StarRelaxation};
use planted_linalg::BlasThreads;
use planted_model::{Communities, Posed, components, labels};

use super::evolve::descent_work;
use super::groups_of;
use super::leiden::{Leiden, compact, singletons};
use super::rounds::Rounds;
use crate::engine::study::Study;

const MOST_BOUNDED: usize = 1500;
/// The searches for rivals, and the rounds of the relaxation for one θ.
const SEARCHES: usize = 12;
const ROUNDS: usize = 15;

pub(super) fn study(posed: &Communities, study: &mut Study) {
    let (run, n, _threads) = (study.run, posed.items(), BlasThreads::limit(1));
    let (sets, mut search) = (
        components(n, posed.together.iter().copied()),
        Leiden::new(run.settings.seed, run.clock),
    );
    let (weights, mut own) = (PairWeights::from(&CommunityNode::root(posed)), vec![0; n]);
    (sets.iter().zip(labels(study.groups, n)))
        .for_each(|(&set, label)| own[set] = label.unwrap_or(0) as u32);
    own.truncate(weights.order());
    compact(&mut own, n);
    // The best answer of some tilted weights. Says whether that is within the slack.
    let mut seek = |study: &mut Study, tilted: &PairWeights| {
        let mut labels = search.first(tilted);
        search.evolve(
            tilted,
            &mut labels,
            (100 * descent_work(tilted)).min(20_000_000),
        );
        study
            .offer(groups_of(sets.iter().map(|&set| labels[set])))
            .is_some_and(|loss| loss <= study.allowance())
    };
    let is_small = n <= MOST_BOUNDED && run.has_memory("stability", 100 * n * n);
    let tilted = |groups, theta| {
        posed
            .tilted(groups, theta)
            .map(|posed| CommunityNode::root(&posed))
            .ok()
            .filter(|_| is_small)
    };
    let (mut theta, mut share, mut step) = (study.scale() / n as f64, 0.2, 4.0_f64);
    for _ in (0..SEARCHES).take_while(|_| !run.clock.stopped()) {
        let mut edges = weights.clone();
        edges.tilt(&own, share as f32);
        share = (share
            * if seek(study, &edges) {
                step.sqrt()
            } else {
                step.sqrt().recip()
            })
        .min(0.9);
        if is_small && let Some(node) = tilted(study.groups, theta) {
            theta *= if seek(study, &PairWeights::from(&node)) {
                step
            } else {
                step.recip()
            };
        }
        step = step.powf(0.75);
    }
    if !is_small {
        return;
    }
    let (groups, mut last) = (study.groups, None);
    let attempt = |study: &mut Study, theta: f64| {
        let node = tilted(groups, theta)?;
        let weights = PairWeights::from(&node);
        let mut rounds = Rounds::new(match &last {
            Some((stars, solution)) => {
                StarRelaxation::resume(&weights, stars, solution, &Vec::from_iter(0..n))
            }
            None => StarRelaxation::new(&weights, singletons(&weights)),
        });
        while rounds.count() < ROUNDS && rounds.has_time(run) {
            rounds.next(&node, run);
        }
        let labels = rounds.rounded(&weights, &mut Leiden::new(run.settings.seed, run.clock));
        study.offer(groups_of(sets.iter().map(|&set| labels[set])));
        let (stars, solution) =
            last.insert((rounds.relaxation.stars(), rounds.relaxation.fractions(0.0)));
        let bound = Rounds::prove(&node, stars.clone(), run)?;
        let within = groups
            .iter()
            .map(|group| (group.len() * (group.len() - 1) / 2) as f64)
            .sum::<f64>();
        let change = |&([i, j], x): &([u32; 2], f32)| {
            f64::from(if own[i as usize] == own[j as usize] {
                -x
            } else {
                x
            })
        };
        let departure =
            (within - (n - own.len()) as f64 + solution.iter().map(change).sum::<f64>()).max(0.0);
        let loss = study.nearly_best.score.estimate() - (bound.score - theta * departure);
        Some((
            study.accept(TiltedBound::new(theta, bound.score), bound.proof),
            loss,
        ))
    };
    study.tune_theta(study.scale() / (2 * study.seen() + 1) as f64, attempt);
}
