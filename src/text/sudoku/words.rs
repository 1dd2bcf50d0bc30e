//! What is wrong with a grid, in words.

use std::error::Error;
use std::fmt;

use super::notation::Notation;
use crate::puzzles::sudoku::rules::{Clash, Difference, Mistake};
use crate::puzzles::sudoku::shape::{Shape, Unit};
use crate::text::wording::{Phrase, sentence};

/// A digit as its file writes it.
struct Symbol<'a>(&'a Notation, u8);

impl Phrase for Symbol<'_> {
    #[inline(always)]
    fn add_to(self, sentence: &mut String) {
        let Symbol(notation, digit) = self;
        if notation.is_plain() {
            usize::from(digit).add_to(sentence)
        } else {
            *sentence += &notation.symbol(Some(digit))
        }
    }
}

pub fn clash(notation: &Notation, opening: &str, Clash { digit, unit, squares: [first, second] }: Clash) -> String {
    let (kind, index) = match unit {
        Unit::Row(index) => (" twice in row ", index),
        Unit::Column(index) => (" twice in column ", index),
        Unit::Box(index) => (" twice in box ", index),
    };
    sentence!(opening, Symbol(notation, digit), kind, index.saturating_add(1), ": ", first, " and ", second)
}

pub fn mistake(notation: &Notation, mistake: Mistake) -> String {
    match mistake {
        Mistake::OtherSize { found, expected } => format!("the answer has size {found} but the puzzle has {expected}"),
        Mistake::Clash(found) => clash(notation, "the answer has ", found),
        Mistake::Blank(square) => sentence!("the answer leaves ", square, " blank"),
        Mistake::ChangedClue { square, clue, found } => {
            let [clue, found] = [clue, found].map(|digit| Symbol(notation, digit));
            sentence!("the answer has ", found, " at ", square, " where the clue is ", clue)
        }
    }
}

pub fn difference(notation: &Notation, Difference { square, given, expected }: Difference) -> String {
    let [given, expected] = [given, expected].map(|digit| Symbol(notation, digit));
    sentence!("the answer has ", given, " at ", square, " where the reference has ", expected)
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&clash(&Notation::numbers(Shape::TWENTY_FIVE), "", *self))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&mistake(&Notation::numbers(Shape::TWENTY_FIVE), *self))
    }
}

impl Error for Clash {}
impl Error for Mistake {}
