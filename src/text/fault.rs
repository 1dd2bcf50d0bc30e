//! What can be wrong with any input, whatever the puzzle.

#[derive(Clone, Debug, thiserror::Error)]
#[error("there is no column {name:?} for {flag}; {available}")]
pub struct NoSuchColumn {
    pub name: String,
    pub flag: &'static str,
    pub available: String,
}

/// The faults that any command's input can have. The enum is kept small, since every record has room for one.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("the file is empty")]
    Empty,
    #[error("no {0} found")]
    NoRecords(&'static str),
    #[error("the folder holds no file with an extension that this command reads")]
    NoFiles,
    #[error("this is {0}; give plain text, gzip or zstd")]
    Unsupported(&'static str),
    #[error("this is a Git LFS pointer; fetch the file with `git lfs pull`")]
    LfsPointer,
    #[error("{0}")]
    Compression(String),
    #[error("the record is longer than the limit of 16 MiB")]
    TooLong,
    #[error("the nesting is deeper than the limit of 64")]
    TooDeep,
    #[error("the file ends inside {0}: it was cut short")]
    CutShort(&'static str),
    #[error("the first line states {stated} records but the file holds {found}: it was cut short")]
    FewerThanStated { stated: u64, found: u64 },
    #[error("a quote opens a field and is not closed")]
    UnclosedQuote,
    #[error("a quote opens a field and is not closed within the limit of 16 MiB")]
    UnclosedWithinLimit,
    #[error("found {found} fields; the header has {expected}: a separator may need quotes, or a line end is lost")]
    Wide { found: usize, expected: usize },
    #[error("the row has more fields than the limit of 262,144")]
    TooWide,
    #[error("a quoted field holds what looks like whole rows: a stray quote has swallowed them")]
    SwallowedRows,
    #[error("found {0}, which starts with a record; expected the row's first field: a line end is lost")]
    LostLineEnd(String),
    #[error("found {0}, which looks like a record but not in this file's layout; move it to a file of its own")]
    Misplaced(String),
    #[error("found the text {0}; under --strict, expected a record or a comment")]
    Prose(String),
    #[error("found {0}; expected a record in this file's layout, a title in plain words, or a comment")]
    NotProse(String),
    #[error("found a NUL character; expected text: a write was cut short, or a file of another kind was appended")]
    Nul,
    #[error("found '<<<<<<<'; expected a record: git has left a merge conflict here")]
    Conflict,
    #[error("{0}")]
    StrayInXml(String),
    #[error("an answer could be in {0}")]
    UnreadAnswers(String),
    #[error("the file shrank while it was being read")]
    Shrank,
    #[error("not valid JSON: {0}")]
    Json(String),
    #[error("not valid XML: {0}")]
    Xml(String),
    #[error(transparent)]
    NoSuchColumn(Box<NoSuchColumn>),
    #[error("no column holds a puzzle; name one with {0}")]
    NoRecordColumn(&'static str),
    #[error("--puzzle-column and --answer-column name the same column, and it holds no chats")]
    SameColumn,
    #[error("several columns are named {0:?}; give its number instead")]
    RepeatedColumn(String),
    #[error("the key {0} is given twice")]
    RepeatedKey(String),
    #[error("{0} needs a table: CSV, TSV, JSON or Parquet")]
    NotATable(String),
    #[error("--records needs JSON or Parquet")]
    NotNested,
    #[error("--records finds nothing at {0}")]
    NothingAt(String),
    #[error("the records are nested; read them with {0}")]
    Wrapped(String),
    /// The roles of the fields are ambiguous. The string explains why.
    #[error("{0}")]
    Unclear(String),
    #[error("the JSON document is longer than the limit of 256 MiB; JSON Lines has no such limit")]
    DocumentTooLong,
    #[error("the Parquet file is damaged, cut short or past a limit: {0}")]
    Parquet(String),
    #[error("this is Parquet, which is read from its end; give it as a file, and not through a pipe or an archive")]
    ParquetInStream,
    #[error("this is not a Parquet file")]
    NotParquet,
    #[error("standard output is being added to this file")]
    IsOutput,
}

impl Fault {
    pub fn stray_in_xml(found: &[u8], element: &str) -> Fault {
        Fault::StrayInXml(format!("found {}; expected a <{element}> element", super::lines::excerpt(found)))
    }

    /// Whether the fault lies in text between the records, rather than inside a record.
    pub fn is_stray_text(&self) -> bool {
        matches!(
            self,
            Fault::Misplaced(_) | Fault::Prose(_) | Fault::NotProse(_) | Fault::Conflict | Fault::StrayInXml(..)
        )
    }

    /// Whether the fault means that a row's fields may belong to other rows or columns.
    pub fn is_damaged_row(&self) -> bool {
        matches!(
            self,
            Fault::Wide { .. } | Fault::SwallowedRows | Fault::LostLineEnd(_) | Fault::NothingAt(_) | Fault::Nul
        )
    }
}
