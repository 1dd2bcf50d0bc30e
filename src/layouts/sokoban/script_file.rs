//! A file of scripts with no boards: a script on each line, or for a single level, lines that join.

use std::sync::Arc;

use super::notes::{self, Joined};
use super::script::Actions;
use super::sok_line::{self, Kinds};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::{InputError, Text, lines};

pub struct ScriptFile {
    pub name: Arc<str>,
    text: Text,
    actions: Actions,
    /// How many levels have asked for their line.
    pub levels_served: u64,
    /// Blank lines that were passed and each stand for a level with no script.
    blanks: u64,
    claims: Claims,
    is_after_note: bool,
}

pub struct ReadScript {
    pub moves: Joined,
    pub claims: Claims,
}

/// Whether a trimmed line is plainly not an attempt at a script. Anything less plain takes a level's place.
fn is_note(line: &[u8]) -> bool {
    let is_level_title =
        lines::after(line, "level").is_some_and(|rest| rest.starts_with(b" ") && !rest.contains(&b':'));
    line.starts_with(b";")
        || line.starts_with(b"::")
        || (lines::is_comment(line) && !sok_line::is_sure_row(line, Kinds::of(line)))
        || notes::has_known_key(line)
        || is_level_title
        || notes::script_title(line).is_some_and(|title| title == notes::ScriptTitle::Bare)
}

impl ScriptFile {
    pub fn new(text: Text, name: Arc<str>, actions: Actions) -> ScriptFile {
        ScriptFile { name, text, actions, levels_served: 0, blanks: 0, claims: Claims::default(), is_after_note: false }
    }

    /// The next line, trimmed and not consumed. Comment blocks are passed over.
    fn peek(&mut self) -> Result<Option<Vec<u8>>, InputError> {
        let named = |error: InputError, name: &Arc<str>| error.in_file(name);
        while let Some(range) = self.text.line_at(0).map_err(|error| named(error, &self.name))? {
            let line = lines::trim(&self.text.bytes()[range]);
            if !notes::opens_comment(line) {
                return Ok(Some(line.to_vec()));
            }
            notes::skip_comment(&mut self.text).map_err(|error| named(error, &self.name))?;
        }
        Ok(None)
    }

    fn pass(&mut self) -> Result<(), InputError> {
        self.text.next_line().map(drop)
    }

    fn take_title(&mut self, line: &[u8]) {
        if !notes::has_known_key(line)
            && (notes::script_title(line).is_some()
                || !(line.starts_with(b";") || line.starts_with(b"::") || lines::is_comment(line)))
        {
            self.claims = notes::claims(line);
        }
    }

    fn add(&mut self, line: &[u8], moves: &mut Joined) -> Result<(), InputError> {
        let titled = notes::titled_moves(line).inspect(|(title, _)| self.claims = notes::claims(title));
        moves.add(
            self.text.line(),
            titled.map_or(line, |(_, moves)| moves),
            (self.actions != Actions::Lurd).then_some(b' '),
        );
        self.pass()
    }

    /// The next level's line: `Some(None)` if it is empty, and `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<Option<ReadScript>>, InputError> {
        while let Some(line) = self.peek()? {
            if line.is_empty() {
                // Blank lines next to a title only set it apart.
                self.blanks += u64::from(!self.is_after_note);
            } else if is_note(&line) {
                self.take_title(&line);
                (self.blanks, self.is_after_note) = (0, true);
            } else if self.blanks > 0 {
                self.blanks -= 1;
                return Ok(Some(None));
            } else {
                let mut moves = Joined::default();
                self.add(&line, &mut moves)?;
                self.is_after_note = false;
                return Ok(Some(Some(ReadScript { moves, claims: std::mem::take(&mut self.claims) })));
            }
            self.pass()?;
        }
        Ok(None)
    }

    /// The next script of a single level: all lines up to a title.
    pub fn next_joined(&mut self) -> Result<Option<ReadScript>, InputError> {
        let (mut moves, mut stray) = (Joined::default(), Joined::default());
        while let Some(line) = self.peek()? {
            let kinds = Kinds::of(&line);
            let is_moves = kinds.are_moves()
                || kinds.are_counts()
                || sok_line::is_damaged_script(&line)
                || sok_line::resembles_moves(&line);
            let is_titled = notes::titled_moves(&line).is_some();
            let is_title = is_titled || notes::script_title(&line).is_some();
            if is_title && moves.is_open() {
                break;
            }
            if line.is_empty() {
                self.pass()?;
            } else if !is_titled && (is_title || is_note(&line) || (!is_moves && notes::key_and_value(&line).is_some()))
            {
                if !moves.is_open() {
                    self.take_title(&line);
                }
                self.pass()?;
            } else if is_moves
                || is_titled
                || moves.is_open()
                || stray.is_open()
                || self.actions != Actions::Lurd
                || kinds.has_wall()
            {
                self.add(&line, &mut moves)?;
            } else {
                // One line of other text is the title if moves follow, and else a script that cannot be read.
                self.take_title(&line);
                self.add(&line, &mut stray)?;
            }
        }
        let moves = if moves.is_open() { moves } else { stray };
        Ok(moves.is_open().then(|| ReadScript { moves, claims: std::mem::take(&mut self.claims) }))
    }
}
