//! Solves a level in the fewest pushes, and shows the position after each push.

use std::error::Error;

use puzzle_batch::sokoban::{Game, Level, Objective, Solver};

const LEVEL: &str = "\
#######
#  .  #
# $#$ #
#  @ .#
#     #
#######";

fn main() -> Result<(), Box<dyn Error>> {
    let level: Level = LEVEL.parse()?;
    let outcome = Solver::new().optimal(Objective::Pushes).solve(&level);
    let script = outcome.solution().ok_or("no solution was found")?;
    let mut game = Game::new(&level);
    for direction in script.directions() {
        let pushes = game.push_count();
        game.play(direction)?;
        if game.push_count() > pushes {
            println!("{game}\n");
        }
    }
    println!("{script} solves it in {} moves and {} pushes", game.move_count(), game.push_count());
    Ok(())
}
