//! The rules in plain code, for any size. They name the fault that the kernel only detects.

use super::cell;
use super::shape::{Shape, Unit};
use crate::layouts::sudoku::notation::Notation;

#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub unit: Unit,
    pub cells: [usize; 2],
}

/// The first repeat: in rows, then columns, then boxes.
pub fn first_clash(shape: Shape, grid: &[u8]) -> Option<Clash> {
    shape.units().find_map(|unit| {
        let mut seen = 0u32;
        let second = shape.cells_of(unit).find(|&index| {
            let bit = 1 << cell::digit(grid[index]) & !1;
            let repeats = seen & bit != 0;
            seen |= bit;
            repeats
        })?;
        let first = shape.cells_of(unit).find(|&index| grid[index] == grid[second])?;
        Some(Clash { unit, cells: [first, second] })
    })
}

impl Clash {
    pub fn describe(&self, grid: &[u8], notation: &Notation) -> String {
        let [first, second] = self.cells.map(|index| notation.shape.square(index));
        format!("{} twice in {}: {first} and {second}", notation.symbol(grid[self.cells[0]]), self.unit)
    }
}

/// What is wrong with an answer, and at which cells.
pub fn fault_of_answer(puzzle: &[u8], answer: &[u8], notation: &Notation) -> Option<(String, Vec<usize>)> {
    let is_wrong = |&index: &usize| {
        !cell::is_filled(answer[index]) || (cell::is_filled(puzzle[index]) && puzzle[index] != answer[index])
    };
    let Some(index) = (0..answer.len()).find(is_wrong) else {
        let clash = first_clash(notation.shape, answer)?;
        return Some((format!("the answer has {}", clash.describe(answer, notation)), clash.cells.to_vec()));
    };
    let square = notation.shape.square(index);
    let [clue, given] = [puzzle, answer].map(|grid| notation.symbol(grid[index]));
    let detail = match cell::is_filled(answer[index]) {
        true => format!("the answer has {given} at {square} where the clue is {clue}"),
        false => format!("the answer leaves {square} blank"),
    };
    Some((detail, vec![index]))
}
