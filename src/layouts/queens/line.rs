//! What a line of text is, among boards.

use super::board::{self, Flaw, is_matrix};
use super::drawing::{self, is_filler, tokens};
use crate::puzzles::queens::board::Board;
use crate::source::lines;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Blank,
    Comment,
    /// A row of a drawing, or a rule in one.
    Drawn,
    Board,
    Text,
}

/// What a trimmed line is.
pub fn classify(raw: &[u8]) -> Kind {
    let line = &*drawing::in_ascii(raw);
    let visible = line.iter().filter(|&&byte| !is_filler(byte));
    let has_queen = line.contains(&b'Q') || line.contains(&b'q');
    let squares = visible.clone().filter(|&&byte| b"Qq._-*+=".contains(&byte) || (has_queen && byte == b'0')).count();
    // Such as `=== Solution 1 ===`, or the name in `Q = [`.
    let is_title = (!has_queen && !line.contains(&b'.') && line.iter().any(u8::is_ascii_alphanumeric))
        || matches!(line, [_, b'='] | [_, b' ', b'=']);
    let is_number = |token: &&[u8]| {
        token.iter().all(|it| it.is_ascii_digit() || *it == b'-')
            && token.iter().any(u8::is_ascii_digit)
            && !lines::is_date(token)
    };
    let is_whole = || {
        line.contains(&b'/')
            || tokens(line).filter(|token| token.len() > 1 && token.iter().any(|it| b"Qq.".contains(it))).count() > 1
    };
    match line {
        _ if lines::has_only_separators(line) => Kind::Blank,
        _ if lines::is_comment(line) => Kind::Comment,
        _ if is_matrix(line) && !line.contains(&b'/') && !line.windows(3).any(|it| it == b"],[") => Kind::Drawn,
        _ if has_queen && line.iter().all(|&byte| is_filler(byte) || b"Qq0".contains(&byte)) && !is_whole() => {
            Kind::Drawn
        }
        _ if tokens(line).filter(is_number).count() * 2 > tokens(line).count() || board::past_label(line).is_some() => {
            Kind::Board
        }
        _ if squares * 2 > visible.clone().count() && !is_title => {
            if is_whole() {
                Kind::Board
            } else {
                Kind::Drawn
            }
        }
        [b'|', ..] | [b'[', b' ', b']', ..] | [b'(', b' ', b')', ..] if visible.clone().count() == 0 => Kind::Drawn,
        _ => Kind::Text,
    }
}

/// A record may also be a listed row that has lost its header: `4,1,2 4 1 3`.
pub fn read(text: &[u8], is_first: bool) -> Result<Board, Flaw> {
    let line = lines::trim(text);
    if classify(line.split(|&byte| byte == b'\n').next().unwrap_or_default()) == Kind::Drawn {
        return board::read(text, None, is_first);
    }
    let fields: Vec<&[u8]> = line.splitn(5, |byte| b",;\t".contains(byte)).map(lines::trim).collect();
    match fields[..] {
        [n, index, columns] | [n, index, columns, _] | [n, index, columns, _, b""]
            if lines::number(index).is_some() && (columns.contains(&b' ') || [n, index, columns] == [b"1"; 3]) =>
        {
            board::of_fields(Some(n), Some(columns), fields.get(3).copied().filter(|it| !it.is_empty()), is_first)
        }
        _ => board::read(line, None, is_first),
    }
}
