//! The rules for communities. A subproblem is a problem of the same kind, on merged items.

mod stars;

use planted_model::{Communities, Grid, Interval, components};
use rayon::prelude::*;

use super::parts::parts;
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem};
use crate::steps::{CommunityStep, Stars, Step};

/// The partitions of some items. Each scores `constant`, plus aᵢⱼ − pᵢqⱼ − pⱼqᵢ for each pair in a group.
#[derive(Clone, Debug)]
pub struct CommunityNode {
    /// The a that are not 0, each once and with its larger end first, ascending.
    edges: Vec<([u32; 2], Interval)>,
    masses: Vec<[Interval; 2]>,
    /// Likewise the pairs that share no group. One with equal ends leaves no answer.
    apart: Vec<[u32; 2]>,
    constant: Interval,
    grid: Grid,
}

fn descending([i, j]: [usize; 2]) -> [u32; 2] {
    [i.max(j) as u32, i.min(j) as u32]
}

fn chance([p, q]: [Interval; 2], other: [Interval; 2]) -> Interval {
    p * other[1] + q * other[0]
}

impl CommunityNode {
    /// All the answers. The items are the sets that links join, in the order of their first members.
    pub fn root(posed: &Communities) -> Self {
        let mut edges = Vec::new();
        posed.visit_edges(|i, j, weight| edges.push((descending([i, j]), Interval::of(weight))));
        let apart = posed.apart.iter().copied().map(descending).collect();
        let unlinked = Self {
            edges,
            masses: posed.masses.clone(),
            apart,
            constant: posed.constant,
            grid: posed.grid,
        };
        unlinked.merge(posed.together.iter().copied()).0
    }

