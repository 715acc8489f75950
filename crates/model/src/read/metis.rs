//! METIS: a size line, then each vertex's neighbours on a line of their own.

use super::cells::{Decimal, vertex, wholes, words};
use super::edge_set::{EdgeSet, Orientation, check_count};
use super::error::{Result, malformed, within};
use super::lines::Lines;
use super::rows::is_comment;
use super::{Context, Dataset};
use crate::lists::Lists;
use crate::{Names, limits};

const ADVICE: &str = "if this is an edge list and not METIS, pass --format edges";

struct Header {
    order: usize,
    edges: usize,
    /// Numbers before the neighbours: a vertex's size and weights.
    leading: usize,
    is_weighted: bool,
}

pub(super) fn read(mut lines: Lines, context: Context) -> Result<Dataset> {
    let header = header(&mut lines)?;
    let mut edges = EdgeSet::new(&context.reading);
    let (mut v, mut ends) = (0, 0);
    while let Some((number, line)) = lines.next()? {
        if is_comment(line) || (v == header.order && line.trim_ascii().is_empty()) {
            continue;
        }
        if v == header.order {
            let message = format!(
                "there are more lines than the {v} vertices (a blank line counts as one); {ADVICE}"
            );
            return Err(malformed(message).at(number));
        }
        ends += add_neighbours(v as u32, line, &header, &mut edges)
            .map_err(|error| error.at(number))?;
        v += 1;
    }
    check_count(ends.div_ceil(2), header.edges)?;
    // A lost or added line shifts the later lists, and this is how it shows.
    let arcs = Lists::from_pairs(header.order, edges.ends.iter().copied());
    if let Some([u, v]) = edges
        .ends
        .iter()
        .find(|&&[u, v]| !arcs.contains(v as usize, u as usize))
    {
        let (u, v) = (u + 1, v + 1);
        return Err(malformed(format!(
            "vertex {u} lists {v}, but {v} does not list {u}; {ADVICE}"
        )));
    }
    edges.finish(
        Names::Counted(header.order),
        Orientation::Undirected,
        context,
    )
}

fn header(lines: &mut Lines) -> Result<Header> {
    while let Some((number, line)) = lines.next()? {
        if is_comment(line) || line.trim_ascii().is_empty() {
            continue;
        }
        let (order, edges, flags, weights) = match wholes(line).as_deref() {
            Some(&[order, edges]) => (order, edges, 0, 1),
            Some(&[order, edges, flags]) => (order, edges, flags, 1),
            Some(&[order, edges, flags, weights]) => (order, edges, flags, weights),
            _ => {
                return Err(malformed(format!(
                    "expected the numbers of vertices and edges; {ADVICE}"
                ))
                .at(number));
            }
        };
        if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&flags) {
            return Err(
                malformed(format!("{flags} is not a METIS format code; {ADVICE}")).at(number),
            );
        }
        return Ok(Header {
            order: within(order, limits::VERTICES, "vertices").map_err(|error| error.at(number))?,
            edges: within(edges, limits::EDGES, "edges").map_err(|error| error.at(number))?,
            leading: (flags / 10 % 10 * weights).saturating_add(flags / 100),
            is_weighted: flags % 10 == 1,
        });
    }
    Err(malformed("the file has only comments"))
}

fn add_neighbours(v: u32, line: &[u8], header: &Header, edges: &mut EdgeSet) -> Result<usize> {
    let mut words = words(line).skip(header.leading);
    let mut count = 0;
    while let Some(word) = words.next() {
        let weight = header
            .is_weighted
            .then(|| Decimal::Point.required(words.next().unwrap_or_default(), "an edge's weight"));
        edges.push([v, vertex(word, header.order)?], weight.transpose()?)?;
        count += 1;
    }
    Ok(count)
}
