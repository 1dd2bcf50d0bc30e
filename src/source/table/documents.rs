//! JSON values, from text or from Parquet rows, as the records that they wrap.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::json_text;
use super::nested::{Expansion, Nested};
use super::path::{Path, Step};
use super::wanted::Wanted;
use crate::source::{Chunk, Cues, Fault, InputError, lines};

/// A value of a chunk.
pub struct Value {
    pub line: u64,
    pub span: Range<usize>,
    /// It lies in a list that is read element by element.
    pub is_element: bool,
    pub fault: Option<Box<Fault>>,
}

pub struct Documents {
    wanted: Wanted,
    cues: Arc<dyn Cues>,
    waiting: VecDeque<(Arc<Chunk>, Value)>,
    open: Option<Expansion>,
}

/// A value as strict JSON, where it is or else rewritten.
pub fn strict(text: &Arc<Chunk>, span: Range<usize>) -> Result<(Arc<Chunk>, Range<usize>), Fault> {
    let written = &text.bytes()[span.clone()];
    if json_text::validate(written).is_ok() {
        return Ok((text.clone(), span));
    }
    let rewritten = lines::trim(&json_text::strict(written)).to_vec();
    json_text::validate(&rewritten).map_err(json_text::fault)?;
    let span = 0..rewritten.len();
    Ok((Arc::new(Chunk::of(rewritten)), span))
}

impl Documents {
    pub fn new(wanted: Wanted, cues: Arc<dyn Cues>) -> Documents {
        Documents { wanted, cues, waiting: VecDeque::new(), open: None }
    }

    pub fn add(&mut self, text: Arc<Chunk>, values: impl IntoIterator<Item = Value>) {
        self.waiting.extend(values.into_iter().map(|value| (text.clone(), value)));
    }

    /// The records of about so many bytes, of the values that have been added.
    pub fn take(&mut self, most_bytes: usize) -> Result<Vec<Nested>, InputError> {
        let mut records = Vec::new();
        let mut bytes = 0;
        while bytes < most_bytes {
            if let Some(record) = self.open.as_mut().and_then(Iterator::next) {
                bytes += record.weight();
                records.push(record);
                continue;
            }
            self.open = None;
            let Some((text, value)) = self.waiting.pop_front() else { break };
            match self.expand(&text, &value) {
                Ok(expansion) => self.open = Some(expansion),
                Err(fault @ Fault::Wrapped(_)) if records.is_empty() => return Err(InputError::at(value.line, fault)),
                Err(Fault::Wrapped(_)) => {
                    self.waiting.push_front((text, value));
                    break;
                }
                Err(fault) => records.push(Nested::failure(text, value.line, fault)),
            }
        }
        Ok(records)
    }

    fn expand(&self, text: &Arc<Chunk>, value: &Value) -> Result<Expansion, Fault> {
        value.fault.as_deref().map_or(Ok(()), |fault| Err(fault.clone()))?;
        let (text, span) = strict(text, value.span.clone())?;
        let path = match &self.wanted.records {
            Some(path) => path.clone(),
            None => Arc::<Path>::new(self.wanted.survey(&*self.cues).records_in(&text.bytes()[span.clone()])?),
        };
        let first_step = usize::from(value.is_element && path.0.first() == Some(&Step::Each));
        Ok(Expansion::new(text, span, value.line, path, first_step))
    }
}
