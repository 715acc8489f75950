//! Placeholder for the three graph problems.

use crate::driver::Way;
use crate::run::Run;

pub(crate) struct Graphs;

impl Way for Graphs {
    fn guess(&mut self, _: &mut Run) {}
    fn certify(&mut self, _: &mut Run) {}
    fn relax(&mut self, run: &mut Run) {
        let _ = crate::alone::run(crate::Method::FirstOrder, run);
    }
    fn branch(&mut self, _: &mut Run) {}
}
