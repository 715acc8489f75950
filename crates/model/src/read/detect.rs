//! Which format a file is in.

use super::cells::{Cell, is_one_of, whole, wholes, words};
use super::error::{Result, malformed};
use super::lines::Lines;
use super::rows::{Row, Rows, is_comment};
use super::{dimacs, edge_layout};
use crate::{Format, Kind, Reading};

/// Lines in which a header must turn up.
const HEAD_LINES: usize = 1000;

/// The format that a file announces, or else the one asked for. `None` leaves a table of some kind.
pub(super) fn from_text(lines: &Lines, name: &str, reading: &Reading) -> Result<Option<Format>> {
    let announced = announced(lines);
    if announced != Some(Format::DimacsBinary) {
        refuse_other_files(lines)?;
    }
    let wants_graph = matches!(reading.kind, Kind::Graph | Kind::Bipartite);
    let likely = || {
        let name = name.to_lowercase();
        let name = name.trim_end_matches(".gz");
        let has_name = name.ends_with(".graph") || name.ends_with(".metis");
        if is_faulty_dimacs(lines) {
            return Some(Format::Dimacs);
        }
        is_metis(lines, has_name).then_some(Format::Metis)
    };
    Ok(announced
        .or(reading.format)
        .or_else(|| wants_graph.then(likely).flatten()))
}

fn announced(lines: &Lines) -> Option<Format> {
    let mut head = lines.preview().take(HEAD_LINES).peekable();
    let preamble_length = head.next_if(|line| whole(line).is_some());
    let before_numbers = head.take_while(|line| !line[0].is_ascii_digit());
    let mut previous: &[u8] = b"";
    for line in before_numbers {
        let first = words(line).next()?;
        let opens_graph = |word: &[u8]| word.eq_ignore_ascii_case(b"graph");
        let before_bracket = memchr::memchr(b'[', line).map(|bracket| line[..bracket].trim_ascii());
        if dimacs::problem_line(line).is_some() {
            return Some(if preamble_length.is_some() {
                Format::DimacsBinary
            } else {
                Format::Dimacs
            });
        } else if is_one_of(first, &["%%MatrixMarket", "%MatrixMarket"]) {
            return Some(Format::MatrixMarket);
        } else if is_one_of(
            first,
            &[
                "NODE_COORD_SECTION",
                "NODE_COORD_SECTION:",
                "EDGE_WEIGHT_SECTION",
            ],
        ) {
            return Some(Format::Tsplib);
        } else if before_bracket
            .is_some_and(|key| opens_graph(if key.is_empty() { previous } else { key }))
        {
            return Some(Format::Gml);
        }
        previous = line;
    }
    None
}

/// Names the files that people bring by mistake, before they are taken for a table.
fn refuse_other_files(lines: &Lines) -> Result<()> {
    let Some(first) = lines.preview().next() else {
        return Err(malformed("the file is empty"));
    };
    let start = &lines.ahead()[..lines.ahead().len().min(4096)];
    let cause = match first {
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => "this is an image, not text",
        [b'P', b'K', 3, 4, ..] => {
            "this is a zip archive or a workbook; unpack it, or save the sheet as CSV"
        }
        _ if 8 * start.iter().filter(|&&byte| byte < 9).count() > start.len() => {
            "this is not a text file"
        }
        [b'<', b'?' | b'!', ..] => "XML and HTML are not read; export GML, an edge list or CSV",
        [b'{'] | [b'{', b'"', ..] | [b'[', b'{' | b'[', ..] => {
            "JSON is not read; export an edge list or CSV"
        }
        _ if is_one_of(
            words(first).next().unwrap_or(first),
            &["*vertices", "*network"],
        ) =>
        {
            "Pajek files are not read; export GML or an edge list"
        }
        [.., b'{'] if !is_comment(first) => "DOT files are not read; export GML or an edge list",
        _ => return Ok(()),
    };
    Err(malformed(cause))
}

/// Whether the file means to be DIMACS but lacks a sound `p` line. It must not pass for an edge list.
fn is_faulty_dimacs(lines: &Lines) -> bool {
    let mut content = lines.preview().filter(|line| !line.starts_with(b"c"));
    let first: Vec<_> = content.next().into_iter().flat_map(words).take(4).collect();
    match first[..] {
        [b"p", name, ..] => is_one_of(name, &["edge", "edges", "col"]),
        [b"e", u, v] => whole(u).and(whole(v)).is_some(),
        _ => false,
    }
}