    /// The answers in which these `pairs` share their groups, and the new number of each item.
    pub fn merge(mut self, pairs: impl IntoIterator<Item = [usize; 2]>) -> (Self, Vec<usize>) {
        let new = components(self.order(), pairs);
        let renumbered = |pair: [u32; 2]| descending(pair.map(|item| new[item as usize]));
        let mut masses = vec![[Interval::ZERO; 2]; new.iter().max().map_or(0, |last| last + 1)];
        for (&item, &[p, q]) in new.iter().zip(&self.masses) {
            self.constant += -chance([p, q], masses[item]);
            masses[item] = [masses[item][0] + p, masses[item][1] + q];
        }
        self.edges.retain_mut(|(pair, weight)| {
            *pair = renumbered(*pair);
            self.constant += if pair[0] == pair[1] {
                *weight
            } else {
                Interval::ZERO
            };
            pair[0] != pair[1]
        });
        // A stable sort adds up a pair's terms in one order on any number of threads.
        self.edges.par_sort_by_key(|edge| edge.0);
        self.edges.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 {
                later.1
            } else {
                Interval::ZERO
            };
            later.0 == first.0
        });
        self.apart
            .iter_mut()
            .for_each(|pair| *pair = renumbered(*pair));
        self.apart.sort_unstable();
        self.apart.dedup();
        (Self { masses, ..self }, new)
    }

    /// The number of items.
    pub fn order(&self) -> usize {
        self.masses.len()
    }

    /// The a that are not 0, each after its larger and its smaller item, ascending.
    pub fn edges(&self) -> &[([u32; 2], Interval)] {
        &self.edges
    }

    /// p and q for each item.
    pub fn masses(&self) -> &[[Interval; 2]] {
        &self.masses
    }

    /// The pairs that share no group, with the larger item first, ascending.
    pub fn apart(&self) -> &[[u32; 2]] {
        &self.apart
    }

    /// The score of the answer in which every item is alone.
    pub fn constant(&self) -> Interval {
        self.constant
    }

    /// The edges whose pairs may share a group, and may gain by it. No other pair does, as no mass is negative.
    pub fn attractions(&self) -> impl Iterator<Item = [usize; 2]> {
        let attracts = |&&([i, j], weight): &&([u32; 2], Interval)| {
            let gain = weight - chance(self.masses[i as usize], self.masses[j as usize]);
            gain.high() > 0.0 && self.apart.binary_search(&[i, j]).is_err()
        };
        self.edges
            .iter()
            .filter(attracts)
            .map(|edge| edge.0.map(|item| item as usize))
    }

    /// The answers in which two items are apart, or those in which they are not.
    pub fn linked(mut self, pair @ [i, j]: [usize; 2], is_apart: bool) -> Result<Self, Rejection> {
        require(
            i != j && i.max(j) < self.order(),
            "a link does not name two items",
        )?;
        if !is_apart {
            return Ok(self.merge([pair]).0);
        } else if let Err(place) = self.apart.binary_search(&descending(pair)) {
            self.apart.insert(place, descending(pair));
        }
        Ok(self)
    }

    /// For each item, at least Σ |wᵢⱼ| over all the others; infinite if it must be apart from one.
    pub fn stakes(&self) -> Vec<Interval> {
        let totals = [0, 1].map(|side| self.masses.iter().map(|mass| mass[side]).sum::<Interval>());
        let others = |&[p, q]: &[Interval; 2]| chance([p, q], [totals[0] - p, totals[1] - q]);
        let mut stakes = Vec::from_iter(self.masses.iter().map(others));
        for &(pair, weight) in &self.edges {
            pair.iter()
                .for_each(|&item| stakes[item as usize] += weight.abs());
        }
        (self.apart.iter().flatten())
            .for_each(|&item| stakes[item as usize] = Interval::of(f64::INFINITY));
        stakes
    }

    /// An item loses nothing by moving to another's group if their edge is half its stake: it gains
    /// that edge, and loses at most the rest. The items that are joined stay where they are.
    pub fn absorb(self, moves: &[[u32; 2]]) -> Result<(Self, Vec<usize>), Rejection> {
        let (stakes, mut has_moved) = (self.stakes(), vec![false; self.order()]);
        for &[item, host] in moves {
            let place =
                (self.edges).binary_search_by_key(&[item.max(host), item.min(host)], |edge| edge.0);
            let weight = self.edges
                [place.or(Err(Rejection::Invalid("an item is absorbed along no edge")))?]
            .1;
            require(
                (weight + weight).low() >= stakes[item as usize].high(),
                "an absorbed item may lose by it",
            )?;
            require(
                !std::mem::replace(&mut has_moved[item as usize], true),
                "an item is absorbed twice",
            )?;
        }
        require(
            moves.iter().all(|it| !has_moved[it[1] as usize]),
            "an absorbed item absorbs another",
        )?;
        Ok(self.merge(moves.iter().map(|pair| pair.map(|item| item as usize))))
    }

    /// If no pair across two parts attracts, dividing every group along the parts loses nothing.
    /// Gives a node with the constant alone, and then each part of several items, with those.
    pub fn split(&self, labels: &[u32]) -> Result<Vec<(Self, Vec<u32>)>, Rejection> {
        let mut parts = parts(labels, 0..self.order() as u32)?;
        let is_sound = self.attractions().all(|[i, j]| labels[i] == labels[j]) && !self.is_empty();
        require(
            is_sound,
            "a split divides items that attract each other, or has no answer to divide",
        )?;
        parts.retain(|part| part.len() > 1);
        parts.insert(0, Vec::new());
        let (mut places, mut children) = (vec![(0, 0); self.order()], Vec::new());
        for (index, part) in parts.into_iter().enumerate() {
            (0..)
                .zip(&part)
                .for_each(|(place, &item)| places[item as usize] = (index, place));
            let masses = part
                .iter()
                .map(|&item| self.masses[item as usize])
                .collect();
            let constant = if index == 0 {
                self.constant
            } else {
                Interval::ZERO
            };
            children.push((
                Self {
                    edges: Vec::new(),
                    masses,
                    apart: Vec::new(),
                    constant,
                    grid: self.grid,
                },
                part,
            ));
        }
        let within = |pair: [u32; 2]| {
            let [(part, i), (other, j)] = pair.map(|item| places[item as usize]);
            (part == other && part > 0).then_some((part, [i, j]))
        };
        for &(pair, weight) in &self.edges {
            if let Some((part, pair)) = within(pair) {
                children[part].0.edges.push((pair, weight));
            }
        }
        for (part, pair) in self.apart.iter().filter_map(|&pair| within(pair)) {
            children[part].0.apart.push(pair);
        }
        Ok(children)
    }

    fn is_empty(&self) -> bool {
        self.apart.iter().any(|[i, j]| i == j)
    }

    /// Every score is on it.
    pub fn grid(&self) -> Grid {
        self.grid
    }
}

impl<'a> Subproblem<'a> for CommunityNode {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(match step {
            Step::Trivial => Outcome::closed(self.prove_within(&Stars::default(), meter)?),
            &Step::Link(i, j) => {
                let pair = [i as usize, j as usize];
                Outcome::children(vec![
                    self.clone().linked(pair, false)?,
                    self.linked(pair, true)?,
                ])
            }
            Step::Split(labels) => {
                let charge = meter.hold(self.bytes() + 200 * labels.len(), ())?;
                let children = self.split(labels)?.into_iter();
                Outcome::Sum(Box::new(children.map(move |child| (&charge, child.0).1)))
            }
            Step::Communities(step) => match &**step {
                CommunityStep::Stars(stars) => Outcome::closed(self.prove_within(stars, meter)?),
                CommunityStep::Absorb(moves) => Outcome::children(vec![self.absorb(moves)?.0]),
            },
            _ => return Err(Rejection::Invalid("a step is not for communities")),
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.edges) + size_of_val(&*self.masses) + size_of_val(&*self.apart)
    }
}
