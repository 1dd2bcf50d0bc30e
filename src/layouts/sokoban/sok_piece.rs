//! What the SOK layout claims, and the items that it becomes.

use std::borrow::Cow;

use super::legend::Legend;
use super::notes;
use super::record::{FoundLevel, FoundScript, Item};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::lines;

/// An item as it is claimed. It is kept small, since it passes through the ledger.
pub enum Piece<'a> {
    /// With the lines of its board and of its title.
    Level {
        lines: [u64; 2],
        title: Box<[u8]>,
        rows: &'a [u8],
    },
    Title(&'a [u8]),
    Script {
        line: u64,
        title: Heading<'a>,
        moves: Cow<'a, [u8]>,
    },
    Other(Box<Item<'a>>),
}

/// What stands above a script.
pub enum Heading<'a> {
    Text(&'a [u8]),
    Claims(Option<Box<Claims>>),
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub fn hand_to(self, legend: Legend, take: &mut dyn FnMut(Item) -> bool) -> bool {
        match self {
            Piece::Level { lines: [line, first_line], title, rows } => {
                let board = Ok(match rows {
                    [.., b'\r', b'\n'] => lines::split(rows)
                        .flat_map(|row| [lines::trim_end(row), b"\n"])
                        .collect::<Vec<_>>()
                        .concat()
                        .into(),
                    _ => rows.into(),
                });
                take(Item::Level(FoundLevel {
                    line,
                    first_line,
                    title: Cow::Borrowed(&title),
                    board,
                    legend: Some(legend),
                    kept: Vec::new(),
                    is_attempt: false,
                }))
            }
            Piece::Title(title) => take(Item::Title(title.into())),
            Piece::Script { line, title, moves } => {
                let claims = match title {
                    Heading::Text(text) => notes::claims(text),
                    Heading::Claims(claims) => claims.map_or_else(Claims::default, |claims| *claims),
                };
                take(Item::Script(FoundScript { line, claims, moves: Ok(moves) }))
            }
            Piece::Other(item) => take(*item),
        }
    }
}
