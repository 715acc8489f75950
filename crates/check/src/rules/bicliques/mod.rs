//! The rules for bicliques. Side 0 is the left and side 1 the right.

mod subgraph;

use std::rc::Rc;

use planted_model::{Bipartite, Groups, Interval, bits};

use super::bicliques::subgraph::Side;
use super::form::{Form, MAX_ORDER};
use crate::budget::{Held, Meter};
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem};
use crate::steps::{Spectral, Step};

/// Find the biclique with the most edges that has the taken vertices, any of the candidates, and
/// at least the minimum on each side. Everything on one side is joined to the other side's taken.
#[derive(Clone)]
pub(crate) struct Biclique<'a> {
    input: &'a Bipartite,
    /// A subgraph that holds the candidates.
    sides: Rc<Held<[Side; 2]>>,
    /// As bits in the subgraph's numbering.
    candidates: [Vec<u64>; 2],
    taken: [Vec<u32>; 2],
    minimum: [usize; 2],
    /// The bound need not hold for the answers that lie within one of these.
    listed: &'a [Groups],
}

/// For each side, how many of the other side's candidates each candidate is joined to.
type Degrees = [Vec<usize>; 2];

impl<'a> Subproblem<'a> for Biclique<'a> {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(match *step {
            Step::Trivial => Outcome::closed(self.trivial()),
            Step::Spectral(ref multipliers) => Outcome::closed(self.spectral(multipliers, meter)?),
            Step::Sides(left, right) => self.sides([left, right].map(|least| least as usize)),
            Step::Listed => Outcome::closed(self.listed()?),
            Step::Unique(ref multipliers) => Outcome::closed(self.unique(multipliers, meter)?),
            Step::Left(vertex) => Outcome::children(self.branch(0, vertex, meter)?),
            Step::Right(vertex) => Outcome::children(self.branch(1, vertex, meter)?),
            Step::Reduce(edges) => {
                let edges = edges.min(self.input.edge_count() as u64) as usize;
                Outcome::Max(
                    Interval::count(edges).high(),
                    Vec::from_iter(self.reduce(edges, meter)?),
                )
            }
            _ => return Err(Rejection::Invalid("a step is not for bicliques")),
        })
    }

    fn bytes(&self) -> usize {
        let own = |s: usize| 8 * self.candidates[s].len() + 4 * self.taken[s].len();
        own(0) + own(1)
    }
}

impl<'a> Biclique<'a> {
    /// The whole problem, with at least `minimum` vertices, and at least one, on each side.
    pub(crate) fn root(
        input: &'a Bipartite,
        minimum: [usize; 2],
        listed: &'a [Groups],
        meter: &Meter,
    ) -> Result<Self, Rejection> {
        let sides = Side::of_graph(input);
        Ok(Self {
            input,
            candidates: sides.each_ref().map(Side::everything),
            sides: Rc::new(meter.hold(sides.iter().map(Side::bytes).sum(), sides)?),
            taken: Default::default(),
            minimum: minimum.map(|least| least.max(1)),
            listed,
        })
    }

    /// Every answer is no larger than one of the shapes.
    fn trivial(&self) -> f64 {
        let edges = self
            .shapes(&self.degrees())
            .map(|[left, right]| left * right);
        Interval::count(edges.max().unwrap_or(0)).high()
    }

    /// Every answer is a biclique among the taken vertices and the candidates.
    fn spectral(&self, multipliers: &Spectral, meter: &Meter) -> Result<f64, Rejection> {
        self.form(&self.items(), meter)?.prove(multipliers)
    }

    /// If a listed answer has all these vertices, no other answer is left to bound.
    fn listed(&self) -> Result<f64, Rejection> {
        let items = self.items();
        let holds =
            |answer: &Groups| (0..2).all(|side| items[side].iter().all(|v| has(answer, side, v)));
        require(
            self.listed.iter().any(holds),
            "no listed answer holds the candidates",
        )?;
        Ok(f64::NEG_INFINITY)
    }

    /// The bicliques outside the first listed one are answers of the form other than that one.
    fn unique(&self, multipliers: &Spectral, meter: &Meter) -> Result<f64, Rejection> {
        let answer = (self.listed.first()).ok_or(Rejection::Invalid("no answer is listed"))?;
        let items = self.items();
        let form = self.form(&items, meter)?;
        let inside = (0..2).flat_map(|side| items[side].iter().map(move |v| has(answer, side, v)));
        let set = inside
            .enumerate()
            .filter_map(|(item, inside)| inside.then_some(item));
        form.prove_others(multipliers, &bits::set_of(form.order(), set))
    }

    /// The taken vertices and the candidates of each side, ascending.
    fn items(&self) -> [Vec<usize>; 2] {
        [0, 1].map(|side| {
            let candidates = bits::ones(&self.candidates[side]).map(|v| &self.sides[side].names[v]);
            let mut items =
                Vec::from_iter(candidates.chain(&self.taken[side]).map(|&v| v as usize));
            items.sort_unstable();
            items
        })
    }

