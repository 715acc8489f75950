//! The weights of a problem of communities, in plain numbers.

use planted_check::kernel::CommunityNode;

/// The weight of a pair that must be apart. No sum of other weights comes near it.
pub(super) const APART: f32 = -1e15;
/// In a map of items, one that is dropped.
pub const DROPPED: u32 = u32::MAX;

/// wᵢⱼ = aᵢⱼ − pᵢqⱼ − pⱼqᵢ, in a unit in which an average edge weighs 1.
#[derive(Clone, Debug)]
pub struct PairWeights {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
    /// p and q for each item.
    pub masses: Vec<[f64; 2]>,
    /// The score of a weight of 1.
    pub unit: f64,
}

impl From<&CommunityNode> for PairWeights {
    fn from(node: &CommunityNode) -> Self {
        let (edges, n) = (node.edges(), node.order());
        let total: f64 = edges.iter().map(|edge| edge.1.estimate().abs()).sum();
        let unit = Some(total / edges.len() as f64)
            .filter(|unit| unit.is_normal())
            .unwrap_or(1.0);
        let free = edges
            .iter()
            .filter(|edge| node.apart().binary_search(&edge.0).is_err());
        let all = free
            .map(|edge| (edge.0, (edge.1.estimate() / unit) as f32))
            .chain(node.apart().iter().map(|&pair| (pair, APART)));
        let mut starts = vec![0; n + 2];
        all.clone()
            .flat_map(|edge| edge.0)
            .for_each(|item| starts[item as usize + 2] += 1);
        (0..n).for_each(|item| starts[item + 2] += starts[item + 1]);
        let mut entries = vec![(0, 0.0); starts[n + 1]];
        for ([i, j], weight) in all {
            for (row, column) in [(i, j), (j, i)] {
                entries[starts[row as usize + 1]] = (column, weight);
                starts[row as usize + 1] += 1;
            }
        }
        starts.pop();
        let masses = node
            .masses()
            .iter()
            .map(|[p, q]| [p.estimate() / unit, q.estimate()])
            .collect();
        Self {
            starts,
            entries,
            masses,
            unit,
        }
    }
}

impl PairWeights {
    /// The number of items.
    pub fn order(&self) -> usize {
        self.masses.len()
    }

    /// The number of entries of all the rows.
    pub fn entries(&self) -> usize {
        self.entries.len()
    }

