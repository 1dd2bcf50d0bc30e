//! A board from its text: a list of columns, pairs of row and column, or a drawing.

use super::drawing::{self, is_filler, tokens};
use crate::puzzles::queens::board::Board;
use crate::puzzles::queens::construct::MOST_ROWS;
use crate::puzzles::square::Square;
use crate::source::{Fault, NoAnswer, lines};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Flaw {
    #[error("found {0}; expected a list of columns or rows of Q and .")]
    Text(String),
    #[error("found column {column} in row {row}; a board of size {n} has no such square")]
    OutOfRange { column: u64, row: u64, n: usize },
    #[error("not square: found {found} squares in row {row} of {rows}")]
    NotSquare { found: usize, row: usize, rows: usize },
    #[error("found {found} rows; expected {n}")]
    Rows { found: usize, n: usize },
    #[error("found {0} as n; expected 1 to 2,000,000")]
    Size(String),
    #[error("the columns and the drawn board differ")]
    Disagreement,
    #[error("found a single square, as a cut line leaves it; a 1x1 board must come first or state its n")]
    LoneSquare,
    #[error(transparent)]
    Input(Fault),
    #[error(transparent)]
    Prose(NoAnswer),
    #[error("the given queens: {0}")]
    Given(Box<Flaw>),
}

fn not_a_board(text: &[u8]) -> Flaw {
    Flaw::Text(lines::excerpt(text))
}

/// The board after a label such as `Solution 1:`, `queens =` or `3.`.
pub fn past_label(line: &[u8]) -> Option<&[u8]> {
    let end = line.iter().take(40).position(|byte| b":=.)[".contains(byte))?;
    let label = lines::trim(&line[..end]);
    let rest = lines::trim(&line[end + usize::from(line[end] != b'[')..]);
    let numbers = |text: &[u8]| tokens(text).filter(|token| lines::number(token).is_some()).count();
    let is_named = ["solution", "board", "queens", "answer", "columns"]
        .iter()
        .any(|word| lines::after(label, word).is_some_and(|rest| !rest.iter().any(u8::is_ascii_alphabetic)));
    let is_one_word = rest.len() > 3 && rest.iter().all(|byte| byte.is_ascii_digit() || b"Qq./".contains(byte));
    let is_board = match line[end] {
        _ if lines::number(label).is_some() => {
            line[end + 1..].starts_with(b" ") && numbers(rest) > 3 && !is_matrix(line)
        }
        _ if is_named => is_one_word || numbers(rest) * 2 > tokens(rest).count().max(2),
        b':' | b'=' => label.first()?.is_ascii_alphabetic() && numbers(label) < 3 && numbers(rest) > 2,
        _ => false,
    };
    is_board.then_some(rest)
}

/// Whether some numbers are the squares of a matrix and not the columns of its queens.
pub fn is_matrix(text: &[u8]) -> bool {
    text.iter().all(|&byte| b"01/".contains(&byte) || is_filler(byte))
        && text.iter().filter(|it| b"01".contains(it)).count() > 2
}

/// Whether a word's digits are each of 1 to n once, or of 0 to n - 1.
pub fn is_permutation(word: &[u8]) -> bool {
    let first = if word.contains(&b'0') { b'0' } else { b'1' };
    (4..=10).contains(&word.len()) && (first..first + word.len() as u8).all(|digit| word.contains(&digit))
}

/// A board that may be 1x1 only if it is its file's first or has its size stated.
pub fn read(text: &[u8], stated: Option<usize>, is_first: bool) -> Result<Board, Flaw> {
    let text = drawing::in_ascii(text);
    let text = past_label(&text).unwrap_or(&text);
    let has_numbers =
        text.iter().any(u8::is_ascii_digit) && !is_matrix(text) && !text.iter().any(|it| b"Qq".contains(it));
    let board = if has_numbers { of_numbers(text, stated)? } else { of_drawing(text, stated)? };
    if board.n() == 1 && stated.is_none() && !is_first { Err(Flaw::LoneSquare) } else { Ok(board) }
}

pub fn size(text: &[u8]) -> Result<usize, Flaw> {
    let n = lines::number(text.strip_suffix(b".0").unwrap_or(text)).filter(|n| (1..=u64::from(MOST_ROWS)).contains(n));
    n.map(|n| n as usize).ok_or_else(|| Flaw::Size(lines::excerpt(text)))
}

/// A board from a row's fields, which must agree with each other.
pub fn of_fields(
    n: Option<&[u8]>,
    columns: Option<&[u8]>,
    drawn: Option<&[u8]>,
    is_first: bool,
) -> Result<Board, Flaw> {
    let n = n.map(size).transpose()?;
    let board = read(columns.or(drawn).unwrap_or_default(), n, is_first)?;
    match columns.and(drawn) {
        Some(drawn) if read(drawn, n, is_first)? != board => Err(Flaw::Disagreement),
        _ => Ok(board),
    }
}

