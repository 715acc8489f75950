//! Groups in a sparse network: merge vertices level by level, search the small network that is left,
//! and move single vertices on the way back (as in Dhillon, Guan and Kulis 2007).

use std::time::Duration;

use planted_certify::check::kernel::Limits;
use planted_model::ndarray::Array2;
use planted_model::{Groups, Network, labels};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::chains::{self, Effort};
use super::ledger::{Gain, Ledger, Pairs, Table};
use super::linkage;
use super::partition::{Merit, Partition};
use super::rules::Rules;
use crate::engine::clock::Clock;

/// Merging ends at this many vertices, or at so many for each group.
const COARSEST: [usize; 2] = [200, 4];
/// The share of the vertices that merge at a level. The others wait, so that a small, well-parted
/// group is not swallowed before its time. The second is for large networks.
const MERGING: [f64; 2] = [0.7, 0.9];
/// From this many entries on, up to eight vertices merge and not two, and only two searches run.
const LARGE: usize = 400_000;
/// From this many on, two fresh searches give the first answer.
const MIDDLING: usize = 100_000;
/// About how long an entry takes, on the way down from its level and back.
const PER_ENTRY: Duration = Duration::from_nanos(150);
/// A search on the coarsest level.
const COARSE_SEARCH: Effort = Effort {
    chains: 2,
    patience: 10,
    work: 10_000_000,
};

pub(crate) struct Level<G> {
    pub(crate) gain: G,
    pub(crate) scores: Network,
    pub(crate) masses: Vec<f64>,
    pub(crate) rules: Option<Rules>,
    pub(crate) k: usize,
    pub(crate) leaves_out: bool,
}

impl<G: Gain> Level<G> {
    pub(crate) fn table(&self) -> Table<'_, G> {
        Table {
            gain: self.gain,
            pairs: Pairs::Sparse(&self.scores),
            masses: &self.masses,
            k: self.k,
            leaves_out: self.leaves_out,
            rules: self.rules.as_ref(),
        }
    }

    /// The best of some fresh searches, or of as many that improve on `start`.
    pub(crate) fn search(&self, start: Option<&Groups>, seed: u64, clock: Clock) -> Groups {
        let count = match (start, self.scores.entries()) {
            (Some(_), ..LARGE) => 8,
            (None, ..MIDDLING) => 4,
            _ => 2,
        };
        chains::best_of(count, seed, clock, |index, rng| {
            let fresh = start.filter(|_| index % 2 == 0).is_none();
            let found = if fresh {
                Some(self.cycle(None, rng, clock))
            } else {
                None
            };
            match found {
                Some(found) if clock.stopped() => found,
                _ => self.cycle(found.as_ref().map(|found| &found.1).or(start), rng, clock),
            }
        })
    }

    /// Down to the coarsest level and back. Only vertices in one group of `start` merge.
    fn cycle(&self, start: Option<&Groups>, rng: &mut ChaCha8Rng, clock: Clock) -> (Merit, Groups) {
        let entries = self.scores.entries();
        let groups = match entries < LARGE || clock.allows(PER_ENTRY.mul_f64(entries as f64)) {
            true => self.through_coarser(start, rng, clock),
            false => start.cloned().unwrap_or_else(|| self.layers()),
        };
        let partition = Partition::from_groups(Ledger::new(self.table()), &groups, clock);
        (partition.merit(), partition.groups())
    }

    /// The groups that the next level finds, if there is one.
    fn through_coarser(
        &self,
        start: Option<&Groups>,
        rng: &mut ChaCha8Rng,
        clock: Clock,
    ) -> Groups {
        let n = self.masses.len();
        let given = start.map(|groups| labels(groups, n));
        let (parents, count) = self.parents(given.as_deref(), rng);
        if count == n {
            return self.search_densely(start, rng.random(), clock);
        }
        let lift = |group: &Vec<usize>| {
            let mut group = Vec::from_iter(group.iter().map(|&v| parents[v]));
            group.sort_unstable();
            group.dedup();
            group
        };
        let start = start.map(|groups| groups.iter().map(lift).collect());
        let (_, coarse) = (self.merged(&parents, count)).cycle(start.as_ref(), rng, clock);
        let (labels, mut groups) = (labels(&coarse, count), vec![Vec::new(); self.k]);
        for (v, &parent) in parents.iter().enumerate() {
            if let Some(label) = labels[parent] {
                groups[label].push(v);
            }
        }
        groups
    }

    /// Equal slices of the vertices in breadth-first order, for when there is no time to merge.
    fn layers(&self) -> Groups {
        let n = self.masses.len();
        let (mut order, mut is_seen, mut roots) = (Vec::new(), vec![false; n], 0..n);
        let mut is_new = |&v: &usize| !std::mem::replace(&mut is_seen[v], true);
        for place in 0..n {
            if place == order.len() {
                order.extend(roots.find(&mut is_new));
            }
            let neighbours = self.scores.row(order[place]).map(|entry| entry.0);
            order.extend(neighbours.filter(&mut is_new));
        }
        let slice = |group: usize| order[group * n / self.k..(group + 1) * n / self.k].to_vec();
        (0..self.k).map(slice).collect()
    }

    fn search_densely(&self, start: Option<&Groups>, seed: u64, clock: Clock) -> Groups {
        let n = self.masses.len();
        let scores =
            (n <= 2000).then(|| Array2::from_shape_fn((n, n), |(i, j)| self.scores.get(i, j)));
        let table = Table {
            pairs: scores
                .as_ref()
                .map_or(Pairs::Sparse(&self.scores), Pairs::Dense),
            ..self.table()
        };
        let linked = start
            .is_none()
            .then(|| linkage::best_pruning(table, clock))
            .flatten();
        chains::best(table, start.or(linked.as_ref()), seed, COARSE_SEARCH, clock)
    }

    /// The vertex of the next level that each one joins, and how many those are. Each proposes to
    /// the neighbour that average linkage would choose, but for some noise.
    fn parents(
        &self,
        labels: Option<&[Option<usize>]>,
        rng: &mut ChaCha8Rng,
    ) -> (Vec<usize>, usize) {
        let (n, fewest) = (self.masses.len(), COARSEST[0].max(COARSEST[1] * self.k));
        let label = |v: usize| labels.and_then(|labels| labels[v]);
        let limits = self.rules.as_ref().map(|rules| &rules.limits);
        // Vertices must stay small enough to fill groups of the sizes asked for.
        let fits = |u: usize, v: usize| {
            let sizes = limits
                .and_then(|limits| Some((limits.counts[u] + limits.counts[v], limits.sizes?)));
            label(u) == label(v) && sizes.is_none_or(|(count, [_, most])| 8 * count <= most)
        };
        let (mut proposals, mut lonely) = (Vec::new(), Vec::new());
        for v in (0..n).filter(|_| n > fewest) {
            let others = self
                .scores
                .row(v)
                .filter(|&(u, x)| u != v && x > 0.0 && fits(u, v));
            let rated = others.map(|(u, x)| {
                (
                    x / self.masses[u] / self.masses[v] * rng.random_range(1.0..1.5),
                    v,
                    u,
                )
            });
            match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(proposal) => proposals.push(proposal),
                None => lonely.push(v),
            }
        }
        proposals.sort_by(|a, b| b.0.total_cmp(&a.0));
        proposals.truncate(
            (MERGING[usize::from(self.scores.entries() >= LARGE)] * proposals.len() as f64).ceil()
                as usize,
        );
        let (mut heads, mut sizes, mut count) = (Vec::from_iter(0..n), vec![1; n], n);
        let most = if self.scores.entries() < LARGE { 2 } else { 8 };
        // A hub's leaves merge with each other, once it is full.
        let mut waiting: Vec<Option<usize>> = vec![None; n];
        let mut join = |v: usize, u: usize, heads: &mut [usize]| {
            let joins = count > fewest
                && heads[v] == v
                && sizes[v] == 1
                && sizes[heads[u]] < most
                && fits(u, v);
            if joins {
                (heads[v], count) = (heads[u], count - 1);
                sizes[heads[u]] += 1;
            }
            joins || heads[v] != v || sizes[v] > 1
        };
        for (_, v, u) in proposals {
            if !join(v, u, &mut heads)
                && !waiting[u].is_some_and(|other| join(v, other, &mut heads))
            {
                waiting[u] = Some(v);
            }
        }
        if 2 * lonely.len() > n {
            lonely.sort_by_key(|&v| label(v));
            lonely
                .chunks_exact(2)
                .for_each(|pair| _ = join(pair[0], pair[1], &mut heads));
        }
        if 20 * count > 19 * n {
            return (Vec::from_iter(0..n), n);
        }
        let pairs = heads.into_iter().enumerate().map(|(v, head)| [v, head]);
        (planted_model::components(n, pairs), count)
    }

    /// The next level. It keeps the limits on sizes, and leaves the links to the finest.
    fn merged(&self, parents: &[usize], count: usize) -> Self {
        let mut masses = vec![0.0; count];
        (parents.iter().zip(&self.masses)).for_each(|(&parent, mass)| masses[parent] += mass);
        let merge_rules = |Rules { limits, .. }: &Rules| {
            let mut counts = vec![0; count];
            (parents.iter().zip(&limits.counts))
                .for_each(|(&parent, count)| counts[parent] += count);
            Rules::new(Limits {
                counts,
                required: vec![false; count],
                apart: Vec::new(),
                loads: None,
                ..*limits
            })
        };
        Self {
            scores: contracted(self.scores.edges(), parents, count),
            masses,
            rules: self
                .rules
                .as_ref()
                .filter(|rules| rules.limits_sizes)
                .map(merge_rules),
            ..*self
        }
    }
}