/// Whether a size line is followed by lists of vertices that no edge list would have.
fn is_metis(lines: &Lines, has_name: bool) -> bool {
    let mut head = lines
        .preview()
        .filter(|line| !is_comment(line))
        .take(HEAD_LINES)
        .map(wholes);
    let Some(Some(sizes)) = head.next() else {
        return false;
    };
    let (&[order, edges, ..], Some(lists)) = (&sizes[..], head.collect::<Option<Vec<_>>>()) else {
        return false;
    };
    if sizes.len() > 4 || lists.len() > order {
        return false;
    }
    let is_ragged = lists.iter().any(|list| list.len() != lists[0].len());
    let ends: usize = lists.iter().map(Vec::len).sum();
    let adds_up = ends == edges.saturating_mul(2)
        && lists.iter().flatten().all(|&v| (1..=order).contains(&v));
    let is_wide = lists.iter().any(|list| list.len() > 4);
    has_name || (adds_up && (is_ragged || ends != 2 * lists.len())) || (is_ragged && is_wide)
}

/// Whether a table lists edges or is a matrix.
pub(super) fn from_rows(rows: &Rows, reading: &Reading) -> Format {
    let is_matrix = match reading.kind {
        Kind::Points | Kind::Image => true,
        _ if reading.columns.is_some() || edge_layout::announces_edges(rows) => false,
        Kind::Graph | Kind::Bipartite => is_adjacency(rows, reading.kind),
        Kind::Similarity | Kind::Distances => !is_weighted_list(rows),
    };
    if is_matrix {
        Format::Matrix
    } else {
        Format::Edges
    }
}

/// The sample's rows that hold numbers, without a header whose corner is empty.
fn numeric_rows(rows: &Rows) -> Vec<Vec<f64>> {
    let numbers = |row: &Row| {
        row.cells()
            .filter_map(|cell| rows.decimal.number(cell))
            .collect::<Vec<_>>()
    };
    let header = rows
        .sample
        .iter()
        .position(|row| row.get(0).is_empty())
        .filter(|&index| index < 5);
    let body = rows.sample.iter().skip(header.map_or(0, |index| index + 1));
    let indexed = usize::from(header.is_some() && !rows.is_text_column(0));
    let body = body.map(numbers).filter(|numbers| numbers.len() > indexed);
    body.map(|numbers| numbers[indexed..].to_vec()).collect()
}

fn is_adjacency(rows: &Rows, kind: Kind) -> bool {
    let body = numeric_rows(rows);
    let Some(width) = body.iter().map(Vec::len).max() else {
        return false;
    };
    // The first row and column may hold ids.
    let is_bit = |entry: &f64| *entry == 0.0 || *entry == 1.0;
    let is_binary = |top, left| {
        body.iter()
            .skip(top)
            .all(|row| row.iter().skip(left).all(is_bit))
    };
    let has_names = rows.is_text_column(0) != rows.is_text_column(1);
    let is_square = body.len() == width && body.iter().all(|row| row.len() == width);
    let is_symmetric =
        || (0..width).all(|i| body[i][i] == body[0][0] && (0..i).all(|j| body[i][j] == body[j][i]));
    match width {
        0 | 1 => false,
        2 if has_names => is_binary(0, 0),
        2 if rows.is_text_column(0) => false,
        2 => {
            is_binary(0, 0)
                && (body.len() > 4 || (kind == Kind::Graph && is_square && is_symmetric()))
        }
        3 | 4 => {
            is_binary(0, 0)
                || (body.len() > 2 && is_binary(1, width - 3))
                || (is_square && is_symmetric())
        }
        _ => {
            is_binary(1, 1)
                || has_names
                || body.len().abs_diff(width) <= 1
                || (!rows.sample_is_all && width > body.len())
        }
    }
}

fn is_weighted_list(rows: &Rows) -> bool {
    if rows.is_text_column(0) && rows.is_text_column(1) {
        return rows.usual(Row::width) <= 3;
    }
    let is_id =
        |cell: &[u8]| matches!(rows.decimal.cell(cell), Cell::Number(id) if id.fract() == 0.0);
    let body = rows
        .sample
        .iter()
        .filter(|row| rows.decimal.number(row.get(row.width() - 1)).is_some());
    let is_triple = |row: &Row| row.width() == 3 && is_id(row.get(0)) && is_id(row.get(1));
    // Three rows of three numbers are a matrix.
    ![0, 3].contains(&body.clone().count()) && body.clone().all(is_triple)
}
