//! One colour's queens on odd columns, by search: most of a count's time.
//!
//! In plain terms, for each root:
//!
//! ```text
//! open[row] = the odd columns that the root does not attack, for each row left
//! search(open): for each square of the next row:
//!     strike its column and diagonals from the other rows; if none is left empty, search on
//! ```
//!
//! Half a row is at most 16 bits, so a lane's node shrinks as rows are filled:
//!
//! ```text
//! word 0      | column set's number | columns taken | untried squares of this row |
//! word 1...   | open squares of row 1               | open squares of row 0       |   row 0 is filled last
//! ```

use std::ops::Range;

use super::roots::Roots;
use super::rows::diagonal_shifts;
use crate::puzzles::queens::frontier::{BATCH, Frontier, Search, Stack};
use crate::simd::{Lanes, Simd, WordKernel, Words};

const ROW_WORDS: usize = 8;
const FIELDS: usize = 1 + ROW_WORDS;
/// Stands in the upper half of a word that holds one row. No queen can strike it empty.
const NO_ROW: u32 = 0xffff_0000;

/// The rows that a colour fills on odd columns, last filled first.
pub struct OddRows {
    width: u32,
    shifts: Vec<[u32; 2]>,
    slides: Vec<Slides>,
}

/// Multipliers that slide a queen of one row along its diagonals to the rows of each word.
#[derive(Default)]
struct Slides {
    up: [u32; ROW_WORDS],
    down: [u32; ROW_WORDS],
}

impl OddRows {
    pub fn new(rows: &[u32], width: u32) -> OddRows {
        let rows: Vec<u32> = rows.iter().rev().copied().collect();
        let slides = (0..rows.len()).map(|placed| {
            let mut slides = Slides::default();
            for (slot, row) in rows[..placed].iter().enumerate() {
                let distance = row.abs_diff(rows[placed]) / 2;
                slides.up[slot / 2] |= 1 << distance << (slot % 2 * 16);
                slides.down[slot / 2] |= 1 << (16 - distance) << (slot % 2 * 16);
            }
            slides
        });
        OddRows { width, slides: slides.collect(), shifts: rows.iter().map(|&row| diagonal_shifts(row, 1)).collect() }
    }
}

pub struct Completions {
    simd: Simd,
    frontier: Frontier<FIELDS>,
}

impl Completions {
    pub fn new(simd: Simd) -> Self {
        Completions { simd, frontier: Frontier::default() }
    }

    /// Completes the roots of the first `groups` column sets, and hands over the tally's index of each completion.
    /// Its odd columns are flipped in `key`.
    pub fn search(&mut self, roots: &Roots, groups: usize, rows: &OddRows, key: u32, found: impl FnMut(&[u32])) {
        let depth = rows.shifts.len();
        let mut search = CompletionSearch { simd: self.simd, rows, found };
        for start in (0..roots.len()).step_by(BATCH) {
            let batch = start..roots.len().min(start + BATCH);
            let seeds = self.frontier.at(depth);
            macro_rules! seed {
                ($rows:literal) => {
                    self.simd.run_words(Seed::<$rows> { roots, batch, groups: groups as u32, rows, key, seeds })
                };
            }
            with_constant!(depth, seed, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
            self.frontier.advance(depth, &mut search);
        }
        self.frontier.finish(depth, &mut search);
    }
}

/// Calls a macro with a number of rows as a literal, so that a kernel's loops over them unroll.
macro_rules! with_constant {
    ($value:expr, $call:ident, $($constant:literal)+) => {
        match $value {
            $($constant => $call!($constant),)+
            _ => unreachable!("half a board has at most 16 rows"),
        }
    };
}
use with_constant;

struct CompletionSearch<'a, F> {
    simd: Simd,
    rows: &'a OddRows,
    found: F,
}

impl<F: FnMut(&[u32])> Search<FIELDS> for CompletionSearch<'_, F> {
    fn pass(&mut self, depth: usize, batch: Range<usize>, parents: &mut Stack<FIELDS>, children: &mut Stack<FIELDS>) {
        let (width, slides) = (self.rows.width, &self.rows.slides[depth - 1]);
        macro_rules! pass {
            ($rows:literal) => {
                self.simd.run_words(Pass::<$rows> { width, slides, batch, parents, children })
            };
        }
        with_constant!(depth, pass, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }

    fn leaves(&mut self, leaves: &Stack<FIELDS>) {
        (self.found)(&leaves.fields[0][..leaves.len]);
    }
}

