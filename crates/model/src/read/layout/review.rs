//! The doubts that only a whole table can raise.

use ndarray::{ArrayView1, ArrayView2};

use super::survey::Survey;
use super::vocabulary::{CLASSES, DATES, ends_in, named_ends, names_ids, names_pair, network_ends};
use crate::read::graph::sides::colours;
use crate::read::prelude::*;
use crate::read::symmetric::agree;

/// With fewer rows, a pattern in the values is no evidence.
const TELLING_ROWS: usize = 10;
const MOST_CLASSES: usize = 20;
const CLASS: &str = "a class";

/// Stops if a line `n d` above the table does not give its number of `points`.
pub(crate) fn size(survey: &Survey, points: usize) -> Result<()> {
    match survey.size.as_ref().filter(|size| size.width() == 2) {
        Some(size)
            if whole(size.get(0)) != Some(points)
                && (survey.sample.len > 2 || !survey.sample.is_all) =>
        {
            let declared = shown(size.get(0));
            Err(
                ambiguous!("this line declares {declared} points, but {points} follow")
                    .or_if(
                        survey.sample.len == 2,
                        Choice::Header(false),
                        "if it is one",
                    )
                    .at(size.line),
            )
        }
        _ => Ok(()),
    }
}

/// Stops at a table that is probably not points, or not only. `columns` locates those of `values`.
pub(crate) fn points(
    values: ArrayView2<f64>,
    columns: &[usize],
    header: Option<&Row>,
    reading: &Reading,
) -> Result<()> {
    let all = || Choice::Columns("all".to_owned());
    if !reading.mixed && is_symmetric(values) {
        return Err(ambiguous!("the table is square and symmetric")
            .or(Choice::Kind(Kind::Similarity), "if it holds similarities")
            .or(Choice::Kind(Kind::Distances), "if it holds distances")
            .or(all(), "if its rows are points"));
    }
    let name = |index: usize| Some(header?.get(*columns.get(index)?));
    let may_be_ends = header.is_none_or(|header| named_ends(header).is_some())
        || Option::zip(name(0), name(1)).is_some_and(|(one, other)| names_pair(one, other));
    if reading.format == Some(Format::Matrix)
        && !reading.mixed
        && may_list_edges(values, may_be_ends)
    {
        let doubt = ambiguous!("the first two columns look like the ends of edges");
        let doubt = doubt.or(Choice::Format(Format::Edges), "if the file is a network");
        return Err(doubt.or(all(), "if its rows are points"));
    }
    let role = |i: usize| role(values, i, name(i)).filter(|&role| !reading.mixed || role != CLASS);
    let roles = Vec::from_iter((0..columns.len()).map(|i| (columns[i], role(i))));
    let kept = roles.iter().filter(|(_, role)| role.is_none());
    let kept = Columns::from_iter(kept.map(|&(column, _)| column));
    if kept.len() == columns.len() || kept.is_empty() {
        return Ok(());
    }
    let suspect = |(c, role): (usize, Option<&str>)| {
        Some(format!("column {} looks like {}", called(c, header), role?))
    };
    let suspects = listed(roles.into_iter().filter_map(suspect));
    Err(ambiguous!("{suspects}, not a measurement")
        .or(Choice::Columns(kept.to_string()), "to do without")
        .or(all(), "to use every numeric column"))
}

/// Whether the values are a symmetric matrix or, with NaN for the rest, a triangle.
fn is_symmetric(values: ArrayView2<f64>) -> bool {
    let mirrors = |i, j| {
        let (a, b): (f64, f64) = (values[[i, j]], values[[j, i]]);
        a.is_nan() != b.is_nan() || agree(a, b, 0.0)
    };
    values.is_square()
        && values.nrows() > 1
        && (0..values.nrows()).all(|i| (0..i).all(|j| mirrors(i, j)))
}

