//! Small puzzles that several tests use.

use std::path::PathBuf;

pub const PUZZLE: &str = "634...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13..";
pub const SOLUTION: &str = "634258719915367428872914653256149837341785296798632145483526971167493582529871364";
pub const CLASH: &str = "664...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13..";
/// Breaks no rule, and keeps none of the clues.
pub const OTHER: &str = "123456789456789123789123456231564897564897231897231564312645978645978312978312645";
/// No clues clash, and there is no solution.
pub const DEAD_END: &str = "4.2197..3...4.8....8......7.4.68.27.26..19....137.4.5.9...7.........27.5...34.8.9";

/// Solved by `R`, by `dRR` and by `drruL`.
pub const CORRIDOR: &str = "#####\n#@$.#\n#####\n";
pub const CORNER: &str = "####\n#@ ###\n# $ .#\n######\n";
pub const ROOM: &str = "######\n#+$  #\n#    #\n######\n";

pub fn rows(grid: &str, between: &str) -> Vec<String> {
    let cells: Vec<String> = grid.chars().map(String::from).collect();
    cells.chunks(grid.len().isqrt()).map(|row| row.join(between)).collect()
}

pub fn spaced(grid: &str) -> String {
    rows(grid, " ").join("\n")
}

pub fn tagged(answer: &str) -> String {
    format!("<answer>\n{answer}\n</answer>")
}

/// The files of one folder of fixtures, as `Dir::with_samples` has them. Each holds the same three records.
pub fn fixtures(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(format!("{}/tests/fixtures/{folder}", crate::support::ROOT)).unwrap();
    let paths: Vec<PathBuf> =
        entries.map(|entry| PathBuf::from("fixtures").join(folder).join(entry.unwrap().file_name())).collect();
    assert!(paths.len() > 1);
    paths
}
