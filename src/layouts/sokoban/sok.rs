//! The SOK format, which also covers XSB collections, Boxoban and numeric maps.
//!
//! Order decides: a script belongs to the nearest board above it. A level is announced at its first script or at the
//! next board, because until then a `Title:` may still come.

use super::legend::Legend;
use super::notes::{self, Joined, ScriptTitle};
use super::record::{FoundLevel, FoundScript, Listener};
use super::script::{Actions, read_script};
use super::sok_line::{self, Kinds};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::lines::{self, TOO_LONG};

#[derive(PartialEq, Eq)]
pub enum Next {
    Line,
    /// The line opens a comment, and is not yet consumed.
    Comment,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Previous {
    #[default]
    Blank,
    Row,
    Moves,
    Text,
}

/// The last line of text since a board or script.
#[derive(Default)]
struct Note {
    text: Vec<u8>,
    /// 0 if there is none.
    line: u64,
    /// It follows a blank line or is the only text here, as a title does.
    stands_alone: bool,
    script_title: Option<ScriptTitle>,
}

/// Where a collection puts its titles. Its first level shows that.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Titles {
    #[default]
    Unknown,
    Above,
    /// `Title:` keys that touch the board below them.
    KeyAbove,
    /// A `; 1` line under the board.
    Below,
}

#[derive(Default)]
pub struct Parser {
    pub legend: Legend,
    actions: Actions,
    previous: Previous,
    titles: Titles,
    levels: u64,
    /// The level that is not yet announced.
    board: Joined,
    first_line: u64,
    title: Vec<u8>,
    has_title_key: bool,
    /// A `Title:` in the paragraph in hand, and its line.
    title_key: Option<(Vec<u8>, u64)>,
    has_blank_since_board: bool,
    has_text_since_board: bool,
    /// A `;` line that is the first text under the first board, and whether it touches that board.
    under_first_board: Option<(Vec<u8>, bool)>,
    note: Note,
    /// Lines that are rows only if a sure row follows.
    loose_rows: Joined,
    script: Joined,
    claims: Claims,
    /// Lines of counts alone, which are part of a script only if moves follow.
    counts: Joined,
    /// Above the first board, a short script with no title may be that board's title instead.
    may_be_title: Option<(Vec<u8>, u64)>,
}

impl Parser {
    pub fn new(legend: Legend, actions: Actions) -> Parser {
        Parser { legend, actions, ..Parser::default() }
    }

    #[inline(always)]
    pub fn line(&mut self, number: u64, line: &[u8], kinds: Kinds, listener: &mut dyn Listener) -> Next {
        if self.legend == Legend::Xsb && sok_line::is_sure_row(line, kinds) {
            self.row(number, line, listener);
        } else if line.is_empty() {
            self.blank(listener);
        } else if self.actions == Actions::Lurd && kinds.are_moves() {
            self.moves(number, lines::trim(line), listener);
        } else if self.actions == Actions::Lurd && self.legend == Legend::Xsb && sok_line::is_usual_title(line) {
            self.text(number, line, listener);
        } else {
            return self.other_line(number, line, kinds, listener);
        }
        Next::Line
    }

    fn other_line(&mut self, number: u64, line: &[u8], kinds: Kinds, listener: &mut dyn Listener) -> Next {
        let (text, is_under_a_row) = (lines::trim(line), self.previous == Previous::Row);
        let legend = self.legend;
        let is_xsb = legend == Legend::Xsb;
        let is_in_script = self.previous == Previous::Moves || self.counts.is_open();
        if let Some(rest) = line.strip_prefix(b"\xef\xbb\xbf") {
            let rest = lines::without_marks(rest);
            return self.line(number, rest, Kinds::of(rest), listener);
        } else if text.starts_with(b"::") {
            self.previous = if is_under_a_row { Previous::Text } else { self.previous };
        } else if text == TOO_LONG {
            if is_under_a_row { self.row(number, text, listener) } else { self.moves(number, text, listener) }
        } else if notes::opens_comment(text) {
            self.end_script(listener);
            (self.previous, self.has_text_since_board) = (Previous::Text, true);
            return Next::Comment;
        } else if if is_xsb { sok_line::is_damaged_row(line, kinds, is_under_a_row) } else { legend.has_row(line) } {
            self.row(number, line, listener);
        } else if self.reads_as_moves(text) {
            self.moves(number, text, listener);
        } else if kinds.are_counts() && (is_in_script || self.expects_script(text)) && self.actions == Actions::Lurd {
            self.counts.add(number, text, None);
        } else if is_xsb && sok_line::may_be_row(line, kinds) {
            self.loose_row(number, line, listener);
        } else if notes::title(text).is_empty() || (!is_xsb && text.iter().all(|byte| b"{}[],; ".contains(byte))) {
            self.blank(listener);
        } else if let Some((title, moves)) =
            notes::titled_moves(text).filter(|(_, it)| self.reads_as_moves(it) || sok_line::resembles_moves(it))
        {
            self.text(number, title, listener);
            self.moves(number, moves, listener);
        } else if (self.expects_script(text) && notes::script_title(text).is_none())
            || (is_in_script && sok_line::resembles_moves(text))
        {
            self.moves(number, text, listener);
        } else {
            self.text(number, text, listener);
        }
        Next::Line
    }

