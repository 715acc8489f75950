//! Branch and price: each division first decides the candidates that the prices can, and then branches on one more.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use planted_certify::check::kernel::{MedoidNode, Priced};
use planted_certify::check::{Division, MedoidStep, Packed};
use planted_certify::medoids::{Ascent, Lanes, Tiles};
use planted_certify::{Rejection, Step};
use planted_model::Medoids;
use rayon::prelude::*;

use super::answers::{Answer, Searcher};
use crate::engine::best_first::{Bound, Bounded, Branching, Divided};

/// The least cost that a bound must show, if no answer is to beat `value` by more than the `gap`.
pub(super) fn least_cost(posed: &Medoids, value: f64, gap: f64) -> f64 {
    let (least, step) = (value * (1.0 - 0.999 * gap), posed.grid.step());
    if step > 0.0 {
        (least / step).ceil() * step
    } else {
        least
    }
}

/// The bound that prices need for that, in the unit of the costs. It has room for the checker's rounding.
pub(super) fn aim(posed: &Medoids, value: f64, gap: f64) -> f64 {
    (least_cost(posed, value, gap) - 0.999 * posed.grid.step()
        + 1e-6 * value.min(3e5 * gap * value + 1e5 * posed.grid.step()))
        / posed.unit
}

/// The steps of a subproblem's first round, and the candidates whose branches are tried at the root.
const STEPS: usize = 110;
const PROBES: usize = 24;

/// A subproblem with its prices.
pub(super) struct Fork<'a> {
    node: MedoidNode<'a>,
    prices: Vec<Lanes>,
    proposal: Vec<f64>,
    priced: Priced,
    /// The bound of those prices, before any rounding.
    cost: f64,
    /// The undecided candidates that have a share, with it; and once there are none, a block and a medoid to branch on.
    shares: Vec<(u32, f32)>,
    pair: Option<[u32; 2]>,
}

impl<'a> Fork<'a> {
    pub(super) fn new(
        node: MedoidNode<'a>,
        (ascent, tiles): (&Ascent, &Tiles),
        (proposal, priced): (Vec<f64>, Priced),
    ) -> Self {
        let shares = ascent
            .shares()
            .map(|(row, share)| (tiles.rows[row].medoid, share.min(0.99)));
        let (shares, cost) = (
            shares.filter(|it| !node.is_open(it.0)).collect(),
            ascent.bound() * node.posed().unit,
        );
        Self {
            node,
            prices: ascent.prices().to_vec(),
            proposal,
            priced,
            cost,
            shares,
            pair: ascent.doubtful_pair(),
        }
    }
}

/// What opening a candidate and closing it have raised bounds by, for each unit by which its share changed.
#[derive(Clone, Copy, Default)]
struct Rises {
    sums: [f64; 2],
    count: f64,
}

/// What the divisions of a batch have found.
#[derive(Default)]
struct News {
    answers: Vec<Answer>,
    rises: Vec<(u32, [f64; 2])>,
}

pub(super) struct Divisions<'a> {
    searcher: Searcher<'a>,
    tiles: Arc<Tiles>,
    gap: f64,
    /// What was known before this batch. Only that is used, so that the threads make no difference.
    best: Answer,
    rises: HashMap<u32, Rises>,
    usual: Rises,
    news: Mutex<News>,
    pub(super) work: AtomicU64,
}

