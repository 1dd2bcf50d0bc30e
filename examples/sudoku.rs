//! Makes a thousand puzzles, and shows the hardest.

use std::error::Error;

use puzzle_batch::sudoku::{self, Difficulty, Generator, Grid};

fn main() -> Result<(), Box<dyn Error>> {
    let puzzles: Vec<Grid> = Generator::new(1).puzzles()?.take(1000).map(|made| made.puzzle).collect();
    let rated =
        sudoku::rate_all(&puzzles).into_iter().zip(&puzzles).filter_map(|(difficulty, puzzle)| match difficulty {
            Some(Difficulty::Rated { tenths, hardest }) => Some((tenths, hardest, puzzle)),
            _ => None,
        });
    let (tenths, technique, puzzle) = rated.max_by_key(|&(tenths, ..)| tenths).ok_or("no puzzle has a rating")?;
    println!("{puzzle}\nis rated {}.{} for {technique}", tenths / 10, tenths % 10);
    if let Some(solution) = puzzle.solve().solution() {
        println!("{solution}\nsolves it");
    }
    Ok(())
}
