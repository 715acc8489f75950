//! A sparse symmetric matrix of similarities: a graph with weighted edges.

use std::iter::zip;

use rayon::prelude::*;

use crate::{Graph, ProblemError, limits};

/// The similarities that are not 0, row by row. Those on the diagonal are loops.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    starts: Vec<usize>,
    columns: Vec<u32>,
    weights: Vec<f64>,
}

impl Network {
    /// The network on `order` items with these edges, each given in one direction only. The
    /// weights of a repeated edge add up.
    pub fn from_edges(
        order: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64), IntoIter: Clone>,
    ) -> Result<Self, ProblemError> {
        ProblemError::check_size("vertices", order, limits::VERTICES)?;
        let (edges, mut cursors) = (edges.into_iter(), vec![0; order + 1]);
        for (i, j, _) in edges.clone() {
            ProblemError::check_edge((i, j), [order; 2])?;
            cursors[i + 1] += 1;
            cursors[j + 1] += usize::from(i != j);
        }
        (0..order).for_each(|i| cursors[i + 1] += cursors[i]);
        let (starts, mut entries) = (cursors.clone(), vec![(0, 0.0); cursors[order]]);
        for (i, j, weight) in edges {
            for [row, column] in [[i, j], [j, i]].into_iter().take(1 + usize::from(i != j)) {
                entries[cursors[row]] = (column as u32, weight);
                cursors[row] += 1;
            }
        }
        let mut rest = &mut entries[..];
        let row = |ends: &[usize]| rest.split_off_mut(..ends[1] - ends[0]);
        let mut rows = Vec::from_iter(starts.windows(2).filter_map(row));
        // A stable sort adds up an entry's repeats in the same order as its mirror image's.
        rows.par_iter_mut()
            .with_min_len(2000)
            .for_each(|row| row.sort_by_key(|entry| entry.0));
        let mut this = Self {
            starts: vec![0],
            columns: Vec::with_capacity(starts[order]),
            weights: Vec::with_capacity(starts[order]),
        };
        for row in rows {
            for repeats in row.chunk_by(|a, b| a.0 == b.0) {
                let weight: f64 = repeats.iter().map(|entry| entry.1).sum();
                if weight != 0.0 {
                    this.columns.push(repeats[0].0);
                    this.weights.push(weight);
                }
            }
            this.starts.push(this.columns.len());
        }
        Ok(this)
    }

    /// The number of items.
    pub fn order(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of entries that are not 0. An edge that is no loop has two.
    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    /// The entries of row `i` that are not 0, each after its column, by ascending column.
    #[inline]
    pub fn row(&self, i: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        let range = self.starts[i]..self.starts[i + 1];
        zip(&self.columns[range.clone()], &self.weights[range]).map(|(&j, &x)| (j as usize, x))
    }

    /// Each edge once, with its larger end first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        let up_to_diagonal = |i| {
            let entries = self.row(i).take_while(move |entry| entry.0 <= i);
            entries.map(move |(j, weight)| (i, j, weight))
        };
        (0..self.order()).flat_map(up_to_diagonal)
    }

    /// The similarity of two items.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> f64 {
        let (start, end) = (self.starts[i], self.starts[i + 1]);
        let place = self.columns[start..end].binary_search(&(j as u32));
        place.map_or(0.0, |place| self.weights[start + place])
    }

    /// The network among the ascending `items`, which are numbered anew.
    #[must_use]
    pub fn among(&self, items: &[u32]) -> Self {
        let mut places = vec![u32::MAX; self.order()];
        zip(0.., items).for_each(|(place, &item)| places[item as usize] = place);
        let mut this = Self {
            starts: vec![0],
            columns: Vec::new(),
            weights: Vec::new(),
        };
        for &item in items {
            for (j, weight) in self
                .row(item as usize)
                .filter(|entry| places[entry.0] != u32::MAX)
            {
                this.columns.push(places[j]);
                this.weights.push(weight);
            }
            this.starts.push(this.columns.len());
        }
        this
    }

    /// The connected component of each item, numbered from 0 in the order of their first items.
    pub fn components(&self) -> Vec<usize> {
        components(self.order(), self.edges().map(|(i, j, _)| [i, j]))
    }
}

impl From<&Graph> for Network {
    /// Every edge weighs 1.
    fn from(graph: &Graph) -> Self {
        let mut this = Self {
            starts: vec![0],
            columns: Vec::new(),
            weights: Vec::new(),
        };
        for v in 0..graph.order() {
            this.columns.extend(graph.neighbors(v).map(|u| u as u32));
            this.starts.push(this.columns.len());
        }
        this.weights.resize(this.columns.len(), 1.0);
        this
    }
}

/// The component of each of `order` items that `pairs` join, numbered in the order of first items.
pub fn components(order: usize, pairs: impl IntoIterator<Item = [usize; 2]>) -> Vec<usize> {
    // A parent always comes before its child.
    let mut parents = Vec::from_iter(0..order);
    for pair in pairs {
        let [a, b] = pair.map(|mut item| {
            while parents[item] != item {
                parents[item] = parents[parents[item]];
                item = parents[item];
            }
            item
        });
        parents[a.max(b)] = a.min(b);
    }
    let mut count = 0;
    for item in 0..order {
        let is_first = parents[item] == item;
        parents[item] = if is_first {
            count
        } else {
            parents[parents[item]]
        };
        count += usize::from(is_first);
    }
    parents
}