impl<'a> Divisions<'a> {
    pub(super) fn new(searcher: Searcher<'a>, tiles: Arc<Tiles>, gap: f64, best: Answer) -> Self {
        Self {
            searcher,
            tiles,
            gap,
            best,
            rises: HashMap::new(),
            usual: Rises {
                sums: [1e-30; 2],
                count: 1e-9,
            },
            news: Mutex::default(),
            work: AtomicU64::new(0),
        }
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in the last batch's news, and gives any better answer.
    pub(super) fn learn(&mut self) -> Option<&Answer> {
        let News { answers, mut rises } = std::mem::take(&mut *self.news());
        rises.sort_by(|a, b| a.partial_cmp(b).expect("the rises are numbers"));
        for (medoid, rises) in rises {
            for known in [self.rises.entry(medoid).or_default(), &mut self.usual] {
                *known = Rises {
                    sums: [known.sums[0] + rises[0], known.sums[1] + rises[1]],
                    count: known.count + 1.0,
                };
            }
        }
        let found = answers
            .into_iter()
            .min_by(|a, b| a.cost.total_cmp(&b.cost).then(a.medoids.cmp(&b.medoids)));
        self.best = found.filter(|found| found.cost < self.best.cost)?;
        Some(&self.best)
    }

    /// Tries branching on the root's most doubtful candidates, to learn what that gives.
    pub(super) fn probe(&self, fork: &Fork<'a>, value: f64) {
        let mut shares = Vec::from_iter(
            fork.shares
                .iter()
                .copied()
                .filter(|it| (0.15..0.9).contains(&it.1)),
        );
        shares.sort_by(|a, b| self.promise(*b).total_cmp(&self.promise(*a)));
        shares.truncate(PROBES);
        let decided = self.decided(fork, value);
        shares.into_par_iter().for_each(|(medoid, _)| {
            _ = self.children(
                fork,
                &Division {
                    pair: Some([fork.node.block_of(medoid), medoid]),
                    ..decided.clone()
                },
                value,
            );
        });
    }

    /// The product of the rises that branching on a candidate with this share is likely to give.
    fn promise(&self, (medoid, share): (u32, f32)) -> f64 {
        let (Rises { sums, count }, share) = (
            self.rises.get(&medoid).unwrap_or(&self.usual),
            f64::from(share),
        );
        let floor = 0.02 * (self.usual.sums[0] + self.usual.sums[1]) / self.usual.count;
        let rises = [
            (1.0 - share) * (sums[0] / count + floor),
            share * (sums[1] / count + floor),
        ];
        rises[0] * rises[1] * share
    }

    /// The candidates that the prices close or open.
    fn decided(&self, Fork { node, priced, .. }: &Fork, value: f64) -> Division {
        let (goal, mut division) = (self.goal(value), Division::default());
        for (place, &medoid) in node
            .candidates()
            .iter()
            .enumerate()
            .filter(|it| !node.is_open(*it.1))
        {
            match node.bounds_if(priced, place).map(|score| score <= goal) {
                [true, _] => division.closed.push(medoid),
                [_, true] => division.opened.push(medoid),
                _ => {}
            }
        }
        division
    }

    fn children(
        &self,
        fork: &Fork<'a>,
        division: &Division,
        value: f64,
    ) -> Result<Vec<Bounded<Fork<'a>>>, Rejection> {
        let children = fork.node.divide(&fork.priced, division)?.into_par_iter();
        let children: Vec<_> = children
            .map(|child| self.bound(child, fork, value))
            .collect::<Result<_, _>>()?;
        let branched = division
            .pair
            .and_then(|[_, medoid]| fork.shares.iter().find(|it| it.0 == medoid));
        if let Some(&(medoid, share)) = branched.filter(|it| (0.05..0.95).contains(&it.1)) {
            let rise = |child: &Bounded<Fork>| {
                (child.fork.as_ref().map_or(value, |it| it.cost) - fork.cost).max(0.0)
            };
            let rises = [
                rise(&children[1]) / f64::from(1.0 - share),
                rise(&children[2]) / f64::from(share),
            ];
            self.news().rises.push((medoid, rises));
        }
        Ok(children)
    }

