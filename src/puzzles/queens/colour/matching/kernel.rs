//! The matching kernel.
//!
//! In plain terms, for each placement on even columns and each on odd columns:
//!
//! ```text
//! if they share no diagonal:     count[the even columns][the odd columns] += 1
//! ```
//!
//! The even ones are bits. Each square has the set of those that a queen on it leaves alone, so an odd one's partners
//! are the AND of its queens' sets. A table makes that one AND, and its ones are counted.

use std::ops::Range;

use super::counts::{Counts, TILE_CELLS};
use super::listed::{Listed, Step};
use super::sliced::{PLANE_BYTES, Plane, Slice};
use super::slots::{Address, GRAIN};
use crate::simd::{ByteLanes, Bytes, Words, transposed, unroll};

/// Room for every address, which spares the loops their bounds checks. Only the slots in use are touched.
const ROOM: usize = Address::MAX as usize + PLANE_BYTES / GRAIN;

type Table = [[u8; GRAIN]; ROOM];

/// The kernel's buffers.
pub struct Tester {
    table: Vec<u8>,
    /// Each lane's partners in each odd column set.
    sums: Vec<Plane>,
    /// The same by lane.
    tiles: Vec<[Plane; TILE_CELLS]>,
    /// A sum stops at 255, so no greater one than this is trusted.
    pub most_partners: u8,
}

impl Tester {
    pub fn new() -> Tester {
        Tester {
            table: vec![0; ROOM * GRAIN + PLANE_BYTES],
            sums: Vec::new(),
            tiles: Vec::new(),
            most_partners: u8::MAX - 1,
        }
    }

    /// Counts at least the `wanted` odd column sets of each of the first even ones. Each range lies in the one before.
    /// Gives `None` if a lane has too many partners.
    #[inline(always)]
    pub fn count<L: ByteLanes>(
        &mut self,
        lanes: L,
        even: &[Slice],
        odd: &Listed,
        wanted: &[Range<usize>],
        counts: &mut Counts,
    ) -> Option<()> {
        let aligned = self.table.as_ptr().align_offset(PLANE_BYTES) % PLANE_BYTES;
        let table = self.table[aligned..].as_chunks_mut().0.first_chunk_mut().expect("the table has slack");
        self.sums.resize(wanted[0].end + TILE_CELLS, Plane::EMPTY);
        self.tiles.resize(wanted[0].end.div_ceil(TILE_CELLS), [Plane::EMPTY; TILE_CELLS]);
        counts.start(wanted);
        for slice in even {
            let Some(sets) = wanted.get(usize::from(slice.groups[0])) else { break };
            fill(lanes, table, slice, odd);
            add_up(lanes, table, odd.steps_of(sets), &mut self.sums);
            let tiles = &mut self.tiles[..sets.len().div_ceil(TILE_CELLS)];
            for (tile, first) in tiles.iter_mut().zip(sets.clone().step_by(TILE_CELLS)) {
                let sums = self.sums[first..].first_chunk().expect("the sums have slack");
                if !turn(lanes, sums, tile, self.most_partners) {
                    self.sums.clear();
                    return None;
                }
            }
            let groups = slice.groups.iter().map(|&group| usize::from(group));
            for (lane, group) in groups.enumerate().take_while(|&(_, group)| group < wanted.len()) {
                counts.add(
                    group,
                    sets.start,
                    tiles.iter().map(|tile| &tile[lane % TILE_CELLS].0.as_chunks().0[lane / TILE_CELLS]),
                );
            }
        }
        Some(())
    }
}

#[inline(always)]
fn slot<L: ByteLanes>(lanes: L, table: &Table, address: Address, part: usize) -> L::Vector {
    lanes.load_bytes(&table[usize::from(address)..][..PLANE_BYTES / GRAIN].as_flattened()[part..])
}

#[inline(always)]
fn fill<L: ByteLanes>(lanes: L, table: &mut Table, slice: &Slice, odd: &Listed) {
    for square in &odd.squares {
        let [rising, falling] = [0, 1].map(|kind| &slice.free[kind][usize::from(square.from[kind])].0);
        for part in (0..PLANE_BYTES).step_by(L::BYTES) {
            let free = lanes.load_bytes(&rising[part..]) & lanes.load_bytes(&falling[part..]);
            free.store_bytes(&mut table[usize::from(square.to)..].as_flattened_mut()[part..]);
        }
    }
    for &join in &odd.ways {
        for part in (0..PLANE_BYTES).step_by(L::BYTES) {
            let free = slot(lanes, table, join.from[0], part) & slot(lanes, table, join.from[1], part);
            free.store_bytes(&mut table[usize::from(join.to)..].as_flattened_mut()[part..]);
        }
    }
}

/// Every step stores its sums, so that no branch waits for the end of a column set.
#[inline(always)]
fn add_up<L: ByteLanes>(lanes: L, table: &Table, steps: &[Step], sums: &mut [Plane]) {
    let mut running = [lanes.splat(0); 4];
    for step in steps {
        let mut partners = [lanes.splat(0); 4];
        for &[front, back] in &step.placements {
            for (part, partners) in partners.iter_mut().enumerate().take(PLANE_BYTES / L::BYTES) {
                let both = slot(lanes, table, front, part * L::BYTES) & slot(lanes, table, back, part * L::BYTES);
                *partners = partners.add(both.ones_in_bytes());
            }
        }
        let stored = &mut sums[step.set as usize].0;
        for part in 0..PLANE_BYTES / L::BYTES {
            running[part] = (running[part] & lanes.splat(step.continues)).add_bytes(partners[part]);
            running[part].store_bytes(&mut stored[part * L::BYTES..]);
        }
    }
}

/// Makes the sums of lane `16 b + p` block `b` of plane `p`. False if one is above `most`.
#[inline(always)]
fn turn<L: ByteLanes>(lanes: L, sums: &[Plane; TILE_CELLS], tile: &mut [Plane; TILE_CELLS], most: u8) -> bool {
    let mut excess = lanes.splat(0);
    for part in (0..PLANE_BYTES).step_by(L::BYTES) {
        let mut rows = [lanes.splat(0); TILE_CELLS];
        unroll!(for row in 0..16 {
            rows[row] = lanes.load_bytes(&sums[row].0[part..]);
            excess = excess | rows[row].sub_bytes(lanes.splat_byte(most));
        });
        let rows = transposed(rows);
        unroll!(for row in 0..16 {
            rows[row].store_bytes(&mut tile[row].0[part..]);
        });
    }
    excess.nonzero() == 0
}
