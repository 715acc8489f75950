//! Excel's workbooks (`.xlsx`), of which one sheet is read as a table.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::rows::is_marked;
use crate::read::prelude::*;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The text of each cell by its row and column, and whether it is a number.
type Cells = BTreeMap<(u32, u32), (String, bool)>;

/// The rows of a sheet, whose numbers are their lines.
pub(crate) fn rows(source: Source, context: &mut Context) -> Result<Rows<'static>> {
    let bytes = source.into_vec(limits::WHOLE_FILE_BYTES)?;
    let is_stale = check_archive(&bytes, context)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let sheet = pick_sheet(&mut workbook, context.reading.sheet.as_deref())?;
    let mut cells = cells(&mut workbook, &sheet, is_stale, context)?;
    let (mark, is_merged) = match &context.reading.layout {
        Some(Layout::Table(layout)) => (layout.decimal, layout.merged),
        _ => {
            let texts = cells.values().filter(|(_, is_number)| !is_number);
            if Notation::of(texts.map(|(text, _)| text.as_bytes())).mark == Decimal::Comma {
                context.reading.decimal.get_or_insert(Decimal::Comma);
            }
            let mark = context.reading.decimal.unwrap_or_default();
            (mark, context.is_first)
        }
    };
    let height = cells.keys().last().map_or(0, |&(row, _)| row + 1);
    let width = cells
        .keys()
        .fold(0, |most, &(_, column)| most.max(column + 1));
    let count = height as usize * width as usize;
    within(count, limits::SHEET_CELLS, "cells in a sheet")?;
    if is_merged {
        fill_merged(&mut cells, height, &mut workbook, &sheet)?;
    }
    if workbook.sheets_metadata().len() > 1 {
        let name = shown(&sheet);
        context.note(format!("of the workbook's sheets, {name} was read"));
        context.reading.sheet = Some(sheet);
    }
    let mut indices = cells.keys().next().map_or(0, |&(row, _)| row)..height;
    let mut cells = cells.into_iter().peekable();
    let next = move |row: &mut Row| {
        let Some(index) = indices.next() else {
            return Ok(false);
        };
        row.start(index as usize + 1, false);
        for column in 0..width {
            match cells.next_if(|(place, _)| *place == (index, column)) {
                // Numbers take the mark of those that are stored as text.
                Some((_, (text, true))) if mark == Decimal::Comma => {
                    row.push(text.replace('.', ",").as_bytes())
                }
                Some((_, (text, _))) => row.push(text.as_bytes()),
                None => row.push(b""),
            }
        }
        row.is_marked = is_marked(row.get(0));
        Ok(true)
    };
    Ok(Rows::of_cells(Box::new(next), None))
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    malformed!("the workbook is damaged or cut short: {error}")
}

/// Names the archives that are not workbooks, and refuses one that unpacks past the limit. Says
/// whether its writer left the formulas for Excel to calculate.
fn check_archive(bytes: &[u8], context: &mut Context) -> Result<bool> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        let has = |name| archive.index_for_name(name).is_some();
        let what = match () {
            _ if has("content.xml") => "an OpenDocument file; save it as .xlsx or CSV",
            _ if has("xl/workbook.bin") => "a binary workbook (.xlsb); save it as .xlsx or CSV",
            _ => "a zip archive, such as numpy's .npz, and not a workbook; unpack it",
        };
        bail!("this is {what}");
    }
    // The sizes that an archive declares may be lies, so each part is also unpacked and counted.
    let mut room = limits::GZIP_FREE_BYTES + limits::GZIP_RATIO * bytes.len();
    let mut is_stale = false;
    let limit = || {
        too_large!(
            "the workbook unpacks to over {} times its size, which is the limit; save the sheet as CSV",
            limits::GZIP_RATIO
        )
    };
    for index in 0..archive.len() {
        let (mut part, mut run) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let is_sheet = matches!(part.name(), Ok(name) if name.starts_with("xl/worksheets/"));
        room.checked_sub(part.size() as usize).ok_or_else(limit)?;
        let mut unpack = |run: &mut _| part.by_ref().take(1 << 16).read_to_end(run);
        while let count @ 1.. = unpack(&mut run).map_err(damaged)? {
            room = room.checked_sub(count).ok_or_else(limit)?;
            let has = |words: &str| memchr::memmem::find(&run, words.as_bytes()).is_some();
            is_stale |= has(" fullCalcOnLoad=\"1\"");
            if is_sheet && (has(" hidden=\"1\"") || has(" hidden=\"true\"")) {
                context.note(
                    "the workbook has hidden rows or columns, which are read like the others",
                );
            }
            // An attribute may straddle two runs.
            run.drain(..run.len().saturating_sub(32));
        }
    }
    Ok(is_stale)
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
            let asked = shown(asked);
            malformed!("no sheet is called {asked}; the workbook has {known}")
        });
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    let mut tables = Vec::new();
    for sheet in &sheets {
        let mut cells = (workbook.worksheet_cells_reader(&sheet.name)).map_err(damaged)?;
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
        _ => {
            Err(ambiguous!("the workbook has the sheets {known}").or(Choice::Sheet, "to pick one"))
        }
    }
}