    fn bound(
        &self,
        node: MedoidNode<'a>,
        parent: &Fork,
        value: f64,
    ) -> Result<Bounded<Fork<'a>>, Rejection> {
        let (posed, clock, trivial) = (
            node.posed(),
            self.searcher.clock,
            Bound::new(node.ceiling(), Step::Trivial),
        );
        if node.ceiling() <= self.goal(value) || clock.stopped() {
            return Ok(Bounded {
                bound: trivial,
                fork: None,
                answer: None,
            });
        }
        let (goal, mut ascent) = (
            aim(posed, value, self.gap),
            Ascent::new(node.clone(), Arc::clone(&self.tiles), parent.prices.clone()),
        );
        let (mut steps, mut stride) = (STEPS, (1.0 - parent.cost / value).max(1e-8).sqrt() as f32);
        for _ in 0..4 {
            let before = ascent.bound().max(parent.cost / posed.unit);
            ascent.round(steps, stride, goal, &|| clock.stopped());
            // Another round is for a gap that it may close, or for a first one that was too coarse.
            let progress = (ascent.bound() - before) / (goal - before);
            if ascent.bound() >= goal || (progress < 0.6 && (progress > 0.0 || steps > STEPS)) {
                break;
            }
            (steps, stride) = (steps + steps / 2, stride * 0.3);
        }
        self.work.fetch_add(ascent.work, Ordering::Relaxed);
        let proposal = ascent.proposal();
        let priced = node.price(&proposal, &|| false)?;
        let bound = Bound::new(
            node.bound(&priced),
            MedoidStep::Prices(Packed(proposal.clone())).into(),
        );
        if bound.score <= self.goal(value) {
            return Ok(Bounded {
                bound,
                fork: None,
                answer: None,
            });
        }
        let found = match ascent.groups() {
            Some((medoids, groups)) => Some(self.searcher.led_by_blocks(medoids, groups)),
            // Under constraints a search costs more than a bound.
            None if !node.is_free()
                && !(node.candidates().len() + node.served().len()).is_multiple_of(3) =>
            {
                None
            }
            None => self.searcher.led_by_rows(
                &self.tiles,
                ascent.rounded(|| 1.0),
                &Vec::from_iter(ascent.rows()),
                &self.best,
            ),
        };
        self.news().answers.extend(found);
        Ok(Bounded {
            bound,
            fork: Some(Fork::new(node, (&ascent, &self.tiles), (proposal, priced))),
            answer: None,
        })
    }
}

impl<'a> Branching for Divisions<'a> {
    type Fork = Fork<'a>;
    const METHOD: &'static str = "branch and price";
    const BATCH: usize = 24;

    fn bytes(&self) -> [usize; 2] {
        let kept = 16 * self.tiles.layout.blocks.len();
        [kept, 10 * kept]
    }

    fn goal(&self, value: f64) -> f64 {
        -least_cost(self.searcher.root.posed(), value, self.gap)
    }

    fn divide(&self, fork: Fork<'a>, value: f64) -> Result<Divided<Fork<'a>>, Rejection> {
        let (node, mut division) = (&fork.node, self.decided(&fork, value));
        let served = node
            .served()
            .iter()
            .map(|pair| pair[1])
            .chain(division.opened.iter().map(|&it| node.block_of(it)));
        let served = HashSet::<u32>::from_iter(served);
        let is_undecided = |medoid: &u32| {
            !served.contains(&node.block_of(*medoid))
                && division.closed.binary_search(medoid).is_err()
        };
        let shares = fork.shares.iter().copied().filter(|it| is_undecided(&it.0));
        let doubtful = shares
            .max_by(|a, b| self.promise(*a).total_cmp(&self.promise(*b)))
            .map(|it| it.0);
        let has_decided = division.closed.len() + division.opened.len() > 0;
        let medoid = doubtful.or(node
            .candidates()
            .iter()
            .copied()
            .find(is_undecided)
            .filter(|_| !has_decided && fork.pair.is_none()));
        division.pair = medoid
            .map(|medoid| [node.block_of(medoid), medoid])
            .or(fork.pair.filter(|_| !has_decided));
        let mut children = self.children(&fork, &division, value)?;
        // With nothing left to decide, the child would only repeat its parent.
        children
            .iter_mut()
            .filter(|_| division.pair.is_none() && !has_decided)
            .for_each(|child| child.fork = None);
        Ok((
            MedoidStep::Divide(Packed(fork.proposal), division).into(),
            children,
        ))
    }
}
