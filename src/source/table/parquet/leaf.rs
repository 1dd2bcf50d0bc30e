//! One primitive column: its reader, and the values that it has read.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parquet::basic::ConvertedType;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::record::Field;
use parquet::schema::types::ColumnDescPtr;

use super::guard::damage;
use super::pages::Pages;
use crate::source::table::json_text;

pub enum Values {
    Text(Vec<ByteArray>),
    Other(Vec<Field>),
}

/// Values with their levels, which say where the nulls are and where lists start.
pub struct Leaf {
    pub values: Values,
    pub definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// How many levels and values have been written.
    level: usize,
    value: usize,
}

impl Leaf {
    pub fn definition(&self) -> i16 {
        self.definitions.get(self.level).copied().unwrap_or(0)
    }

    pub fn repetition(&self) -> i16 {
        self.repetitions.get(self.level).copied().unwrap_or(0)
    }

    pub fn pass_null(&mut self) {
        self.level += 1;
    }

    /// Whether every level and value has been written, and no more.
    pub fn is_used_up(&self) -> bool {
        let values = match &self.values {
            Values::Text(values) => values.len(),
            Values::Other(values) => values.len(),
        };
        self.value == values && self.level == self.definitions.len().max(values)
    }

    pub fn write_json(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let missing = || damage("a column has too few values");
        match &self.values {
            Values::Text(values) => json_text::write_string(values.get(self.value).ok_or_else(missing)?.data(), out),
            Values::Other(values) => match values.get(self.value).ok_or_else(missing)? {
                Field::Long(number) => out.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes()),
                Field::Float(number) => serde_json::to_writer(out, number).map_err(std::io::Error::from)?,
                Field::Double(number) => serde_json::to_writer(out, number).map_err(std::io::Error::from)?,
                Field::Bytes(bytes) if bytes.data().is_ascii() => json_text::write_string(bytes.data(), out),
                Field::Bytes(bytes) => {
                    write!(out, "\"{}\"", bytes.data().iter().map(|byte| format!("{byte:02x}")).collect::<String>())?
                }
                // No calendar reaches so far.
                Field::Date(days) if days.unsigned_abs() > 1 << 26 => write!(out, "{days}")?,
                Field::TimestampMillis(time) if time.unsigned_abs() > 1 << 52 => write!(out, "{time}")?,
                Field::TimestampMicros(time) if time.unsigned_abs() > 1 << 62 => write!(out, "{time}")?,
                plain @ (Field::Bool(_)
                | Field::Byte(_)
                | Field::Short(_)
                | Field::Int(_)
                | Field::UByte(_)
                | Field::UShort(_)
                | Field::UInt(_)
                | Field::ULong(_)) => write!(out, "{plain}")?,
                other => json_text::write_string(other.to_string().trim_end_matches('.').as_bytes(), out),
            },
        }
        self.level += 1;
        self.value += 1;
        Ok(())
    }
}

pub struct LeafReader {
    reader: ColumnReader,
    description: ColumnDescPtr,
    listed: Arc<AtomicUsize>,
    /// The row of its group that it stands before.
    pub row: usize,
}

/// Which rows to read, and whether they are the column's last.
#[derive(Clone, Copy)]
struct Span {
    skipped: usize,
    rows: usize,
    is_last: bool,
}

fn read<T: DataType>(reader: &mut ColumnReaderImpl<T>, span: Span, leaf: &mut Leaf) -> Result<Vec<T::T>> {
    let mut values = Vec::with_capacity(span.rows);
    let skipped = reader.skip_records(span.skipped)?;
    let (rows, ..) =
        reader.read_records(span.rows, Some(&mut leaf.definitions), Some(&mut leaf.repetitions), &mut values)?;
    if (skipped, rows) != (span.skipped, span.rows) || (span.is_last && reader.skip_records(1)? > 0) {
        return Err(damage("a column has more or fewer rows than the footer states"));
    }
    Ok(values)
}

impl LeafReader {
    pub fn open(file: &Arc<File>, column: &ColumnChunkMetaData, rows: usize) -> Result<LeafReader> {
        let listed = Arc::<AtomicUsize>::default();
        let pages = Pages::open(file, column, rows, listed.clone())?;
        let description = column.column_descr_ptr();
        Ok(LeafReader { reader: get_column_reader(description.clone(), Box::new(pages)), description, listed, row: 0 })
    }

    /// Reads some rows of a group that has `all`.
    pub fn read(&mut self, rows: std::ops::Range<usize>, all: usize) -> Result<Leaf> {
        let mut leaf = Leaf {
            values: Values::Other(Vec::new()),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            level: 0,
            value: 0,
        };
        // Lists that are skipped take no memory, and so must not add up.
        while self.row + rows.len() < rows.start && self.description.max_rep_level() > 0 {
            self.read(self.row..self.row + rows.len(), all)?;
        }
        self.listed.store(0, Relaxed);
        let span = Span { skipped: rows.start - self.row, rows: rows.len(), is_last: rows.end == all };
        self.row = rows.end;
        let about = &self.description;
        macro_rules! converted {
            ($reader:ident, $convert:expr) => {
                Values::Other(read($reader, span, &mut leaf)?.into_iter().map($convert).collect::<Result<_>>()?)
            };
        }
        leaf.values = match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(reader) if about.converted_type() != ConvertedType::DECIMAL => {
                Values::Text(read(reader, span, &mut leaf)?)
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                converted!(reader, |it| Field::convert_byte_array(about, it))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                converted!(reader, |it| Field::convert_byte_array(about, it.into()))
            }
            ColumnReader::BoolColumnReader(reader) => converted!(reader, |it| Ok(Field::Bool(it))),
            ColumnReader::Int32ColumnReader(reader) => converted!(reader, |it| Ok(Field::convert_int32(about, it))),
            ColumnReader::Int64ColumnReader(reader) => converted!(reader, |it| Ok(Field::convert_int64(about, it))),
            ColumnReader::Int96ColumnReader(reader) => converted!(reader, |it| Ok(Field::convert_int96(about, it))),
            ColumnReader::FloatColumnReader(reader) => converted!(reader, |it| Ok(Field::Float(it))),
            ColumnReader::DoubleColumnReader(reader) => converted!(reader, |it| Ok(Field::Double(it))),
        };
        Ok(leaf)
    }
}
