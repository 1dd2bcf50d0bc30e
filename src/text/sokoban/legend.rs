//! The ways of writing a board, each turned into plain XSB.

use super::sok_line::{self, Symbols};
use crate::puzzles::sokoban::level::{Defect, MAX_SIDE, Tile};
use crate::text::{DEPTH_LIMIT, Fault, lines};

/// The symbols in which a level is drawn.
///
/// It is parsed from `xsb`, `numeric`, `reasoning-gym` or `ragen`, or from seven symbols of your own: wall, floor, goal,
/// box, box on goal, player and player on goal. The symbols below are in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Legend {
    /// The usual `# .$*@+`, with `-` and `_` for floor too, and with the counts and groups of the SOK format.
    #[default]
    Xsb,
    /// The digits `2043715`, between commas or spaces.
    Numeric,
    /// reasoning-gym's `+-X@$*%`.
    ReasoningGym,
    /// RAGEN's `#_OX√PS`.
    Ragen,
    /// Seven symbols of your own.
    Custom(CustomLegend),
}

/// Seven different symbols. Parsing a [`Legend`] makes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CustomLegend(pub(crate) [char; 7]);

#[derive(Clone, Debug)]
pub enum BadLevel {
    Defect(Defect),
    Unreadable(BadBoard),
}

impl From<Defect> for BadLevel {
    fn from(defect: Defect) -> BadLevel {
        BadLevel::Defect(defect)
    }
}

/// Why a board's text cannot be turned into rows.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BadBoard {
    #[error("found {found} in row {row} of the board; expected a symbol of the legend")]
    Symbol { found: String, row: usize },
    #[error("a count or group in row {0} of the board is empty or not closed")]
    RunLength(usize),
    #[error(transparent)]
    Input(Fault),
}

const XSB: &[u8; 7] = b"#-.$*@+";
/// The maximum size in bytes of an expanded board, not counting trailing spaces.
const MAX_BYTES: usize = 2 * MAX_SIDE * MAX_SIDE;

impl Legend {
    /// The symbols for wall, floor, goal, box, box on goal, player and player on goal, in that order.
    fn symbols(self) -> [char; 7] {
        match self {
            Legend::Xsb => XSB.map(char::from),
            Legend::Numeric => ['2', '0', '4', '3', '7', '1', '5'],
            Legend::ReasoningGym => ['+', '-', 'X', '@', '$', '*', '%'],
            Legend::Ragen => ['#', '_', 'O', 'X', '√', 'P', 'S'],
            Legend::Custom(CustomLegend(symbols)) => symbols,
        }
    }

    pub(crate) fn tile(self, symbol: char) -> Option<Tile> {
        let symbol = if self == Legend::Xsb && " _".contains(symbol) { '-' } else { symbol };
        self.symbols().iter().position(|&it| it == symbol).map(|index| Tile::ALL[index])
    }

