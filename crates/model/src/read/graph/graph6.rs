//! nauty's graph6 and sparse6: a graph on one line, with six bits to a printable byte.

use crate::read::prelude::*;

/// The byte that stands for six zeros.
const ZERO: u8 = 63;

/// Whether a file without the optional header starts with such a line.
pub(crate) fn is_likely(lines: &Lines) -> bool {
    let is_code = |line: &[u8]| line.iter().all(|byte| (ZERO..=126).contains(byte));
    lines.preview().take(10).all(|line| match line {
        [b':', code @ ..] => is_code(code),
        // A long line may run past the preview.
        [126, ..] => is_code(line),
        _ => {
            is_code(line)
                && split_order(line).is_some_and(|(order, code)| code.len() == dense_length(order))
        }
    })
}

pub(crate) fn read(lines: Lines, context: Context) -> Result<Dataset> {
    let text = lines.into_text()?;
    let line = text.trim_ascii();
    if line.contains(&b'\n') {
        bail_at!(
            2,
            "a second graph starts here; put each in a file of its own"
        );
    }
    let headers = [&b">>graph6<<"[..], b">>sparse6<<"];
    let unheaded = headers.iter().find_map(|header| line.strip_prefix(*header));
    let line = unheaded.unwrap_or(line);
    let sparse = line.strip_prefix(b":");
    let (order, code) = Some(sparse.unwrap_or(line))
        .filter(|code| code.iter().all(|byte| (ZERO..=126).contains(byte)))
        .and_then(split_order)
        .ok_or_else(|| malformed!("this is neither graph6 nor sparse6").at(1))?;
    within(order, limits::VERTICES, "vertices")?;
    let mut edges = EdgeSet::new(&context.reading);
    edges.has_parallels = true;
    match sparse {
        Some(_) => read_sparse(order, code, &mut edges)?,
        None => read_dense(order, code, &mut edges)?,
    }
    let mut numbers = reserved(order, format_args!("a graph of {order} vertices"))?;
    numbers.extend(0..order as u32);
    edges.finish(Names::Numbers(numbers), context)
}

/// The number of vertices, which takes 1, 4 or 8 bytes, and the rest of the code.
fn split_order(code: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = match code {
        [126, 126, rest @ ..] => rest.split_at_checked(6)?,
        [126, rest @ ..] => rest.split_at_checked(3)?,
        _ => code.split_at_checked(1)?,
    };
    Some((number(&mut bits(digits), 6 * digits.len() as u32)?, rest))
}

fn bits(code: &[u8]) -> impl Iterator<Item = bool> {
    code.iter()
        .flat_map(|byte| (0..6).rev().map(move |bit| (byte - ZERO) >> bit & 1 == 1))
}

fn number(bits: &mut impl Iterator<Item = bool>, width: u32) -> Option<usize> {
    (0..width).try_fold(0, |number, _| Some(number << 1 | usize::from(bits.next()?)))
}

fn dense_length(order: usize) -> usize {
    (order * order.saturating_sub(1) / 2).div_ceil(6)
}

/// A bit for each pair, down the columns of the upper triangle.
fn read_dense(order: usize, code: &[u8], edges: &mut EdgeSet) -> Result<()> {
    let (found, needed) = (code.len(), dense_length(order));
    if found != needed {
        bail!(
            "{order} vertices need {needed} bytes, but there are {found}; is the file cut short?"
        );
    }
    let pairs = (0..order as u32).flat_map(|v| (0..v).map(move |u| [u, v]));
    for (ends, _) in pairs.zip(bits(code)).filter(|&(_, bit)| bit) {
        edges.push(ends, 1.0)?;
    }
    Ok(())
}

/// Pairs of a bit, which steps to the next vertex, and a number: a neighbour, or a later vertex to go to.
fn read_sparse(order: usize, code: &[u8], edges: &mut EdgeSet) -> Result<()> {
    let width = order.next_power_of_two().ilog2().max(1);
    let (mut bits, mut v) = (bits(code), 0);
    while let (Some(steps), Some(u)) = (bits.next(), number(&mut bits, width)) {
        v += usize::from(steps);
        if u.max(v) >= order {
            break;
        } else if u > v {
            v = u;
        } else {
            edges.push([u as u32, v as u32], 1.0)?;
        }
    }
    Ok(())
}
