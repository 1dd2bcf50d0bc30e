//! The SOK format, which also covers XSB collections, Boxoban and numeric maps.
//!
//! Order decides: a script belongs to the nearest board above it. All other text is notes. A title is claimed together
//! with the board or the script under it, so the reader keeps no text between claims.

use super::dialect::{Dialect, Kind};
use super::notes;
use super::record::{FoundScript, Item, LevelReader};
use super::settings::Settings;
use super::sok_cursor::{Cursor, Line, ScriptLookup};
use super::sok_pattern::SokPlan;
use super::sok_record::{Content, SokRecord};
use super::titles::{Previous, Role, Titles};
use super::written::Written;
use crate::layouts::tasks::Notes;
use crate::source::pattern::Draft;
use crate::source::{Ahead, Claim, Entry, InputError, Layout, Parsed, Piece, Skipped, Stop, Stream};
use crate::text::sokoban::legend::Legend;
use crate::text::sokoban::sok_line;
use crate::text::{Fault, lines};

type Claimed = Result<Claim<SokRecord>, Stop>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sok {
    pub dialect: Dialect,
    titles: Titles,
    previous: Previous,
    has_box_order: bool,
    keeps_text: bool,
}

impl LevelReader for Stream<Sok> {
    fn read(&mut self, take: &mut dyn FnMut(Item) -> bool) -> Result<Option<Notes>, InputError> {
        let (layout, mut comments) = (self.layout, 0);
        let has_read = self.read(|piece, text| layout.hand_over(piece, text, &mut comments, &mut *take))?;
        Ok(has_read.then(|| self.layout.notes(std::mem::take(&mut self.ledger.skipped), comments)))
    }

    fn set_chunk_size(&mut self, bytes: usize) {
        self.text.set_chunk_size(bytes);
    }
}

impl Sok {
    /// Gives `take` the items of some text that was parsed on another thread.
    #[inline]
    pub fn items(
        Parsed { text, pieces, skipped, layout, .. }: Parsed<Sok>,
        mut take: impl FnMut(Item) -> bool,
    ) -> Notes {
        let mut comments = 0;
        pieces.into_iter().for_each(|piece| _ = layout.hand_over(piece, text.bytes(), &mut comments, &mut take));
        layout.notes(skipped, comments)
    }

    #[inline(always)]
    fn hand_over(
        &self,
        piece: Piece<Sok>,
        text: &[u8],
        comments: &mut u64,
        mut take: impl FnMut(Item) -> bool,
    ) -> bool {
        match piece {
            Piece::Run(run) => {
                (0..run.len).fold(true, |_, index| run.pattern.plan.hand_over(run.get(text, index), &mut take))
            }
            Piece::Entry(entry) if self.keeps_text => self.hand_over_with_text(entry, text, comments, &mut take),
            Piece::Entry(Entry { line, record: Err(fault), .. }) => take(Item::Stray(FoundScript::stray(line, fault))),
            Piece::Entry(Entry { line, span, record: Ok(record) }) => {
                *comments += record.comments;
                take(record.item(line, &text[span], self.dialect))
            }
        }
    }

    #[inline(never)]
    fn hand_over_with_text(
        &self,
        Entry { line, span, record }: Entry<SokRecord>,
        text: &[u8],
        comments: &mut u64,
        take: &mut dyn FnMut(Item) -> bool,
    ) -> bool {
        let (text, body_start) = (&text[span], record.as_ref().map_or(0, |record| record.body.start));
        *comments += record.as_ref().map_or(0, |record| record.comments);
        let mut item =
            record.map_or_else(|it| Item::Stray(FoundScript::stray(line, it)), |it| it.item(line, text, self.dialect));
        match &mut item {
            Item::Level(level) => {
                let heading = if level.board.is_ok() { &text[..body_start] } else { text };
                level.written = Some(Written::new(heading, Written::of(text, line).lines));
            }
            Item::Script(script) | Item::Stray(script) => script.written = Some(Written::of(text, line)),
            Item::Title(_) => _ = take(Item::Notes(line, b"".into())),
            Item::Notes(..) => {}
        }
        take(item)
    }

    fn notes(&self, skipped: Skipped, comments: u64) -> Notes {
        let remark =
            self.has_box_order.then(|| "boxorder and goalorder are notes: the order is not checked".to_owned());
        Notes { remark, ..Skipped { lines: skipped.lines + comments, ..skipped }.into() }
    }
}

impl Layout for Sok {
    type Record = SokRecord;
    type Plan = SokPlan;

    fn learn(&self, draft: &mut Draft, entries: &[Entry<SokRecord>]) -> Option<SokPlan> {
        SokPlan::of(draft, entries, self.dialect).filter(|_| !self.keeps_text)
    }

    fn note(&self, text: &[u8]) -> Option<SokRecord> {
        (self.keeps_text && !lines::trim(text).is_empty()).then_some(SokRecord {
            content: Content::Notes,
            title: 0..0,
            body: 0..text.len(),
            body_line: 0,
            comments: 0,
        })
    }

