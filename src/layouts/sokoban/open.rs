//! Starting the reader of a file's layout.

use std::sync::Arc;

use super::detect::{self, Found};
use super::legend::Legend;
use super::record::{LevelReader, Task};
use super::settings::Settings;
use super::{slc, sok_reader, table};
use crate::layouts::cutter::Cutter;
use crate::source::{Fault, InputError, Text};

/// A file whose layout is known.
pub struct LevelFile {
    text: Text,
    found: Found,
}

impl LevelFile {
    pub fn open(mut text: Text, settings: &Settings) -> Result<LevelFile, InputError> {
        Ok(LevelFile { found: detect::detect(&mut text, settings)?, text })
    }

    pub fn is_table(&self) -> bool {
        matches!(self.found, Found::Table(_))
    }

    /// Whether levels in XSB can be added to it as text.
    pub fn is_plain_sok(&self) -> bool {
        matches!(self.found, Found::Sok(Legend::Xsb))
    }

    /// Lets the workers read a table's rows, each of which has its script.
    pub fn into_rows(self, name: Arc<str>, settings: &Settings) -> Result<Box<dyn Cutter<Task>>, InputError> {
        let Found::Table(syntax) = self.found else { return Err(Fault::NotATable("a row").into()) };
        Ok(Box::new(table::LevelTable::new(self.text, syntax, settings, true)?.into_cutter(name)))
    }

    pub fn into_reader(self, settings: &Settings) -> Result<Box<dyn LevelReader>, InputError> {
        Ok(match (self.found, settings.table_flag()) {
            (Found::Table(syntax), _) => Box::new(table::LevelTable::new(self.text, syntax, settings, false)?),
            (_, Some(flag)) => return Err(Fault::NotATable(flag).into()),
            (Found::Slc, _) => Box::new(slc::SlcFile::new(self.text, settings.legend)),
            (Found::Sok(legend), _) => Box::new(sok_reader::SokFile::new(self.text, legend, settings.actions)),
        })
    }
}
