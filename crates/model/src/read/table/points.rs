//! Tables with one point to a row.

use ndarray::{Array2, Axis, s};

use super::body::Table;
use super::{columns, labels};
use crate::read::layout::review;
use crate::read::prelude::*;

/// The rows of a file, before those with missing values are left out.
#[derive(Default)]
struct Grid {
    /// The coordinates and then any weights and demands, with NaN for a missing value.
    values: Array2<f64>,
    /// The file's columns of each.
    columns: Columns,
    weights: Columns,
    demands: Columns,
    categories: Columns,
    /// Whether a missing coordinate is kept.
    keeps_gaps: bool,
    header: Option<Row>,
    /// The line of each row, and its place among the rows below the header.
    places: Vec<(usize, usize)>,
    names: Option<Vec<String>>,
    labels: Option<Vec<String>>,
    /// The places of the empty rows.
    empty: Vec<usize>,
    totals: Vec<OmittedRow>,
}

pub(crate) fn read(mut table: Table, mut context: Context) -> Result<Dataset> {
    let (mut row, mut numbers, mut values) = (Row::default(), Vec::new(), Vec::new());
    let worded = table.layout.labels.iter().chain(&*table.layout.names);
    let mut words = Vec::from_iter(worded.map(|&column| (column, Vec::new())));
    let mut grid = Grid::default();
    while table.next_values(&mut row, &mut numbers, &mut context)? {
        let (found, usual, is_ragged) = (row.len(), table.layout.width, table.layout.ragged);
        if row.width() > usual || found < table.layout.shortest {
            return Err(malformed!(
                "the row has {found} cells, where most have {usual}; look for a stray separator or line break"
            )
            .or_if(is_ragged, Choice::Kind(Kind::Similarity), "for a triangle of similarities")
            .or_if(is_ragged, Choice::Kind(Kind::Distances), "for one of distances")
            .at(row.line));
        }
        within(grid.places.len() + 1, limits::POINTS, "points")?;
        within(values.len() + numbers.len(), limits::COORDINATES, "numbers")?;
        let room = values.try_reserve(numbers.len());
        room.map_err(|_| too_large!("the table does not fit in memory"))?;
        values.extend_from_slice(&numbers);
        grid.places.push((row.line, table.count - 1));
        (words.iter_mut()).for_each(|(column, cells)| cells.push(text(row.get(*column))));
    }
    (grid.columns, grid.weights) = (table.layout.values.clone(), table.layout.weights.clone());
    (grid.demands, grid.categories) = (
        table.layout.demands.clone(),
        table.layout.categories.clone(),
    );
    grid.keeps_gaps = keeps_gaps(&context);
    let shape = (
        grid.places.len(),
        grid.columns.len() + grid.weights.len() + grid.demands.len(),
    );
    grid.values = Array2::from_shape_vec(shape, values).expect("a value for each row and column");
    grid.labels = (!table.layout.labels.is_empty()).then(|| words.remove(0).1);

    let picks_columns = table.survey().is_some()
        && (context.reading.columns.as_deref()).is_none_or(columns::means_all);
    if picks_columns {
        grid.drop_empty_columns();
        (table.layout.values, table.layout.categories) =
            (grid.columns.clone(), grid.categories.clone());
    }
    let naming = (words.into_iter()).find(|(_, names)| grid.is_told_apart_by(names));
    table.layout.names = naming.iter().map(|&(column, _)| column).collect();
    table.close(&mut context);
    if let Some(survey) = table.survey() {
        review::size(survey, grid.places.len())?;
        let layout = &table.layout;
        let used = [
            &*grid.columns,
            &grid.weights,
            &grid.demands,
            &layout.labels,
            &layout.names,
        ];
        picks_columns.then(|| survey.note_unused(&used.concat(), &mut context));
    }
    grid.names = naming.map(|(_, names)| names);
    grid.empty = table.empty.iter().map(|&(place, _)| place).collect();
    (grid.header, grid.totals) = (table.header, table.totals);
    grid.finish(context)
}

