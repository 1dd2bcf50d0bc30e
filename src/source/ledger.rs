//! The one place where text is accounted for.
//!
//! A layout only looks ahead and classifies the next lines. The ledger alone advances. It skips nothing that resembles
//! a record unless that is marked as a comment, and it skips a title only if that is plain prose.

use std::sync::Arc;

use super::ahead::{Ahead, Stop};
use super::cues::Cues;
use super::layout::{Claim, Entry, Layout};
use super::titles;
use crate::text::{Fault, lines};

/// The lines that were skipped as comments or prose.
#[derive(Clone, Default)]
pub struct Skipped {
    pub lines: u64,
    pub first_title: Option<String>,
}

impl Skipped {
    pub fn add(&mut self, later: Skipped) {
        self.lines += later.lines;
        self.first_title = self.first_title.take().or(later.first_title);
    }
}

#[derive(Clone)]
pub struct Ledger {
    pub cues: Arc<dyn Cues>,
    /// Whether prose is a failure, rather than a title to skip.
    is_strict: bool,
    /// The number of the line that states how many records follow, or 0 if there is none.
    pub count_line: u64,
    follows_a_failure: bool,
    pub skipped: Skipped,
}

impl Ledger {
    pub fn new(cues: Arc<dyn Cues>, is_strict: bool) -> Ledger {
        Ledger { cues, is_strict, count_line: 0, follows_a_failure: false, skipped: Skipped::default() }
    }

    /// Moves `rest` past the next record or failure, and accounts for all text before it. Returns `None` at the end.
    #[inline(always)]
    pub fn next<L: Layout>(&mut self, layout: &mut L, rest: &mut Ahead) -> Result<Option<Entry<L::Record>>, Stop> {
        while !rest.rest().is_empty() {
            let (start, line) = (rest.at, rest.line);
            rest.start = start;
            let claim =
                if line == self.count_line { rest.next_line().map(|_| Claim::Structure) } else { layout.claim(rest) };
            assert!(rest.at > start || claim.is_err(), "a claim takes some text");
            if matches!((&claim, rest.passed()), (Ok(Claim::Structure), b"\n" | b"\r\n")) {
                continue;
            }
            let claim = claim.map(|claim| match (damage(rest.passed()), claim) {
                (None, claim) => claim,
                (Some(fault), Claim::Record(it)) => {
                    layout.damaged(it, fault).map_or_else(Claim::Failure, Claim::Record)
                }
                (Some(fault), _) => Claim::Failure(fault),
            });
            let record = match claim {
                Ok(Claim::Record(record)) if !rest.is_past_limit() => {
                    self.follows_a_failure = false;
                    return Ok(Some(Entry { line, span: start..rest.at, record: Ok(record) }));
                }
                Ok(Claim::Record(record)) => layout.damaged(record, Fault::TooLong),
                Ok(other) => match self.fault_of(other, rest) {
                    Some(fault) => Err(fault),
                    None => match layout.note(rest.passed()) {
                        Some(note) => return Ok(Some(Entry { line, span: start..rest.at, record: Ok(note) })),
                        None => continue,
                    },
                },
                Err(stop) => {
                    (rest.at, rest.line) = (start, line);
                    return Err(stop);
                }
            };
            self.follows_a_failure = true;
            return Ok(Some(Entry { line, span: start..rest.at, record }));
        }
        rest.need_more().map(|()| None)
    }

    /// The fault of text that is not a record, or `None` if the text may be skipped.
    fn fault_of<Record>(&mut self, claim: Claim<Record>, ahead: &Ahead) -> Option<Fault> {
        let text = lines::trim(ahead.passed());
        let resembling = || {
            lines::split(text)
                .map(lines::trim)
                .find(|line| titles::opens_object(line) || self.cues.resembles_record(line))
        };
        match claim {
            Claim::Remainder if self.follows_a_failure => return None,
            _ if ahead.is_past_limit() => return Some(Fault::TooLong),
            Claim::Failure(fault) => return Some(fault),
            Claim::Comment => {}
            Claim::Structure => return resembling().map(|line| Fault::Misplaced(lines::excerpt(line))),
            _ if lines::is_fence(text) => {}
            _ if resembling().is_some() => return Some(Fault::Misplaced(lines::excerpt(text))),
            _ if !titles::is_prose(text) => return Some(Fault::NotProse(lines::excerpt(text))),
            _ if self.is_strict => return Some(Fault::Prose(lines::excerpt(text))),
            _ => _ = self.skipped.first_title.get_or_insert_with(|| lines::excerpt(text)),
        }
        self.skipped.lines += lines::split(text).count() as u64;
        None
    }
}

/// Finds what no layout allows even in a comment: a NUL, or the line with which git opens a merge conflict.
#[inline(always)]
fn damage(text: &[u8]) -> Option<Fault> {
    memchr::memchr2_iter(0, b'<', text).find_map(|at| match text[..=at] {
        [.., 0] => Some(Fault::Nul),
        [b'<'] | [.., b'\n', b'<'] if text[at..].starts_with(b"<<<<<<< ") => Some(Fault::Conflict),
        _ => None,
    })
}