fn of_numbers(text: &[u8], stated: Option<usize>) -> Result<Board, Flaw> {
    let mut numbers: Vec<u64> =
        tokens(text).map(|it| lines::number(it).ok_or_else(|| not_a_board(it))).collect::<Result<_, _>>()?;
    let groups = text.split(|byte| b")]}".contains(byte)).map(|group| tokens(group).count()).filter(|&count| count > 0);
    let are_pairs = numbers.len() > 2 && groups.clone().all(|count| count == 2);
    // An empty field would shift the rows after it, and a field of several numbers is a board beside something else.
    let fields = text
        .split(|byte| b",;".contains(byte))
        .map(|field| tokens(field).count())
        .rev()
        .skip_while(|&count| count == 0);
    if !are_pairs && (groups.count() > 1 || (fields.clone().nth(1).is_some() && fields.clone().any(|count| count != 1)))
    {
        return Err(not_a_board(text));
    }
    if let Some(digits) =
        tokens(text).next().filter(|token| numbers.len() == 1 && token.len() <= 10 && stated.is_none_or(|n| n < 10))
    {
        numbers = digits.iter().map(|digit| u64::from(digit - b'0')).collect();
    }
    let first = u64::from(!numbers.contains(&0));
    let queens: Vec<[u64; 2]> = match are_pairs {
        true => numbers.as_chunks().0.to_vec(),
        false => (first..).zip(numbers).map(|(row, column)| [row, column]).collect(),
    };
    let n = stated.unwrap_or(queens.len());
    if queens.len() > n {
        return Err(Flaw::Rows { found: queens.len(), n });
    }
    let square = |&[row, column]: &[u64; 2]| Square { row: (row - first) as usize, column: (column - first) as usize };
    Board::new(n, queens.iter().map(square).collect()).map_err(|Square { row, column }| Flaw::OutOfRange {
        column: column as u64 + first,
        row: (row as u64).saturating_add(1),
        n,
    })
}

fn of_drawing(text: &[u8], stated: Option<usize>) -> Result<Board, Flaw> {
    // Rows end at the strongest mark that the text has.
    let is_nested = text.starts_with(b"[")
        && text[1..].trim_ascii_start().starts_with(b"[")
        && (text.contains(&b',') || !text.contains(&b'\n'));
    let is_listed = text.starts_with(b"[")
        && text.iter().any(|it| b"\"'".contains(it))
        && text.iter().filter(|&&it| it == b']').count() == 1;
    let ends: &[u8] = match text.iter().any(|it| b"/\n".contains(it)) {
        _ if is_nested => b"]",
        true if !is_listed => b"/\n",
        _ => b",;| \n",
    };
    let parts = text.split(|byte| ends.contains(byte)).map(|part| match memchr::memrchr(b'[', part) {
        Some(opening) if is_nested => (&part[..opening], &part[opening + 1..]),
        _ => (&[][..], part),
    });
    // A remark may stand between the lists of rows, but squares may not.
    let are_squares =
        |text: &[u8]| tokens(text).next().is_some() && tokens(text).flatten().all(|&symbol| drawing::is_square(symbol));
    if is_nested && parts.clone().any(|(between, _)| are_squares(between)) {
        return Err(not_a_board(text));
    }
    let lines = parts.map(|(_, row)| row);
    let is_drawn = |line: &&[u8]| {
        line.iter().any(|&it| !is_filler(it) || (it == b'|' && !is_nested)) && !lines::is_fence(line.trim_ascii())
    };
    let rows = drawing::rows(&lines.filter(is_drawn).take(3 * 4096).collect::<Vec<_>>());
    if rows.is_empty() || !rows.iter().flat_map(|(_, squares)| squares).all(|&square| drawing::is_square(square)) {
        return Err(not_a_board(text));
    }
    let n = rows.len();
    let mut queens = Vec::new();
    for (row, (_, squares)) in rows.iter().enumerate() {
        if squares.len() != n {
            return Err(Flaw::NotSquare { found: squares.len(), row: row + 1, rows: n });
        }
        // A few queens in a row are enough to show the fault.
        queens.extend(
            (0..n).filter(|&column| drawing::is_queen(squares[column])).map(|column| Square { row, column }).take(64),
        );
    }
    match stated {
        Some(stated) if stated != n => Err(Flaw::Rows { found: n, n: stated }),
        _ => Ok(Board::new(n, queens).expect("every row has n squares")),
    }
}
