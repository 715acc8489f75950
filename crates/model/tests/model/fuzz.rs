//! Seeded mutation of every sample file. `PLANTED_FUZZ_ROUNDS` lengthens the run.

use std::panic::catch_unwind;

use planted_model::{
    Data, Dataset, Decimal, Directed, Format, Image, Input, Kind, Reading, read, read_labels, write,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{accepted, containers, graph_files, labels, matrix_files, point_files};

const SPLICES: [&str; 24] = [
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "\"",
    "[",
    "]",
    "#",
    "%",
    "-",
    ".",
    "0",
    "1",
    "2",
    "e",
    "NA",
    "1e999",
    "\u{e9}",
    "\0",
    "70000",
    "4294967296",
    "18446744073709551615",
];

fn mutate(sample: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut file = sample.to_vec();
    for _ in 0..random.random_range(1..5) {
        let start = random.random_range(0..=file.len());
        let end = file.len().min(start + random.random_range(0..12));
        match random.random_range(0..8) {
            0 => file.truncate(start),
            1 => drop(file.drain(..start)),
            2 => drop(file.drain(start..end)),
            3 => drop(file.splice(start..start, file[start..end].to_vec())),
            4 => file.insert(start, random.random()),
            _ => drop(file.splice(
                start..end.min(start + 1),
                SPLICES.choose(random).unwrap().bytes(),
            )),
        }
    }
    file
}

/// Mostly the defaults for `kind`, with a stray option now and then.
fn options(kind: Kind, random: &mut ChaCha8Rng) -> Reading {
    let mut reading = crate::reading(kind);
    let formats = [
        Format::Dimacs,
        Format::DimacsBinary,
        Format::MatrixMarket,
        Format::Metis,
        Format::Gml,
        Format::Graphml,
        Format::Graph6,
        Format::Pajek,
        Format::AdjacencyList,
        Format::Lgl,
        Format::Tsplib,
        Format::Edges,
        Format::Matrix,
    ];
    match random.random_range(0..16) {
        0 => reading.header = Some(random.random()),
        1 => reading.format = formats.choose(random).copied(),
        2 => {
            reading.columns = ["all", "2", "2,1", "1-3", "x,y"]
                .choose(random)
                .map(|&choice| choice.into())
        }
        3 => reading.min_weight = Some(1.0),
        4 => reading.directed = Some(Directed::Mutual),
        5 => reading.drop_missing = true,
        6 => {
            reading.kind = *[Kind::Graph, Kind::Bipartite, Kind::Points, Kind::Similarity]
                .choose(random)
                .unwrap()
        }
        7 => reading.decimal = Some(Decimal::Comma),
        8 => reading.totals = Some(random.random()),
        _ => {}
    }
    reading
}

fn check_promises(dataset: &Dataset) {
    let items = match &dataset.data {
        Data::Graph(graph) => graph.order(),
        Data::Bipartite(graph) => {
            assert_eq!(
                dataset.column_names.as_ref().unwrap().count(),
                graph.right()
            );
            graph.left()
        }
        Data::Image(image) => image.samples.len() / image.channels,
        Data::Network(network) => network.order(),
        Data::Digraph(network) => network.order(),
        Data::Points(matrix)
        | Data::WeightedPoints(matrix, _)
        | Data::Similarity(matrix)
        | Data::Distances(matrix) => {
            assert!(matrix.iter().all(|entry| entry.is_finite()));
            assert!(dataset.reading.kind == Kind::Points || matrix == matrix.t());
            matrix.nrows()
        }
    };
    assert_eq!(dataset.names.count(), items);
}

fn fuzz(samples: &[impl AsRef<[u8]>], mut check: impl FnMut(&[u8], &mut ChaCha8Rng)) {
    let rounds = std::env::var("PLANTED_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(9);
    for sample in samples.iter().cycle().take(rounds * samples.len()) {
        check(&mutate(sample.as_ref(), &mut random), &mut random);
    }
}

fn fuzz_reader(samples: &[impl AsRef<[u8]>], kind: Kind) {
    fuzz(samples, |file, random| {
        let reading = options(kind, random);
        let outcome = catch_unwind(|| {
            if read(file, "input", &reading).is_ok() {
                check_promises(&accepted(file, &reading));
            }
        });
        assert!(
            outcome.is_ok(),
            "{:?} with {reading:?}",
            file.escape_ascii().to_string()
        );
    });
}

#[test]
fn graphs() {
    fuzz_reader(graph_files::KITES, Kind::Graph);
    fuzz_reader(
        &[graph_files::BINARY_KITE, &crate::gzipped(b"1 2\n2 3\n")],
        Kind::Graph,
    );
    fuzz_reader(graph_files::CODED_KITES, Kind::Graph);
    fuzz_reader(graph_files::BIPARTITE, Kind::Bipartite);
}

#[test]
fn points() {
    fuzz_reader(point_files::TABLES, Kind::Points);
    let sheet = containers::workbook(&[("Data", containers::SHEET)]);
    let array = containers::array("|u1", false, "(3, 2)", &[1, 2, 1, 3, 2, 4]);
    fuzz_reader(&[sheet, array], Kind::Points);
}

#[test]
fn matrices() {
    fuzz_reader(matrix_files::DISTANCES, Kind::Distances);
    fuzz_reader(matrix_files::DISTANCES, Kind::Similarity);
}

#[test]
fn images() {
    let image = Image {
        width: 4,
        height: 2,
        channels: 3,
        samples: (0..24).collect(),
    };
    let (mut png, mut jpeg) = (Vec::new(), Vec::new());
    write::data(Input::Image(&image), &mut png).unwrap();
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg)
        .encode(&image.samples, 4, 2, image::ExtendedColorType::Rgb8)
        .unwrap();
    assert_eq!(
        accepted(&jpeg, &crate::reading(Kind::Image)).names.count(),
        8
    );
    fuzz_reader(&[png, jpeg], Kind::Image);
}

#[test]
fn label_files() {
    let items = labels::items();
    fuzz(labels::LABELS, |file, _| {
        let outcome = catch_unwind(|| read_labels(file, "labels", &items));
        if let Ok(labels) = outcome.unwrap_or_else(|_| panic!("{}", file.escape_ascii())) {
            let mut members = labels.groups.concat();
            members.sort_unstable();
            assert!(members.is_sorted_by(|a, b| a < b) && members.iter().all(|&item| item < 4));
        }
    });
}
