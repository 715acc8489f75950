//! `verify`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use planted_certify::{Certificate, Statement, Verdict};
use planted_model::{Dataset, Kind, Problem, ReadError, ReadErrorKind, Reading, Status};
use serde_json::json;

use crate::args::values;
use crate::failure::Rejected;
use crate::io::{files, input, terminal};
use crate::render::answer::number;
use crate::render::wording;

const MAX_CERTIFICATE_BYTES: u64 = 2 << 30;

#[derive(Args)]
#[command(after_help = "Example:
  planted clique graph.clq --certificate proof.json
  planted verify graph.clq proof.json

The exit status is 0 for a valid certificate and 1 for a rejected one.")]
pub(crate) struct Verify {
    /// The file that was solved; the certificate says how to read it
    input: PathBuf,
    /// The file that --certificate wrote
    certificate: PathBuf,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = values::threads)]
    threads: Option<usize>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl Verify {
    pub(crate) fn run(self) -> Result<()> {
        files::check(&[&self.input, &self.certificate], &[])?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()?;
        let _threads = planted_linalg::BlasThreads::limit(pool.current_num_threads());
        match pool.install(|| self.check()) {
            Ok((statement, dataset, verdict)) => self.print(&statement, &dataset, verdict),
            Err(error) => {
                if let (Some(Rejected(reason)), true) = (error.downcast_ref(), self.json) {
                    terminal::print_json(&json!({"valid": false, "reason": reason}))?;
                }
                Err(error)
            }
        }
    }

    fn check(&self) -> Result<(Statement, Dataset, Verdict)> {
        let line = terminal::progress_line(self.quiet);
        line.set_message("verifying");
        let rejected = |rejection: planted_certify::Rejection| Rejected(rejection.to_string());
        let certificate =
            Certificate::from_slice(&read_json(&self.certificate)?).map_err(rejected)?;
        let dataset = self.read_input(&certificate.statement).map_err(|error| {
            match error.downcast_ref() {
                Some(ReadError {
                    kind: ReadErrorKind::Malformed | ReadErrorKind::Ambiguous,
                    ..
                }) => Rejected(format!(
                    "the input cannot be read as its statement says: {error}"
                ))
                .into(),
                _ => error,
            }
        })?;
        let verdict =
            planted_certify::verify(dataset.data.view(), &certificate).map_err(rejected)?;
        // What is shown is how the input was in fact read, whatever the file claims was dropped.
        let statement = Statement {
            reading: Some(dataset.reading.clone()),
            ..certificate.statement
        };
        Ok((statement, dataset, verdict))
    }

    fn read_input(&self, statement: &Statement) -> Result<Dataset> {
        let as_kind = |kind| {
            input::read(
                &self.input,
                &Reading {
                    kind,
                    ..Reading::default()
                },
            )
        };
        match (&statement.reading, &statement.problem) {
            (Some(reading), _) => input::reread(&self.input, reading),
            // A certificate from the library may not know of any file.
            (None, Problem::Clique { .. } | Problem::DisjointCliques { .. }) => {
                as_kind(Kind::Graph)
            }
            (None, Problem::Biclique { .. }) => as_kind(Kind::Bipartite),
            (None, Problem::Segment { .. }) => as_kind(Kind::Image),
            (None, Problem::Cluster { .. }) => {
                let mut readable = [Kind::Points, Kind::Similarity, Kind::Distances]
                    .into_iter()
                    .flat_map(as_kind);
                readable
                    .find(|dataset| dataset.data.view().digest() == statement.digest)
                    .map_or_else(|| as_kind(Kind::Points), Ok)
            }
        }
    }

    fn print(&self, statement: &Statement, dataset: &Dataset, verdict: Verdict) -> Result<()> {
        let problem = &statement.problem;
        if self.json {
            let mut result = json!({
                "valid": true,
                "status": verdict.status,
                "value": number(problem, verdict.value),
                "bound": number(problem, verdict.bound),
                "gap": verdict.gap,
                "statement": statement,
            });
            if let Some(scope) = wording::scope(problem) {
                result["scope"] = scope.into();
            }
            return terminal::print_json(&result);
        }
        let mut lines = vec![
            "valid certificate".to_owned(),
            wording::headline(problem, verdict.status, verdict.value),
        ];
        if verdict.status != Status::Infeasible {
            lines.push(format!(
                "proved: {}",
                wording::claim(problem, verdict.bound, verdict.gap)
            ));
        }
        lines.extend(wording::parameters(problem).map(|parameters| format!("with: {parameters}")));
        lines.extend(wording::scope(problem).map(|scope| format!("scope: {scope}")));
        lines.push(terminal::printable(&format!(
            "input: {}{}",
            input::describe(dataset),
            input::selections(dataset)
        )));
        terminal::print(lines.join("\n"))
    }
}

/// The certificate's bytes or, if they do not start as JSON does, just enough to say so.
fn read_json(path: &Path) -> Result<Vec<u8>> {
    let name = files::input_name(path);
    let too_large = || {
        format!(
            "{name} is past the limit of {} GiB for a certificate",
            MAX_CERTIFICATE_BYTES >> 30
        )
    };
    ensure!(
        path.metadata().map_or(0, |file| file.len()) <= MAX_CERTIFICATE_BYTES,
        too_large()
    );
    let (file, mut bytes) = (files::open(path)?, Vec::new());
    let read = || {
        let mut content = planted_model::content(file)?.take(MAX_CERTIFICATE_BYTES);
        content.by_ref().take(4096).read_to_end(&mut bytes)?;
        if bytes.trim_ascii_start().starts_with(b"{") {
            content.read_to_end(&mut bytes)
        } else {
            Ok(0)
        }
    };
    read().with_context(|| format!("cannot read {name}"))?;
    ensure!((bytes.len() as u64) < MAX_CERTIFICATE_BYTES, too_large());
    Ok(bytes)
}
