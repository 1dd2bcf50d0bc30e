//! One round of deductions, on a board in every lane.
//!
//! In plain terms, for each digit:
//!
//! 1. A cell with no other candidate takes the digit from the rest of its row.
//! 2. In a band, the digit lies in three triads (a row's three cells in one box) with different rows and boxes, so a
//!    triad that is part of no such choice loses it. The same holds for the upright triads of a stack. This covers
//!    hidden singles and locked candidates.
//! 3. A cell that is the digit's last place in its row is solved, and loses every other digit.
//!
//! The 27 triads of a digit fit one word, so step 2 treats three bands, and then three stacks, at once:
//!
//! ```text
//! flat triads:     bit 10 row + 3 box + band            upright triads:  bit 10 band + column
//! ```

use super::band::{ALL, FIRST_COLUMN, ROW, alone_in_row, rows_of};
use crate::simd::{Lanes, Words, unroll};

/// Candidates by band and digit.
pub type Board<V> = [[V; 9]; 3];

/// The open cells of a new board.
pub const NEVER_SWEPT: u32 = u32::MAX;

pub struct Swept<V> {
    /// The lanes in which no contradiction turned up.
    pub alive: u32,
    /// The lanes that hold a solution, if alive.
    pub solved: u32,
    /// How many cells have more than one candidate.
    pub open_cells: V,
    /// The lanes in which another sweep is likely to pay.
    pub moving: u32,
    /// Those of them in which it pays even on a hard puzzle, whose sweeps find less.
    pub moving_fast: u32,
}

/// The cells that at least one, and at least two, of some words have.
#[derive(Clone, Copy)]
struct Overlap<V> {
    once: V,
    twice: V,
}

#[inline(always)]
fn overlap<V: Words>(words: &[V]) -> Overlap<V> {
    Overlap { once: words[0].or3(words[1], words[2]), twice: words[0].majority(words[1], words[2]) }
}

#[inline(always)]
fn joined<V: Words>([a, b, c]: [Overlap<V>; 3]) -> Overlap<V> {
    let across = overlap(&[a.once, b.once, c.once]);
    Overlap { once: across.once, twice: a.twice.or3(b.twice, c.twice) | across.twice }
}

#[inline(always)]
fn by_threes<V: Words>(digits: &[V; 9]) -> [Overlap<V>; 3] {
    [overlap(&digits[..3]), overlap(&digits[3..6]), overlap(&digits[6..])]
}

/// The bits of `ones` from the first word, and those of `others` from the second. No other bit is set, unless that
/// would take an instruction more.
#[inline(always)]
fn merged<L: Lanes>(lanes: L, [ones, others]: [u32; 2], first: L::Vector, second: L::Vector) -> L::Vector {
    if L::HAS_TERNARY_LOGIC {
        lanes.splat(ones).select(first, second)
    } else if others == u32::MAX {
        (first & lanes.splat(ones)) | second
    } else {
        (first & lanes.splat(ones)) | (second & lanes.splat(others))
    }
}

/// Rotates fields of bits: the bits in `low` come from `down` places higher, the others from `up` places lower.
#[inline(always)]
fn rotated<L: Lanes>(lanes: L, word: L::Vector, low: u32, down: u32, up: u32) -> L::Vector {
    merged(lanes, [low, ALL & !low], word.shr(down), word.shl(up))
}

/// Rotates the three rows, and leaves stray bits above them. Without ternary logic, the word must have none.
#[inline(always)]
fn rows_rotated<L: Lanes>(lanes: L, word: L::Vector) -> L::Vector {
    if L::HAS_TERNARY_LOGIC {
        lanes.splat((1 << 20) - 1).select(word.shr(10), word.shl(20))
    } else {
        word.shr(10) | word.shl(20)
    }
}

/// Keeps the entries of 3x3 matrices that lie on a permutation. `next` and `last` are the matrices with their columns
/// rotated by one and by two.
#[inline(always)]
fn on_a_permutation<L: Lanes>(lanes: L, matrix: L::Vector, next: L::Vector, last: L::Vector) -> L::Vector {
    let minors = (next & rows_rotated(lanes, last)) | (last & rows_rotated(lanes, next));
    matrix & rows_rotated(lanes, minors)
}

