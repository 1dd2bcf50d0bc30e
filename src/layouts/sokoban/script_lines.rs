//! The lines of a file of scripts with no boards: a script on each line, or lines that join.

use super::legend::Legend;
use super::notes::{self, ScriptTitle};
use super::record::FoundScript;
use super::script::{Actions, BadScript};
use super::sok_line::{self, Kinds};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::{Ahead, Claim, Layout, Stop, lines};

/// A line of a script.
pub struct Piece<'a> {
    /// The level that it is for, from 1, or as its heading numbers it.
    pub level: u64,
    pub continues: bool,
    pub script: FoundScript<'a>,
}

#[derive(Clone, Copy, Default)]
pub struct ScriptLines {
    pub actions: Actions,
    /// The file is for one level, so that lines join and take no places.
    pub is_for_one_level: bool,
    /// A heading such as `Level 2` has come. From there on, lines join.
    pub is_headed: bool,
    level: u64,
    /// Blank lines that each stand for a level with no script, if a script follows them.
    blanks: u64,
    claims: Claims,
    is_after_note: bool,
    is_in_script: bool,
}

/// The number of a heading such as `Level 2`, `Level 2 (Hall)` or `Level 2: dRR`, and what follows its colon.
pub fn heading(line: &[u8]) -> Option<(u64, &[u8])> {
    let rest = lines::after(line, "level ")?;
    let rest = lines::trim(rest.strip_prefix(b"#").unwrap_or(rest));
    let (number, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let is_span = matches!(lines::trim(rest), [b'-' | b'.', b'0'..=b'9', ..] | [b't', b'o', b' ', b'0'..=b'9', ..]);
    Some((lines::number(number).filter(|_| !is_span)?, rest.strip_prefix(b":").map_or(&[], lines::trim)))
}

fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b";")
        || line.starts_with(b"::")
        || (lines::is_comment(line) && !sok_line::is_sure_row(line, Kinds::of(line)))
}

fn is_moves(line: &[u8]) -> bool {
    Kinds::of(line).are_moves() || sok_line::is_damaged_script(line) || sok_line::resembles_moves(line)
}

fn has_a_heading(mut ahead: Ahead) -> Result<bool, Stop> {
    Ok(ahead.pass_lines_while(|line| heading(lines::trim(line)).is_none())?.is_some())
}

impl ScriptLines {
    fn joins(&self) -> bool {
        self.is_for_one_level || self.is_headed
    }

    /// Whether a trimmed line is plainly not an attempt at a script. Anything less plain takes a level's place.
    fn is_note(&self, line: &[u8]) -> bool {
        let is_level_title = lines::after(line, "level ").is_some_and(|rest| !rest.contains(&b':'));
        let is_key = self.joins()
            && !is_moves(line)
            && notes::key_and_value(line).is_some_and(|(_, value)| !sok_line::is_damaged_script(value))
            && self.titled(line).is_none();
        notes::has_known_key(line) || is_level_title || is_key
    }

    /// The title and the moves of `Solution: dRR`. Where lines join, `Moves: 2` is a note.
    fn titled<'a>(&self, line: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let is_count = |title: &[u8], moves: &[u8]| {
            self.joins()
                && notes::script_title(title).is_none()
                && !is_moves(moves)
                && (self.actions == Actions::Lurd || self.is_in_script)
        };
        notes::titled_moves(line).filter(|(title, moves)| !is_count(title, moves))
    }

    /// The next line that is not blank, a comment or a note.
    fn next_text<'a>(&self, mut ahead: Ahead<'a>) -> Result<Option<&'a [u8]>, Stop> {
        while let Some(line) = ahead.next_line()?.map(lines::trim) {
            match line {
                _ if notes::opens_comment(line) => notes::pass_comment(line, &mut ahead, Legend::Xsb)?,
                _ if heading(line).is_none() && (line.is_empty() || is_comment(line) || self.is_note(line)) => {}
                _ => return Ok(Some(line)),
            }
        }
        Ok(None)
    }

    fn piece<'a>(&mut self, line: u64, moves: Result<&'a [u8], BadScript>) -> Claim<Piece<'a>> {
        let continues = self.is_in_script;
        if !self.joins() {
            self.level += 1 + std::mem::take(&mut self.blanks);
        }
        self.is_in_script = self.joins() && moves.is_ok();
        self.is_after_note = false;
        let script = FoundScript { line, claims: std::mem::take(&mut self.claims), moves: moves.map(Into::into) };
        Claim::Record(Piece { level: self.level, continues, script })
    }

    fn claim_once<'a>(&mut self, ahead: &mut Ahead<'a>) -> Result<Claim<Piece<'a>>, Stop> {
        let number = ahead.line;
        let line = lines::trim(ahead.next_line()?.unwrap_or_default());
        let title = notes::script_title(line).filter(|&kind| kind == ScriptTitle::Bare || self.joins());
        if line.is_empty() {
            // Blank lines next to a title only set it apart.
            self.blanks += u64::from(!self.is_after_note);
            return Ok(Claim::Structure);
        } else if Kinds::of(line).are_moves() {
            return Ok(self.piece(number, Ok(line)));
        } else if notes::opens_comment(line) {
            return notes::pass_comment(line, ahead, Legend::Xsb).map(|()| Claim::Comment);
        } else if let Some((level, moves)) = heading(line)
            // A lone `Level 1` is a title above scripts that are paired by position.
            && (level != 1 || self.joins() || is_moves(moves) || has_a_heading(*ahead)?)
        {
            *self = ScriptLines { level, is_headed: true, is_in_script: false, claims: notes::claims(line), ..*self };
            if is_moves(moves) {
                return Ok(self.piece(number, Ok(moves)));
            }
        } else if let Some((title, moves)) = self.titled(line) {
            self.is_in_script = false;
            self.claims = notes::claims(title);
            return Ok(self.piece(number, Ok(moves)));
        } else if let Some(kind) = title {
            self.is_in_script = false;
            let is_title = |next: &[u8]| {
                heading(next).is_some() || (notes::script_title(next).is_some() && !next.starts_with(b";"))
            };
            if notes::promises_moves(line, kind) && self.next_text(*ahead)?.is_none_or(is_title) {
                return Ok(self.piece(number, Err(BadScript::NoMoves)));
            }
            self.claims = notes::claims(line);
        } else if !is_comment(line) && !self.is_note(line) {
            // One line of other text is the title if moves follow, and else a script that cannot be read.
            let may_be_title = self.joins() && !self.is_in_script && self.actions == Actions::Lurd;
            let is_other = !is_moves(line) && !Kinds::of(line).are_counts() && !Kinds::of(line).has_wall();
            if !(may_be_title
                && is_other
                && self.next_text(*ahead)?.is_some_and(|it| is_moves(it) || notes::script_title(it).is_some()))
            {
                return Ok(self.piece(number, Ok(line)));
            }
            self.claims = notes::claims(line);
        }
        self.blanks = 0;
        self.is_after_note = true;
        Ok(if is_comment(line) { Claim::Comment } else { Claim::Structure })
    }
}

impl Layout for ScriptLines {
    type Record<'a> = Piece<'a>;

    fn claim<'a>(&mut self, ahead: &mut Ahead<'a>) -> Result<Claim<Piece<'a>>, Stop> {
        let mut next = *self;
        next.claim_once(ahead).inspect(|_| *self = next)
    }
}
