//! Seeded round trips through the layouts of pandas, R, numpy, NetworkX and igraph.

use std::collections::BTreeSet;

use planted_model::{Data, Dataset, Kind, Reading, read_labels, write};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{accepted, names, numbers, reading};

const AWKWARD: [&str; 16] = [
    "#1 seed",
    "% fat",
    "Lee, Al",
    "O\"Neil",
    "O'Hara",
    "Zoë",
    "a;b",
    "1st",
    "x y z",
    "=1+1",
    "None",
    "Max",
    "//c",
    "a|b",
    "12 Oak St",
    "group",
];
const SIZES: [usize; 4] = [5, 9, 16, 230];

/// A data frame, whose cells are numbers or else words.
struct Frame {
    index: Option<Vec<String>>,
    columns: Option<Vec<String>>,
    cells: Vec<Vec<String>>,
}

impl Frame {
    /// The header and the rows, with the names that a program makes up where there are none.
    fn rows(&self, first: usize, prefix: &str) -> (Vec<String>, Vec<Vec<String>>) {
        let made_up = |count, prefix| {
            (first..first + count)
                .map(|i| format!("{prefix}{i}"))
                .collect()
        };
        let columns = self
            .columns
            .clone()
            .unwrap_or_else(|| made_up(self.cells[0].len(), prefix));
        let index = self
            .index
            .clone()
            .unwrap_or_else(|| made_up(self.cells.len(), ""));
        let rows = index
            .into_iter()
            .zip(&self.cells)
            .map(|(name, row)| [&[name], &row[..]].concat());
        (columns, rows.collect())
    }

