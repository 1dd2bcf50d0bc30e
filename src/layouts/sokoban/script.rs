//! From a script's text to its moves.

use indicatif::HumanCount;

use crate::puzzles::sokoban::moves::{Direction, Move};
use crate::puzzles::sokoban::script::{BadGroup, Script, ScriptBuilder};
use crate::source::{DEPTH_LIMIT, Fault, NoAnswer, lines};

pub const DEFAULT_MAX_MOVES: u64 = 10_000_000;

/// How moves are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Actions {
    #[default]
    Lurd,
    Words,
    Gym,
    Urdl,
    /// The capitals `U D L R`, among anything else.
    ReasoningGym,
}

impl Actions {
    /// What stands for the line end in a script of several lines.
    pub fn joint(self) -> &'static [u8] {
        if self == Actions::Lurd { b"" } else { b" " }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum BadScript {
    #[error("found {found} at character {at} of the script; expected l u r or d")]
    Letter { found: String, at: usize },
    #[error("found {found} as action {at}; expected {expected}")]
    Action { found: String, at: usize, expected: &'static str },
    #[error("the script has {0}")]
    Grammar(&'static str),
    #[error("the script is longer than the limit of {} moves (--max-moves)", HumanCount(*.0))]
    TooManyMoves(u64),
    #[error("found no moves where they should stand")]
    NoMoves,
    #[error("{0} play is not supported")]
    Unsupported(&'static str),
    #[error(transparent)]
    Input(Fault),
    #[error(transparent)]
    Prose(NoAnswer),
}

/// Whether text is nothing but moves.
pub fn is_all_moves(text: &[u8], actions: Actions) -> bool {
    let is_filler = |byte: &u8| b" ,".contains(byte);
    text.iter().any(|&byte| if actions == Actions::Lurd { Move::is_letter(byte) } else { byte.is_ascii_alphanumeric() })
        && (actions != Actions::ReasoningGym || text.iter().all(|byte| b"UDLR".contains(byte) || is_filler(byte)))
        && read_script(text, actions, u64::MAX, &mut Default::default()).is_ok()
}

/// Reads a script in place if it is letters alone, and else into `builder`.
#[inline(always)]
pub fn read_script<'a>(
    text: &'a [u8],
    actions: Actions,
    max_moves: u64,
    builder: &'a mut ScriptBuilder,
) -> Result<Script<'a>, BadScript> {
    let (script, moves) = match Script::of_letters(text).filter(|_| actions == Actions::Lurd) {
        Some(script) => (script, text.len() as u64),
        None => build(text, actions, builder)?,
    };
    if moves > max_moves { Err(BadScript::TooManyMoves(max_moves)) } else { Ok(script) }
}

#[inline(never)]
fn build<'a>(text: &[u8], actions: Actions, builder: &'a mut ScriptBuilder) -> Result<(Script<'a>, u64), BadScript> {
    builder.clear();
    let text = &*lines::with_plain_spaces(text);
    let is_list =
        matches!(text, [b'[', inside @ .., b']'] if inside.is_empty() || inside.iter().any(|it| b",\"'".contains(it)));
    match actions {
        Actions::Lurd if !is_list => read_letters(text, builder)?,
        Actions::ReasoningGym => {
            let steps =
                text.iter().filter(|letter| letter.is_ascii_uppercase()).filter_map(|&letter| Move::of_letter(letter));
            steps.for_each(|step| builder.push(step, 1));
        }
        _ => read_actions(text, actions, builder)?,
    }
    builder.finish().ok_or(BadScript::Grammar("a '(' that is not closed"))
}

fn read_letters(text: &[u8], builder: &mut ScriptBuilder) -> Result<(), BadScript> {
    const NO_MOVE: BadScript = BadScript::Grammar("a count or group with no move in it");
    let mut count: Option<u64> = None;
    for (at, &byte) in text.iter().enumerate() {
        match (byte, Move::of_letter(byte)) {
            (_, Some(_)) | (b'(', _) if count == Some(0) => return Err(BadScript::Grammar("a count of zero")),
            (_, Some(step)) => builder.push(step, count.take().unwrap_or(1)),
            (b'0'..=b'9', _) => {
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()))
            }
            (b' ' | b'\t' | b'\r' | b'\n' | b'*', _) => {}
            (b'(', _) if builder.open_groups() == DEPTH_LIMIT => return Err(BadScript::Input(Fault::TooDeep)),
            (b'(', _) => builder.open_group(count.take().unwrap_or(1)),
            (b')', _) => match builder.close_group() {
                Err(BadGroup::NotOpen) => return Err(BadScript::Grammar("a ')' that closes no group")),
                Ok(()) if count.is_none() => {}
                _ => return Err(NO_MOVE),
            },
            _ => return Err(stranger(text, at)),
        }
    }
    count.map_or(Ok(()), |_| Err(BadScript::Grammar("a count with no move after it")))
}

