//! Counting lines, and turning a bare CR into LF.
//!
//! CRLF is left as it is, since closing the gap would cost more than all of a Sudoku check. Readers trim the CR.

use crate::simd::{Simd, count_bytes};
use crate::text::lines;

pub fn count(bytes: &[u8]) -> usize {
    count_bytes(bytes, |byte| byte == b'\n')
}

/// Makes every line of `bytes` end in LF. A CR at the very end counts as bare.
pub fn unify(simd: Simd, bytes: &mut [u8]) {
    let is_bare = |byte: u8, next: u8| (byte == b'\r') & (next != b'\n');
    let has_bare = simd.widened(
        #[inline(always)]
        || bytes.iter().fold(1, |min, byte| min.min(byte ^ b'\r')) == 0 && lines::any_pair(bytes, is_bare),
    );
    for at in if has_bare { 0 } else { bytes.len().saturating_sub(1) }..bytes.len() {
        if is_bare(bytes[at], bytes.get(at + 1).copied().unwrap_or(0)) {
            bytes[at] = b'\n';
        }
    }
}
