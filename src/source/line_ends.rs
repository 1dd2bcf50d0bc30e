//! Counting lines, and turning a bare CR into LF.
//!
//! In plain terms: count the LFs, and note whether any CR has something else after it. CRLF is left as it is, since
//! closing the gap would cost more than all of a Sudoku check: readers trim the CR as white space.

use crate::simd::{ByteLanes, Bytes, Kernel, Simd};

pub fn count(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Makes every line of `bytes` end in LF, and counts them. A CR at the very end counts as bare.
pub fn unify(simd: Simd, bytes: &mut [u8]) -> usize {
    let (lines, may_have_bare_cr) = simd.run(Scan(bytes));
    if !may_have_bare_cr {
        return lines;
    }
    let mut from = 0;
    while let Some(at) = memchr::memchr(b'\r', &bytes[from..]).map(|found| from + found) {
        if bytes.get(at + 1) != Some(&b'\n') {
            bytes[at] = b'\n';
        }
        from = at + 1;
    }
    count(bytes)
}

struct Scan<'a>(&'a [u8]);

impl Kernel for Scan<'_> {
    type Output = (usize, bool);

    fn plain(self) -> (usize, bool) {
        (count(self.0), memchr::memchr(b'\r', self.0).is_some())
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> (usize, bool) {
        let (blocks, tail) = self.0.as_chunks::<64>();
        let mut last = [0; 64];
        last[..tail.len()].copy_from_slice(tail);
        let (mut lines, mut bare, mut carry) = (0, 0, 0);
        for blocks in [blocks, &[last]] {
            for block in blocks {
                let [feeds, returns] = [positions(lanes, block, b'\n'), positions(lanes, block, b'\r')];
                lines += feeds.count_ones() as usize;
                bare |= (returns << 1 | carry) & !feeds;
                carry = returns >> 63;
            }
        }
        (lines, bare != 0)
    }
}

#[inline(always)]
pub fn positions<L: ByteLanes>(lanes: L, block: &[u8; 64], byte: u8) -> u64 {
    let mut mask = 0;
    for part in 0..64 / L::BYTES {
        mask |= lanes.load_bytes(&block[part * L::BYTES..]).equal_bytes(lanes.splat_byte(byte)) << (part * L::BYTES);
    }
    mask
}
