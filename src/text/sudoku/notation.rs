//! How a file writes its digits.

use std::num::NonZeroU8;

use super::flaw::Ambiguity;
use crate::puzzles::sudoku::cell::{self, BLANK};
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::shape::Shape;

const FROM_ONE: &str = "123456789ABCDEFGHIJKLMNOP";
const FROM_ZERO: &str = "0123456789ABCDEFGHIJKLMNO";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXY";

/// The cell of each byte in ordinary 9x9 text. A table spares the reader a branch that it could not predict.
static PLAIN_CELLS: [Option<NonZeroU8>; 256] = {
    let (mut cells, mut byte) = ([None; 256], 0);
    while byte < 128 {
        cells[byte as usize] = match byte {
            b'1'..=b'9' => NonZeroU8::new(byte),
            b'0' | b'.' | b'_' | b'x' | b'X' | b'?' => NonZeroU8::new(BLANK),
            _ => None,
        };
        byte += 1;
    }
    cells
};

#[inline(always)]
fn plain_cell(character: u8) -> Option<u8> {
    PLAIN_CELLS[usize::from(character)].map(NonZeroU8::get)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    pub shape: Shape,
    symbols: Symbols,
    is_plain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Symbols {
    /// One character for each digit, read in either case.
    Characters { symbols: [u8; 25], zero_is_blank: bool },
    /// Decimal numbers with separators between them.
    Numbers,
    /// Any letter or digit. This serves to find a large grid before its symbols are known.
    Undecided,
}

#[derive(Debug, thiserror::Error)]
#[error("expected 4, 6, 9, 16 or 25 different letters or digits")]
pub struct BadSymbols;

impl Notation {
    pub fn from_symbols(symbols: &str) -> Result<Notation, BadSymbols> {
        let shape = Shape::from_size(symbols.len()).ok_or(BadSymbols)?;
        let upper = symbols.to_ascii_uppercase();
        let is_sound =
            upper.char_indices().all(|(index, it)| it.is_ascii_alphanumeric() && upper.find(it) == Some(index));
        if is_sound { Ok(Notation::characters(shape, symbols, true)) } else { Err(BadSymbols) }
    }

    fn characters(shape: Shape, text: &str, zero_is_blank: bool) -> Notation {
        let mut symbols = [0; 25];
        symbols[..shape.size()].copy_from_slice(&text.as_bytes()[..shape.size()]);
        let is_plain = shape == Shape::NINE && text.starts_with("123456789") && zero_is_blank;
        Notation { shape, symbols: Symbols::Characters { symbols, zero_is_blank }, is_plain }
    }

    pub fn usual(shape: Shape) -> Notation {
        Notation::characters(shape, FROM_ONE, true)
    }

    /// The notation that writes digits as numbers, which cannot be mistaken for any set of symbols.
    pub fn numbers(shape: Shape) -> Notation {
        if shape.size() <= 9 {
            Notation::usual(shape)
        } else {
            Notation { shape, symbols: Symbols::Numbers, is_plain: false }
        }
    }

    /// This notation with the boxes of `other`, if that shape has the same size.
    pub fn with_boxes(self, other: Option<Shape>) -> Notation {
        Notation { shape: other.filter(|it| it.size() == self.shape.size()).unwrap_or(self.shape), ..self }
    }

    /// The notations to try on a file, in order.
    pub fn candidates(shape: Option<Shape>, named: Option<Notation>) -> Vec<Notation> {
        let of_shape = |shape: Shape| {
            let undecided = Notation { shape, symbols: Symbols::Undecided, is_plain: false };
            [Notation::numbers(shape), undecided].into_iter().take(if shape.size() <= 9 { 1 } else { 2 })
        };
        let shapes = Shape::ALL.into_iter().filter(|&it| shape.is_none_or(|shape| shape == it));
        named.map_or_else(|| shapes.flat_map(of_shape).collect(), |named| vec![named])
    }

    /// Decides a candidate's symbols from a file's first record, or returns `None` if no known set has them all. If two
    /// sets fit and give the same verdict, that is an error only under `must_be_sure`.
    pub fn settled(self, text: &[u8], must_be_sure: bool) -> Result<Option<Notation>, Ambiguity> {
        if self.symbols != Symbols::Undecided {
            return Ok(Some(self));
        }
        let size = self.shape.size();
        let used: Vec<u8> = text.iter().filter(|it| it.is_ascii_alphanumeric()).map(u8::to_ascii_uppercase).collect();
        let fits = |symbols: &str| used.iter().all(|it| symbols.as_bytes()[..size].contains(it) || b"0X".contains(it));
        let zeros = used.iter().filter(|&&it| it == b'0').count();
        let has_other_blanks = text.iter().any(|it| b"._?xX".contains(it));
        let has_digits = used.iter().any(|it| (b'1'..=b'9').contains(it));
        let has_letters = used.iter().any(|it| it.is_ascii_alphabetic() && *it != b'X');
        let (symbols, zero_is_blank) = if has_letters && !has_digits && fits(LETTERS) {
            (LETTERS, true)
        } else if !fits(FROM_ONE) {
            return Ok(None);
        } else if !fits(FROM_ZERO) {
            (FROM_ONE, true)
        } else if zeros > 0 {
            // A digit occurs once in a row, so if there are far more zeros than rows, they are blanks.
            if has_other_blanks || zeros <= 2 * size { (FROM_ZERO, false) } else { (FROM_ONE, true) }
        } else if must_be_sure && has_letters {
            return Err(Ambiguity::Symbols(&FROM_ZERO[..size], &FROM_ONE[..size]));
        } else {
            (FROM_ONE, false)
        };
        let is_lower_case = text.iter().any(|it| it.is_ascii_lowercase() && *it != b'x');
        let symbols = if is_lower_case { symbols.to_ascii_lowercase() } else { symbols.to_owned() };
        Ok(Some(Notation::characters(self.shape, &symbols, zero_is_blank)))
    }

    /// Whether this is the ordinary 9x9 notation, whose text is stored without conversion.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether the symbols are still unknown, so that any letter could be a digit.
    pub fn is_undecided(&self) -> bool {
        self.symbols == Symbols::Undecided
    }

    pub fn has_numbers(&self) -> bool {
        self.symbols == Symbols::Numbers
    }

    /// The cell that one character stands for.
    #[inline(always)]
    pub fn cell_of_character(&self, character: u8) -> Option<u8> {
        if self.is_plain { plain_cell(character) } else { self.cell_of_symbol(character) }
    }

    fn cell_of_symbol(&self, character: u8) -> Option<u8> {
        let digit = match &self.symbols {
            Symbols::Characters { symbols, zero_is_blank } => {
                let digit = symbols[..self.shape.size()].iter().position(|it| it.eq_ignore_ascii_case(&character));
                digit.map(|index| index + 1).or((character == b'0' && *zero_is_blank).then_some(0))
            }
            Symbols::Numbers => char::from(character).to_digit(10).map(|digit| digit as usize),
            Symbols::Undecided => character.is_ascii_alphanumeric().then_some(1),
        };
        digit.map(cell::from_digit).or(plain_cell(character).filter(|_| !character.is_ascii_digit()))
    }

    /// Whether a token is how programs write a missing value.
    pub fn is_missing_value(token: &[u8]) -> bool {
        matches!(token, b"" | b"null" | b"None" | b"nan" | b"NaN")
    }

    /// The cell that a whole token stands for.
    pub fn cell_of_token(&self, token: &[u8]) -> Option<u8> {
        match token {
            [character] => self.cell_of_character(*character),
            _ if token == b"-1" || Notation::is_missing_value(token) => Some(BLANK),
            b".." | b"__" if self.has_numbers() => Some(BLANK),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] if self.has_numbers() => {
                let digit = usize::from((tens - b'0') * 10 + (ones - b'0'));
                (digit <= self.shape.size()).then(|| cell::from_digit(digit))
            }
            _ => None,
        }
    }

    pub fn symbol(&self, digit: Option<u8>) -> String {
        match (digit.map_or(0, usize::from), &self.symbols) {
            (0, _) => ".".to_owned(),
            (digit, Symbols::Characters { symbols, .. }) => char::from(symbols[digit - 1]).to_string(),
            (digit, _) => digit.to_string(),
        }
    }

    /// The symbols, for a message.
    pub fn describe(&self) -> String {
        match &self.symbols {
            Symbols::Characters { symbols, .. } if *self != Notation::usual(self.shape) || self.shape.size() > 9 => {
                format!("one of {} (see --symbols)", String::from_utf8_lossy(&symbols[..self.shape.size()]))
            }
            _ => format!("1 to {}", self.shape.size()),
        }
    }

    /// Writes a grid on one line.
    pub fn write(&self, grid: &Grid, out: &mut Vec<u8>) {
        if let (Some(grid), true) = (grid.nine(), self.is_plain) {
            let mut cells = *grid;
            cells.iter_mut().for_each(|cell| *cell -= (b'0' - BLANK) * u8::from(*cell == b'0'));
            out.extend_from_slice(&cells);
        } else {
            let symbols: Vec<String> =
                (0..self.shape.cells()).map(|it| self.symbol(grid.digit(self.shape.square(it)))).collect();
            out.extend_from_slice(symbols.join(if self.has_numbers() { " " } else { "" }).as_bytes());
        }
    }
}
