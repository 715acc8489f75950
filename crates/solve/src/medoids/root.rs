//! Prices and answers for all of a problem. A large one has rows only for some candidates, which the checker's gains renew.

use std::iter::zip;
use std::sync::Arc;
use std::time::{Duration, Instant};

use planted_certify::check::kernel::{MedoidNode, Priced};
use planted_certify::medoids::{Ascent, LANES, Layout, Tiles};
use planted_model::labels;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::answers::{Answer, Searcher};
use super::swaps::Swaps;
use crate::engine::run::Run;

/// The bytes of the rows.
const BYTES: usize = 250_000_000;
/// The steps and the stride of a first round. Later ones are longer and finer.
const STEPS: usize = 80;
const STRIDE: f32 = 0.1;
/// The share of its gap that a round must close.
const LEAST_PROGRESS: f64 = 0.03;

pub(super) struct Root<'a> {
    run: &'a Run<'a>,
    pub(super) node: MedoidNode<'a>,
    pub(super) tiles: Arc<Tiles>,
    pub(super) ascent: Ascent<'a>,
    pub(super) best: Answer,
    /// The rounds since the rows were renewed, the stride of the next, and the share of its gap that the last one closed.
    pub(super) rounds: u32,
    stride: f32,
    progress: f64,
    /// About how long the checker takes over all candidates.
    pub(super) check_time: Duration,
    rng: ChaCha8Rng,
}

impl<'a> Root<'a> {
    /// Improves on `start` by swaps. It is `None` if there is no time or memory for any rows.
    pub(super) fn new(
        run: &'a Run<'a>,
        node: MedoidNode<'a>,
        layout: Layout,
        start: Answer,
    ) -> Option<Self> {
        let (mut rng, stop) = (ChaCha8Rng::seed_from_u64(run.settings.seed), &|| {
            run.clock.stopped()
        });
        let (mut candidates, started) = (node.candidates().to_vec(), Instant::now());
        candidates.shuffle(&mut rng);
        let sample = node.with_costs(
            &candidates[..candidates.len().min(32)],
            stop,
            |medoid, costs| layout.row(medoid, costs).runs().len(),
        )?;
        let check_time = started
            .elapsed()
            .mul_f64(candidates.len() as f64 / sample.len() as f64);
        let bytes = 100 + (4 + 4 * LANES) * sample.iter().sum::<usize>() / sample.len();
        candidates.truncate((BYTES / bytes).max(4 * start.medoids.len()));
        run.has_memory("the medoids' costs", 2 * bytes * candidates.len())
            .then_some(())?;
        let tiles = Arc::new(Tiles::new(
            &node,
            layout,
            &merged(candidates, &start.medoids),
            stop,
        )?);
        let ascent = Ascent::new(
            node.clone(),
            Arc::clone(&tiles),
            tiles.layout.scales.clone(),
        );
        let mut this = Self {
            run,
            node,
            tiles,
            ascent,
            best: start,
            rounds: 0,
            stride: STRIDE,
            progress: 1.0,
            check_time,
            rng,
        };
        this.swap();
        for _ in 0..if this.is_whole() { 0 } else { 2 } {
            this.renew(&this.centralities()?)?;
            this.swap();
        }
        this.price_the_best();
        Some(this)
    }

