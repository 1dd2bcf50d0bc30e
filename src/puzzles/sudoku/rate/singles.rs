//! Singles: a unit with one open cell, a digit with one place in a unit, and a cell with one candidate.

use super::board::{BOXES, Board, Effect, boxes_columns_rows, cell_at, count, first};

pub fn last_cell(board: &Board) -> Option<Effect> {
    let unit = board.open.iter().position(|&open| count(open) == 1)?;
    let cell = cell_at(unit, first(board.open[unit]));
    Some(Effect::Place { cell, digit: first(board.digits[cell]) })
}

pub fn hidden_in_box(board: &Board) -> Option<Effect> {
    (BOXES..BOXES + 9).find_map(|unit| hidden(board, unit))
}

pub fn hidden_in_line(board: &Board) -> Option<Effect> {
    boxes_columns_rows().skip(9).find_map(|unit| hidden(board, unit))
}

#[inline(always)]
fn hidden(board: &Board, unit: usize) -> Option<Effect> {
    let digit = board.places[unit].iter().position(|&places| count(places) == 1)?;
    Some(Effect::Place { cell: cell_at(unit, first(board.places[unit][digit])), digit })
}

pub fn naked(board: &Board) -> Option<Effect> {
    let cell = board.digits.iter().position(|&digits| count(digits) == 1)?;
    Some(Effect::Place { cell, digit: first(board.digits[cell]) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sudoku::rate::sketch::*;

    #[test]
    fn each_kind_of_single_is_told_apart() {
        let all = |board: Board| [last_cell, hidden_in_box, hidden_in_line, naked].map(|find| words(find(&board)));
        assert_eq!(all(only("r2c2=7")), ["r2c2=7"; 4]);
        assert_eq!(all(among_blanks("r5c5=3")), ["", "", "", "r5c5=3"]);
        let row = (2..=9).map(|column| format!("r1c{column}=23456789 ")).collect::<String>();
        assert_eq!(all(among_blanks(&row)), ["", "", "r1c1=1", ""]);
    }
}
