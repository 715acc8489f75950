//! From a clustering's own items to those of a subproblem, which merges some and omits others.

use planted_certify::check::kernel::ClusterNode;
use planted_model::{Groups, labels};

/// The default is the subproblem whose items are the clustering's.
#[derive(Default)]
pub(crate) struct Blocks {
    /// Each of the clustering's items that is covered, with its block; empty if nothing differs.
    members: Vec<(usize, usize)>,
    count: usize,
}

impl Blocks {
    pub(crate) fn of(node: &ClusterNode) -> Self {
        Self::new(node.members())
    }

    pub(crate) fn new(members: &[(usize, usize)]) -> Self {
        match members.iter().all(|(member, block)| member == block) {
            true => Self::default(),
            false => Self {
                members: members.to_vec(),
                count: members.iter().fold(0, |count, it| count.max(it.1 + 1)),
            },
        }
    }

    /// Groups of blocks, as groups of the clustering's items.
    pub(crate) fn spelled_out(&self, groups: Groups) -> Groups {
        if self.members.is_empty() {
            return groups;
        }
        let (labels, mut spelled) = (labels(&groups, self.count), vec![Vec::new(); groups.len()]);
        for &(member, block) in &self.members {
            labels[block]
                .into_iter()
                .for_each(|label| spelled[label].push(member));
        }
        spelled
    }

    /// Groups of the clustering's items, as groups of blocks. A block follows its first item.
    pub(crate) fn gathered(&self, groups: &Groups) -> Groups {
        let Some(&(last, _)) = self.members.last() else {
            return groups.clone();
        };
        let items = groups
            .iter()
            .flatten()
            .fold(last, |last, &item| last.max(item))
            + 1;
        let (labels, mut gathered) = (labels(groups, items), vec![Vec::new(); groups.len()]);
        let mut is_placed = vec![false; self.count];
        for &(member, block) in &self.members {
            if let Some(label) = labels[member].filter(|_| !is_placed[block]) {
                is_placed[block] = true;
                gathered[label].push(block);
            }
        }
        gathered
    }
}
