//! The kernel that matches a pattern.
//!
//! In plain terms: compare the text with the fixed bytes, see that each cell is one of the symbols, and pass each hole
//! up to the first byte that it may not hold. The scalar level matches nothing, and so shows what the careful readers do.

use std::ops::RangeInclusive;

use super::gather::Gather;
use super::place::Match;
use crate::simd::{ByteLanes, Bytes, Kernel, MAX_BYTES, Simd, Words};

pub const MAX_RUN: usize = 512;

/// What a layout needs to read its matches.
pub trait Plan: Send + Sync + 'static {
    /// The careful reader looks past a record's end, so a match counts only if another follows it.
    const NEEDS_SUCCESSOR: bool = false;

    /// What sets of bytes cannot say of a record, such as that a number is well formed.
    #[inline(always)]
    fn confirms(&self, _record: Match) -> bool {
        true
    }
}

impl Plan for () {}

/// A set of bytes, in which those from 128 on are all members or none is.
#[derive(Clone, Copy)]
pub(super) struct ByteSet {
    /// By a byte's low four bits, a bit for each value of the high four that makes it a member.
    low: [u8; 16],
    high: [u8; 16],
}

impl ByteSet {
    pub fn of(is_member: impl Fn(u8) -> bool) -> ByteSet {
        let low = |low: usize| (0..8).fold(0, |bits, high| bits | u8::from(is_member(high << 4 | low as u8)) << high);
        let high = |high: usize| if high < 8 { 1 << high } else { u8::from(!is_member(128)) };
        ByteSet { low: std::array::from_fn(low), high: std::array::from_fn(high) }
    }

    pub(super) fn contains(&self, byte: u8) -> bool {
        self.high[usize::from(byte >> 4)] & if byte < 128 { !self.low[usize::from(byte & 15)] } else { 0xff } == 0
    }

    /// Nonzero for each byte that is no member.
    #[inline(always)]
    fn outsiders<L: ByteLanes>(&self, lanes: L, bytes: L::Vector) -> L::Vector {
        lanes.table(&self.high).lookup(bytes.shr(4) & lanes.splat_byte(15)) & !lanes.table(&self.low).lookup(bytes)
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    /// All ones where a byte is fixed.
    is_fixed: [u8; MAX_BYTES],
    /// The fixed bytes. Elsewhere all ones for a cell, and zero past the end.
    wanted: [u8; MAX_BYTES],
}

/// Fixed bytes and cells.
pub(super) struct Stretch {
    len: usize,
    blocks: Vec<Block>,
    /// A mask and the bytes under it, if all are fixed and fit in a word.
    word: Option<[u64; 2]>,
}

impl Stretch {
    /// `None` stands for a cell.
    pub fn of(bytes: &[Option<u8>]) -> Stretch {
        let mut blocks =
            vec![Block { is_fixed: [0; MAX_BYTES], wanted: [0; MAX_BYTES] }; bytes.len().div_ceil(MAX_BYTES)];
        for (at, byte) in bytes.iter().enumerate() {
            blocks[at / MAX_BYTES].is_fixed[at % MAX_BYTES] = byte.map_or(0, |_| 0xff);
            blocks[at / MAX_BYTES].wanted[at % MAX_BYTES] = byte.unwrap_or(0xff);
        }
        let word = |part: &[u8; MAX_BYTES]| u64::from_le_bytes(*part.first_chunk().expect("a block is longer"));
        let word = blocks.first().map_or([0; 2], |block| [word(&block.is_fixed), word(&block.wanted)]);
        Stretch { len: bytes.len(), blocks, word: (bytes.len() <= 8 && !bytes.contains(&None)).then_some(word) }
    }

