//! Starting the reader of a file's layout.

use super::record::{Settings, Task};
use super::{table, text};
use crate::layouts::cutter::Cutter;
use crate::source::{Fault, InputError, Text};

pub fn open(mut text: Text, settings: &Settings) -> Result<Box<dyn Cutter<Task>>, InputError> {
    let mut skipped = Default::default();
    match table::detect(&mut text, settings.format, &mut skipped)? {
        Some(layout) => table::open(text, layout, settings, skipped),
        None if settings.keep.is_empty() => Ok(Box::new(text::BoardText::new(text))),
        None => Err(Fault::NotATable("--keep").into()),
    }
}