/// Whether the rows are distinct pairs of the numbers 0 or 1 to n, and too many, too few or too
/// orderly for points to be so by chance. Only order counts if the header names other things.
fn may_list_edges(values: ArrayView2<f64>, may_be_ends: bool) -> bool {
    let rows = values.nrows();
    let is_id = |x: &f64| x.fract() == 0.0 && (0.0..=2.0 * rows as f64).contains(x);
    let holds_ids = |end| values.column(end).iter().all(is_id);
    if !(2..=3).contains(&values.ncols()) || rows < TELLING_ROWS || !(0..2).all(holds_ids) {
        return false;
    }
    let pairs = || (0..rows).map(|row| [0, 1].map(|end| values[[row, end]] as usize));
    let (mut seen, mut last) = (vec![false; 2 * rows + 1], 0);
    for id in pairs().flatten() {
        (seen[id], last) = (true, last.max(id));
    }
    let ids = seen.iter().filter(|&&seen| seen).count();
    let firsts = Vec::from_iter(pairs().map(|pair| pair[0]));
    let runs = firsts.chunk_by(usize::eq).count();
    let starts = FxHashSet::from_iter(&firsts).len();
    let is_ordered = (runs == starts && starts < rows)
        || pairs().all(|[u, v]| u < v)
        || pairs().all(|[u, v]| u > v);
    // So few pairs, if they were drawn by chance, would leave out many numbers.
    let is_sparse = may_be_ends && ids >= 3 * TELLING_ROWS && 4 * rows < 5 * ids;
    let is_simple = pairs().all(|[u, v]| u != v) && (is_ordered || is_sparse);
    ids >= TELLING_ROWS
        && 20 * ids >= 19 * last
        && (may_be_ends || starts < rows)
        && 2 * rows < ids * ids
        && (is_simple || (may_be_ends && ids >= 10 * TELLING_ROWS && rows >= 3 * ids))
        && FxHashSet::from_iter(pairs()).len() == rows
}

/// What a column seems to be, if not a measurement.
fn role(values: ArrayView2<f64>, index: usize, name: Option<&[u8]>) -> Option<&'static str> {
    let column = values.column(index);
    if index == 0 && name == Some(b"") {
        return Some("an index");
    }
    if !is_whole(column) {
        return None;
    }
    let (rows, distinct) = (column.len(), count_distinct(column));
    // `customerid` is one and `acid` is not, which only the values can tell.
    let may_name_ids =
        |name| ["id", "number", "num"].map(|end| loosely(name).ends_with(end)) != [false; 3];
    match name {
        Some(name) if names_ids(name) || (distinct == rows && may_name_ids(name)) => {
            return Some("an id");
        }
        Some(name) if ends_in(name, CLASSES) => return Some(CLASS),
        Some(name) if ends_in(name, DATES) => return Some("a date"),
        _ if rows < TELLING_ROWS || (index > 0 && index + 1 < values.ncols()) => return None,
        _ => {}
    }
    let other_columns = (0..values.ncols()).filter(|&other| other != index);
    let others = || other_columns.clone().map(|other| values.column(other));
    let low = column.fold(f64::MAX, |low, &value| low.min(value));
    let span = column.fold(f64::MIN, |high, &value| high.max(value)) - low;
    let is_serial =
        index == 0 && (low >= 1000.0 || column.iter().is_sorted()) && !others().all(is_whole);
    if distinct == rows && (span + 1.0 == rows as f64 || is_serial) {
        return Some("an id");
    }
    let is_few =
        (2..=MOST_CLASSES.min(rows / 3)).contains(&distinct) && span < 2.0 * distinct as f64 + 1.0;
    let is_finer = |other| !is_whole(other) || count_distinct(other) > 3 * distinct;
    (is_few && others().any(is_finer)).then_some(CLASS)
}

fn is_whole(column: ArrayView1<f64>) -> bool {
    column.iter().all(|x| x.is_nan() || x.fract() == 0.0)
}

fn count_distinct(column: ArrayView1<f64>) -> usize {
    let mut values: Vec<_> = column.iter().filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(|a, b| a.total_cmp(b));
    values.dedup();
    values.len()
}

