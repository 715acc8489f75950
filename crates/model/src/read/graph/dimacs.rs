//! The graphs of the second DIMACS challenge, as text and as bits.

use std::io::{BufReader, Read};

use super::edge_set::{check_count, check_room, is_edge};
use super::vertex_weights::{OwnWeights, weight};
use crate::data::bits;
use crate::data::graph::GraphBuilder;
use crate::read::prelude::*;

/// The numbers of vertices and edges in `p edge 5 7`.
pub(crate) fn problem_line(line: &[u8]) -> Option<(usize, usize)> {
    match words(line).take(5).collect::<Vec<_>>()[..] {
        [b"p" | b"P", name, order, edges] if name[0].is_ascii_alphabetic() => {
            whole(order).zip(whole(edges))
        }
        _ => None,
    }
}

fn checked((order, edges): (usize, usize)) -> Result<(usize, usize)> {
    within(order, limits::VERTICES, "vertices")?;
    Ok((order, within(edges, limits::EDGES, "edges")?))
}

/// The numbers of vertices and edges, and any vertex weights that come before them.
fn sizes(lines: &mut Lines, context: &Context) -> Result<(usize, usize, OwnWeights)> {
    const EXPECTED: &str = "a line `p edge VERTICES EDGES` must come before the edges";
    let mut early: Vec<(usize, Vec<u8>)> = Vec::new();
    while let Some((number, line)) = lines.next()? {
        if let Some(sizes) = problem_line(line) {
            let (order, edges) = checked(sizes).at(number)?;
            let mut weights = OwnWeights::new(order, context);
            for (number, line) in early {
                add_weight(&line, order, &mut weights).at(number)?;
            }
            return Ok((order, edges, weights));
        }
        match words(line).take(4).collect::<Vec<_>>()[..] {
            [first, ..] if is_among(first, "e p") => {
                bail_at!(number, "{EXPECTED}");
            }
            [b"n" | b"N", v, _] if whole(v).is_some() => early.push((number, line.to_vec())),
            _ => {}
        }
    }
    bail!("{EXPECTED}")
}

/// Where the edges go: straight into a graph, or with their weights into other data.
enum Edges {
    Graph(GraphBuilder),
    Other(EdgeSet),
}

impl Edges {
    fn new(order: usize, context: &Context) -> Self {
        match context.reading.kind {
            Kind::Graph => Self::Graph(GraphBuilder::new(order)),
            _ => Self::Other(EdgeSet::new(&context.reading)),
        }
    }

    fn add(&mut self, ends: [u32; 2], weight: f64, context: &Context) -> Result<()> {
        match self {
            Self::Graph(graph) if is_edge(weight, context.reading.min_weight)? => graph.add(ends),
            Self::Other(edges) if ends[0] != ends[1] => _ = edges.push(ends, weight)?,
            _ => {}
        }
        Ok(())
    }

    fn finish(self, order: usize, context: Context) -> Result<Dataset> {
        let names = Names::Counted(order);
        match self {
            Self::Graph(graph) => {
                if let GraphBuilder::Listed { edges, .. } = &graph {
                    check_room(order, edges.len())?;
                }
                Ok(context.finish(Data::Graph(graph.build()), names, None))
            }
            Self::Other(edges) => edges.finish(names, context),
        }
    }
}

pub(crate) fn read_text(mut lines: Lines, mut context: Context) -> Result<Dataset> {
    let (order, declared, mut weights) = sizes(&mut lines, &context)?;
    let mut edges = Edges::new(order, &context);
    let (mut found, mut last) = (0, [0; 2]);
    loop {
        if let (Edges::Graph(graph), None) = (&mut edges, context.reading.min_weight) {
            let add = |u: u32, v: u32| {
                let ends = [u.wrapping_sub(1), v.wrapping_sub(1)];
                let is_sound = (ends[0].max(ends[1]) as usize) < order;
                is_sound.then(|| graph.add(ends)).is_some()
            };
            found += lines.take_pairs(b"e ", |byte| byte == b' ', add);
        }
        let Some((number, line)) = lines.next()? else {
            break;
        };
        let mut words = words(line);
        match words.next() {
            Some(b"e" | b"E") => {
                let mut add = || {
                    let mut end = || vertex(words.next().unwrap_or_default(), order);
                    last = [end()?, end()?];
                    let weight = words.next().map_or(Ok(1.0), |word| PLAIN.weight(word))?;
                    edges.add(last, weight, &context)
                };
                add().at(number)?;
                found = within(found + 1, limits::EDGES, "edges")?;
            }
            Some(b"n" | b"N") => add_weight(line, order, &mut weights).at(number)?,
            None | Some([b'c' | b'C', ..] | b"d" | b"v" | b"x") => {}
            Some(_) if is_comment(line) => {}
            Some(_) => bail_at!(number, "expected `e FROM TO`, found {}", shown(line)),
        }
    }
    // A count of both directions is believed if it is too large for edges, or if the list, in
    // either of the usual orders, has come to the last vertices.
    let (low, high) = (last[0].min(last[1]) as usize, last[0].max(last[1]) as usize);
    let is_complete =
        2 * declared > order * order.saturating_sub(1) || (high + 1 == order && 2 * low >= order);
    if 2 * found != declared || !is_complete {
        check_count(found, declared, &mut context)?;
    }
    weights.finish(context, |context| edges.finish(order, context))
}

fn add_weight(line: &[u8], order: usize, weights: &mut OwnWeights) -> Result<()> {
    weights.add(|| match words(line).take(4).collect::<Vec<_>>()[..] {
        [_, v, word] => Ok((vertex(v, order)?, weight(word, PLAIN)?)),
        _ => bail!("expected `n VERTEX WEIGHT`, found {}", shown(line)),
    })
}

pub(crate) fn read_binary(mut lines: Lines, context: Context) -> Result<Dataset> {
    let length = lines.next()?.and_then(|(_, line)| whole(line.trim_ascii()));
    let length = length
        .ok_or_else(|| malformed!("binary DIMACS starts with the length of its preamble").at(1))?;
    let mut bytes = BufReader::new(lines.into_bytes());
    let mut preamble = Vec::new();
    let length = within(length, limits::LINE_BYTES, "bytes in the preamble")?;
    Read::take(&mut bytes, length as u64).read_to_end(&mut preamble)?;
    let mut preamble = Lines::new(&preamble[..], None)?;
    let (order, _, mut weights) = sizes(&mut preamble, &context)?;
    while let Some((number, line)) = preamble.next()? {
        if let Some(b"n" | b"N") = words(line).next() {
            add_weight(line, order, &mut weights).at(number + 1)?;
        }
    }

    let mut edges = Edges::new(order, &context);
    let mut row = Vec::new();
    for v in 0..order {
        row.resize(v / 8 + 1, 0);
        let cut_short = |_| malformed!("the file ends in the row of vertex {} of {order}", v + 1);
        bytes.read_exact(&mut row).map_err(cut_short)?;
        for (index, byte) in row.iter().enumerate() {
            let word = [u64::from(byte.reverse_bits())];
            let places = bits::ones(&word).map(|bit| 8 * index + bit);
            let neighbours = places.filter(|&u| u < v);
            for u in neighbours {
                edges.add([v as u32, u as u32], 1.0, &context)?;
            }
        }
    }
    if bytes.read(&mut [0])? > 0 {
        bail!("the file goes on after the rows of its {order} vertices");
    }
    weights.finish(context, |context| edges.finish(order, context))
}
