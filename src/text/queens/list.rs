//! Lists of columns, and the labels before them.

use super::symbols::*;
use crate::puzzles::queens::board::Board;
use crate::text::lines;

/// The smallest board with a solution, 1x1 aside. Fewer numbers among words are counts, and no board.
pub const MIN_SIZE: usize = 4;
/// The largest board whose columns are gathered on the stack.
const MAX_QUICK_SIZE: usize = 128;
/// The end of a label is sought in this many bytes, so that a long list is not searched.
const MAX_LABEL: usize = 40;

/// Reads a list of columns into `board`, in one pass and with no allocation. False if it is anything else, or has a flaw.
#[inline]
pub fn read_columns(text: &[u8], stated: Option<usize>, board: &mut Board) -> bool {
    read_list(text.strip_prefix(b"array(").unwrap_or(text), 2, stated, board)
        || split_label(text).is_some_and(|it| read_list(it.1, MIN_SIZE, stated, board))
}

#[inline]
fn read_list(list: &[u8], min_len: usize, stated: Option<usize>, board: &mut Board) -> bool {
    let (mut columns, mut len, mut bits) = ([0; MAX_QUICK_SIZE], 0, 0);
    let is_list = scan(list, |column| {
        columns[len % MAX_QUICK_SIZE] = column as u8;
        (len, bits) = (len + 1, bits | column);
    });
    (is_list && bits <= u8::MAX.into() && (min_len..=MAX_QUICK_SIZE).contains(&len) && !is_matrix(list))
        && board.set_columns(stated.unwrap_or(len), &columns[..len])
}

/// Gives `take` the numbers of a list, and says whether it is one: brackets stand only around it, and a comma between all
/// of its numbers or none. An empty field would shift the rows after it, and a field of several numbers is a board itself.
#[inline(always)]
pub fn scan(text: &[u8], mut take: impl FnMut(u64)) -> bool {
    let mut rest = &text[text.iter().take_while(|&&byte| is(byte, BLANK | OPENER)).count()..];
    let mut first_gap = u64::MAX;
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        let (mut number, mut gap) = (u64::from(digit - b'0'), 0);
        rest = after;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (number, rest) = (number.min(u64::MAX / 16) * 10 + u64::from(digit - b'0'), after);
        }
        take(number);
        // The two usual gaps need no closer look.
        if let ([b' ', after @ ..], 0) | ([b',', b' ', after @ ..], 1) = (rest, first_gap)
            && after.first().is_some_and(u8::is_ascii_digit)
        {
            rest = after;
            continue;
        }
        let tail = rest;
        while let [byte @ (..b'0' | b':'..), after @ ..] = rest {
            (gap, rest) = (gap + u64::from(class(*byte) & !BLANK), after);
        }
        if rest.is_empty() {
            return has_only(tail, FILLER & !NOT_ASCII);
        } else if gap > COMMA.into() || ![gap, u64::MAX].contains(&std::mem::replace(&mut first_gap, gap)) {
            break;
        }
    }
    false
}

enum Label {
    /// `3.` or `3)`.
    Number,
    /// `Solution 1` or another name for a board, before any mark.
    Name,
    /// Any words before `:` or `=`, unless they hold a list themselves.
    Words,
}

fn split_label(line: &[u8]) -> Option<(Label, &[u8])> {
    let end = line.iter().take(MAX_LABEL).position(|byte| matches!(byte, b':' | b'=' | b'.' | b')' | b'['))?;
    let label = lines::trim(&line[..end]);
    let is_name = |name| lines::after(label, name).is_some_and(|rest| !rest.iter().any(u8::is_ascii_alphabetic));
    let kind = match line[end] {
        _ if lines::number(label).is_some() && line[end + 1..].starts_with(b" ") && !is_matrix(line) => Label::Number,
        _ if !label.first()?.is_ascii_alphabetic() => return None,
        _ if ["solution", "board", "queens", "answer", "columns"].into_iter().any(is_name) => Label::Name,
        b':' | b'=' if places(label) < MIN_SIZE - 1 => Label::Words,
        _ => return None,
    };
    Some((kind, lines::trim(&line[end + usize::from(line[end] != b'[')..])))
}

/// The board after a label: `Solution 1: 2 4 1 3`, but not `Board size: 4`. The plainer the label, the less must follow.
pub fn past_label(line: &[u8]) -> Option<&[u8]> {
    let (label, rest) = split_label(line)?;
    let is_one_word = || rest.len() >= MIN_SIZE && has_only(rest, DIGIT | QUEEN | DOT | SLASH);
    let is_board = match label {
        Label::Number => places(rest) >= MIN_SIZE,
        Label::Words => places(rest) >= MIN_SIZE - 1,
        Label::Name => is_one_word() || places(rest) * 2 > tokens(rest).count().max(2),
    };
    is_board.then_some(rest)
}

/// How many numbers and chess squares some text has.
fn places(text: &[u8]) -> usize {
    tokens(text).filter(|token| has_only(token, DIGIT) || chess_square(token).is_some()).count()
}

/// The row and the column, from 1, of `b1`, `B1` or `Qb1`.
pub fn chess_square(token: &[u8]) -> Option<[u64; 2]> {
    let ([b'Q', letter @ b'a'..=b'z', digits @ ..] | [letter, digits @ ..]) = token else { return None };
    let column = letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() - b'a' + 1)?;
    Some([lines::number(digits).filter(|&row| row > 0)?, column.into()])
}

/// Zeros and ones are the squares of a matrix, once there are too many for the columns of 2x2: `0 1 0`, but not `0 1`.
pub fn is_matrix(text: &[u8]) -> bool {
    has_only(text, ZERO | ONE | SLASH | FILLER) && count(text, ZERO | ONE) > 2
}

/// A word's digits are each of 1 to n once, or of 0 to n - 1: `2413`, but not `2025`.
pub fn is_permutation(word: &[u8]) -> bool {
    let first = if word.contains(&b'0') { b'0' } else { b'1' };
    (MIN_SIZE..=10).contains(&word.len()) && (first..first + word.len() as u8).all(|digit| word.contains(&digit))
}
