//! `planted sdp`. It uses SDPA's names, in which the library's dual is the primal.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use planted_sdp::{Iteration, Program, Progress, Settings, Solution, SolveError, Status, sdpa};
use serde::Serialize;

use crate::args::values;
use crate::failure::NumericalFailure;
use crate::io::{files, interrupt, terminal};

const LARGEST_FILE: u64 = 1 << 30;

/// Solve a semidefinite program from an SDPA sparse file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planted sdp examples/pentagon.dat-s
  planted sdp problem.dat-s --output problem.sol --json --quiet")]
pub(crate) struct Sdp {
    /// The program (.dat-s, or gzipped), or - for standard input
    problem: PathBuf,
    /// Write the solution, or the proof of infeasibility, in CSDP's layout
    #[arg(long, short, value_name = "SOLUTION")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The size that no DIMACS error of an optimal solution exceeds
    #[arg(long, value_name = "ERROR", default_value = "1e-7")]
    tolerance: f64,
    /// Stop with the best iterate after this many steps
    #[arg(long, value_name = "STEPS", default_value_t = Settings::default().max_iterations)]
    max_iterations: usize,
    /// Stop with the best iterate after this long [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// The threads to use [default: one for each core]
    #[arg(long, value_parser = values::threads)]
    threads: Option<usize>,
    /// Do not log the iterations to standard error
    #[arg(long, short)]
    quiet: bool,
}

#[derive(Serialize)]
struct Report {
    status: Status,
    primal_objective: f64,
    dual_objective: f64,
    dimacs_errors: [f64; 6],
    iterations: usize,
    seconds: f64,
}

impl Sdp {
    pub(crate) fn run(self) -> Result<()> {
        let started = Instant::now();
        files::check(&[&self.problem], &[self.output.as_deref()])?;
        let program = read(&self.problem)?;
        let settings = Settings {
            tolerance: self.tolerance,
            max_iterations: self.max_iterations,
            time_limit: self
                .time_limit
                .map(|limit| limit.saturating_sub(started.elapsed())),
            cancel: Some(interrupt::cancel_flag()),
            progress: (!self.quiet).then(|| Arc::new(log) as Progress),
            ..Settings::default()
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()?;
        let solution = pool
            .install(|| planted_sdp::solve(&program, &settings))
            .map_err(|error| match error {
                SolveError::TooLarge {
                    available: Some(_), ..
                } => anyhow!(
                    "{error}; a first-order method needs far less: `--method first-order` on this \
                 program's other commands, or a solver such as SCS on this file"
                ),
                other => other.into(),
            })?;
        let report = Report::new(&solution, started.elapsed());
        if !report.dimacs_errors.iter().all(|error| error.is_finite()) {
            return Err(NumericalFailure(
                "the numbers overflowed; scale the data closer to 1".into(),
            )
            .into());
        }
        if let Some(path) = &self.output {
            files::write(path, |out| sdpa::write_solution(&solution, out))?;
        }
        match &self.output {
            Some(path) if files::is_standard_stream(path) => Ok(()),
            _ if self.json => terminal::print_json(&report),
            _ => terminal::print(report.text()),
        }
    }
}

fn read(path: &Path) -> Result<Program> {
    let (file, name) = (files::open(path)?, files::input_name(path));
    let mut bytes = Vec::new();
    planted_model::content(file)
        .and_then(|content| content.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= LARGEST_FILE,
        "{name} is larger than the limit of 1 GiB"
    );
    sdpa::parse_bytes(&bytes).context(name)
}

fn log(step: &Iteration) {
    const HEADER: &str =
        "step  primal objective    dual objective  p.infeas  d.infeas       gap  p.step  d.step\n";
    let line = format!(
        "{}{:4}  {:16.8e}  {:16.8e}  {:8.1e}  {:8.1e}  {:8.1e}  {:6.3}  {:6.3}\n",
        if step.number == 0 { HEADER } else { "" },
        step.number,
        step.dual_objective,
        step.primal_objective,
        step.dual_infeasibility,
        step.primal_infeasibility,
        step.complementarity,
        step.dual_step,
        step.primal_step,
    );
    // A log that cannot be written is no reason to give up the solve.
    let _ = io::stderr().write_all(line.as_bytes());
}

impl Report {
    fn new(solution: &Solution, elapsed: Duration) -> Self {
        Self {
            status: match solution.status {
                Status::PrimalInfeasible => Status::DualInfeasible,
                Status::DualInfeasible => Status::PrimalInfeasible,
                other => other,
            },
            primal_objective: solution.dual_objective,
            dual_objective: solution.primal_objective,
            dimacs_errors: solution.dimacs_errors,
            iterations: solution.iterations,
            seconds: elapsed.as_secs_f64(),
        }
    }

    fn text(&self) -> String {
        let effort = format!("{} iterations, {:.3} s", self.iterations, self.seconds);
        let status = match self.status {
            Status::PrimalInfeasible => {
                return format!(
                    "primal infeasible: no x makes Σ xᵢFᵢ − F₀ semidefinite ({effort})"
                );
            }
            Status::DualInfeasible => {
                return format!(
                    "dual infeasible: no semidefinite Y has every ⟨Fᵢ, Y⟩ = cᵢ ({effort})"
                );
            }
            Status::Optimal => "optimal",
            Status::ReducedAccuracy => {
                "reduced accuracy: the errors stopped falling above the tolerance"
            }
            Status::Stopped => "stopped: this is the best iterate, not a solution",
        };
        format!(
            "{status} ({effort})\nprimal objective  {:.9e}\ndual objective    {:.9e}\nDIMACS errors     {}",
            self.primal_objective,
            self.dual_objective,
            self.dimacs_errors
                .map(|error| format!("{error:.1e}"))
                .join("  "),
        )
    }
}
