//! The pattern of a table's rows. Keys and punctuation are fixed, a grid is cells, and every other value is a hole.

use super::columns::{Column, Header};
use super::delimited::{Delimited, is_in_plain_id, is_plain_id};
use super::json::Json;
use super::row::{Cell, Row};
use super::{json_text, names};
use crate::simd::ByteLanes;
use crate::source::MAX_ID;
use crate::source::pattern::{Draft, Match, Plan, Span};
use crate::text::lines;

/// Opens the cells of a row's grids.
pub type OpenGrids = Box<dyn Fn(&Row, &mut Draft) -> Option<()> + Send + Sync>;

/// How a command uses a table's columns.
#[derive(Default)]
pub struct Usage {
    pub header: Header,
    /// The indices of the columns that are read, the record's first.
    pub read: Vec<usize>,
    /// Whether the first column is named for ids and is not read, so that no other record belongs there.
    pub starts_with_id: bool,
    /// Set if other fields are searched for answers: the chosen columns, and the minimum length of an unnamed answer.
    pub answer_search: Option<(Vec<Column>, usize)>,
    pub open_grids: Option<OpenGrids>,
}

/// A condition on a part of a match, beyond the bytes that its holes allow.
enum Check {
    StartsRow(Delimited),
    HoldsNoLostLine(Delimited),
    /// A top-level array must be one record, and not a list of them.
    IsNoList(Json),
    IsJson,
    IsString,
}

#[derive(Default)]
pub struct RowPlan {
    keys: Vec<String>,
    pub cells: Vec<Span>,
    raw: Option<Span>,
    is_json: bool,
    checks: Vec<(Span, Check)>,
    /// Whether some field that is not chosen has an answer's name, or is long enough for a grid.
    pub may_hide_answers: bool,
}

