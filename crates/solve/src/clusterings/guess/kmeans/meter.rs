//! Counted work, which ends a search at the same step on any machine.

use super::points::Points;
use crate::engine::clock::Clock;

/// The work between two looks at the clock in a long pass.
const BETWEEN_LOOKS: u64 = 1 << 22;

/// The work of some distances in vector lanes. Its unit is about a tenth of a nanosecond.
pub(super) fn work_of(distances: usize, dimension: usize) -> u64 {
    distances as u64 * (dimension as u64 + 4)
}

pub(super) struct Meter<'a> {
    pub(super) clock: Clock<'a>,
    work: u64,
    next_look: u64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(clock: Clock<'a>) -> Self {
        Self {
            clock,
            work: 0,
            next_look: 0,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Counts distances taken in vector lanes.
    pub(super) fn count_distances(&mut self, count: usize, dimension: usize) {
        self.work += work_of(count, dimension);
    }

    /// Counts visits to single points, which gain nothing from the lanes.
    pub(super) fn count_visits(&mut self, count: usize, dimension: usize) {
        self.count_distances(6 * count, dimension);
    }

    /// Counts a visit to every point.
    pub(super) fn count_pass(&mut self, points: &Points) {
        self.count_visits(points.len(), points.dimension());
    }

    /// Whether the clock has stopped, as of a moment ago. This is cheap enough for an inner loop.
    pub(super) fn stopped(&mut self) -> bool {
        if self.work < self.next_look {
            return false;
        }
        let stopped = self.clock.stopped();
        if !stopped {
            self.next_look = self.work + BETWEEN_LOOKS;
        }
        stopped
    }
}
