//! Edge lists: bare, as SNAP and KONECT publish them, or in a table's columns.

use super::cells::Decimal;
use super::edge_layout::{self, Declared, Layout};
use super::edge_set::{EdgeSet, check_count};
use super::error::{Result, ambiguous, malformed, shown, within};
use super::ids::{Ids, as_number};
use super::rows::{Row, Rows};
use super::separator::BLANKS;
use super::{Context, Dataset};
use crate::{Kind, limits};

pub(super) fn read(mut rows: Rows, mut context: Context) -> Result<Dataset> {
    let declared = Declared::of(&rows);
    let has_sides = context.reading.kind == Kind::Bipartite;
    if declared.is_bipartite && !has_sides {
        return Err(malformed(
            "the file declares a bipartite graph, whose sides are numbered separately; look for a biclique in it",
        ));
    }
    let layout = edge_layout::settle(&mut rows, &declared, &mut context)?;
    let mut reader = Reader {
        ids: Default::default(),
        edges: EdgeSet::new(&context.reading),
        has_sides,
        found: 0,
    };
    if let Some([_, left, right]) = declared.sizes {
        reader.ids[0].declared = within(left, limits::VERTICES, "vertices")? as u32;
        reader.ids[1].declared = within(right, limits::VERTICES, "vertices")? as u32;
    }
    for (ids, column) in reader.ids.iter_mut().zip(layout.ends) {
        ids.is_numeric = 2 * rows
            .sample
            .iter()
            .filter_map(|row| as_number(row.get(column)))
            .count()
            > rows.sample.len();
    }
    reader.read_all(&mut rows, &layout)?;
    match declared.sizes {
        Some([edges, ..]) => check_count(reader.found, edges)?,
        None if reader.found == 0 => return Err(malformed("the file lists no edges")),
        None => {}
    }
    if let Some(first) = &layout.doubtful {
        reader.question(first, rows.separator, &mut context)?;
    }

    let Reader {
        ids: [left, right],
        mut edges,
        ..
    } = reader;
    if has_sides {
        let left = left.number(&mut edges.ends, &[0], &mut context)?;
        let right = right.number(&mut edges.ends, &[1], &mut context)?;
        return edges.finish_sides(left, right, context);
    }
    let names = left.number(&mut edges.ends, &[0, 1], &mut context)?;
    edges.finish(names, declared.orientation, context)
}

struct Reader {
    /// The second is for the right side, where there is one.
    ids: [Ids; 2],
    edges: EdgeSet,
    has_sides: bool,
    found: usize,
}

impl Reader {
    fn read_all(&mut self, rows: &mut Rows, layout: &Layout) -> Result<()> {
        let is_plain = layout.ends == [0, 1] && layout.weight.is_none();
        let marks = if rows.separator.is_ascii_whitespace() {
            [b' ', b'\t']
        } else {
            [rows.separator; 2]
        };
        let mut row = Row::default();
        loop {
            if is_plain && rows.sample.is_empty() {
                let before = self.edges.ends.len();
                rows.lines.take_pairs(
                    b"",
                    |byte| byte == marks[0] || byte == marks[1],
                    |u, v| self.edges.push_plain([u, v]),
                );
                self.found += self.edges.ends.len() - before;
            }
            if !rows.next(&mut row)? {
                return Ok(());
            }
            if rows.separator == b'\t' && row.width() > layout.width {
                row.close_gaps();
            }
            self.add(&row, layout, rows.decimal)
                .map_err(|error| error.at(row.line))?;
        }
    }

    fn add(&mut self, row: &Row, layout: &Layout, decimal: Decimal) -> Result<()> {
        let right = usize::from(self.has_sides);
        let ends = [
            self.ids[0].code(row.get(layout.ends[0]))?,
            self.ids[right].code(row.get(layout.ends[1]))?,
        ];
        let weight = match layout.weight {
            None if row.get(2).starts_with(b"{") => attribute_weight(row)?,
            // A lone weight among plain edges.
            None if layout.width == 2 && row.width() == 3 => {
                Some(decimal.required(row.get(2), "the third cell, a weight,")?)
            }
            _ if row.width() > layout.width => {
                return Err(malformed(format!(
                    "the row has {} cells, where the others have {}",
                    row.width(),
                    layout.width
                )));
            }
            Some(column) if column < row.len() => {
                Some(decimal.required(row.get(column), "the weight")?)
            }
            _ => None,
        };
        if !self.edges.push(ends, weight)? {
            self.ids[0].unjoined.insert(ends[0]);
            self.ids[right].unjoined.insert(ends[1]);
        }
        self.found += 1;
        Ok(())
    }

    /// Stops if the whole file shows that its `first` row may well be a header after all.
    fn question(&self, first: &Row, separator: u8, context: &mut Context) -> Result<()> {
        const ADVICE: &str = "pass --header yes if so, or --header no if it is an edge";
        let Some((&[u, v], others)) = self
            .edges
            .ends
            .split_first()
            .filter(|(_, others)| others.len() > 1)
        else {
            return Ok(());
        };
        let ends = || others.iter().flatten();
        // In a very short list, either pattern may well be chance.
        let is_telling = others.len() > 3;
        if let Some(&[order, count]) = first.wholes().as_deref() {
            if is_telling
                && count == others.len()
                && ends().all(|&end| end as usize <= order)
                && ends().any(|&end| end as usize + 1 >= order)
            {
                let message = format!(
                    "this may give the numbers of vertices and edges; {ADVICE} (or --format metis)"
                );
                return Err(ambiguous(message).at(first.line));
            }
        } else if first
            .cells()
            .all(|cell| Decimal::Point.number(cell).is_none())
        {
            let recurs = if self.has_sides {
                others.iter().any(|ends| ends[0] == u || ends[1] == v)
            } else {
                ends().any(|&end| end == u || end == v)
            };
            if !recurs {
                let doubt = format!(
                    "{} and {} appear nowhere else, so they may be column names; {ADVICE}",
                    shown(first.get(0)),
                    shown(first.get(1))
                );
                if is_telling && separator != BLANKS {
                    return Err(ambiguous(doubt).at(first.line));
                }
                context.note(doubt);
            }
        }
        Ok(())
    }
}

/// The weight in the dictionary that NetworkX writes after an edge: `{'weight': 2.5}`.
fn attribute_weight(row: &Row) -> Result<Option<f64>> {
    let value = row
        .cells()
        .skip_while(|cell| !cell.ends_with(b"'weight':"))
        .nth(1);
    let number = value.map(|value| {
        value
            .split(|byte| b",}".contains(byte))
            .next()
            .unwrap_or(value)
    });
    number
        .map(|number| Decimal::Point.required(number, "the weight"))
        .transpose()
}
