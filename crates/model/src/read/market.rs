//! Matrix Market, in its coordinate and array forms.

use super::cells::{Decimal, is_one_of, vertex, wholes, words};
use super::edge_set::{EdgeSet, Orientation};
use super::error::{Result, malformed, within};
use super::lines::Lines;
use super::rows::is_comment;
use super::{Context, Dataset};
use crate::{Kind, Names, limits};

struct Header {
    is_array: bool,
    is_symmetric: bool,
    rows: usize,
    cols: usize,
    entries: usize,
}

pub(super) fn read(mut lines: Lines, context: Context) -> Result<Dataset> {
    let header = header(&mut lines)?;
    let Header { rows, cols, .. } = header;
    let has_sides = context.reading.kind == Kind::Bipartite && !header.is_symmetric;
    if rows != cols && !has_sides {
        return Err(malformed(format!(
            "the matrix is {rows} × {cols}, not square; only a bipartite graph can be that"
        )));
    }
    let mut edges = EdgeSet::new(&context.reading);
    let keeps_zeros = matches!(context.reading.kind, Kind::Similarity | Kind::Distances);
    let found = if header.is_array {
        read_array(&mut lines, &header, keeps_zeros, &mut edges)?
    } else {
        read_coordinates(&mut lines, &header, &mut edges)?
    };
    if found < header.entries {
        let message = format!(
            "the header declares {} entries, but the file ends after {found}; is it cut short?",
            header.entries
        );
        return Err(malformed(message));
    }
    if has_sides {
        return edges.finish_sides(Names::Counted(rows), Names::Counted(cols), context);
    }
    let orientation = if header.is_symmetric {
        Orientation::Undirected
    } else {
        Orientation::Directed
    };
    edges.finish(Names::Counted(rows), orientation, context)
}

fn header(lines: &mut Lines) -> Result<Header> {
    let banner = lines
        .preview()
        .find(|line| line.starts_with(b"%"))
        .unwrap_or_default();
    let says = |any: &[&str]| words(banner).any(|word| is_one_of(word, any));
    if says(&["complex", "hermitian", "skew-symmetric"]) {
        return Err(malformed("complex and skew-symmetric matrices are not read").at(1));
    }
    let (is_array, is_symmetric) = (says(&["array"]), says(&["symmetric"]));
    // Network Repository comments out the size line, so that an entry is the first to show.
    let is_pattern = says(&["pattern"]);
    let first = lines.preview().find(|line| !is_comment(line));
    let is_commented = is_pattern && first.is_some_and(|line| words(line).count() == 2);
    while let Some((number, line)) = lines.next()? {
        let sizes = if is_commented {
            line.strip_prefix(b"%").unwrap_or(line)
        } else {
            line
        };
        let (rows, cols, entries) = match wholes(sizes).as_deref() {
            Some(&[rows, cols, entries]) if !is_array => (rows, cols, entries),
            Some(&[rows, cols]) if is_array && is_symmetric => {
                (rows, cols, rows.saturating_mul(rows.saturating_add(1)) / 2)
            }
            Some(&[rows, cols]) if is_array => (rows, cols, rows.saturating_mul(cols)),
            _ if is_comment(line) || line.trim_ascii().is_empty() => continue,
            _ => {
                return Err(
                    malformed("expected the numbers of rows, columns and entries").at(number),
                );
            }
        };
        within(rows.max(cols), limits::VERTICES, "rows or columns")
            .map_err(|error| error.at(number))?;
        within(entries, limits::EDGES, "entries").map_err(|error| error.at(number))?;
        return Ok(Header {
            is_array,
            is_symmetric,
            rows,
            cols,
            entries,
        });
    }
    Err(malformed(
        "the file ends before the line that gives the matrix's size",
    ))
}

fn read_coordinates(lines: &mut Lines, header: &Header, edges: &mut EdgeSet) -> Result<usize> {
    let mut found = 0;
    loop {
        lines.take_pairs(
            b"",
            |byte| byte == b' ',
            |i, j| {
                let ends = [i.wrapping_sub(1), j.wrapping_sub(1)];
                let taken = (ends[0] as usize) < header.rows
                    && (ends[1] as usize) < header.cols
                    && edges.push_plain(ends);
                found += usize::from(taken);
                taken
            },
        );
        let Some((number, line)) = lines.next()? else {
            return Ok(found);
        };
        if is_comment(line) || line.trim_ascii().is_empty() {
            continue;
        }
        let mut words = words(line);
        let mut entry = || {
            let mut end = |order| vertex(words.next().unwrap_or_default(), order);
            let ends = [end(header.rows)?, end(header.cols)?];
            let value = words
                .next()
                .map(|word| Decimal::Point.required(word, "the value"));
            edges.push(ends, value.transpose()?)
        };
        entry().map_err(|error| error.at(number))?;
        found += 1;
    }
}

/// Reads values that go down each column in turn, from the diagonal if the matrix is symmetric.
fn read_array(
    lines: &mut Lines,
    header: &Header,
    keeps_zeros: bool,
    edges: &mut EdgeSet,
) -> Result<usize> {
    let column =
        |j| (if header.is_symmetric { j } else { 0 }..header.rows as u32).map(move |i| [i, j]);
    let mut places = (0..header.cols as u32).flat_map(column);
    let mut found = 0;
    while let Some((number, line)) = lines.next()? {
        for word in words(line).filter(|_| !is_comment(line)) {
            let mut entry = || {
                let place = places.next().ok_or_else(|| {
                    malformed("there are more values than the matrix has entries")
                })?;
                let value = Decimal::Point.required(word, "the value")?;
                if value != 0.0 || keeps_zeros {
                    edges.push(place, Some(value))
                } else {
                    Ok(false)
                }
            };
            entry().map_err(|error| error.at(number))?;
            found += 1;
        }
    }
    Ok(found)
}