    /// The place after it, if it stands at `at`.
    #[inline(always)]
    fn pass<L: ByteLanes>(&self, lanes: L, symbols: &ByteSet, text: &[u8], at: usize) -> Option<usize> {
        if let Some([mask, wanted]) = self.word {
            return (u64::from_le_bytes(*text.get(at..)?.first_chunk()?) & mask == wanted).then_some(at + self.len);
        }
        let text = text.get(at..at + self.blocks.len() * MAX_BYTES)?;
        let mut faults = lanes.splat(0);
        for (bytes, block) in text.as_chunks::<MAX_BYTES>().0.iter().zip(&self.blocks) {
            for part in 0..MAX_BYTES / L::BYTES {
                let bytes = lanes.load_bytes(&bytes[part * L::BYTES..]);
                let wanted = lanes.load_bytes(&block.wanted[part * L::BYTES..]);
                let is_fixed = lanes.load_bytes(&block.is_fixed[part * L::BYTES..]);
                faults = faults | is_fixed.select(bytes ^ wanted, symbols.outsiders(lanes, bytes) & wanted);
            }
        }
        (faults.nonzero() == 0).then_some(at + self.len)
    }
}

/// Short records with no holes, in a row that fills whole vectors, so that comparing them wastes no lanes.
pub(super) struct Tile {
    stretch: Stretch,
    /// Each symbol, by its low four bits.
    symbols: [u8; 16],
}

impl Tile {
    /// `None` if two symbols have the same low bits.
    pub fn of(record: &[Option<u8>], symbols: &[u8]) -> Option<Tile> {
        let mut table = [0xff; 16];
        let are_apart = symbols.iter().all(|&it| std::mem::replace(&mut table[usize::from(it % 16)], it) == 0xff);
        let records = MAX_BYTES >> record.len().trailing_zeros().min(1);
        (are_apart && record.len() < 256)
            .then(|| Tile { stretch: Stretch::of(&record.repeat(records)), symbols: table })
    }

    #[inline(always)]
    fn matches<L: ByteLanes>(&self, lanes: L, text: &[u8]) -> bool {
        let (mut faults, symbols) = (lanes.splat(0), lanes.table(&self.symbols));
        for (bytes, block) in text.as_chunks::<MAX_BYTES>().0.iter().zip(&self.stretch.blocks) {
            for at in (0..MAX_BYTES).step_by(L::BYTES) {
                let (bytes, is_fixed) = (lanes.load_bytes(&bytes[at..]), lanes.load_bytes(&block.is_fixed[at..]));
                faults =
                    faults | (is_fixed.select(lanes.load_bytes(&block.wanted[at..]), symbols.lookup(bytes)) ^ bytes);
            }
        }
        faults.nonzero() == 0
    }
}

pub(super) struct Hole {
    pub bytes: ByteSet,
    pub lens: RangeInclusive<usize>,
    pub has_lines: bool,
    /// How many of the fixed bytes after it are such as it holds.
    pub overrun: usize,
}

impl Hole {
    /// The place after it. Its line ends are added to `line`.
    #[inline(always)]
    fn pass<L: ByteLanes>(&self, lanes: L, text: &[u8], start: usize, line: &mut u32) -> Option<usize> {
        let mut at = start;
        loop {
            let bytes = lanes.load_bytes(text.get(at..at + L::BYTES)?);
            let stops = !self.bytes.outsiders(lanes, bytes).equal_bytes(lanes.splat(0)) & L::EVERY_BYTE;
            if self.has_lines {
                *line += (bytes.equal_bytes(lanes.splat_byte(b'\n')) & !stops & stops.wrapping_sub(1)).count_ones();
            }
            if stops != 0 {
                let len = (at - start + stops.trailing_zeros() as usize).wrapping_sub(self.overrun);
                return (*self.lens.start() <= len && len <= *self.lens.end()).then(|| start + len);
            }
            at += L::BYTES;
        }
    }
}

pub struct Pattern<P> {
    pub plan: P,
    pub grids: Vec<Gather>,
    /// What a cell may be.
    pub symbols: Vec<u8>,
    pub(super) symbol_set: ByteSet,
    pub(super) head: Stretch,
    pub(super) steps: Vec<(Hole, Stretch)>,
    pub(super) tile: Option<Tile>,
    /// If there are no holes, every run has the same marks.
    pub(super) fixed_marks: Vec<u32>,
    /// The line ends among the fixed bytes.
    pub(super) lines: u32,
}

impl<P> Pattern<P> {
    /// The length of every record, if it has no holes.
    pub fn fixed_len(&self) -> Option<usize> {
        self.steps.is_empty().then_some(self.head.len)
    }

