//! Tables with one point to a row.

use ndarray::{Array2, Axis};

use super::cells::{Cell, Decimal, is_one_of, not_a_number, text};
use super::columns::{self, called};
use super::error::{Result, ambiguous, listed, malformed, shown, within};
use super::point_layout::{self, Layout};
use super::rows::{Row, Rows};
use super::{Context, Dataset, features};
use crate::{Data, Names, limits};

/// What spreadsheets call a last row that sums up the others.
const SUMMARIES: [&str; 7] = [
    "total",
    "totals",
    "total:",
    "grand total",
    "sum",
    "average",
    "mean",
];

pub(super) fn read(mut rows: Rows, mut context: Context) -> Result<Dataset> {
    let layout = point_layout::settle(&mut rows, &mut context)?;
    let header = layout.header.as_ref();
    let width = layout.is_text.len();
    let choice = context.reading.columns.clone();
    let chosen = choice
        .as_deref()
        .filter(|choice| !columns::means_all(choice));
    let columns = match chosen {
        Some(choice) => columns::resolve(choice, header, width)?,
        None => (0..width)
            .filter(|&column| !layout.is_text[column])
            .collect(),
    };
    let mut table = Table::new(columns, &layout, rows.decimal);
    table.read_all(&mut rows, &mut context)?;
    if table.settle_size_line(&mut context)? || header.is_some() {
        context.reading.header = Some(true);
    }

    let Table {
        mut columns,
        values,
        lines,
        mut name_columns,
        ..
    } = table;
    if lines.is_empty() {
        return Err(malformed("the table has no rows of numbers"));
    }
    let mut values = Array2::from_shape_vec((lines.len(), columns.len()), values)
        .expect("a value for each row and column");
    if chosen.is_none() {
        let filled: Vec<_> = (0..columns.len())
            .filter(|&index| values.column(index).iter().any(|value| !value.is_nan()))
            .collect();
        if filled.len() < columns.len() {
            values = values.select(Axis(1), &filled);
            columns = filled.iter().map(|&index| columns[index]).collect();
        }
    }
    if columns.is_empty() {
        return Err(malformed("the table has no numeric column"));
    }
    if choice.is_none() {
        features::check(values.view(), &columns, header)?;
    }
    context.reading.columns = Some(columns::notation(&columns));
    // Words name a row better than dates or numbers do.
    name_columns.sort_by_key(|(_, names)| !names[0].contains(char::is_alphabetic));
    let names = name_columns
        .into_iter()
        .find_map(|(_, names)| Names::distinct(names));
    let (values, names) = drop_missing(values, names, &lines, &mut context)?;
    let called = |&column: &usize| match header.map(|header| header.get(column)) {
        Some(name) if !name.is_empty() => text(name),
        _ => format!("column {}", column + 1),
    };
    let column_names = Names::Texts(columns.iter().map(called).collect());
    context.finish(
        Data::Points(values.as_standard_layout().into_owned()),
        names,
        Some(column_names),
    )
}

fn is_summary(row: &Row) -> bool {
    let first = row.cells().find(|cell| !cell.is_empty());
    first.is_some_and(|label| is_one_of(label, &SUMMARIES))
}

/// The rows read so far.
struct Table<'a> {
    layout: &'a Layout,
    decimal: Decimal,
    columns: Vec<usize>,
    /// Row by row, with NaN for a missing value.
    values: Vec<f64>,
    lines: Vec<usize>,
    /// The unused columns that might name the rows, each with its cells.
    name_columns: Vec<(usize, Vec<String>)>,
}

impl<'a> Table<'a> {
    fn new(columns: Vec<usize>, layout: &'a Layout, decimal: Decimal) -> Self {
        let unused = || (0..layout.is_text.len()).filter(|column| !columns.contains(column));
        let is_id = |&column: &usize| {
            !layout.is_text[column]
                && layout
                    .header
                    .as_ref()
                    .is_some_and(|header| features::names_ids(header.get(column)))
        };
        let candidates = unused()
            .filter(|&column| layout.is_text[column])
            .take(3)
            .chain(unused().find(is_id));
        let name_columns = candidates.map(|column| (column, Vec::new())).collect();
        Self {
            layout,
            decimal,
            columns,
            values: Vec::new(),
            lines: Vec::new(),
            name_columns,
        }
    }

