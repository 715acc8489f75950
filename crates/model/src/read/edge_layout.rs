//! Where an edge list's header, ends and weights are.

use super::cells::{Cell, is_one_of, wholes, words};
use super::columns::{self, loosely};
use super::edge_set::Orientation;
use super::error::{Result, ambiguous, listed, malformed};
use super::rows::{Row, Rows};
use super::{Context, ids};

/// What headers call the two ends, and the weight.
const END_NAMES: [[&str; 2]; 17] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["source", "destination"],
    ["u", "v"],
    ["i", "j"],
    ["node1", "node2"],
    ["id1", "id2"],
    ["v1", "v2"],
    ["vertex1", "vertex2"],
    ["fromnodeid", "tonodeid"],
    ["left", "right"],
    ["row", "column"],
    ["row", "col"],
    ["head", "tail"],
    ["user", "item"],
];
const WEIGHT_NAMES: [&str; 8] = [
    "weight",
    "w",
    "value",
    "similarity",
    "distance",
    "score",
    "count",
    "rating",
];

pub(super) struct Layout {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    /// The number of cells that a row should not exceed.
    pub(super) width: usize,
    /// The first row, if it was kept as an edge without clear evidence.
    pub(super) doubtful: Option<Row>,
}

/// What the comments of SNAP and KONECT declare.
pub(super) struct Declared {
    pub(super) orientation: Orientation,
    pub(super) is_bipartite: bool,
    /// KONECT's numbers of edges, left vertices and right vertices.
    pub(super) sizes: Option<[usize; 3]>,
    is_konect: bool,
}

impl Declared {
    pub(super) fn of(rows: &Rows) -> Self {
        let comments = || rows.comments.iter().map(|comment| &comment[1..]);
        let starts = |any: &[&str]| {
            comments().any(|comment| {
                words(comment)
                    .next()
                    .is_some_and(|word| is_one_of(word, any))
            })
        };
        let is_konect = starts(&["sym", "asym", "bip"]);
        let orientation = if starts(&["asym", "directed"]) {
            Orientation::Directed
        } else if starts(&["sym", "undirected"]) {
            Orientation::Undirected
        } else {
            Orientation::Unstated
        };
        let sizes = comments()
            .filter(|_| is_konect)
            .find_map(|comment| wholes(comment)?.try_into().ok());
        Self {
            orientation,
            is_bipartite: starts(&["bip"]),
            sizes,
            is_konect,
        }
    }
}

/// Whether the table's comments or header say that it lists edges.
pub(super) fn announces_edges(rows: &Rows) -> bool {
    let heads_edges = |(index, header): (usize, &Row)| {
        let Some(ends) = named_ends(header) else {
            return false;
        };
        // A matrix may have columns called `u` and `v`, but then it has such rows too, or only bits.
        let mut body = rows.sample.iter().skip(index + 1);
        let is_bit = |cell: &[u8]| matches!(cell, b"0" | b"1");
        let has_bits = header.width() > 2
            && body
                .clone()
                .all(|row| ends.iter().all(|&end| is_bit(row.get(end))));
        let is_generic = header.width() > 3 && is_one_of(header.get(ends[0]), &["i", "u", "v1"]);
        !has_bits && !is_generic && !body.any(|row| row.get(0) == header.get(ends[0]))
    };
    Declared::of(rows).is_konect || rows.sample.iter().take(5).enumerate().any(heads_edges)
}

fn named_ends(header: &Row) -> Option<[usize; 2]> {
    let names: Vec<_> = header.cells().take(50).map(loosely).collect();
    let find = |wanted: &str| names.iter().position(|name| name == wanted);
    END_NAMES
        .iter()
        .find_map(|[first, second]| Some([find(first)?, find(second)?]))
}

/// Takes titles and the header off `rows`, and finds the columns.
pub(super) fn settle(
    rows: &mut Rows,
    declared: &Declared,
    context: &mut Context,
) -> Result<Layout> {
    if rows.usual(|row| usize::from(row.get(0).ends_with(b":"))) == 1 {
        return Err(malformed(
            "lists of neighbours after a colon are not read; write one edge to a line",
        ));
    }
    let mut width = rows.usual(Row::width);
    let top = first_row(rows, width);
    context.pass_over(rows, top);
    let evidence = rows
        .sample
        .front()
        .is_some_and(|first| is_header(first, rows));
    let header = if context.reading.header.unwrap_or(evidence) {
        rows.sample.pop_front()
    } else {
        None
    };
    if let Some(header) = &header {
        width = width.max(header.width());
        let units = first_row(rows, rows.usual(Row::width)).min(1);
        context.pass_over(rows, units);
    }
    let doubtful = rows
        .sample
        .front()
        .filter(|_| header.is_none() && context.reading.header.is_none() && !declared.is_konect)
        .cloned();
    let header = header.as_ref();
    let (ends, weight) = match &context.reading.columns {
        Some(choice) => chosen_columns(choice, header, width)?,
        None => evident_columns(rows, header, width, declared)?,
    };
    if width > 2 {
        let weights = weight.map(|weight| {
            format!(
                ", and the weight is column {}",
                columns::called(weight, header)
            )
        });
        let [first, second] = ends.map(|end| columns::called(end, header));
        context.note(format!(
            "the ends are columns {first} and {second}{}",
            weights.unwrap_or_default()
        ));
    }
    // KONECT leaves out weights of 1 and unknown times.
    Ok(Layout {
        ends,
        weight,
        width: if declared.is_konect { 4 } else { width.max(2) },
        doubtful,
    })
}

