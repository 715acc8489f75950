//! `verify`.

use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use planted_certify::check::{self, Claim, format};
use planted_certify::{Rejection, Statement, Verdict};
use planted_model::{Dataset, Layout, ReadError, ReadErrorKind, Stated};
use planted_report::verdict;
use serde_json::json;

use crate::args::values;
use crate::failure::Rejected;
use crate::io::{files, input, terminal};

#[derive(Args)]
#[command(after_help = "Example:
  planted clique graph.clq --certificate proof.cert
  planted verify graph.clq proof.cert

The exit status is 0 for a valid certificate and 1 for a rejected one.")]
pub(crate) struct Verify {
    /// The file that was solved; the certificate says how to read it
    pub(super) input: PathBuf,
    /// The file that --certificate wrote
    pub(super) certificate: PathBuf,
    /// The relative gap up to which a real objective counts as optimal, whatever the solve used
    #[arg(long, value_name = "G", default_value = "1e-4", allow_negative_numbers = true, value_parser = values::gap)]
    pub(super) gap: f64,
    /// Take a graph's vertex weights from this file, and not from the certificate's copy of it
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// For a certificate from Python or Rust, the file's columns that were solved
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
    /// The most operations of one step, of which a core does about 1e9 a second [default: by the input's size]
    #[arg(long, value_name = "N", value_parser = values::positive)]
    max_work: Option<f64>,
    /// The most MiB that the proof's open subproblems may hold [default: 512, and more for a large input]
    #[arg(long, value_name = "MIB", value_parser = values::count)]
    max_memory: Option<usize>,
    /// Print the verdict as JSON
    #[arg(long)]
    pub(super) json: bool,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = values::threads)]
    pub(super) threads: Option<usize>,
    /// Show no progress
    #[arg(long, short)]
    pub(super) quiet: bool,
}

impl Verify {
    pub(crate) fn run(self) -> Result<()> {
        files::check(&[&self.input, &self.certificate], &[])?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()?;
        let _threads = planted_linalg::BlasThreads::limit(pool.current_num_threads());
        match pool.install(|| self.check()) {
            Ok((claim, dataset, verdict)) => self.print(&claim, &dataset, verdict),
            Err(error) => {
                if let (Some(Rejected(reason)), true) = (error.downcast_ref(), self.json) {
                    terminal::print_json(&json!({"valid": false, "reason": reason}))?;
                }
                Err(error)
            }
        }
    }

    fn check(&self) -> Result<(Claim, Dataset, Verdict)> {
        let line = terminal::progress_line(self.quiet);
        line.set_message("reading");
        let rejected = |rejection: Rejection| Rejected(rejection.to_string());
        let file = planted_model::content(files::open(&self.certificate)?)
            .with_context(|| format!("cannot read {}", files::input_name(&self.certificate)))?;
        let (claim, steps) = format::open(BufReader::new(file)).map_err(rejected)?;
        let dataset =
            self.read_input(&claim.statement)
                .map_err(|error| match error.downcast_ref() {
                    Some(ReadError {
                        kind: ReadErrorKind::Malformed | ReadErrorKind::Ambiguous | ReadErrorKind::Network,
                        ..
                    }) => Rejected(format!(
                        "the input cannot be read as its statement says: {error}"
                    ))
                    .into(),
                    _ => error,
                })?;
        let total = steps.left();
        let counted = steps.zip(1_u64..).map(|(step, number)| {
            if (number - 1) % (1 + total / 1000) == 0 {
                line.set_message(format!("verifying step {number} of {total}"));
            }
            step
        });
        let budget = check::Budget {
            work: self.max_work,
            memory: self
                .max_memory
                .map(|mebibytes| mebibytes.saturating_mul(1 << 20)),
        };
        let verdict = check::verify_with(dataset.data.view(), &claim, counted, self.gap, budget)
            .map_err(refused)?;
        Ok((claim, dataset, verdict))
    }

    fn read_input(&self, statement: &Statement) -> Result<Dataset> {
        let stated = Stated {
            problem: &statement.problem,
            reading: statement.reading.as_ref(),
            digest: &statement.digest,
        };
        ensure!(
            self.columns.is_none()
                || stated
                    .reading
                    .is_none_or(|reading| reading.layout == Some(Layout::Memory)),
            "this certificate names its own columns, so leave out --columns"
        );
        let weigh = |dataset| match &self.weights {
            // A fault in this file is the user's own, and says nothing of the certificate.
            Some(path) => input::weigh(dataset, path).map_err(|error| anyhow!("{error:#}")),
            None => Ok(dataset),
        };
        let (open, name) = (|| files::open(&self.input), files::input_name(&self.input));
        stated.read(open, &name, self.columns.as_deref(), weigh)
    }

    fn print(&self, claim: &Claim, dataset: &Dataset, found: Verdict) -> Result<()> {
        let subject = &input::subject(dataset);
        match self.json {
            true => terminal::print_json(&verdict::json(subject, dataset, claim, found)),
            false => terminal::print(verdict::text(subject, dataset, claim, found)),
        }
    }
}

/// A limit is named with the option that raises it. A fault of the machine is no rejection.
fn refused(rejection: Rejection) -> anyhow::Error {
    let remedy = match rejection {
        Rejection::TooMuchWork { .. } => "; --max-work raises it",
        Rejection::TooMuchMemory { .. } => "; --max-memory raises it",
        Rejection::OutOfMemory { .. } | Rejection::FloatMode => return rejection.into(),
        _ => "",
    };
    Rejected(format!("{rejection}{remedy}")).into()
}
