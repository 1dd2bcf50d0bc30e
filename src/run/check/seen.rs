//! The records that a run has met, for telling duplicates and leaks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use crate::puzzles::sameness::Fingerprint;
use crate::puzzles::status::Status;
use crate::sinks::outcome::Repeat;

/// A table grows by copying itself, so many small ones need less room at once than a large one.
const TABLES: usize = 256;

/// An index into the files, and a line, in words that pack closely.
#[derive(Clone, Copy)]
struct Place {
    file: u32,
    line: [u32; 2],
}

pub struct Seen {
    first_places: Vec<HashMap<Fingerprint, Place, foldhash::fast::RandomState>>,
    files: Vec<Arc<str>>,
    /// How many of the files were read for `--against`, once that is over.
    references: Option<usize>,
    finds_duplicates: bool,
    /// The last record that has several rows, and what was said of it.
    open: Option<(RecordId, Option<Repeat>)>,
}

/// The name of a record's file, and its number there.
pub type RecordId = (Arc<str>, u64);

impl Seen {
    /// Every record is taken as a reference, until [`Seen::end_references`].
    pub fn new(finds_duplicates: bool) -> Seen {
        let first_places = (0..TABLES).map(|_| HashMap::default()).collect();
        Seen { first_places, files: Vec::new(), references: None, finds_duplicates, open: None }
    }

    pub fn end_references(&mut self) {
        self.references = Some(self.files.len());
    }

    pub fn distinct(&self) -> u64 {
        self.first_places.iter().map(|table| table.len() as u64).sum()
    }

    pub fn into_forms(self) -> Vec<Fingerprint> {
        self.first_places.into_iter().flat_map(HashMap::into_keys).collect()
    }

    pub fn end_input(&mut self) {
        self.open = None;
    }

    /// Whether a record with this status can be a repeat, or the first of some.
    pub fn counts(&self, status: Status) -> bool {
        self.references.is_none() || status.passes() || status == Status::Missing
    }

    /// Notes a record that counts, and gives the earlier one that it repeats.
    pub fn meet(&mut self, form: Fingerprint, file: &Arc<str>, line: u64) -> Option<Repeat> {
        match self.first_places[usize::from(form.byte())].entry(form) {
            Entry::Occupied(first) => {
                let Place { file, line: [low, high] } = *first.get();
                let status = if (file as usize) < self.references? { Status::Leaked } else { Status::Duplicate };
                Some(Repeat {
                    status,
                    file: self.files[file as usize].clone(),
                    line: u64::from(high) << 32 | u64::from(low),
                })
            }
            Entry::Vacant(_) if self.references.is_some() && !self.finds_duplicates => None,
            Entry::Vacant(first) => {
                let is_known = self.files.last().is_some_and(|last| Arc::ptr_eq(last, file));
                self.files.extend((!is_known).then(|| file.clone()));
                first.insert(Place { file: self.files.len() as u32 - 1, line: [line as u32, (line >> 32) as u32] });
                None
            }
        }
    }

    /// The same for one of a record's rows, which do not repeat each other.
    pub fn meet_row(&mut self, form: Fingerprint, record: RecordId, line: u64) -> Option<Repeat> {
        if self.open.as_ref().is_none_or(|(open, _)| *open != record) {
            let repeat = self.meet(form, &record.0, line);
            self.open = Some((record, repeat));
        }
        self.open.as_ref()?.1.clone()
    }
}