    fn reads_as_moves(&self, text: &[u8]) -> bool {
        match self.actions {
            Actions::Lurd => {
                Kinds::of(text).are_moves() || (!text.starts_with(b";") && sok_line::is_damaged_script(text))
            }
            actions => {
                self.levels > 0
                    && text.iter().any(u8::is_ascii_alphanumeric)
                    && read_script(text, actions, u64::MAX, &mut Default::default()).is_ok()
            }
        }
    }

    /// Whether `text` is the first under a script's title.
    fn expects_script(&self, text: &[u8]) -> bool {
        let is_note = notes::has_known_key(text) || text.starts_with(b";");
        match self.note.script_title.filter(|_| self.note.line > 0 && self.levels > 0 && !is_note) {
            Some(ScriptTitle::Bare) => {
                self.previous == Previous::Text || !text.contains(&b' ') && lines::number(text).is_none()
            }
            Some(ScriptTitle::Worded) => self.previous == Previous::Text && !text.contains(&b' '),
            None => false,
        }
    }

    #[inline(always)]
    fn row(&mut self, number: u64, line: &[u8], listener: &mut dyn Listener) {
        if self.previous != Previous::Row {
            self.start_level(number, listener);
        }
        self.board.add(number, line, Some(b'\n'));
    }

    /// Several rows with their line ends.
    #[inline]
    pub fn rows(&mut self, number: u64, text: &[u8], has_returns: bool, listener: &mut dyn Listener) {
        if has_returns {
            lines::split(text).for_each(|line| self.row(number, lines::trim_end(line), listener));
        } else {
            self.row(number, &text[..text.len() - 1], listener);
        }
    }

    fn loose_row(&mut self, number: u64, line: &[u8], listener: &mut dyn Listener) {
        if self.previous == Previous::Row {
            self.row(number, line, listener);
        } else if self.loose_rows.is_open() || !line.iter().all(|byte| b"-_ ".contains(byte)) {
            self.end_script(listener);
            self.loose_rows.add(number, line, Some(b'\n'));
        }
    }

    fn start_level(&mut self, number: u64, listener: &mut dyn Listener) {
        self.end_script(listener);
        self.place_titles(true);
        let is_key_above = matches!(self.titles, Titles::KeyAbove) && self.has_blank_since_board || self.levels == 0;
        let key_above = self.title_key.take_if(|_| is_key_above);
        if self.levels == 0 && key_above.is_some() {
            self.titles = Titles::KeyAbove;
        }
        self.end_paragraph();
        self.announce(listener);

        self.title.clear();
        self.first_line = if self.loose_rows.is_open() { self.loose_rows.line } else { number };
        let note = &self.note;
        let is_title =
            note.line > 0 && note.stands_alone && note.script_title.is_none() && self.titles != Titles::Below;
        if let Some((title, line)) = key_above.or(self.may_be_title.take()) {
            (self.title, self.first_line) = (title, line);
        } else if is_title && !notes::has_known_key(&note.text) {
            self.title.extend_from_slice(notes::title(&note.text));
            self.first_line = note.line;
        }
        if self.loose_rows.is_open() {
            self.board.add(self.loose_rows.line, self.loose_rows.text(), None);
            self.loose_rows.clear();
        }
        (self.previous, self.levels, self.note.line) = (Previous::Row, self.levels + 1, 0);
        (self.has_title_key, self.has_blank_since_board, self.has_text_since_board) = (false, false, false);
    }

    /// Decides, on the line after it, whether a `;` line under the first board is that board's title.
    fn place_titles(&mut self, is_on_a_board: bool) {
        if let Some((title, is_under_a_board)) = self.under_first_board.take() {
            let is_below = match self.title.first() {
                None => is_under_a_board || !is_on_a_board,
                Some(first) => {
                    is_under_a_board
                        && !is_on_a_board
                        && !first.is_ascii_digit()
                        && title.first().is_some_and(u8::is_ascii_digit)
                }
            };
            self.titles = if is_below { Titles::Below } else { Titles::Above };
            if is_below {
                self.title = title;
            }
        }
    }