    pub(super) fn searcher(&self) -> Searcher<'_> {
        Searcher {
            root: &self.node,
            clock: self.run.clock,
        }
    }

    /// Whether every candidate has a row.
    pub(super) fn is_whole(&self) -> bool {
        self.tiles.rows.len() == self.node.candidates().len()
    }

    fn best_rows(&self) -> Vec<usize> {
        self.best
            .medoids
            .iter()
            .filter_map(|&medoid| self.tiles.find(medoid))
            .collect()
    }

    fn swap(&mut self) {
        let mut all = Vec::from_iter(0..self.tiles.rows.len());
        all.shuffle(&mut self.rng);
        let found = self
            .searcher()
            .swapped(&self.tiles, self.best_rows(), &all, None);
        let found = if self.node.is_free() {
            found
        } else {
            self.searcher().answer(found.medoids)
        };
        if self.node.is_free() || found.cost <= self.best.cost {
            self.best = found;
        }
    }

    /// Begins with each block's price a little above its cost in the best answer.
    fn price_the_best(&mut self) {
        let prices =
            Swaps::new(&self.tiles, self.best_rows()).prices(self.node.limits().most_left_out);
        self.ascent = Ascent::new(self.node.clone(), Arc::clone(&self.tiles), prices);
    }

    /// For each candidate, minus what its group in the best answer would cost with it.
    fn centralities(&self) -> Option<Vec<f64>> {
        let (posed, mut merits) = (
            self.node.posed(),
            vec![f64::MIN; self.node.candidates().len()],
        );
        for group in self.searcher().groups(&self.best) {
            (!self.run.clock.stopped()).then_some(())?;
            for (&item, sum) in zip(&group, posed.sums(&group)) {
                merits[self
                    .node
                    .candidates()
                    .partition_point(|&other| (other as usize) < item)] = -sum;
            }
        }
        Some(merits)
    }

    /// New rows: those that have a share, each group's candidates with the greatest `merits`, and some others at random.
    pub(super) fn renew(&mut self, merits: &[f64]) -> Option<()> {
        let (all, count, groups) = (
            self.node.candidates(),
            self.tiles.rows.len(),
            self.searcher().groups(&self.best),
        );
        let (labels, mut taken) = (
            labels(&groups, self.node.posed().distances.items()),
            vec![0; groups.len() + 1],
        );
        let mut ranked = Vec::from_iter(zip(merits.iter().copied(), all.iter().copied()));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen = Vec::from_iter(
            self.ascent
                .shares()
                .map(|it| self.tiles.rows[it.0].medoid)
                .take(count / 3),
        );
        for (rank, &(_, item)) in ranked.iter().enumerate() {
            let taken = &mut taken[labels[item as usize].unwrap_or(groups.len())];
            *taken += 1;
            chosen.extend((rank < count / 6 || *taken * groups.len() <= count / 2).then_some(item));
        }
        let mut chosen = merged(chosen, &self.best.medoids);
        let others =
            Vec::from_iter((chosen.len()..count).map(|_| all[self.rng.random_range(0..all.len())]));
        chosen = merged(chosen, &others);
        self.tiles = Tiles::new(&self.node, self.tiles.layout.clone(), &chosen, &|| {
            self.run.clock.stopped()
        })?
        .into();
        self.ascent = Ascent::new(
            self.node.clone(),
            Arc::clone(&self.tiles),
            self.ascent.prices().to_vec(),
        );
        (self.rounds, self.progress, self.stride) = (0, 1.0, STRIDE / 2.0);
        Some(())
    }

    /// A round of the ascent towards the bound `goal`, and searches from its shares. Returns whether those found a better answer.
    pub(super) fn round(&mut self, goal: f64) -> bool {
        let before = self.ascent.bound();
        self.ascent
            .round(STEPS << self.rounds.min(5), self.stride, goal, &|| {
                !self.run.clock.allows(self.check_time.mul_f64(1.2))
            });
        (self.rounds, self.progress) = (
            self.rounds + 1,
            (self.ascent.bound() - before) / (goal - before),
        );
        // A round that gains nothing was too coarse.
        self.stride *= if self.progress > 0.0 { 0.65 } else { 0.1 };
        let searches = if self.ascent.bound() < goal && self.has_time() {
            2 * self.rounds
        } else {
            0
        };
        (0..searches)
            .filter(|&search| self.search(0.3 * search.min(3) as f32))
            .count()
            > 0
    }

    fn has_time(&self) -> bool {
        self.run.clock.allows(self.check_time.mul_f64(1.2))
    }

    /// Whether a further round may pay, and leaves time for the checker.
    pub(super) fn is_gaining(&self) -> bool {
        (self.progress >= LEAST_PROGRESS || (self.progress <= 0.0 && self.rounds < 4))
            && self.has_time()
    }

    /// Looks for a better answer from the shares, which are first shaken by this much `noise`.
    fn search(&mut self, noise: f32) -> bool {
        let (rows, mut allowed) = (
            self.ascent
                .rounded(|| 1.0 + noise * self.rng.random_range(-1.0..1.0)),
            Vec::from_iter(self.ascent.rows()),
        );
        allowed.shuffle(&mut self.rng);
        let found = self
            .searcher()
            .led_by_rows(&self.tiles, rows, &allowed, &self.best);
        found.map(|found| self.best = found).is_some()
    }

    /// Has the checker try the prices on all candidates.
    pub(super) fn check(&mut self) -> Option<(Vec<f64>, Priced)> {
        let (prices, started) = (self.ascent.proposal(), Instant::now());
        let priced = self
            .node
            .price(&prices, &|| !self.run.clock.waits_for(Duration::ZERO))
            .ok()?;
        self.check_time = started.elapsed();
        Some((prices, priced))
    }
}

fn merged(mut items: Vec<u32>, others: &[u32]) -> Vec<u32> {
    items.extend(others);
    items.sort_unstable();
    items.dedup();
    items
}