/// The points of an array, whose rows stand in for lines. With a `header`, its first column names them.
pub(crate) fn from_array(
    values: Array2<f64>,
    header: Option<Row>,
    mut context: Context,
) -> Result<Dataset> {
    let (count, width) = values.dim();
    within(count, limits::POINTS, "points")?;
    let numeric = Columns::from_iter(usize::from(header.is_some())..width);
    let [columns, weights, demands, labels, categories] =
        columns::of_points(&context.reading, header.as_ref(), width, numeric.clone())?;
    let spelled = |column| Vec::from_iter(values.column(column).iter().map(f64::to_string));
    let used = [&*columns, &weights, &demands].concat();
    let taken = FxHashSet::from_iter(used.iter().chain(&*labels));
    let unused = numeric.iter().filter(|column| !taken.contains(column));
    let unused = Vec::from_iter(unused.map(|column| column + 1));
    if !unused.is_empty() {
        context.pass(format!("passed over: {}", named("column", unused)));
    }
    let grid = Grid {
        labels: labels.first().copied().map(spelled),
        names: header.as_ref().map(|_| spelled(0)),
        values: if used.iter().copied().eq(0..width) {
            values
        } else {
            values.select(Axis(1), &used)
        },
        places: (0..count).map(|row| (row + 1, row)).collect(),
        columns,
        weights,
        demands,
        categories,
        keeps_gaps: keeps_gaps(&context),
        header,
        ..Grid::default()
    };
    grid.finish(context)
}

fn keeps_gaps(context: &Context) -> bool {
    context.reading.mixed && !context.reading.drop_missing
}

impl Grid {
    fn drop_empty_columns(&mut self) {
        let count = self.columns.len();
        let is_filled = |&index: &usize| {
            index >= count || self.values.column(index).iter().any(|x| !x.is_nan())
        };
        let filled = Vec::from_iter((0..self.values.ncols()).filter(is_filled));
        if filled.len() < self.values.ncols() {
            self.values = self.values.select(Axis(1), &filled);
            let kept = filled.iter().filter_map(|&index| self.columns.get(index));
            self.columns = kept.copied().collect();
            self.categories = (self.categories.iter().copied())
                .filter(|it| self.columns.contains(it))
                .collect();
        }
    }

    fn has_gap(&self, row: usize) -> bool {
        let kept = if self.keeps_gaps {
            self.columns.len()
        } else {
            0
        };
        self.values
            .row(row)
            .iter()
            .skip(kept)
            .any(|value| value.is_nan())
    }

    fn is_told_apart_by(&self, names: &[String]) -> bool {
        let mut seen = FxHashSet::default();
        let mut kept = (0..names.len()).filter(|&row| !self.has_gap(row));
        kept.all(|row| !names[row].is_empty() && seen.insert(&names[row]))
    }

