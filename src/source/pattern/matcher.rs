//! The kernel that matches a pattern.
//!
//! In plain terms: compare the text with the fixed bytes, see that each cell is one of the symbols, and pass each hole
//! up to the first byte that it may not hold. The scalar level matches nothing, so it shows what the careful readers do.

use std::ops::RangeInclusive;

use super::gather::Gather;
use super::place::Match;
use crate::simd::{ByteLanes, Bytes, Kernel, MAX_BYTES, Simd, Words};

pub const MAX_RUN: usize = 512;
/// How often a hole's length may change in a run, and still be expected to stay.
const MAX_CHANGES: usize = 8;

/// What a layout needs to read its matches.
pub trait Plan: Send + Sync + 'static {
    /// Whether a match counts only if another follows it, because the careful reader looks past a record's end.
    const NEEDS_SUCCESSOR: bool = false;

    /// Checks what sets of bytes cannot express, such as that a number is well formed.
    #[inline(always)]
    fn confirms<L: ByteLanes>(&self, _lanes: L, _record: Match) -> bool {
        true
    }
}

impl Plan for () {}

/// A set of bytes. The bytes from 128 on are either all members or all not.
#[derive(Clone, Copy)]
pub(super) struct ByteSet {
    /// Indexed by a byte's low nibble, each entry has a bit for every high nibble that makes the byte a member.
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

    /// Returns a nonzero lane for each byte that is not a member.
    #[inline(always)]
    fn non_members<L: ByteLanes>(&self, lanes: L, bytes: L::Vector) -> L::Vector {
        lanes.table(&self.high).lookup(bytes.shr(4) & lanes.splat_byte(15)) & !lanes.table(&self.low).lookup(bytes)
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    /// This mask is all ones where a byte is fixed.
    is_fixed: [u8; MAX_BYTES],
    /// The fixed bytes, with all ones in place of a cell, and zeros past the end.
    wanted: [u8; MAX_BYTES],
}

/// The part of a pattern between two holes, which consists of fixed bytes and cells.
pub(super) struct Segment {
    len: usize,
    blocks: Vec<Block>,
    /// A mask and the expected bytes under it, if all bytes are fixed and fit in a word.
    word: Option<[u64; 2]>,
}

impl Segment {
    /// `None` stands for a cell.
    pub fn of(bytes: &[Option<u8>]) -> Segment {
        let mut blocks =
            vec![Block { is_fixed: [0; MAX_BYTES], wanted: [0; MAX_BYTES] }; bytes.len().div_ceil(MAX_BYTES)];
        for (at, byte) in bytes.iter().enumerate() {
            blocks[at / MAX_BYTES].is_fixed[at % MAX_BYTES] = byte.map_or(0, |_| 0xff);
            blocks[at / MAX_BYTES].wanted[at % MAX_BYTES] = byte.unwrap_or(0xff);
        }
        let word = |part: &[u8; MAX_BYTES]| u64::from_le_bytes(*part.first_chunk().expect("a block is longer"));
        let word = blocks.first().map_or([0; 2], |block| [word(&block.is_fixed), word(&block.wanted)]);
        Segment { len: bytes.len(), blocks, word: (bytes.len() <= 8 && !bytes.contains(&None)).then_some(word) }
    }

    /// The offset after this segment, if it matches at `at`.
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
                faults = faults | is_fixed.select(bytes ^ wanted, symbols.non_members(lanes, bytes) & wanted);
            }
        }
        (faults.nonzero() == 0).then_some(at + self.len)
    }
}

/// A short record with no holes, repeated until it fills whole vectors, so that comparing wastes no lanes.
///
/// A byte matches if it is the table's entry at its low nibble XOR its place's key. The key of a cell is 0, and each
/// fixed byte has a key of its own, so one lookup tests both kinds.
pub(super) struct Tile {
    keys: Vec<Aligned>,
    table: [u8; 16],
}

