//! The SOK format, which also covers XSB collections, Boxoban and numeric maps.
//!
//! Order decides: a script belongs to the nearest board above it. All other text is notes.

use super::legend::{BadBoard, BadLevel, Legend};
use super::notes::{self, ScriptTitle};
use super::plain_rows::plain_rows;
use super::record::{FoundLevel, FoundScript, Item, LevelReader};
use super::script::{Actions, BadScript};
use super::sok_line;
use super::sok_piece::{Heading, Piece};
use super::sok_script::{Dialect, Line, Under};
use super::titles::{Setting, Titles};
use crate::layouts::tasks::Notes;
use crate::puzzles::sokoban::verdict::Claims;
use crate::simd::Simd;
use crate::source::{Ahead, Claim, Entry, Fault, InputError, Layout, Stop, Stream, lines};

type Claimed<'a> = Result<Claim<Piece<'a>>, Stop>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    Gap,
    Board,
    Script,
    Text,
    /// A board or a script that goes on past the limit.
    Unfinished(Line),
}

pub struct Sok {
    dialect: Dialect,
    simd: Simd,
    titles: Titles,
    levels: u64,
    previous: Previous,
    has_gap_since_board: bool,
    /// What the last text says of a script under it, and whether that holds across a gap.
    claims: Option<Box<(Claims, bool)>>,
    /// The line on which the script of a title starts, whatever it looks like.
    script_line: u64,
    has_box_order: bool,
}

impl LevelReader for Stream<Sok> {
    fn read(&mut self, take: &mut dyn FnMut(Item) -> bool) -> Result<Option<Notes>, InputError> {
        let legend = self.layout.legend();
        let has_read = Stream::read(
            self,
            #[inline(always)]
            |Entry { line, record, .. }| match record {
                Ok(piece) => piece.hand_to(legend, take),
                Err(fault) => take(Item::Stray(FoundScript::stray(line, fault))),
            },
        )?;
        let remark =
            self.layout.has_box_order.then(|| "boxorder and goalorder are notes: the order is not checked".to_owned());
        Ok(has_read.then(|| Notes { remark, ..std::mem::take(&mut self.ledger.skipped).into() }))
    }
}

impl Layout for Sok {
    type Record<'a> = Piece<'a>;

    #[inline(always)]
    fn claim<'a>(&mut self, ahead: &mut Ahead<'a>) -> Claimed<'a> {
        let start = *ahead;
        if !matches!(self.previous, Previous::Unfinished(_)) && self.pass_plain_rows(ahead) {
            return self.board(start, ahead);
        }
        let raw = ahead.next_line()?.unwrap_or_default();
        let text = lines::trim(raw);
        match self.dialect.classify(raw, false) {
            kind if self.previous == Previous::Unfinished(kind) => return Ok(Claim::Remainder),
            Line::Blank => {
                self.previous = Previous::Gap;
                self.has_gap_since_board = true;
                self.claims.take_if(|claims| !claims.1);
            }
            _ if start.line == self.script_line => {
                let moves = notes::titled_moves(text).filter(|(_, moves)| self.dialect.reads_as_moves(moves));
                return self.script(start.line, moves.map_or(text, |(_, moves)| moves), self.heading(), ahead);
            }
            Line::Row => return self.board(start, ahead),
            Line::Moves
                if self.levels == 0
                    && text.len() < 8
                    && self.previous != Previous::Text
                    && self.is_board_next(*ahead)? =>
            {
                return self.board_under_a_word(start.line, text, ahead);
            }
            Line::Moves => return self.script(start.line, text, self.heading(), ahead),
            Line::Comment => {
                self.previous = if self.previous == Previous::Board { Previous::Text } else { self.previous };
                return Ok(Claim::Comment);
            }
            Line::OpensComment => {
                notes::pass_comment(text, ahead, self.dialect.legend)?;
                self.previous = Previous::Text;
                return Ok(Claim::Comment);
            }
            // A rule under a title is no row.
            Line::LooseRow if text.iter().all(|byte| b"-_ ".contains(byte)) => {}
            Line::LooseRow => {
                let next = ahead.pass_lines_while(|line| self.dialect.classify(line, false) == Line::LooseRow)?;
                if next.is_some_and(|line| self.dialect.classify(line, false) == Line::Row) {
                    return self.board(start, ahead);
                }
            }
            Line::Counts | Line::Text => return self.text(start.line, text, ahead),
        }
        Ok(Claim::Structure)
    }

    fn too_long(piece: Self::Record<'_>) -> Result<Self::Record<'_>, Fault> {
        let item = match piece {
            Piece::Level { lines: [line, first_line], title, .. } => {
                let board = Err(BadLevel::Unreadable(BadBoard::Input(Fault::TooLong)));
                Item::Level(FoundLevel {
                    line,
                    first_line,
                    title: title.into_vec().into(),
                    board,
                    legend: None,
                    kept: Vec::new(),
                    is_attempt: false,
                })
            }
            Piece::Script { line, .. } => Item::Script(FoundScript::stray(line, Fault::TooLong)),
            Piece::Title(_) | Piece::Other(_) => return Err(Fault::TooLong),
        };
        Ok(Piece::Other(item.into()))
    }
}

impl Sok {
    pub fn new(legend: Legend, actions: Actions, simd: Simd) -> Sok {
        Sok {
            dialect: Dialect { legend, actions, has_levels: false },
            simd,
            titles: Titles::default(),
            levels: 0,
            previous: Previous::Gap,
            has_gap_since_board: false,
            claims: Default::default(),
            script_line: 0,
            has_box_order: false,
        }
    }

    pub fn legend(&self) -> Legend {
        self.dialect.legend
    }