/// The columns of the two ends, and that of the weight.
type Columns = ([usize; 2], Option<usize>);

fn named_weight(header: Option<&Row>) -> Option<usize> {
    header?
        .cells()
        .position(|cell| is_one_of(cell, &WEIGHT_NAMES))
}

fn chosen_columns(choice: &str, header: Option<&Row>, width: usize) -> Result<Columns> {
    match columns::resolve(choice, header, width)?[..] {
        [first, second] => {
            let ends = [first, second];
            Ok((
                ends,
                named_weight(header).filter(|weight| !ends.contains(weight)),
            ))
        }
        [first, second, weight] => Ok(([first, second], Some(weight))),
        _ => Err(malformed(
            "--columns takes the two ends of an edge and, if wanted, its weight",
        )),
    }
}

fn evident_columns(
    rows: &Rows,
    header: Option<&Row>,
    width: usize,
    declared: &Declared,
) -> Result<Columns> {
    if let Some(ends) = header.and_then(named_ends) {
        let third = (1..3).find(|column| width == 3 && !ends.contains(column));
        let numeric_third = third.filter(|&column| !rows.is_text_column(column));
        return Ok((ends, named_weight(header).or(numeric_third)));
    }
    // NetworkX follows each edge with a dictionary.
    if width <= 2 || rows.sample.iter().all(|row| row.get(2).starts_with(b"{")) {
        return Ok(([0, 1], None));
    }
    if declared.is_konect || (width == 3 && third_is_weight(rows, header)) {
        return Ok(([0, 1], Some(2)));
    }
    let known = listed((0..width).map(|column| columns::called(column, header)));
    Err(ambiguous(format!(
        "the table has the columns {known}; pass --columns FROM,TO or --columns FROM,TO,WEIGHT \
         to pick an edge's ends, or --format matrix if it is a matrix"
    )))
}

/// Whether the third of three columns is a weight, rather than an end after a column of ids.
fn third_is_weight(rows: &Rows, header: Option<&Row>) -> bool {
    let has_fractions = rows
        .sample
        .iter()
        .any(|row| ids::as_number(row.get(2)).is_none());
    // `gene1,gene2` or `node_a,node_b`
    let names_pair = |header: &Row| {
        let [first, second] = [0, 1].map(|end| header.get(end).split_last().map(|(_, stem)| stem));
        first == second && first.is_some_and(|stem| !stem.is_empty())
    };
    let is_plausible = has_fractions || rows.is_text_column(0) || header.is_none_or(names_pair);
    !rows.is_text_column(2) && named_weight(header).map_or(is_plausible, |column| column == 2)
}

/// The index of the header or the first edge, below any titles or size line.
fn first_row(rows: &Rows, width: usize) -> usize {
    let top = || {
        rows.sample
            .iter()
            .take(10)
            .take(rows.sample.len().saturating_sub(1))
    };
    if let Some(header) = top()
        .position(|row| named_ends(row).is_some() && is_header(row, rows) && row.width() >= width)
    {
        return header;
    }
    let has_ids = !rows.is_text_column(0) && !rows.is_text_column(1);
    let is_wordy = |row: &Row| {
        row.cells()
            .take(2)
            .all(|cell| rows.decimal.number(cell).is_none())
    };
    let wordy = top().take_while(|row| has_ids && is_wordy(row)).count();
    let is_size_line = |row: &Row| {
        row.wholes().is_some_and(|sizes| {
            sizes.len() == 1 || (sizes.len() == 3 && width == 2 && sizes[0] == sizes[1])
        })
    };
    let is_title = |row: &Row| {
        row.width() != width && (row.width() == 1 || row.width() > width) && is_wordy(row)
    };
    let titles = top()
        .take_while(|row| is_title(row) || is_size_line(row))
        .count();
    // The last wordy row may be the header.
    titles.max(wordy.saturating_sub(1))
}

fn is_header(first: &Row, rows: &Rows) -> bool {
    let others = || rows.sample.iter().filter(|row| row.line > first.line);
    let is_word = |column| rows.decimal.cell(first.get(column)) == Cell::Text;
    let heads_numbers = |column| {
        let numbers = others()
            .filter(|row| rows.decimal.number(row.get(column)).is_some())
            .count();
        is_word(column) && numbers > 0 && numbers + 1 >= others().count()
    };
    let recurs = |column| others().any(|row| row.cells().any(|cell| cell == first.get(column)));
    let has_no_id = first.cells().all(|cell| ids::as_number(cell).is_none());
    let is_pandas = first.cells().take(2).eq([&b""[..], b"0"]);
    is_pandas
        || (has_no_id && (0..first.width()).any(heads_numbers))
        || named_ends(first).is_some_and(|ends| !ends.into_iter().any(recurs))
}
