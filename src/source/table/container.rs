//! Cutting a table into portions, whatever holds it.

use std::sync::{Arc, OnceLock};

use super::delimited::Delimited;
use super::documents::{self, Documents, Value};
use super::json::Json;
use super::parquet::Parquet;
use super::rows::{Contents, Portion};
use super::wanted::Wanted;
use crate::source::{Chunk, Cues, Entry, Fault, InputError, Skipped, Stream};

/// Another container is another case here and in [`Contents`].
pub enum Container {
    Delimited(Stream<Delimited>),
    Json(Stream<Json>),
    Parquet(Parquet),
    /// The values of one of the others wrap the records.
    Nested(Box<Container>, Documents, Skipped),
}

/// A portion, and how many rows it has if they were counted.
pub type Cut = Option<(Portion, u64)>;

fn is_row(fault: Option<&Fault>) -> bool {
    !fault.is_some_and(Fault::is_stray_text)
}

impl Container {
    /// Looks at the first JSON value, which tells whether the file wraps its records. Gives what it has cut for that.
    pub fn of_json(
        mut stream: Stream<Json>,
        wanted: &Wanted,
        cues: &Arc<dyn Cues>,
    ) -> Result<(Container, Vec<(Portion, u64)>), InputError> {
        let mut cut = Vec::new();
        let mut is_wrapped = wanted.records.is_some();
        while !is_wrapped && let Some((text, values, skipped)) = json_values(&mut stream)? {
            let first = values
                .iter()
                .find(|value| value.fault.is_none())
                .map(|value| documents::strict(&text, value.span.clone()));
            if let Some(Ok((text, span))) = &first {
                is_wrapped = wanted
                    .survey(&**cues)
                    .records_in(&text.bytes()[span.clone()])
                    .map_or(true, |path| !path.0.is_empty());
            }
            cut.push((text, values, skipped));
            if first.is_some() || cut.len() > 32 {
                break;
            }
        }
        stream.layout.takes_documents = is_wrapped;
        if !is_wrapped {
            return Ok((Container::Json(stream), cut.into_iter().map(json_portion).collect()));
        }
        let mut documents = Documents::new(wanted.clone(), cues.clone());
        let mut all_skipped = Skipped::default();
        for (text, values, skipped) in cut {
            documents.add(text, values);
            all_skipped.add(skipped);
        }
        Ok((Container::Nested(Box::new(Container::Json(stream)), documents, all_skipped), Vec::new()))
    }

    pub fn parquet(&mut self) -> Option<&mut Parquet> {
        match self {
            Container::Parquet(parquet) => Some(parquet),
            Container::Nested(inner, ..) => inner.parquet(),
            Container::Delimited(_) | Container::Json(_) => None,
        }
    }

    pub fn set_chunk_limit(&mut self, bytes: usize) {
        match self {
            Container::Delimited(Stream { text, .. }) | Container::Json(Stream { text, .. }) => {
                text.set_chunk_limit(bytes)
            }
            Container::Parquet(parquet) => parquet.set_chunk_limit(bytes),
            Container::Nested(inner, ..) => inner.set_chunk_limit(bytes),
        }
    }

    pub fn cut(&mut self, counts_rows: bool) -> Result<Cut, InputError> {
        match self {
            Container::Delimited(stream) => cut_delimited(stream, counts_rows),
            Container::Json(stream) => Ok(json_values(stream)?.map(json_portion)),
            Container::Parquet(parquet) => Ok(parquet.next_slice().map(|slice| {
                let rows = slice.len() as u64;
                (Portion::of_slice(slice), rows)
            })),
            Container::Nested(inner, documents, skipped) => loop {
                let chunk_bytes =
                    if let Container::Json(stream) = &**inner { stream.text.chunk_size() } else { 64 << 10 };
                let records = documents.take(chunk_bytes)?;
                if !records.is_empty() {
                    let rows = records.iter().filter(|record| is_row(record.fault())).count() as u64;
                    return Ok(Some((Portion::of(Contents::Nested(records, std::mem::take(skipped))), rows)));
                }
                let Some((text, values, more_skipped)) = inner.values()? else { return Ok(None) };
                documents.add(text, values);
                skipped.add(more_skipped);
            },
        }
    }

    fn values(&mut self) -> Result<Option<Values>, InputError> {
        match self {
            Container::Json(stream) => json_values(stream),
            Container::Parquet(parquet) => {
                let batch = parquet.next_slice().map(|slice| slice.decode()).transpose()?;
                Ok(batch
                    .map(|batch| batch.into_values())
                    .map(|(text, values)| (Arc::new(text), values, Skipped::default())))
            }
            Container::Delimited(_) | Container::Nested(..) => unreachable!("only JSON and Parquet wrap records"),
        }
    }
}

type Values = (Arc<Chunk>, Vec<Value>, Skipped);

fn json_values(stream: &mut Stream<Json>) -> Result<Option<Values>, InputError> {
    let mut values = Vec::new();
    let chunk = stream.cut(|Entry { line, span, record }| {
        values.push(match record {
            Ok(is_element) => Value { line, span, is_element, fault: None },
            Err(fault) => Value { line, span, is_element: false, fault: Some(fault.into()) },
        });
        true
    })?;
    Ok(chunk.map(|chunk| (Arc::new(chunk), values, std::mem::take(&mut stream.ledger.skipped))))
}

fn json_portion((text, values, skipped): Values) -> (Portion, u64) {
    let rows = values.iter().filter(|value| is_row(value.fault.as_deref())).count() as u64;
    (Portion::of(Contents::Json { text, values, rewritten: OnceLock::new(), skipped }), rows)
}

fn cut_delimited(stream: &mut Stream<Delimited>, counts_rows: bool) -> Result<Cut, InputError> {
    stream.ledger.skipped = Skipped::default();
    let ledger = stream.ledger.clone();
    let Some(len) = stream.text.whole_lines()? else { return Ok(None) };
    let lines = &stream.text.bytes()[..len];
    let needs_a_look = counts_rows || memchr::memchr(b'"', lines).is_some();
    let (regular_len, regular_rows) =
        if needs_a_look { stream.layout.regular_rows(lines, stream.text.line()) } else { (0, 0) };
    let is_regular = regular_len == len;
    let mut rows = 0;
    let text = if is_regular || !needs_a_look {
        rows = regular_rows as u64;
        Some(stream.text.take(len))
    } else {
        stream.cut(|entry| {
            rows += u64::from(is_row(entry.record.as_ref().err()));
            true
        })?
    };
    Ok(text.map(|text| {
        (Portion::of(Contents::Delimited { text, layout: stream.layout.clone(), ledger, is_regular }), rows)
    }))
}
