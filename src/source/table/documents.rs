//! JSON values, from text or from Parquet rows, as the records that they wrap.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::frame::Frame;
use super::json_text;
use super::nested::{self, Body, Cursor, Nested};
use super::path::{Path, Step};
use super::wanted::Wanted;
use super::wrapped::{self, Survey};
use crate::source::{Chunk, Cues, Fault, InputError, lines};

/// A value of a chunk.
pub struct Value {
    pub line: u64,
    pub span: Range<usize>,
    /// It lies in a list that is read element by element.
    pub is_element: bool,
    pub fault: Option<Box<Fault>>,
}

type Records = Box<dyn Iterator<Item = Nested> + Send>;

pub struct Documents {
    wanted: Wanted,
    cues: Arc<dyn Cues>,
    waiting: VecDeque<(Arc<Chunk>, Value)>,
    open: Option<Result<Records, InputError>>,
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

impl Survey<'_> {
    /// The path of the records in a strict value, which is empty if the value is a record itself.
    pub fn records_in(&self, value: &[u8]) -> Result<Path, Fault> {
        let members = wrapped::members(value);
        Frame::of(self, &members).map_or_else(|| self.path_in(value, &members), |_| Ok(Path(vec![Step::Each])))
    }
}

impl Documents {
    pub fn new(wanted: Wanted, cues: Arc<dyn Cues>) -> Documents {
        Documents { wanted, cues, waiting: VecDeque::new(), open: None }
    }

    pub fn add(&mut self, text: Arc<Chunk>, values: impl IntoIterator<Item = Value>) {
        self.waiting.extend(values.into_iter().map(|value| (text.clone(), value)));
    }

    /// The records of about so many bytes, of the values that have been added. An error follows those before it.
    pub fn take(&mut self, max_bytes: usize) -> Result<Vec<Nested>, InputError> {
        let (mut records, mut bytes) = (Vec::new(), 0);
        while bytes < max_bytes {
            let Ok(next) = self.open.as_mut().map_or(Ok(None), |open| open.as_mut().map(Iterator::next)) else { break };
            if let Some(record) = next {
                bytes += record.weight();
                records.push(record);
            } else {
                self.open = self.waiting.pop_front().map(|(text, value)| self.expand(&text, &value));
                let Some(_) = self.open else { break };
            }
        }
        self.open.take_if(|_| records.is_empty()).transpose().map(|_| records)
    }

    fn expand(&self, text: &Arc<Chunk>, value: &Value) -> Result<Records, InputError> {
        let (text, span) = match value.fault.clone().map_or_else(|| Ok(strict(text, value.span.clone())?), Err) {
            Ok(strict) => strict,
            Err(fault) => {
                let failure = Cursor::new(text.clone(), 0, value.line).record(0, Body::Fault(fault), None);
                return Ok(Box::new(std::iter::once(failure)));
            }
        };
        let (json, cursor) = (&text.bytes()[span.clone()], Cursor::new(text.clone(), span.start, value.line));
        let placed = |error: InputError| InputError { line: Some(value.line), ..error };
        let path = match &self.wanted.records {
            Some(path) => path.clone(),
            None => {
                let (survey, members) = (self.wanted.survey(&*self.cues), wrapped::members(json));
                if let Some(frame) = Frame::of(&survey, &members) {
                    return Ok(Box::new(frame.rows(cursor).map_err(placed)?));
                }
                Arc::new(survey.path_in(json, &members).map_err(|fault| placed(fault.into()))?)
            }
        };
        let steps = usize::from(value.is_element && path.0.first() == Some(&Step::Each));
        Ok(Box::new(nested::records(cursor, span, path, steps)))
    }
}