#[repr(align(64))]
struct Aligned([u8; MAX_BYTES]);

impl Tile {
    /// Returns `None` unless the symbols and the fixed bytes are ASCII, and fit the table.
    pub fn of(record: &[Option<u8>], symbols: &[u8]) -> Option<Tile> {
        // No byte matches this entry, since a lookup gives 0 for every byte that is not ASCII.
        const FREE: u8 = 0xff;
        let (mut table, mut key_of) = ([FREE; 16], [0; 128]);
        let mut enter = |byte: u8, key: u8| {
            let entry = &mut table[usize::from((byte ^ key) % 16)];
            (*entry == FREE && byte.is_ascii()).then(|| *entry = byte)
        };
        symbols.iter().try_for_each(|&symbol| enter(symbol, 0)).filter(|()| record.len() < 256)?;
        for &byte in record.iter().flatten() {
            if *key_of.get(usize::from(byte))? == 0 {
                key_of[usize::from(byte)] = (1..16).find(|key| !key_of.contains(key) && enter(byte, *key).is_some())?;
            }
        }
        let key = |at: usize| record[at % record.len()].map_or(0, |fixed| key_of[usize::from(fixed)]);
        let block = |index: usize| Aligned(std::array::from_fn(|at| key(index * MAX_BYTES + at)));
        Some(Tile { keys: (0..record.len() >> record.len().trailing_zeros().min(1)).map(block).collect(), table })
    }

    #[inline(always)]
    fn matches<L: ByteLanes>(&self, lanes: L, text: &[u8]) -> bool {
        let (mut faults, table) = (lanes.splat(0), lanes.table(&self.table));
        for (bytes, Aligned(keys)) in text.as_chunks::<MAX_BYTES>().0.iter().zip(&self.keys) {
            for at in (0..MAX_BYTES).step_by(L::BYTES) {
                let bytes = lanes.load_bytes(&bytes[at..]);
                faults = faults | table.lookup(bytes ^ lanes.load_bytes(&keys[at..])) ^ bytes;
            }
        }
        faults.nonzero() == 0
    }
}

pub(super) struct Hole {
    pub bytes: ByteSet,
    pub lens: RangeInclusive<usize>,
    pub has_lines: bool,
    /// The number of fixed bytes after the hole that its byte set also matches.
    pub overrun: usize,
}

/// Where a hole ended in the last record. Most holes keep their length from one record to the next. A branch on that
/// lets the CPU go on to the next hole, instead of waiting for this one's end to be computed.
#[derive(Clone, Copy, Default)]
struct LastEnd {
    /// The hole's whole vectors in bytes, and the bit of the byte that ended it in the next vector.
    stop: (usize, u64),
    len: usize,
    /// Past `MAX_CHANGES`, the branch would be mispredicted too often, and so is never taken.
    changes: usize,
}

impl Hole {
    /// The length of the hole, if it matches at the start of `text`. The line ends inside it are added to `line`.
    #[inline(always)]
    fn len<L: ByteLanes>(&self, lanes: L, text: &[u8], last: &mut LastEnd, line: &mut u32) -> Option<usize> {
        let mut at = 0;
        loop {
            let bytes = lanes.load_bytes(text.get(at..at + L::BYTES)?);
            let stops = !self.bytes.non_members(lanes, bytes).equal_bytes(lanes.splat(0)) & L::EVERY_BYTE;
            if self.has_lines {
                *line += (bytes.equal_bytes(lanes.splat_byte(b'\n')) & !stops & stops.wrapping_sub(1)).count_ones();
            }
            if stops != 0 {
                let stop = stops & stops.wrapping_neg();
                if (at, stop) == last.stop {
                    return Some(last.len);
                }
                let len = (at + stops.trailing_zeros() as usize).wrapping_sub(self.overrun);
                let stop = (at, if last.changes < MAX_CHANGES { stop } else { 0 });
                *last = LastEnd { stop, len, changes: last.changes + 1 };
                return (*self.lens.start() <= len && len <= *self.lens.end()).then_some(len);
            }
            at += L::BYTES;
        }
    }
}

