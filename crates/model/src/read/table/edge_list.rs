//! Edge lists: bare, as SNAP and KONECT publish them, or in a table's columns.

use super::ends::{self, Layout};
use super::layout::Table;
use super::row::Row;
use super::separator::BLANKS;
use super::vocabulary::{GAPS, names_total, network_ends};
use crate::read::dataset::{Context, Dataset};
use crate::read::error::{
    Choice, ReadError, Result, ambiguous, malformed, on_lines, shown, within,
};
use crate::read::graph::edge_set::{EdgeSet, Orientation, check_count};
use crate::read::graph::ids::Ids;
use crate::read::graph::neighbours::dictionary_weight;
use crate::read::graph::sides;
use crate::read::text::cells::{is_one_of, text, wholes, words};
use crate::read::text::numbers::{Cell, PLAIN};
use crate::{Format, Kind, Sides, limits};

/// What the comments of SNAP and KONECT declare.
pub(super) struct Declared {
    /// Whether they say that the file is a network at all.
    pub(super) is_known: bool,
    pub(super) is_konect: bool,
    orientation: Orientation,
    is_bipartite: bool,
    /// Whether a weight of −1 takes an earlier edge away.
    has_removals: bool,
    /// KONECT's numbers of edges, left vertices and right vertices.
    sizes: Option<[usize; 3]>,
}

impl Declared {
    pub(super) fn of(table: &Table) -> Self {
        let comments = || table.rows.preamble.iter().map(|comment| &comment[1..]);
        let has_word = |place: usize, any: &[&str]| {
            comments().any(|comment| {
                words(comment)
                    .nth(place)
                    .is_some_and(|word| is_one_of(word, any))
            })
        };
        let is_konect = has_word(0, &["sym", "asym", "bip"]);
        let orientation = if has_word(0, &["asym", "directed"]) {
            Orientation::Directed
        } else if has_word(0, &["sym", "undirected"]) {
            Orientation::Undirected
        } else {
            Orientation::Unstated
        };
        let sizes = comments().find_map(|comment| wholes(comment)?.try_into().ok());
        Self {
            is_known: is_konect || has_word(0, &["FromNodeId"]),
            is_konect,
            orientation,
            is_bipartite: has_word(0, &["bip"]),
            has_removals: is_konect && has_word(1, &["unweighted", "positive", "dynamic"]),
            sizes: sizes.filter(|_| is_konect),
        }
    }
}

pub(crate) fn read(mut table: Table, mut context: Context) -> Result<Dataset> {
    let declared = Declared::of(&table);
    let wants_sides = context.reading.kind == Kind::Bipartite;
    if declared.is_bipartite && !wants_sides {
        return Err(malformed(
            "the file declares a bipartite graph, whose sides are numbered separately",
        )
        .or(Choice::Kind(Kind::Bipartite), "to read it so"));
    }
    if table.sample.rows.first().is_some_and(|_| {
        table
            .sample
            .rows
            .iter()
            .all(|row| row.get(0).ends_with(b":"))
    }) {
        return Err(malformed(
            "lists of neighbours after a colon are not read; write one edge to a line",
        ));
    }
    if wants_sides && declared.orientation == Orientation::Undirected && !context.is_repeat {
        context.reading.sides.get_or_insert(Sides::Shared);
    }
    let layout = ends::find(&table, declared.is_konect, &mut context)?;
    let mut reader = Reader {
        ids: Default::default(),
        edges: EdgeSet::new(&context.reading),
        has_sides: wants_sides && context.reading.sides != Some(Sides::Shared),
        are_numbered: layout.ends.map(|end| !table.sample.is_text(end)),
        has_removals: declared.has_removals,
        layout,
        found: 0,
        dropped: Vec::new(),
    };
    if let Some([_, left, right]) = declared.sizes {
        reader.ids[0].declared = within(left, limits::VERTICES, "vertices")? as u32;
        reader.ids[1].declared = within(right, limits::VERTICES, "vertices")? as u32;
    }
    reader.read_all(&mut table, &mut context)?;
    match declared.sizes {
        Some([edges, ..]) => check_count(reader.found, edges, &mut context)?,
        None if reader.found == reader.dropped.len() => {
            return Err(malformed("the file lists no edges"));
        }
        None => {}
    }
    if table.header.is_none() && context.reading.header.is_none() && !declared.is_konect {
        reader.question_first_row(&table, &mut context)?;
    }

    let Reader {
        ids: [left, right],
        mut edges,
        has_sides,
        ..
    } = reader;
    if !has_sides {
        let names = left.number(&mut edges.ends, &[0, 1], &mut context)?;
        return edges.finish(names, declared.orientation, context);
    }
    let left = left.number(&mut edges.ends, &[0], &mut context)?;
    let right = right.number(&mut edges.ends, &[1], &mut context)?;
    // A header such as `user,item` says that the columns are different things.
    let may_be_one_graph = table
        .header
        .as_ref()
        .is_none_or(|header| network_ends(header).is_some());
    if may_be_one_graph && !declared.is_known && context.reading.sides.is_none() {
        sides::question(&edges.ends, &left, &right, &mut context)?;
    }
    edges.finish_sides(left, right, context)
}

