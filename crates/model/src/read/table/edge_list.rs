//! Edge lists: bare, as SNAP and KONECT publish them, or in a table's columns.

use super::body::Table;
use super::preamble::Declared;
use crate::read::graph::edge_set::check_count;
use crate::read::graph::ids::Ids;
use crate::read::graph::neighbours::dictionary_weight;
use crate::read::layout::review;
use crate::read::layout::vocabulary::GAPS;
use crate::read::prelude::*;

pub(crate) fn read(mut table: Table, mut context: Context) -> Result<Dataset> {
    let declared = Declared::of(&table.rows);
    let wants_sides = context.reading.kind == Kind::Bipartite;
    if declared.is_bipartite && !wants_sides {
        return Err(malformed!(
            "the file declares a bipartite graph, whose sides are numbered separately"
        )
        .or(Choice::Kind(Kind::Bipartite), "to read it so"));
    }
    let has_sides = wants_sides && matches!(context.reading.sides, None | Some(Sides::Columns));
    let mut list = List {
        ids: Default::default(),
        edges: EdgeSet::new(&context.reading),
        right: has_sides.into(),
        found: 0,
    };
    let orders = declared.sizes.iter().flat_map(|sizes| &sizes[1..]);
    for (ids, &count) in list.ids.iter_mut().zip(orders) {
        ids.declared = within(count, limits::VERTICES, "vertices")? as u32;
    }
    let dropped = list.read(&mut table, &declared, &mut context)?;
    table.close(&mut context);
    context.pass_lines("left out for missing values", &dropped);
    match declared.sizes {
        Some([edges, ..]) => check_count(list.found, edges, &mut context)?,
        None if list.found == dropped.len() => bail!("the file lists no edges"),
        None => {}
    }

    let ([left, right], mut edges) = (list.ids, list.edges);
    (edges.orientation, edges.has_parallels) = (declared.orientation, declared.has_parallels);
    let is_open = context.is_first
        && (context.reading.header, context.reading.header_rows) == (None, None)
        && table.rows.has_header.is_none();
    if let Some(survey) = table.survey().filter(|_| is_open && !declared.is_konect) {
        review::first_edge(survey, &table.layout, &edges.ends, has_sides, &mut context)?;
    }
    if !has_sides {
        let names = left.number(&mut edges.ends, &[0, 1], &mut context)?;
        return edges.finish(names, context);
    }
    let left = left.number(&mut edges.ends, &[0], &mut context)?;
    let right = right.number(&mut edges.ends, &[1], &mut context)?;
    let may_ask = context.is_first && !declared.is_known && context.reading.sides.is_none();
    if let Some(survey) = table.survey().filter(|_| may_ask) {
        review::sides(survey, &edges.ends, [&left, &right], &mut context)?;
    }
    edges.finish_sides([left, right], context)
}

struct List {
    ids: [Ids; 2],
    /// Which of those has the second ends.
    right: usize,
    edges: EdgeSet,
    found: usize,
}

impl List {
    /// Reads every row, and gives the lines that were left out for a missing value.
    fn read(
        &mut self,
        table: &mut Table,
        declared: &Declared,
        context: &mut Context,
    ) -> Result<Vec<usize>> {
        let is_plain = *table.layout.ends == [0, 1]
            && table.layout.weights.iter().all(|&column| column > 1)
            && !self.edges.weighs();
        let marks = match table.layout.separator {
            None | Some(Separator::Blanks | Separator::Tab) => [b' ', b'\t'],
            Some(separator) => [separator as u8; 2],
        };
        let (mut row, mut dropped) = (Row::default(), Vec::new());
        loop {
            if let Some(lines) = table.rows.lines().filter(|_| is_plain) {
                let ends = &mut self.edges.ends;
                let free = table.next_listed.saturating_sub(lines.number() + 1);
                let most = ends.len().saturating_add(free).min(limits::EDGES);
                let add = |u, v| (ends.len() < most).then(|| ends.push([u, v])).is_some();
                self.found +=
                    lines.take_pairs(b"", |byte| byte == marks[0] || byte == marks[1], add);
            }
            if !table.next(&mut row, context)? {
                return Ok(dropped);
            }
            self.found += 1;
            let gap = gap(&row, &table.layout, context.reading.keep_na);
            if gap.is_some() && context.reading.drop_missing {
                dropped.push(row.line);
                context.reading.dropped_rows.push(self.found);
                continue;
            }
            gap.map_or(Ok(()), |gap| context.doubt(gap.at(row.line)))?;
            self.add(&row, table, declared).at(row.line)?;
        }
    }

    #[inline]
    fn add(&mut self, row: &Row, table: &Table, declared: &Declared) -> Result<()> {
        let layout = &table.layout;
        let (ends, weights, width) = (&layout.ends, &layout.weights, &layout.width);
        // A weight may stand past the usual width, and KONECT may follow it with a time.
        let most =
            (weights.first()).map_or(0, |weight| weight + 1 + usize::from(declared.is_konect));
        if row.width() > most.max(*width) {
            let found = row.width();
            bail!("the row has {found} cells, where the others have {width}");
        }
        let first = self.ids[0].code(row.get(ends[0]))?;
        let ends = [first, self.ids[self.right].code(row.get(ends[1]))?];
        let weight = match weights.first().map_or(&b""[..], |&column| row.get(column)) {
            [] => 1.0,
            dictionary @ [b'{', ..] => dictionary_weight(dictionary)?,
            cell => table.notation.weight(cell)?,
        };
        if declared.has_removals && weight == -1.0 {
            bail!(
                "in KONECT's dynamic networks a weight of -1 removes an edge, and such a history is not read; list the edges of one moment"
            );
        }
        if !self.edges.push(ends, weight)? {
            self.ids[0].unjoined.insert(ends[0]);
            self.ids[self.right].unjoined.insert(ends[1]);
        }
        Ok(())
    }
}

/// The refusal of a row that lacks an end or its weight.
#[inline]
fn gap(row: &Row, layout: &TableLayout, keeps_na: bool) -> Option<ReadError> {
    let droppable = |error: ReadError| error.or(Choice::DropMissing, "to leave out such rows");
    for &column in layout.ends.iter() {
        let end = row.get(column);
        let lacks_end = || droppable(ambiguous!("an edge needs two ends, not {}", shown(end)));
        match end {
            [] => return Some(droppable(malformed!("an edge needs two ends"))),
            [b'0'..=b'9', ..] => {}
            _ if keeps_na => {}
            // Among numbers, `?` or `#REF!` is no name.
            _ if !layout.text.contains(&column)
                && (end[0] == b'#' || PLAIN.cell(end) == Cell::Missing) =>
            {
                return Some(lacks_end());
            }
            // R quotes a name that is spelled like its mark for a missing one.
            _ if GAPS.contains(&end) && !row.is_quoted(column) => {
                return Some(lacks_end().or(Choice::KeepNa, "if that is a name"));
            }
            _ => {}
        }
    }
    let is_present = |&&column: &&usize| column < row.len().min(layout.width);
    let weight = row.get(*layout.weights.first().filter(is_present)?);
    let is_missing =
        !weight.last().is_some_and(u8::is_ascii_digit) && PLAIN.cell(weight) == Cell::Missing;
    is_missing.then(|| droppable(malformed!("the weight is missing")))
}
