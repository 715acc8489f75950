//! The stages of k-means on points, from the cheapest bound to the dearest.
//!
//! Prices are the tightest bound, where the columns are few enough to search over. Elsewhere the
//! semidefinite bound is taken on parts, which grow up to the whole table. Guessing has a share of
//! every stage, and any time that is left at the end.

use planted_certify::check::Spectral;
use planted_certify::check::kernel::ClusterNode;
use planted_certify::{Rejection, Step, multipliers};
use planted_linalg::{SymmetricEigen, pace};
use planted_model::{Clustering, Distances, left_out};

use super::centres;
use super::guess::Guesser;
use super::guesses::Guesses;
use super::parts::{self, Parts};
use super::pricing::Pricing;
use super::{enumeration, pricing, whole};
use crate::engine::bound::blas_threads;
use crate::engine::incumbent::Incumbent;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::clusters::{PLACEMENTS, SMALL_TABLE};

const AXES: &str = "principal axes";

pub(super) fn solve(clustering: &Clustering, points: &Distances, best: &mut Incumbent) {
    let run = best.run;
    let (guesser, stop) = (&Guesser::on_points(clustering, points, run.clock), &|| {
        run.clock.stopped()
    });
    offer_start(clustering, points, guesser, best);
    let Some(guesses) = Guesses::begin(clustering, guesser, best) else {
        return;
    };
    let mut stages = Stages {
        clustering,
        points,
        guesser,
        guesses,
        pricing: None,
        is_priced: false,
        parts: Parts::new(clustering, points),
    };
    let (is_weighted, is_bound) = (points.is_weighted(), clustering.constraints().bind());

    bound_by_axes(clustering, best).unwrap_or_else(|rejection| run.refused(AXES, &rejection));
    // Prices are slow to settle where weights meet constraints.
    stages.enumerate_if(is_weighted && is_bound, PLACEMENTS[0], best);
    stages.price(stop, best);
    stages.branch_on_prices(best);
    stages.enumerate_if(is_weighted || is_bound, PLACEMENTS[1], best);
    stages.relax_parts(best);
    stages.relax_whole(best);
    stages.enumerate_if(!is_weighted && !is_bound, PLACEMENTS[1], best);
    stages.improve(best);
}

struct Stages<'a> {
    clustering: &'a Clustering<'a>,
    points: &'a Distances<'a>,
    guesser: &'a Guesser<'a>,
    guesses: Guesses<'a>,
    /// Prices on all axes and under all constraints, which were proved as closely as they were found.
    pricing: Option<Pricing<'a>>,
    /// Whether those were, or prices without the constraints.
    is_priced: bool,
    parts: Parts<'a>,
}

impl<'a> Stages<'a> {
    fn is_small(&self) -> bool {
        self.clustering.constraints().count() <= SMALL_TABLE
    }

    fn enumerate_if(&self, suits: bool, most: usize, best: &mut Incumbent) {
        if suits {
            enumeration::prove(self.clustering, self.points, most, best);
        }
    }

    fn price(&mut self, stop: &'a (dyn Fn() -> bool + Sync), best: &mut Incumbent) {
        let constraints = self.clustering.constraints();
        self.is_priced = !self.is_small()
            && (constraints.limits_amounts() || !constraints.apart.is_empty())
            && best.goes_on_to("pricing without constraints")
            && pricing::pursue_loosely(self.clustering, best, stop);
        if best.goes_on_to("pricing") {
            self.pricing = pricing::pursue(self.clustering, self.guesser, best, stop);
            self.is_priced |= self.pricing.is_some();
        }
    }

    /// Under sizes and outliers the relaxation is far weaker than prices, and slow to converge.
    fn branch_on_prices(&mut self, best: &mut Incumbent) {
        let constraints = self.clustering.constraints();
        let is_limited = self.clustering.leaves_out() || constraints.limits_sizes;
        let suits = self.is_small()
            && ((is_limited && !self.points.is_weighted()) || constraints.loads.is_some());
        if let Some(pricing) = self.pricing.as_mut().filter(|_| suits) {
            self.guesses.make(2, best);
            pricing.branch(self.clustering, best);
        }
    }

    /// Prices that were proved leave nothing to this.
    fn relax_parts(&mut self, best: &mut Incumbent) {
        while !self.is_priced && !self.is_small() && best.goes_on_to("relaxing parts") {
            match self.parts.grow(best) {
                Ok(true) => self.guesses.make(2, best),
                Ok(false) => return,
                Err(rejection) => return best.run.refused(parts::METHOD, &rejection),
            }
        }
    }

    fn relax_whole(&self, best: &mut Incumbent) {
        let (clustering, constraints) = (self.clustering, self.clustering.constraints());
        let may_gain = self.pricing.is_none();
        if (self.is_small() || (may_gain && constraints.count() <= MAX_RELAXED_ORDER))
            && best.goes_on_to("certifying")
            && let Some(form) = whole::pair_up(clustering, best)
        {
            if self.is_small() || self.parts.well_separated {
                whole::certify(clustering, &form, self.guesser, best);
            }
            if self.parts.leave_room_for_whole(best) {
                whole::relax_and_branch(clustering, &form, self.guesser, best);
            }
        }
    }

    /// Guesses and prices take turns. With no time limit, that ends once nothing gains.
    fn improve(&mut self, best: &mut Incumbent) {
        let (run, mut before) = (best.run, None);
        while !self.is_small() && !run.is_short_of_memory() && best.goes_on_to("improving") {
            let now = Some((best.value(), best.score()));
            if std::mem::replace(&mut before, now) == now && run.settings.time_limit.is_none() {
                return;
            }
            self.guesses.make(1 + self.guesses.made / 2, best);
            if let Some(pricing) = &mut self.pricing {
                pricing.branch(self.clustering, best);
            }
            self.pricing.take_if(|pricing| !pricing.improve(best));
            best.review(1.0);
        }
    }
}

fn offer_start(
    clustering: &Clustering,
    points: &Distances,
    guesser: &Guesser,
    best: &mut Incumbent,
) {
    if let Some(start) = &best.run.settings.start {
        let members = left_out(
            std::slice::from_ref(&clustering.constraints().set_aside),
            points.items(),
        );
        let groups = centres::groups_around(points.table(), &members, start.view());
        best.offer(guesser.polish(&groups));
    }
}

/// The means of k groups explain at most k − 1 principal axes, which leaves the others.
fn bound_by_axes(clustering: &Clustering, best: &mut Incumbent) -> Result<(), Rejection> {
    let (run, n, columns) = (best.run, clustering.items(), clustering.score_length());
    let _threads = blas_threads(columns);
    let suits = (2..=columns).contains(&clustering.k())
        && columns <= n.min(MAX_RELAXED_ORDER)
        && !clustering.leaves_out()
        && best.is_open();
    let time = || pace::eigen(columns) + pace::in_parallel((n * columns * columns) as f64);
    if !suits
        || !run.has_time(AXES, time())
        || !run.has_memory("the principal axes", 8 * columns * (2 * n + 5 * columns))
    {
        return Ok(());
    }
    let scatter = ClusterNode::root(clustering).scatter_form()?;
    let completed = multipliers::complete(
        &scatter.form,
        Spectral::default(),
        &mut SymmetricEigen::default(),
    );
    if let Some(mut multipliers) = completed {
        multipliers.mu = multipliers.mu.max(0.0);
        let score = scatter.prove(&multipliers)?;
        best.accept(score, Ok(vec![Step::Axes(multipliers.into())].into()), AXES);
    }
    Ok(())
}
