//! Finding a run of ordinary rows at once, which spares the ledger a look at each.
//!
//! In plain terms: take lines for as long as each starts as only a row can, opens quotes only at the start of a field,
//! and closes them on that line. The ledger would take each such line as one row, so the scalar level finds none.

use crate::simd::{ByteLanes, Kernel};
use crate::source::line_ends::positions;

pub struct RegularRows<'a> {
    /// From the start of a row.
    pub text: &'a [u8],
    pub separator: u8,
    /// `##` starts a board, and not a comment.
    pub has_walls: bool,
}

impl RegularRows<'_> {
    #[inline(always)]
    fn starts_a_row(&self, at: usize) -> bool {
        let is_text = |byte: u8| byte > b'"' && byte < 0x7f && byte != self.separator;
        let is_no_comment = |byte: u8| is_text(byte) && !matches!(byte, b'#' | b'/' | b'`' | b'~' | b':');
        match self.text[at..] {
            [first, ..] if is_no_comment(first) => true,
            [b'#', b'#', ..] => self.has_walls,
            [b'"', second, ..] => is_text(second),
            [b' ', ..] => self.has_walls && self.text[at..].iter().skip_while(|&&byte| byte == b' ').take(2).eq(b"##"),
            _ => false,
        }
    }
}

impl Kernel for RegularRows<'_> {
    /// Their bytes and their number.
    type Output = (usize, usize);

    fn plain(self) -> (usize, usize) {
        (0, 0)
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> (usize, usize) {
        let (blocks, tail) = self.text.as_chunks::<64>();
        let mut last = [0; 64];
        last[..tail.len()].copy_from_slice(tail);
        let mut len = 0;
        let mut rows = 0;
        // Whether the last byte was in quotes, in every bit, and whether a quote may open after it.
        let mut was_quoted = 0u64;
        let mut may_open = 1;
        for index in 0..=blocks.len() {
            let block = blocks.get(index).unwrap_or(&last);
            let mut ends = positions(lanes, block, b'\n');
            let quotes = positions(lanes, block, b'"');
            let before_fields = ends | quotes | positions(lanes, block, self.separator);
            let mut faults = 0;
            if quotes | was_quoted != 0 {
                let mut quoted = quotes;
                for shift in [1, 2, 4, 8, 16, 32] {
                    quoted ^= quoted << shift;
                }
                quoted ^= was_quoted;
                faults = quoted & (ends | (quotes & !(before_fields << 1 | may_open)));
                ends &= !faults & faults.wrapping_sub(1);
                was_quoted = (quoted >> 63).wrapping_neg();
            }
            may_open = before_fields >> 63;
            while ends != 0 {
                if !self.starts_a_row(len) {
                    return (len, rows);
                }
                len = index * 64 + ends.trailing_zeros() as usize + 1;
                rows += 1;
                ends &= ends - 1;
            }
            if faults != 0 {
                break;
            }
        }
        (len, rows)
    }
}
