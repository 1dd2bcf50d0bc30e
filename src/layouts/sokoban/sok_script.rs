//! What each line of a SOK file is, and which lines make a script.

use std::borrow::Cow;

use super::legend::Legend;
use super::notes::{self, ScriptTitle};
use super::script::{Actions, is_all_moves};
use super::sok_line::{self, Kinds};
use crate::source::{Ahead, Stop, lines};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Blank,
    Comment,
    OpensComment,
    Row,
    /// A row only if it touches one.
    LooseRow,
    Moves,
    /// Counts and brackets alone, which are part of a script only if one is around them.
    Counts,
    Text,
}

#[derive(Clone, Copy)]
pub struct Dialect {
    pub legend: Legend,
    pub actions: Actions,
    /// A level has come, so that moves other than letters can be told from notes.
    pub has_levels: bool,
}

/// What stands under a script's title.
pub enum Under {
    /// The script, which starts on this line.
    Script(u64),
    NoScript,
    /// The title was a note after all.
    Notes,
}

impl Dialect {
    #[inline(always)]
    pub fn classify(&self, raw: &[u8], is_under_a_row: bool) -> Line {
        let line = lines::trim_end(raw);
        let kinds = Kinds::of(line);
        match line {
            [] => Line::Blank,
            _ if self.legend == Legend::Xsb && sok_line::is_sure_row(line, kinds) => Line::Row,
            _ if self.actions == Actions::Lurd && kinds.are_moves() => Line::Moves,
            _ if self.actions == Actions::Lurd && self.legend == Legend::Xsb && sok_line::is_usual_title(line) => {
                Line::Text
            }
            _ => self.classify_other(line, kinds, is_under_a_row),
        }
    }

    #[inline(never)]
    fn classify_other(&self, line: &[u8], kinds: Kinds, is_under_a_row: bool) -> Line {
        let plain = lines::with_plain_spaces(lines::without_marks(line));
        if *plain != *line {
            return self.classify(&plain, is_under_a_row);
        }
        let text = lines::trim(line);
        let is_xsb = self.legend == Legend::Xsb;
        let is_row =
            if is_xsb { sok_line::is_damaged_row(line, kinds, is_under_a_row) } else { self.legend.is_row(line) };
        match text {
            _ if text.starts_with(b"::") || lines::is_fence(text) => Line::Comment,
            _ if notes::opens_comment(text) => Line::OpensComment,
            _ if is_row => Line::Row,
            _ if self.reads_as_moves(text) => Line::Moves,
            _ if is_xsb && sok_line::may_be_row(line, kinds) => Line::LooseRow,
            _ if notes::title(text).is_empty() || (!is_xsb && text.iter().all(|byte| b"{}[],; ".contains(byte))) => {
                Line::Blank
            }
            _ if kinds.are_counts() && self.actions == Actions::Lurd => Line::Counts,
            _ => Line::Text,
        }
    }

    pub fn reads_as_moves(&self, text: &[u8]) -> bool {
        match self.actions {
            Actions::Lurd => {
                Kinds::of(text).are_moves() || (!text.starts_with(b";") && sok_line::is_damaged_script(text))
            }
            actions => self.has_levels && is_all_moves(text, actions),
        }
    }

    /// Passes the lines that continue a script, and joins them to its `first`.
    #[inline]
    pub fn pass_script<'a>(&self, first: &'a [u8], ahead: &mut Ahead<'a>) -> Result<Cow<'a, [u8]>, Stop> {
        let mut moves = Cow::Borrowed(first);
        let mut sure_len = first.len();
        let mut next = *ahead;
        while let Some(line) = next.next_line()?.map(lines::trim).filter(|line| !line.is_empty()) {
            let is_counts = self.actions == Actions::Lurd && Kinds::of(line).are_counts();
            match self.classify(line, false) {
                Line::Comment if line.starts_with(b"::") => continue,
                Line::Moves => {}
                Line::Text if sok_line::resembles_moves(line) && notes::script_title(line).is_none() => {}
                _ if is_counts => {}
                _ => break,
            }
            moves.to_mut().extend((self.actions != Actions::Lurd).then_some(b' ').iter().chain(line));
            // Digits alone at the end of a script are the next title.
            if lines::number(line).is_none() || !is_counts {
                sure_len = moves.len();
                *ahead = next;
            }
        }
        if let Cow::Owned(moves) = &mut moves {
            moves.truncate(sure_len);
        }
        Ok(moves)
    }

    /// Keys and remarks may stand between a title and its moves. Other text directly under it is a script with a typo.
    #[inline]
    pub fn under(&self, title: &[u8], kind: ScriptTitle, mut ahead: Ahead) -> Result<Under, Stop> {
        let mut has_gap = false;
        let mut first_key = None;
        loop {
            let number = ahead.line;
            let Some(raw) = ahead.next_line()? else { break };
            let text = lines::trim(raw);
            let is_word = !text.contains(&b' ');
            match self.classify(raw, false) {
                Line::Moves => return Ok(Under::Script(number)),
                Line::Blank => has_gap = true,
                Line::Comment => {}
                Line::OpensComment => notes::pass_comment(text, &mut ahead, self.legend)?,
                Line::Row => break,
                _ if notes::script_title(text).is_some() => break,
                _ if notes::has_known_key(text) || text.starts_with(b";") => {}
                _ if notes::titled_moves(text).is_some_and(|(_, moves)| self.reads_as_moves(moves)) => {
                    return Ok(Under::Script(number));
                }
                _ if !has_gap && notes::key_and_value(text).is_some() => _ = first_key.get_or_insert(number),
                _ if !has_gap && (kind != ScriptTitle::Sentence || is_word) => {
                    return Ok(Under::Script(first_key.unwrap_or(number)));
                }
                _ if kind == ScriptTitle::Bare
                    && is_word
                    && lines::number(text).is_none()
                    && self.is_note_end(ahead)? =>
                {
                    return Ok(Under::Script(number));
                }
                _ => break,
            }
        }
        Ok(match first_key {
            Some(number) if kind != ScriptTitle::Sentence => Under::Script(number),
            _ if notes::promises_moves(title, kind) => Under::NoScript,
            _ => Under::Notes,
        })
    }

    /// Whether no board follows at once, whose title the line before would be.
    fn is_note_end(&self, ahead: Ahead) -> Result<bool, Stop> {
        Ok(ahead.peek_line()?.is_none_or(|line| self.classify(line, false) != Line::Row))
    }
}
