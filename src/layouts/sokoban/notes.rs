//! The text around boards and scripts: keys, comment blocks, and what a script's title claims.

use crate::puzzles::sokoban::replay::Metrics;
use crate::puzzles::sokoban::verdict::{Claims, Score};
use crate::source::{Ahead, Stop};
use crate::text::lines;
use crate::text::sokoban::legend::Legend;

/// Keys that Sokoban programs write. A line with one is never a title.
const KEYS: &str = "author title date time solver optimizer optimality comment collection copyright email e-mail website \
    boxorder goalorder difficulty";
/// The keys under which other programs write a script.
const SCRIPT_KEYS: &str = "moves move path lurd steps actions answer route plan sol solution solutions script sequence \
    directions attempt replay";

fn is_among(word: &[u8], words: &str) -> bool {
    words.split(' ').any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
}

/// The key and the value of a trimmed `Key: value` line.
pub fn key_and_value(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    Some((lines::trim_end(&line[..colon]), lines::trim(&line[colon + 1..]))).filter(|(key, _)| !key.is_empty())
}

pub fn has_known_key(line: &[u8]) -> bool {
    let first_word = key_and_value(line).and_then(|(key, _)| key.split(|byte| b" '".contains(byte)).next());
    first_word.is_some_and(|word| is_among(word, KEYS))
}