    fn form(&self, [left, right]: &[Vec<usize>; 2], meter: &Meter) -> Result<Form, Rejection> {
        require(
            left.len() + right.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        meter.allow_matrix(left.len() + right.len(), 1)?;
        Ok(Form::biclique(&self.input.induced(left, right)))
    }

    /// An answer has the vertex, and then only its neighbours on the other side, or it does not.
    /// While nothing is taken there, an answer needs one of those neighbours, and so every vertex
    /// of this side must be joined to one.
    fn branch(mut self, side: usize, vertex: u32, meter: &Meter) -> Result<Vec<Self>, Rejection> {
        let number = self.sides[side].names.binary_search(&vertex).ok();
        let candidate = number.filter(|&v| bits::contains(&self.candidates[side], v));
        let v = candidate.ok_or(Rejection::Invalid("a branch is not on a candidate"))?;
        bits::remove(&mut self.candidates[side], v);

        let others = self.sides[side].reached([v], &self.candidates[1 - side]);
        let own = match self.taken[1 - side].is_empty() {
            true => self.sides[1 - side].reached(bits::ones(&others), &self.candidates[side]),
            false => self.candidates[side].clone(),
        };
        let mut with = Self {
            sides: Rc::clone(&self.sides),
            candidates: if side == 0 {
                [own, others]
            } else {
                [others, own]
            },
            taken: self.taken.clone(),
            ..self
        };
        with.taken[side].push(vertex);
        Ok(vec![with.compacted(meter)?, self])
    }

    /// An answer has the `least` vertices on some side, or else fewer on both.
    fn sides(self, least: [usize; 2]) -> Outcome<'a, Self> {
        let edges = least[0].saturating_sub(1) * least[1].saturating_sub(1);
        let child = |side: usize| {
            let mut child = self.clone();
            child.minimum[side] = least[side].max(self.minimum[side]);
            child
        };
        Outcome::Max(Interval::count(edges).high(), vec![child(0), child(1)])
    }

    /// An answer with more than `edges` edges fits a shape with more. If m is the most vertices
    /// that such a shape has on a side, each of them is joined to over `edges`/m on the other. And
    /// a candidate that is joined to all the other side only adds edges, so it can be taken.
    fn reduce(mut self, edges: usize, meter: &Meter) -> Result<Option<Self>, Rejection> {
        let (pass, mut work) = (self.sides[0].bytes() + self.sides[1].bytes(), 0.0);
        loop {
            work += pass as f64 / 16.0;
            meter.allow(work)?;
            let degrees = self.degrees();
            let larger = self
                .shapes(&degrees)
                .filter(|[left, right]| left * right > edges);
            let Some(most) = larger.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]) else {
                return Ok(None);
            };
            let (before, taken) = (self.candidates.clone(), [0, 1].map(|s| self.taken[s].len()));
            for side in 0..2 {
                let needed = (edges / most[side] + 1).max(self.minimum[1 - side]);
                for (v, &degree) in bits::ones(&before[side]).zip(&degrees[side]) {
                    let joined_to_all = degree == degrees[1 - side].len();
                    if joined_to_all {
                        self.taken[side].push(self.sides[side].names[v]);
                    }
                    if joined_to_all || degree + taken[1 - side] < needed {
                        bits::remove(&mut self.candidates[side], v);
                    }
                }
            }
            if self.candidates == before {
                return self.compacted(meter).map(Some);
            }
        }
    }

    fn degrees(&self) -> Degrees {
        [0, 1].map(|s| self.sides[s].degrees(&self.candidates[s], &self.candidates[1 - s]))
    }

    /// For each number of left vertices, the most right ones that the degrees allow, where both
    /// reach the minimum: i by j candidates need i of degree j on the left, and j of degree i.
    fn shapes(&self, degrees: &Degrees) -> impl Iterator<Item = [usize; 2]> + use<'_, 'a> {
        let at_least = |side: usize| {
            let mut counts = vec![0; degrees[1 - side].len() + 1];
            degrees[side].iter().for_each(|&degree| counts[degree] += 1);
            (1..counts.len())
                .rev()
                .for_each(|degree| counts[degree - 1] += counts[degree]);
            counts
        };
        let (left, right, mut j) = (at_least(0), at_least(1), degrees[1].len());
        (0..=degrees[0].len()).filter_map(move |i| {
            while left[j] < i || right[i] < j {
                j -= 1;
            }
            let shape = [self.taken[0].len() + i, self.taken[1].len() + j];
            (shape[0] >= self.minimum[0] && shape[1] >= self.minimum[1]).then_some(shape)
        })
    }

    /// The same subproblem, in a subgraph of its own if that makes long sets much shorter.
    fn compacted(mut self, meter: &Meter) -> Result<Self, Rejection> {
        let words = self.candidates[0].len() + self.candidates[1].len();
        if words > 16
            && bits::count(&self.candidates[0]) + bits::count(&self.candidates[1]) < 16 * words
        {
            let sides = Side::restricted(&self.sides, &self.candidates);
            self.candidates = sides.each_ref().map(Side::everything);
            self.sides = Rc::new(meter.hold(sides.iter().map(Side::bytes).sum(), sides)?);
        }
        Ok(self)
    }
}

fn has(answer: &Groups, side: usize, vertex: &usize) -> bool {
    answer
        .get(side)
        .is_some_and(|group| group.binary_search(vertex).is_ok())
}