    /// How many marks a record has.
    #[inline(always)]
    pub(in crate::source) fn width(&self) -> usize {
        2 + self.steps.len()
    }
}

impl<P: Plan> Pattern<P> {
    /// Matches up to `most` records from the start of `text` that start before `until`, and gives their number. Unless
    /// they are fixed, it fills a row of `marks` for each, and the line and the start of one more.
    pub(in crate::source) fn scan(
        &self,
        simd: Simd,
        text: &[u8],
        until: usize,
        most: usize,
        marks: &mut Vec<u32>,
    ) -> usize {
        let most = most + usize::from(P::NEEDS_SUCCESSOR);
        marks.resize(if self.steps.is_empty() { 0 } else { marks.len().max(most * self.width() + 2) }, 0);
        simd.run(Scan { pattern: self, text, until, most, marks }).saturating_sub(usize::from(P::NEEDS_SUCCESSOR))
    }

    /// The place after a record. `marks` gets the ends of its holes.
    #[inline(always)]
    fn pass<L: ByteLanes>(&self, lanes: L, text: &[u8], at: usize, marks: &mut [u32], line: &mut u32) -> Option<usize> {
        let mut at = self.head.pass(lanes, &self.symbol_set, text, at)?;
        for ((hole, stretch), mark) in self.steps.iter().zip(marks) {
            at = hole.pass(lanes, text, at, line)?;
            *mark = at as u32;
            at = stretch.pass(lanes, &self.symbol_set, text, at)?;
        }
        Some(at)
    }
}

struct Scan<'a, P> {
    pattern: &'a Pattern<P>,
    text: &'a [u8],
    until: usize,
    most: usize,
    marks: &'a mut [u32],
}

impl<P: Plan> Kernel for Scan<'_, P> {
    type Output = usize;

    fn plain(self) -> usize {
        0
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> usize {
        let Scan { pattern, text, until, most, marks } = self;
        let (width, mut at, mut line, mut count) = (pattern.width(), 0, 0, 0);
        if let Some(len) = pattern.fixed_len() {
            let end = most.min(until.div_ceil(len).saturating_add(P::NEEDS_SUCCESSOR.into())) * len;
            while let Some(tile) = &pattern.tile
                && let Some(records) = text[..end.min(text.len())].get(at..at + tile.stretch.len)
                && tile.matches(lanes, records)
            {
                at += records.len();
            }
            while at < end
                && let Some(next) = pattern.head.pass(lanes, &pattern.symbol_set, text, at)
            {
                at = next;
            }
            let marks = |index: usize| pattern.fixed_marks.get(2 * index..2 * index + 3).unwrap_or_default();
            let is_refused =
                |&index: &usize| !pattern.plan.confirms(Match { text, first_line: 0, marks: marks(index) });
            return (0..at / len).find(is_refused).unwrap_or(at / len);
        }
        let mut is_wanted = true;
        marks[..2].fill(0);
        while is_wanted && count < most {
            let row = &mut marks[count * width..][..width + 2];
            let Some(end) = pattern.pass(lanes, text, at, &mut row[2..], &mut line) else { break };
            line += pattern.lines;
            row[width..].copy_from_slice(&[line, end as u32]);
            if !pattern.plan.confirms(Match { text, first_line: 0, marks: &row[..=width] }) {
                break;
            }
            is_wanted = if P::NEEDS_SUCCESSOR { at } else { end } < until;
            (at, count) = (end, count + 1);
        }
        count
    }
}
