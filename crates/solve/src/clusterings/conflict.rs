//! Why a clustering's constraints cannot all hold.

use std::collections::HashMap;

use planted_model::Names;

/// Past this many, a list of items is cut short.
const MOST_NAMED: usize = 12;

/// Constraints that no clustering meets. Items are the clustering's own, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    /// The least size is above the greatest.
    SizesCross,
    /// The groups need more items than there are.
    TooFewItems {
        /// The number of items.
        items: usize,
    },
    /// The groups and the outliers cannot hold all the items.
    TooManyItems {
        /// The number of items.
        items: usize,
        /// How many can be held.
        room: usize,
    },
    /// Links join the items into fewer sets than there are groups.
    TooFewSets {
        /// The number of sets.
        sets: usize,
    },
    /// The two ends of this chain of items must be apart, but each must be with the next.
    Contradiction(Vec<usize>),
    /// Links join these items, which are more than a group may hold.
    Oversized(Vec<usize>),
    /// No load can be from the least to the capacity.
    LoadsCross,
    /// The demands do not give every group the least load.
    TooLittleDemand,
    /// The groups cannot hold all the demands.
    TooMuchDemand,
    /// The demand of this item, or of these that links join, is above the capacity.
    Overloaded(Vec<usize>),
    /// The links among these items, and any sizes and loads, leave no way to put them in the groups.
    Unplaceable(Vec<usize>),
}

impl Conflict {
    /// With a shortest chain of links between two items that must be apart.
    pub(crate) fn contradiction(together: &[[usize; 2]], [from, to]: [usize; 2]) -> Self {
        let mut partners = HashMap::<_, Vec<_>>::new();
        for &[a, b] in together {
            partners.entry(a).or_default().push(b);
            partners.entry(b).or_default().push(a);
        }
        let chain =
            pathfinding::prelude::bfs(&from, |item| partners[item].clone(), |&item| item == to);
        Self::Contradiction(chain.unwrap_or(vec![from, to]))
    }

    /// The conflict in a sentence, with the items called by `names`.
    pub fn describe(&self, names: &Names) -> String {
        let list = |items: &[usize]| {
            let shown = Vec::from_iter(items.iter().take(MOST_NAMED).map(|&item| names.get(item)));
            match items.len() - shown.len() {
                0 => shown.join(", "),
                others => format!("{} and {others} more", shown.join(", ")),
            }
        };
        match self {
            Self::SizesCross => "the least size is above the greatest".to_owned(),
            Self::TooFewItems { items } => {
                format!("the {items} items are too few to give every group the least size")
            }
            Self::TooManyItems { items, room } => {
                format!("the greatest size leaves room for only {room} of the {items} items")
            }
            Self::TooFewSets { sets } => {
                format!(
                    "the links leave fewer separate sets of items than there are groups: {sets}"
                )
            }
            Self::Contradiction(chain) => format!(
                "{} and {} must be apart, but links keep these together: {}",
                list(&chain[..1]),
                list(&chain[chain.len() - 1..]),
                list(chain)
            ),
            Self::Oversized(items) => {
                format!(
                    "links keep more items together than the greatest size allows: {}",
                    list(items)
                )
            }
            Self::LoadsCross => {
                "no sum of demands is from the least load to the capacity".to_owned()
            }
            Self::TooLittleDemand => {
                "the demands are too small in all to give every group the least load".to_owned()
            }
            Self::TooMuchDemand => {
                "the demands are more in all than k groups of this capacity can hold".to_owned()
            }
            Self::Overloaded(items) => {
                format!("the demand of {} is above the capacity", list(items))
            }
            Self::Unplaceable(items) => {
                format!(
                    "no way to put these items in the groups meets their links and the limits: {}",
                    list(items)
                )
            }
        }
    }
}
