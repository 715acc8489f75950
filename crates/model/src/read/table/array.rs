//! numpy's arrays (`.npy`) of one or two dimensions.

use std::io::{BufReader, Read};

use ndarray::{Array2, ShapeBuilder};
use npyz::{DType, Deserialize, NpyFile, Order};

use crate::read::prelude::*;

/// The longest header that is parsed. numpy's own limit is 10,000 bytes.
const HEADER_BYTES: usize = 10_000;

/// The array as doubles, with NaN for a missing value. A vector is one column.
pub(crate) fn read(source: Source) -> Result<Array2<f64>> {
    let header_bytes = match *source.start() {
        [_, _, _, _, _, _, 1, _, a, b, ..] => u32::from_le_bytes([a, b, 0, 0]),
        [_, _, _, _, _, _, _, _, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]),
        _ => 0,
    };
    within(header_bytes as usize, HEADER_BYTES, "bytes in the header")?;
    let file = NpyFile::new(BufReader::new(source.into_bytes())).map_err(damaged)?;
    let (rows, columns) = match *file.shape() {
        [rows] => (rows as usize, 1),
        [rows, columns] => (rows as usize, columns as usize),
        ref shape => {
            let count = shape.len();
            bail!("the array has {count} dimensions, where one or two are read");
        }
    };
    within(columns, limits::COLUMNS, "columns")?;
    let count = rows.saturating_mul(columns.max(1));
    within(count, limits::COORDINATES, "numbers")?;
    let shape = (rows, columns).set_f(file.order() == Order::Fortran);
    let code = match file.dtype() {
        DType::Plain(code) => code.to_string(),
        _ => "records".to_owned(),
    };
    let values = match code.trim_start_matches(['<', '>', '|', '=']) {
        "f8" => values(file, |x: f64| x),
        "f4" => values::<f32>(file, f64::from),
        "f2" => values::<half::f16>(file, f64::from),
        "i8" => values(file, |x: i64| x as f64),
        "i4" => values::<i32>(file, f64::from),
        "i2" => values::<i16>(file, f64::from),
        "i1" => values::<i8>(file, f64::from),
        "u8" => values(file, |x: u64| x as f64),
        "u4" => values::<u32>(file, f64::from),
        "u2" => values::<u16>(file, f64::from),
        "u1" => values::<u8>(file, f64::from),
        "b1" => values::<bool>(file, f64::from),
        _ => Err(malformed!(
            "the array's type is {}; save it as floats, integers or booleans",
            shown(&code)
        )),
    }?;
    let array = Array2::from_shape_vec(shape, values).map_err(damaged)?;
    match array.indexed_iter().find(|(_, value)| value.is_infinite()) {
        Some(((row, column), _)) => {
            Err(malformed!("column {} is infinite", column + 1).at(row + 1))
        }
        None if array.is_empty() => Err(malformed!("the array is empty")),
        None => Ok(array),
    }
}

fn values<T: Deserialize>(
    file: NpyFile<impl Read>,
    convert: impl Fn(T) -> f64,
) -> Result<Vec<f64>> {
    let count = file.len() as usize;
    let mut values = reserved(count, format_args!("an array of {count} numbers"))?;
    for value in file.data::<T>().map_err(damaged)? {
        values.push(convert(value.map_err(damaged)?));
    }
    Ok(values)
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    malformed!("the array is damaged or cut short: {error}")
}

/// The array as a table without a header, for the readers of edges and labels.
pub(crate) fn rows(array: Array2<f64>) -> Rows<'static> {
    let mut indices = 0..array.nrows();
    let next = move |row: &mut Row| {
        let fill = |index: usize| {
            row.start(index + 1, false);
            (array.row(index).iter()).for_each(|value| row.push(value.to_string().as_bytes()));
        };
        Ok(indices.next().map(fill).is_some())
    };
    Rows::of_cells(Box::new(next), Some(false))
}
