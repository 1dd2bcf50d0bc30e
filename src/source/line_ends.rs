//! Counting lines, and turning a bare CR into LF.
//!
//! In plain terms: count the LFs, and note whether any CR has something else after it. CRLF is left as it is, since
//! closing the gap would cost more than all of a Sudoku check: readers trim the CR as white space.

use crate::simd::{ByteLanes, Bytes, Kernel, Simd, Words};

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
        let (plain_len, plain_lines) = before_any_return(lanes, self.0);
        let (blocks, tail) = self.0[plain_len..].as_chunks::<64>();
        let mut last = [0; 64];
        last[..tail.len()].copy_from_slice(tail);
        let (mut lines, mut bare, mut carry) = (plain_lines, 0, 0);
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

/// Passes the stretches at the start that have no CR, with no mask for each vector. Gives their length and lines.
#[inline(always)]
fn before_any_return<L: ByteLanes>(lanes: L, bytes: &[u8]) -> (usize, usize) {
    const STRETCH: usize = 1024;
    let [feed, carriage_return, one] = [lanes.splat_byte(b'\n'), lanes.splat_byte(b'\r'), lanes.splat_byte(1)];
    let mut lines = 0;
    for (index, stretch) in bytes.as_chunks::<STRETCH>().0.iter().enumerate() {
        let [mut feeds, mut returns] = [lanes.splat(0); 2];
        for part in stretch.chunks_exact(L::BYTES) {
            let part = lanes.load_bytes(part);
            feeds = feeds.add_bytes(one.sub_bytes(part ^ feed));
            returns = returns | one.sub_bytes(part ^ carriage_return);
        }
        if returns.nonzero() != 0 {
            return (index * STRETCH, lines);
        }
        let mut counts = [0; 64];
        feeds.store_bytes(&mut counts);
        lines += counts.iter().map(|&count| usize::from(count)).sum::<usize>();
    }
    (bytes.len() / STRETCH * STRETCH, lines)
}

#[inline(always)]
pub fn positions<L: ByteLanes>(lanes: L, block: &[u8; 64], byte: u8) -> u64 {
    let mut mask = 0;
    for part in 0..64 / L::BYTES {
        mask |= lanes.load_bytes(&block[part * L::BYTES..]).equal_bytes(lanes.splat_byte(byte)) << (part * L::BYTES);
    }
    mask
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_return_is_seen_on_either_side_of_a_stretch() {
        for (simd, at) in Simd::available().flat_map(|simd| [0, 1022, 1023, 1024, 2047, 2999].map(|at| (simd, at))) {
            let mut text = b"ab\n".repeat(1000);
            let lines = 1000 + usize::from(at % 3 == 0);
            text[at] = b'\r';
            assert_eq!((unify(simd, &mut text), count(&text)), (lines, lines), "{simd:?} {at}");
        }
    }
}
