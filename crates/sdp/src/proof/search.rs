//! What the searches for both bounds share.

use planted_check::program::Rejection;

use super::equations::Equations;
use super::outcome::Obstacle;
use crate::choice::solve_form;
use crate::standard::{Entry, StandardForm};
use crate::watch::Watch;
use crate::{Solution, Status};

/// The share of the objective that the first nudge may cost.
pub(super) const FIRST_COST: f64 = 2e-8;

/// A point that the checker accepted, with the bound that it proves.
pub(super) type Accepted<T> = Result<(T, f64), Obstacle>;

pub(super) struct PointSearch<'a> {
    /// The program. For a ray, its C or its b is zero.
    pub form: &'a StandardForm,
    pub equations: Result<&'a Equations, Obstacle>,
    pub solution: &'a Solution,
    pub watch: &'a Watch<'a>,
}

impl PointSearch<'_> {
    /// The size of the objective, by which a nudge's cost is judged.
    pub(super) fn objective_scale(&self) -> f64 {
        self.solution.dual_objective.abs().max(1.0)
    }

    /// The identity on the rows that the data mention.
    pub(super) fn identity(&self) -> Vec<Entry> {
        let mut mentioned =
            Vec::from_iter(self.form.cones.iter().map(|cone| vec![false; cone.order()]));
        for entry in self.form.a.iter().flatten().chain(&self.form.c) {
            (
                mentioned[entry.block][entry.row],
                mentioned[entry.block][entry.column],
            ) = (true, true);
        }
        let blocks = mentioned.iter().enumerate().flat_map(|(block, mentioned)| {
            let rows = (0..mentioned.len()).filter(|&row| mentioned[row]);
            rows.map(move |row| Entry {
                block,
                row,
                column: row,
                value: 1.0,
            })
        });
        blocks.collect()
    }

    /// The trace of each constraint.
    pub(super) fn traces(&self) -> Vec<f64> {
        self.form.a.iter().map(|entries| trace(entries)).collect()
    }

    /// Solves the programs that `tightened` makes for growing margins, until `attempt` succeeds with
    /// a solution and its margin (Jansson, Chaykin and Keil, 2007).
    pub(super) fn by_solving_again<T>(
        &self,
        mut margin: f64,
        tightened: impl Fn(f64) -> StandardForm,
        attempt: impl Fn(&Solution, f64) -> Accepted<T>,
    ) -> Accepted<T> {
        const MOST_SOLVES: usize = 3;
        const GROWTH: f64 = 50.0;
        if !matches!(
            self.solution.status,
            Status::Optimal | Status::ReducedAccuracy
        ) {
            return Err(Obstacle::NoInterior);
        }
        for _ in 0..MOST_SOLVES {
            let solution = solve_form(&tightened(margin), self.solution.method, self.watch);
            let solution = solution.map_err(|_| Obstacle::Memory)?;
            match (attempt(&solution, margin), solution.status) {
                (Err(Obstacle::NoInterior), Status::Optimal | Status::ReducedAccuracy) => {
                    margin *= GROWTH
                }
                (Err(_), _) if solution.ran_out_of_time() => return Err(Obstacle::Stopped),
                (outcome, _) => return outcome,
            }
        }
        Err(Obstacle::NoInterior)
    }
}

pub(super) fn trace(entries: &[Entry]) -> f64 {
    entries
        .iter()
        .filter(|entry| entry.row == entry.column)
        .map(|entry| entry.value)
        .sum()
}

/// Pairs a point with the checker's word on it.
pub(super) fn accepted<T>(point: T, verdict: Result<f64, Rejection>) -> Accepted<T> {
    verdict
        .map(|bound| (point, bound))
        .map_err(|rejection| match rejection {
            Rejection::TooLarge => Obstacle::Memory,
            Rejection::Stopped => Obstacle::Stopped,
            _ => Obstacle::NoInterior,
        })
}

/// Tries nudges that grow from `first` up to `most`, while they fail for want of room.
pub(super) fn by_growing_nudges<T>(
    first: f64,
    most: f64,
    attempt: impl Fn(f64) -> Accepted<T>,
) -> Accepted<T> {
    const GROWTH: f64 = 6.0;
    const MOST_NUDGES: usize = 16;
    let nudges = std::iter::successors(Some(first), |nudge| Some(GROWTH * nudge));
    let mut outcomes = nudges
        .take_while(|&nudge| nudge <= most)
        .take(MOST_NUDGES)
        .map(attempt);
    outcomes
        .find(|outcome| !lacks_room(outcome))
        .unwrap_or(Err(Obstacle::NoInterior))
}

/// Whether a point further inside might still be accepted.
pub(super) fn lacks_room<T>(outcome: &Accepted<T>) -> bool {
    matches!(outcome, Err(Obstacle::NoInterior))
}
