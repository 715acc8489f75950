//! A general program as a [`Relaxation`], if it has one matrix and its other variables are slacks.

use std::iter::zip;

use ndarray::Array2;
use planted_linalg::SymmetricEigen;

use super::{Entry as Range, Relaxation, Row, Solver};
use crate::audit::Audit;
use crate::point::{Point, zeros};
use crate::standard::{Entry, StandardForm, inner};
use crate::{BlockValue, Cone, Iteration, Method, Solution, SolveError, StoppedBy, check_memory};

/// The steps of a round.
const ROUND: usize = 25;
/// From this round on, a run has stalled if doubling the rounds leaves this share of the least error.
const PATIENCE: (usize, f64) = (32, 0.8);
const BYTES_PER_PAIR: u64 = 200;

/// Where a constraint's multiplier comes from.
enum Role {
    Trace,
    /// The range of its one entry.
    Range,
    /// The rows from this one on, each with the sign by which it is the constraint.
    Rows(usize, &'static [f64]),
}

/// The relaxation's matrix is the program's, over `unit`.
struct Lowered<'a> {
    form: &'a StandardForm,
    block: usize,
    unit: f64,
    roles: Vec<Role>,
}

/// A constraint's entries in the matrix `block`, and its slack.
fn parted(entries: &[Entry], block: usize) -> Option<(&[Entry], Option<&Entry>)> {
    let (slack, own) = match entries {
        [slack, own @ ..] | [own @ .., slack] if slack.block != block => (Some(slack), own),
        _ => (None, entries),
    };
    own.iter()
        .all(|entry| entry.block == block)
        .then_some((own, slack))
}

impl<'a> Lowered<'a> {
    /// The one matrix, if every other variable is in at most one constraint and not in the objective.
    fn block(form: &StandardForm) -> Option<usize> {
        let others = (0..form.cones.len())
            .filter(|&block| !matches!(form.cones[block], Cone::Nonnegative(_)));
        let [block] = Vec::from_iter(others)[..] else {
            return None;
        };
        let mut slacks = Vec::from_iter(
            form.a
                .iter()
                .flatten()
                .filter(|it| it.block != block)
                .map(|it| (it.block, it.row)),
        );
        slacks.sort_unstable();
        let suits = matches!(form.cones[block], Cone::Semidefinite(1..))
            && slacks.is_sorted_by(|a, b| a < b)
            && form.c.iter().all(|entry| entry.block == block)
            && form
                .a
                .iter()
                .all(|entries| parted(entries, block).is_some());
        suits.then_some(block)
    }

    fn new(form: &'a StandardForm, block: usize) -> (Self, Relaxation) {
        let n = form.cones[block].order();
        let is_trace = |(entries, b): (&Vec<Entry>, &f64)| {
            let is_term = |it: &Entry| {
                it.block == block && it.row == it.column && it.value == entries[0].value
            };
            entries.len() == n && entries.iter().all(is_term) && b / entries[0].value > 0.0
        };
        let trace = zip(&form.a, &form.b).position(is_trace);
        let unit = trace.map_or(1.0, |row| form.b[row] / form.a[row][0].value);
        let mut objective = BlockValue::zeros(form.cones[block]);
        form.c
            .iter()
            .for_each(|it| objective.add(it.row, it.column, it.value));
        let mut relaxation = Relaxation::new(objective.to_matrix(), trace.is_some().into());
        let role = |(row, (entries, &b)): (usize, (&Vec<Entry>, &f64))| {
            let (own, slack) = parted(entries, block).expect("the program suits");
            let signs: &[f64] = match slack {
                None => &[1.0, -1.0],
                Some(slack) if slack.value > 0.0 => &[1.0],
                Some(_) => &[-1.0],
            };
            match own {
                _ if trace == Some(row) => return Role::Trace,
                &[
                    Entry {
                        row: i,
                        column: j,
                        value,
                        ..
                    },
                ] if b == 0.0 && signs.iter().any(|sign| sign * value < 0.0) => {
                    let range = if slack.is_some() {
                        Range::NonNegative
                    } else {
                        Range::Zero
                    };
                    if relaxation.entries[[i, j]] == Range::Free {
                        (relaxation.entries[[i, j]], relaxation.entries[[j, i]]) = (range, range);
                        return Role::Range;
                    } else if slack.is_some() || relaxation.entries[[i, j]] == range {
                        return Role::Rows(0, &[]);
                    }
                }
                _ => {}
            }
            relaxation.rows.extend(signs.iter().map(|sign| {
                Row {
                    terms: own
                        .iter()
                        .map(|it| (it.row, it.column, sign * it.multiplicity() * it.value))
                        .collect(),
                    limit: sign * b / unit,
                }
            }));
            Role::Rows(relaxation.rows.len() - signs.len(), signs)
        };
        let roles = zip(&form.a, &form.b).enumerate().map(role).collect();
        (
            Self {
                form,
                block,
                unit,
                roles,
            },
            relaxation,
        )
    }

