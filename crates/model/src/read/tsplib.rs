//! The node coordinates of a TSPLIB file, taken as plain coordinates whatever its metric.

use ndarray::Array2;

use super::prelude::*;
use super::table::points;

pub(crate) fn read(mut lines: Lines, context: Context) -> Result<Dataset> {
    if context.reading.kind != Kind::Points {
        bail!("a TSPLIB file holds points, not a graph or a matrix");
    }
    let (declared, mut values, mut count) = (header(&mut lines)?, Vec::new(), 0);
    while let Some((number, line)) = lines.next()? {
        match line.trim_ascii_start().first() {
            None => continue,
            // `EOF`, or the next section.
            Some(first) if !first.is_ascii_digit() => break,
            _ => {}
        }
        let node = words(line).map(|word| PLAIN.required(word, "a coordinate"));
        let node = node.take(5);
        let node: Vec<_> = node.collect::<Result<_>>().at(number)?;
        if !(3..=4).contains(&node.len()) || node.len() * count != values.len() {
            bail_at!(
                number,
                "every node needs its number and the same two or three coordinates"
            );
        }
        values.extend(node);
        count = within(count + 1, limits::POINTS, "points")?;
    }
    if let Some(declared) = declared.filter(|&declared| declared != count) {
        bail!("the header declares {declared} nodes, but {count} follow");
    }
    let shape = (count, values.len().checked_div(count).unwrap_or(1));
    let values = Array2::from_shape_vec(shape, values).expect("every node has as many numbers");
    let header = Row::default().with(words(b"node x y z"));
    points::from_array(values, Some(header), context)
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
            let mut parts = rest.rsplit(|byte| b": \t".contains(byte));
            declared = parts.next().and_then(whole);
            within(declared.unwrap_or(0), limits::POINTS, "points").at(number)?;
        }
    }
    bail!("the file has no NODE_COORD_SECTION; explicit TSPLIB distances are not read")
}
