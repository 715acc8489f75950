//! Branching in which the semidefinite relaxation bounds each subproblem.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::prices::Division;
use planted_certify::{Rejection, Step};
use planted_model::Clustering;

use super::cutting::{Cutting, Fork};
use super::node::{NodeTarget, checked};
use super::tree::{self, Context};
use crate::engine::best_first::Bounded;
use crate::engine::bound::Target;
use crate::tuning::bytes_per_pair;

impl tree::Fork<'_> for Fork {
    const METHOD: &'static str = "branch and cut";
    const BATCH: usize = 8;

    fn division(&self) -> Division {
        Division::Link(self.pair.0, self.pair.1)
    }

    fn bytes(clustering: &Clustering) -> [usize; 2] {
        // A leaf keeps a seed and a proof.
        let pairs = clustering.constraints().count().pow(2);
        [16 * pairs, bytes_per_pair::FIRST_ORDER * pairs]
    }

    fn bound(
        &self,
        context: Context,
        (node, merged): (&ClusterNode, bool),
        value: f64,
    ) -> Result<Bounded<Self>, Rejection> {
        let (run, clustering) = (context.run, context.clustering);
        let form = &node.form()?;
        let mut target = NodeTarget {
            run,
            clustering,
            node,
            form,
            guesser: Some(context.guesser),
            value,
            better: None,
            bound: checked(node, Step::Trivial)?,
        };
        let mut fork = None;
        if form.order() <= form.k() {
            target.offer((0..form.order()).map(|item| vec![item]).collect());
        } else if !run.clock.stopped() {
            let cutting = Cutting {
                clustering,
                tolerance: run.settings.gap,

                max_iterations: usize::MAX,
                at_once: true,
            };
            fork = cutting.tighten(&mut target, &mut self.resume(form, merged));
        }
        Ok(Bounded {
            bound: target.bound,
            fork,
            answer: target.better,
        })
    }
}
