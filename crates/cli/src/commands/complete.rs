//! `complete`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use planted_model::ndarray::{Array2, Axis};
use planted_model::words::real;
use planted_model::{Data, Dataset, Kind, Reading, left_out, write};
use planted_sdp::nuclear::{self, Figures, Known, NuclearError, Progress, Settings, Status};
use serde_json::json;

use crate::args::layout::Layout;
use crate::args::values;
use crate::failure::NumericalFailure;
use crate::io::{files, input, interrupt, terminal};

/// Fill in a table's missing values by a low rank, or split its gross errors off
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planted complete ratings.csv --output filled.csv
  planted complete ratings.csv --noise 0.5 --output filled.csv
  planted complete readings.csv --split --output clean.csv --sparse errors.csv

The figures are numerical, and have no certificate.")]
pub(crate) struct Complete {
    /// A table of numbers, with empty cells or NA where they are missing; - is standard input
    table: PathBuf,
    /// The standard deviation of each known entry, by which the answer may differ from those
    #[arg(long, value_name = "SIGMA", default_value_t = 0.0, value_parser = values::finite)]
    noise: f64,
    /// Take a few entries for gross errors (robust PCA)
    #[arg(long, conflicts_with = "noise")]
    split: bool,
    /// What the errors' sizes count beside the singular values [default: by the table's shape]
    #[arg(long, value_name = "LAMBDA", requires = "split", value_parser = values::positive)]
    weight: Option<f64>,
    /// Where the table of low rank goes, as CSV; - is standard output
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Write the gross errors too
    #[arg(long, value_name = "FILE", requires = "split")]
    sparse: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long, requires = "output")]
    json: bool,
    /// The relative residual that counts as converged
    #[arg(long, value_name = "ERROR", default_value = "1e-7", value_parser = values::gap)]
    tolerance: f64,
    /// Stop after this long with the last iterate
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::seconds)]
    time_limit: Duration,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = values::threads)]
    threads: Option<usize>,
    /// Show no progress and no notes
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    layout: Layout,
}

impl Complete {
    pub(crate) fn run(self) -> Result<()> {
        let started = Instant::now();
        files::check(
            &[&self.table],
            &[Some(&self.output), self.sparse.as_deref()],
        )?;
        let dataset = input::read(
            &self.table,
            &Reading {
                mixed: true,
                ..self.layout.reading(Kind::Points)
            },
        )?;
        let Data::Points(all) = &dataset.data else {
            bail!("this is no table")
        };
        let columns = left_out(std::slice::from_ref(&dataset.categories), all.ncols());
        let table = all.select(Axis(1), &columns);
        let mut notes = vec![format!(
            "read {} from {}",
            dataset.describe(),
            files::input_name(&self.table)
        )];
        notes.extend(dataset.notes.iter().map(input::worded));
        notes.extend(
            (columns.len() < all.ncols())
                .then(|| "columns of categories are passed over, and are not written".into()),
        );
        notes
            .iter()
            .filter(|_| !self.quiet)
            .for_each(|note| terminal::tell("note", note));

        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()?;
        let _threads = planted_linalg::BlasThreads::limit(pool.current_num_threads());
        let (figures, parts) = pool
            .install(|| self.solve(&table, started))
            .map_err(|error| match error {
                NuclearError::Numerical(_) => NumericalFailure(error.to_string()).into(),
                _ => anyhow::Error::from(error),
            })?;
        let paths = Vec::from_iter(
            [Some(&self.output), self.sparse.as_ref()]
                .into_iter()
                .flatten(),
        );
        for (path, part) in paths.iter().zip(&parts) {
            files::write(path, |out| write_table(part, &dataset, &columns, out))?;
        }
        let (lines, is_piped) = (
            Self::lines(&figures, &table, &parts),
            paths
                .into_iter()
                .any(|path| files::is_standard_stream(path)),
        );
        if is_piped {
            lines
                .iter()
                .filter(|_| !self.quiet)
                .for_each(|line| terminal::tell("note", line));
            return Ok(());
        } else if !self.json {
            return terminal::print(lines.join("\n"));
        }
        let mut record = json!(figures.record());
        (record["seconds"], record["notes"]) =
            (started.elapsed().as_secs_f64().into(), notes.into());
        terminal::print_json(&record)
    }

    /// The table of low rank, and then any errors.
    fn solve(
        &self,
        table: &Array2<f64>,
        started: Instant,
    ) -> Result<(Figures, Vec<Array2<f64>>), NuclearError> {
        let settings = Settings {
            tolerance: self.tolerance,
            time_limit: Some(self.time_limit.saturating_sub(started.elapsed())),
            cancel: Some(interrupt::cancel_flag()),
            ..Settings::default()
        };
        let line = terminal::progress_line(self.quiet);
        let show = |now: Progress| {
            line.set_message(now.line());
            ControlFlow::Continue(())
        };
        if self.split {
            let (figures, split) = nuclear::robust_pca(table.view(), self.weight, &settings, show)?;
            return Ok((figures, vec![split.low_rank.matrix(), split.sparse]));
        }
        let (figures, done) =
            nuclear::complete(&Known::of(table.view())?, self.noise, &settings, show)?;
        let mut matrix = done.factors.matrix();
        matrix.zip_mut_with(table, |x, &known| {
            *x = if self.noise > 0.0 || known.is_nan() {
                *x
            } else {
                known
            }
        });
        Ok((figures, vec![matrix]))
    }

    fn lines(figures: &Figures, table: &Array2<f64>, parts: &[Array2<f64>]) -> [String; 2] {
        let status = match figures.status {
            Status::Converged => "converged",
            Status::IterationLimit => "stopped by the limit on iterations",
            Status::TimeLimit => "stopped by the time limit",
            Status::Cancelled => "interrupted",
        };
        let errors = parts.get(1).map(|sparse| {
            format!(
                ", gross errors: {}",
                sparse.iter().filter(|&&x| x != 0.0).count()
            )
        });
        let missing = table.iter().filter(|x| x.is_nan()).count();
        [
            format!(
                "{status}: rank {}, filled in: {missing}{}",
                figures.progress.rank,
                errors.unwrap_or_default()
            ),
            format!(
                "numerically: the value is {}, and the optimum at least {} (gap {:.1e})",
                real(figures.value),
                real(figures.bound),
                figures.gap()
            ),
        ]
    }
}

/// Writes `table`, which has these `columns` of the `dataset`, with the names of its rows and columns.
fn write_table(
    table: &Array2<f64>,
    dataset: &Dataset,
    columns: &[usize],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    write!(out, "item")?;
    for &column in columns {
        let name = dataset.column_names.as_ref().map_or_else(
            || format!("column {}", column + 1).into(),
            |names| names.get(column),
        );
        write!(out, ",{}", write::cell(&name))?;
    }
    for (name, item) in dataset.rows() {
        write!(out, "\n{}", write::cell(&name))?;
        match item {
            Some(item) => table
                .row(item)
                .iter()
                .try_for_each(|entry| write!(out, ",{:?}", entry + 0.0))?,
            None => write!(out, "{}", ",".repeat(columns.len()))?,
        }
    }
    writeln!(out)?;
    out.flush()
}
