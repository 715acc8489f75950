//! Communities: merge what must share a group, split into parts that do not attract each other, and
//! give each part that has a gap ever longer turns.

mod branching;
mod evolve;
mod leiden;
mod part;
mod rounds;
mod stability;

use std::iter::zip;

use planted_certify::check::kernel::CommunityNode;
use planted_certify::check::{CommunityStep, Stars};
use planted_certify::{Proof, Rejection, Step};
use planted_linalg::BlasThreads;
use planted_model::{Communities, Groups, Interval, Posed, components};
use rayon::prelude::*;

use crate::clusterings::conflict::Conflict;
use crate::engine::family::{Family, only_by_default};
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::engine::study::Study;
use crate::error::SolveError;
use part::Part;

/// About the nanoseconds of a first turn. Each is twice as long as the last.
const FIRST_TURN: u64 = 3_000_000;
/// The gaps are small here, so doubling the work pays if it takes this share off them. Only a quarter of the work is counted.
const PAYING_SHARE: f64 = 0.15;

impl Family for Communities<'_> {
    fn bytes(&self) -> usize {
        let mut edges = 0;
        self.visit_edges(|_, _, _| edges += 1);
        80 * edges + 250 * self.items()
    }

    fn prepare(&self, run: &Run) -> Result<Option<f64>, SolveError> {
        only_by_default(run).map(|()| self.apart.is_empty().then(|| weight_of_edges(self)))
    }

    fn study(&self, study: &mut Study, _: &Proof) {
        stability::study(self, study);
    }

    fn solve(&self, best: &mut Incumbent) {
        let sets = components(self.items(), self.together.iter().copied());
        if let Some(&pair) = self.apart.iter().find(|[i, j]| sets[*i] == sets[*j]) {
            best.details.clustering.get_or_insert_default().conflict =
                Some(Conflict::contradiction(&self.together, pair));
        } else if let Err(rejection) = solve(self, sets, best) {
            best.run.refused("merging and splitting", &rejection);
        }
    }
}

/// At least the trivial bound, at a fraction of its cost. The parts have their own at once.
fn weight_of_edges(posed: &Communities) -> f64 {
    let mut sum = Interval::ZERO;
    posed.visit_edges(|_, _, weight| sum += Interval::of(weight).positive_part());
    ((sum + posed.constant.abs()) * Interval::of(1.001)).high()
}

/// The items of each label that occurs.
fn groups_of(labels: impl Iterator<Item = u32>) -> Groups {
    let mut groups = Groups::new();
    for (item, label) in labels.enumerate() {
        groups.resize(groups.len().max(label as usize + 1), Vec::new());
        groups[label as usize].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The items that lose nothing by joining a neighbour, each with that neighbour.
fn absorptions(node: &CommunityNode) -> Vec<[u32; 2]> {
    let (stakes, mut moves) = (node.stakes(), Vec::new());
    let (mut has_moved, mut is_host) = (vec![false; node.order()], vec![false; node.order()]);
    for &([i, j], weight) in node.edges() {
        let may_move = |&[item, host]: &[usize; 2]| {
            (weight + weight).low() >= stakes[item].high()
                && !(has_moved[item] || is_host[item] || has_moved[host])
        };
        if let Some([item, host]) = [[i, j], [j, i]]
            .map(|pair| pair.map(|item| item as usize))
            .into_iter()
            .find(may_move)
        {
            (has_moved[item], is_host[host]) = (true, true);
            moves.push([item as u32, host as u32]);
        }
    }
    moves
}

/// `sets` are the root's items for the problem's own.
fn solve(posed: &Communities, sets: Vec<usize>, best: &mut Incumbent) -> Result<(), Rejection> {
    let (run, _threads, root) = (best.run, BlasThreads::limit(1), CommunityNode::root(posed));
    best.enter("guessing");
    let moves = absorptions(&root);
    let (root, new) = root.absorb(&moves)?;
    let split = Vec::from_iter(
        components(root.order(), root.attractions())
            .into_iter()
            .map(|part| part as u32),
    );
    let (mut nodes, members): (Vec<_>, Vec<_>) = root.split(&split)?.into_iter().unzip();
    let (order, constant) = (root.order(), nodes.remove(0).prove(&Stars::default())?);
    drop(root);
    let opening = Proof::from(vec![
        CommunityStep::Absorb(moves).into(),
        Step::Split(split.into()),
        Step::Trivial,
    ]);
    let mut parts: Vec<_> = nodes
        .into_par_iter()
        .map(|node| Part::new(node, run))
        .collect();
    let given = planted_model::labels(best.groups(), posed.items());
    if !best.groups().is_empty() {
        let mut labels = vec![0; order];
        zip(&sets, given).for_each(|(&set, label)| labels[new[set]] = label.unwrap_or(0) as u32);
        for (part, items) in zip(&mut parts, &members[1..]) {
            part.learn(items.iter().map(|&item| labels[item as usize]));
        }
    }
    let mut turn = FIRST_TURN;
    loop {
        let mut labels = Vec::from_iter(0..order as u32);
        for (part, items) in zip(&parts, &members[1..]) {
            zip(items, &part.labels)
                .for_each(|(&item, &label)| labels[item as usize] = items[label as usize]);
        }
        best.offer(groups_of(sets.iter().map(|&set| labels[new[set]])));
        let score = parts.iter().fold(Interval::of(constant), |sum, part| {
            sum + Interval::of(part.bound.score)
        });
        let proof = parts.iter().fold(opening.clone(), |proof, part| {
            proof.then(part.bound.proof.clone())
        });
        let hardest = parts
            .iter()
            .max_by_key(|part| (part.has_branched(), part.labels.len()));
        best.accept(
            score.high(),
            Ok(proof),
            hardest.map_or("reduction", |part| part.method),
        );
        best.review(PAYING_SHARE);
        if !best.goes_on_to(rounds::METHOD) || !parts.iter().any(Part::can_advance) {
            return Ok(());
        }
        // The parts share the gap that is allowed, and a turn, as they share the gap that is left.
        let allowed = 0.99 * run.settings.gap * best.value().abs() * posed.total.estimate();
        let (left, count) = (parts.iter().map(Part::gap).sum::<f64>(), parts.len() as f64);
        parts
            .par_iter_mut()
            .filter(|part| part.can_advance())
            .for_each(|part| {
                let share = part.gap() / left;
                part.advance(
                    (turn as f64 * share.max(0.1 / count)) as u64,
                    allowed.min(0.9 * left) * share,
                );
            });
        run.count(turn / 4);
        turn = (2 * turn).min(1 << 33);
    }
}