    /// The a of an item that are not 0, each after its other item.
    #[inline]
    pub fn row(&self, item: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[item]..self.starts[item + 1]]
    }

    /// pᵢqⱼ + pⱼqᵢ for two items or groups with these masses.
    #[inline]
    pub fn chance([p, q]: [f64; 2], other: [f64; 2]) -> f64 {
        p * other[1] + q * other[0]
    }

    /// The sum of the weights of the pairs that have the same label, which is below the order.
    pub fn within(&self, labels: &[u32]) -> f64 {
        let (mut totals, mut sum) = (vec![[0.0; 2]; self.order()], 0.0);
        for (item, &label) in labels.iter().enumerate() {
            let ([p, q], total) = (self.masses[item], &mut totals[label as usize]);
            let tie = |&(other, a): &(u32, f32)| {
                if labels[other as usize] == label {
                    f64::from(a)
                } else {
                    0.0
                }
            };
            sum += self.row(item).iter().map(tie).sum::<f64>() / 2.0 - Self::chance([p, q], *total);
            *total = [total[0] + p, total[1] + q];
        }
        sum
    }

    /// The weights between `count` new items, into which `new` merges the old ones or drops them.
    pub fn merged(&self, new: &[u32], count: usize) -> Self {
        // Each new item's members form a chain.
        let (mut first, mut next) = (vec![DROPPED; count], vec![DROPPED; new.len()]);
        for (item, &target) in new.iter().enumerate().rev().filter(|it| *it.1 != DROPPED) {
            next[item] = std::mem::replace(&mut first[target as usize], item as u32);
        }
        let mut merged = Self {
            starts: vec![0],
            entries: Vec::new(),
            masses: vec![[0.0; 2]; count],
            unit: self.unit,
        };
        let mut ties = Ties::new(count);
        for (own, (mut member, mass)) in (0..).zip(first.into_iter().zip(&mut merged.masses)) {
            while let Some(&[p, q]) = self.masses.get(member as usize) {
                *mass = [mass[0] + p, mass[1] + q];
                for &(other, a) in self.row(member as usize) {
                    if ![own, DROPPED].contains(&new[other as usize]) {
                        ties.add(new[other as usize], a);
                    }
                }
                member = next[member as usize];
            }
            merged.entries.extend(ties.drain());
            merged.starts.push(merged.entries.len());
        }
        merged
    }

    /// Takes this `share` of its size off each edge within a group of `labels`, and adds it to the others.
    pub fn tilt(&mut self, labels: &[u32], share: f32) {
        for (ends, &label) in self.starts.windows(2).zip(labels) {
            for (other, a) in self.entries[ends[0]..ends[1]]
                .iter_mut()
                .filter(|entry| entry.1 > APART)
            {
                *a += a.abs()
                    * if labels[*other as usize] == label {
                        -share
                    } else {
                        share
                    };
            }
        }
    }

    /// Makes [`Self::weight`] work.
    pub(super) fn sort_rows(&mut self) {
        for ends in self.starts.windows(2) {
            self.entries[ends[0]..ends[1]].sort_unstable_by_key(|entry| entry.0);
        }
    }

    pub(super) fn weight(&self, [i, j]: [u32; 2]) -> f32 {
        let row = self.row(i as usize);
        let a = row
            .binary_search_by_key(&j, |entry| entry.0)
            .map_or(0.0, |place| row[place].1);
        let chance = Self::chance(self.masses[i as usize], self.masses[j as usize]);
        (a - chance as f32).max(APART)
    }

    /// An s for each item, such that sᵢsⱼ is about the size that a weight of theirs has on average.
    pub(super) fn sizes(&self) -> Vec<f32> {
        let totals = [0, 1].map(|side| self.masses.iter().map(|mass| mass[side]).sum());
        let stake = |item: usize| {
            let edges: f32 = self
                .row(item)
                .iter()
                .filter(|entry| entry.1 > APART)
                .map(|entry| entry.1.abs())
                .sum();
            f64::from(edges)
                + Self::chance(self.masses[item], totals).min(2.0 * f64::from(edges))
                + 1e-6
        };
        let stakes = Vec::from_iter((0..self.order()).map(stake));
        let scale = stakes.iter().sum::<f64>().sqrt();
        stakes.iter().map(|stake| (stake / scale) as f32).collect()
    }
}

/// Sums of weights by label, of which few are not 0.
pub struct Ties {
    sums: Vec<f32>,
    /// One longer than there are labels, so that a label can be written before it is known to be new.
    labels: Vec<u32>,
    count: usize,
}

impl Ties {
    /// For labels below `count`.
    pub fn new(count: usize) -> Self {
        Self {
            sums: vec![0.0; count],
            labels: vec![0; count + 1],
            count: 0,
        }
    }

    /// Adds to a label's sum.
    #[inline]
    pub fn add(&mut self, label: u32, weight: f32) {
        let sum = &mut self.sums[label as usize];
        self.labels[self.count] = label;
        self.count += usize::from(sum.to_bits() == 0);
        // A sum that cancels becomes −0, and so does not look new.
        *sum = -(-*sum - weight + 0.0);
    }

    /// A label's sum.
    #[inline]
    pub fn get(&self, label: u32) -> f32 {
        self.sums[label as usize]
    }

    /// Takes out each label that was added to, with its sum. It must be run to its end.
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        let labels = &self.labels[..std::mem::take(&mut self.count)];
        labels
            .iter()
            .map(|&label| (label, std::mem::take(&mut self.sums[label as usize])))
    }
}
