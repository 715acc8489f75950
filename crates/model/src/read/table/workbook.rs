//! Excel's workbooks (`.xlsx`), of which one sheet is read as a table.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::rows::Rows;
use crate::read::dataset::Context;
use crate::read::error::{
    Choice, ReadError, Result, ambiguous, listed, malformed, shown, too_large, within,
};
use crate::read::text::source::Source;
use crate::{Decimal, limits};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(crate) fn rows(source: Source, context: &mut Context) -> Result<Rows<'static>> {
    let bytes = source.into_vec(limits::WHOLE_FILE_BYTES)?;
    check_archive(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let sheet = pick_sheet(&mut workbook, context.reading.sheet.as_deref())?;
    let csv = as_csv(&mut workbook, &sheet, context.reading.decimal)?;
    if workbook.sheets_metadata().len() > 1 {
        context.note(format!(
            "of the workbook's sheets, {} was read",
            shown(&sheet)
        ));
        context.reading.sheet = Some(sheet);
    }
    Rows::typed(csv)
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    malformed(format!("the workbook is damaged or cut short: {error}"))
}

/// Names the archives that are not workbooks, and refuses one that unpacks past the limit.
fn check_archive(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        let has = |name| archive.index_for_name(name).is_some();
        let what = match () {
            _ if has("content.xml") => "an OpenDocument file; save it as .xlsx or CSV",
            _ if has("xl/workbook.bin") => "a binary workbook (.xlsb); save it as .xlsx or CSV",
            _ => "a zip archive, such as numpy's .npz, and not a workbook; unpack it",
        };
        return Err(malformed(format!("this is {what}")));
    }
    // The sizes that an archive declares may be lies, so each part is also unpacked and counted.
    let mut room = (limits::GZIP_FREE_BYTES + limits::GZIP_RATIO * bytes.len()) as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            declared if declared > room => declared,
            _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?,
        };
        room = room.checked_sub(size).ok_or_else(|| {
            let ratio = limits::GZIP_RATIO;
            too_large(format!("the workbook unpacks to over {ratio} times its size, which is the limit; save the sheet as CSV"))
        })?;
    }
    Ok(())
}

/// The sheet that is `asked` for, or else the only visible one with more than a column of text.
fn pick_sheet(workbook: &mut Workbook, asked: Option<&str>) -> Result<String> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let known = listed(sheets.iter().map(|sheet| shown(&sheet.name)));
    if let Some(asked) = asked {
        let sheet = sheets
            .into_iter()
            .find(|sheet| sheet.name.to_lowercase() == asked.to_lowercase());
        return sheet.map(|sheet| sheet.name).ok_or_else(|| {
            malformed(format!(
                "no sheet is called {}; the workbook has {known}",
                shown(asked)
            ))
        });
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    let mut tables = Vec::new();
    for sheet in &sheets {
        let mut cells = workbook
            .worksheet_cells_reader(&sheet.name)
            .map_err(damaged)?;
        let mut first_column = None;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (column, value) = (cell.get_position().1, cell.get_value());
            let is_number = matches!(value, DataRef::Int(_) | DataRef::Float(_));
            if is_number
                || (*value != DataRef::Empty && *first_column.get_or_insert(column) != column)
            {
                tables.push(sheet);
                break;
            }
        }
    }
    match (&tables[..], &sheets[..]) {
        (&[only], _) | (_, [only]) => Ok(only.name.clone()),
        _ => Err(ambiguous(format!("the workbook has the sheets {known}"))
            .or(Choice::Sheet, "to pick one")),
    }
}

/// The sheet with a line for each of its rows, so that a message's line is the row's number.
fn as_csv(workbook: &mut Workbook, sheet: &str, decimal: Option<Decimal>) -> Result<Vec<u8>> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut cells, mut bytes) = (Vec::new(), 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        if let Some(text) = spelled(cell.get_value(), decimal) {
            // One long shared string can stand in any number of cells.
            bytes = within(bytes + text.len(), limits::SHEET_BYTES, "bytes in a sheet")?;
            let (row, column) = cell.get_position();
            cells.push((row as usize, column as usize, text));
        }
    }
    cells.sort_by_key(|&(row, column, _)| (row, column));
    let height = cells.last().map_or(0, |&(row, ..)| row + 1);
    let width = cells
        .iter()
        .map(|&(_, column, _)| column + 1)
        .max()
        .unwrap_or(0);
    within(
        height.saturating_mul(width),
        limits::SHEET_CELLS,
        "cells in a sheet",
    )?;
    let first = cells.first().map_or(0, |&(row, ..)| row);
    let (mut csv, mut cells) = (vec![b'\n'; first], cells.into_iter().peekable());
    for row in first..height {
        for column in 0..width {
            let mut last = None;
            while let Some((.., text)) = cells.next_if(|cell| (cell.0, cell.1) == (row, column)) {
                last = Some(text);
            }
            csv.extend(
                last.as_deref()
                    .unwrap_or(if width == 1 { "\"\"" } else { "" })
                    .bytes(),
            );
            csv.push(if column + 1 == width { b'\n' } else { b',' });
        }
    }
    Ok(csv)
}

/// A cell as CSV. Numbers take the `decimal` mark that was asked for those stored as text.
fn spelled(value: &DataRef, decimal: Option<Decimal>) -> Option<String> {
    let quoted = |text: &str| match text.replace(['\n', '\r'], " ") {
        text if text.contains([',', '"', '{']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    };
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if decimal == Some(Decimal::Comma) => {
            quoted(&number.to_string().replace('.', ","))
        }
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            quoted(text)
        }
        // A date is stored as a count of days, which must not pass for a measurement.
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    })
}
