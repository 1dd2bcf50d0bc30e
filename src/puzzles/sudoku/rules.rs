//! The rules in plain code, for any size. They name the fault that the kernel only detects.

use super::cell;
use super::grid::{Digit, Grid};
use super::shape::Unit;
use crate::puzzles::square::Square;

/// A digit that a unit has twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    pub digit: Digit,
    pub unit: Unit,
    pub squares: [Square; 2],
}

/// Why a grid does not answer a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    Blank(Square),
    ChangedClue { square: Square, clue: Digit, given: Digit },
    Clash(Clash),
}

/// The first repeat: in rows, then columns, then boxes.
pub fn first_clash(grid: &Grid) -> Option<Clash> {
    let (shape, cells) = (grid.shape(), grid.cells());
    shape.units().find_map(|unit| {
        let mut seen = 0u32;
        let second = shape.cells_of(unit).find(|&index| {
            let bit = 1 << cell::digit(cells[index]) & !1;
            let repeats = seen & bit != 0;
            seen |= bit;
            repeats
        })?;
        let first = shape.cells_of(unit).find(|&index| cells[index] == cells[second])?;
        let squares = [first, second].map(|index| shape.square(index));
        Some(Clash { digit: grid.digit(squares[0])?, unit, squares })
    })
}

/// The first blank or changed clue of an answer of the puzzle's size, or else its first clash.
pub fn first_mistake(puzzle: &Grid, answer: &Grid) -> Option<Mistake> {
    let is_wrong = |(&clue, &given): (&u8, &u8)| !cell::is_filled(given) || (cell::is_filled(clue) && clue != given);
    let Some(index) = puzzle.cells().iter().zip(answer.cells()).position(is_wrong) else {
        return first_clash(answer).map(Mistake::Clash);
    };
    let square = puzzle.shape().square(index);
    Some(match puzzle.digit(square).zip(answer.digit(square)) {
        Some((clue, given)) => Mistake::ChangedClue { square, clue, given },
        None => Mistake::Blank(square),
    })
}

/// How many of the puzzle's blanks the answer fills as the solution does.
pub fn blanks_right(puzzle: &Grid, answer: &Grid, solution: &Grid) -> usize {
    let cells = puzzle.cells().iter().zip(answer.cells()).zip(solution.cells());
    cells.filter(|&((&clue, given), right)| !super::cell::is_filled(clue) && given == right).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::square::at;
    use crate::puzzles::sudoku::grid;

    #[test]
    fn rows_are_searched_before_columns_and_columns_before_boxes() {
        let clash = |line| first_clash(&grid::of(line)).map(|it| (it.digit.0, it.unit, it.squares));
        assert_eq!(clash("1...1.......2..2"), Some((2, Unit::Row(3), [at("r4c1"), at("r4c4")])));
        assert_eq!(clash("1..3.1.........3"), Some((3, Unit::Column(3), [at("r1c4"), at("r4c4")])));
        assert_eq!(clash("1....1.........."), Some((1, Unit::Box(0), [at("r1c1"), at("r2c2")])));
        assert_eq!(clash("00..............").or(clash("1234341221434321")), None);
    }

    #[test]
    fn a_box_of_six_is_two_rows_of_three() {
        let with_one_at = |index: usize| format!("1{}1{}", ".".repeat(index - 1), ".".repeat(35 - index));
        assert_eq!(first_clash(&grid::of(&with_one_at(8))).unwrap().unit, Unit::Box(0));
        assert_eq!(first_clash(&grid::of(&with_one_at(13))), None);
    }

    #[test]
    fn an_answer_is_full_keeps_the_clues_and_has_no_clash() {
        let mistake = |answer| first_mistake(&grid::of("1..............."), &grid::of(answer));
        assert_eq!(mistake("1234341221434321"), None);
        assert_eq!(mistake("123434122143432."), Some(Mistake::Blank(at("r4c4"))));
        let changed = Mistake::ChangedClue { square: at("r1c1"), clue: Digit(1), given: Digit(2) };
        assert_eq!(mistake("2134342112434312"), Some(changed));
        assert!(matches!(mistake("1234341221434322"), Some(Mistake::Clash(Clash { unit: Unit::Row(3), .. }))));
    }
}
