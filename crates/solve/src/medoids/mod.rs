//! k-medoids: seeds and swaps, then prices that also lead to better answers, and then branching.

mod answers;
mod branching;
mod root;
mod seeds;
mod stability;
mod swaps;

use std::sync::Arc;

use planted_certify::Proof;
use planted_certify::check::kernel::{MedoidNode, Priced};
use planted_certify::check::{MedoidStep, Packed};
use planted_model::Medoids;
use planted_model::words::counted;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::clusterings::describe::details;
use crate::clusterings::feasibility;
use crate::engine::best_first::{Bound, Branching, Tree};
use crate::engine::family::{Family, only_by_default};
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::engine::study::Study;
use crate::error::SolveError;
use answers::Searcher;
use branching::{Divisions, Fork, aim};
use root::Root;

const METHOD: &str = "prices";
/// The fresh starts for an answer that meets the constraints, if the first gives none.
const STARTS: usize = 20;
/// The rounds of prices that only serve to find a good answer.
const QUICK_ROUNDS: u32 = 1;

impl Family for Medoids<'_> {
    fn bytes(&self) -> usize {
        self.members.len()
            * (600
                + if self.constraints.bind_groups() {
                    12 * self.k
                } else {
                    0
                })
    }

    fn prepare(&self, run: &Run) -> Result<Option<f64>, SolveError> {
        only_by_default(run).map(|()| None)
    }

    fn solve(&self, best: &mut Incumbent) {
        if feasibility::count(&self.constraints, self.k, best) {
            solve(self, best);
        }
    }

    fn study(&self, study: &mut Study, _: &Proof) {
        stability::study(self, study);
    }

    fn finish(&self, best: &mut Incumbent) -> Result<(), SolveError> {
        if best.groups().is_empty() {
            return details(best)
                .conflict
                .as_ref()
                .map(|_| ())
                .ok_or(SolveError::Undecided);
        }
        details(best).medoids = Some(
            best.groups()
                .iter()
                .map(|group| self.medoid(group).0)
                .collect(),
        );
        details(best).scales = self.distances.scales().map(<[f64]>::to_vec);
        if let count @ 1.. = self.constraints.set_aside.len() {
            let rows = counted(count, "row of weight 0 is", "rows of weight 0 are");
            best.run
                .note(format!("{rows} set aside, and listed as unassigned"));
        }
        Ok(())
    }
}

fn solve(posed: &Medoids, best: &mut Incumbent) -> Option<()> {
    let (run, node, rng) = (
        best.run,
        MedoidNode::root(posed),
        &mut ChaCha8Rng::seed_from_u64(best.run.settings.seed),
    );
    let searcher = Searcher {
        root: &node,
        clock: run.clock,
    };
    best.enter("guessing");
    let mut start = searcher.answer(seeds::seeds(&node, rng, run.clock));
    for attempt in (0..STARTS).take_while(|_| !node.is_free() && !run.clock.stopped()) {
        if start.cost.is_finite() {
            break;
        } else if let Some(groups) = (attempt == 3)
            .then(|| feasibility::search(&posed.constraints, posed.k, best))
            .flatten()
        {
            best.offer(groups);
        }
        (!best.is_refuted()).then_some(())?;
        start = searcher.answer(seeds::seeds(&node, rng, run.clock));
    }
    if !best.groups().is_empty() {
        let given = searcher.recentred(
            best.groups()
                .iter()
                .map(|group| posed.medoid(group).0 as u32)
                .collect(),
            best.groups().clone(),
        );
        start = if given.cost < start.cost {
            given
        } else {
            start
        };
    }
    let Some(mut root) = Root::new(
        run,
        node.clone(),
        seeds::layout(&node, &start.medoids),
        start.clone(),
    ) else {
        best.offer(searcher.groups(&start));
        return None;
    };
    best.offer(searcher.groups(&root.best));
    (!best.groups().is_empty() && best.is_open()).then_some(())?;
    best.enter("pricing");
    let fork = price(&mut root, best)?;
    best.goes_on_to("branching")
        .then(|| branch(&root, fork, best))
}

/// Rounds at the root until the gap closes or they stall. Gives where to branch, if all candidates have rows.
fn price<'a>(root: &mut Root<'a>, best: &mut Incumbent) -> Option<Fork<'a>> {
    let (run, posed) = (best.run, root.node.posed());
    loop {
        let most = match (run.settings.guess_only, root.is_whole()) {
            (true, false) => return None,
            (true, true) => QUICK_ROUNDS,
            (false, true) => u32::MAX,
            (false, false) => 3,
        };
        while root.rounds < most && root.is_gaining() {
            let value = best.value().min(root.best.cost * posed.unit * (1.0 + 3e-7));
            let goal = aim(posed, value, run.settings.gap);
            if root.ascent.bound() >= goal {
                break;
            }
            // The rounds from here on are long, and an interrupted run should have a bound.
            if root.rounds == 3 {
                prove(root, best)?;
            }
            if root.round(goal) {
                best.offer(root.searcher().groups(&root.best));
            }
        }
        let before = best.bound();
        let (prices, priced) = prove(root, best)?;
        (best.is_open() && !run.settings.guess_only).then_some(())?;
        if root.is_whole() {
            return Some(Fork::new(
                root.node.clone(),
                (&root.ascent, &root.tiles),
                (prices, priced),
            ));
        }
        (run.settings.time_limit.is_some() || best.bound() > before).then_some(())?;
        root.renew(&priced.gains)?;
    }
}

/// Makes the present prices a bound.
fn prove(root: &mut Root, best: &mut Incumbent) -> Option<(Vec<f64>, Priced)> {
    let share = if root.rounds > 0 { 0.8 } else { 1.3 };
    best.run
        .has_time(METHOD, root.check_time.mul_f64(share))
        .then_some(())?;
    let (prices, priced) = root.check()?;
    let step = MedoidStep::Prices(Packed(prices.clone()));
    best.accept(
        root.node.bound(&priced),
        Ok(vec![step.into()].into()),
        METHOD,
    );
    Some((prices, priced))
}

fn branch<'a>(root: &'a Root<'a>, fork: Fork<'a>, best: &mut Incumbent) {
    root.node.posed().store_costs();
    let (searcher, gap) = (root.searcher(), best.run.settings.gap);
    let mut rule = Divisions::new(searcher, Arc::clone(&root.tiles), gap, root.best.clone());
    rule.probe(&fork, best.value());
    let mut tree = Tree::new(fork, best.score());
    let report = |tree: &Tree<Fork>, best: &mut Incumbent| {
        let Bound { score, proof } = tree.bound();
        best.accept(score, Ok(proof), Divisions::METHOD);
    };
    let (mut batches, mut reported) = (0, 0);
    loop {
        if let Some(found) = rule.learn() {
            best.offer(searcher.groups(found));
        }
        if !best.is_open() || tree.grow(&rule, best.value(), best.run).is_none() {
            break;
        }
        // Putting the proof together takes as long as the tree is large.
        batches += 1;
        best.run.count(std::mem::take(rule.work.get_mut()));
        if batches > reported + reported / 4 {
            reported = batches;
            report(&tree, best);
            best.review(1.0);
        }
    }
    report(&tree, best);
}
