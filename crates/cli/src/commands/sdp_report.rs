//! What is shown of a semidefinite program. It has SDPA's names, in which the library's dual is the primal.

use std::io::{self, Write};
use std::time::Duration;

use planted_sdp::proof::{Bounds, Proof};
use planted_sdp::{Iteration, Method, Solution, Status, StoppedBy};
use serde::Serialize;

const NO_X: &str = "no x makes Σ xᵢFᵢ − F₀ semidefinite";
const NO_Y: &str = "no semidefinite Y has every ⟨Fᵢ, Y⟩ = cᵢ";

pub(super) fn log(step: &Iteration) {
    let (last_heading, last_columns) = match step.rank {
        Some(rank) => ("  rank", format!("{rank:6}")),
        None => (
            "p.step  d.step",
            format!("{:6.3}  {:6.3}", step.dual_step, step.primal_step),
        ),
    };
    let heading = match step.number {
        0 => format!(
            "step  primal objective    dual objective  p.infeas  d.infeas       gap  {last_heading}\n"
        ),
        _ => String::new(),
    };
    let line = format!(
        "{heading}{:4}  {:16.8e}  {:16.8e}  {:8.1e}  {:8.1e}  {:8.1e}  {last_columns}\n",
        step.number,
        step.dual_objective,
        step.primal_objective,
        step.dual_infeasibility,
        step.primal_infeasibility,
        step.complementarity,
    );
    // A log that cannot be written is no reason to give up the solve.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// What the checker has accepted.
#[derive(Default, Serialize)]
pub(super) struct Proved {
    proved_lower: Option<f64>,
    proved_upper: Option<f64>,
    proved_infeasible: bool,
    #[serde(skip)]
    pub(super) lines: Vec<String>,
}

impl Proved {
    pub(super) fn new(bounds: &Bounds) -> Self {
        // Printing rounds to ten digits, so each bound first moves outward by more than that.
        let line = |side: &str, bound: Option<f64>, outward: f64| match bound {
            Some(bound) => format!(
                "proved {side}      {:.9e}",
                bound + outward * 1e-9 * bound.abs()
            ),
            None => format!("proved {side}      none"),
        };
        let refuted = [
            (bounds.dual_infeasible, NO_X),
            (bounds.primal_infeasible, NO_Y),
        ];
        let refuted = refuted.iter().filter(|side| side.0);
        let mut lines = Vec::from_iter(refuted.map(|side| format!("proved: {}", side.1)));
        let proved_infeasible = !lines.is_empty();
        if !proved_infeasible {
            lines = vec![
                line("lower", bounds.lower, -1.0),
                line("upper", bounds.upper, 1.0),
            ];
        }
        Self {
            proved_lower: bounds.lower,
            proved_upper: bounds.upper,
            proved_infeasible,
            lines,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    status: Status,
    primal_objective: f64,
    dual_objective: f64,
    relative_error: f64,
    dimacs_errors: [f64; 6],
    #[serde(flatten)]
    proved: Proved,
    method: Method,
    iterations: usize,
    seconds: f64,
    stopped_by: StoppedBy,
    notes: Vec<String>,
}

impl Report {
    pub(super) fn new(solution: &Solution, proof: Option<&Proof>, elapsed: Duration) -> Self {
        let obstacles = proof.into_iter().flat_map(|proof| {
            [
                ("no lower bound is proved", proof.no_lower),
                ("no upper bound is proved", proof.no_upper),
                ("the infeasibility is not proved", proof.no_ray),
            ]
        });
        let unproved =
            obstacles.filter_map(|(what, obstacle)| Some(format!("{what}: {}", obstacle?)));
        Self {
            status: match solution.status {
                Status::PrimalInfeasible => Status::DualInfeasible,
                Status::DualInfeasible => Status::PrimalInfeasible,
                other => other,
            },
            primal_objective: solution.dual_objective,
            dual_objective: solution.primal_objective,
            relative_error: solution.relative_error,
            dimacs_errors: solution.dimacs_errors,
            proved: proof
                .map(|proof| Proved::new(&proof.bounds))
                .unwrap_or_default(),
            method: solution.method,
            iterations: solution.iterations,
            seconds: elapsed.as_secs_f64(),
            stopped_by: solution.stopped_by,
            notes: solution
                .notes
                .iter()
                .map(ToString::to_string)
                .chain(unproved)
                .collect(),
        }
    }

    pub(super) fn text(&self) -> String {
        let steps = match self.method {
            Method::LowRank => "rounds of the low-rank method",
            _ => "iterations",
        };
        let effort = format!("{} {steps}, {:.3} s", self.iterations, self.seconds);
        let with_numbers = |status: &str| {
            format!(
                "{status} ({effort})\nprimal objective  {:.9e}\ndual objective    {:.9e}\nDIMACS errors     {}",
                self.primal_objective,
                self.dual_objective,
                self.dimacs_errors
                    .map(|error| format!("{error:.1e}"))
                    .join("  "),
            )
        };
        let mut lines = vec![match self.status {
            Status::PrimalInfeasible => format!("primal infeasible: {NO_X} ({effort})"),
            Status::DualInfeasible => format!("dual infeasible: {NO_Y} ({effort})"),
            Status::Optimal => with_numbers("optimal"),
            Status::ReducedAccuracy => {
                with_numbers("reduced accuracy: the errors stopped falling above the tolerance")
            }
            Status::Stopped => with_numbers("stopped: this is the best iterate, not a solution"),
        }];
        lines.extend(self.proved.lines.iter().cloned());
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.join("\n")
    }
}