    #[inline]
    fn claim(&mut self, ahead: &mut Ahead) -> Claimed {
        let (mut next, mut cursor) = (*self, Cursor::new(*ahead, self.dialect));
        let claim = next.claim_lines(&mut cursor)?;
        next.has_box_order |= cursor.has_box_order;
        (*self, *ahead) = (next, cursor.ahead);
        Ok(claim)
    }

    /// A board stays a level, so that the title and the scripts under it do not go to the level above.
    fn damaged(&self, record: SokRecord, fault: Fault) -> Result<SokRecord, Fault> {
        let content = match (record.content, fault) {
            (Content::Board, Fault::Nul) => Content::BoardWithNul,
            (Content::Board | Content::BoardWithNul, Fault::TooLong) => Content::OversizeBoard,
            (Content::Script | Content::WrappedScript, Fault::TooLong) => Content::OversizeScript,
            (_, fault) => return Err(fault),
        };
        Ok(SokRecord { content, ..record })
    }
}

impl Sok {
    pub fn new(legend: Legend, &Settings { actions, keeps_text, .. }: &Settings) -> Sok {
        let dialect = Dialect { legend, actions, has_levels: false };
        Sok { dialect, titles: Titles::default(), previous: Previous::Gap, has_box_order: false, keeps_text }
    }

    #[inline(always)]
    fn claim_lines(&mut self, cursor: &mut Cursor) -> Claimed {
        let line = cursor.next_joining_loose_rows()?;
        match line.kind {
            kind if self.previous == Previous::Oversize(kind) => return Ok(Claim::Remainder),
            Kind::Row => return self.board(b"", line, cursor),
            Kind::Moves => return self.moves(line, cursor),
            Kind::Text => return self.text(line, cursor),
            Kind::Blank => self.previous = Previous::Gap,
            Kind::Comment if self.previous != Previous::Board => return Ok(Claim::Comment),
            Kind::Comment | Kind::CommentBlock => {
                self.previous = self.previous.and_note();
                return Ok(Claim::Comment);
            }
            Kind::LooseRow | Kind::End => {}
        }
        Ok(Claim::Structure)
    }

    #[inline(always)]
    fn board(&mut self, title: &[u8], first: Line, cursor: &mut Cursor) -> Claimed {
        cursor.pass_rows()?;
        self.titles.after_board(title, !self.dialect.has_levels);
        self.dialect.has_levels = true;
        self.previous = if cursor.ahead.is_past_limit() { Previous::Oversize(Kind::Row) } else { Previous::Board };
        let mut record = cursor.record(Content::Board, title, lines::without_marks(first.raw), first.number);
        record.body.end = cursor.ahead.passed().len();
        Ok(Claim::Record(record))
    }

    #[inline(always)]
    fn script(&mut self, title: &[u8], first: Line, cursor: &mut Cursor) -> Claimed {
        let mut record = cursor.record(Content::Script, title, first.text, first.number);
        if cursor.pass_more_moves()? {
            (record.content, record.body.end) = (Content::WrappedScript, cursor.ahead.passed().len());
        }
        self.titles.after_script();
        self.previous = if cursor.ahead.is_past_limit() { Previous::Oversize(Kind::Moves) } else { Previous::Script };
        Ok(Claim::Record(record))
    }

    /// Above the first board, a word such as `Dull` is its title and not a script.
    fn moves(&mut self, line: Line, cursor: &mut Cursor) -> Claimed {
        if !self.dialect.has_levels && sok_line::may_be_a_word(line.text) && self.previous != Previous::Note {
            let mut below = *cursor;
            below.ahead.pass_lines_while(|line| self.dialect.classify(line, false) == Kind::Blank)?;
            let next = below.next_line()?;
            if next.kind == Kind::Row {
                *cursor = below;
                return self.board(line.text, next, cursor);
            }
        }
        self.script(b"", line, cursor)
    }

    fn text<'a>(&mut self, line: Line<'a>, cursor: &mut Cursor<'a>) -> Claimed {
        let text = line.text;
        if let Some((title, moves)) = self.dialect.keyed_script(text) {
            return self.script(title, Line { text: moves, ..line }, cursor);
        }
        cursor.note(text);
        let (title_kind, previous) = (notes::script_title(text), self.previous);
        self.previous = previous.and_note();
        let mut below = *cursor;
        let lookup = match title_kind {
            _ if !self.dialect.has_levels => ScriptLookup::NoTitle,
            Some(kind) => below.script_under_title(text, kind)?,
            None => below.script_under_note(text)?,
        };
        match lookup {
            ScriptLookup::Found(first) if below.hides_nothing() => {
                *cursor = below;
                self.script(text, first, cursor)
            }
            ScriptLookup::Missing => {
                self.titles.after_script();
                Ok(Claim::Record(cursor.record(Content::NoMoves, b"", b"", line.number)))
            }
            _ if title_kind.is_some() => Ok(Claim::Structure),
            _ => match self.titles.role(text, previous, cursor)? {
                Role::Above(title, first) => self.board(title, first, cursor),
                Role::Below(title) => Ok(Claim::Record(cursor.record(Content::Title, title, b"", line.number))),
                Role::Note => Ok(Claim::Structure),
            },
        }
    }
}
