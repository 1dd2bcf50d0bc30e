//! The `Layout` trait. A layout looks ahead, and classifies the next lines.

use std::ops::Range;

use super::ahead::{Ahead, Stop};
use super::error::InputError;
use super::pattern::{Draft, Plan};
use crate::text::Fault;

/// A layout's classification of a piece of text.
pub enum Claim<Record> {
    Record(Record),
    Failure(Fault),
    /// More of the record that has just failed.
    Remainder,
    Comment,
    /// Text that the layout itself defines: blank lines, frames, headers, brackets and SOK's notes.
    Structure,
    /// A line of other text.
    Prose,
}

/// A record or a failure. Each gets a row of output.
pub struct Entry<Record> {
    pub line: u64,
    /// The entry's range in the text that was scanned.
    pub span: Range<usize>,
    pub record: Result<Record, Fault>,
}

/// A careful reader, as opposed to the fast path. Two equal layouts read all later text alike, on whatever line they
/// stand. That is what lets a pattern stand in for a layout, and a worker start one in the middle of a file.
pub trait Layout: Clone + PartialEq + Send + Sync + 'static {
    type Record: Send;
    type Plan: Plan;

    /// Moves `ahead` past the next piece of text, and classifies it. On a `Stop`, `self` must be left unchanged.
    fn claim(&mut self, ahead: &mut Ahead) -> Result<Claim<Self::Record>, Stop>;

    /// What replaces a record that is past the size limit, or whose text holds a NUL or a merge conflict.
    fn damaged(&self, _record: Self::Record, fault: Fault) -> Result<Self::Record, Fault> {
        Err(fault)
    }

    /// The record for text that the ledger would skip, if this layout keeps such notes.
    fn note(&self, _text: &[u8]) -> Option<Self::Record> {
        None
    }

    /// Called once the value of a [`Stop::Oversize`] has been passed.
    fn passed_oversize(&mut self) {}

    /// Called at the end of the text.
    fn end(&self, _line: u64) -> Result<(), InputError> {
        Ok(())
    }

    /// Marks the parts of a sample that may vary. The sample holds `entries`, and leaves the layout's state unchanged.
    fn learn(&self, _draft: &mut Draft, _entries: &[Entry<Self::Record>]) -> Option<Self::Plan> {
        None
    }
}
