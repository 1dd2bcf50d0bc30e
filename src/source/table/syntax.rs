//! The layout of a table that is text, and its rows.

use std::sync::{Arc, OnceLock};

use super::delimited::Delimited;
use super::json::{self, Json, ValueInfo};
use super::pattern::{RowPlan, Usage};
use super::row::Row;
use crate::source::pattern::Draft;
use crate::source::{Ahead, Claim, Entry, InputError, Layout, Stop};
use crate::text::Fault;

#[derive(Clone, PartialEq)]
pub enum Syntax {
    Delimited(Delimited),
    Json(Json),
}

#[derive(Clone)]
pub struct TextTable {
    pub syntax: Syntax,
    /// This is `None` until the columns are chosen, and no pattern is learnt until then.
    pub usage: Option<Arc<Usage>>,
}

impl PartialEq for TextTable {
    fn eq(&self, other: &TextTable) -> bool {
        self.syntax == other.syntax
    }
}

impl Syntax {
    /// Fills a row from its raw text. JSON that is not strict is rewritten into `spare`.
    #[inline]
    pub fn fill<'a>(&self, row: &mut Row<'a>, info: ValueInfo, usage: &Usage, spare: &'a OnceLock<Box<[u8]>>) {
        match self {
            Syntax::Delimited(layout) => layout.fill(row, &usage.read, usage.starts_with_id),
            Syntax::Json(_) => json::fill(row, info.is_strict, spare),
        }
    }
}

impl Layout for TextTable {
    type Record = ValueInfo;
    type Plan = RowPlan;

    #[inline]
    fn claim(&mut self, ahead: &mut Ahead) -> Result<Claim<ValueInfo>, Stop> {
        match &mut self.syntax {
            Syntax::Delimited(layout) => layout.claim(ahead),
            Syntax::Json(layout) => layout.claim(ahead),
        }
    }

    /// A long JSON value is let through, since it may turn out to be a document that wraps records.
    fn damaged(&self, info: ValueInfo, fault: Fault) -> Result<ValueInfo, Fault> {
        if let (Syntax::Json(_), Fault::TooLong) = (&self.syntax, &fault) { Ok(info) } else { Err(fault) }
    }

    fn passed_oversize(&mut self) {
        if let Syntax::Json(layout) = &mut self.syntax {
            layout.passed_oversize();
        }
    }

    fn end(&self, line: u64) -> Result<(), InputError> {
        if let Syntax::Json(layout) = &self.syntax { layout.end(line) } else { Ok(()) }
    }

    fn learn(&self, draft: &mut Draft, entries: &[Entry<ValueInfo>]) -> Option<RowPlan> {
        let ([entry], Some(usage)) = (entries, &self.usage) else { return None };
        let (spare, mut row) = (OnceLock::new(), Row::default());
        row.reset(0, &draft.text()[entry.span.clone()]);
        self.syntax.fill(&mut row, *entry.record.as_ref().ok()?, usage, &spare);
        match &self.syntax {
            Syntax::Delimited(layout) => RowPlan::of_delimited(draft, &row, usage, layout),
            Syntax::Json(layout) => RowPlan::of_json(draft, &row, usage, layout),
        }
    }
}