struct Reader {
    layout: Layout,
    /// The second is for the right side, where there is one.
    ids: [Ids; 2],
    edges: EdgeSet,
    has_sides: bool,
    /// For each end, whether the first rows have numbers there, so that `?` or `#REF!` is no name.
    are_numbered: [bool; 2],
    has_removals: bool,
    found: usize,
    /// The lines that were left out for a missing value.
    dropped: Vec<usize>,
}

impl Reader {
    fn read_all(&mut self, table: &mut Table, context: &mut Context) -> Result<()> {
        let is_plain = self.layout.ends == [0, 1] && self.layout.weight.is_none();
        let marks = match table.rows.separator {
            BLANKS | b'\t' => [b' ', b'\t'],
            separator => [separator; 2],
        };
        let mut row = Row::default();
        loop {
            if is_plain && table.is_drained() {
                let before = self.edges.ends.len();
                table.rows.lines.take_pairs(
                    b"",
                    |byte| byte == marks[0] || byte == marks[1],
                    |u, v| self.edges.push_plain([u, v]),
                );
                self.found += self.edges.ends.len() - before;
            }
            if !table.next(&mut row, context)? {
                break;
            }
            if self.layout.ends.iter().any(|&end| row.get(end).is_empty())
                && names_total(row.get(0))
            {
                table.passed.totals.push((row.line, text(row.get(0))));
                continue;
            }
            self.found += 1;
            self.add(&row, table, context)
                .map_err(|error| error.at(row.line))?;
        }
        table.note_lines(context);
        if !self.dropped.is_empty() {
            context.note(format!(
                "left out for missing values: {}",
                on_lines(&self.dropped)
            ));
        }
        Ok(())
    }

    fn add(&mut self, row: &Row, table: &Table, context: &mut Context) -> Result<()> {
        if let Some(gap) = self.gap(row, context) {
            if context.reading.drop_missing {
                self.dropped.push(row.line);
                context.reading.dropped_rows.push(self.found);
                return Ok(());
            }
            match gap
                .remedies
                .iter()
                .any(|remedy| remedy.choice == Choice::KeepNa)
            {
                true => context.doubt(gap, |reading| reading.keep_na = true)?,
                false => return Err(gap),
            }
        }
        let (layout, notation, right) = (
            &self.layout,
            table.sample.notation,
            usize::from(self.has_sides),
        );
        let ends = [
            self.ids[0].code(row.get(layout.ends[0]))?,
            self.ids[right].code(row.get(layout.ends[1]))?,
        ];
        let weight = match layout.weight {
            None if row.len() == 3 && row.has_dictionary() => dictionary_weight(row.get(2))?,
            // A lone weight among plain edges.
            None if layout.width == 2 && row.width() == 3 => {
                Some(notation.required(row.get(2), "the third cell, a weight,")?)
            }
            _ if row.width() > layout.width => {
                let (found, usual) = (row.width(), layout.width);
                return Err(malformed(format!(
                    "the row has {found} cells, where the others have {usual}"
                )));
            }
            Some(column) if column < row.len() => Some(notation.weight(row.get(column))?),
            _ => None,
        };
        if self.has_removals && weight == Some(-1.0) {
            return Err(malformed(
                "in KONECT's dynamic networks a weight of -1 removes an edge, and such a history is not read; list the edges of one moment",
            ));
        }
        if !self.edges.push(ends, weight)? {
            self.ids[0].unjoined.insert(ends[0]);
            self.ids[right].unjoined.insert(ends[1]);
        }
        Ok(())
    }

