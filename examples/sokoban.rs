//! Solves a level in the fewest pushes, and shows the position after each push.

use std::error::Error;

use puzzle_batch::sokoban::{Game, Level, Metric, Solver};

const LEVEL: &str = "\
#######
#  .  #
# $#$ #
#  @ .#
#     #
#######";

fn main() -> Result<(), Box<dyn Error>> {
    let level: Level = LEVEL.parse()?;
    let outcome = Solver::new().optimal(Metric::Pushes).solve(&level);
    let script = outcome.solution().ok_or("no solution was found")?;
    let mut game = Game::new(&level);
    for direction in script.directions() {
        let pushes = game.pushes();
        game.play(direction)?;
        if game.pushes() > pushes {
            println!("{game}\n");
        }
    }
    println!("{script} solves it in {} moves and {} pushes", game.moves(), game.pushes());
    Ok(())
}
