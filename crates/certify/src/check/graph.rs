//! The combinatorial steps for cliques and disjoint cliques.

use std::borrow::Cow;
use std::sync::Arc;

use planted_model::{Graph, bits};

use super::graph_tools::{colour_classes, core, remove_strangers, set_of, subgraph};
use super::machine::{Outcome, Subproblem};
use super::{Form, MAX_ORDER, Rejection, Spectral, Step, require};

/// Beyond a few copies of the input, waiting subproblems may hold this many 32-bit numbers.
pub(super) const SPARE_ROOM: usize = 1 << 26;

/// Cover as many candidates as possible with a number of disjoint cliques, which may be empty.
///
/// The subproblem is worth `taken` plus `weight` times the vertices so covered. A clique that has
/// members already is *begun*, and can only grow by the candidates that are joined to them.
#[derive(Clone)]
pub struct CliqueNode<'a> {
    graph: Arc<Cow<'a, Graph>>,
    /// Ascending, like every list of vertices here.
    candidates: Vec<u32>,
    /// The cliques that can take any candidate.
    fresh: usize,
    /// For each begun clique, the candidates that it can take.
    begun: Vec<Vec<u32>>,
    taken: usize,
    weight: usize,
    /// How many more numbers the subproblems that wait for this one may hold.
    room: usize,
}

impl Subproblem for CliqueNode<'_> {
    fn apply(self, step: &Step) -> Result<Outcome<Self>, Rejection> {
        let children = match step {
            Step::Trivial => return Ok(Outcome::closed(self.worth(usize::MAX) as f64)),
            Step::Colouring => return Ok(Outcome::closed(self.colouring_bound() as f64)),
            Step::Spectral(multipliers) => return self.spectral(multipliers).map(Outcome::closed),
            Step::Branch(vertex) => self.branch(*vertex),
            Step::Reduce(floor) => self.reduce(*floor as usize),
            Step::Order(order) => self.order(order).map(|child| vec![child]),
            Step::Take(vertices) => self.take(vertices).map(|child| vec![child]),
            Step::Cover(vertices) => self.cover(vertices).map(|child| vec![child]),
            _ => return Err(Rejection::Invalid("a step is not for cliques")),
        };
        let children = children.ok_or(Rejection::Invalid(
            "a step does not fit the candidates, or nests too deeply",
        ))?;
        Ok(Outcome::Max(0.0, children))
    }
}

impl<'a> CliqueNode<'a> {
    /// The whole problem of `k` cliques in `graph`. With fewer than `k` vertices, it is worth 0.
    pub fn root(graph: Cow<'a, Graph>, k: usize) -> Self {
        let order = if k <= graph.order() { graph.order() } else { 0 };
        Self {
            candidates: (0..order as u32).collect(),
            fresh: k.min(order),
            room: SPARE_ROOM + 4 * stored_size(&graph),
            graph: Arc::new(graph),
            begun: Vec::new(),
            taken: 0,
            weight: 1,
        }
    }

    /// The vertices that are neither covered nor given up, ascending.
    pub fn candidates(&self) -> &[u32] {
        &self.candidates
    }

    /// How many cliques can still take a vertex.
    fn count(&self) -> usize {
        self.fresh + self.begun.len()
    }

    /// What the subproblem is worth if `covered` candidates are covered.
    pub fn worth(&self, covered: usize) -> usize {
        self.taken + self.weight * covered.min(self.candidates.len())
    }

    /// The bound of the `Colouring` step: a clique has at most one vertex of each class.
    pub fn colouring_bound(&self) -> usize {
        let mut covered = 0;
        colour_classes(&self.graph, &self.candidates, |class| {
            let meets = |list: &&Vec<u32>| class.iter().any(|v| list.binary_search(v).is_ok());
            let cliques = self.fresh + self.begun.iter().filter(meets).count();
            covered += class.len().min(cliques);
        });
        self.worth(covered)
    }

