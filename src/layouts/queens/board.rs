//! A board from its text: a list of columns, or rows of `Q` and `.`.

use crate::puzzles::queens::board::Board;
use crate::puzzles::queens::construct::MOST_ROWS;
use crate::puzzles::square::Square;
use crate::source::{Fault, lines};

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("found {0}; expected a list of columns or rows of Q and .")]
    Text(String),
    #[error("found column {column} in row {row}; a board of size {n} has no such column")]
    OutOfRange { column: u64, row: usize, n: usize },
    #[error("not square: found {found} squares in row {row} of {rows}")]
    NotSquare { found: usize, row: usize, rows: usize },
    #[error("found {found} rows; expected {n}")]
    Rows { found: usize, n: usize },
    #[error("found {0} as n; expected 1 to 2,000,000")]
    Size(String),
    #[error("the columns and the drawn board differ")]
    Disagreement,
    #[error(transparent)]
    Input(Fault),
}

/// What may stand between squares or numbers.
pub fn is_filler(byte: &u8) -> bool {
    b" \t\r\n,;|\"'[]()".contains(byte) || !byte.is_ascii()
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(is_filler).filter(|token| !token.is_empty())
}

pub fn stated_size(text: &[u8]) -> Result<usize, Flaw> {
    let n = lines::number(text.strip_suffix(b".0").unwrap_or(text)).filter(|n| (1..=u64::from(MOST_ROWS)).contains(n));
    n.map(|n| n as usize).ok_or_else(|| Flaw::Size(lines::excerpt(text)))
}

pub fn read(text: &[u8], stated: Option<usize>) -> Result<Board, Flaw> {
    let is_typographic = |it: char| "“”‘’\u{a0}".contains(it);
    if text == lines::TOO_LONG {
        Err(Flaw::Input(Fault::TooLong))
    } else if !text.is_ascii() && !lines::decode(text).chars().all(|it| it.is_ascii() || is_typographic(it)) {
        Err(Flaw::Text(lines::excerpt(text)))
    } else if text.iter().any(u8::is_ascii_digit) {
        of_columns(text, stated)
    } else {
        of_drawing(text, stated)
    }
}

fn of_columns(text: &[u8], stated: Option<usize>) -> Result<Board, Flaw> {
    let not_a_list = |text: &[u8]| Flaw::Text(lines::excerpt(text));
    // An empty field would shift the rows after it.
    let mut fields = text
        .split(|byte| b",;".contains(byte))
        .map(|field| field.iter().all(is_filler))
        .rev()
        .skip_while(|&is_empty| is_empty);
    if fields.any(|is_empty| is_empty) {
        return Err(not_a_list(text));
    }
    let columns: Vec<u64> =
        tokens(text).map(|it| lines::number(it).ok_or_else(|| not_a_list(it))).collect::<Result<_, _>>()?;
    let (n, first) = (stated.unwrap_or(columns.len()), u64::from(!columns.contains(&0)));
    if columns.len() > n {
        return Err(Flaw::Rows { found: columns.len(), n });
    }
    let queen = |(row, &column): (usize, &u64)| Square { row, column: (column - first) as usize };
    Board::new(n, columns.iter().enumerate().map(queen).collect()).map_err(|Square { row, .. }| Flaw::OutOfRange {
        column: columns[row],
        row: row + 1,
        n,
    })
}

fn of_drawing(text: &[u8], stated: Option<usize>) -> Result<Board, Flaw> {
    let is_square = |byte: &&u8| b"Qq.".contains(byte);
    if text.iter().any(|byte| !is_square(&byte) && !is_filler(byte) && *byte != b'/')
        || !text.iter().any(|it| is_square(&it))
    {
        return Err(Flaw::Text(lines::excerpt(text)));
    }
    // Rows end at the strongest mark that the text has.
    let is_nested = text.iter().filter(|&&byte| byte == b']').count() > 1;
    let ends: &[u8] = if is_nested {
        b"]"
    } else if !text.starts_with(b"[") && text.iter().any(|it| b"/\n".contains(it)) {
        b"/\n"
    } else {
        b",;| "
    };
    let rows = text.split(|byte| ends.contains(byte)).filter(|row| row.iter().any(|it| is_square(&it)));
    let (n, mut queens) = (rows.clone().count(), Vec::new());
    for (row, text) in rows.enumerate() {
        let squares = text.iter().filter(is_square);
        if squares.clone().count() != n {
            return Err(Flaw::NotSquare { found: squares.count(), row: row + 1, rows: n });
        }
        // Two queens in a row are enough to show the fault.
        queens.extend(
            (0..).zip(squares).filter(|(_, it)| **it != b'.').map(|(column, _)| Square { row, column }).take(64),
        );
    }
    match stated {
        Some(stated) if stated != n => Err(Flaw::Rows { found: n, n: stated }),
        _ => Ok(Board::new(n, queens).expect("every row has n squares")),
    }
}

/// A board from a row's fields, which must agree with each other.
pub fn of_fields(n: Option<&[u8]>, columns: Option<&[u8]>, drawn: Option<&[u8]>) -> Result<Board, Flaw> {
    let n = n.map(stated_size).transpose()?;
    let board = read(columns.or(drawn).unwrap_or_default(), n)?;
    match columns.and(drawn) {
        Some(drawn) if read(drawn, n)? != board => Err(Flaw::Disagreement),
        _ => Ok(board),
    }
}
