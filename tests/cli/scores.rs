//! The interval of a group's rate.

use fastrand::Rng;

use crate::samples::*;
use crate::sudoku_oracle::symmetry;
use crate::support::*;

const MODELS: usize = 400;

/// The intervals of models that each try 30 puzzles 16 times. `chance` draws a puzzle's chance of a pass.
fn intervals(chance: impl Fn(&mut Rng) -> f64) -> Vec<(f64, f64)> {
    let mut rng = Rng::with_seed(21);
    let pairs: Vec<[String; 2]> = (0..30).map(|_| [PUZZLE, SOLUTION].map(symmetry(&mut rng))).collect();
    let mut table = "model,puzzle,answer\n".to_owned();
    for model in 0..MODELS {
        for [puzzle, solution] in &pairs {
            let chance = chance(&mut rng);
            let attempt = |_| format!("{model},{puzzle},{}\n", if rng.f64() < chance { solution } else { OTHER });
            table.extend((0..16).map(attempt));
        }
    }
    let run = Dir::new().file("t.csv", table).everywhere("sudoku t.csv --group-by model");
    let numbers = |name: &str| run.column(name).into_iter().map(|it| it.parse::<f64>().unwrap());
    numbers("low").zip(numbers("high")).collect()
}

#[test]
fn the_interval_holds_the_true_rate_though_attempts_at_a_puzzle_are_alike() {
    let held =
        |rate: f64, found: &[(f64, f64)]| found.iter().filter(|&&(low, high)| (low..=high).contains(&rate)).count();
    for (rate, found) in [
        (0.5, intervals(|rng| if rng.bool() { 0.95 } else { 0.05 })),
        (0.8, intervals(|rng| f64::from(rng.f64() < 0.8))),
        (0.25, intervals(|rng| rng.f64().powi(3))),
    ] {
        assert!((MODELS * 91 / 100..MODELS).contains(&held(rate, &found)), "{} at {rate}", held(rate, &found));
    }
    // Wilson's interval for 480 independent attempts is 0.089 wide.
    let width = intervals(|_| 0.5).iter().map(|(low, high)| high - low).sum::<f64>() / MODELS as f64;
    assert!((0.088..0.1).contains(&width), "{width}");
}

#[test]
fn a_puzzle_is_the_same_however_it_is_written() {
    let low =
        |command: &str, table: String| batch(&format!("{command} --group-by file"), table).column("low").remove(0);
    // Two puzzles with no failure give the interval of two attempts.
    let grids = [PUZZLE, &PUZZLE.replace('.', "0"), SOLUTION].map(|it| format!("{it},{SOLUTION}\n").repeat(200));
    assert_eq!(low("sudoku", grids.concat()), "0.3424");
    let levels = ["#####|#@$.#|#####,R", "--#####|--#@$.#--|--#####|-------,R", "######|#@ $.#|######,rR"];
    assert_eq!(low("sokoban", format!("level,moves\n{}", lines(levels).repeat(5))), "0.3424");
    assert_eq!(low("nqueens --check", lines(["2 4 1 3", "3 1 4 2", "1 3 5 2 4"])), "0.3424");
    assert_eq!(low("sudoku", format!("{PUZZLE},{SOLUTION}\n").repeat(3)), "0.4385");
}