    /// Whether some text is digits between commas, perhaps in braces or brackets.
    pub(crate) fn is_numeric_map(text: &[u8]) -> bool {
        let text = past_declaration(text);
        text.iter().filter(|&&byte| byte == b',').count() >= 2
            && text.iter().any(u8::is_ascii_digit)
            && text.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || b",;|{}[]".contains(byte))
    }

    /// Whether a line without trailing space is a row in this legend. Legends other than XSB allow a typo.
    pub(crate) fn is_row(self, line: &[u8]) -> bool {
        if self == Legend::Xsb {
            return sok_line::is_sure_row(line, Symbols::of(line));
        }
        let text = lines::decode(if self == Legend::Numeric { past_declaration(line) } else { line });
        let (symbols, mut known, mut all) = (self.symbols(), 0, 0);
        for it in text.chars().filter(|&it| it != ' ') {
            let is_symbol = symbols.contains(&it) || (self == Legend::Numeric && it.is_ascii_digit());
            known += usize::from(is_symbol);
            all += usize::from(
                is_symbol || !(it.is_whitespace() || matches!(it, ',' | ';' | '|' | '{' | '}' | '[' | ']')),
            );
            // The rest of the line could not make up for this many unknown symbols.
            if 3 * (all - known) > text.len() {
                return false;
            }
        }
        let is_walled = || text.contains(symbols[0]) && known == all && text.trim().len() >= 3;
        let is_apart = || text.trim().split([',', ' ', '\t']).filter(|it| !it.is_empty()).count() > 2;
        known * 3 >= all * 2
            && (all >= 3 || is_walled())
            && (self != Legend::Numeric || (is_apart() && !text.contains(['/', ':', '-'])))
    }

    fn is_visible_symbol(self, symbol: char) -> bool {
        symbol != ' ' && self.symbols().contains(&symbol)
    }

    /// Converts a board to rows of `# - . $ * @ +` and spaces, each ending in LF or `|`.
    pub(crate) fn to_plain(self, text: &[u8]) -> Result<Vec<u8>, BadLevel> {
        let text = &*lines::with_plain_spaces(text);
        if self == Legend::Xsb { expand(text) } else { self.translate(text) }
    }

    fn translate(self, text: &[u8]) -> Result<Vec<u8>, BadLevel> {
        let mut plain = Vec::new();
        let is_numeric = self == Legend::Numeric;
        let lines = lines::split(text).map(|line| if is_numeric { past_declaration(line) } else { line });
        let rows = lines.flat_map(|line| {
            line.split(|byte| (*byte == b'|' && !self.is_visible_symbol('|')) || (is_numeric && b"}]".contains(byte)))
        });
        for (index, row) in rows
            .map(lines::trim_end)
            .filter(|row| row.iter().any(|&byte| !b" \t\r,;{[".contains(&byte) || self.is_visible_symbol(byte.into())))
            .enumerate()
        {
            let row = lines::decode(row);
            let tokens = row
                .split(|it: char| {
                    (it.is_whitespace() && !self.symbols().contains(&it)) || (is_numeric && ",;{[".contains(it))
                })
                .filter(|it| !it.is_empty());
            let bad = |found: &str| {
                BadLevel::Unreadable(BadBoard::Symbol { found: lines::excerpt(found.as_bytes()), row: index + 1 })
            };
            let are_apart = tokens.clone().nth(1).is_some();
            if is_numeric && row.contains(",,") {
                return Err(bad(",,"));
            }
            for token in tokens {
                if is_numeric && are_apart && token.len() > 1 {
                    return Err(bad(token));
                }
                for symbol in token.chars() {
                    let meaning = self.symbols().iter().position(|&it| it == symbol);
                    plain.push(XSB[meaning.ok_or_else(|| bad(&symbol.to_string()))?]);
                }
            }
            plain.push(b'\n');
        }
        Ok(plain)
    }
}

/// The text after a declaration such as `int map[8][8] =`.
fn past_declaration(line: &[u8]) -> &[u8] {
    memchr::memrchr(b'=', line).map_or(line, |at| &line[at + 1..])
}

/// Expands the run-length counts and groups of the SOK format.
fn expand(text: &[u8]) -> Result<Vec<u8>, BadLevel> {
    let mut plain: Vec<u8> = Vec::new();
    for line in lines::split(text) {
        let line = lines::trim_end(line);
        let line = line.strip_suffix(b"|").unwrap_or(line);
        // Where each open group starts, and its count.
        let mut groups: Vec<(usize, usize)> = Vec::new();
        let mut count: Option<usize> = None;
        let row = |plain: &[u8]| 1 + plain.iter().filter(|byte| b"\n|".contains(byte)).count();
        for (at, &byte) in line.iter().enumerate() {
            let (start, times) = match byte {
                b'0'..=b'9' => {
                    count = Some((count.unwrap_or(0) * 10 + usize::from(byte - b'0')).min(MAX_BYTES + 1));
                    continue;
                }
                b'(' if groups.len() == DEPTH_LIMIT => {
                    return Err(BadLevel::Unreadable(BadBoard::Input(Fault::TooDeep)));
                }
                b'(' => {
                    groups.push((plain.len(), count.take().unwrap_or(1)));
                    continue;
                }
                b')' => groups
                    .pop()
                    .filter(|_| count.is_none())
                    .ok_or_else(|| BadLevel::Unreadable(BadBoard::RunLength(row(&plain))))?,
                _ => {
                    let symbol = match byte {
                        b'p' => b'@',
                        b'P' => b'+',
                        b'b' => b'$',
                        b'B' => b'*',
                        _ if XSB.contains(&byte) || b" _|".contains(&byte) => byte,
                        _ => {
                            return Err(BadLevel::Unreadable(BadBoard::Symbol {
                                found: lines::first_character(&line[at..]),
                                row: row(&plain),
                            }));
                        }
                    };
                    plain.push(symbol);
                    (plain.len() - 1, count.take().unwrap_or(1))
                }
            };
            let end = plain.len();
            if times == 0 || start == end {
                return Err(BadLevel::Unreadable(BadBoard::RunLength(row(&plain))));
            }
            if (end - start).saturating_mul(times) > MAX_BYTES - start.min(MAX_BYTES) {
                return Err(Defect::TooLarge.into());
            }
            (1..times).for_each(|_| plain.extend_from_within(start..end));
        }
        if count.is_some() || !groups.is_empty() {
            return Err(BadLevel::Unreadable(BadBoard::RunLength(row(&plain))));
        }
        plain.push(b'\n');
    }
    Ok(plain)
}
