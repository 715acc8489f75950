//! Matrix Market, in its coordinate and array forms.

use crate::read::matrix::Entries;
use crate::read::prelude::*;

pub(crate) fn read(mut lines: Lines, mut context: Context) -> Result<Dataset> {
    let banner = lines.preview().find(|line| line.starts_with(b"%"));
    let says = |any| words(banner.unwrap_or_default()).any(|word| is_among(word, any));
    if says("complex hermitian skew-symmetric") {
        bail_at!(1, "complex and skew-symmetric matrices are not read");
    }
    let [is_array, is_symmetric, is_pattern] = ["array", "symmetric", "pattern"].map(says);
    let (number, [rows, cols, declared]) = sizes(&mut lines, is_array, is_symmetric, is_pattern)?;
    let is_network = is_symmetric || (is_pattern && rows == cols && context.is_first);
    if is_network && !is_array {
        context.expect_network()?;
    } else if is_symmetric && context.reading.kind == Kind::Points {
        let error = malformed!("this is a symmetric matrix, not a table of points");
        let error = error.or(Choice::Kind(Kind::Similarity), "if larger means more alike");
        return Err(error.or(Choice::Kind(Kind::Distances), "if it means further apart"));
    }
    let start = || match within(declared, limits::EDGES, "entries")? {
        _ if is_symmetric && rows != cols => bail!("a symmetric matrix must be square"),
        _ => Entries::new([rows, cols], is_array, is_symmetric, &context),
    };
    let mut entries = start().at(number)?;
    let found = match is_array {
        true => read_array(&mut lines, [rows, cols], is_symmetric, &mut entries)?,
        false => read_coordinates(&mut lines, [rows, cols], &mut entries)?,
    };
    let fault = format!("the header declares {declared} entries, but {found} follow");
    if found < declared {
        bail!("{fault}; is the file cut short?");
    } else if found > declared {
        context.doubt(malformed!("{fault}"))?;
    }
    entries.finish(context)
}

/// The line that gives the numbers of rows, columns and entries, and those.
fn sizes(
    lines: &mut Lines,
    is_array: bool,
    is_symmetric: bool,
    is_pattern: bool,
) -> Result<(usize, [usize; 3])> {
    // Network Repository comments out the size line, so that an entry is the first to show.
    let is_commented = is_pattern && words(lines.first_content()).count() == 2;
    while let Some((number, line)) = lines.next()? {
        let sizes = line.strip_prefix(b"%").filter(|_| is_commented);
        let sizes = match wholes(sizes.unwrap_or(line)).as_deref() {
            Some(&[m, n, entries]) if !is_array => [m, n, entries],
            Some(&[m, n]) if is_array && is_symmetric => {
                [m, n, m.saturating_mul(m.saturating_add(1)) / 2]
            }
            Some(&[m, n]) if is_array => [m, n, m.saturating_mul(n)],
            _ if is_comment(line) || line.trim_ascii().is_empty() => continue,
            _ => bail_at!(number, "expected the numbers of rows, columns and entries"),
        };
        return Ok((number, sizes));
    }
    bail!("the file ends before the line that gives the matrix's size")
}

fn read_coordinates(
    lines: &mut Lines,
    [rows, cols]: [usize; 2],
    entries: &mut Entries,
) -> Result<usize> {
    let mut found = 0;
    loop {
        let add_plain = |i: u32, j: u32| {
            let place @ [i, j] = [i.wrapping_sub(1), j.wrapping_sub(1)];
            (i as usize) < rows && (j as usize) < cols && entries.add(place, 1.0).is_ok()
        };
        found += lines.take_pairs(b"", |byte| byte == b' ', add_plain);
        let Some((number, line)) = lines.next()? else {
            return Ok(found);
        };
        let mut words = words(line);
        let mut add = || {
            let mut end = |order| vertex(words.next().unwrap_or_default(), order);
            let (place, value) = ([end(rows)?, end(cols)?], words.next().unwrap_or(b"1"));
            entries.add(place, PLAIN.required(value, "the value")?)
        };
        if !is_comment(line) && !line.trim_ascii().is_empty() {
            add().at(number)?;
            found += 1;
        }
    }
}

/// Reads values that go down each column in turn, from the diagonal if the matrix is symmetric.
fn read_array(
    lines: &mut Lines,
    [rows, cols]: [usize; 2],
    is_symmetric: bool,
    entries: &mut Entries,
) -> Result<usize> {
    let column = |j| (j * u32::from(is_symmetric)..rows as u32).map(move |i| [i, j]);
    let (mut places, mut found) = ((0..cols as u32).flat_map(column), 0);
    lines.for_each(|line| {
        for word in words(line).filter(|_| !is_comment(line)) {
            match (places.next(), PLAIN.cell(word)) {
                (None, _) => bail!("there are more values than the matrix has entries"),
                (Some(place), Cell::Missing) => entries.add(place, f64::NAN)?,
                (Some(place), _) => entries.add(place, PLAIN.required(word, "the value")?)?,
            }
            found += 1;
        }
        Ok(())
    })?;
    Ok(found)
}
