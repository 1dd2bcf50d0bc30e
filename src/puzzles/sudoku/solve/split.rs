//! Guessing, on a board in every lane.
//!
//! In plain terms: among some cells with two candidates, take the one with the most open peers. A peer that shares a
//! candidate with it counts twice if it has three candidates, and four times if it has two. One child takes the cell's
//! lowest digit, and the other drops it.

use super::band::{candidate_counts, peers_of};
use super::sweep::Board;
use crate::simd::{Lanes, Words, unroll};

/// How many cells of each band are scored.
const TRIED: usize = 4;

pub struct Split<V> {
    /// The child that drops the digit.
    pub without: Board<V>,
    /// The lanes that had an open cell. The others are full boards that repeat a digit.
    pub with_open_cells: u32,
    /// The lanes that had a cell with two candidates.
    pub with_pairs: u32,
}

/// Turns `board` into the child that takes the digit.
#[inline(always)]
pub fn split<L: Lanes>(lanes: L, board: &mut Board<L::Vector>) -> Split<L::Vector> {
    let (cells, with_pairs) = best_cell(lanes, board);
    let mut without = *board;
    unroll!(for band in 0..3 {
        let mut cell = cells[band];
        unroll!(for digit in 0..9 {
            let taken = board[band][digit] & cell;
            cell = cell ^ taken;
            without[band][digit] = board[band][digit] ^ taken;
            board[band][digit] = cells[band].select(taken, board[band][digit]);
        });
    });
    Split { without, with_open_cells: cells[0].or3(cells[1], cells[2]).nonzero(), with_pairs }
}

/// One bit in one of three words, and the lanes in which it is a cell with two candidates.
#[inline(always)]
fn best_cell<L: Lanes>(lanes: L, board: &Board<L::Vector>) -> ([L::Vector; 3], u32) {
    let zero = lanes.splat(0);
    let [mut open, mut pairs, mut small] = [[zero; 3]; 3];
    unroll!(for band in 0..3 {
        let [_, twice, thrice, four_times] = candidate_counts(&board[band]);
        open[band] = twice;
        pairs[band] = twice & !thrice;
        small[band] = twice & !four_times;
    });
    let without_pairs = pairs[0].or3(pairs[1], pairs[2]).equals(zero);

    // A score ends in its cell's band.
    let (mut best, mut cells) = (zero, [zero; 3]);
    unroll!(for band in 0..3 {
        let (next, last) = ((band + 1) % 3, (band + 2) % 3);
        let mut untried = without_pairs.select(open[band], pairs[band]);
        for _ in 0..TRIED {
            let cell = untried.lowest_bit();
            untried = untried ^ cell;
            let mut sharing = [zero; 3];
            unroll!(for digit in 0..9 {
                let has_digit = !(board[band][digit] & cell).equals(zero);
                unroll!(for other in 0..3 {
                    sharing[other] = sharing[other] | (board[other][digit] & has_digit);
                });
            });
            let (near, column) = peers_of(lanes, cell);
            let mut score = zero;
            for (cells, weight) in [(open, 1), (both(sharing, small), 1), (both(sharing, pairs), 2)] {
                let far = (cells[next] & column) | (cells[last] & column).shl(1);
                score = score.add((cells[band] & near).count_ones().add(far.count_ones()).shl(weight + 1));
            }
            let score = score | lanes.splat(band as u32);
            best = best.max(score);
            cells[band] = best.equals(score).select(cell, cells[band]);
        }
    });
    for (band, cell) in cells.iter_mut().enumerate() {
        *cell = *cell & (best & lanes.splat(3)).equals(lanes.splat(band as u32));
    }
    (cells, !without_pairs.nonzero())
}

#[inline(always)]
fn both<V: Words>(one: [V; 3], other: [V; 3]) -> [V; 3] {
    [one[0] & other[0], one[1] & other[1], one[2] & other[2]]
}
