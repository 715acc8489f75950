//! The graphs of the second DIMACS challenge, as text and as bits.

use std::io::{BufReader, Read};

use super::cells::{Decimal, is_one_of, vertex, whole, words};
use super::edge_set::{EdgeSet, Orientation, check_count, is_edge};
use super::error::{Result, malformed, shown, within};
use super::lines::Lines;
use super::rows::is_comment;
use super::{Context, Dataset};
use crate::graph::GraphBuilder;
use crate::{Data, Graph, Kind, Names, bits, limits};

/// The numbers of vertices and edges in `p edge 5 7`.
pub(super) fn problem_line(line: &[u8]) -> Option<(usize, usize)> {
    match words(line).take(5).collect::<Vec<_>>()[..] {
        [b"p" | b"P", name, order, edges] if name[0].is_ascii_alphabetic() => {
            whole(order).zip(whole(edges))
        }
        _ => None,
    }
}

fn checked((order, edges): (usize, usize)) -> Result<(usize, usize)> {
    Ok((
        within(order, limits::VERTICES, "vertices")?,
        within(edges, limits::EDGES, "edges")?,
    ))
}

fn sizes(lines: &mut Lines) -> Result<(usize, usize)> {
    const EXPECTED: &str = "a line `p edge VERTICES EDGES` must come before the edges";
    while let Some((number, line)) = lines.next()? {
        if let Some(sizes) = problem_line(line) {
            return checked(sizes).map_err(|error| error.at(number));
        }
        if words(line)
            .next()
            .is_some_and(|first| is_one_of(first, &["e", "p"]))
        {
            return Err(malformed(EXPECTED).at(number));
        }
    }
    Err(malformed(EXPECTED))
}

pub(super) fn read_text(mut lines: Lines, mut context: Context) -> Result<Dataset> {
    let (order, declared) = sizes(&mut lines)?;
    let min_weight = context.reading.min_weight;
    let mut graph = GraphBuilder::new(order);
    let (mut found, mut has_vertex_weights) = (0, false);
    loop {
        lines.take_pairs(
            b"e ",
            |byte| byte == b' ',
            |u, v| {
                let ends = [u.wrapping_sub(1), v.wrapping_sub(1)];
                let plain = (ends[0].max(ends[1]) as usize) < order && min_weight.is_none();
                if plain {
                    graph.add(ends);
                    found += 1;
                }
                plain
            },
        );
        let Some((number, line)) = lines.next()? else {
            break;
        };
        let mut words = words(line);
        match words.next() {
            Some(b"e" | b"E") => {
                let edge = edge(words, order, min_weight).map_err(|error| error.at(number))?;
                edge.into_iter().for_each(|ends| graph.add(ends));
                found = within(found + 1, limits::EDGES, "edges")?;
            }
            Some(b"n" | b"N") => has_vertex_weights = true,
            None | Some([b'c' | b'C', ..] | b"d" | b"v" | b"x") => {}
            Some(_) if is_comment(line) => {}
            Some(_) => {
                return Err(
                    malformed(format!("expected `e FROM TO`, found {}", shown(line))).at(number),
                );
            }
        }
    }
    check_count(found, declared)?;
    if has_vertex_weights {
        context.note("the vertex weights (`n` lines) play no part");
    }
    finish(graph.build(), context)
}

fn edge<'a>(
    mut words: impl Iterator<Item = &'a [u8]>,
    order: usize,
    min_weight: Option<f64>,
) -> Result<Option<[u32; 2]>> {
    let mut end = || vertex(words.next().unwrap_or_default(), order);
    let ends = [end()?, end()?];
    let weight = words
        .next()
        .map_or(Ok(1.0), |word| Decimal::Point.required(word, "the weight"))?;
    Ok(is_edge(weight, min_weight)?.then_some(ends))
}

pub(super) fn read_binary(mut lines: Lines, context: Context) -> Result<Dataset> {
    let length = lines.next()?.and_then(|(_, line)| whole(line.trim_ascii()));
    let length = length
        .ok_or_else(|| malformed("binary DIMACS starts with the length of its preamble").at(1))?;
    let mut bytes = BufReader::new(lines.into_bytes());
    let mut preamble = Vec::new();
    let length = within(length, limits::LINE_BYTES, "bytes in the preamble")?;
    bytes
        .by_ref()
        .take(length as u64)
        .read_to_end(&mut preamble)?;
    let (order, _) = sizes(&mut Lines::new(&preamble[..])?)?;

    let mut graph = GraphBuilder::new(order);
    let mut row = Vec::new();
    for v in 0..order {
        row.resize(v / 8 + 1, 0);
        let cut_short = |_| {
            malformed(format!(
                "the file ends in the row of vertex {} of {order}",
                v + 1
            ))
        };
        bytes.read_exact(&mut row).map_err(cut_short)?;
        for (index, byte) in row.iter().enumerate() {
            let word = [u64::from(byte.reverse_bits())];
            let neighbours = bits::ones(&word)
                .map(|bit| 8 * index + bit)
                .filter(|&u| u < v);
            neighbours.for_each(|u| graph.add([v as u32, u as u32]));
        }
    }
    if bytes.read(&mut [0])? > 0 {
        return Err(malformed(format!(
            "the file goes on after the rows of its {order} vertices"
        )));
    }
    finish(graph.build(), context)
}

fn finish(graph: Graph, context: Context) -> Result<Dataset> {
    let names = Names::Counted(graph.order());
    if context.reading.kind == Kind::Graph {
        return context.finish(Data::Graph(graph), names, None);
    }
    let mut edges = EdgeSet::new(&crate::Reading {
        min_weight: None,
        ..context.reading.clone()
    });
    for (u, v) in graph.edges() {
        edges.push([u as u32, v as u32], None)?;
    }
    edges.finish(names, Orientation::Undirected, context)
}
