//! Parquet files, as a header and a row for each record. A list takes a column for each element.

use calamine::{ExcelDateTime, ExcelDateTimeType};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::workbook::spelled_date;
use crate::read::prelude::*;

/// About how many cells are unpacked at a time.
const BATCH_CELLS: usize = 1 << 16;

pub(crate) fn rows(source: Source) -> Result<Rows<'static>> {
    let bytes = source.into_vec(limits::WHOLE_FILE_BYTES)?;
    let room = limits::GZIP_FREE_BYTES + limits::GZIP_RATIO * bytes.len();
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(damaged)?;
    let (mut size, mut records) = (0, 0);
    for group in file.metadata().row_groups() {
        let sum = |sum: usize, part: i64| sum.saturating_add(part as usize);
        size = within(sum(size, group.total_byte_size()), room, "bytes unpacked")?;
        records = within(sum(records, group.num_rows()), limits::EDGES, "rows")?;
    }
    let names = names(file.metadata().file_metadata());
    within(names.len(), limits::COLUMNS, "columns")?;
    let mut table = Records {
        batch: vec![Batch::default(); names.len()],
        groups: 0..file.num_row_groups(),
        readers: Vec::new(),
        names,
        file,
        unread: 0,
        records: 0..0,
        line: 0,
    };
    let next = Box::new(move |row: &mut Row| table.next(row));
    Ok(Rows::of_cells(next, Some(true)))
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    malformed!("the Parquet file is damaged, or not packed by Snappy or Zstandard: {error}")
}

/// Each column's place in the file and its name. pandas' index comes first, as in its CSV.
fn names(file: &FileMetaData) -> Vec<(usize, String)> {
    let mut notes = file.key_value_metadata().into_iter().flatten();
    let pandas = notes.find(|note| note.key == "pandas");
    let listed = pandas.and_then(|note| note.value.as_ref()?.split_once("\"index_columns\""));
    let index = listed.and_then(|(_, rest)| rest.split([']', '{']).next());
    let columns = file.schema_descr().columns().iter();
    let name = |column: &ColumnDescriptor| match column.max_rep_level() {
        0 => column.path().string(),
        _ => column.path().parts()[0].clone(),
    };
    let mut names = Vec::from_iter(columns.map(|column| name(column)).enumerate());
    names.sort_by_key(|(_, name)| !index.is_some_and(|list| list.contains(&format!("\"{name}\""))));
    let unnamed = (names.iter_mut()).filter(|(_, name)| name.starts_with("__index_level_"));
    unnamed.for_each(|(_, name)| name.clear());
    names
}

/// The cells of some records in one column, and where each record starts among them.
#[derive(Clone, Default)]
struct Batch {
    cells: Row,
    starts: Vec<usize>,
}

struct Records {
    file: SerializedFileReader<bytes::Bytes>,
    names: Vec<(usize, String)>,
    groups: std::ops::Range<usize>,
    readers: Vec<ColumnReader>,
    /// The records of the row group that are not yet in a batch, and those left of the batch.
    unread: usize,
    records: std::ops::Range<usize>,
    batch: Vec<Batch>,
    line: usize,
}

impl Records {
    fn next(&mut self, row: &mut Row) -> Result<bool> {
        while self.records.is_empty() {
            if !self.refill()? {
                return Ok(false);
            }
        }
        self.line += 1;
        row.start(self.line, false);
        let record = self.records.start;
        for (Batch { cells, starts }, (_, name)) in self.batch.iter().zip(&self.names) {
            let places = starts[record]..starts[record + 1];
            within(row.len() + places.len(), limits::COLUMNS, "columns")?;
            for (place, count) in places.clone().zip(1..) {
                match (self.line, places.len()) {
                    (1, 1) => row.push(name.as_bytes()),
                    (1, _) => row.push(format!("{name:.200} {count}").as_bytes()),
                    _ => row.push(cells.get(place)),
                }
            }
        }
        self.records.start += usize::from(self.line > 1);
        Ok(true)
    }

    fn refill(&mut self) -> Result<bool> {
        if self.unread == 0 {
            let Some(group) = self.groups.next() else {
                return Ok(false);
            };
            let group = self.file.get_row_group(group).map_err(damaged)?;
            let readers = self
                .names
                .iter()
                .map(|(place, _)| group.get_column_reader(*place).map_err(damaged));
            self.readers = readers.collect::<Result<_>>()?;
            self.unread = group.metadata().num_rows() as usize;
        }
        let count = self.unread.min(1 + BATCH_CELLS / self.names.len().max(64));
        let schema = self.file.metadata().file_metadata().schema_descr();
        for ((reader, batch), (place, _)) in
            zip(&mut self.readers, &mut self.batch).zip(&self.names)
        {
            *batch = unpack(reader, &schema.column(*place), count)?;
        }
        (self.records, self.unread) = (0..count, self.unread - count);
        Ok(true)
    }
}