pub struct Pattern<P> {
    pub plan: P,
    pub grids: Vec<Gather>,
    /// The bytes that a cell may be.
    pub symbols: Vec<u8>,
    pub(super) symbol_set: ByteSet,
    pub(super) head: Segment,
    pub(super) steps: Vec<(Hole, Segment)>,
    pub(super) tile: Option<Tile>,
    /// The marks that all runs share if the pattern has no holes.
    pub(super) fixed_marks: Vec<u32>,
    /// The number of line ends among the fixed bytes.
    pub(super) lines: u32,
}

impl<P> Pattern<P> {
    /// The length of every record, if the pattern has no holes.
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
    /// Matches up to `max` records from the start of `text` that start before `until`, and returns their number. If the
    /// pattern has holes, `marks` gets a row for each record, and then the line and the start of the next.
    pub(in crate::source) fn scan(
        &self,
        simd: Simd,
        text: &[u8],
        until: usize,
        max: usize,
        marks: &mut Vec<u32>,
    ) -> usize {
        let max = max + usize::from(P::NEEDS_SUCCESSOR);
        marks.resize(if self.steps.is_empty() { 0 } else { marks.len().max(max * self.width() + 2) }, 0);
        simd.run(Scan { pattern: self, text, until, max, marks }).saturating_sub(usize::from(P::NEEDS_SUCCESSOR))
    }
}

struct Scan<'a, P> {
    pattern: &'a Pattern<P>,
    text: &'a [u8],
    until: usize,
    max: usize,
    marks: &'a mut [u32],
}

impl<P: Plan> Kernel for Scan<'_, P> {
    type Output = usize;

    fn plain(self) -> usize {
        0
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> usize {
        let Scan { pattern, text, until, max, marks } = self;
        let (width, mut at, mut line, mut count) = (pattern.width(), 0, 0, 0);
        if let Some(len) = pattern.fixed_len() {
            let end = max.min(until.div_ceil(len).saturating_add(P::NEEDS_SUCCESSOR.into())) * len;
            while let Some(tile) = &pattern.tile
                && let Some(records) = text[..end.min(text.len())].get(at..at + tile.keys.len() * MAX_BYTES)
                && tile.matches(lanes, records)
            {
                at += records.len();
            }
            while at < end
                && let Some(next) = pattern.head.pass(lanes, &pattern.symbol_set, text, at)
            {
                at = next;
            }
            while count < at / len
                && let marks = pattern.fixed_marks.get(2 * count..2 * count + 3).unwrap_or_default()
                && pattern.plan.confirms(lanes, Match::in_run(text, marks))
            {
                count += 1;
            }
            return count;
        }
        let mut is_wanted = true;
        marks[..2].fill(0);
        let mut last_ends = Vec::new();
        'records: while is_wanted && count < max {
            let row = &mut marks[count * width..][..width + 2];
            let Some(mut end) = pattern.head.pass(lanes, &pattern.symbol_set, text, at) else { break };
            if count == 0 {
                last_ends = vec![LastEnd::default(); pattern.steps.len()];
            }
            for (((hole, segment), mark), last) in pattern.steps.iter().zip(&mut row[2..]).zip(&mut last_ends) {
                let Some(len) = hole.len(lanes, &text[end..], last, &mut line) else { break 'records };
                *mark = (end + len) as u32;
                let Some(next) = segment.pass(lanes, &pattern.symbol_set, text, end + len) else { break 'records };
                end = next;
            }
            line += pattern.lines;
            row[width..].copy_from_slice(&[line, end as u32]);
            if !pattern.plan.confirms(lanes, Match::in_run(text, &row[..=width])) {
                break;
            }
            is_wanted = if P::NEEDS_SUCCESSOR { at } else { end } < until;
            (at, count) = (end, count + 1);
        }
        count
    }
}
