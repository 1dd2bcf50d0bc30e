//! A place on any of the boards.

use std::fmt;
use std::str::FromStr;

/// Counted from 0, and written from 1 as `r4c2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    pub row: usize,
    pub column: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a square such as r4c2, with row and column counted from 1")]
pub struct NotASquare;

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}

impl FromStr for Square {
    type Err = NotASquare;

    fn from_str(text: &str) -> Result<Square, NotASquare> {
        let index = |digits: &str| digits.parse::<usize>().ok()?.checked_sub(1);
        let square = || {
            let (row, column) = text.trim().strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
            Some(Square { row: index(row)?, column: index(column)? })
        };
        square().ok_or(NotASquare)
    }
}