    fn finish(mut self, mut context: Context) -> Result<Dataset> {
        let width = self.columns.len();
        let coordinates = self.values.slice(s![.., ..width]);
        if coordinates.is_empty() {
            bail!("the table has no rows of numbers");
        }
        if context.is_first
            && context.reading.columns.is_none()
            && context.reading.format != Some(Format::Tsplib)
        {
            let header = self.header.as_ref();
            review::points(coordinates, &self.columns, header, &context.reading)?;
        }
        context.reading.weight_column = self.weights.first().map(|_| self.weights.to_string());
        context.reading.demand_column = self.demands.first().map(|_| self.demands.to_string());
        context.reading.columns = Some(self.columns.to_string());
        let categories =
            Vec::from_iter((0..width).filter(|&at| self.categories.contains(&self.columns[at])));
        if !categories.is_empty() {
            let all = categories
                .iter()
                .map(|&at| called(self.columns[at], self.header.as_ref()));
            context.note(format!("read as categories: {}", named("column", all)));
        }
        let (gaps, kept): (Vec<_>, Vec<_>) =
            (0..self.places.len()).partition(|&row| self.has_gap(row));
        self.question_gaps(&gaps, &mut context)?;
        let omitted = self.omitted(&gaps, &mut context);

        let lines = || kept.iter().map(|&row| self.places[row].0);
        let of_kept = |mut cells: Vec<String>| {
            Vec::from_iter(kept.iter().map(|&row| std::mem::take(&mut cells[row])))
        };
        let labels = self
            .labels
            .map(|cells| labels::of_column(lines().zip(of_kept(cells)), &mut context));
        let number = |row: usize| self.places[row].1 as u32 + 1;
        let names = match self.names {
            Some(names) => Names::Texts(of_kept(names)),
            None if omitted.is_empty() => Names::Counted(kept.len()),
            None => Names::Numbers(kept.iter().map(|&row| number(row)).collect()),
        };
        let called = |&column: &usize| match self.header.as_ref().map(|header| header.get(column)) {
            None | Some([]) => format!("column {}", column + 1),
            Some(name) => text(name),
        };
        let column_names = Names::Texts(self.columns.iter().map(called).collect());

        let mut values = match gaps.is_empty() {
            true => self.values,
            false => self.values.select(Axis(0), &kept),
        };
        let weights = self.weights.first().map(|_| values.column(width).to_vec());
        let demands = (self.demands.first()).map(|_| values.column(values.ncols() - 1).to_vec());
        for (what, all) in [("weight", &weights), ("demand", &demands)] {
            if let Some((line, _)) = lines().zip(all.iter().flatten()).find(|it| *it.1 < 0.0) {
                bail_at!(line, "a {what} cannot be negative");
            }
        }
        values.slice_collapse(s![.., ..width]);
        if !values.is_standard_layout() {
            values = values.as_standard_layout().into_owned();
        }
        let data = match weights {
            Some(weights) => Data::WeightedPoints(values, weights),
            None => Data::Points(values),
        };
        let mut dataset = context.finish(data, names, Some(column_names));
        (dataset.omitted, dataset.labels) = (omitted, labels.transpose()?);
        (dataset.demands, dataset.categories) = (demands, categories);
        Ok(dataset)
    }

    /// The rows that are no items. They keep their places, so that a join by position is right.
    fn omitted(&mut self, gaps: &[usize], context: &mut Context) -> Vec<OmittedRow> {
        let gaps = gaps.iter().map(|&row| (self.places[row].1, Some(row)));
        let mut omitted = std::mem::take(&mut self.totals);
        for (position, row) in gaps.chain(self.empty.iter().map(|&place| (place, None))) {
            let name = match &self.names {
                Some(names) => row.map_or(String::new(), |row| names[row].clone()),
                None => (position + 1).to_string(),
            };
            context.reading.dropped_rows.push(position + 1);
            omitted.push(OmittedRow { position, name });
        }
        context.reading.dropped_rows.sort_unstable();
        omitted.sort_by_key(|row| row.position);
        omitted
    }

    /// Stops at rows with missing values, unless they are to be left out.
    fn question_gaps(&self, gaps: &[usize], context: &mut Context) -> Result<()> {
        let rows = listed(gaps.iter().map(|&row| match &self.names {
            Some(names) => format!("{} (line {})", shown(&names[row]), self.places[row].0),
            None => format!("line {}", self.places[row].0),
        }));
        match gaps.len() {
            0 => {}
            all if all == self.places.len() => {
                return Err(malformed!("every row has a missing value")
                    .or(Choice::AnyColumns, "to pick the columns that are filled in"));
            }
            _ if context.reading.drop_missing => {
                _ = context.pass(format!("left out for missing values: {rows}"))
            }
            _ => {
                return Err(ambiguous!("values are missing in {rows}")
                    .or(Choice::DropMissing, "to leave out such rows")
                    .or_if(
                        !context.reading.mixed && !context.is_in_memory(),
                        Choice::Mixed,
                        "to compare rows by the values that they have",
                    ));
            }
        }
        Ok(())
    }
}