/// Whether a key names a script: `Best path` and `Solution 2 by Bob` do, but `Solution by` names a person.
pub fn names_script(key: &[u8]) -> bool {
    let last_word = key.rsplit(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    is_among(last_word, SCRIPT_KEYS)
        || (script_title(key).is_some() && !is_among(last_word, "by name") && !is_among(last_word, KEYS))
}

pub fn title_key(line: &[u8]) -> Option<&[u8]> {
    lines::trim(lines::after(line, "title")?).strip_prefix(b":").map(lines::trim)
}

/// A trimmed title line without its leading `;`.
#[inline]
pub fn title(mut line: &[u8]) -> &[u8] {
    while let [b';' | b' ' | b'\t', rest @ ..] = line {
        line = rest;
    }
    lines::trim(line)
}

pub fn opens_comment(line: &[u8]) -> bool {
    lines::after(line, "comment").is_some_and(|rest| lines::trim(rest).starts_with(b":"))
}

fn closes_comment(line: &[u8]) -> bool {
    lines::after(line, "comment-end").or_else(|| lines::after(line, "comment_end")).is_some()
}

/// Passes the block after a comment's trimmed `opening` line, if a `Comment-End:` closes it. An unclosed comment hides
/// nothing, and one with text on its first line never hides a board.
pub fn pass_comment(opening: &[u8], ahead: &mut Ahead, legend: Legend) -> Result<(), Stop> {
    let has_text = key_and_value(opening).is_some_and(|(_, text)| !text.is_empty());
    let mut block = *ahead;
    while let Some(raw) = block.next_line()?.filter(|_| !block.is_past_limit()) {
        let line = lines::trim(raw);
        if closes_comment(line) {
            *ahead = block;
        }
        let opens_another = opens_comment(line) || lines::after(line, "comments:").is_some();
        if closes_comment(line) || opens_another || (has_text && legend.is_row(lines::trim_end(raw))) {
            break;
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptTitle {
    /// A title with no further words, such as `Solution 230/97 (solver)`.
    Bare,
    /// A title with a few more words, such as `Solution by hand`.
    Worded,
    /// More words than a title has, which may be the start of a note.
    Sentence,
}

/// Whether a script's title with nothing under it is a failure.
pub fn promises_moves(title: &[u8], kind: ScriptTitle) -> bool {
    lines::after(past_adjective(title), "solution").is_some_and(|rest| {
        let value = lines::trim(rest).strip_prefix(b":").map(lines::trim);
        let is_signed = lines::after(rest, " by ").is_some()
            || value.is_some_and(|it| !it.first().is_some_and(u8::is_ascii_digit))
            || claims(title).score.is_some();
        !title.starts_with(b";") && (kind == ScriptTitle::Bare || (kind == ScriptTitle::Worded && is_signed))
    })
}

/// What follows the words that mark a saved game.
fn after_saved_game(line: &[u8]) -> Option<&[u8]> {
    lines::after(line, "sa").or_else(|| lines::after(line, "sn"))?;
    ["saved game", "savegame", "save game", "savedgame", "saved_game", "saved-game", "snapshot"]
        .iter()
        .find_map(|it| lines::after(line, it))
}

#[inline]
fn past_adjective(line: &[u8]) -> &[u8] {
    let line = title(line);
    if !matches!(line.first().map(|first| first | 0x20), Some(b'b' | b'o' | b'm')) {
        return line;
    }
    ["best ", "optimal ", "my "].iter().find_map(|it| lines::after(line, it)).unwrap_or(line)
}

pub fn script_title(line: &[u8]) -> Option<ScriptTitle> {
    let line = past_adjective(line);
    let rest = lines::after(line, "solution").or_else(|| after_saved_game(line))?;
    let rest = lines::after(rest, "/moves").or_else(|| lines::after(rest, "/pushes")).unwrap_or(rest);
    if rest.first().is_some_and(u8::is_ascii_alphabetic) {
        return None;
    }
    let words = outside_brackets(rest).flat_map(|part| part.split(|&byte| byte == b' '));
    Some(match words.filter(|word| word.iter().any(u8::is_ascii_alphabetic)).count() {
        0 => ScriptTitle::Bare,
        // Three words are enough for `by Ann Smith`.
        ..=3 if !rest.ends_with(b".") => ScriptTitle::Worded,
        _ => ScriptTitle::Sentence,
    })
}

/// The title and the moves of a line such as `Solution: dRR`, whatever the moves are.
pub fn titled_moves(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let is_title = |key: &[u8]| script_title(key) == Some(ScriptTitle::Bare) || key.eq_ignore_ascii_case(b"moves");
    key_and_value(line).filter(|(key, value)| !value.is_empty() && is_title(key))
}

/// The parts of a line that are not in brackets.
fn outside_brackets(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut depth = 0usize;
    line.split(move |byte| {
        let before = depth;
        depth = (before + usize::from(b"([{".contains(byte))).saturating_sub(usize::from(b")]}".contains(byte)));
        before + depth > 0
    })
}

pub fn claims(title: &[u8]) -> Claims {
    // The words that mark a saved game may follow a short name, as in `Ann's first saved game`.
    let word_starts = (0..title.len()).filter(|&at| at == 0 || title[at - 1] == b' ');
    let is_saved_game = lines::after(past_adjective(title), "solution").is_none()
        && word_starts.take(4).any(|at| after_saved_game(&title[at..]).is_some());
    Claims { is_saved_game, score: title.contains(&b'/').then(|| stated_counts(title)).flatten() }
}

/// The counts that a title states as two or six numbers between slashes. Three such numbers are a date.
fn stated_counts(title: &[u8]) -> Option<Score> {
    let mut words = outside_brackets(title).flat_map(|part| part.split(|&byte| !byte.is_ascii_digit() && byte != b'/'));
    words.find_map(|word| {
        let parts = word.split(|&byte| byte == b'/').filter(|part| !part.is_empty());
        let mut numbers = parts.map(|part| lines::number(part).unwrap_or(u64::MAX));
        let (moves, pushes) = (numbers.next()?, numbers.next()?);
        let metrics = match [(); 5].map(|()| numbers.next()) {
            [None, ..] => None,
            [Some(box_lines), Some(box_changes), Some(pushing_sessions), Some(player_lines), None] => {
                Some(Metrics { box_lines, box_changes, pushing_sessions, player_lines })
            }
            _ => return None,
        };
        Some(Score { moves, pushes, metrics })
    })
}