fn unpack(reader: &mut ColumnReader, column: &ColumnDescriptor, count: usize) -> Result<Batch> {
    use ColumnReader as Of;
    let real = |x: f64| zmij::Buffer::new().format(x).as_bytes().to_vec();
    let unsigned = [ConvertedType::UINT_32, ConvertedType::UINT_64];
    let is_unsigned = unsigned.contains(&column.converted_type());
    let whole = |signed: i128, unsigned| {
        integer(if is_unsigned { unsigned } else { signed }, column).into_bytes()
    };
    let bytes = |bytes: &[u8]| match (column.converted_type(), column.logical_type_ref(), bytes) {
        (_, Some(LogicalType::Float16), &[low, high]) => {
            real(half::f16::from_le_bytes([low, high]).into())
        }
        (ConvertedType::DECIMAL, _, [first, rest @ ..]) if rest.len() < 16 => {
            let append = |number: i128, &byte: &u8| number << 8 | i128::from(byte);
            whole(rest.iter().fold((*first as i8).into(), append), 0)
        }
        _ => bytes.to_vec(),
    };
    match reader {
        Of::BoolColumnReader(reader) => {
            spell(reader, column, count, |truth| truth.to_string().into())
        }
        Of::Int32ColumnReader(reader) => spell(reader, column, count, |&n| {
            whole(n.into(), (n as u32).into())
        }),
        Of::Int64ColumnReader(reader) => spell(reader, column, count, |&n| {
            whole(n.into(), (n as u64).into())
        }),
        Of::Int96ColumnReader(reader) => spell(reader, column, count, |time| {
            date(time.to_seconds() as f64).into()
        }),
        Of::FloatColumnReader(reader) => spell(reader, column, count, |&x| real(x.into())),
        Of::DoubleColumnReader(reader) => spell(reader, column, count, |&x| real(x)),
        Of::ByteArrayColumnReader(reader) => {
            spell(reader, column, count, |text| bytes(text.data()))
        }
        Of::FixedLenByteArrayColumnReader(reader) => {
            spell(reader, column, count, |text| bytes(text.data()))
        }
    }
}

/// The next `count` records of a column, with an empty cell for a null.
fn spell<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    count: usize,
    spell: impl Fn(&T::T) -> Vec<u8>,
) -> Result<Batch> {
    let (mut defined, mut repeated, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let read = reader.read_records(count, Some(&mut defined), Some(&mut repeated), &mut values);
    let (mut batch, mut values) = (Batch::default(), values.iter());
    for place in 0..read.map_err(damaged)?.2 {
        if repeated.get(place).is_none_or(|&level| level == 0) {
            batch.starts.push(place);
        }
        let is_null = matches!(defined.get(place), Some(&level) if level < column.max_def_level());
        let value = if is_null { None } else { values.next() };
        batch.cells.push(&value.map(&spell).unwrap_or_default());
        within(batch.cells.bytes(), limits::SHEET_BYTES, "bytes in cells")?;
    }
    batch.starts.push(batch.cells.len());
    match batch.starts.len() == count + 1 {
        true => Ok(batch),
        false => Err(damaged("a column has fewer rows than it declares")),
    }
}

/// A whole number as what it stands for.
fn integer(number: i128, column: &ColumnDescriptor) -> String {
    let seconds = match (column.logical_type_ref(), column.converted_type()) {
        (_, ConvertedType::DECIMAL) => return format!("{number}e-{}", column.type_scale()),
        (_, ConvertedType::DATE) => 86_400.0,
        (_, ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIME_MILLIS) => 1e-3,
        (_, ConvertedType::TIMESTAMP_MICROS | ConvertedType::TIME_MICROS) => 1e-6,
        (Some(LogicalType::Timestamp(time) | LogicalType::Time(time)), _) => match time.unit {
            TimeUnit::MILLIS => 1e-3,
            TimeUnit::MICROS => 1e-6,
            TimeUnit::NANOS => 1e-9,
        },
        _ => return number.to_string(),
    };
    date(number as f64 * seconds)
}

fn date(seconds_since_1970: f64) -> String {
    let days = (25_569.0 + seconds_since_1970 / 86_400.0).clamp(0.0, 2_958_465.0);
    let date = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false);
    spelled_date(&date)
}
