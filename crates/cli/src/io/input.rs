//! Reads an input, and says what was read.

use std::path::Path;

use anyhow::Result;
use planted_model::{Choice, Dataset, Kind, Note, ReadError, Reading};
use planted_report::{Setting, Subject};

use crate::io::files;

pub(crate) fn read(path: &Path, reading: &Reading) -> Result<Dataset> {
    let read = planted_model::read(files::open(path)?, &files::input_name(path), reading);
    Ok(read.map_err(with_options)?)
}

/// As [`read`], but that a network may come in place of points.
pub(crate) fn read_to_solve(path: &Path, reading: &Reading) -> Result<Dataset> {
    if reading.kind != Kind::Points {
        return read(path, reading);
    }
    let (file, name) = (files::open(path)?, files::input_name(path));
    Ok(planted_model::read_points_or_network(file, &name, reading).map_err(with_options)?)
}

/// `dataset`, with the vertex weights in the file at `path`.
pub(crate) fn weigh(dataset: Dataset, path: &Path) -> Result<Dataset> {
    let read = planted_model::read_weights(files::open(path)?, &files::input_name(path), dataset);
    Ok(read.map_err(with_options)?)
}

/// Words the remedies as options to paste.
pub(crate) fn with_options(mut error: ReadError) -> ReadError {
    error.message += &planted_model::advice(&error.remedies, "pass", option);
    error.remedies.clear();
    error
}

/// A note with its remedies as options to paste.
pub(crate) fn worded(note: &Note) -> String {
    note.message.clone() + &planted_model::advice(&note.remedies, "pass", option)
}

fn option(choice: &Choice) -> String {
    let answer = |yes: &bool| if *yes { "yes" } else { "no" };
    match choice {
        Choice::Kind(Kind::Similarity) => "--similarity".into(),
        Choice::Kind(Kind::Distances) => "--distances".into(),
        Choice::Kind(Kind::Points) => "the file to `planted cluster`".into(),
        Choice::Kind(Kind::Graph) => "the file to `planted clique`".into(),
        Choice::Kind(Kind::Bipartite) => "the file to `planted biclique`".into(),
        Choice::Kind(Kind::Image) => "the file to `planted segment`".into(),
        Choice::Format(format) => valued("--format", format),
        Choice::Columns(columns) => valued("--columns", columns),
        Choice::AnyColumns => "--columns".into(),
        Choice::EdgeColumns => "--columns FROM,TO or --columns FROM,TO,WEIGHT".into(),
        Choice::Header(header) => valued("--header", answer(header)),
        Choice::HeaderRows(rows) => format!("--header-rows {rows}"),
        Choice::Repeats(repeats) => valued("--repeats", repeats),
        Choice::Matching(matching) => valued("--matching", matching),
        Choice::EdgeWeight(name) => format!("--edge-weight '{}'", name.replace('\'', r"'\''")),
        Choice::Encoding => "--encoding LABEL".into(),
        Choice::Sheet => "--sheet NAME".into(),
        Choice::Decimal(mark) => valued("--decimal", mark),
        Choice::Totals(totals) => valued("--totals", answer(totals)),
        Choice::DropMissing => "--drop-missing".into(),
        // Biclusters read tables too, and have no such option.
        Choice::Mixed => "`planted cluster` the option --metric gower".into(),
        Choice::KeepNa => "--keep-na".into(),
        Choice::Directed(directed) => valued("--directed", directed),
        Choice::Sides(sides) => valued("--sides", sides),
        Choice::Unweighted => "--unweighted".into(),
        Choice::MinWeight => "--min-weight W".into(),
    }
}

/// The data, for a report that names the command's options.
pub(crate) fn subject(dataset: &Dataset) -> Subject<'_> {
    Subject::of(dataset, |setting| match setting {
        Setting::Parameter(parameter) => format!("--{parameter:?}").to_lowercase(),
        Setting::Objective(objective) => valued("--objective", objective),
        Setting::Method(method) => valued("--method", method),
        Setting::Metric(metric) => valued("--metric", metric),
        Setting::Standardize => "--standardize".into(),
        Setting::TimeLimit => "--time-limit".into(),
    })
}

/// The options' values are spelled as a certificate spells them.
fn valued(option: &str, value: impl serde::Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    format!("{option} {}", value.as_str().unwrap_or_default())
}
