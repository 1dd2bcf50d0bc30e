//! Finding a whole board at once, which spares the SOK reader a look at each of its lines.
//!
//! In plain terms: take lines for as long as each holds only the usual symbols and ends in a wall. The reader would
//! take every such line as a row, so the scalar level simply finds none.

use crate::puzzles::sokoban::xsb::flags_of;
use crate::simd::{ByteLanes, Bytes, Kernel, Simd};

#[derive(Default)]
pub struct Rows {
    pub len: usize,
    pub lines: usize,
}

#[inline]
pub fn plain_rows(simd: Simd, text: &[u8]) -> Option<Rows> {
    // A wall alone on its line may be an empty comment.
    matches!(text, [b'#' | b' ', b' '..=b'~', ..]).then(|| simd.run(Find(text))).filter(|rows| rows.lines > 0)
}

struct Find<'a>(&'a [u8]);

impl Kernel for Find<'_> {
    type Output = Rows;

    fn plain(self) -> Rows {
        Rows::default()
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> Rows {
        let mut rows = Rows::default();
        let mut carry = 0;
        for (index, block) in self.0.chunks_exact(L::BYTES).enumerate() {
            let symbols = lanes.load_bytes(block);
            let walls = symbols.equal_bytes(lanes.splat_byte(b'#'));
            let returns = symbols.equal_bytes(lanes.splat_byte(b'\r'));
            let feeds = symbols.equal_bytes(lanes.splat_byte(b'\n'));
            let may_end = (walls | returns) << 1 | carry;
            let faults = (flags_of(lanes, symbols).1 & !returns | (feeds | returns) & !may_end) & L::EVERY_BYTE;
            let ends = feeds & !faults & faults.wrapping_sub(1);
            rows.lines += ends.count_ones() as usize;
            if ends != 0 {
                rows.len = index * L::BYTES + 64 - ends.leading_zeros() as usize;
            }
            if faults != 0 {
                break;
            }
            carry = (walls | returns) >> (L::BYTES - 1);
        }
        rows
    }
}
