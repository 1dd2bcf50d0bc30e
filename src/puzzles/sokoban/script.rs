//! Reading a script, without ever writing out its counts.

use std::ops::{ControlFlow, Range};

use indicatif::HumanCount;

use super::board::{Direction, LETTERS, NOT_A_LETTER};
use crate::source::{DEPTH_LIMIT, Fault, lines};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Actions {
    #[default]
    Lurd,
    Words,
    Gym,
    Urdl,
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
    #[error("{0} play is not supported")]
    Unsupported(&'static str),
    #[error(transparent)]
    Input(Fault),
}

/// Marks a letter whose step may not push. It is no letter of any script.
pub const NO_PUSH: u8 = 0x80;

pub fn is_letter(byte: u8) -> bool {
    LETTERS[usize::from(byte)] != NOT_A_LETTER
}

/// The direction of one of a [`Script`]'s letters.
pub fn direction(letter: u8) -> Direction {
    Direction::ALL[usize::from(LETTERS[usize::from(letter & !NO_PUSH)]) % 4]
}

/// Counts up to this are written out, which is quicker to play than a loop and keeps the memory linear.
const SHORT_COUNT: u64 = 8;

/// Some letters, or a group, repeated.
struct Repeat {
    letters: Range<u32>,
    times: u64,
    /// How many of the repeats after this one lie inside it.
    inner: u32,
}

/// A script that is known to be sound. It is reused from one to the next.
#[derive(Default)]
pub struct Script {
    letters: Vec<u8>,
    /// In the order in which they open.
    repeats: Vec<Repeat>,
}

impl Script {
    /// Reads `text` from `start` on. What comes before must be letters alone.
    pub fn read(&mut self, text: &[u8], start: usize, actions: Actions, max_moves: u64) -> Result<(), BadScript> {
        self.letters.clear();
        self.repeats.clear();
        let is_list = text.starts_with(b"[")
            && text.ends_with(b"]")
            && (text.len() == 2 || text.iter().any(|it| b",\"'".contains(it)));
        let moves = match actions {
            _ if text == lines::TOO_LONG => return Err(BadScript::Input(Fault::TooLong)),
            Actions::Lurd if !is_list => self.read_lurd(text, start)?.saturating_add(start as u64),
            _ => self.read_actions(text, actions)?,
        };
        if moves > max_moves { Err(BadScript::TooManyMoves(max_moves)) } else { Ok(()) }
    }

    /// Returns the number of moves.
    fn read_lurd(&mut self, text: &[u8], start: usize) -> Result<u64, BadScript> {
        // For each open group: its count, its repeat if it has one, and the moves before it.
        let mut groups: Vec<(u64, Option<usize>, u64)> = Vec::new();
        let (mut moves, mut count): (u64, Option<u64>) = (0, None);
        for (at, &byte) in text.iter().enumerate().skip(start) {
            let here = self.letters.len() as u32;
            match byte {
                _ if is_letter(byte) && count.is_none() => {
                    self.letters.push(byte);
                    moves = moves.saturating_add(1);
                }
                b'0'..=b'9' => {
                    count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(u64::from(byte - b'0')))
                }
                b' ' | b'\t' | b'\r' | b'\n' | b'*' => {}
                _ if count == Some(0) && (byte == b'(' || is_letter(byte)) => {
                    return Err(BadScript::Grammar("a count of zero"));
                }
                _ if is_letter(byte) => {
                    let times = count.take().unwrap_or(1);
                    if times <= SHORT_COUNT {
                        self.letters.extend([byte; SHORT_COUNT as usize]);
                        self.letters.truncate(here as usize + times as usize);
                    } else {
                        self.letters.push(byte);
                        self.repeats.push(Repeat { letters: here..here + 1, times, inner: 0 });
                    }
                    moves = moves.saturating_add(times);
                }
                b'(' if groups.len() == DEPTH_LIMIT => return Err(BadScript::Input(Fault::TooDeep)),
                b'(' => {
                    let times = count.take().unwrap_or(1);
                    groups.push((times, (times > 1).then_some(self.repeats.len()), std::mem::take(&mut moves)));
                    self.repeats.extend((times > 1).then_some(Repeat { letters: here..here, times, inner: 0 }));
                }
                b')' => {
                    let (times, repeat, before) =
                        groups.pop().ok_or(BadScript::Grammar("a ')' that closes no group"))?;
                    if moves == 0 || count.is_some() {
                        return Err(BadScript::Grammar("a count or group with no move in it"));
                    }
                    if let Some(index) = repeat {
                        self.repeats[index].letters.end = here;
                        self.repeats[index].inner = (self.repeats.len() - index - 1) as u32;
                    }
                    moves = moves.saturating_mul(times).saturating_add(before);
                }
                _ => return Err(stranger(text, at)),
            }
        }
        match (groups.is_empty(), count) {
            (false, _) => Err(BadScript::Grammar("a '(' that is not closed")),
            (_, Some(_)) => Err(BadScript::Grammar("a count with no move after it")),
            _ => Ok(moves),
        }
    }

    fn read_actions(&mut self, text: &[u8], actions: Actions) -> Result<u64, BadScript> {
        let tokens = text.split(|byte| b" \t\r\n,;|[]\"'".contains(byte)).filter(|token| !token.is_empty());
        // Digits may touch only if all do: elsewhere `10` is a mistake, not two actions.
        let do_all_touch =
            matches!(actions, Actions::Gym | Actions::Urdl) && tokens.clone().nth(1).is_none() && !text.contains(&b'[');
        let tokens = tokens.flat_map(|token| token.chunks(if do_all_touch { 1 } else { token.len() }));
        for (index, token) in tokens.enumerate() {
            let word = Direction::ALL.into_iter().find(|it| token.eq_ignore_ascii_case(it.name().as_bytes()));
            match (actions, token, word) {
                (Actions::Lurd, &[letter], _) if is_letter(letter) => self.letters.push(letter),
                (Actions::Words, _, Some(direction)) => self.letters.push(direction.letter(false)),
                (Actions::Gym, b"0", _) => {}
                (Actions::Gym, &[digit @ b'1'..=b'4'], _) => self.letters.push(b"udlr"[usize::from(digit - b'1')]),
                (Actions::Gym, &[digit @ b'5'..=b'8'], _) => {
                    self.letters.push(b"udlr"[usize::from(digit - b'5')] | NO_PUSH)
                }
                (Actions::Urdl, &[digit @ b'0'..=b'3'], _) => self.letters.push(b"urdl"[usize::from(digit - b'0')]),
                _ => {
                    let expected = ["l u r or d", "up down left or right", "0 to 8", "0 to 3"][actions as usize];
                    return Err(BadScript::Action { found: lines::excerpt(token), at: index + 1, expected });
                }
            }
        }
        Ok(self.letters.len() as u64)
    }

    /// Gives `play` the script's letters in order, a run at a time, until it breaks.
    pub fn play<B>(&self, play: &mut impl FnMut(&[u8]) -> ControlFlow<B>) -> ControlFlow<B> {
        self.play_part(0..self.letters.len() as u32, &self.repeats, play)
    }

    fn play_part<B>(
        &self,
        part: Range<u32>,
        mut repeats: &[Repeat],
        play: &mut impl FnMut(&[u8]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut from = part.start as usize;
        while let Some((repeat, later)) = repeats.split_first() {
            let inner;
            (inner, repeats) = later.split_at(repeat.inner as usize);
            play(&self.letters[from..repeat.letters.start as usize])?;
            for _ in 0..repeat.times {
                self.play_part(repeat.letters.clone(), inner, play)?;
            }
            from = repeat.letters.end as usize;
        }
        play(&self.letters[from..part.end as usize])
    }
}

/// The error for a character that forward play by one pusher does not have.
fn stranger(text: &[u8], at: usize) -> BadScript {
    let is_sok = |&byte: &u8| {
        is_letter(byte) || byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"*()[]{}".contains(&byte)
    };
    match text[at] {
        b'[' if text.iter().all(is_sok) => BadScript::Unsupported("reverse"),
        b'{' if text.iter().all(is_sok) => BadScript::Unsupported("multi-pusher"),
        _ => BadScript::Letter { found: lines::first_character(&text[at..]), at: at + 1 },
    }
}
