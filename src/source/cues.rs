//! What the shared readers need to know of a puzzle.

use crate::text::lines;

/// The longest id that is expected in a table's first field, which is the length of a SHA-256 hash.
pub const MAX_ID: usize = 64;

/// What a known name in a header stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Record,
    /// A column that only a table has beside a record, such as its answer.
    Companion,
}

/// How a JSON array begins.
pub struct Opening<'a> {
    /// The number of `[` at its start.
    pub depth: usize,
    /// The text after those brackets, up to the next bracket or a few thousand bytes.
    pub inside: &'a [u8],
}

/// A puzzle, level or board that was detected in a field, on its own or embedded in prose.
#[derive(PartialEq, Eq)]
pub struct Detection {
    /// A key that is the same however the puzzle is written.
    pub key: Vec<u8>,
    /// Whether nothing is left to fill in, so that this may be an answer.
    pub is_full: bool,
}

pub trait Cues: Send + Sync {
    /// Whether a trimmed line has a whole, partial or damaged record in any layout. Such a line is never skipped.
    fn resembles_record(&self, line: &[u8]) -> bool;

    fn is_comment(&self, line: &[u8]) -> bool {
        lines::is_comment(line)
    }

    /// Whether a field is meant as one whole record.
    fn is_record(&self, field: &[u8]) -> bool;

    /// Whether a field is a whole record of one line with an id run on, as a lost line end leaves them.
    fn runs_on_from_record(&self, field: &[u8]) -> bool;

    /// Whether a field is meant as one whole answer.
    fn is_answer(&self, field: &[u8]) -> bool {
        self.is_record(field)
    }

    /// Whether an element of a list is a part of one answer, such as a row or a move, and no response of its own.
    fn is_part_of_answer(&self, element: &[u8]) -> bool;

    fn detect(&self, field: &[u8]) -> Option<Detection>;

    /// Whether a header of one known name makes the file a table, given this field on the next line.
    fn confirms_lone_header(&self, _field: &[u8]) -> bool {
        false
    }

    /// The flags besides `--extract` that read the record in some prose, or `None` if the prose has no record.
    fn flags_for_prose(&self, prose: &[u8]) -> Option<&'static str>;

    fn known(&self, name: &str) -> Option<Known>;

    /// Whether a line of this many fields, some of which are records, starts a table that has no header.
    fn starts_bare_table(&self, line: &[u8], fields: usize, records: usize) -> bool;

    /// Whether an array is a list of records rather than one.
    fn is_list(&self, opening: Opening) -> bool;

    /// Whether a line that opens like JSON is one row of a drawing.
    fn is_drawn_row(&self, line: &[u8]) -> bool;
}
