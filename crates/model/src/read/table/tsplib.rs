//! The node coordinates of a TSPLIB file, taken as plain coordinates whatever its metric.

use ndarray::Array2;

use super::columns;
use crate::read::dataset::{Context, Dataset};
use crate::read::error::{Result, malformed, shown, within};
use crate::read::text::cells::{whole, words};
use crate::read::text::lines::Lines;
use crate::read::text::numbers::PLAIN;
use crate::{Data, Names, limits};

pub(crate) fn read(mut lines: Lines, mut context: Context) -> Result<Dataset> {
    let declared = header(&mut lines)?;
    let (mut ids, mut values, mut dimension) = (Vec::new(), Vec::new(), None);
    while let Some((number, line)) = lines.next()? {
        let mut words = words(line);
        let Some(first) = words.next() else { continue };
        // `EOF`, or the next section.
        if !first[0].is_ascii_digit() {
            break;
        }
        let mut add_node = || {
            let id = whole(first).and_then(|id| u32::try_from(id).ok());
            ids.push(
                id.ok_or_else(|| malformed(format!("{} is not a node's number", shown(first))))?,
            );
            let point = words
                .by_ref()
                .take(4)
                .map(|word| PLAIN.required(word, "a coordinate"))
                .collect::<Result<Vec<_>>>()?;
            if !(2..=3).contains(&point.len())
                || point.len() != *dimension.get_or_insert(point.len())
            {
                return Err(malformed(
                    "every node needs its number and the same two or three coordinates",
                ));
            }
            values.extend(point);
            within(ids.len(), limits::POINTS, "points")
        };
        add_node().map_err(|error| error.at(number))?;
    }
    let dimension = dimension.ok_or_else(|| malformed("the NODE_COORD_SECTION is empty"))?;
    if let Some(declared) = declared.filter(|&declared| declared != ids.len()) {
        return Err(malformed(format!(
            "the header declares {declared} nodes, but {} follow",
            ids.len()
        )));
    }
    // The file's first column is the node's number.
    let columns = match context
        .reading
        .columns
        .as_deref()
        .filter(|choice| !columns::means_all(choice))
    {
        Some(choice) => columns::resolve(choice, None, dimension + 1)?,
        None => (1..=dimension).collect(),
    };
    context.reading.columns = Some(columns::notation(&columns));
    let points = Array2::from_shape_fn((ids.len(), columns.len()), |(node, index)| {
        match columns[index] {
            0 => ids[node].into(),
            column => values[node * dimension + column - 1],
        }
    });
    let axes = columns
        .iter()
        .map(|&column| ["node", "x", "y", "z"][column].to_owned())
        .collect();
    Ok(context.finish(
        Data::Points(points),
        Names::Numbers(ids),
        Some(Names::Texts(axes)),
    ))
}

/// Reads up to the coordinates, and gives the declared number of nodes.
fn header(lines: &mut Lines) -> Result<Option<usize>> {
    let mut declared = None;
    while let Some((number, line)) = lines.next()? {
        let line = line.trim_ascii().to_ascii_uppercase();
        if line.starts_with(b"NODE_COORD_SECTION") {
            return Ok(declared);
        }
        if let Some(rest) = line.strip_prefix(b"DIMENSION") {
            let count = rest
                .rsplit(|byte| b": \t".contains(byte))
                .next()
                .and_then(whole);
            declared = count
                .map(|count| within(count, limits::POINTS, "points"))
                .transpose()
                .map_err(|error| error.at(number))?;
        }
    }
    Err(malformed(
        "the file has no NODE_COORD_SECTION; explicit TSPLIB distances are not read",
    ))
}