    /// The bound of the `Spectral` step, which takes every clique for a fresh one.
    fn spectral(&self, multipliers: &Spectral) -> Result<f64, Rejection> {
        require(
            self.candidates.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        let items: Vec<_> = self.candidates.iter().map(|&v| v as usize).collect();
        let covered =
            Form::cliques(&self.graph.induced(&items), self.count()).prove(multipliers)?;
        Ok(self.worth(covered as usize) as f64)
    }

    /// The `Branch` step: `vertex` joins one of the begun cliques, or a fresh one, or none. A lone
    /// clique stays fresh, since the candidates shrink to those that it can take.
    pub fn branch(mut self, vertex: u32) -> Option<Vec<Self>> {
        self.candidates
            .remove(self.candidates.binary_search(&vertex).ok()?);
        let size =
            self.candidates.len() + self.begun.iter().map(|list| 6 + list.len()).sum::<usize>();
        let room = self.room.checked_sub((self.begun.len() + 1) * size)?;
        if self.fresh == 1 && self.begun.is_empty() {
            let with = self.relaxed(self.joined(vertex, &self.candidates), 1, 1);
            return Some(vec![Self { room, ..with }, self]);
        }
        let mut admitting = Vec::new();
        for (clique, list) in self.begun.iter_mut().enumerate() {
            if let Ok(place) = list.binary_search(&vertex) {
                list.remove(place);
                admitting.push(clique);
            }
        }
        let mut children = Vec::with_capacity(admitting.len() + 2);
        for clique in admitting {
            let mut begun = self.begun.clone();
            begun[clique] = self.joined(vertex, &begun[clique]);
            children.push(self.with_one_more(self.fresh, begun));
        }
        if self.fresh > 0 {
            let mut begun = self.begun.clone();
            begun.push(self.joined(vertex, &self.candidates));
            children.push(self.with_one_more(self.fresh - 1, begun));
        }
        children.iter_mut().for_each(|child| child.room = room);
        children.push(self);
        Some(children)
    }

    /// The neighbours of `vertex` in `list`.
    fn joined(&self, vertex: u32, list: &[u32]) -> Vec<u32> {
        let Some(adjacency) = self.graph.as_bits() else {
            let neighbours = self.graph.neighbors(vertex as usize).map(|u| u as u32);
            return neighbours
                .filter(|u| list.binary_search(u).is_ok())
                .collect();
        };
        // Writing every vertex and advancing past the joined ones leaves no jump to mispredict.
        let (mut joined, mut count) = (list.to_vec(), 0);
        let row = adjacency.row(vertex as usize);
        for &u in list {
            joined[count] = u;
            count += (row[u as usize / 64] >> (u % 64) & 1) as usize;
        }
        joined.truncate(count);
        joined
    }

    /// The child that has covered one more vertex.
    fn with_one_more(&self, fresh: usize, begun: Vec<Vec<u32>>) -> Self {
        let candidates = if fresh > 0 {
            self.candidates.clone()
        } else {
            let mut union = begun.concat();
            union.sort();
            union.dedup();
            union
        };
        Self {
            begun,
            ..self.relaxed(candidates, fresh, 1)
        }
    }

    /// `fresh` cliques in `candidates`, after `covered` more vertices.
    fn relaxed(&self, candidates: Vec<u32>, fresh: usize, covered: usize) -> Self {
        Self {
            graph: Arc::clone(&self.graph),
            candidates,
            fresh,
            begun: Vec::new(),
            taken: self.taken + self.weight * covered,
            weight: self.weight,
            room: self.room,
        }
    }

    /// The `Reduce` step: either some clique covers at most `floor` candidates, or each covers
    /// more, and then its members have `floor` neighbours each inside it.
    fn reduce(self, floor: usize) -> Option<Vec<Self>> {
        let floor = floor.min(self.candidates.len());
        let core = core(&self.graph, &self.candidates, floor);
        let others = self.count().saturating_sub(1);
        let rest = if others > 0 {
            self.candidates.clone()
        } else {
            Vec::new()
        };
        let room = self.room.checked_sub(core.len())?;
        let smaller = Self {
            room,
            ..self.relaxed(rest, others, floor)
        };
        Some(vec![smaller, self.relaxed(core, self.count(), 0)])
    }

    /// The `Order` step: the candidates, each listed once, are numbered from 0 as listed.
    fn order(self, order: &[u32]) -> Option<Self> {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        let graph = (sorted == self.candidates).then(|| subgraph(&self.graph, order))?;
        Some(Self {
            room: self.room.checked_sub(stored_size(&graph))?,
            graph: Arc::new(Cow::Owned(graph)),
            ..self.relaxed((0..order.len() as u32).collect(), self.count(), 0)
        })
    }

    /// The `Take` step, for one clique. If no two of a vertex's non-neighbours are joined, the
    /// clique has at most one of them, and can trade it for the vertex.
    fn take(self, vertices: &[u32]) -> Option<Self> {
        let mut alive = set_of(&self.graph, &self.candidates);
        for v in vertices.iter().map(|&v| v as usize) {
            let others =
                (v < self.graph.order()).then(|| remove_strangers(&self.graph, v, &mut alive))?;
            let joined = |&u: &usize| others.iter().any(|&w| self.graph.has_edge(u, w));
            if !others.contains(&v) || others.iter().any(joined) {
                return None;
            }
        }
        let rest = bits::ones(&alive).map(|v| v as u32).collect();
        (self.count() == 1).then(|| self.relaxed(rest, 1, vertices.len()))
    }

    /// The `Cover` step: the `vertices` count as covered, and outside them no clique is larger
    /// than the largest.
    fn cover(self, vertices: &[u32]) -> Option<Self> {
        if !vertices.is_sorted() {
            return None;
        }
        let mut rest = self.candidates.clone();
        rest.retain(|v| vertices.binary_search(v).is_err());
        let covered = self.candidates.len() - rest.len();
        Some(Self {
            weight: self.weight * self.count(),
            ..self.relaxed(rest, 1, covered)
        })
    }
}

/// About how many 32-bit numbers `graph` takes.
fn stored_size(graph: &Graph) -> usize {
    match graph.as_bits() {
        Some(adjacency) => 2 * adjacency.rows() * adjacency.words_per_row(),
        None => 2 * (graph.order() + graph.edge_count()),
    }
}
