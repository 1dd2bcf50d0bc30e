//! The pattern of a SOK file: a board and a script of one line, with numbered titles and notes around them.

use super::dialect::Dialect;
use super::notes;
use super::record::Item;
use super::sok_record::{Content, SokRecord};
use crate::puzzles::sokoban::moves::Move;
use crate::simd::ByteLanes;
use crate::source::Entry;
use crate::source::pattern::{Draft, Match, Plan, Span};
use crate::text::lines;
use crate::text::sokoban::legend::Legend;
use crate::text::sokoban::script::Actions;
use crate::text::sokoban::sok_line;

const MAX_DIGITS: usize = 19;
/// With a longer name, a line such as `Title: name` could read as a script with a typo.
const MAX_NAME: usize = 18;

pub struct SokPlan {
    dialect: Dialect,
    /// The title and the body of the level, and then of the script.
    level: [Span; 2],
    script: [Span; 2],
    /// A title that stands under the board.
    title: Option<Span>,
    /// The number of lines from a level's title to its board, and from its script to the next level's title.
    lines: [u64; 2],
    /// The byte before each LF of a board.
    row_end: u8,
}

/// Whether no numbers can make a line a row, a script or a fence: `Level 12`, `; 12`, `Solution 9/3`, not `Lord 12`.
fn is_note_with_any_numbers(line: &[u8]) -> bool {
    let moves = line.iter().filter(|&&byte| Move::is_letter(byte)).count();
    let letters = line.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    (letters >= 2 * moves || line.starts_with(b"; "))
        && !line.iter().any(|byte| b"#,+|`~".contains(byte))
        && !may_have_script_as_value(line)
}

/// Whether other numbers could make a script of the text after a key: `Room: L 12`, but not `Room: Level 12`.
fn may_have_script_as_value(line: &[u8]) -> bool {
    memchr::memchr2_iter(b':', b'=', line).any(|at| {
        let (key, value) = (lines::trim(&line[..at]), &line[at + 1..]);
        sok_line::has_only_move_letters(value)
            || (value.iter().any(|&byte| Move::is_letter(byte)) && notes::names_script(key))
    })
}

fn open_notes(draft: &mut Draft, notes: &[u8]) -> Option<()> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b" '-".contains(&byte);
    lines::split(notes).map(lines::trim_end).try_for_each(|line| {
        match line.strip_prefix(b"Title: ").or(line.strip_prefix(b"Author: ")).map(lines::trim) {
            Some(name) if name.len() <= MAX_NAME && name.iter().all(|&it| is_in_name(it)) => {
                draft.hole(name, 1..=MAX_NAME, is_in_name).map(drop)
            }
            _ if is_note_with_any_numbers(line) => draft.numbers(line, MAX_DIGITS),
            _ => Some(()),
        }
    })
}

impl SokPlan {
    pub fn of(draft: &mut Draft, entries: &[Entry<SokRecord>], dialect: Dialect) -> Option<SokPlan> {
        let text = draft.text();
        let parts = |entry: &Entry<SokRecord>, content: Content| {
            let record = entry.record.as_ref().ok().filter(|it| it.content == content && it.comments == 0)?;
            Some(([&record.title, &record.body].map(|part| &text[entry.span.clone()][part.clone()]), record.body_line))
        };
        let [first, between @ .., last] = entries else { return None };
        let ((level, board_line), (script, _)) = (parts(first, Content::Board)?, parts(last, Content::Script)?);
        let title = between.first().map(|it| parts(it, Content::Title).ok_or(())).transpose().ok()?;
        let [board, moves] = [draft.range(level[1])?, draft.range(script[1])?];
        let last_line = text[..moves.end].rsplit(|&byte| byte == b'\n').next()?;
        let is_plain = last_line == script[1] || notes::titled_moves(last_line).is_some();
        if (dialect.legend, dialect.actions) != (Legend::Xsb, Actions::Lurd) || !is_plain {
            return None;
        }
        let row_end = if level[1].ends_with(b"\r\n") { b'\r' } else { b'#' };
        open_notes(draft, &text[..board.start])?;
        draft.greedy_hole(&text[board.start..board.end - 1], 2..=usize::MAX, |it| {
            b"#@+$*.-_ \n".contains(&it) || it == row_end
        })?;
        open_notes(draft, &text[board.end..moves.start])?;
        draft.hole(script[1], 1..=usize::MAX, Move::is_letter)?;
        let spans = |[title, body]: [&[u8]; 2]| Some([draft.span(title)?, draft.span(body)?]);
        let lines = [board_line, 1 + lines::split(&text[..first.span.start]).count() as u64];
        let title = title.and_then(|([title, _], _)| draft.span(title));
        Some(SokPlan { dialect, level: spans(level)?, script: spans(script)?, title, lines, row_end })
    }

    #[inline(always)]
    pub fn hand_over(&self, record: Match, mut take: impl FnMut(Item) -> bool) -> bool {
        let item = |content: Content, [title, body]: [Span; 2], line: u64| {
            content.item(lines::trim(record.get(title)), record.get(body), line, self.dialect)
        };
        take(item(Content::Board, self.level, record.line() + self.lines[0]));
        self.title.into_iter().for_each(|title| _ = take(Item::Title(lines::trim(record.get(title)).into())));
        take(item(Content::Script, self.script, record.next_line() - self.lines[1]))
    }
}

impl Plan for SokPlan {
    /// The next line could continue the script.
    const NEEDS_SUCCESSOR: bool = true;

    /// Each row must end in a wall. The first row must be longer than that, since a lone `#` may be an empty comment.
    #[inline(always)]
    fn confirms<L: ByteLanes>(&self, _: L, record: Match) -> bool {
        let board = record.get(self.level[1]);
        let is_open =
            |byte: u8, next: u8| ((next == b'\n') & (byte != self.row_end)) | ((next == b'\r') & (byte != b'#'));
        board[0] >= b' ' && board[1] >= b' ' && !lines::any_pair(board, is_open)
    }
}

#[test]
fn each_rule_accepts_and_refuses() {
    crate::text::check(is_note_with_any_numbers, "Solution 9/3", "Lord 12");
    crate::text::check(is_note_with_any_numbers, "Level 12", "```Level 1234");
    crate::text::check(may_have_script_as_value, "Room: L 12", "Room: Level 12");
}
