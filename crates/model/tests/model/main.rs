//! The types and file formats, through the public interface.

mod containers;
mod fuzz;
mod graph_files;
mod labels;
mod limits;
mod matrix_files;
mod point_files;
mod round_trips;
mod structures;
mod writers;

use std::io::Write;

use planted_model::{Data, Dataset, Kind, ReadError, Reading, read, reread};

fn reading(kind: Kind) -> Reading {
    Reading {
        kind,
        ..Reading::default()
    }
}

/// Reads `file`, and checks that the choices it reports read it the same way again.
#[track_caller]
fn accepted(file: impl AsRef<[u8]>, reading: &Reading) -> Dataset {
    let (file, shown) = (file.as_ref(), String::from_utf8_lossy(file.as_ref()));
    let first = read(file, "input", reading).unwrap_or_else(|error| panic!("{error} in {shown:?}"));
    let again = read(file, "input", &first.reading)
        .unwrap_or_else(|error| panic!("again: {error} in {shown:?} with {:?}", first.reading));
    assert_eq!(again.data, first.data, "again: {shown:?}");
    let verified = reread(file, "input", &first.reading).map(|dataset| dataset.data);
    assert_eq!(
        verified.ok().as_ref(),
        Some(&first.data),
        "reread: {shown:?}"
    );
    first
}

/// Checks that `file` is refused with a message that holds `cause`.
#[track_caller]
fn refused(file: impl AsRef<[u8]>, reading: &Reading, cause: &str) -> ReadError {
    let shown: String = String::from_utf8_lossy(file.as_ref())
        .chars()
        .take(300)
        .collect();
    let error = read(file.as_ref(), "input", reading).expect_err(&shown);
    assert!(error.to_string().contains(cause), "{error} in {shown:?}");
    error
}

/// The text as other systems and editors save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let texts = [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n"),
        text.trim_end().to_owned(),
        format!("\u{feff}{text}\n  \n\n"),
        format!("```\n{text}```\n"),
    ];
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16, gzipped(text.as_bytes())])
        .collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn names(dataset: &Dataset) -> Vec<String> {
    (0..dataset.names.count())
        .map(|item| dataset.names.get(item).into_owned())
        .collect()
}

fn numbers(dataset: &Dataset) -> Vec<Vec<f64>> {
    let (Data::Points(matrix) | Data::Similarity(matrix) | Data::Distances(matrix)) = &dataset.data
    else {
        panic!("not a matrix");
    };
    matrix.rows().into_iter().map(|row| row.to_vec()).collect()
}
