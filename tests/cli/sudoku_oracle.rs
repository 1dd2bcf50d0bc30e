//! The kernels against plain code that shares nothing with them.

use fastrand::Rng;

use crate::samples::*;
use crate::support::*;

fn are_peers(a: usize, b: usize) -> bool {
    a != b && (a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3))
}

pub fn status(grid: &str) -> &'static str {
    let cells = grid.as_bytes();
    let clash = |a: usize| cells[a] != b'.' && (0..a).any(|b| are_peers(a, b) && cells[a] == cells[b]);
    if (0..81).any(clash) {
        "invalid"
    } else if grid.contains('.') {
        "valid"
    } else {
        "solved"
    }
}

pub fn solutions(cells: &mut [u8], limit: usize) -> usize {
    let choices = |cell: usize| {
        let taken = (0..81).filter(|&peer| are_peers(cell, peer)).fold(0u64, |taken, peer| taken | 1 << cells[peer]);
        (b'1'..=b'9').filter(|digit| taken >> digit & 1 == 0).collect::<Vec<u8>>()
    };
    let open = (0..81).filter(|&cell| cells[cell] == b'.').map(|cell| (cell, choices(cell)));
    let Some((cell, digits)) = open.min_by_key(|(_, digits)| digits.len()) else { return 1 };
    let mut found = 0;
    for digit in digits {
        cells[cell] = digit;
        found += if found < limit { solutions(cells, limit - found) } else { 0 };
    }
    cells[cell] = b'.';
    found
}

/// A change of digits, rows and columns that keeps the rules.
pub fn symmetry(rng: &mut Rng) -> impl Fn(&str) -> String + use<> {
    let mut shuffled = |len: usize| {
        let mut order: Vec<usize> = (0..len).collect();
        rng.shuffle(&mut order);
        order
    };
    let mut order = || {
        shuffled(3)
            .into_iter()
            .flat_map(|band| shuffled(3).into_iter().map(move |it| band * 3 + it))
            .collect::<Vec<_>>()
    };
    let (rows, columns, digits, flip) = (order(), order(), shuffled(9), shuffled(2)[0] == 0);
    move |grid| {
        let cell = |at: usize| {
            grid.as_bytes()[if flip { rows[at % 9] * 9 + columns[at / 9] } else { rows[at / 9] * 9 + columns[at % 9] }]
        };
        (0..81)
            .map(cell)
            .map(|it| if it == b'.' { '.' } else { (b'1' + digits[usize::from(it - b'1')] as u8) as char })
            .collect()
    }
}

/// Random clue sets, half of them with one cell changed.
pub fn random_grids(seed: u64, count: usize, shares: &[f64]) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let grid = |_| {
        let (full, share) = (symmetry(&mut rng)(SOLUTION), shares[rng.usize(..shares.len())]);
        let mut cells: Vec<char> = full.chars().map(|it| if rng.f64() < share { it } else { '.' }).collect();
        if rng.bool() {
            cells[rng.usize(..81)] = rng.char('1'..='9');
        }
        cells.into_iter().collect()
    };
    (0..count).map(grid).collect()
}

#[test]
fn checking_agrees_with_the_rules() {
    let mut grids = random_grids(1, 6000, &[1.0, 0.6, 0.2]);
    for (a, b, digit) in (0..81).flat_map(|a| (0..a).flat_map(move |b| [(a, b, '8'), (a, b, '9')])) {
        grids.push((0..81).map(|cell| if cell == a || cell == b { digit } else { '.' }).collect());
    }
    let statuses: Vec<&str> = grids.iter().map(|it| status(it)).collect();
    let clues: Vec<String> = grids.iter().map(|it| it.matches(char::is_numeric).count().to_string()).collect();
    for ending in ["\n", "\r\n", " # note\n"] {
        let run = Dir::new().file("g.txt", lines(&grids).replace('\n', ending)).everywhere("sudoku g.txt");
        assert!(run.column("status") == statuses && run.column("clues") == clues);
    }
}