    fn blank(&mut self, listener: &mut dyn Listener) {
        self.end_script(listener);
        self.place_titles(false);
        self.end_paragraph();
        self.loose_rows.clear();
        (self.previous, self.has_blank_since_board) = (Previous::Blank, true);
    }

    fn end_paragraph(&mut self) {
        if let Some((title, _)) = self.title_key.take().filter(|_| self.board.is_open() && !self.has_title_key) {
            (self.title, self.has_title_key) = (title, true);
            if self.titles == Titles::KeyAbove {
                self.titles = Titles::Above;
            }
        }
    }

    fn text(&mut self, number: u64, text: &[u8], listener: &mut dyn Listener) {
        self.end_script(listener);
        self.flush_doubtful_title(listener);
        self.place_titles(false);
        self.loose_rows.clear();
        let is_first_under_board = self.board.is_open() && !self.has_text_since_board && text.starts_with(b";");
        match self.titles {
            Titles::Unknown if is_first_under_board && self.levels == 1 => {
                self.under_first_board = Some((notes::title(text).to_vec(), self.previous == Previous::Row));
            }
            Titles::Below if is_first_under_board => self.title = notes::title(text).to_vec(),
            _ => {}
        }
        if let Some(title) = notes::title_key(notes::title(text)) {
            self.title_key.get_or_insert((title.to_vec(), number));
        }
        // A key or a remark between a script's title and its moves leaves that title in force.
        let is_under_a_title =
            self.note.line > 0 && self.note.script_title.is_some() && self.previous == Previous::Text;
        if !(is_under_a_title
            && (notes::has_known_key(text) || text.starts_with(b";"))
            && notes::script_title(text).is_none())
        {
            self.note.stands_alone = self.previous != Previous::Text;
            self.note.text.clear();
            self.note.text.extend_from_slice(text);
            (self.note.line, self.note.script_title) = (number, notes::script_title(text));
        }
        (self.previous, self.has_text_since_board) = (Previous::Text, true);
    }

    #[inline]
    fn moves(&mut self, number: u64, text: &[u8], listener: &mut dyn Listener) {
        if !self.script.is_open() {
            self.flush_doubtful_title(listener);
            self.place_titles(false);
            self.end_paragraph();
            self.loose_rows.clear();
            self.announce(listener);
            let note = &self.note;
            let is_titled = note.line > 0
                && (note.script_title.is_some()
                    || (self.previous == Previous::Text && !notes::has_known_key(&note.text)));
            self.claims = if is_titled { notes::claims(&note.text) } else { Claims::default() };
            if self.levels == 0 && !is_titled && text.len() < 8 {
                self.may_be_title = Some((text.to_vec(), number));
            }
        } else {
            self.may_be_title = None;
        }
        if self.counts.is_open() {
            self.script.add(self.counts.line, self.counts.text(), None);
            self.counts.clear();
        }
        self.script.add(number, text, (self.actions != Actions::Lurd).then_some(b' '));
        (self.previous, self.note.line, self.has_text_since_board) = (Previous::Moves, 0, true);
    }

    #[inline(always)]
    fn end_script(&mut self, listener: &mut dyn Listener) {
        if self.counts.is_open() || self.script.is_open() {
            self.end_open_script(listener);
        }
    }

    fn end_open_script(&mut self, listener: &mut dyn Listener) {
        if self.counts.is_open() {
            let counts = std::mem::take(&mut self.counts);
            // Digits alone at the end of a script are the next title.
            if self.script.is_open() && lines::number(counts.text()).is_some() {
                self.end_script(listener);
                return self.text(counts.line, counts.text(), listener);
            }
            self.moves(counts.line, counts.text(), listener);
        }
        if self.script.is_open() {
            if self.may_be_title.is_none() {
                listener.script(FoundScript { line: self.script.line, claims: self.claims, moves: self.script.text() });
            }
            self.script.clear();
        }
    }

    /// More text has come, so the short script above the first board was not its title.
    fn flush_doubtful_title(&mut self, listener: &mut dyn Listener) {
        if let Some((moves, line)) = self.may_be_title.take() {
            listener.script(FoundScript { line, claims: Claims::default(), moves: &moves });
        }
    }

    fn announce(&mut self, listener: &mut dyn Listener) {
        if self.board.is_open() {
            let (line, first_line, board) = (self.board.line, self.first_line, Ok(self.board.text()));
            listener.level(FoundLevel {
                line,
                first_line,
                title: &self.title,
                board,
                legend: Some(self.legend),
                kept: Vec::new(),
            });
            self.board.clear();
        }
    }

    pub fn end(&mut self, listener: &mut dyn Listener) {
        self.blank(listener);
        self.flush_doubtful_title(listener);
        self.announce(listener);
    }
}
