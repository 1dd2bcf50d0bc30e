//! Directions, and the moves that scripts are made of.

use crate::simd::any_byte;

/// The way that the player moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `l` in a script.
    Left,
    /// `u`
    Up,
    /// `r`
    Right,
    /// `d`
    Down,
}

impl Direction {
    /// Left, up, right and down.
    pub const ALL: [Direction; 4] = [Direction::Left, Direction::Up, Direction::Right, Direction::Down];

    /// The way back.
    pub fn opposite(self) -> Direction {
        Direction::ALL[(self as usize + 2) % 4]
    }
}

/// A step as a script gives it. It is stored as its LURD letter, so that the kernel plays text in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub(super) u8);

/// A flag on a letter whose step may not push a box. No ASCII letter has this bit.
const NO_PUSH: u8 = 0x80;

impl Move {
    /// A move that may push. Only strict case checks that `is_marked_as_push` agrees with what the move does.
    pub const fn new(direction: Direction, is_marked_as_push: bool) -> Move {
        Move((if is_marked_as_push { b"LURD" } else { b"lurd" })[direction as usize])
    }

    /// A move that may not push, so that any box blocks it.
    pub fn walk_only(direction: Direction) -> Move {
        Move(Move::new(direction, false).0 | NO_PUSH)
    }

    #[inline(always)]
    pub fn of_letter(letter: u8) -> Option<Move> {
        Move::is_letter(letter).then_some(Move(letter))
    }

    /// Whether a byte is a LURD letter in either case. The test has no branch, so a loop over it is auto-vectorised.
    #[inline(always)]
    pub fn is_letter(byte: u8) -> bool {
        let lower = byte | 0x20;
        (lower == b'l') | (lower == b'u') | (lower == b'r') | (lower == b'd')
    }

    pub const fn letter(self) -> u8 {
        self.0 & !NO_PUSH
    }

    #[inline]
    pub fn direction(self) -> Direction {
        // The four letters differ in their low five bits.
        static BY_LOW_BITS: [Direction; 32] = {
            let mut table = [Direction::Left; 32];
            table[b'u' as usize % 32] = Direction::Up;
            table[b'r' as usize % 32] = Direction::Right;
            table[b'd' as usize % 32] = Direction::Down;
            table
        };
        BY_LOW_BITS[usize::from(self.0 % 32)]
    }

    pub fn is_marked_as_push(self) -> bool {
        self.letter().is_ascii_uppercase()
    }

    pub fn may_push(self) -> bool {
        self.0 & NO_PUSH == 0
    }
}

/// Whether some text consists only of LURD letters.
#[inline(always)]
pub fn are_letters(text: &[u8]) -> bool {
    !any_byte(text, |byte| !Move::is_letter(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bytes_are_letters_and_each_keeps_its_meaning() {
        assert_eq!((0..=255).filter(|&byte| Move::is_letter(byte)).collect::<Vec<u8>>(), b"DLRUdlru");
        for direction in Direction::ALL {
            let moves = [Move::new(direction, false), Move::new(direction, true), Move::walk_only(direction)];
            assert_eq!(moves.map(Move::direction), [direction; 3]);
            assert_eq!(moves.map(Move::is_marked_as_push), [false, true, false]);
            assert_eq!(moves.map(Move::may_push), [true, true, false]);
        }
    }

    #[test]
    fn a_byte_that_is_no_letter_is_found_in_any_place() {
        for len in 1..50 {
            assert!(are_letters(&vec![b'u'; len]));
            assert!((0..len).all(|at| !are_letters(&[vec![b'u'; at], vec![b'x'], vec![b'R'; len - at - 1]].concat())));
        }
    }
}
