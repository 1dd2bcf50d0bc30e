//! From a level's text to a board.
//!
//! In plain terms: turn each character into its cell's flags, and count players, boxes and goals. A row's end becomes
//! a wall, so text whose rows are equally long is a padded board as it stands, and a vector does 64 cells at once.

use super::board::{BOX, Board, GOAL, MOST_SIDE, ORIGIN, OUTSIDE, Position, WALL};
use crate::layouts::sokoban::legend::{BadLevel, Legend};
use crate::simd::{ByteLanes, Bytes, Kernel, MAX_BYTES, Simd, Words};

const PLAYER: u8 = 16;
const EDGE: u8 = WALL | OUTSIDE;
const MOST_TEXT: usize = MOST_SIDE * (MOST_SIDE + 1);

const SYMBOLS: [(u8, u8); 11] = [
    (b' ', 0),
    (b'-', 0),
    (b'_', 0),
    (b'#', WALL),
    (b'.', GOAL),
    (b'$', BOX),
    (b'*', BOX | GOAL),
    (b'@', PLAYER),
    (b'+', PLAYER | GOAL),
    (b'|', EDGE),
    (b'\n', EDGE),
];

/// By a byte's high four bits, what to XOR into its low four so that no two symbols share them.
const SCRAMBLE: [u8; 16] = [8, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

const fn slot(byte: u8) -> usize {
    ((byte ^ SCRAMBLE[byte as usize >> 4]) & 15) as usize
}

/// By slot, the symbol and its flags.
const TABLES: [[u8; 16]; 2] = {
    let (mut tables, mut index) = ([[b' '; 16], [0; 16]], 0);
    while index < SYMBOLS.len() {
        let (symbol, flags) = SYMBOLS[index];
        (tables[0][slot(symbol)], tables[1][slot(symbol)]) = (symbol, flags);
        index += 1;
    }
    tables
};

#[derive(Default)]
struct Census {
    has_other_symbols: bool,
    players: usize,
    /// Where the last player stands in the text.
    player: usize,
    boxes: usize,
    goals: usize,
    boxes_on_goals: usize,
    row_ends: usize,
    /// The length of the first row, if one has ended.
    first_width: Option<usize>,
}

/// Which cells of some text are what.
struct Masks {
    others: u64,
    players: u64,
    boxes: u64,
    goals: u64,
    row_ends: u64,
}

impl Census {
    #[inline(always)]
    fn add(&mut self, start: usize, wanted: u64, masks: Masks) {
        let ones = |mask: u64| (mask & wanted).count_ones() as usize;
        self.has_other_symbols |= masks.others & wanted != 0;
        self.players += ones(masks.players);
        self.player = if masks.players & wanted != 0 {
            start + (masks.players & wanted).trailing_zeros() as usize
        } else {
            self.player
        };
        self.boxes += ones(masks.boxes);
        self.goals += ones(masks.goals);
        self.boxes_on_goals += ones(masks.boxes & masks.goals);
        if self.row_ends == 0 && masks.row_ends & wanted != 0 {
            self.first_width = Some(start + (masks.row_ends & wanted).trailing_zeros() as usize);
        }
        self.row_ends += ones(masks.row_ends);
    }
}

struct Translate<'a> {
    text: &'a [u8],
    cells: &'a mut [u8],
}

impl Kernel for Translate<'_> {
    type Output = Census;

    fn plain(self) -> Census {
        let mut census = Census::default();
        for (index, (&symbol, cell)) in self.text.iter().zip(self.cells).enumerate() {
            let flags = TABLES[1][slot(symbol)];
            *cell = flags & !PLAYER;
            census.has_other_symbols |= TABLES[0][slot(symbol)] != symbol;
            if flags > WALL {
                let [players, boxes, goals, row_ends] =
                    [PLAYER, BOX, GOAL, OUTSIDE].map(|flag| u64::from(flags & flag != 0));
                census.add(index, 1, Masks { others: 0, players, boxes, goals, row_ends });
            }
        }
        census
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> Census {
        let (mut census, len, mut padded) = (Census::default(), self.text.len(), [0; MAX_BYTES]);
        let text = if len < L::BYTES {
            padded[..len].copy_from_slice(self.text);
            &padded
        } else {
            self.text
        };
        let mut done = 0;
        while done < len {
            // The last vector overlaps the one before it.
            let start = done.min(len.saturating_sub(L::BYTES));
            let wanted = (u64::MAX >> (64 - len.min(L::BYTES))) & (u64::MAX << (done - start));
            let symbols = lanes.load_bytes(&text[start..]);
            let (flags, others) = flags_of(lanes, symbols);
            (flags & lanes.splat_byte(!PLAYER)).store_bytes(&mut self.cells[start..]);
            let masks = Masks {
                others,
                players: with_flag(flags, PLAYER),
                boxes: with_flag(flags, BOX),
                goals: with_flag(flags, GOAL),
                row_ends: with_flag(flags, OUTSIDE),
            };
            census.add(start, wanted, masks);
            done += L::BYTES;
        }
        census
    }
}

