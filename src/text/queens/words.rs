//! What is wrong with a board, in words.

use std::error::Error;
use std::fmt;

use crate::puzzles::queens::board::Mistake;
use crate::text::wording::sentence;

pub fn mistake(mistake: Mistake) -> String {
    match mistake {
        Mistake::Attack([first, second]) => sentence!("the queens on ", first, " and ", second, " attack each other"),
        Mistake::Incomplete { queens, size } => sentence!(queens, " of ", size, " queens"),
        Mistake::OtherSize { found, expected } => format!("the board has size {found} but the puzzle has {expected}"),
        Mistake::MissingQueen(square) => format!("the board lacks the given queen on {square}"),
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&mistake(*self))
    }
}

impl Error for Mistake {}
