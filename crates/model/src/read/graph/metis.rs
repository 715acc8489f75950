//! METIS: a size line, then each vertex's neighbours on a line of their own.

use super::edge_set::{check_count, check_room};
use super::vertex_weights::{OwnWeights, weight};
use crate::data::lists::Lists;
use crate::read::prelude::*;

struct Header {
    order: usize,
    edges: usize,
    /// Numbers before the neighbours: a vertex's size and weights.
    leading: usize,
    vertex_weights: usize,
    is_weighted: bool,
}

impl Header {
    fn parse(line: &[u8]) -> Result<Self> {
        let (order, edges, flags, weights) = match wholes(line).as_deref() {
            Some(&[order, edges]) => (order, edges, 0, 1),
            Some(&[order, edges, flags]) => (order, edges, flags, 1),
            Some(&[order, edges, flags, weights]) => (order, edges, flags, weights.max(1)),
            _ => return Err(not_metis("expected the numbers of vertices and edges")),
        };
        if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&flags) {
            return Err(not_metis(format!("{flags} is not a METIS format code")));
        }
        Ok(Self {
            order: within(order, limits::VERTICES, "vertices")?,
            edges: within(edges, limits::EDGES, "edges")?,
            leading: (flags / 10 % 10 * weights).saturating_add(flags / 100),
            vertex_weights: flags / 10 % 10 * weights,
            is_weighted: flags % 10 == 1,
        })
    }
}

fn not_metis(message: impl std::fmt::Display) -> ReadError {
    let edges = Choice::Format(Format::Edges);
    malformed!("{message}").or(edges, "if this is an edge list and not METIS")
}

/// Whether a size line is followed by lists of vertices that no table would have.
///
/// A file that is not `expected` to be a graph must also have as many edges as it declares.
pub(crate) fn is_likely(lines: &Lines, has_name: bool, expected: bool) -> bool {
    let mut head = lines.preview().filter(|line| !is_comment(line)).take(1000);
    let Some(sizes) = head
        .next()
        .filter(|line| wholes(line).is_some_and(|sizes| (2..=4).contains(&sizes.len())))
    else {
        return false;
    };
    let Ok(header) = Header::parse(sizes) else {
        return has_name;
    };
    let (mut lengths, mut ends, mut is_in_range) = (Vec::new(), 0, true);
    for line in head {
        let step = 1 + usize::from(header.is_weighted);
        for word in words(line).skip(header.leading).step_by(step) {
            let Some(v) = whole(word) else { return false };
            is_in_range &= (1..=header.order).contains(&v);
            ends += 1;
        }
        lengths.push(words(line).count());
    }
    let is_ragged = lengths.iter().any(|&length| length != lengths[0]);
    let adds_up = is_in_range && ends > 0 && ends == 2 * header.edges;
    let is_table_size = !expected && lengths.first() == Some(&header.edges) && !header.is_weighted;
    let is_wide = lengths.iter().any(|&length| length > 4);
    lengths.len() <= header.order
        && (has_name
            || (adds_up && (is_ragged || (lengths[0] != 2 && !is_table_size)))
            || (is_ragged && is_wide && (expected || (is_in_range && lengths.len() > 200))))
}

pub(crate) fn read(mut lines: Lines, mut context: Context) -> Result<Dataset> {
    let header = header(&mut lines)?;
    let mut edges = EdgeSet::new(&context.reading);
    let (mut v, mut ends, mut weights) = (0, 0, OwnWeights::new(header.order, &context));
    while let Some((number, line)) = lines.next()? {
        if is_comment(line) || (v == header.order && line.trim_ascii().is_empty()) {
            continue;
        }
        if v == header.order {
            let message =
                format!("there are more lines than the {v} vertices (a blank line counts as one)");
            return Err(not_metis(message).at(number));
        }
        ends += add_neighbours(v as u32, line, &header, &mut edges).at(number)?;
        if header.vertex_weights > 0 {
            let parse = || Ok((v as u32, vertex_weight(line, &header)?));
            weights.add(parse).at(number)?;
        }
        v += 1;
    }
    // The check below tells a count of both directions from a file that is cut in half.
    if ends != header.edges || v < header.order {
        check_count(ends.div_ceil(2), header.edges, &mut context)?;
    }
    if header.leading > header.vertex_weights {
        context.pass("the vertex sizes were passed over");
    }
    check_room(header.order, edges.ends.len())?;
    // A lost or added line shifts the later lists, and this is how it shows.
    let arcs = Lists::from_pairs(header.order, edges.ends.iter().copied());
    let is_one_way = |&&[u, v]: &&[u32; 2]| !arcs.contains(v as usize, u as usize);
    if let Some([u, v]) = edges.ends.iter().find(is_one_way) {
        let (u, v) = (u + 1, v + 1);
        let message = format!("vertex {u} lists {v}, but {v} does not list {u}");
        return Err(not_metis(message));
    }
    let names = Names::Counted(header.order);
    weights.finish(context, |context| edges.finish(names, context))
}

fn vertex_weight(line: &[u8], header: &Header) -> Result<f64> {
    match header.vertex_weights {
        1 => weight(words(line).nth(header.leading - 1).unwrap_or(b""), PLAIN),
        count => bail!("each vertex has {count} weights, and only one can count"),
    }
}

fn header(lines: &mut Lines) -> Result<Header> {
    while let Some((number, line)) = lines.next()? {
        if !is_comment(line) && !line.trim_ascii().is_empty() {
            return Header::parse(line).at(number);
        }
    }
    Err(malformed!("the file has only comments"))
}

fn add_neighbours(v: u32, line: &[u8], header: &Header, edges: &mut EdgeSet) -> Result<usize> {
    let mut words = words(line).skip(header.leading);
    let mut count = 0;
    while let Some(word) = words.next() {
        let weight = (header.is_weighted).then(|| PLAIN.weight(words.next().unwrap_or_default()));
        edges.push([v, vertex(word, header.order)?], weight.unwrap_or(Ok(1.0))?)?;
        count += 1;
    }
    Ok(count)
}
