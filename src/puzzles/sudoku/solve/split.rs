//! Guessing, on a board in every lane.
//!
//! In plain terms: among some cells with two candidates, or else three, or else more, take the one with the best
//! score. A peer in its band scores 2 if it shares a candidate, or 6 if it also has only two. A peer in another band
//! scores 2 if it is open, or 3 if it has at most three. One child takes the cell's lowest digit, and the other drops
//! it. A digit that a child is left with goes from the cell's peers at once, which often saves a sweep.

use super::band::{candidate_counts, peers_of};
use super::sweep::Board;
use crate::simd::{Lanes, Words, unroll};

/// How many cells of each band are scored.
const TRIED: usize = 3;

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
    let zero = lanes.splat(0);
    let (cells, without_pairs) = best_cell(lanes, board);
    let cell = cells[0].or3(cells[1], cells[2]);
    let (near, column) = peers_of(lanes, cell);
    let mut peers = [zero; 3];
    unroll!(for band in 0..3 {
        peers[band] = cells[band].equals(zero).select(column, near ^ cell);
    });
    let mut without = *board;
    let mut lacks_earlier = !zero;
    unroll!(for digit in 0..9 {
        let held = (board[0][digit] & cells[0]).or3(board[1][digit] & cells[1], board[2][digit] & cells[2]);
        let lacks = held.equals(zero);
        let is_taken = lacks_earlier & !lacks;
        let is_left = !(lacks_earlier.or3(lacks, without_pairs));
        lacks_earlier = lacks_earlier & lacks;
        unroll!(for band in 0..3 {
            let word = board[band][digit];
            without[band][digit] = word & !((is_taken & cells[band]) | (is_left & peers[band]));
            board[band][digit] = word & !is_taken.select(peers[band], cells[band]);
        });
    });
    Split { without, with_open_cells: cell.nonzero(), with_pairs: !without_pairs.nonzero() }
}

/// One bit in one of three words, and all ones in the lanes where that is no cell with two candidates.
#[inline(always)]
fn best_cell<L: Lanes>(lanes: L, board: &Board<L::Vector>) -> ([L::Vector; 3], L::Vector) {
    let zero = lanes.splat(0);
    let [mut open, mut pairs, mut small] = [[zero; 3]; 3];
    unroll!(for band in 0..3 {
        let [_, twice, thrice, four_times] = candidate_counts(&board[band]);
        open[band] = twice;
        pairs[band] = twice & !thrice;
        small[band] = twice & !four_times;
    });
    let without_pairs = pairs[0].or3(pairs[1], pairs[2]).equals(zero);
    let without_small = small[0].or3(small[1], small[2]).equals(zero);

    // A score ends in its cell's band.
    let mut best = zero;
    let mut cells = [zero; 3];
    unroll!(for band in 0..3 {
        let mut untried = pairs[band].or3(without_pairs & small[band], without_small & open[band]);
        for _ in 0..TRIED {
            let cell = untried.lowest_bit();
            untried = untried ^ cell;
            let mut sharing = zero;
            unroll!(for digit in 0..9 {
                let word = board[band][digit];
                sharing = (sharing | (word & !(word & cell).equals(zero))).pinned();
            });
            let (near, column) = peers_of(lanes, cell);
            // The cell counts itself, and so beats a band that has none left to try.
            let sharing = sharing & near;
            let nearby = sharing.count_ones().add((sharing & pairs[band]).count_ones().shl(1));
            let score = nearby.add(in_other_bands(open, band, column)).shl(1).add(in_other_bands(small, band, column));
            let score = score.shl(2) | lanes.splat(band as u32);
            best = best.max(score);
            cells[band] = best.equals(score).select(cell, cells[band]);
        }
    });
    for (band, cell) in cells.iter_mut().enumerate() {
        *cell = *cell & (best & lanes.splat(3)).equals(lanes.splat(band as u32));
    }
    (cells, without_pairs)
}

/// How many of some cells lie in a column, outside one band.
#[inline(always)]
fn in_other_bands<V: Words>(cells: [V; 3], band: usize, column: V) -> V {
    ((cells[(band + 1) % 3] & column) | (cells[(band + 2) % 3] & column).shl(1)).count_ones()
}