#[test]
fn every_stray_byte_is_seen() {
    let strays = (0..=255u8).filter(|byte| !b"0123456789._xX?-*\n\r".contains(byte));
    let mut text = Vec::new();
    for (index, stray) in strays.clone().enumerate() {
        let mut line = SOLUTION.as_bytes().to_vec();
        line[1 + index % 80] = stray;
        text.extend([lines([PUZZLE].repeat(20)).as_bytes(), &line, b"\n"].concat());
    }
    let run = Dir::new().file("g.txt", text).everywhere("sudoku g.txt --only-failed");
    assert_eq!(run.column("status"), vec!["malformed"; strays.count()]);
}

#[test]
fn answers_agree_with_the_rules() {
    let (mut rng, mut text, mut expected) = (Rng::with_seed(2), String::new(), Vec::new());
    for _ in 0..3000 {
        let change = symmetry(&mut rng);
        let (puzzle, mut answer) = (change(PUZZLE), change(SOLUTION));
        let at = rng.usize(..81);
        match rng.u8(..4) {
            0 => answer.replace_range(at..=at, &rng.char('1'..='9').to_string()),
            1 => answer = symmetry(&mut rng)(SOLUTION),
            _ => {}
        }
        let keeps_clues = puzzle.chars().zip(answer.chars()).all(|(clue, given)| clue == '.' || clue == given);
        expected.push(if keeps_clues && status(&answer) == "solved" { "correct" } else { "wrong" });
        text += &format!("{puzzle},{answer}\n");
    }
    assert!(Dir::new().file("a.csv", text).everywhere("sudoku a.csv").column("status") == expected);
}

#[test]
fn solving_agrees_with_backtracking_at_every_batch_length() {
    let grids: Vec<String> =
        random_grids(3, 900, &[0.3, 0.36, 0.45]).into_iter().filter(|it| status(it) != "invalid").collect();
    let (dir, mut rest) = (Dir::new(), &grids[..]);
    for len in (1..=18).chain([31, 32, 33, 63, 64, 65]) {
        dir.file(format!("d/{len:02}.txt"), lines(rest.split_off(..len).unwrap()));
    }
    let run = dir.file("d/rest.txt", lines(rest)).everywhere("sudoku d --solve --limit 12");
    let shown = run.column("solution");
    assert_eq!(shown.len(), grids.len());
    for ((grid, count), solution) in grids.iter().zip(run.column("solutions")).zip(&shown) {
        assert_eq!(count, solutions(&mut grid.clone().into_bytes(), 12).to_string(), "{grid}");
        let keeps_clues = grid.chars().zip(solution.chars()).all(|(clue, digit)| clue == '.' || clue == digit);
        assert!(if count == "0" { solution.is_empty() } else { keeps_clues && status(solution) == "solved" });
    }
    let mut backwards = batch("sudoku --solve --limit 1", lines(grids.iter().rev())).column("solution");
    backwards.reverse();
    assert!(backwards == shown);
}

#[test]
fn a_symmetry_of_the_puzzle_is_one_of_its_solution() {
    let mut rng = Rng::with_seed(4);
    let samples = batch("sudoku --solve --echo", include_str!("../../data/grids.txt")).exits(0);
    let (mut puzzles, mut expected) = (Vec::new(), Vec::new());
    for (puzzle, solution) in samples.column("grid").iter().zip(&samples.column("solution")).cycle().take(1200) {
        let change = symmetry(&mut rng);
        puzzles.push(change(puzzle));
        expected.push(change(solution));
    }
    assert!(
        Dir::new().file("g.txt", lines(puzzles)).everywhere("sudoku g.txt --solve").exits(0).column("solution")
            == expected
    );
}

#[test]
fn the_solution_shown_for_a_hard_grid_with_several_is_its_own() {
    let mut rng = Rng::with_seed(5);
    // Inkala's puzzle of 2012, less a clue: the search goes far before it finds a solution.
    let hard = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    let less_one = hard.match_indices(char::is_numeric).map(|(at, _)| format!("{}.{}", &hard[..at], &hard[at + 1..]));
    let grids: Vec<String> = less_one.cycle().take(400).map(|grid| symmetry(&mut rng)(&grid)).collect();
    let dir = Dir::new();
    let shown = dir.file("g.txt", lines(&grids)).everywhere("sudoku g.txt --solve --limit 40").column("solution");
    dir.file("back.txt", lines(grids.iter().rev()));
    assert!(dir.everywhere("sudoku back.txt --solve --limit 1").column("solution").iter().rev().eq(&shown));
}