/// Takes the next of `rows` open rows from the words after the head into the head, and stores the nodes in which
/// no row is empty. With no row left, stores the tally's index.
#[inline(always)]
fn put_open_nodes<L: Lanes>(
    lanes: L,
    (stack, at): (&mut Stack<FIELDS>, usize),
    present: u32,
    mut node: [L::Vector; FIELDS],
    rows: usize,
    width: u32,
) -> usize {
    if rows == 0 {
        return stack.put_nodes(at, present, &[node[0].shr(width + 1)]);
    }
    let last = rows.div_ceil(2);
    let mut emptiest = node[1];
    for &word in &node[2..last + 1] {
        emptiest = emptiest.min_halves(word);
    }
    if rows.is_multiple_of(2) {
        node[0] = node[0] | node[last].shr(16);
        node[last] = node[last] | lanes.splat(NO_ROW);
    } else {
        node[0] = node[0] | (node[last] & lanes.splat(!NO_ROW));
    }
    stack.put_nodes(at, present & emptiest.both_halves_nonzero(), &node[..1 + rows / 2])
}

/// Turns roots into nodes with `ROWS` rows left.
struct Seed<'a, const ROWS: usize> {
    roots: &'a Roots,
    batch: Range<usize>,
    groups: u32,
    rows: &'a OddRows,
    key: u32,
    seeds: &'a mut Stack<FIELDS>,
}

impl<const ROWS: usize> WordKernel for Seed<'_, ROWS> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Seed { roots, batch, groups, rows, key, seeds } = self;
        let (width, shifts) = (rows.width, &rows.shifts[..ROWS]);
        let mut born = seeds.len;
        for at in batch.clone().step_by(L::LANES) {
            let group = lanes.load(&roots.groups[at..]);
            let (rising, falling) = (lanes.load(&roots.rising[at..]), lanes.load(&roots.falling[at..]));
            let wanted = lanes.first(batch.end - at) & group.sub(lanes.splat(groups)).shr(31).nonzero();
            let mut node = [lanes.splat(0); FIELDS];
            node[0] = group.shl(2 * width) | lanes.splat(key << width);
            for (slot, shift) in shifts.iter().enumerate() {
                let open = lanes.splat((1 << width) - 1) & !(rising.shr(shift[0]) | falling.shr(shift[1]));
                node[1 + slot / 2] = node[1 + slot / 2] | open.shl(slot as u32 % 2 * 16);
            }
            if ROWS % 2 == 1 {
                node[1 + ROWS / 2] = node[1 + ROWS / 2] | lanes.splat(NO_ROW);
            }
            born = put_open_nodes(lanes, (seeds, born), wanted, node, ROWS, width);
        }
        seeds.len = born;
    }
}

/// Gives each node with `ROWS` rows left its next child.
struct Pass<'a, const ROWS: usize> {
    width: u32,
    slides: &'a Slides,
    batch: Range<usize>,
    parents: &'a mut Stack<FIELDS>,
    children: &'a mut Stack<FIELDS>,
}

impl<const ROWS: usize> WordKernel for Pass<'_, ROWS> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Pass { width, slides, batch, parents, children } = self;
        let untried = lanes.splat((1 << width) - 1);
        let (mut up, mut down) = ([untried; ROW_WORDS], [untried; ROW_WORDS]);
        for word in 0..ROWS / 2 {
            (up[word], down[word]) = (lanes.splat(slides.up[word]), lanes.splat(slides.down[word]));
        }
        let (mut kept, mut born) = (batch.start, children.len);
        parents.pad(lanes, 0);
        for at in batch.step_by(L::LANES) {
            let mut parent = [parents.get(lanes, 0, at); FIELDS];
            let queen = parent[0].lowest_bit();
            let twins = queen | queen.shl(16);
            let mut child = [(parent[0] & !untried) ^ queen.shl(width); FIELDS];
            for word in 0..ROWS / 2 {
                parent[1 + word] = parents.get(lanes, 1 + word, at);
                let attacked = twins.or3(twins.mul_halves_low(up[word]), twins.mul_halves_high(down[word]));
                child[1 + word] = parent[1 + word] & !attacked;
            }
            born = put_open_nodes(lanes, (children, born), parent[0].nonzero(), child, ROWS - 1, width);
            parent[0] = parent[0] ^ queen;
            kept = parents.put_nodes(kept, (parent[0] & untried).nonzero(), &parent[..1 + ROWS / 2]);
        }
        (parents.len, children.len) = (kept, born);
    }
}