/// Stops if the `edges` of a list without a header show that its first row may be one after all.
pub(crate) fn first_edge(
    survey: &Survey,
    layout: &TableLayout,
    edges: &[[u32; 2]],
    has_sides: bool,
    context: &mut Context,
) -> Result<()> {
    let (Some(first), [[u, v], others @ ..], None) =
        (survey.sample.rows.first(), edges, &survey.header)
    else {
        return Ok(());
    };
    let doubt = |message: &str| {
        ambiguous!("{message}")
            .or(Choice::Header(true), "if so")
            .or(Choice::Header(false), "if it is an edge")
            .at(first.line)
    };
    let ends = || others.iter().flatten().map(|&end| end as usize);
    let is_word = |cell: &[u8]| PLAIN.number(cell).is_none() && !cell.starts_with(b"{");
    // In a very short list, either pattern may well be chance.
    let is_telling = others.len() > 3;
    // pandas calls its columns 0 and 1 if they have no names.
    let is_pandas =
        matches!(layout.separator, None | Some(Separator::Comma)) && first.cells().eq([b"0", b"1"]);
    if let Some(&[order, count]) = first.wholes().as_deref().filter(|_| !is_pandas) {
        if is_telling
            && count == others.len()
            && matches!(ends().max(), Some(last) if last == order || last + 1 == order)
        {
            let doubt = doubt("this may give the numbers of vertices and edges");
            let may_be_metis = order == count && !survey.sample.is_delimited;
            return Err(doubt.or_if(
                may_be_metis,
                Choice::Format(Format::Metis),
                "if lists of neighbours follow",
            ));
        }
    } else if others.len() > 1 && (is_pandas || first.cells().all(is_word)) {
        let recurs = |ends: &[u32; 2]| {
            ends[0] == *u || ends[1] == *v || (!has_sides && (ends[0] == *v || ends[1] == *u))
        };
        let [one, other] = [0, 1].map(|end| shown(first.get(layout.ends[end])));
        let message = format!("{one} and {other} appear nowhere else, so they may be column names");
        match others.iter().any(recurs) {
            true => {}
            false if is_telling && survey.sample.is_delimited => return Err(doubt(&message)),
            false => context
                .note(format!("{message}, but they are read as an edge"))
                .or_if(true, Choice::Header(true), "if they are"),
        }
    }
    Ok(())
}

/// Stops if names stand in both columns of a list, and it is a bipartite graph as it is.
///
/// NetworkX writes each edge of such a graph in either direction, so its columns are not its sides.
pub(crate) fn sides(
    survey: &Survey,
    edges: &[[u32; 2]],
    [left, right]: [&Names; 2],
    context: &mut Context,
) -> Result<()> {
    // A header such as `user,item` says that the columns are different things.
    if matches!(&survey.header, Some(header) if network_ends(header).is_none()) {
        return Ok(());
    }
    let on_left: FxHashMap<_, _> = (0..left.count()).map(|v| (left.get(v), v)).collect();
    let merged = |v| *on_left.get(&right.get(v)).unwrap_or(&(left.count() + v)) as u32;
    let merged = Vec::from_iter((0..right.count()).map(merged));
    let Some(&shared) = merged.iter().find(|&&v| (v as usize) < left.count()) else {
        return Ok(());
    };
    let name = shown(&*left.get(shared as usize));
    let message = format!("names such as {name} stand in both columns");
    let pairs = edges.iter().map(|&[u, v]| [u, merged[v as usize]]);
    let is_one_graph = colours(&vec![None; left.count() + right.count()], pairs.clone()).is_ok()
        && {
            let arcs = FxHashSet::from_iter(pairs);
            arcs.iter().all(|&[u, v]| !arcs.contains(&[v, u]))
        };
    if !is_one_graph {
        context.note(format!("{message}, and count as one vertex on each side"));
        return Ok(());
    }
    Err(ambiguous!("{message}, and the graph is bipartite as it is")
        .or(Choice::Sides(Sides::Shared), "if a name is one vertex")
        .or(Choice::Sides(Sides::Columns), "if each column is a side"))
}