fn cells(
    workbook: &mut Workbook,
    sheet: &str,
    mut is_stale: bool,
    context: &mut Context,
) -> Result<Cells> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut cells, mut bytes) = (Vec::new(), 0);
    // A program that cannot calculate saves no value for a formula, or 0 for every one.
    let (mut blanks, mut zeros) = (BTreeMap::new(), BTreeMap::new());
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let (row, column) = cell.pos;
        let furthest = row.max(column) as usize;
        within(furthest, limits::SHEET_CELLS, "rows or columns")?;
        match cell.value {
            _ if cell.formula.is_none() => {}
            DataRef::Empty => drop(blanks.entry(column).or_insert(row)),
            DataRef::Float(0.0) => drop(zeros.entry(column).or_insert(row)),
            _ => is_stale = false,
        }
        if matches!(&cell.value, DataRef::DateTime(time) if time.is_duration()) {
            context.note("durations are read as numbers of days");
        }
        if let Some((text, is_number)) = spelled(&cell.value) {
            // One long shared string can stand in any number of cells.
            bytes = within(bytes + text.len(), limits::SHEET_BYTES, "bytes in a sheet")?;
            cells.push((cell.pos, (text, is_number)));
        }
    }
    blanks.extend(zeros.into_iter().filter(|_| is_stale));
    let place = |(column, row)| (column as usize, row as usize + 1);
    context.uncalculated.extend(blanks.into_iter().map(place));
    Ok(Cells::from_iter(cells))
}

/// Repeats a merged cell in each of its rows, as pandas and people mean it.
fn fill_merged(cells: &mut Cells, height: u32, workbook: &mut Workbook, sheet: &str) -> Result<()> {
    let mut bytes = 0;
    for region in workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)? {
        let (top, column) = region.start;
        let is_narrow = column == region.end.1;
        let Some(cell) = cells.get(&region.start).filter(|_| is_narrow).cloned() else {
            continue;
        };
        for row in top + 1..=region.end.0.min(height - 1) {
            bytes += cell.0.len() + 32;
            within(bytes, limits::SHEET_BYTES, "bytes in a sheet")?;
            cells.insert((row, column), cell.clone());
        }
    }
    Ok(())
}

fn spelled(value: &DataRef) -> Option<(String, bool)> {
    let text = match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => return Some((number.to_string(), true)),
        DataRef::Float(number) => return Some((number.to_string(), true)),
        DataRef::DateTime(time) if time.is_duration() => {
            return spelled(&DataRef::Float(time.as_f64()));
        }
        DataRef::DateTime(date) => &spelled_date(date),
        DataRef::Bool(truth) => &truth.to_string(),
        DataRef::Error(error) => &error.to_string(),
        DataRef::SharedString(text) => *text,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
    };
    Some((text.replace(['\n', '\r'], " "), false))
}

/// A date is stored as a count of days, which must not pass for a measurement.
pub(super) fn spelled_date(date: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
    text.trim_end_matches(" 00:00:00").to_owned()
}
