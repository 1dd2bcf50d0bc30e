//! From a script's text to its moves.

use std::sync::LazyLock;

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
            let steps = text.iter().filter_map(|&it| Move::of_letter(it)).filter(|step| step.is_marked_as_push());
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

/// What a character means in a list of actions. No character has two places in a list's words, save one that ends
/// them, so a list is sound exactly if each character may follow the one before.
#[derive(Clone, Copy)]
struct Symbol {
    bit: u32,
    /// The bits of what may follow it.
    next: u32,
    /// The first character of a word stands for its step.
    step: Move,
    is_step: bool,
}

const SEPARATORS: &[u8] = b" \t\r\n,;|[]\"'";
const SEPARATOR_BIT: u32 = 1;

fn symbols_of(words: &str, step_of: fn(usize) -> Option<Move>) -> [Symbol; 256] {
    let bit = |byte: &u8| 1 << (byte % 32);
    let stranger = Symbol { bit: 0, next: 0, step: Move::new(Direction::Up, false), is_step: false };
    let mut symbols = [stranger; 256];
    let starts = words.split(' ').fold(SEPARATOR_BIT, |starts, word| starts | bit(&word.as_bytes()[0]));
    SEPARATORS
        .iter()
        .for_each(|&it| symbols[usize::from(it)] = Symbol { bit: SEPARATOR_BIT, next: starts, ..stranger });
    for (index, word) in words.split(' ').map(str::as_bytes).enumerate() {
        for (at, byte) in word.iter().enumerate() {
            let (next, step) = (word.get(at + 1).map_or(SEPARATOR_BIT, bit), step_of(index).filter(|_| at == 0));
            let symbol = Symbol { bit: bit(byte), next, step: step.unwrap_or(stranger.step), is_step: step.is_some() };
            // A capital comes after its small letter where the two differ.
            (symbols[usize::from(byte.to_ascii_uppercase())], symbols[usize::from(*byte)]) = (symbol, symbol);
        }
    }
    symbols
}

fn read_actions(text: &[u8], actions: Actions, builder: &mut ScriptBuilder) -> Result<(), BadScript> {
    const GYM: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    static LISTS: LazyLock<[([Symbol; 256], &str); 4]> = LazyLock::new(|| {
        let gym = |it: usize| {
            Some(if it > 4 { Move::walk_only(GYM[it - 5]) } else { Move::new(GYM[it.checked_sub(1)?], false) })
        };
        [
            (symbols_of("l u r d L U R D", |it| Move::of_letter(b"lurdLURD"[it])), "l u r or d"),
            (symbols_of("up down left right", |it| Move::of_letter(b"udlr"[it])), "up down left or right"),
            (symbols_of("0 1 2 3 4 5 6 7 8", gym), "0 to 8"),
            (symbols_of("0 1 2 3", |it| Move::of_letter(b"urdl"[it])), "0 to 3"),
        ]
    });
    let (symbols, expected) = &LISTS[actions as usize];
    let tokens = text.split(|byte| symbols[usize::from(*byte)].bit == SEPARATOR_BIT).filter(|token| !token.is_empty());
    // Digits may touch only if all do: elsewhere `10` is a mistake, not two actions.
    let do_all_touch =
        matches!(actions, Actions::Gym | Actions::Urdl) && tokens.clone().nth(1).is_none() && !text.contains(&b'[');
    let always_next = if do_all_touch { u32::MAX } else { 0 };
    let mut read = |text: &[u8]| {
        let (mut next, mut is_sound) = (symbols[usize::from(b' ')].next, true);
        builder.push_chosen(text.iter().map(|&byte| {
            let symbol = &symbols[usize::from(byte)];
            is_sound &= symbol.bit & next != 0;
            next = symbol.next | always_next;
            (symbol.step, symbol.is_step)
        }));
        is_sound && next & SEPARATOR_BIT != 0
    };
    if read(text) {
        return Ok(());
    }
    let words = tokens.flat_map(|token| token.chunks(if do_all_touch { 1 } else { token.len() }));
    let (at, word) = (1..).zip(words).find(|(_, word)| !read(word)).unwrap_or((1, text));
    Err(BadScript::Action { found: lines::excerpt(word), at, expected })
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
