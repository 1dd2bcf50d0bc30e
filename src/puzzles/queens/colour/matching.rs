//! The light queens on odd columns, where they are few: every placement is tested against every root.
//!
//! In plain terms, for each root and each placement on odd columns:
//!
//! ```text
//! if they share no diagonal:     count[the root's columns][the placement's columns] += 1
//! ```
//!
//! The placements are bits (`sliced`). Each square has the set of those that a queen on it leaves alone, so a root's
//! partners are the AND of its queens' sets, and a population count adds them up.

use super::roots::QueensByGroup;
use super::sliced::{BLOCK, Plane, Slice};
use crate::simd::{ByteLanes, Bytes, Kernel, Simd, Words, unroll};

pub const MOST_ROOT_QUEENS: usize = 5;
/// Each adds up to 8 to a byte.
const ROOTS_AT_ONCE: usize = 31;

pub struct Matcher {
    simd: Simd,
    /// For each of a root's queens and her column, the placements that she leaves alone.
    spared: Box<[[Plane; 16]; MOST_ROOT_QUEENS]>,
}

impl Matcher {
    pub fn new(simd: Simd) -> Matcher {
        Matcher { simd, spared: Box::new([[Plane::EMPTY; 16]; MOST_ROOT_QUEENS]) }
    }

    /// Adds to a row of `counts` for each of the first column sets. A row has a block for each `planes` slices.
    pub fn count(&mut self, roots: &QueensByGroup, slices: &[Slice], planes: usize, counts: &mut [[u16; BLOCK]]) {
        macro_rules! count {
            ($($queens:literal)+) => {
                match roots.shifts.len() {
                    $($queens => self.simd.run(Count::<$queens> { matcher: self, roots, slices, planes, counts }),)+
                    _ => unreachable!("only roots of a few queens are matched"),
                }
            };
        }
        count!(1 2 3 4 5);
    }

    #[inline(always)]
    fn prepare(&mut self, roots: &QueensByGroup, Slice { sound, taken: [rising, falling] }: &Slice) {
        for (queen, (spared, shifts)) in self.spared.iter_mut().zip(&roots.shifts).enumerate() {
            let diagonals = rising[shifts[0] as usize..].iter().zip(&falling[shifts[1] as usize..]);
            for (spared, (rising, falling)) in spared.iter_mut().zip(diagonals).take(roots.width) {
                let free = rising.with(falling, |rising, falling| !(rising | falling));
                *spared = if queen == 0 { free.with(sound, |free, sound| free & sound) } else { free };
            }
        }
    }

    #[inline(always)]
    fn spared_by(&self, root: u32, queen: usize) -> &Plane {
        &self.spared[queen][(root >> (4 * queen) & 15) as usize]
    }
}

struct Count<'a, const QUEENS: usize> {
    matcher: &'a mut Matcher,
    roots: &'a QueensByGroup,
    slices: &'a [Slice],
    planes: usize,
    counts: &'a mut [[u16; BLOCK]],
}

/// How the partners of a few roots are counted.
trait Tester<const QUEENS: usize>: Copy {
    fn partners(self, matcher: &Matcher, roots: &[u32]) -> Plane;
}

impl<const QUEENS: usize> Count<'_, QUEENS> {
    #[inline(always)]
    fn with(self, tester: impl Tester<QUEENS>) {
        let blocks = self.slices.len() / self.planes;
        for (index, slice) in self.slices.iter().enumerate() {
            self.matcher.prepare(self.roots, slice);
            for (group, counts) in self.counts[index / self.planes..].iter_mut().step_by(blocks).enumerate() {
                for roots in self.roots.queens_of(group).chunks(ROOTS_AT_ONCE) {
                    let partners = tester.partners(self.matcher, roots);
                    for (count, &more) in counts.iter_mut().zip(&partners.0) {
                        *count += u16::from(more);
                    }
                }
            }
        }
    }
}

impl<const QUEENS: usize> Kernel for Count<'_, QUEENS> {
    type Output = ();

    fn plain(self) {
        self.with(Plain);
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) {
        self.with(InLanes(lanes));
    }
}

#[derive(Clone, Copy)]
struct Plain;

impl<const QUEENS: usize> Tester<QUEENS> for Plain {
    fn partners(self, matcher: &Matcher, roots: &[u32]) -> Plane {
        roots.iter().fold(Plane::EMPTY, |counts, &root| {
            let sets = (0..QUEENS).map(|queen| matcher.spared_by(root, queen));
            let partners = sets.fold(Plane([!0; BLOCK]), |all, set| all.with(set, |all, set| all & set));
            counts.with(&partners, |count, partners| count + partners.count_ones() as u8)
        })
    }
}

#[derive(Clone, Copy)]
struct InLanes<L>(L);

impl<const QUEENS: usize, L: ByteLanes> Tester<QUEENS> for InLanes<L> {
    #[inline(always)]
    fn partners(self, matcher: &Matcher, roots: &[u32]) -> Plane {
        let InLanes(lanes) = self;
        let ones = lanes.table(&[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
        let low = lanes.splat_byte(15);
        let mut sums = [lanes.splat(0); 9];
        for &root in roots {
            unroll!(for part in 0..9 {
                if part < BLOCK / L::BYTES {
                    let mut partners = lanes.splat(!0);
                    for queen in 0..QUEENS {
                        partners = partners & lanes.load_bytes(&matcher.spared_by(root, queen).0[part * L::BYTES..]);
                    }
                    sums[part] = sums[part].add(ones.lookup(partners & low)).add(ones.lookup(partners.shr(4) & low));
                }
            });
        }
        let mut counts = Plane::EMPTY;
        for (bytes, sum) in counts.0.chunks_mut(L::BYTES).zip(sums) {
            sum.store_bytes(bytes);
        }
        counts
    }
}