    /// The solver's iterate in the program's terms. The trace's multiplier is the least that leaves Z semidefinite.
    fn point(&self, solver: &Solver) -> Point {
        let (Self { form, block, .. }, duals) = (self, solver.duals());
        let (mut x, mut z) = (zeros(form), zeros(form));
        x[*block] = BlockValue::Matrix(&solver.x() * self.unit);
        let multiplier = |((entries, b), role): ((&Vec<Entry>, &f64), &Role)| {
            let (own, slack) = parted(entries, *block).expect("the program suits");
            if let Some(slack) = slack {
                let room = (b - inner(own, &x)) / slack.value;
                x[slack.block].add(slack.row, slack.row, room.max(0.0));
            }
            match *role {
                Role::Trace => 0.0,
                Role::Range => -duals.entries[[own[0].row, own[0].column]] / own[0].value,
                Role::Rows(first, signs) => zip(signs, &duals.rows[first..])
                    .map(|(sign, y)| sign * y)
                    .sum(),
            }
        };
        let mut y = Vec::from_iter(zip(zip(&form.a, &form.b), &self.roles).map(multiplier));
        for (entries, weight) in form.weighted(&y) {
            entries
                .iter()
                .for_each(|it| z[it.block].add(it.row, it.column, weight * it.value));
        }
        if let Some(row) = self
            .roles
            .iter()
            .position(|role| matches!(role, Role::Trace))
        {
            let matrix: Array2<f64> = z[*block].to_matrix();
            let least = SymmetricEigen::default()
                .values(matrix.view())
                .map_or(0.0, |all| all[all.len() - 1]);
            y[row] = -least / form.a[row][0].value;
            (0..matrix.nrows()).for_each(|i| z[*block].add(i, i, -least));
        }
        Point { x, y, z }
    }
}

/// Runs rounds until the audit finds the errors within the tolerance, or they stop falling.
pub(crate) fn solve(audit: &Audit) -> Result<Solution, SolveError> {
    let (Audit { form, watch, .. }, settings) = (*audit, audit.watch.settings);
    let block = Lowered::block(form).ok_or(SolveError::NotOneMatrix)?;
    check_memory(
        BYTES_PER_PAIR.saturating_mul((form.cones[block].order() as u64).saturating_pow(2)),
        settings.memory_limit,
    )?;
    let (lowered, relaxation) = Lowered::new(form, block);
    let (mut solver, mut aim) = (Solver::new(relaxation), settings.tolerance);
    let (mut least, mut least_then, mut round) = (f64::INFINITY, f64::INFINITY, 0);
    loop {
        let outcome = solver.run(
            aim,
            ROUND * usize::from(round < settings.max_iterations),
            || watch.check().is_err(),
        );
        round = settings.max_iterations.min(round + 1);
        let ending = match watch.check() {
            Err(cause) => Some(cause),
            _ if outcome.is_err() => Some(StoppedBy::Method),
            _ => (round == settings.max_iterations).then_some(StoppedBy::IterationLimit),
        };
        let is_reviewed = round.is_power_of_two() && round >= PATIENCE.0 / 4;
        if ending.is_none() && outcome == Ok(false) && !is_reviewed {
            continue;
        }
        let solution = audit.judge(
            lowered.point(&solver),
            Method::FirstOrder,
            round,
            ending.unwrap_or(StoppedBy::Method),
        );
        if let Some(progress) = &settings.progress {
            progress(&Iteration::of(&solution));
        }
        let error = solution.largest_error();
        least = least.min(error);
        let has_stalled = is_reviewed
            && least > PATIENCE.1 * std::mem::replace(&mut least_then, least)
            && round >= PATIENCE.0;
        if error <= settings.tolerance || ending.is_some() || has_stalled {
            return Ok(solution);
        }
        aim = solver.residual() * (0.5 * settings.tolerance / error).max(1e-3);
    }
}
