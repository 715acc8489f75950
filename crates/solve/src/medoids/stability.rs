//! The stability of k-medoids: prices on the tilted problem, whose best medoids also lead to the rivals.

use planted_certify::Step;
use planted_certify::check::kernel::MedoidNode;
use planted_certify::check::{MedoidStep, Packed, TiltedBound};
use planted_model::Medoids;

use super::answers::Searcher;
use super::root::Root;
use super::seeds::layout;
use crate::clusterings::stability::walk;
use crate::engine::study::Study;

/// The most values of θ, and the first factor between two.
const TRIES: usize = 9;
const FACTOR: f64 = 1.8;

pub(super) fn study(posed: &Medoids, study: &mut Study) {
    let (run, plain, groups) = (study.run, MedoidNode::root(posed), study.groups);
    let (searcher, own) = (
        Searcher {
            root: &plain,
            clock: run.clock,
        },
        Vec::from_iter(groups.iter().map(|group| posed.medoid(group).0 as u32)),
    );
    if !run.has_memory("stability", 12 * posed.members.len() * posed.k) {
        return;
    }
    walk(&searcher.placer(&own), groups.clone(), study);
    posed.store_costs();
    let layout = layout(&plain, &own);
    let attempt = |study: &mut Study, theta: f64| {
        let node = plain.clone().tilted(groups, theta).ok()?;
        let mut root = Root::new(run, node, layout.clone(), searcher.answer(own.clone()))?;
        // The tilted problem has these two answers at least.
        let rival = study
            .rival()
            .map_or(f64::MAX, |rival| rival.value - theta * rival.count as f64);
        let known = rival.min(-study.nearly_best.score.estimate()) / posed.unit;
        for _ in 0..if root.is_whole() { 1 } else { 2 } {
            let target = |root: &Root| known.min(root.best.cost);
            while root.is_gaining() && root.rounds < 5 && !run.settings.guess_only {
                root.round(target(&root) + 0.1 * study.scale() / posed.unit);
            }
            let start = searcher.groups(&searcher.answer(root.best.medoids.clone()));
            study.offer(root.searcher().groups(&root.best));
            walk(&searcher.placer(&root.best.medoids), start, study);
            let (prices, priced) = (!run.settings.guess_only).then(|| root.check())??;
            let bound = TiltedBound::new(theta, root.node.bound(&priced));
            let departure = study.accept(
                bound,
                vec![Step::from(MedoidStep::Prices(Packed(prices)))].into(),
            );
            if root.is_whole() || root.renew(&priced.gains).is_none() {
                return Some(departure);
            }
        }
        Some(study.ceiling() as f64)
    };
    // What moving m items loses grows about as m² does.
    let (mut theta, mut factor) = (
        2.0 * study.scale() / (study.seen() as f64).max(0.5),
        FACTOR.recip(),
    );
    let Some(mut least) = attempt(study, theta) else {
        return;
    };
    for _ in 1..TRIES {
        match study
            .is_open()
            .then(|| attempt(study, theta * factor))
            .flatten()
        {
            None => return,
            Some(departure) if departure < least => (theta, least) = (theta * factor, departure),
            Some(_) => factor = factor.powf(-0.7),
        }
    }
}
