//! The maximal cliques that have been met, which are the rows of the linear program.

use planted_model::Graph;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::graphs::maximal::maximal;

/// Vertices have *slots* from 1, in the order in which they were met. Slot 0 is that of μ.
pub(super) struct Pool {
    /// The ascending slots of each clique.
    cliques: Vec<Vec<u32>>,
    known: FxHashSet<Vec<u32>>,
    vertices: Vec<u32>,
    slots: FxHashMap<u32, u32>,
}

impl Pool {
    pub(super) fn new() -> Self {
        Self {
            cliques: Vec::new(),
            known: FxHashSet::default(),
            vertices: vec![u32::MAX],
            slots: FxHashMap::default(),
        }
    }

    /// Adds a maximal clique around the non-empty `clique`, and returns whether it is new.
    pub(super) fn add(&mut self, graph: &Graph, clique: &[usize]) -> bool {
        let clique = maximal(graph, clique, |v| graph.degree(v));
        if self.known.contains(&clique) {
            return false;
        }
        let slot = |&v: &u32| {
            *self.slots.entry(v).or_insert_with(|| {
                self.vertices.push(v);
                self.vertices.len() as u32 - 1
            })
        };
        let mut slots = Vec::from_iter(clique.iter().map(slot));
        slots.sort_unstable();
        self.cliques.push(slots);
        self.known.insert(clique)
    }

    pub(super) fn cliques(&self) -> &[Vec<u32>] {
        &self.cliques
    }

    pub(super) fn slot_count(&self) -> usize {
        self.vertices.len()
    }

    /// The slot of a vertex, if some clique has it.
    pub(super) fn slot(&self, v: usize) -> Option<u32> {
        self.slots.get(&(v as u32)).copied()
    }

    pub(super) fn vertex(&self, slot: u32) -> usize {
        self.vertices[slot as usize] as usize
    }

    /// Whether the clique of this `index` has all the `slots`.
    pub(super) fn holds(&self, index: usize, slots: &[u32]) -> bool {
        let clique = &self.cliques[index];
        slots.iter().all(|slot| clique.binary_search(slot).is_ok())
    }
}
