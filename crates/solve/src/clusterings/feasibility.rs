//! Whether a clustering's constraints can hold, where a local search does not show that they can.

use std::collections::HashMap;

use planted_certify::Step;
use planted_certify::check::MAX_PLACED;
use planted_certify::check::kernel::{ClusterNode, Limits};
use planted_model::{Constraints, Groups, Loads, components};

use super::conflict::Conflict;
use super::describe::details;
use crate::engine::blocks::Blocks;
use crate::engine::incumbent::Incumbent;

/// Ends the run if counting shows a conflict. Returns whether it goes on.
pub(crate) fn count(constraints: &Constraints, k: usize, best: &mut Incumbent) -> bool {
    if !constraints.bind() {
        return true;
    }
    let root = constraints.blocks();
    let (limits, [least, most], items) = (
        Limits::new(constraints, k, &root),
        constraints.sizes,
        constraints.count(),
    );
    let order = limits.counts.len();
    let room = limits.k * most + constraints.most_left_out;
    let contradicted = limits.apart.iter().position(|[i, j]| i == j);
    let oversized = (0..order).find(|&item| limits.counts[item] > most);
    let (conflict, listed) = match (contradicted, oversized) {
        _ if limits.k * least > items => (Conflict::TooFewItems { items }, None),
        _ if least > most => (Conflict::SizesCross, None),
        _ if room < items => (Conflict::TooManyItems { items, room }, None),
        (Some(link), _) => (
            Conflict::contradiction(&constraints.together, constraints.apart[link]),
            None,
        ),
        (_, Some(item)) => (
            Conflict::Oversized(members(&root, &[item as u32])),
            Some(item as u32),
        ),
        _ if order < limits.k => (Conflict::TooFewSets { sets: order }, None),
        _ => match overload(&limits, &root) {
            Some(found) => found,
            None => return true,
        },
    };
    refute(conflict, listed.as_slice(), best);
    false
}

/// Any conflict that the sum of the demands shows, or one of them, with the block that has that one.
fn overload(limits: &Limits, root: &[(usize, usize)]) -> Option<(Conflict, Option<u32>)> {
    let Loads {
        demands,
        range: [least, most],
    } = limits.loads.as_ref()?;
    let (total, k) = (demands.iter().sum::<u64>(), limits.k as u64);
    let must_fit =
        |&block: &usize| limits.required[block] || limits.counts[block] > limits.most_left_out;
    let heavy = (0..demands.len())
        .filter(must_fit)
        .find(|&block| demands[block] > *most);
    Some(match heavy.map(|block| block as u32) {
        _ if k.saturating_mul(*least) > total => (Conflict::TooLittleDemand, None),
        Some(block) => (Conflict::Overloaded(members(root, &[block])), Some(block)),
        _ if k.saturating_mul(*most) < total - limits.most_unserved() => {
            (Conflict::TooMuchDemand, None)
        }
        _ if least > most => (Conflict::LoadsCross, None),
        _ => return None,
    })
}

/// Ends the run with `conflict`, if the checker agrees that these `items` fit nowhere.
fn refute(conflict: Conflict, items: &[u32], best: &mut Incumbent) {
    let step = Step::Unplaceable(items.into());
    best.prove_surely(vec![step], "trying every placement");
    details(best).conflict = best.is_refuted().then_some(conflict);
}

/// Tries every placement of the items that have links or demands, which gives an answer or a conflict unless they are
/// too many. The smaller tangles of links are tried alone first, to name a conflict briefly.
pub(crate) fn search(constraints: &Constraints, k: usize, best: &mut Incumbent) -> Option<Groups> {
    let root = constraints.blocks();
    let limits = Limits::new(constraints, k, &root);
    let mut tangles = tangles(&limits);
    let all = tangles.iter().rev().flatten().copied().collect();
    tangles.retain(|tangle| (2..=MAX_PLACED).contains(&tangle.len()));
    for tangle in tangles.iter().chain([&all]) {
        let placed = (!best.run.clock.stopped() || *tangle == all).then(|| limits.place(tangle));
        match placed {
            Some(Ok(None)) => {
                let core = core(&limits, tangle, best);
                refute(Conflict::Unplaceable(members(&root, &core)), &core, best);
                return None;
            }
            Some(Ok(Some(groups))) if *tangle == all => {
                return Some(Blocks::new(&root).spelled_out(filled(&limits, tangle, &groups)));
            }
            _ => {}
        }
    }
    None
}

