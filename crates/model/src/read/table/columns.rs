//! The notation for a choice of columns: `all`, or names, numbers from 1 and ranges.

use crate::read::prelude::*;

/// The coordinates, the weights, the demands, the labels and the categories that `reading` asks for. By default the coordinates
/// are the other `numeric` columns.
pub(crate) fn of_points(
    reading: &Reading,
    header: Option<&Row>,
    width: usize,
    numeric: Columns,
) -> Result<[Columns; 5]> {
    let one = |choice: &Option<String>| match choice
        .as_deref()
        .map(|choice| (choice, resolve(choice, header, width)))
    {
        Some((choice, Ok(columns))) if columns.len() > 1 => {
            Err(malformed!("{} is not one column", shown(choice)))
        }
        Some((_, columns)) => columns,
        None => Ok(Columns::default()),
    };
    let (weights, labels) = (one(&reading.weight_column)?, one(&reading.label_column)?);
    let demands = one(&reading.demand_column)?;
    let categories = (reading.categorical.as_deref()).map_or(Ok(Columns::default()), |choice| {
        resolve(choice, header, width)
    })?;
    let choice = (reading.columns.as_deref()).filter(|choice| !means_all(choice));
    let columns = choice.map_or(Ok(numeric), |choice| resolve(choice, header, width))?;
    let is_free = |column: &usize| {
        [&weights, &demands, &labels]
            .iter()
            .all(|taken| !taken.contains(column))
    };
    let values = columns.iter().copied().filter(is_free);
    Ok([values.collect(), weights, demands, labels, categories])
}

pub(super) fn means_all(choice: &str) -> bool {
    choice.trim().eq_ignore_ascii_case("all")
}

/// The columns that `choice` picks from a table of this `width`, in the order given.
pub(crate) fn resolve(choice: &str, header: Option<&Row>, width: usize) -> Result<Columns> {
    let (mut columns, mut seen) = (Vec::new(), FxHashSet::default());
    for part in choice.split(',').map(str::trim) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let quoted = shown(part);
        let beyond = || malformed!("{quoted} is asked for, but the columns are 1 to {width}");
        let named = || by_name(part, header).map(|column| column..column + 1);
        let run = match [first, last].map(|end| whole(end.trim().as_bytes())) {
            [Some(first @ 1..), Some(last)] if first <= last && last <= width => first - 1..last,
            [Some(_), Some(_)] => named().map_err(|_| beyond())?,
            _ => Some(named()?)
                .filter(|run| run.end <= width)
                .ok_or_else(beyond)?,
        };
        if let Some(twice) = run.clone().find(|&column| !seen.insert(column)) {
            bail!("column {} is asked for twice", twice + 1);
        }
        columns.extend(run);
    }
    Ok(Columns::from_iter(columns))
}

fn by_name(name: &str, header: Option<&Row>) -> Result<usize> {
    let (wanted, quoted) = (loosely(name.as_bytes()), shown(name));
    let Some(header) = header else {
        return Err(
            malformed!("the column {quoted} is asked for, but no header was found")
                .or(Choice::Header(true), "if the first row is one"),
        );
    };
    let exact = header.cells().position(|cell| cell == name.as_bytes());
    let found = exact.or_else(|| header.cells().position(|cell| loosely(cell) == wanted));
    let known = || listed(header.cells().take(header.width()).map(shown));
    found.ok_or_else(|| malformed!("no column is called {quoted}; the header has {}", known()))
}

/// A column as a message calls it: its number, and its name if it has one.
pub(crate) fn called(column: usize, header: Option<&Row>) -> String {
    match header.map(|header| header.get(column)) {
        None | Some([]) => (column + 1).to_string(),
        Some(name) => format!("{} ({})", column + 1, shown(name)),
    }
}