    fn pandas(&self, separator: &str) -> String {
        let (header, rows) = self.rows(0, "");
        let cell = |cell: &String| match cell.contains(separator) || cell.contains('"') {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let lines = std::iter::once([&[String::new()], &header[..]].concat()).chain(rows);
        lines
            .map(|row| Vec::from_iter(row.iter().map(cell)).join(separator) + "\n")
            .collect()
    }

    /// `write.csv`, or else `write.table`, which has no corner cell and escapes quotes.
    fn r(&self, is_csv: bool) -> String {
        let (separator, corner, quote) = if is_csv {
            (",", "\"\",", "\"\"")
        } else {
            (" ", "", "\\\"")
        };
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', quote));
        let cell = |(column, cell): (usize, &String)| match cell.parse::<f64>() {
            Ok(number) if column > 0 => number.to_string(),
            _ => quoted(cell),
        };
        let (header, rows) = self.rows(1, "V");
        let header = Vec::from_iter(header.iter().map(quoted)).join(separator);
        let rows = rows
            .iter()
            .map(|row| Vec::from_iter(row.iter().enumerate().map(cell)).join(separator) + "\n");
        format!("{corner}{header}\n{}", rows.collect::<String>())
    }

    fn files(&self) -> [String; 4] {
        [
            self.pandas(","),
            self.pandas("\t"),
            self.r(true),
            self.r(false),
        ]
    }
}

fn awkward(count: usize, random: &mut ChaCha8Rng) -> Vec<String> {
    let plain = (AWKWARD.len()..count).map(|i| format!("n{i}"));
    let mut names: Vec<_> = AWKWARD.map(String::from).into_iter().chain(plain).collect();
    names.shuffle(random);
    names.truncate(count);
    names
}

/// No names, awkward ones, and numbers in no order.
fn namings(count: usize, random: &mut ChaCha8Rng) -> [Option<Vec<String>>; 3] {
    let mut ids: Vec<_> = (0..count).map(|i| (3 * i + 7).to_string()).collect();
    ids.shuffle(random);
    [None, Some(awkward(count, random)), Some(ids)]
}

fn spelled(values: &[Vec<f64>]) -> Vec<Vec<String>> {
    let row = |row: &Vec<f64>| row.iter().map(|value| format!("{value:?}")).collect();
    values.iter().map(row).collect()
}

fn savetxt(values: &[Vec<f64>]) -> String {
    let row = |row: &Vec<f64>| {
        Vec::from_iter(row.iter().map(|value| format!("{value:.18e}"))).join(" ") + "\n"
    };
    values.iter().map(row).collect()
}

fn mmwrite(values: &[Vec<f64>]) -> String {
    let (rows, columns) = (values.len(), values[0].len());
    let entries =
        (0..columns).flat_map(|j| values.iter().map(move |row| format!("{:E}\n", row[j])));
    format!(
        "%%MatrixMarket matrix array real general\n%\n{rows} {columns}\n{}",
        entries.collect::<String>()
    )
}

fn grid(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Vec<Vec<f64>> {
    (0..rows)
        .map(|i| (0..columns).map(|j| entry(i, j)).collect())
        .collect()
}

/// Runs `check` for each size, under several seeds.
fn for_each_size(mut check: impl FnMut(usize, &mut ChaCha8Rng)) {
    for (seed, &size) in SIZES.iter().cycle().take(6 * SIZES.len()).enumerate() {
        check(size, &mut ChaCha8Rng::seed_from_u64(seed as u64));
    }
}

#[test]
fn points() {
    for_each_size(|size, random| {
        let values = grid(size, 3, |_, _| random.random_range(-50.0..50.0));
        let years = ["2000", "2005", "2010"].map(String::from).to_vec();
        for columns in [None, Some(awkward(3, random)), Some(years)] {
            for index in namings(size, random) {
                let frame = Frame {
                    index,
                    columns: columns.clone(),
                    cells: spelled(&values),
                };
                for file in frame.files() {
                    let dataset = accepted(&file, &reading(Kind::Points));
                    assert_eq!(numbers(&dataset), values, "{file}");
                    assert!(
                        frame
                            .index
                            .as_ref()
                            .is_none_or(|index| *index == names(&dataset)),
                        "{file}"
                    );
                }
            }
        }
        for file in [
            savetxt(&values),
            format!("# a b c\n{}", savetxt(&values)),
            mmwrite(&values),
        ] {
            assert_eq!(numbers(&accepted(&file, &reading(Kind::Points))), values);
        }
    });
}

#[test]
fn similarities() {
    for_each_size(|size, random| {
        let half = grid(size, size, |_, _| {
            f64::from(random.random_range(0..40)) / 4.0
        });
        let values = grid(size, size, |i, j| half[i.min(j)][i.max(j)]);
        let frames = namings(size, random).map(|index| Frame {
            columns: index.clone(),
            index,
            cells: spelled(&values),
        });
        for file in frames
            .iter()
            .flat_map(Frame::files)
            .chain([savetxt(&values), mmwrite(&values)])
        {
            assert_eq!(
                numbers(&accepted(&file, &reading(Kind::Similarity))),
                values,
                "{file}"
            );
        }
    });
}

#[test]
fn incidence_matrices() {
    for_each_size(|size, random| {
        let width = random.random_range(2..7);
        let values = grid(size, width, |_, _| f64::from(random.random_bool(0.5)));
        let expected = accepted(mmwrite(&values), &reading(Kind::Bipartite)).data;
        let namings = namings(size, random)
            .into_iter()
            .zip(namings(width, random));
        let frames: Vec<_> = namings
            .map(|(index, columns)| Frame {
                index,
                columns,
                cells: spelled(&values),
            })
            .collect();
        for file in frames
            .iter()
            .flat_map(Frame::files)
            .chain([savetxt(&values)])
        {
            assert_eq!(
                accepted(&file, &reading(Kind::Bipartite)).data,
                expected,
                "{file}"
            );
        }
    });
}

/// Each edge by the names of its ends.
fn edges(dataset: &Dataset) -> BTreeSet<BTreeSet<String>> {
    let (Data::Graph(graph), names) = (&dataset.data, names(dataset)) else {
        panic!("not a graph");
    };
    graph
        .edges()
        .map(|(u, v)| [names[u].clone(), names[v].clone()].into())
        .collect()
}

/// The files of NetworkX and igraph that list `pairs`, whose names have no blanks.
fn graph_files(vertices: &[String], pairs: &[[&String; 2]]) -> Vec<String> {
    let lines = |line: &dyn Fn(&str, &str) -> String| {
        String::from_iter(pairs.iter().map(|[u, v]| line(u, v)))
    };
    let later = |u: &String| {
        Vec::from_iter(
            pairs
                .iter()
                .filter(|pair| pair[0] == u)
                .map(|pair| pair[1].as_str()),
        )
    };
    let blocks = |block: &dyn Fn(&str, &[&str]) -> String| {
        String::from_iter(vertices.iter().map(|u| block(u, &later(u))))
    };
    let each = |names: &[&str], end: &str| {
        String::from_iter(names.iter().map(|name| format!("{name}{end}\n")))
    };
    let place = |name: &str| vertices.iter().position(|vertex| vertex == name).unwrap() + 1;
    let stamp = "#script.py\n# GMT Thu Jan  1 00:00:00 2026\n# \n";
    vec![
        lines(&|u, v| format!("{u} {v}\n")),
        lines(&|u, v| format!("{u} {v} 0.5\n")),
        lines(&|u, v| format!("{u} {v} {{}}\n")),
        lines(&|u, v| format!("{u},{v},{{'weight': np.float64(0.5), 'note': 'a, b'}}\n")),
        stamp.to_owned() + &blocks(&|u, others| format!("{u} {}\n", others.join(" "))),
        stamp.to_owned()
            + &blocks(&|u, others| format!("{u} {}\n{}", others.len(), each(others, " {}"))),
        blocks(&|u, others| format!("# {u}\n{}", each(others, " 2"))),
        format!(
            "*vertices {}\n{}*edges\n{}",
            vertices.len(),
            blocks(&|u, _| format!("{} \"{u}\" 0.0 0.0 ellipse\n", place(u))),
            lines(&|u, v| format!("{} {} 1.0\n", place(u), place(v)))
        ),
        format!(
            "<?xml version='1.0'?>\n<graphml><key id=\"k\" for=\"node\" attr.name=\"name\"/>\n<graph edgedefault=\"undirected\">\n{}{}</graph></graphml>\n",
            blocks(&|u, _| format!(
                "<node id=\"n{}\"><data key=\"k\">{u}</data></node>\n",
                place(u)
            )),
            lines(&|u, v| format!(
                "<edge source=\"n{}\" target=\"n{}\"/>\n",
                place(u),
                place(v)
            ))
        ),
    ]
}

#[test]
fn graphs() {
    for_each_size(|size, random| {
        let size = size.min(40);
        let places = (0..size).flat_map(|u| (u + 1..size).map(move |v| (u, v)));
        let places: Vec<_> = places
            .filter(|&(u, v)| v == u + 1 || v == size - 1 || random.random_bool(0.4))
            .collect();
        let tagged = (0..size)
            .map(|i| format!("{}{i}", ["v", "#tag", "O'"][i % 3]))
            .collect();
        let numbered = (0..size).map(|i| i.to_string()).collect();
        for (vertices, has_blanks) in [
            (awkward(size, random), true),
            (tagged, false),
            (numbered, false),
        ] {
            let pairs: Vec<_> = places
                .iter()
                .map(|&(u, v)| [&vertices[u], &vertices[v]])
                .collect();
            let expected =
                BTreeSet::from_iter(pairs.iter().map(|pair| pair.map(String::clone).into()));
            let cells: Vec<_> = pairs
                .iter()
                .map(|pair| pair.map(String::clone).to_vec())
                .collect();
            let headers = [None, Some(["from", "to"]), Some(["who", "friend"])];
            let frames = headers.map(|header| Frame {
                index: None,
                columns: header.map(|names| names.map(String::from).to_vec()),
                cells: cells.clone(),
            });
            let mut files: Vec<_> = frames.iter().flat_map(Frame::files).collect();
            if !has_blanks {
                files.extend(graph_files(&vertices, &pairs));
            }
            for file in files {
                assert_eq!(
                    edges(&accepted(&file, &Reading::default())),
                    expected,
                    "{file}"
                );
            }
        }
    });
}

#[test]
fn labels_and_our_own_output() {
    for_each_size(|size, random| {
        let mut values = spelled(&grid(size, 2, |_, _| random.random()));
        let gap = random.random_range(0..size);
        values[gap][1] = String::new();
        let labels: Vec<_> = (0..size).map(|row| vec![(row % 2).to_string()]).collect();
        let kept = (0..size).filter(|&row| row != gap).enumerate();
        let (even, odd): (Vec<_>, Vec<_>) = kept.partition(|(_, row)| row % 2 == 0);
        let mut expected =
            [even, odd].map(|group| Vec::from_iter(group.into_iter().map(|(item, _)| item)));
        expected.sort();
        for index in namings(size, random) {
            let table = Frame {
                index: index.clone(),
                columns: None,
                cells: values.clone(),
            };
            let dropping = Reading {
                drop_missing: true,
                ..reading(Kind::Points)
            };
            let dataset = accepted(table.pandas(","), &dropping);
            let mut output = Vec::new();
            let rows = dataset.rows().zip(&labels);
            write::labels(
                rows.map(|((name, item), label)| (name, item.map_or("", |_| &label[0]))),
                &mut output,
            )
            .unwrap();
            let series = Frame {
                index,
                columns: None,
                cells: labels.clone(),
            };
            for file in series.files().into_iter().chain(String::from_utf8(output)) {
                let found = read_labels(file.as_bytes(), "labels", &dataset);
                assert_eq!(
                    found
                        .unwrap_or_else(|error| panic!("{error} in {file}"))
                        .groups,
                    expected,
                    "{file}"
                );
            }
        }
    });
}
