//! Queens on a board of any size, and the verdict on them.

use crate::puzzles::sameness::{Fingerprint, Sameness, Turn};
use crate::puzzles::square::Square;
use crate::puzzles::status::Status;

/// `Flaw` is the reader's account of why some text is no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict<Flaw> {
    Solved,
    /// The first queen that an earlier one attacks, after that one.
    Invalid([Square; 2]),
    Incomplete {
        queens: usize,
        n: usize,
    },
    /// A solution, but of another size than the given board.
    OtherSize {
        n: usize,
        given: usize,
    },
    /// A solution, but without this given queen.
    LacksQueen(Square),
    /// A response in which no board was found.
    Unanswered(Flaw),
    Malformed(Flaw),
}

pub const STATUSES: &[Status] = &[
    Status::Solved,
    Status::Invalid,
    Status::Incomplete,
    Status::Wrong,
    Status::Malformed,
    Status::Duplicate,
    Status::Leaked,
];

impl<Flaw> Verdict<Flaw> {
    pub fn status(&self) -> Status {
        match self {
            Verdict::Solved => Status::Solved,
            Verdict::Invalid(_) => Status::Invalid,
            Verdict::Incomplete { .. } => Status::Incomplete,
            Verdict::OtherSize { .. } | Verdict::LacksQueen(_) | Verdict::Unanswered(_) => Status::Wrong,
            Verdict::Malformed(_) => Status::Malformed,
        }
    }
}

pub fn attack(a: Square, b: Square) -> bool {
    a != b && (a.row == b.row || a.column == b.column || a.row.abs_diff(b.row) == a.column.abs_diff(b.column))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    n: usize,
    /// In reading order, each once.
    queens: Vec<Square>,
}

impl Board {
    /// Fails with a queen that is off the board.
    pub fn new(n: usize, mut queens: Vec<Square>) -> Result<Board, Square> {
        if let Some(&queen) = queens.iter().find(|queen| queen.row >= n || queen.column >= n) {
            return Err(queen);
        }
        queens.sort_unstable();
        queens.dedup();
        Ok(Board { n, queens })
    }

    pub fn empty(n: usize) -> Board {
        Board { n, queens: Vec::new() }
    }

    /// Becomes the board with a queen in each of its first rows, and keeps its memory. The columns count from 0 if one
    /// of them is 0, and else from 1. If one is off the board, it stays as it was and returns false.
    #[inline]
    pub fn set_columns(&mut self, n: usize, columns: &[u8]) -> bool {
        let (min, max) = columns.iter().fold((1, 0), |(min, max), &column| (column.min(min), column.max(max)));
        let fits = columns.len() <= n && usize::from(max) < n + usize::from(min);
        if fits {
            self.n = n;
            self.queens.clear();
            let queen = |(row, &column): (usize, &u8)| Square { row, column: usize::from(column - min) };
            self.queens.extend(columns.iter().enumerate().map(queen));
        }
        fits
    }

    pub fn n(&self) -> usize {
        self.n
    }

    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    pub fn has_queen(&self, square: Square) -> bool {
        self.queens.binary_search(&square).is_ok()
    }

    #[inline]
    pub fn verdict<Flaw>(&self) -> Verdict<Flaw> {
        match (!self.is_plainly_safe()).then(|| self.first_clash()).flatten() {
            Some(clash) => Verdict::Invalid(clash),
            None if self.queens.len() < self.n => Verdict::Incomplete { queens: self.queens.len(), n: self.n },
            None => Verdict::Solved,
        }
    }

    /// The verdict on it as the answer to a board with some queens given.
    pub fn verdict_given<Flaw>(&self, given: &Board) -> Verdict<Flaw> {
        match (self.verdict(), given.queens.iter().find(|&&queen| !self.has_queen(queen))) {
            (Verdict::Solved, _) if self.n != given.n => Verdict::OtherSize { n: self.n, given: given.n },
            (Verdict::Solved, Some(&queen)) => Verdict::LacksQueen(queen),
            (verdict, _) => verdict,
        }
    }

    pub fn fingerprint(&self, sameness: Sameness) -> Fingerprint {
        let turned = |turn: Turn| {
            let place = |queen: &Square| turn.place([queen.row, queen.column], [self.n; 2]).map(|it| it as u32);
            let mut places: Vec<[u32; 2]> = self.queens.iter().map(place).collect();
            places.sort_unstable();
            places
        };
        let least = Turn::all(sameness).map(turned).min().unwrap_or_default();
        let numbers = least.as_flattened().iter().copied().chain([self.n as u32]);
        Fingerprint::of(&numbers.flat_map(u32::to_le_bytes).collect::<Vec<u8>>())
    }

    /// True only if no two queens clash. It may miss that where a row is empty, or the board is wider than 64.
    #[inline]
    fn is_plainly_safe(&self) -> bool {
        // These hold the squares of the next row that are attacked from above, from the left and from the right.
        let (mut above, mut left, mut right, mut faults) = (0u64, 0, 0, 0);
        for (row, queen) in self.queens.iter().enumerate() {
            let square = 1 << (queen.column % 64);
            faults |= (above | left | right) & square | (row ^ queen.row) as u64;
            (above, left, right) = (above | square, (left | square) << 1, (right | square) >> 1);
        }
        faults == 0 && self.n <= 64
    }

    /// Each queen claims its row, its column and its two diagonals, in one set of bits.
    fn first_clash(&self) -> Option<[Square; 2]> {
        let n = self.n;
        let (mut small, mut large) = ([0u64; 6], Vec::new());
        large.resize(if n > 64 { (6 * n).div_ceil(64) } else { 0 }, 0);
        let taken = if n > 64 { &mut large[..] } else { &mut small[..] };
        let mut claim = |line: usize| {
            let was_taken = taken[line / 64] >> (line % 64) & 1 == 1;
            taken[line / 64] |= 1 << (line % 64);
            was_taken
        };
        let lines = |Square { row, column }: Square| [row, n + column, 2 * n + row + column, 5 * n + row - column];
        let &second = self.queens.iter().find(|&&queen| lines(queen).into_iter().any(&mut claim))?;
        let &first = self.queens.iter().find(|&&first| attack(first, second))?;
        Some([first, second])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::square::at;

    fn verdict(n: usize, queens: &str) -> Verdict<()> {
        Board::new(n, queens.split(' ').map(at).collect()).unwrap().verdict()
    }

    #[test]
    fn two_queens_clash_exactly_if_they_attack() {
        let squares = || (0..25).map(|index| Square { row: index / 5, column: index % 5 });
        for (a, b) in squares().flat_map(|a| squares().map(move |b| (a, b))).filter(|(a, b)| a < b) {
            let is_clash = Board::new(5, vec![b, a]).unwrap().verdict::<()>() == Verdict::Invalid([a, b]);
            assert_eq!(is_clash, attack(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn a_clash_is_found_at_any_size() {
        for n in [40, 64, 65, 200] {
            assert_eq!(verdict(n, "r1c2 r32c35"), Verdict::Incomplete { queens: 2, n });
            assert_eq!(verdict(n, "r1c2 r32c35 r33c36"), Verdict::Invalid([at("r32c35"), at("r33c36")]));
        }
    }

    #[test]
    fn a_solution_has_n_different_queens_on_the_board() {
        assert_eq!(verdict(4, "r1c2 r2c4 r3c1 r4c3"), Verdict::Solved);
        assert_eq!(verdict(4, "r1c2 r2c4 r3c1 r3c1"), Verdict::Incomplete { queens: 3, n: 4 });
        assert_eq!(Board::new(4, vec![at("r1c5")]), Err(at("r1c5")));
    }
}