fn read_actions(text: &[u8], actions: Actions, builder: &mut ScriptBuilder) -> Result<(), BadScript> {
    use Direction::*;
    const WORDS: [(&[u8], Direction); 4] = [(b"up", Up), (b"down", Down), (b"left", Left), (b"right", Right)];
    let tokens = text.split(|byte| b" \t\r\n,;|[]\"'".contains(byte)).filter(|token| !token.is_empty());
    // Digits may touch only if all do: elsewhere `10` is a mistake, not two actions.
    let do_all_touch =
        matches!(actions, Actions::Gym | Actions::Urdl) && tokens.clone().nth(1).is_none() && !text.contains(&b'[');
    for (index, token) in tokens.flat_map(|token| token.chunks(if do_all_touch { 1 } else { token.len() })).enumerate()
    {
        let step = match (actions, token) {
            (Actions::Lurd, &[letter]) => Move::of_letter(letter),
            (Actions::Words, _) => {
                WORDS.iter().find(|it| token.eq_ignore_ascii_case(it.0)).map(|it| Move::new(it.1, false))
            }
            (Actions::Gym, b"0") => continue,
            (Actions::Gym, &[digit @ b'1'..=b'4']) => Some(Move::new(WORDS[usize::from(digit - b'1')].1, false)),
            (Actions::Gym, &[digit @ b'5'..=b'8']) => Some(Move::walk_only(WORDS[usize::from(digit - b'5')].1)),
            (Actions::Urdl, &[digit @ b'0'..=b'3']) => {
                Some(Move::new([Up, Right, Down, Left][usize::from(digit - b'0')], false))
            }
            _ => None,
        };
        let expected = match actions {
            Actions::Lurd | Actions::ReasoningGym => "l u r or d",
            Actions::Words => "up down left or right",
            Actions::Gym => "0 to 8",
            Actions::Urdl => "0 to 3",
        };
        builder
            .push(step.ok_or_else(|| BadScript::Action { found: lines::excerpt(token), at: index + 1, expected })?, 1);
    }
    Ok(())
}

/// The error for a character that forward play by one pusher does not have.
fn stranger(text: &[u8], at: usize) -> BadScript {
    let is_sok = |&byte: &u8| {
        Move::is_letter(byte) || byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"*()[]{}".contains(&byte)
    };
    match text[at] {
        b'[' if text.iter().all(is_sok) => BadScript::Unsupported("reverse"),
        b'{' if text.iter().all(is_sok) => BadScript::Unsupported("multi-pusher"),
        _ => BadScript::Letter { found: lines::first_character(&text[at..]), at: at + 1 },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letters(text: &str, actions: Actions) -> Option<String> {
        let mut builder = ScriptBuilder::default();
        let script = read_script(text.as_bytes(), actions, 20, &mut builder).ok()?;
        Some(script.moves().into_iter().map(|step| char::from(step.letter())).collect())
    }

    #[test]
    fn every_way_of_writing_gives_the_same_moves() {
        let ways = [("2(ur) d", Actions::Lurd), ("Up,right||UP right down", Actions::Words), ("140142", Actions::Gym)];
        assert_eq!(ways.map(|(text, actions)| letters(text, actions).unwrap()), ["ururd"; 3]);
        assert_eq!(letters("[0, 1, 2]", Actions::Urdl).unwrap(), "urd");
    }

    #[test]
    fn a_script_with_a_fault_gives_none_of_its_moves() {
        for text in ["ux", "0u", "u2", "(u", "u)", "()", "(u2)", "21u", "[u]"] {
            assert_eq!(letters(text, Actions::Lurd), None, "{text}");
        }
    }
}
