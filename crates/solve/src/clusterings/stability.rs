//! The stability of a clustering: rivals first, which also suggest θ, and then bounds on the tilted problem.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{Form, Prices, Scores, TiltedBound};
use planted_certify::multipliers::root_masses;
use planted_certify::{Proof, Rejection, Step};
use planted_model::ndarray::ArrayView2;
use planted_model::{Clustering, Groups};
use planted_relax::{Relaxed, relaxation};

use super::cutting::Cutting;
use super::guess::Guesser;
use super::node::{NodeTarget, checked};
use crate::engine::bound;
use crate::engine::clock::pair_pass;
use crate::engine::matching::moved_items;
use crate::engine::study::{REACH, Study};
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::clusters::ROUND;

/// The fresh searches for other answers that are nearly as good, and the steps of a walk through the slack.
const RESTARTS: u64 = 8;
const STEPS: usize = 8;
/// Above so many points, a bound by prices is not followed by the relaxation.
const FEW_POINTS: usize = 1000;
/// The searches that only lower a count which is proved by prices look at so many points in all.
const REFINED_POINTS: usize = 80_000;

pub(super) fn study(clustering: &Clustering, study: &mut Study, proof: &Proof) {
    let (run, root, n) = (
        study.run,
        ClusterNode::root(clustering),
        clustering.constraints().count(),
    );
    let form = || {
        let fits = n <= MAX_RELAXED_ORDER
            && run.has_time("stability", 2 * pair_pass(clustering))
            && run.has_memory("stability", 50 * n * n);
        fits.then(|| root.form().ok()).flatten()
    };
    let mut whole = None;
    match (clustering.points(), clustering.network()) {
        (Some(points), _) => {
            let guessers = [
                Guesser::on_points(clustering, points, run.clock),
                Guesser::on_blocks(clustering, &root, points, run.clock),
            ];
            seek_rivals(&guessers[0], &guessers[1], study);
        }
        (_, Some(network)) => {
            let guesser = Guesser::on_network(clustering, network, run.clock);
            seek_rivals(&guesser, &guesser, study);
        }
        _ => {
            whole = form();
            let guesser = whole
                .as_ref()
                .map(|form| Guesser::on_form(clustering, form, run.clock));
            guesser
                .iter()
                .for_each(|guesser| seek_rivals(guesser, guesser, study));
        }
    }
    let ceiling = study.ceiling();
    if let Some(prices) = own_prices(proof, &root).filter(|_| n > FEW_POINTS / 2) {
        by_prices(&root, prices, study);
    }
    if study.is_open()
        && (n <= FEW_POINTS || study.ceiling() == ceiling)
        && let Some(form) = whole.or_else(form)
    {
        by_relaxation(clustering, &form, study);
    }
}

/// Walks away from the answer, and from the most different of the others that fresh searches find within the slack.
fn seek_rivals(searcher: &Guesser, walker: &Guesser, study: &mut Study) {
    let (seed, clock) = (study.run.settings.seed, study.run.clock);
    for restart in (1..=RESTARTS).take_while(|_| !clock.stopped()) {
        study.offer(searcher.first(seed.wrapping_add(restart)));
    }
    for groups in walker.veer(study.groups, study.allowance()) {
        study.offer(groups);
    }
    let other = study.rival().map(|rival| rival.groups.clone());
    for start in [study.groups.clone()].into_iter().chain(other) {
        walk(walker, start, study);
    }
}

pub(crate) fn walk(walker: &Guesser, start: Groups, study: &mut Study) {
    let (allowance, moved) = (study.allowance(), moved_items(study.groups, &start));
    let lost = study.offer(start.clone()).unwrap_or(f64::INFINITY);
    // Just short of each step, so that rounding does not take an answer past the slack.
    let losses = (1..=REACH as usize * STEPS)
        .map(|step| allowance * (step as f64 / STEPS as f64 - 1e-6) - lost);
    for groups in walker.drift(&start, moved, losses.filter(|&loss| loss >= 0.0)) {
        study.offer(groups);
    }
}

/// The prices that prove the answer itself, if they are for the whole table and nothing else is needed.
fn own_prices(proof: &Proof, root: &ClusterNode) -> Option<Prices> {
    let last = (proof.step_count() <= 2).then(|| proof.steps().last())??;
    let Step::Prices(prices) = last.ok()?.into_owned() else {
        return None;
    };
    (prices.lambda.0.len() == root.order()).then_some(*prices)
}

