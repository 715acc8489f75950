//! The files that a solving command writes.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use planted_model::{Dataset, Kind};
use planted_report::files::{write_groups, write_mask};
use planted_report::{Report, plot};

use crate::args::options::Outputs;
use crate::io::{files, input, terminal};

fn paths(outputs: &Outputs) -> impl Iterator<Item = &Path> {
    [
        &outputs.certificate,
        &outputs.output,
        &outputs.mask,
        &outputs.plot,
        &outputs.relaxation,
        &outputs.export_sdpa,
    ]
    .into_iter()
    .filter_map(Option::as_deref)
}

pub(crate) fn takes_standard_output(outputs: &Outputs) -> bool {
    paths(outputs).any(files::is_standard_stream)
}

/// `groups.csv` becomes `groups.k3.csv`.
pub(crate) fn for_k(path: &Path, k: Option<usize>) -> PathBuf {
    let Some(k) = k else { return path.to_owned() };
    let numbered = path.with_extension(format!("k{k}"));
    path.extension().map_or(numbered.clone(), |extension| {
        numbered.with_added_extension(extension)
    })
}

pub(crate) fn check(
    inputs: &[&Path],
    outputs: &Outputs,
    range: Option<RangeInclusive<usize>>,
    kind: Kind,
) -> Result<()> {
    ensure!(
        !(takes_standard_output(outputs) && (outputs.json || range.is_some())),
        "standard output cannot take a file as well as --json or a range of k"
    );
    let is_misnamed = |path: &Option<PathBuf>, extensions: &[&str]| {
        let extension = path.as_deref().and_then(Path::extension);
        extension.is_some_and(|found| {
            extensions
                .iter()
                .any(|wrong| found.eq_ignore_ascii_case(wrong))
        })
    };
    ensure!(
        !is_misnamed(&outputs.plot, &["png", "jpg", "jpeg", "pdf", "eps"]),
        "--plot draws SVG; name the file .svg"
    );
    ensure!(
        !is_misnamed(&outputs.relaxation, &["json", "xlsx", "npy", "svg", "png"]),
        "--relaxation writes CSV; name the file .csv"
    );
    if kind == Kind::Image {
        ensure!(
            ![&outputs.output, &outputs.mask]
                .iter()
                .any(|path| is_misnamed(path, &["jpg", "jpeg", "svg", "csv", "npy"])),
            "--output and --mask write PNG; name the file .png"
        );
    } else {
        ensure!(
            !is_misnamed(&outputs.output, &["json", "xlsx", "svg", "png"]),
            "--output writes CSV; name the file .csv, or see --json and --plot"
        );
    }
    let overview = outputs.plot.clone().filter(|_| range.is_some());
    let counts = range.map_or(vec![None], |range| range.map(Some).collect());
    let all: Vec<_> = counts
        .into_iter()
        .flat_map(|k| paths(outputs).map(move |path| for_k(path, k)))
        .chain(overview)
        .collect();
    files::check(
        inputs,
        &all.iter()
            .map(|path| Some(path.as_path()))
            .collect::<Vec<_>>(),
    )
}

/// Writes each output, whatever becomes of the others.
pub(crate) fn write(
    report: &Report,
    dataset: &Dataset,
    [certificate, output, mask, picture]: [Option<PathBuf>; 4],
) -> Result<()> {
    let proof = |out: &mut dyn Write| report.certificate().to_writer(out);
    let certificate = certificate.map(|path| files::write(&path, proof));
    let output = output.map(|path| files::write(&path, |out| write_groups(report, dataset, out)));
    let mask = mask.map(|path| files::write(&path, |out| write_mask(report, out)));
    let picture = picture.map(|path| {
        let (subject, it) = (input::subject(dataset), &report.solution);
        let svg = plot::svg(
            &subject,
            &it.problem,
            &it.groups,
            &report.headline(),
            report.stability(),
        )?;
        files::write(&path, |out| out.write_all(svg.as_bytes()))
    });
    last_failure([certificate, output, mask, picture].into_iter().flatten())
}

/// Draws the values and bounds of a range of k.
pub(crate) fn write_overview(reports: &[Report], path: &Path) -> Result<()> {
    let rows = Vec::from_iter(reports.iter().map(plot::range::row));
    let svg = plot::range::svg(&rows, reports[0].solution.problem.nouns().measure)?;
    files::write(path, |out| out.write_all(svg.as_bytes()))
}

/// Returns the last failure, for `main` to tell, and tells those before it.
pub(crate) fn last_failure(outcomes: impl Iterator<Item = Result<()>>) -> Result<()> {
    let last = outcomes.filter_map(Result::err).reduce(|earlier, later| {
        terminal::tell("error", format_args!("{earlier:#}"));
        later
    });
    last.map_or(Ok(()), Err)
}
