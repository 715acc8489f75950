//! Independent local searches on one table, of which the best counts.

use planted_model::Groups;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::ledger::{Gain, Ledger, Table};
use super::partition::{Merit, Partition};
use crate::engine::clock::Clock;

/// How long a search goes on: each of its chains for this many failed trials in a row for each
/// group, and at most this many steps of work. None of it follows the threads, so neither does the answer.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub(crate) chains: u64,
    pub(crate) patience: usize,
    pub(crate) work: usize,
}

pub(crate) const FIRST: Effort = Effort {
    chains: 4,
    patience: 3,
    work: 10_000_000,
};
pub(crate) const THOROUGH: Effort = Effort {
    chains: 4,
    patience: 150,
    work: 300_000_000,
};

/// With more possible moves than this, a descent under constraints takes seconds, and only two run.
const MANY_MOVES: usize = 200_000;

/// The best of some searches, of which the first begins at `start` if there is one.
pub(crate) fn best(
    table: Table<impl Gain>,
    start: Option<&Groups>,
    seed: u64,
    effort: Effort,
    clock: Clock,
) -> Groups {
    let ledger = Ledger::new(table);
    let is_slow = table.rules.is_some() && ledger.items() * table.k > MANY_MOVES;
    best_of(
        if is_slow { 2 } else { effort.chains },
        seed,
        clock,
        |index, rng| {
            let mut partition = match start.filter(|_| index == 0) {
                Some(groups) => Partition::from_groups(ledger.clone(), groups, clock),
                None => Partition::seeded(ledger.clone(), table.k, rng, clock),
            };
            partition.merge_and_split(rng, effort.patience * table.k, effort.work);
            (partition.merit(), partition.groups())
        },
    )
}

/// Runs `count` searches, each with its index and a random stream of its own. The first runs
/// however late it is.
pub(crate) fn best_of(
    count: u64,
    seed: u64,
    clock: Clock,
    search: impl Fn(u64, &mut ChaCha8Rng) -> (Merit, Groups) + Sync,
) -> Groups {
    let chain = |index: u64| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(index);
        (index == 0 || !clock.stopped()).then(|| search(index, &mut rng))
    };
    let results: Vec<_> = (0..count).into_par_iter().filter_map(chain).collect();
    let better =
        |best: (Merit, _), next: (Merit, _)| if next.0.beats(best.0) { next } else { best };
    results
        .into_iter()
        .reduce(better)
        .expect("one chain always runs")
        .1
}
