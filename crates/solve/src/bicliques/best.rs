//! The best biclique so far.

/// The best left and right vertices so far.
#[derive(Default)]
pub(super) struct Best(pub(super) [Vec<u32>; 2]);

impl Best {
    pub(super) fn edges(&self) -> usize {
        self.0[0].len() * self.0[1].len()
    }

    pub(super) fn offer(&mut self, sides: [Vec<u32>; 2]) {
        if sides[0].len() * sides[1].len() > self.edges() {
            self.0 = sides;
        }
    }
}