/// The proof that a subproblem has no answer, if its linked items fit nowhere.
pub(super) fn refutation(node: &ClusterNode) -> Option<Step> {
    const FEW: usize = 12;
    let limits = node.limits();
    let linked = Vec::from_iter(tangles(&limits).into_iter().rev().flatten().take(FEW));
    matches!(limits.place(&linked), Ok(None)).then(|| Step::Unplaceable(linked.into()))
}

/// The sets of items that links connect, the smallest first. In each, an item follows those that
/// it has the most links to, so that a dead end shows early.
fn tangles(limits: &Limits) -> Vec<Vec<u32>> {
    let n = limits.counts.len();
    let (mut rivals, component) = (
        vec![Vec::new(); n],
        components(n, limits.apart.iter().copied()),
    );
    for &[i, j] in &limits.apart {
        rivals[i].push(j);
        rivals[j].push(i);
    }
    let demand = |i: usize| limits.loads.as_ref().map_or(0, |loads| loads.demands[i]);
    let mut linked = Vec::from_iter(
        (0..n).filter(|&i| limits.counts[i] > 1 || !rivals[i].is_empty() || demand(i) > 0),
    );
    linked.sort_by_key(|&i| component[i]);
    let mut placed_rivals = vec![0; n];
    let mut ordered = |tangle: &mut [usize]| {
        for place in 0..tangle.len().min(MAX_PLACED) {
            let rank = |&at: &usize| {
                (
                    placed_rivals[tangle[at]],
                    rivals[tangle[at]].len(),
                    limits.counts[tangle[at]],
                )
            };
            let next = (place..tangle.len()).max_by_key(rank).unwrap_or(place);
            tangle.swap(place, next);
            rivals[tangle[place]]
                .iter()
                .for_each(|&rival| placed_rivals[rival] += 1);
        }
        Vec::from_iter(tangle.iter().map(|&item| item as u32))
    };
    let mut tangles = Vec::from_iter(
        linked
            .chunk_by_mut(|&i, &j| component[i] == component[j])
            .map(&mut ordered),
    );
    tangles.sort_by_key(|tangle| {
        (
            tangle.len(),
            demand(tangle[0] as usize),
            limits.counts[tangle[0] as usize],
        )
    });
    tangles
}

/// Drops from an unplaceable list the items that it is unplaceable without.
fn core(limits: &Limits, tangle: &[u32], best: &Incumbent) -> Vec<u32> {
    const MOST_TRIED: usize = 40;
    let fails =
        |items: &[u32]| !best.run.clock.stopped() && matches!(limits.place(items), Ok(None));
    let length =
        Vec::from_iter(0..tangle.len()).partition_point(|&length| !fails(&tangle[..length]));
    let mut core = tangle[..length].to_vec();
    for place in (0..length).rev().filter(|_| length <= MOST_TRIED) {
        let item = core.remove(place);
        if !fails(&core) {
            core.insert(place, item);
        }
    }
    core
}

/// The `placed` items in their `groups`, and every other in the group that holds least.
fn filled(limits: &Limits, placed: &[u32], groups: &[usize]) -> Groups {
    let (k, most) = (limits.k, limits.sizes.map_or(usize::MAX, |sizes| sizes[1]));
    let (mut filled, mut loads) = (vec![Vec::new(); k + 1], vec![0; k + 1]);
    let given = HashMap::<_, _>::from_iter(placed.iter().map(|&item| item as usize).zip(groups));
    let (first, others): (Vec<_>, Vec<_>) =
        (0..limits.counts.len()).partition(|item| given.contains_key(item));
    for item in first.into_iter().chain(others) {
        let lightest = (0..k)
            .filter(|&group| loads[group] < most)
            .min_by_key(|&group| loads[group]);
        let group = given
            .get(&item)
            .map_or(lightest.unwrap_or(k), |&&group| group);
        filled[group].push(item);
        loads[group] += limits.counts[item];
    }
    filled.truncate(k);
    filled
}

fn members(root: &[(usize, usize)], items: &[u32]) -> Vec<usize> {
    let inside = root
        .iter()
        .filter(|member| items.contains(&(member.1 as u32)));
    inside.map(|member| member.0).collect()
}
