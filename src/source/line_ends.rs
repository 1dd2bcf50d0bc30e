//! Counting lines, and turning a bare CR into LF.
//!
//! CRLF is left as it is, since closing the gap would cost more than all of a Sudoku check. Readers trim the CR.

use super::lines;
use crate::simd::Simd;

pub fn count(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Makes every line of `bytes` end in LF. A CR at the very end counts as bare.
pub fn unify(simd: Simd, bytes: &mut [u8]) {
    let Some(first) = memchr::memchr(b'\r', bytes) else { return };
    let is_bare = |byte: u8, next: u8| (byte == b'\r') & (next != b'\n');
    let has_bare = simd.widened(
        #[inline(always)]
        || lines::any_pair(&bytes[first..], is_bare),
    );
    for at in if has_bare { first } else { bytes.len() - 1 }..bytes.len() {
        if is_bare(bytes[at], bytes.get(at + 1).copied().unwrap_or(0)) {
            bytes[at] = b'\n';
        }
    }
}
