//! A fractional cover of the vertices by cliques, which bounds every independent set.

use planted_certify::Step;
use planted_certify::check::CliqueCover;
use planted_model::Graph;

use crate::engine::graphs::covering::{Covering, Point, Rows};
use crate::engine::graphs::maximal::maximal;

/// About how many cliques are grown in all, and at least how many from each vertex.
const GROWN: [usize; 2] = [2_000_000, 3];
/// The work of one call.
const QUANTUM: u64 = 2_000_000;
/// A bound is taken after so many iterations, and then whenever they have doubled.
const FIRST_ITERATIONS: usize = 16;
/// The program counts as solved when doubling the iterations gains less than this share of a
/// vertex, or of the gap if that is more.
const LEAST_GAIN: f64 = 0.002;

pub(super) struct Cover<'a> {
    graph: &'a Graph,
    cliques: Vec<Vec<u32>>,
    /// The vertices that cliques have been grown from.
    grown: usize,
    program: Option<Covering>,
    /// The program's unit, in the graph's.
    mean_weight: f64,
    next_bound: usize,
    last_value: f64,
    is_solved: bool,
}

impl<'a> Cover<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            cliques: Vec::new(),
            grown: 0,
            program: None,
            mean_weight: graph.weight_of(0..graph.order()) as f64 / graph.order() as f64,
            next_bound: FIRST_ITERATIONS,
            last_value: f64::INFINITY,
            is_solved: false,
        }
    }

    /// About the memory that its cliques and its program take.
    pub(super) fn bytes(graph: &Graph) -> usize {
        150 * (2 * graph.edge_count()).min(GROWN[0].max(GROWN[1] * graph.order()))
    }

    /// Does a little, and returns the work and now and then a proof. `None` once it is solved as
    /// closely as matters beside an answer of the weight `floor`.
    pub(super) fn advance(&mut self, floor: u64) -> Option<(u64, Option<Step>)> {
        if self.is_solved {
            return None;
        }
        let Some(program) = &mut self.program else {
            return Some((self.grow(), None));
        };
        let iterations = (1 + QUANTUM / program.work()) as usize;
        let iterations = iterations.min(self.next_bound - program.iterations());
        program.run(iterations);
        let work = iterations as u64 * program.work();
        if program.iterations() < self.next_bound {
            return Some((work, None));
        }
        let value = program.value();
        let gap = value - floor as f64 / self.mean_weight;
        self.is_solved = (self.last_value - value).abs() < LEAST_GAIN * gap.max(1.0);
        (self.last_value, self.next_bound) = (value, 2 * self.next_bound);
        // As fine as 64 bits allow for a share that is as large as all the weights.
        let total = self.graph.weight_of(0..self.graph.order());
        let denominator = (u64::MAX / 4 / total).min(1 << 24) as u32;
        let share = |y: &f64| (y * self.mean_weight * f64::from(denominator)).ceil() as u64;
        let shares = self.cliques.iter().zip(program.point().y.iter().map(share));
        let cliques = shares.filter(|(_, share)| *share > 0);
        let cover = CliqueCover {
            denominator,
            cliques: cliques
                .map(|(clique, share)| (clique.clone(), share))
                .collect(),
        };
        Some((work, Some(Step::CliqueCover(cover.into()))))
    }

    /// Grows cliques from some more edges, and poses the program after the last. The two ends of
    /// an edge prefer opposite vertices, which finds both triangles at an edge of a mesh.
    fn grow(&mut self) -> u64 {
        let (graph, mut work) = (self.graph, 0);
        let each = (GROWN[0] / graph.order()).max(GROWN[1]);
        while self.grown < graph.order() && work < QUANTUM {
            let (v, degree) = (self.grown, graph.degree(self.grown));
            for u in graph.neighbors(v).step_by(degree.div_ceil(each).max(1)) {
                self.cliques
                    .push(maximal(graph, &[v, u], |x| if u < v { x } else { !x }));
                work += 100 + 30 * degree.min(graph.degree(u)) as u64;
            }
            self.grown += 1;
        }
        if self.grown == graph.order() {
            self.program = Some(self.pose());
        }
        work
    }

    fn pose(&mut self) -> Covering {
        self.cliques.sort_unstable();
        self.cliques.dedup();
        let (order, count) = (self.graph.order(), self.cliques.len());
        let mut memberships = vec![Vec::new(); order];
        for (column, clique) in (0..).zip(&self.cliques) {
            clique
                .iter()
                .for_each(|&v| memberships[v as usize].push(column));
        }
        let mut rows = Rows::default();
        for (v, columns) in memberships.into_iter().enumerate() {
            rows.push(columns, self.graph.weight(v) as f64 / self.mean_weight);
        }
        let start = Point {
            y: vec![0.0; count],
            x: vec![0.0; order],
        };
        Covering::new(rows, vec![1.0; count], vec![f64::INFINITY; count], start)
    }
}