/// Each symbol's flags, and the mask of bytes that are none of the usual symbols.
#[inline(always)]
pub fn flags_of<L: ByteLanes>(lanes: L, symbols: L::Vector) -> (L::Vector, u64) {
    let slots = symbols ^ lanes.table(&SCRAMBLE).lookup(symbols.shr(4) & lanes.splat_byte(15));
    (lanes.table(&TABLES[1]).lookup(slots), !lanes.table(&TABLES[0]).lookup(slots).equal_bytes(symbols))
}

#[inline(always)]
fn with_flag(flags: impl Bytes, flag: u8) -> u64 {
    flags.shl(flag.leading_zeros()).top_bits()
}

fn is_row_end(byte: &u8) -> bool {
    *byte == b'\n' || *byte == b'|'
}

/// Whether a row ends after every `width` cells, and none in a space.
#[inline(always)]
fn rows_end_evenly(mut text: &[u8], width: usize) -> bool {
    while let Some(([.., last, end], rest)) = text.split_at_checked(width + 1) {
        if *last == b' ' || !is_row_end(end) {
            return false;
        }
        text = rest;
    }
    true
}

/// Without the blank rows at its start and end.
#[inline]
fn trimmed(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b' ' | b'\n' | b'|'] = text {
        text = rest;
    }
    let first_symbol = text.iter().position(|byte| *byte != b' ' && !is_row_end(byte)).unwrap_or(0);
    &text[text[..first_symbol].iter().rposition(is_row_end).map_or(0, |end| end + 1)..]
}

impl Board {
    /// Sets up a level. With no legend it is XSB, or else a numeric map.
    #[inline(always)]
    pub fn load(&mut self, simd: Simd, text: &[u8], legend: Option<Legend>) -> Result<(), BadLevel> {
        if legend.is_none_or(|legend| legend == Legend::Xsb)
            && let Some(outcome) = self.load_plain(simd, trimmed(text))
        {
            return outcome;
        }
        self.load_translated(simd, text, legend)
    }

    fn load_translated(&mut self, simd: Simd, text: &[u8], legend: Option<Legend>) -> Result<(), BadLevel> {
        let legend = legend.unwrap_or(if Legend::is_numeric_map(text) { Legend::Numeric } else { Legend::Xsb });
        self.load_plain(simd, trimmed(&legend.to_plain(text)?)).unwrap_or(Err(BadLevel::TooLarge))
    }

    /// `None` if the text is more than rows of the usual symbols.
    #[inline(always)]
    fn load_plain(&mut self, simd: Simd, text: &[u8]) -> Option<Result<(), BadLevel>> {
        let census =
            (text.len() <= MOST_TEXT).then(|| simd.run(Translate { text, cells: &mut self.cells[ORIGIN..] }))?;
        (!census.has_other_symbols).then(|| self.arrange(text, &census))
    }

    #[inline(always)]
    fn arrange(&mut self, text: &[u8], census: &Census) -> Result<(), BadLevel> {
        let (width, height) = (census.first_width.unwrap_or(text.len()), census.row_ends + 1);
        let is_even = text.len() + 1 == height * (width + 1) && rows_end_evenly(text, width);
        (self.width, self.height, self.boxes) = (width, height, census.boxes);
        let player = if is_even { census.player } else { self.pad_rows(text, census.player)? };
        self.position = Position { player: ORIGIN + player, boxes_off_goals: census.boxes - census.boxes_on_goals };
        if self.width > MOST_SIDE || height > MOST_SIDE {
            return Err(BadLevel::TooLarge);
        }
        let below = &mut self.cells[ORIGIN + height * (self.width + 1) - 1..];
        if self.width < 32 {
            below[..34].fill(EDGE)
        } else {
            below[..self.width + 2].fill(EDGE)
        }
        match *census {
            _ if text.is_empty() => Err(BadLevel::Empty),
            Census { players: 0 | 2.., .. } => Err(BadLevel::Players(census.players)),
            Census { boxes: 0, .. } => Err(BadLevel::NoBoxes),
            Census { boxes, goals, .. } if boxes != goals => Err(BadLevel::Unbalanced { boxes, goals }),
            _ => Ok(()),
        }
    }

    /// Moves ragged rows apart to one width, and returns where the player then is. Spaces that end a row are outside.
    fn pad_rows(&mut self, text: &[u8], player: usize) -> Result<usize, BadLevel> {
        if self.height > MOST_SIDE {
            return Err(BadLevel::TooLarge);
        }
        let mut start = 0;
        let rows: Vec<(usize, usize)> = (memchr::memchr2_iter(b'\n', b'|', text).chain([text.len()]))
            .map(|end| (start, std::mem::replace(&mut start, end + 1)..end))
            .map(|(start, row)| (start, text[row].trim_ascii_end().len()))
            .collect();
        self.width = rows.iter().map(|&(_, len)| len).max().unwrap_or(0);
        if self.width > MOST_SIDE {
            return Err(BadLevel::TooLarge);
        }
        let (stride, translated) = (self.width + 1, self.cells[ORIGIN..][..text.len()].to_vec());
        let cells = &mut self.cells[ORIGIN..][..self.height * stride];
        cells.fill(EDGE);
        for (row, &(start, len)) in cells.chunks_mut(stride).zip(&rows) {
            row[..len].copy_from_slice(&translated[start..start + len]);
        }
        let row = rows.partition_point(|&(start, _)| start <= player) - 1;
        Ok(row * stride + player - rows[row].0)
    }
}