/// An edge inside a merged vertex counts in both directions.
pub(crate) fn contracted(
    edges: impl Iterator<Item = (usize, usize, f64)> + Clone,
    parents: &[usize],
    count: usize,
) -> Network {
    let edge = |(i, j, x): (usize, usize, f64)| {
        let is_swallowed = i != j && parents[i] == parents[j];
        (
            parents[i],
            parents[j],
            if is_swallowed { 2.0 * x } else { x },
        )
    };
    Network::from_edges(count, edges.map(edge)).expect("every vertex has a parent")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Modularity, times the sum of all degrees.
    #[derive(Clone, Copy)]
    struct BeyondChance(f64);

    impl Gain for BeyondChance {
        fn change(self, _: f64, mass: f64, sum_growth: f64, mass_growth: f64) -> f64 {
            sum_growth - mass_growth * (2.0 * mass + mass_growth) / self.0
        }
    }

    #[test]
    fn another_gain_finds_the_cliques_of_a_ring() {
        let within = (0..400).flat_map(|v| (v / 40 * 40..v).map(move |u| (u, v, 1.0)));
        let across = (0..10).map(|clique| (40 * clique, (40 * clique + 41) % 400, 1.0));
        let scores = Network::from_edges(400, within.chain(across)).unwrap();
        let masses = Vec::from_iter((0..400).map(|v| scores.row(v).count() as f64));
        let level = Level {
            gain: BeyondChance(masses.iter().sum()),
            scores,
            masses,
            rules: None,
            k: 10,
            leaves_out: false,
        };
        let mut groups = level.search(None, 0, Clock::start(&Default::default()));
        groups.sort();
        assert!(groups.iter().all(|group| group.len() == 40) && groups.concat().is_sorted());
    }
}