    fn read_all(&mut self, rows: &mut Rows, context: &mut Context) -> Result<()> {
        let (mut row, mut next) = (Row::default(), Row::default());
        let mut has_row = rows.next(&mut row)?;
        while has_row {
            has_row = rows.next(&mut next)?;
            if rows.separator == b'\t' && row.width() > self.layout.is_text.len() {
                row.close_gaps();
            }
            if !has_row && is_summary(&row) && !self.has_summary_name() {
                context.note(format!(
                    "passed over line {}, which sums up the table",
                    row.line
                ));
            } else {
                self.add(&row).map_err(|error| error.at(row.line))?;
            }
            std::mem::swap(&mut row, &mut next);
        }
        Ok(())
    }

    /// Whether words such as `average` are ordinary values in this table.
    fn has_summary_name(&self) -> bool {
        self.name_columns
            .iter()
            .flat_map(|(_, names)| names)
            .any(|name| is_one_of(name.as_bytes(), &SUMMARIES))
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        let width = self.layout.is_text.len();
        if row.width() > width || row.len() < self.layout.fewest_cells {
            return Err(malformed(format!(
                "the row has {} cells, where most have {width}; look for a stray separator or line break \
                 (a triangle needs --similarity or --distances)",
                row.len()
            )));
        }
        for &column in &self.columns {
            let cell = row.get(column);
            self.values.push(match self.decimal.cell(cell) {
                Cell::Number(number) => number,
                Cell::Missing => f64::NAN,
                Cell::Text => {
                    let is_top = self.lines.is_empty() && self.layout.header.is_none();
                    let advice = if is_top {
                        "; if this line is a header, pass --header yes"
                    } else {
                        ""
                    };
                    let column = called(column, self.layout.header.as_ref());
                    return Err(malformed(format!(
                        "column {column} {}{advice}",
                        not_a_number(cell)
                    )));
                }
            });
        }
        self.name_columns
            .iter_mut()
            .for_each(|(column, names)| names.push(text(row.get(*column))));
        self.lines.push(row.line);
        within(self.lines.len(), limits::POINTS, "points")?;
        within(self.values.len(), limits::COORDINATES, "numbers").map(drop)
    }

    /// Whether a first row `n d` is a header. In a table of two columns it may be a point.
    fn settle_size_line(&mut self, context: &mut Context) -> Result<bool> {
        let Some(row) = &self.layout.size_line else {
            return Ok(false);
        };
        let found = self.lines.len();
        if super::cells::whole(row.get(0)) == Some(found) {
            if self.layout.is_text.len() == 2 && context.reading.header.is_none() {
                context.note(format!(
                    "line {} gives the table's size; pass --header no if it is a point",
                    row.line
                ));
            }
            return Ok(true);
        }
        if self.layout.is_text.len() != 2 || self.layout.header.is_some() {
            return Err(malformed(format!(
                "this line declares {} points, but {found} follow",
                shown(row.get(0))
            ))
            .at(row.line));
        }
        if context.reading.header == Some(true) {
            return Ok(true);
        }
        self.add(row).map_err(|error| error.at(row.line))?;
        self.values.rotate_right(self.columns.len());
        self.lines.rotate_right(1);
        self.name_columns
            .iter_mut()
            .for_each(|(_, names)| names.rotate_right(1));
        Ok(false)
    }
}

/// Leaves out the rows with a missing value, if that was asked for. The others keep their numbers.
fn drop_missing(
    values: Array2<f64>,
    names: Option<Names>,
    lines: &[usize],
    context: &mut Context,
) -> Result<(Array2<f64>, Names)> {
    let (dropped, kept): (Vec<_>, Vec<_>) =
        (0..values.nrows()).partition(|&row| values.row(row).iter().any(|value| value.is_nan()));
    if dropped.is_empty() {
        return Ok((values, names.unwrap_or(Names::Counted(kept.len()))));
    }
    let rows = listed(dropped.iter().map(|&row| match &names {
        Some(names) => format!("{} (line {})", shown(&*names.get(row)), lines[row]),
        None => format!("line {}", lines[row]),
    }));
    if kept.is_empty() {
        return Err(malformed(
            "every row has a missing value; pick the columns that are filled in with --columns",
        ));
    }
    if !context.reading.drop_missing {
        return Err(ambiguous(format!(
            "values are missing in {rows}; pass --drop-missing to leave out such rows"
        )));
    }
    context.note(format!("left out for missing values: {rows}"));
    context.reading.dropped_rows = dropped.iter().map(|row| row + 1).collect();
    let names = match names {
        Some(names) => Names::Texts(
            kept.iter()
                .map(|&row| names.get(row).into_owned())
                .collect(),
        ),
        None => Names::Numbers(kept.iter().map(|&row| row as u32 + 1).collect()),
    };
    Ok((values.select(Axis(0), &kept), names))
}
