//! Which format a file is in.

use crate::read::graph::{dimacs, graph6, metis, neighbours};
use crate::read::prelude::*;

/// Lines in which a header must turn up.
const HEAD_LINES: usize = 1000;

/// The first bytes of the binary files that people bring by mistake, and what each is.
const OTHER_BINARIES: [(&[u8], &str); 17] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"\xd0\xcf\x11\xe0", "an .xls or encrypted workbook"),
    (b"ARROW1\0", "a Feather or Arrow file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"MATLAB 5.0", "a MATLAB file"),
    (b"MATLAB 7.3", "a MATLAB file"),
    (b"SQLite format 3", "an SQLite database"),
    (b"X\n\0\0\0", "an R data file"),
    (b"RDX3\n", "an R data file"),
    (b"$FL2", "an SPSS file"),
    (b"<stata_dta>", "a Stata file"),
    (b"%PDF-", "a PDF document"),
    (b"\x80\x04\x95", "a Python pickle"),
    (b"\x80\x05\x95", "a Python pickle"),
    (b"\xfd7zXZ", "packed with xz"),
    (b"\x28\xb5\x2f\xfd", "packed with Zstandard"),
];

/// What a file's bytes are, before any of them is read as text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Container {
    Text,
    Workbook,
    Array,
    Parquet,
}

pub(crate) fn container(start: &[u8]) -> Result<Container> {
    let other = (OTHER_BINARIES.iter()).find(|(magic, _)| start.starts_with(magic));
    let what = match (start, other) {
        ([b'P', b'K', 3, 4, ..], _) => return Ok(Container::Workbook),
        ([0x93, b'N', b'U', b'M', b'P', b'Y', ..], _) => return Ok(Container::Array),
        ([b'P', b'A', b'R', b'1', 0x15, ..], _) => return Ok(Container::Parquet),
        ([b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..], _) => "packed with bzip2",
        (_, Some((_, what))) => what,
        _ => return Ok(Container::Text),
    };
    Err(malformed!(
        "the file is {what}, which is not read as a table or a graph; save the data as CSV"
    ))
}

/// The format that a text announces, or else the one asked for. `None` leaves a table of some kind.
pub(crate) fn of_text(lines: &Lines, name: &str, reading: &Reading) -> Result<Option<Format>> {
    if let Some(format) = announced(lines) {
        return Ok(Some(format));
    }
    refuse_other_texts(lines)?;
    let name = name.to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.');
    let extension = extension.map_or("", |(_, extension)| extension);
    let expects_graph = matches!(reading.kind, Kind::Graph | Kind::Bipartite);
    Ok(reading.format.or_else(|| match extension {
        "g6" | "s6" => Some(Format::Graph6),
        "adjlist" => Some(Format::AdjacencyList),
        "lgl" => Some(Format::Lgl),
        "edges" | "edgelist" | "ncol"
            if reading.kind == Kind::Points && reading.columns.is_none() =>
        {
            Some(Format::Edges)
        }
        _ if is_faulty_dimacs(lines) && reading.kind != Kind::Points => Some(Format::Dimacs),
        _ if neighbours::is_networkx(lines) => Some(Format::AdjacencyList),
        _ if neighbours::is_lgl(lines) => Some(Format::Lgl),
        _ if graph6::is_likely(lines) => Some(Format::Graph6),
        _ => metis::is_likely(lines, matches!(extension, "graph" | "metis"), expects_graph)
            .then_some(Format::Metis),
    }))
}

