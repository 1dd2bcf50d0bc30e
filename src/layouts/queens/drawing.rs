//! Boards drawn as rows of squares.

use std::borrow::Cow;

/// What may stand between squares or numbers. It includes the bytes of typographic quotes and no-break spaces.
pub fn is_filler(byte: u8) -> bool {
    b" \t\r\n,;|\"'[](){}".contains(&byte) || !byte.is_ascii()
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_filler(byte)).filter(|token| !token.is_empty())
}

/// The text with chess queens as `Q`, dots as `.` and drawn lines as `|`, `-` and `+`. Any other stranger becomes `?`.
pub fn in_ascii(text: &[u8]) -> Cow<'_, [u8]> {
    let plain = |symbol: char| match symbol {
        '♛' | '♕' => b'Q',
        '·' | '□' | '■' => b'.',
        '│' | '┃' | '║' => b'|',
        '─' | '━' | '═' => b'-',
        '\u{2500}'..='\u{257f}' => b'+',
        '“' | '”' | '‘' | '’' => b'"',
        '\u{a0}' | '\u{feff}' => b' ',
        _ => u8::try_from(symbol).ok().filter(u8::is_ascii).unwrap_or(b'?'),
    };
    let text = text.strip_prefix(b"array(").unwrap_or(text);
    // NumPy writes a matrix of floats as `[0. 1. 0. 0.]`.
    if text.windows(3).any(|it| matches!(it, b"0. " | b"0.]" | b"0.,"))
        && text.iter().all(|&it| b"01.".contains(&it) || is_filler(it))
    {
        return text.iter().copied().filter(|&byte| byte != b'.').collect();
    }
    if text.is_ascii() { text.into() } else { crate::source::lines::decode(text).chars().map(plain).collect() }
}

pub fn is_queen(square: u8) -> bool {
    b"Qq1".contains(&square)
}

pub fn is_square(symbol: u8) -> bool {
    is_queen(symbol) || b"._-* 0".contains(&symbol)
}

/// Whether a line can only be a rule between rows.
pub fn is_frame(line: &[u8]) -> bool {
    line.iter().all(|byte| b"+-=| \r".contains(byte)) && line.iter().any(|byte| b"+=".contains(byte))
}

/// Whether a line may be a rule as well as a row of empty squares.
fn is_rule(line: &[u8]) -> bool {
    b"-_*"
        .iter()
        .any(|stroke| line.contains(stroke) && line.iter().all(|byte| byte == stroke || b"| \r".contains(byte)))
}

/// A row's squares, with a space for one that is left blank. `has_outer_bars` says that bars also stand around it.
pub fn squares(row: &[u8], has_outer_bars: bool) -> Vec<u8> {
    let visible = |text: &[u8]| text.iter().copied().filter(|&byte| !is_filler(byte)).collect::<Vec<u8>>();
    let written = visible(row);
    let trimmed = row.trim_ascii();
    let (inside, separator) = match trimmed {
        _ if written.iter().any(|&square| !is_queen(square)) => return written,
        [b'|', inside @ .., b'|'] if has_outer_bars => (inside, b'|'),
        [opening @ (b'[' | b'('), inside @ .., b']' | b')'] if !row.contains(&b',') => (inside, *opening),
        _ => (row, b"|,;\t".iter().copied().find(|it| row.contains(it)).unwrap_or(b'|')),
    };
    let square = |field: &[u8]| match visible(field)[..] {
        [] => Some(b' '),
        [square] => Some(square),
        _ => None,
    };
    inside.split(|&byte| byte == separator).map(square).collect::<Option<_>>().unwrap_or(written)
}

/// The rows of squares among some lines, each with its line's index.
pub fn rows(lines: &[&[u8]]) -> Vec<(usize, Vec<u8>)> {
    let drawn = || lines.iter().copied().enumerate().filter(|(_, line)| !is_frame(line));
    let has_outer_bars = drawn().all(|(_, line)| is_rule(line) || line.trim_ascii().starts_with(b"|"));
    let model = drawn().find(|(_, line)| !is_rule(line)).map(|(_, line)| squares(line, has_outer_bars));
    let is_row = |line: &[u8], squares: &[u8]| {
        let is_alike = |model: &Vec<u8>| {
            model.len() == squares.len() && model.contains(&squares[0]) && (!has_outer_bars || line.contains(&b'|'))
        };
        !is_rule(line) || model.as_ref().is_none_or(is_alike)
    };
    let rows = drawn().map(|(index, line)| (index, squares(line, has_outer_bars)));
    rows.filter(|(index, squares)| is_row(lines[*index], squares)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_square_counts_between_any_marks() {
        for row in [" |Q| | ", "|Q||", "[ ][Q][ ][ ]", ",Q,,", "\tQ\t\t", "['', 'Q', '', '']"] {
            assert_eq!(squares(row.as_bytes(), false), b" Q  ", "{row}");
        }
        assert_eq!(squares(b"|   | Q |   |   |", true), b" Q  ");
    }
}
