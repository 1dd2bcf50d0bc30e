//! Counts the solutions of small boards, and completes a board that has one queen.

use std::error::Error;

use puzzle_batch::queens::{self, Board};

fn main() -> Result<(), Box<dyn Error>> {
    for size in 4..=14 {
        println!("{size} queens have {} solutions", queens::count(size)?);
    }
    let given = Board::new(8, ["r1c1".parse()?])?;
    println!("\n{given}\nhas these:");
    for solution in given.completions()? {
        println!("{solution}");
    }
    Ok(())
}