/// Keeps the prices, and raises μ by θ times some number of foreign points that a group may catch. The
/// count is then about allowance/θ plus k times that number, so this asks for a larger θ and a smaller number in turn.
fn by_prices(root: &ClusterNode, mut prices: Prices, study: &mut Study) {
    let (clock, k, mu) = (study.run.clock, study.groups.len() as f64, prices.mu);
    let Ok(score) = root.prices(&prices, &|_| clock.stopped()) else {
        return;
    };
    let room = study.scale() + (score - study.nearly_best.score.estimate()).max(0.0);
    prices.boxes = prices.boxes.saturating_mul(4).saturating_add(100_000);
    let mut holds = |study: &mut Study, [paid, caught]: [f64; 2]| {
        let theta = room / paid;
        prices.mu = mu + theta * caught / k;
        let tilted = || root.prices_with_tilt(&prices, (study.groups, theta), &|_| clock.stopped());
        let Some(Ok(bound)) = study.is_open().then(tilted) else {
            return false;
        };
        let proof = vec![Step::Prices(prices.clone().into())];
        study.accept(TiltedBound::new(theta, bound), proof.into());
        true
    };
    let (seen, limit) = (study.seen() as f64 + 0.5, study.ceiling() as f64);
    let totals = std::iter::successors(Some(2.0 * seen), |total| Some(2.0 * total))
        .take_while(|&total| total < limit);
    let starts = totals
        .map(|total| [total / 2.0; 2])
        .chain([0.3, 0.7].map(|share| [share * limit, (0.98 - share) * limit]));
    let Some(mut parts) = starts.into_iter().find(|&parts| holds(study, parts)) else {
        return;
    };
    let mut tries = 0..REFINED_POINTS / root.order();
    for (factor, part) in [(0.6, 1), (0.6, 0), (0.85, 1), (0.85, 0)] {
        while parts[part] >= 0.1 * parts[1 - part] && tries.next().is_some() {
            let mut smaller = parts;
            smaller[part] *= factor;
            if !holds(study, smaller) {
                break;
            }
            parts = smaller;
        }
    }
}

/// Rounds of the relaxation with cuts, each of which starts from where the last θ ended.
fn by_relaxation(clustering: &Clustering, whole: &Form, study: &mut Study) {
    let (run, groups, mut seed) = (study.run, study.groups, None);
    let mut attempt = |study: &mut Study, theta: f64| -> Result<Option<(f64, f64)>, Rejection> {
        let tilted = &clustering.tilted(groups, theta)?;
        let node = &ClusterNode::root(tilted);
        let form = &node.form()?;
        let guesser = Guesser::on_form(tilted, form, run.clock);
        let start = guesser.polish(study.rival().map_or(groups, |rival| &rival.groups));
        let value = [&start, groups].map(|groups| {
            tilted
                .value(groups)
                .map_or(f64::MIN, |value| value.estimate)
        });
        study.offer(start);
        let bound = checked(node, Step::Trivial)?;
        let mut target = NodeTarget {
            run,
            clustering: tilted,
            node,
            form,
            guesser: Some(&guesser),
            value: value[0].max(value[1]),
            better: None,
            bound,
        };
        let mut loss = 0.0;
        if form.order() > form.k() {
            if !bound::affords_first_order(&target) {
                return Ok(None);
            }
            let mut relaxed = seed.as_ref().map_or_else(
                || Relaxed::new(form, relaxation(form)),
                |seed| Relaxed::resume(form, seed, |item| item),
            );
            Cutting {
                clustering: tilted,
                tolerance: 0.0,
                max_iterations: 3 * ROUND,
                at_once: seed.is_some(),
            }
            .tighten(&mut target, &mut relaxed);
            (loss, seed) = (
                study.nearly_best.score.estimate() - score_of(whole, relaxed.solver.x()),
                Some(relaxed.seed()),
            );
        }
        target
            .better
            .into_iter()
            .for_each(|groups| _ = study.offer(groups));
        let bound = TiltedBound::of_form(tilted, (groups, theta), target.bound.score);
        Ok(Some((study.accept(bound, target.bound.proof), loss)))
    };
    // The relaxation counts an item that moves about twice, and what moving m items loses grows as m².
    let theta = study.scale() / (study.seen() as f64).max(0.5);
    study.tune_theta(theta, |study, theta| attempt(study, theta).ok().flatten());
}

/// ⟨S, Y⟩ for a solver's X.
fn score_of(form: &Form, x: ArrayView2<f64>) -> f64 {
    let (Scores::Dense(scores), roots) = (form.scores(), root_masses(form)) else {
        return 0.0;
    };
    x.indexed_iter()
        .map(|((i, j), x)| scores[[i, j]] * x / (roots[i] * roots[j]))
        .sum()
}
