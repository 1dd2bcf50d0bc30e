//! What a layout is: it looks ahead, and says what it takes the next lines to be.

use std::ops::Range;

use super::ahead::{Ahead, Stop};
use super::error::InputError;
use super::pattern::{Draft, Plan};
use crate::text::Fault;

/// What a layout takes some text to be.
pub enum Claim<Record> {
    Record(Record),
    Failure(Fault),
    /// More of the record that has just failed.
    Remainder,
    Comment,
    /// What the layout itself defines: blank lines, frames, headers, brackets, SOK's notes.
    Structure,
    /// A line of other text.
    Prose,
}

/// Something that gets a row.
pub struct Entry<Record> {
    pub line: u64,
    /// Where it lies in the text that was looked at.
    pub span: Range<usize>,
    pub record: Result<Record, Fault>,
}

/// A careful reader. Two that are equal read all that follows alike, on whatever line they stand. That is what lets a
/// pattern stand in for one, and a worker start one in the middle of a file.
pub trait Layout: Clone + PartialEq + Send + Sync + 'static {
    type Record: Send;
    type Plan: Plan;

    /// Moves `ahead` past the next piece of text, and says what that is. It must leave itself unchanged if it stops.
    fn claim(&mut self, ahead: &mut Ahead) -> Result<Claim<Self::Record>, Stop>;

    /// What becomes of a record that is past the limit.
    fn too_long(&self, _record: Self::Record) -> Result<Self::Record, Fault> {
        Err(Fault::TooLong)
    }

    /// The record for some text that the ledger passes over, if the layout keeps its notes.
    fn note(&self, _text: &[u8]) -> Option<Self::Record> {
        None
    }

    /// Called once the value of a [`Stop::Oversize`] has been passed.
    fn passed_oversize(&mut self) {}

    /// Called at the end of the text.
    fn end(&self, _line: u64) -> Result<(), InputError> {
        Ok(())
    }

    /// Opens the parts of a sample that may vary. The sample holds these entries, and leaves the layout as it is.
    fn learn(&self, _draft: &mut Draft, _entries: &[Entry<Self::Record>]) -> Option<Self::Plan> {
        None
    }
}
