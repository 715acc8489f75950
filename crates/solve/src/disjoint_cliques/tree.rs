//! Branch and price: a clique of the pool is one of the answer's, or none of those lies within it.
//!
//! The first tree is the root alone, and proves what the linear program does. Each later one aims
//! one lower than the bound, so a run that is cut short keeps the last.

use planted_certify::Step;
use planted_model::{Graph, Groups};

use super::pool::Pool;
use super::pricing::{Priced, Pricing, Progress};
use super::program::{Prices, Program, Subproblem};
use crate::engine::graphs::covering::Point;
use crate::engine::proof::{Record, Transcript};

/// A program is looked at after every so many iterations, and given up after the second number.
const ITERATIONS: [usize; 2] = [40, 1500];
/// The root looks for new cliques after this many iterations, and whenever they have doubled.
const GROWING: usize = 80;
/// A program is solved when its optimum is known to within this.
const SOLVED: f64 = 0.02;
/// The most vertices that the checker's open subproblems may list.
const MAX_LISTED: usize = 1 << 26;

pub(super) enum Event {
    /// At most k disjoint cliques, which may be a better answer.
    Rounded(Groups),
    Proved(usize, Record),
    /// The graph is too large to go on.
    Stuck,
}

pub(super) struct Tree<'a> {
    graph: &'a Graph,
    k: usize,
    pub pool: Pool,
    /// The root, as it was last solved.
    pub root: Subproblem,
    /// The bound that is being proved, once the root has branched or is being priced.
    target: usize,
    pending: Vec<Subproblem>,
    program: Option<Program>,
    pricing: Option<Pricing>,
    transcript: Transcript,
    keep_proof: bool,
}

impl<'a> Tree<'a> {
    /// Starts from the cliques of an `answer`.
    pub(super) fn new(graph: &'a Graph, answer: &Groups, keep_proof: bool) -> Self {
        let mut pool = Pool::new();
        answer.iter().for_each(|clique| _ = pool.add(graph, clique));
        let smallest = answer.iter().map(Vec::len).min().unwrap_or(0);
        let start = Point {
            y: vec![smallest as f64],
            x: vec![1.0; pool.cliques().len()],
        };
        Self {
            graph,
            k: answer.len(),
            pool,
            root: Subproblem {
                packed: Vec::new(),
                barred: Vec::new(),
                start,
            },
            target: 0,
            pending: Vec::new(),
            program: None,
            pricing: None,
            transcript: Transcript::new(keep_proof),
            keep_proof,
        }
    }

    /// Does a little towards a bound from `value` to under `bound`, and returns the work.
    pub(super) fn advance(
        &mut self,
        value: usize,
        bound: usize,
        go_on: impl Fn() -> bool,
    ) -> (u64, Option<Event>) {
        if self.target >= bound {
            // Another method has got there first.
            (self.target, self.program, self.pricing) = (0, None, None);
            (self.pending, self.transcript) = (Vec::new(), Transcript::new(self.keep_proof));
        }
        let Some(mut program) = self.program.take() else {
            let subproblem = self.pending.pop().unwrap_or_else(|| self.root.clone());
            let program = self
                .program
                .insert(Program::new(&self.pool, subproblem, self.k));
            return (10 * program.covering.work(), None);
        };
        if let Some(pricing) = self.pricing.take() {
            return self.price(pricing, program);
        }
        program.covering.run(ITERATIONS[0]);
        let mut work = (ITERATIONS[0] as u64 + 10) * program.covering.work();
        let ([least, most], prices) = (program.range(), program.prices());
        let is_root = program.subproblem.packed.is_empty() && program.subproblem.barred.is_empty();
        let is_solved = most - least < SOLVED || program.covering.iterations() >= ITERATIONS[1];
        if is_root {
            let is_settled = is_solved || prices.bound <= value.max(least as usize);
            self.target = if is_settled {
                prices.bound.clamp(value, bound - 1)
            } else {
                value
            };
            self.root = program.resumed();
            let iterations = program.covering.iterations();
            if is_settled
                || (iterations.is_multiple_of(GROWING) && (iterations / GROWING).is_power_of_two())
            {
                let known = self.pool.cliques().len();
                work += self.grow_pool(&program, &prices, go_on);
                if self.pool.cliques().len() > known {
                    return (work, Some(Event::Rounded(program.rounded(&self.pool))));
                }
            }
        }
        if program.k == 0 && program.covered <= self.target {
            self.transcript.push(Step::Trivial);
            return (work, self.close());
        }
        let rounded = Event::Rounded(program.rounded(&self.pool));
        // If the packed cliques alone beat the target, they meet the bound and end the run.
        let must_branch = program.covered <= self.target
            && (is_solved || (!is_root && least >= (self.target + 1) as f64));
        let goes_on = if prices.bound <= self.target {
            work += self.pricing_work();
            let priced = Priced::new(self.graph, &self.pool, &program, &prices);
            self.pricing = priced
                .and_then(|priced| Pricing::new(priced, &program, self.target, self.keep_proof));
            self.program = Some(program);
            self.pricing.is_some()
        } else if must_branch {
            self.branch(&program)
        } else {
            self.program = Some(program);
            true
        };
        (work, Some(if goes_on { rounded } else { Event::Stuck }))
    }

    /// Adds the greedy cliques that are heavier than any of the pool, and returns the work.
    fn grow_pool(&mut self, program: &Program, prices: &Prices, go_on: impl Fn() -> bool) -> u64 {
        let priced = Priced::new(self.graph, &self.pool, program, prices);
        let grow = |priced: Priced| {
            priced.grow(self.graph, &mut self.pool, prices.heaviest, self.k, go_on)
        };
        priced.map_or(0, grow) + self.pricing_work()
    }

    fn price(&mut self, mut pricing: Pricing, program: Program) -> (u64, Option<Event>) {
        let (work, progress) =
            pricing.advance(self.graph, &mut self.pool, &program.subproblem.barred);
        match progress {
            Progress::Searching => (self.pricing, self.program) = (Some(pricing), Some(program)),
            Progress::Refuted => self.pending.push(program.resumed()),
            Progress::Proved => {
                self.transcript.append(pricing.into_proof());
                return (work, self.close());
            }
        }
        (work, None)
    }

    /// The work of weighing, reducing and ordering the graph.
    fn pricing_work(&self) -> u64 {
        (30 * self.graph.order() + 30 * self.graph.edge_count()) as u64
    }

    /// Ends a leaf, and with the last one the tree.
    fn close(&mut self) -> Option<Event> {
        self.pending.is_empty().then(|| {
            let proof =
                std::mem::replace(&mut self.transcript, Transcript::new(self.keep_proof)).finish();
            Event::Proved(self.target, proof)
        })
    }

    /// Returns whether it could.
    fn branch(&mut self, program: &Program) -> bool {
        let has_room = (self.pending.len() + 2) * self.graph.order() <= MAX_LISTED;
        let Some(index) = program.most_doubtful().filter(|_| has_room) else {
            return false;
        };
        let left = self.pool.cliques()[index]
            .iter()
            .filter(|&&slot| !program.is_covered[slot as usize]);
        let mut clique = Vec::from_iter(left.map(|&slot| self.pool.vertex(slot) as u32));
        clique.sort_unstable();
        self.transcript.push(Step::Pack(clique.into()));
        let (mut with, mut without) = (program.resumed(), program.resumed());
        with.packed.push(index);
        without.barred.push(index);
        self.pending.extend([without, with]);
        true
    }
}