    /// The refusal of a row that lacks an end or its weight.
    #[inline]
    fn gap(&self, row: &Row, context: &Context) -> Option<ReadError> {
        let droppable =
            |error: ReadError| Some(error.or(Choice::DropMissing, "to leave out such rows"));
        for (column, is_numbered) in self.layout.ends.into_iter().zip(self.are_numbered) {
            let end = row.get(column);
            let lacks_end = || format!("an edge needs two ends, but one is {}", shown(end));
            match end {
                [] => return droppable(malformed("an edge needs two ends")),
                [b'0'..=b'9', ..] => {}
                _ if context.reading.keep_na => {}
                _ if is_numbered && (end[0] == b'#' || PLAIN.cell(end) == Cell::Missing) => {
                    return droppable(malformed(lacks_end()));
                }
                // R quotes a name that is spelled like its mark for a missing one.
                _ if GAPS.contains(&end) && !row.is_quoted(column) => {
                    return droppable(ambiguous(lacks_end()))
                        .map(|error| error.or(Choice::KeepNa, "if that is a name"));
                }
                _ => {}
            }
        }
        let weight = row.get(self.layout.weight.filter(|&column| column < row.len())?);
        let is_missing =
            !weight.last().is_some_and(u8::is_ascii_digit) && PLAIN.cell(weight) == Cell::Missing;
        is_missing
            .then(|| malformed("the weight is missing"))
            .and_then(droppable)
    }

    /// Stops if the whole file shows that its first row may well be a header after all.
    fn question_first_row(&self, table: &Table, context: &mut Context) -> Result<()> {
        let (Some(first), [[u, v], others @ ..]) =
            (table.sample.rows.first(), &self.edges.ends[..])
        else {
            return Ok(());
        };
        let doubt = |message: &str| {
            ambiguous(message)
                .or(Choice::Header(true), "if so")
                .or(Choice::Header(false), "if it is an edge")
                .at(first.line)
        };
        let ends = || others.iter().flatten();
        let is_word = |cell: &[u8]| PLAIN.number(cell).is_none() && !cell.starts_with(b"{");
        // In a very short list, either pattern may well be chance.
        let is_telling = others.len() > 3;
        // pandas calls its columns 0 and 1 if they have no names.
        let is_pandas = table.rows.separator == b',' && first.cells().eq([b"0", b"1"]);
        if let Some(&[order, count]) = first.wholes().as_deref().filter(|_| !is_pandas) {
            let is_size = is_telling
                && count == others.len()
                && ends().all(|&end| end as usize <= order)
                && ends().any(|&end| end as usize + 1 >= order);
            if is_size {
                let doubt = doubt("this may give the numbers of vertices and edges").or(
                    Choice::Format(Format::Metis),
                    "if lists of neighbours follow",
                );
                return context.doubt(doubt, |reading| reading.header = Some(false));
            }
        } else if others.len() > 1 && (is_pandas || first.cells().all(is_word)) {
            let recurs = match self.has_sides {
                true => others.iter().any(|ends| ends[0] == *u || ends[1] == *v),
                false => ends().any(|end| end == u || end == v),
            };
            let [one, other] = self.layout.ends.map(|end| shown(first.get(end)));
            let message =
                format!("{one} and {other} appear nowhere else, so they may be column names");
            match (recurs, is_telling && table.rows.separator != BLANKS) {
                (true, _) => {}
                (_, true) => {
                    context.doubt(doubt(&message), |reading| reading.header = Some(false))?
                }
                _ => context.note(format!("{message}, but they are read as an edge")),
            }
        }
        Ok(())
    }
}