#[inline(always)]
fn reduce_flat_triads<L: Lanes>(lanes: L, [a, b, c]: [L::Vector; 3]) -> [L::Vector; 3] {
    let firsts = 0o111 * FIRST_COLUMN;
    let later = merged(lanes, [firsts << 1, firsts << 2], b.or3(b.shl(1), b.shr(1)), c.or3(c.shl(1), c.shl(2)));
    let triads = merged(lanes, [firsts, u32::MAX], a.or3(a.shr(1), a.shr(2)), later);
    let next = rotated(lanes, triads, 0o077 * FIRST_COLUMN, 3, 6);
    let last = rotated(lanes, triads, 0o007 * FIRST_COLUMN, 6, 3);
    let kept = on_a_permutation(lanes, triads, next, last);
    let (firsts, seven) = (lanes.splat(firsts), lanes.splat(7));
    [a & (kept & firsts).mul(seven), b & (kept.shr(1) & firsts).mul(seven), c & (kept.shr(2) & firsts).mul(seven)]
}

/// Also gives the triads kept, of which a stack has none if the digit has no way left in it.
#[inline(always)]
fn reduce_upright_triads<L: Lanes>(lanes: L, [a, b, c]: [L::Vector; 3]) -> ([L::Vector; 3], L::Vector) {
    let later = merged(lanes, [ROW << 10, ROW << 20], b.or3(b.shl(10), b.shr(10)), c.or3(c.shl(10), c.shl(20)));
    let triads = merged(lanes, [ROW, u32::MAX], a.or3(a.shr(10), a.shr(20)), later);
    let next = rotated(lanes, triads, 0o333 * FIRST_COLUMN, 1, 2);
    let last = rotated(lanes, triads, 0o111 * FIRST_COLUMN, 2, 1);
    let kept = on_a_permutation(lanes, triads, next, last);
    let kept = if L::HAS_TERNARY_LOGIC { kept & lanes.splat(ALL) } else { kept };
    let (row, thrice) = (lanes.splat(ROW), lanes.splat(FIRST_COLUMN));
    ([a & (kept & row).mul(thrice), b & (kept.shr(10) & row).mul(thrice), c & kept.shr(20).mul(thrice)], kept)
}

#[inline(always)]
pub fn sweep<L: Lanes>(lanes: L, board: &mut Board<L::Vector>, before: L::Vector) -> Swept<L::Vector> {
    let (zero, all) = (lanes.splat(0), lanes.splat(ALL));
    let mut overlaps = [by_threes(&board[0]), by_threes(&board[1]), by_threes(&board[2])];
    let (mut placed, mut solved) = ([[zero; 9]; 3], [zero; 3]);
    let (mut faults, mut columns_with_all) = (zero, all);

    // Three digits at a time: later ones gain from what earlier ones found, and the three keep the CPU busy.
    unroll!(for three in 0..3 {
        let crowded = [joined(overlaps[0]).twice, joined(overlaps[1]).twice, joined(overlaps[2]).twice];
        unroll!(for place in 0..3 {
            let digit = three * 3 + place;
            let mut words = [zero; 3];
            unroll!(for band in 0..3 {
                let word = board[band][digit] & !solved[band];
                let singles = word & !crowded[band];
                words[band] = word & (singles | !rows_of(lanes, singles));
            });
            let (words, triads) = reduce_upright_triads(lanes, reduce_flat_triads(lanes, words));
            columns_with_all = (columns_with_all & triads.or3(triads.shr(10), triads.shr(20))).pinned();
            unroll!(for band in 0..3 {
                board[band][digit] = words[band];
                placed[band][digit] = alone_in_row(lanes, words[band]);
            });
        });
        unroll!(for band in 0..3 {
            let found = overlap(&placed[band][three * 3..]);
            faults = (faults | found.twice).pinned();
            solved[band] = solved[band] | found.once;
            overlaps[band][three] = overlap(&board[band][three * 3..]);
        });
    });

    let mut open_cells = zero;
    let mut unused_singles = zero;
    unroll!(for band in 0..3 {
        unroll!(for digit in 0..9 {
            board[band][digit] = board[band][digit] & (placed[band][digit] | !solved[band]);
        });
        let candidates = joined(by_threes(&board[band]));
        faults = faults | (candidates.once ^ all);
        open_cells = open_cells.add(candidates.twice.count_ones());
        unused_singles = unused_singles | (all ^ (candidates.twice | solved[band]));
    });
    // After a cell or three that have been used already, the next sweep seldom finds more.
    let settled = before.sub(open_cells);
    let has_unused = settled.nonzero() & unused_singles.nonzero();
    Swept {
        alive: !(faults | (lanes.splat(ROW) & !columns_with_all)).nonzero(),
        solved: !((solved[0] & solved[1] & solved[2]) ^ all).nonzero(),
        open_cells,
        moving: settled.shr(1).nonzero() | has_unused,
        moving_fast: settled.shr(2).nonzero() | has_unused,
    }
}
