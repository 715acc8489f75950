//! Finds the independent parts of each declared block.
//!
//! Where no matrix of the data links two sets of indices, X may be taken as zero between them, and Z
//! is. So each connected set is a block of its own, and a set of one is a nonnegative number. An
//! index that the data never mention is left at zero.

use crate::standard::{Entry, StandardForm};

/// A set of indices that the solver treats as one block.
#[derive(Default)]
pub(crate) struct Part {
    /// The declared block and the index in it of each member.
    pub members: Vec<(usize, usize)>,
    /// This part of C, in its own indices.
    pub c: Vec<Entry>,
    /// The rows that touch it, in ascending order, with their entries in its own indices.
    pub a: Vec<(usize, Vec<Entry>)>,
}

impl Part {
    /// The entries of all its matrices.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.c
            .iter()
            .chain(self.a.iter().flat_map(|(_, entries)| entries))
    }
}

/// The parts of a program, and its constraints in the solver's order.
pub(crate) struct Split {
    /// All the sets of one.
    pub scalars: Part,
    pub matrices: Vec<Part>,
    /// The constraint in each row, sparsest first: a row of the Schur matrix pairs its own
    /// constraint with the earlier ones, which is cheap if those are the sparser.
    pub constraints: Vec<usize>,
}

impl Split {
    pub(crate) fn new(form: &StandardForm) -> Self {
        let mut offsets = vec![0];
        for cone in &form.cones {
            offsets.push(offsets[offsets.len() - 1] + cone.order());
        }
        let total = offsets[form.cones.len()];
        let mut sets = petgraph::unionfind::UnionFind::<usize>::new(total);
        let (mut mentioned, mut linked) = (vec![false; total], vec![false; total]);
        for entry in form.c.iter().chain(form.a.iter().flatten()) {
            let (row, column) = (
                offsets[entry.block] + entry.row,
                offsets[entry.block] + entry.column,
            );
            mentioned[row] = true;
            if row != column {
                sets.union(row, column);
                (linked[row], linked[column]) = (true, true);
            }
        }

        let mut parts = vec![Part::default()];
        let mut part_of_set = vec![0; total];
        let mut homes = vec![(0, 0); total];
        for (block, cone) in form.cones.iter().enumerate() {
            for index in 0..cone.order() {
                let item = offsets[block] + index;
                let part = &mut part_of_set[sets.find_mut(item)];
                if linked[item] && *part == 0 {
                    *part = parts.len();
                    parts.push(Part::default());
                }
                if linked[item] || mentioned[item] {
                    homes[item] = (*part, parts[*part].members.len());
                    parts[*part].members.push((block, index));
                }
            }
        }

        let moved = |entry: &Entry| {
            let (part, row) = homes[offsets[entry.block] + entry.row];
            Entry {
                block: part,
                row,
                column: homes[offsets[entry.block] + entry.column].1,
                value: entry.value,
            }
        };
        for entry in form.c.iter().map(moved) {
            parts[entry.block].c.push(entry);
        }
        let mut constraints: Vec<usize> = (0..form.a.len())
            .filter(|&index| !form.a[index].is_empty())
            .collect();
        constraints.sort_by_key(|&index| form.a[index].len());
        for (row, &constraint) in constraints.iter().enumerate() {
            for entry in form.a[constraint].iter().map(moved) {
                let pieces = &mut parts[entry.block].a;
                match pieces.last_mut() {
                    Some((last, entries)) if *last == row => entries.push(entry),
                    _ => pieces.push((row, vec![entry])),
                }
            }
        }
        Self {
            scalars: parts.remove(0),
            matrices: parts,
            constraints,
        }
    }
}