    #[inline(always)]
    fn heading<'a>(&self) -> Heading<'a> {
        Heading::Claims(self.claims.as_ref().map(|claims| claims.0.into()))
    }

    #[inline(always)]
    fn pass_plain_rows(&self, ahead: &mut Ahead) -> bool {
        let rows = (self.dialect.legend == Legend::Xsb).then(|| plain_rows(self.simd, ahead.rest())).flatten();
        rows.map(|rows| ahead.pass_lines(rows.len, rows.lines)).is_some()
    }

    fn is_board_next(&self, mut ahead: Ahead) -> Result<bool, Stop> {
        let next = ahead.pass_lines_while(|line| self.dialect.classify(line, false) == Line::Blank)?;
        Ok(next.is_some_and(|line| self.dialect.classify(line, false) == Line::Row))
    }

    /// Above the first board, a word such as `Dull` is its title and not a script.
    fn board_under_a_word<'a>(&mut self, line: u64, word: &'a [u8], ahead: &mut Ahead<'a>) -> Claimed<'a> {
        ahead.pass_lines_while(|line| self.dialect.classify(line, false) == Line::Blank)?;
        self.titles.propose(line, word, false);
        self.board(*ahead, ahead)
    }

    /// Passes the rest of the board that opens at `start`.
    #[inline(always)]
    fn board<'a>(&mut self, start: Ahead<'a>, ahead: &mut Ahead<'a>) -> Claimed<'a> {
        let is_row = |line: &[u8]| matches!(self.dialect.classify(line, true), Line::Row | Line::LooseRow);
        while !ahead.rest().starts_with(b"\n") && ahead.next_line_if(is_row)?.is_some() {
            self.pass_plain_rows(ahead);
        }
        let rows = lines::without_marks(ahead.since(&start));
        self.levels += 1;
        self.dialect.has_levels = true;
        self.previous = if ahead.is_past_limit() { Previous::Unfinished(Line::Row) } else { Previous::Board };
        self.has_gap_since_board = false;
        self.claims = Default::default();
        let (title, first_line) =
            self.titles.board().map_or((Box::default(), start.line), |(title, line)| (title.into(), line));
        Ok(Claim::Record(Piece::Level { lines: [start.line, first_line], title, rows }))
    }

    #[inline(always)]
    fn script<'a>(&mut self, line: u64, first: &'a [u8], title: Heading<'a>, ahead: &mut Ahead<'a>) -> Claimed<'a> {
        let moves =
            if ahead.rest().starts_with(b"\n") { first.into() } else { self.dialect.pass_script(first, ahead)? };
        self.previous = if ahead.is_past_limit() { Previous::Unfinished(Line::Moves) } else { Previous::Script };
        self.claims = Default::default();
        self.titles.script();
        Ok(Claim::Record(Piece::Script { line, title, moves }))
    }

    #[inline(always)]
    fn text<'a>(&mut self, line: u64, text: &'a [u8], ahead: &mut Ahead<'a>) -> Claimed<'a> {
        let is_usual = sok_line::is_usual_title(text);
        let is_moves = |moves: &[u8]| self.dialect.reads_as_moves(moves) || sok_line::resembles_moves(moves);
        if !is_usual && let Some((title, moves)) = notes::titled_moves(text).filter(|(_, moves)| is_moves(moves)) {
            return self.script(line, moves, Heading::Text(title), ahead);
        }
        if let Some(kind) =
            if is_usual { (text[0] == b'S').then_some(ScriptTitle::Bare) } else { notes::script_title(text) }
        {
            let mut after = *ahead;
            if is_usual
                && let Some(moves) = after.next_line_if(|line| self.dialect.classify(line, false) == Line::Moves)?
            {
                *ahead = after;
                return self.script(line + 1, lines::trim(moves), Heading::Text(text), ahead);
            }
            match self.dialect.under(text, kind, *ahead)? {
                Under::Script(number) if self.levels > 0 => self.script_line = number,
                Under::NoScript if self.levels > 0 => {
                    self.previous = Previous::Text;
                    self.titles.script();
                    let script = FoundScript { line, claims: Claims::default(), moves: Err(BadScript::NoMoves) };
                    return Ok(Claim::Record(Piece::Other(Item::Script(script).into())));
                }
                _ => {}
            }
            self.claims = Some((notes::claims(text), true).into());
            self.previous = Previous::Text;
            self.titles.forget_line();
            return Ok(Claim::Structure);
        }
        let touches_a_board = match self.titles.question(text, self.levels) {
            None => false,
            Some(past_its_paragraph) => {
                let is_note = |line: &[u8]| {
                    past_its_paragraph && matches!(self.dialect.classify(line, false), Line::Text | Line::Counts)
                };
                { *ahead }
                    .pass_lines_while(is_note)?
                    .is_some_and(|line| self.dialect.classify(line, false) == Line::Row)
            }
        };
        let setting = Setting {
            levels: self.levels,
            is_under_a_board: self.previous == Previous::Board,
            is_under_text: self.previous == Previous::Text,
            has_gap_since_board: self.has_gap_since_board,
        };
        let title = self.titles.note(line, text, setting, touches_a_board);
        self.previous = Previous::Text;
        self.has_box_order |= lines::after(text, "boxorder").or_else(|| lines::after(text, "goalorder")).is_some();
        if line > self.script_line {
            let claims = if notes::has_known_key(text) { Claims::default() } else { notes::claims(text) };
            let holds = claims.score.is_some() && !text.starts_with(b";") && !text.contains(&b':');
            self.claims = (claims.score.is_some() || claims.is_saved_game).then(|| (claims, holds).into());
        }
        Ok(title.map_or(Claim::Structure, |title| Claim::Record(Piece::Title(title))))
    }
}