/// Whether text is a number as programs usually write it, such as `17` or `3.5`, but not `017` or `3.`.
#[inline(always)]
fn is_plain_number(text: &[u8]) -> bool {
    let (whole, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    matches!(whole, [_] | [b'1'..=b'9', ..])
        && rest
            .split_first()
            .is_none_or(|(&point, it)| point == b'.' && !it.is_empty() && it.iter().all(u8::is_ascii_digit))
}

/// Whether a string is ASCII and has no escape but `\n`, such as `"#\n#"`, but not `"\t"`.
#[inline(always)]
fn is_plain_string(text: &[u8]) -> bool {
    !lines::any_pair(text, |byte, next| (byte >= 0x80) | ((byte == b'\\') & (next != b'n')))
}

#[inline(never)]
fn is_json(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok() && json_text::validate(text).is_ok()
}

impl Plan for RowPlan {
    #[inline(always)]
    fn confirms<L: ByteLanes>(&self, _: L, record: Match) -> bool {
        for (span, check) in &self.checks {
            let text = record.get(*span);
            let holds = match check {
                Check::StartsRow(layout) => layout.plainly_starts_row(text),
                Check::HoldsNoLostLine(layout) => !layout.holds_lost_line(text),
                Check::IsNoList(layout) => !layout.is_list(text),
                Check::IsJson => is_plain_number(text) || matches!(text, b"null" | b"true" | b"false") || is_json(text),
                Check::IsString => is_plain_string(text) || is_json(text),
            };
            if !holds {
                return false;
            }
        }
        true
    }
}

/// A plan that is being made from a sample row.
struct Planner<'p, 'd> {
    plan: RowPlan,
    draft: &'p mut Draft<'d>,
    chosen: Vec<&'p [u8]>,
    /// The maximum length of a value that is too short to hide a grid.
    harmless_len: usize,
}

impl<'p, 'd> Planner<'p, 'd> {
    fn new(draft: &'p mut Draft<'d>, row: &'p Row, usage: &Usage) -> Option<Self> {
        if row.fault.is_some() {
            return None;
        }
        // A sample whose grids are damaged would give a slow pattern for the valid ones.
        usage.open_grids.as_ref().map_or(Some(()), |open| open(row, draft))?;
        let (chosen, min_len) = usage.answer_search.as_ref().map_or((&[][..], usize::MAX), |(it, len)| (it, *len));
        let chosen = chosen.iter().filter_map(|column| row.cell_at(column)).map(Cell::written).collect();
        Some(Planner { plan: RowPlan::default(), draft, chosen, harmless_len: min_len - 1 })
    }

    fn is_chosen(&self, value: &[u8]) -> bool {
        self.chosen.iter().any(|&chosen| std::ptr::eq(chosen, value))
    }

    /// Opens the inside of a value. Unless the value is chosen, the hole is kept too short for a grid if it can be.
    fn hole(&mut self, value: &[u8], inside: &[u8], is_chosen: bool, may_hold: impl Fn(u8) -> bool) -> Option<()> {
        let is_limited = !is_chosen && value.len() <= self.harmless_len;
        self.plan.may_hide_answers |= (!is_chosen && !is_limited) || inside.contains(&b'{');
        let max = if is_limited { self.harmless_len - (value.len() - inside.len()) } else { usize::MAX };
        self.draft.hole(inside, 0..=max, |byte| may_hold(byte) && (byte != b'{' || inside.contains(&byte))).map(drop)
    }

    fn check(&mut self, part: &[u8], check: Check) -> Option<()> {
        self.plan.checks.push((self.draft.span(part)?, check));
        Some(())
    }

    fn open_json(&mut self, name: &str, value: &[u8], is_chosen: bool) -> Option<()> {
        let is_chosen = is_chosen || self.is_chosen(value);
        self.plan.may_hide_answers |= !is_chosen && names::is_any_answer(name);
        // Braces would mislead the search for the end of an object on its line.
        let is_text = |byte: u8| byte >= b' ' && !b"{}".contains(&byte);
        let is_flat = |inside: &[u8]| !inside.iter().any(|byte| b"[{\n".contains(byte));
        match value {
            [b'[', inside @ .., _] | [b'"', inside @ .., _] if self.draft.has_cells(value) && is_flat(inside) => {
                Some(())
            }
            [b'"', ..] if self.draft.has_cells(value) => Some(()),
            [b'"', inside @ .., _] if inside.is_ascii() && !inside.contains(&b'\\') => {
                self.hole(value, inside, is_chosen, |byte| is_text(byte) && byte.is_ascii() && byte != b'\\')
            }
            [b'"', inside @ .., _] => {
                self.hole(value, inside, is_chosen, is_text).and(self.check(value, Check::IsString))
            }
            [b'[', inside @ .., _] if is_flat(inside) => {
                self.hole(value, inside, is_chosen, |byte| is_text(byte) && byte != b'[')?;
                self.check(value, Check::IsJson)
            }
            [opening @ (b'[' | b'{'), ..] => {
                // Short rows could add up to a grid, and a chat that is the puzzle may end in a reply.
                self.plan.may_hide_answers |= !is_chosen && *opening == b'[';
                self.plan.may_hide_answers |= json_text::children(value).any(|(key, _)| *key == *b"role");
                json_text::children(value).try_for_each(|(key, child)| {
                    let key = str::from_utf8(&key).ok().filter(|key| key.bytes().all(is_text))?;
                    self.open_json(key, child, is_chosen)
                })
            }
            _ if self.draft.has_cells(value) => Some(()),
            _ => {
                // A string may stand where the sample has `null`.
                let may_hold = |byte: u8| {
                    byte.is_ascii_alphanumeric()
                        || b"+-.".contains(&byte)
                        || (value == b"null" && b"\" _/:".contains(&byte))
                };
                self.hole(value, value, is_chosen, may_hold)?;
                self.check(value, Check::IsJson)
            }
        }
    }

    fn finish(self, row: &Row, is_json: bool) -> Option<RowPlan> {
        let cells = row.cells.iter().map(|cell| self.draft.span(cell.written())).collect::<Option<_>>()?;
        let keys = row.keys.iter().map(|key| key.to_string()).collect();
        Some(RowPlan { keys, cells, raw: Some(self.draft.span(row.raw)?), is_json, ..self.plan })
    }
}

impl RowPlan {
    pub(super) fn of_delimited(draft: &mut Draft, row: &Row, usage: &Usage, layout: &Delimited) -> Option<RowPlan> {
        let mut planner = Planner::new(draft, row, usage).filter(|_| layout.separator != b' ')?;
        // Fields beyond the header's stay as empty as the sample's.
        for (index, cell) in row.cells.iter().enumerate().take(layout.width.unwrap_or(usize::MAX)) {
            let field = cell.written();
            let (is_chosen, is_id) = (planner.is_chosen(field), index == 0 && usage.starts_with_id);
            planner.plan.may_hide_answers |= !is_chosen && names::is_any_answer(row.name(index, &usage.header));
            // In an unread field, a line end may mean a stray quote. In any field, a line `<<<` may mean a conflict.
            let has_lines = field.contains(&b'\n') && usage.read.contains(&index);
            match &field[field.iter().take_while(|&&byte| byte == b' ').count()..] {
                _ if planner.draft.has_cells(field) => {}
                [b'"', inside @ .., b'"'] => {
                    planner.hole(field, inside, is_chosen, |byte| byte != if has_lines { b'<' } else { b'\n' })?
                }
                _ if is_id && is_plain_id(field) && !field.is_empty() => {
                    let max_len = MAX_ID.min(planner.harmless_len.max(field.len()));
                    planner.plan.may_hide_answers |= field.len() > planner.harmless_len;
                    planner.draft.hole(field, 0..=max_len, is_in_plain_id)?;
                }
                _ => {
                    planner.hole(field, field, is_chosen, |it| !b"\"\r\n".contains(&it) && it != layout.separator)?;
                    if is_id {
                        planner.check(field, Check::HoldsNoLostLine(layout.clone()))?;
                    }
                }
            }
        }
        if !planner.draft.has_cells(row.cells.first()?.written()) {
            planner.check(row.raw, Check::StartsRow(layout.clone()))?;
        }
        planner.finish(row, false)
    }

    pub(super) fn of_json(draft: &mut Draft, row: &Row, usage: &Usage, layout: &Json) -> Option<RowPlan> {
        let mut planner = Planner::new(draft, row, usage)?;
        let is_in_list = |byte: u8| byte.is_ascii_digit() || b", ".contains(&byte);
        match row.raw {
            // A list of only numbers ends at its bracket, and the puzzle's reader checks it even if it is not JSON.
            [b'[', inside @ .., _] if inside.iter().all(|&it| is_in_list(it)) && !planner.draft.has_cells(inside) => {
                planner.hole(row.raw, inside, true, is_in_list)?
            }
            value @ [b'[' | b'{' | b'"', ..] => planner.open_json("", value, row.is_bare_value)?,
            number => planner.hole(number, number, true, |byte| byte.is_ascii_digit())?,
        }
        // If cells are single digits, their values cannot change whether the array is one record.
        if row.raw.starts_with(b"[") && !(1..16).contains(&planner.draft.symbols.len()) {
            planner.check(row.raw, Check::IsNoList(layout.clone()))?;
        }
        planner.finish(row, true)
    }

    /// The row of one match. All other matches have the same keys.
    pub fn row<'a>(&'a self, record: Match<'a>) -> Row<'a> {
        let mut row = Row::default();
        self.prepare(&mut row);
        self.fill(record, &mut row);
        row
    }

    /// Makes `row` ready for the matches of this plan.
    pub(super) fn prepare<'a>(&'a self, row: &mut Row<'a>) {
        row.reset(0, &[]);
        row.keys.extend(self.keys.iter().map(|key| key.as_str().into()));
        row.cells.resize(self.cells.len(), Cell::Text(&[]));
        row.is_bare_value = self.is_json && self.keys.len() != self.cells.len();
    }

    #[inline(always)]
    pub(super) fn fill<'a>(&self, record: Match<'a>, row: &mut Row<'a>) {
        row.line = record.line();
        row.raw = self.raw.map_or(&[], |raw| record.get(raw));
        for (cell, &span) in row.cells.iter_mut().zip(&self.cells) {
            *cell = self.cell(record, span);
        }
    }

    #[inline(always)]
    pub fn cell<'a>(&self, record: Match<'a>, span: Span) -> Cell<'a> {
        if self.is_json { Cell::Json(record.get(span)) } else { Cell::Delimited(record.get(span)) }
    }
}

#[test]
fn each_rule_accepts_and_refuses() {
    use crate::text::check;
    check(is_plain_number, "3.5", "017");
    check(is_plain_string, r##""#\n#""##, r#""\t""#);
}
