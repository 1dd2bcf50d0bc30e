//! Counting lines, and turning a bare CR into LF.
//!
//! In plain terms: count the LFs, and note whether any CR has something else after it. CRLF is left as it is, since
//! closing the gap would cost more than all of a Sudoku check: readers trim the CR as white space.

use crate::simd::{ByteLanes, Bytes, Kernel, MAX_BYTES, Simd, Words, unroll};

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

/// Passes the stretches at the start that have no byte up to CR but LF, with no mask for each vector. Gives their
/// length and lines.
#[inline(always)]
fn before_any_return<L: ByteLanes>(lanes: L, bytes: &[u8]) -> (usize, usize) {
    // A byte counts by how far it lies below this one. That is a single bit for LF, so others show in the rest.
    const ABOVE: u8 = b'\r' + 1;
    const FEED: u8 = ABOVE - b'\n';
    // So many LFs fit a byte.
    let stretch_len = 60 * L::BYTES;
    let mut lines = 0;
    for (index, stretch) in bytes.chunks_exact(stretch_len).enumerate() {
        let [mut sums, mut seen] = [lanes.splat(0); 2];
        for parts in stretch.chunks_exact(4 * L::BYTES) {
            unroll!(for part in 0..4 {
                let below = lanes.splat_byte(ABOVE).sub_bytes(lanes.load_bytes(&parts[part * L::BYTES..]));
                sums = sums.wrapping_add_bytes(below);
                seen = seen | below;
            });
        }
        if (seen & lanes.splat_byte(!FEED)).nonzero() != 0 {
            return (index * stretch_len, lines);
        }
        let mut counts = [0; MAX_BYTES];
        sums.store_bytes(&mut counts);
        lines += (counts[..L::BYTES].iter().map(|&count| u32::from(count)).sum::<u32>() / u32::from(FEED)) as usize;
    }
    (bytes.len() / stretch_len * stretch_len, lines)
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
        for (simd, at) in
            Simd::available().flat_map(|simd| [0, 959, 960, 1919, 1920, 3839, 3840, 8999].map(|at| (simd, at)))
        {
            let mut text = b"ab\n".repeat(3000);
            let lines = 3000 + usize::from(at % 3 == 0);
            text[at] = b'\r';
            assert_eq!((unify(simd, &mut text), count(&text)), (lines, lines), "{simd:?} {at}");
        }
    }
}
