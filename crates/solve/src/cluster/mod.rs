//! Clusterings and segmentations.

mod audit;
mod bounding;
mod clean_up;
mod defaults;
mod guess;
mod shi_malik;
mod split;
mod superpixels;
mod tree;

use planted_certify::check::{ClusterNode, Form};
use planted_certify::multipliers::Search;
use planted_model::{Clustering, Groups, Objective};

pub use audit::{Audit, audit};
pub use clean_up::clean_up;
pub(crate) use defaults::with_defaults;
pub(crate) use shi_malik::shi_malik;

use self::bounding::{Bounder, Fork, Goal};
use self::guess::Guesser;
use crate::alone::MAX_RELAXED_ORDER;
use crate::driver::Way;
use crate::run::{Clock, Run};
use crate::stages::{self, Lens};

/// The most points for which k-means is relaxed whole. Beyond it, parts give a better bound sooner.
const MAX_WHOLE_POINTS: usize = 1200;
const SEARCH_STEPS: usize = 40;

/// The way through for a clustering.
pub(crate) struct Clusters<'a> {
    clustering: &'a Clustering<'a>,
    /// The whole instance, unless it is k-means on too many points to pair.
    form: Option<Form>,
    fork: Option<Fork>,
}

/// The whole instance as a form, whose roundings get a local search.
struct Polished<'a> {
    form: &'a Form,
    guesser: &'a Guesser<'a>,
}

impl Lens for Polished<'_> {
    fn form(&self) -> &Form {
        self.form
    }

    fn lift(&self, groups: Groups) -> Groups {
        self.guesser.polish(&groups)
    }
}

impl<'a> Clusters<'a> {
    pub(crate) fn new(clustering: &'a Clustering<'a>) -> Self {
        let paired = clustering.points().is_none() || clustering.items() <= MAX_RELAXED_ORDER;
        let form = paired
            .then(|| ClusterNode::root(clustering).form().ok())
            .flatten();
        Self {
            clustering,
            form,
            fork: None,
        }
    }

    fn guesser<'b>(&'b self, clock: Clock<'b>) -> Guesser<'b> {
        Guesser::new(self.clustering, self.form.as_ref(), clock)
    }

    fn is_split(&self) -> bool {
        self.clustering.points().is_some() && self.clustering.items() > MAX_WHOLE_POINTS
    }

    /// Tries the closed form and the search on the best answer.
    fn certify_best(&self, run: &mut Run, guesser: &Guesser) {
        let Some(form) = &self.form else { return };
        let Some(mut search) = Search::new(
            form,
            run.groups(),
            Goal::of(self.clustering, run).allowance(),
        ) else {
            return;
        };
        let lens = Polished { form, guesser };
        if stages::closed_form(run, &lens, &search)
            || form.order() > MAX_RELAXED_ORDER
            || self.is_split()
            || !run.is_open()
        {
            return;
        }
        // The searches that follow may use up the time, and prove nothing until they succeed.
        stages::complete(run, &lens, search.closed_form(), stages::CLOSED_FORM);
        if run.is_open() {
            stages::search(run, &lens, &mut search, SEARCH_STEPS);
        }
    }
}

impl Way for Clusters<'_> {
    fn guess(&mut self, run: &mut Run) {
        run.offer(self.guesser(run.clock).first(run.settings.seed));
    }

    fn certify(&mut self, run: &mut Run) {
        let guesser = self.guesser(run.clock);
        self.certify_best(run, &guesser);
        if run.is_open()
            && run.offer(guesser.thorough(run.groups(), run.settings.seed))
            && run.is_open()
        {
            self.certify_best(run, &guesser);
        }
    }

    fn relax(&mut self, run: &mut Run) {
        if self.is_split() {
            return split::bound(self.clustering, run);
        }
        let Some(form) = self
            .form
            .as_ref()
            .filter(|form| form.order() <= MAX_RELAXED_ORDER)
        else {
            return;
        };
        let guesser = self.guesser(run.clock);
        if stages::suits_interior_point(form)
            && stages::interior_point(
                run,
                &Polished {
                    form,
                    guesser: &guesser,
                },
            )
            .is_ok()
            && !run.is_open()
        {
            return;
        }
        let _threads = stages::blas_threads(form.order());
        let bounder = Bounder {
            clustering: self.clustering,
            guesser: Some(&guesser),
            clock: run.clock,
            max_iterations: usize::MAX,
        };
        let root = ClusterNode::root(self.clustering);
        let outcome = bounder.bound(&root, None, Goal::of(self.clustering, run), |outcome| {
            outcome.publish(run)
        });
        if let Some(x) = &outcome.x {
            run.ambiguous = planted_relax::ambiguous(form, x.view(), run.groups());
        }
        self.fork = outcome.fork;
    }

    fn branch(&mut self, run: &mut Run) {
        if let Some(fork) = self.fork.take() {
            tree::search(self.clustering, &self.guesser(run.clock), fork, run);
        }
    }
}

/// The ⟨S, Y⟩ of an answer with this value.
fn score_of(clustering: &Clustering, value: f64) -> f64 {
    match clustering.objective() {
        Objective::KMeans => -value,
        Objective::MeanWeight => value,
        Objective::NormalizedCut => clustering.k() as f64 - value,
    }
}
