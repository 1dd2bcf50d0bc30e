//! Holes in a level's outer wall: squares at the edge of what is drawn that the player could reach with the boxes gone.

use super::level::{Level, OUTSIDE, WALL};
use crate::puzzles::square::Square;
use crate::simd::any_byte;

/// Up to this width and height, each row fits one `u64` with its margins.
const SMALL_SIDE: usize = 62;

/// Whether a board in XSB is a rectangle with a wall all around it. Most generated levels pass this quick test, and so
/// need no search for a hole.
#[inline]
pub fn is_framed(text: &[u8]) -> bool {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let width = text.iter().take_while(|&&byte| byte == b'#').count();
    let (mut rows, mut rest) = (1, text);
    while let Some(([b'#', .., b'#', b'\n'], below)) = rest.split_at_checked(width + 1) {
        (rows, rest) = (rows + 1, below);
    }
    // A `|`, a run-length count or a bracketed group would move the walls, so none may occur.
    let is_plain = |byte: u8| (b' '..b'0').contains(&byte) & (byte != b'(') | (byte == b'@') | (byte == b'\n');
    let has_others = any_byte(text, |byte| !is_plain(byte));
    rest == &text[..width] && !has_others && memchr::memchr_iter(b'\n', text).count() + 1 == rows
}

impl Level {
    /// The hole that is nearest to the player, if the level has any.
    pub fn hole(&self) -> Option<Square> {
        if self.is_small_and_open() == Some(false) {
            return None;
        }
        let (cells, stride) = (self.padded_cells(), self.width + 1);
        let is_at_edge = |&cell: &usize| {
            let neighbours = [cell.wrapping_sub(stride), cell.wrapping_sub(1), cell + 1, cell + stride];
            neighbours.iter().any(|&next| cells.get(next).is_none_or(|flags| flags & OUTSIDE != 0))
        };
        self.region(WALL).into_iter().find(is_at_edge).map(|cell| self.square(cell))
    }

    /// Whether a flood fill from outside reaches the player. The fill seldom gets far, so it is quicker than a walk
    /// from the player. Returns `None` if the level is larger than `SMALL_SIDE`.
    fn is_small_and_open(&self) -> Option<bool> {
        let (height, width) = Some(self.size()).filter(|&(height, width)| height.max(width) <= SMALL_SIDE)?;
        // The bit rows have a margin: a row above the first, a row below the last, and a column before the first.
        let (mut floor, mut outside) = ([0u64; SMALL_SIDE + 2], [u64::MAX; SMALL_SIDE + 2]);
        for row in 0..height {
            let [mut walls, mut beyond] = [0; 2];
            for column in (0..width).step_by(8) {
                let flags = u64::from_le_bytes(*self.cells.get(row * (width + 1) + column..)?.first_chunk()?);
                // The product gathers the lowest bit of each byte into its top byte.
                let gather = |flag: u8| {
                    (flags >> flag.trailing_zeros() & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
                };
                [walls, beyond] = [walls | gather(WALL) << column, beyond | gather(OUTSIDE) << column];
            }
            let columns = (1 << width) - 1;
            (floor[row + 1], outside[row + 1]) = ((!walls & columns) << 1, !((!beyond & columns) << 1));
        }
        loop {
            let mut grown = 0;
            for row in 1..=height {
                let old = outside[row];
                let seeds = (old << 1 | old >> 1 | outside[row - 1] | outside[row + 1]) & floor[row];
                // The carry of a sum runs along the floor to the right of each seed.
                outside[row] |= seeds | (floor[row] + seeds) & floor[row] ^ floor[row];
                grown |= outside[row] ^ old;
            }
            if grown == 0 {
                let Square { row, column } = self.player();
                return Some(outside[row + 1] >> (column + 1) & 1 == 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sokoban::xsb::level;
    use crate::puzzles::square::at;

    #[test]
    fn a_hole_is_at_the_edge_of_what_is_drawn() {
        let holes = [
            ("#####|#@$. |#####", Some("r2c4")),
            ("######|#@$. #|###* #|### ##", Some("r4c4")),
            ("#####|#@$.#|###", Some("r2c4")),
            (" ###|#@$.#| ###", None),
            ("  ####|###@ #  ##|#.$  #|######", None),
        ];
        holes.into_iter().for_each(|(rows, hole)| assert_eq!(level(rows).hole(), hole.map(at), "{rows}"));
    }

    #[test]
    fn the_quick_tests_agree_with_a_walk() {
        let (mut random, mut found) = (fastrand::Rng::with_seed(3), [0; 3]);
        for _ in 0..20_000 {
            let [height, width] = [random.usize(3..7), random.usize(5..20)];
            let mut rows = vec![vec![b'#'; width]; height];
            rows[1..height - 1].iter_mut().for_each(|row| row[1..width - 1].fill(b' '));
            for _ in 0..random.usize(..4) {
                rows[random.usize(..height)][random.usize(..width)] = b"# -\n"[random.usize(..4)];
            }
            rows[1][1..4].copy_from_slice(b"@$.");
            let text = String::from_utf8(rows.join(&b'\n')).unwrap();
            let small = level(&text);
            let large = level(&format!("{}{}", text.trim_end(), "\n#".repeat(SMALL_SIDE)));
            let is_open = small.is_small_and_open().unwrap();
            let reaches_edge = |&cell: &usize| {
                let Square { row, column } = small.square(cell);
                let around = [
                    (row.wrapping_sub(1), column),
                    (row + 1, column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                ];
                around.iter().any(|&(row, column)| small.tile(Square { row, column }).is_none())
            };
            assert_eq!(is_open, small.region(WALL).iter().any(reaches_edge), "{text}");
            assert!(large.is_small_and_open().is_none() && large.hole().is_some() == is_open, "{text}");
            assert!(!(is_open && is_framed(text.as_bytes())), "{text}");
            found[usize::from(is_open) + 2 * usize::from(is_framed(text.as_bytes()))] += 1;
        }
        assert!(found.iter().all(|&count| count > 200), "{found:?}");
    }
}
