//! When to search for answers, and with which seeds.

use planted_model::Clustering;

use super::feasibility;
use super::guess::Guesser;
use crate::engine::incumbent::Incumbent;

/// The long searches for an answer that meets the constraints, if nothing else gives one.
const SEARCHES_FOR_ANY: u64 = 8;
/// About the nanoseconds of a long search, whose own work is bounded.
const SEARCH_WORK: u64 = 200_000_000;

/// Long searches for a better answer, each with a seed of its own.
pub(super) struct Guesses<'a> {
    guesser: &'a Guesser<'a>,
    pub(super) made: u64,
}

impl<'a> Guesses<'a> {
    /// Finds a first answer. It is `None` if there is none, or none was found.
    pub(super) fn begin(
        clustering: &Clustering,
        guesser: &'a Guesser<'a>,
        best: &mut Incumbent,
    ) -> Option<Self> {
        let (mut this, mut groups) = (
            Self { guesser, made: 0 },
            guesser.first(best.run.settings.seed),
        );
        best.offer(groups.clone());
        if best.groups().is_empty()
            && let Some(placed) =
                feasibility::search(clustering.constraints(), clustering.k(), best)
        {
            best.offer(guesser.polish(&placed));
            best.offer(placed);
        }
        while best.groups().is_empty() && best.is_open() && this.made < SEARCHES_FOR_ANY {
            groups = guesser.thorough(&groups, this.next_seed(best));
            best.offer(groups.clone());
        }
        (!best.groups().is_empty()).then_some(this)
    }

    fn next_seed(&mut self, best: &Incumbent) -> u64 {
        self.made += 1;
        best.run.settings.seed.wrapping_add(self.made << 32)
    }

    pub(super) fn make(&mut self, count: u64, best: &mut Incumbent) {
        for _ in 0..count {
            if best.is_open() {
                let seed = self.next_seed(best);
                best.offer(self.guesser.thorough(best.groups(), seed));
                best.run.count(SEARCH_WORK);
            }
        }
    }
}
