//! `batch sokoban --generate`.

use std::collections::HashSet;

use puzzle_batch::sokoban::{Generator, Level};

use crate::support::*;

/// Whether its floor is one piece.
fn is_whole(level: &str) -> bool {
    let stride = level.find('|').unwrap() + 1;
    let mut floor: HashSet<usize> =
        level.bytes().enumerate().filter(|it| !b"#|".contains(&it.1)).map(|it| it.0).collect();
    let mut todo = vec![*floor.iter().next().unwrap()];
    while let Some(cell) = todo.pop() {
        todo.extend([cell - 1, cell + 1, cell - stride, cell + stride].into_iter().filter(|next| floor.remove(next)));
    }
    floor.is_empty()
}

#[test]
fn levels_are_as_ordered_and_their_solutions_are_the_shortest() {
    let orders = [
        ("120", [10, 10, 4], 1..=999),
        ("60 --size 6 --boxes 1 --length 3..8", [6, 6, 1], 3..=8),
        ("30 --size 9x6 --boxes 2 --length 20", [9, 6, 2], 20..=20),
        ("5 --length 60..90", [10, 10, 4], 60..=90),
        ("2 --size 16 --boxes 5", [16, 16, 5], 1..=999),
    ];
    for (flags, [width, height, boxes], lengths) in orders {
        let dir = Dir::new();
        dir.run(&format!("sokoban --seed 3 --generate {flags} -o a.csv --save a.sok")).exits(0);
        let run =
            dir.run("sokoban a.csv --keep level,length,pushes --strict-case --duplicates --optimal moves").exits(0);
        assert_eq!([run.column("best"), run.column("moves")], [run.column("length"), run.column("length")]);
        assert_eq!(run.column("pushes"), run.column("input_pushes"));
        assert_eq!(dir.run("sokoban a.sok").exits(0).column("moves"), run.column("moves"));
        for (level, length) in run.column("input_level").iter().zip(run.column("length")) {
            assert_eq!(level.split('|').map(str::len).collect::<Vec<_>>(), vec![width; height]);
            assert!(level.matches('$').count() == boxes && !level.contains('*') && is_whole(level), "{level}");
            assert!(lengths.contains(&length.parse().unwrap()));
        }
    }
}

#[test]
fn a_seed_gives_the_same_levels_everywhere_and_for_good() {
    let dir = Dir::new();
    let run = dir.everywhere("sokoban --generate 40 --seed 1");
    assert!(run.out.starts_with(&dir.run("sokoban --generate 7 --seed 1").out));
    let made = Generator::new(1).levels().unwrap().take(40).map(|it| it.level.to_string().replace('\n', "|"));
    assert_eq!(Vec::from_iter(made), run.column("level"));
    let flags =
        ["40", "9 --length 50..70", "200 --size 7x5 --boxes 2", "2 --size 16 --boxes 6", "9 --size 13 --boxes 3"];
    let rows = flags.map(|flags| dir.run(&format!("sokoban --seed 1 --generate {flags}")).exits(0).out);
    assert_eq!(
        rows.map(|rows| crc32fast::hash(rows.as_bytes())),
        [3670157386, 158489910, 3131252872, 4234965056, 532241126]
    );
}

#[test]
fn no_level_of_a_test_set_is_made_and_what_cannot_be_made_is_exit_2() {
    let dir = Dir::new();
    let small = "--seed 1 --size 6 --boxes 1";
    dir.run(&format!("sokoban --generate 200 {small} -o train.csv")).exits(0);
    let test = dir.run(&format!("sokoban --generate 50 {small} --against train.csv")).exits(0);
    dir.feed("sokoban --against train.csv", &test.out).exits(0);
    let train: Vec<Level> =
        dir.run("sokoban train.csv --keep level").column("input_level").iter().map(|it| it.parse().unwrap()).collect();
    let first = Generator::new(1).size(6, 6).boxes(1).against(&train).levels().unwrap().next().unwrap();
    assert_eq!(first.level, test.column("level")[0].parse().unwrap());

    let run = dir.run("sokoban --generate 99999 --size 5 --boxes 1 --max-steps 500").exits(2).says("--max-steps");
    assert!(run.column("level").len() > 20);
    let refusals = [
        ("--size 17", "--size"),
        ("--size 4x9", "--size"),
        ("--boxes 7", "--boxes"),
        ("--size 5 --boxes 5", "--boxes"),
        ("--length 2", "--length"),
        ("--length 900..999 --max-steps 5", "--length"),
        ("--against gone.csv", "gone.csv"),
        ("--against train.csv -o train.csv", "input"),
        ("--duplicates", "--generate"),
        ("a.sok", "--generate"),
    ];
    refusals
        .into_iter()
        .for_each(|(flags, cause)| _ = dir.run(&format!("sokoban --generate 1 {flags}")).exits(2).says(cause));
    dir.run("sokoban train.csv --seed 1").exits(2);
}