fn announced(lines: &Lines) -> Option<Format> {
    const TSPLIB_SECTIONS: &str =
        "NODE_COORD_SECTION NODE_COORD_SECTION: EDGE_WEIGHT_SECTION FIXED_EDGES_SECTION";
    let mut head = lines.preview().take(HEAD_LINES).peekable();
    let is_xml = lines.first_content().starts_with(b"<");
    let preamble_length = head.next_if(|line| whole(line).is_some());
    let mut previous: &[u8] = b"";
    for line in head.take_while(|line| !line[0].is_ascii_digit()) {
        let first = words(line).next()?;
        let has_tag = |tag: &[u8]| is_xml && memchr::memmem::find(line, tag).is_some();
        let key = memchr::memchr(b'[', line).map(|bracket| line[..bracket].trim_ascii());
        let key = key.map(|key| if key.is_empty() { previous } else { key });
        previous = line;
        return Some(match dimacs::problem_line(line) {
            Some(_) if preamble_length.is_some() => Format::DimacsBinary,
            Some(_) if !line.starts_with(b"p max") => Format::Dimacs,
            _ if is_among(first, "%%MatrixMarket %MatrixMarket") => Format::MatrixMarket,
            _ if is_among(first, TSPLIB_SECTIONS) => Format::Tsplib,
            _ if is_among(first, "*vertices") => Format::Pajek,
            _ if first.starts_with(b">>graph6<<") || first.starts_with(b">>sparse6<<") => {
                Format::Graph6
            }
            _ if has_tag(b"<graphml") => Format::Graphml,
            _ if has_tag(b"<gexf") => Format::Gexf,
            _ if key.is_some_and(|key| is_among(key, "graph"))
                && !lines.preview().any(opens_dot) =>
            {
                Format::Gml
            }
            _ => continue,
        });
    }
    None
}

fn opens_dot(line: &[u8]) -> bool {
    let is_keyword = |word| is_among(word, "graph digraph strict graph{ digraph{");
    words(line).next().is_some_and(is_keyword)
        && line.iter().find(|byte| b"{[".contains(byte)) == Some(&b'{')
        && !line.ends_with(b"{}")
        && memchr::memmem::find(line, b"{'").is_none()
}

/// Names the texts that people bring by mistake, before they are taken for a table.
fn refuse_other_texts(lines: &Lines) -> Result<()> {
    let Some(first) = lines.preview().next() else {
        bail!("the file is empty");
    };
    let start = &lines.ahead()[..lines.ahead().len().min(4096)];
    if 8 * start.iter().filter(|&&byte| byte < 9).count() > start.len() {
        let error = malformed!("this is not a text file");
        return Err(error.or(
            Choice::Encoding,
            "if it is UTF-16 without a byte-order mark",
        ));
    }
    let head = || lines.preview().filter(|line| !is_comment(line)).take(20);
    let firsts = || head().filter_map(|line| words(line).next());
    let has_word = |any: &str| firsts().any(|word| is_among(word, any));
    let what = match first {
        [b'<', b'?' | b'!', ..] => "XML or HTML other than GraphML and GEXF",
        _ if first.starts_with(b"<html") || first.starts_with(b"<table") => "HTML",
        [b'{' | b'['] | [b'{', b'"', ..] | [b'[', b'{' | b'[', ..] => "JSON",
        _ if first.starts_with(b">>digraph6<<") => "digraph6",
        _ if head().any(opens_dot) => "DOT",
        _ if has_word("LEDA.GRAPH") => "in LEDA's format",
        _ if has_word("@relation") && has_word("@attribute") => "ARFF",
        _ if head().any(|line| line.starts_with(b"nodedef>")) => "GDF",
        _ if first.to_ascii_lowercase().starts_with(b"dl n=") => "in UCINET's DL format",
        _ if head().any(|line| line.starts_with(b"p max ")) => "a DIMACS flow problem",
        _ => return Ok(()),
    };
    bail!("the file is {what}, which is not read; export CSV, an edge list or GraphML")
}

/// Whether the file means to be DIMACS but lacks a sound `p` line. It must not pass for an edge list.
fn is_faulty_dimacs(lines: &Lines) -> bool {
    let mut content = lines.preview().filter(|line| !line.starts_with(b"c"));
    let first: Vec<_> = content.next().into_iter().flat_map(words).take(4).collect();
    let all_are_edges = content
        .take(20)
        .all(|line| matches!(line, [b'e' | b'n', b' ' | b'\t', ..]));
    match first[..] {
        [b"p", name, ..] => is_among(name, "edge edges col"),
        [b"e", u, v] => whole(u).and(whole(v)).is_some() && all_are_edges,
        _ => false,
    }
}
