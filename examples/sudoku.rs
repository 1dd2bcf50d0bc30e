//! Makes a thousand puzzles, and shows the hardest.

use std::error::Error;

use puzzle_batch::sudoku::{self, Generator, Grid};

fn main() -> Result<(), Box<dyn Error>> {
    let puzzles: Vec<Grid> = Generator::new(1).puzzles()?.take(1000).map(|made| made.puzzle).collect();
    let rated = sudoku::rate_all(&puzzles).into_iter().zip(&puzzles);
    let rated =
        rated.filter_map(|(difficulty, puzzle)| Some((difficulty?.rating()?, difficulty?.technique()?, puzzle)));
    let (rating, technique, puzzle) = rated.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no puzzle has a rating")?;
    println!("{puzzle}\nis rated {rating:.1} for {technique}");
    if let Some(solution) = puzzle.solve().solution() {
        println!("{solution}\nsolves it");
    }
    Ok(())
}
