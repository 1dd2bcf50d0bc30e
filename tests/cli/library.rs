//! The public Rust interface, beside the command and beside plain oracles.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::time::Duration;

use fastrand::Rng;
use puzzle_batch::queens::{self, Board};
use puzzle_batch::sokoban::{self, Actions, Direction, Game, Legend, Level, Objective, Rules, Script};
use puzzle_batch::sudoku::{self, Generator, Grid, Mistake, Outcome, Shape, Solver, Symmetry};
use puzzle_batch::{Extract, Square};

use crate::samples::*;
use crate::support::*;

const SHAPES: [Shape; 6] = [Shape::FOUR, Shape::SIX, Shape::TALL_SIX, Shape::NINE, Shape::SIXTEEN, Shape::TWENTY_FIVE];

fn parsed<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

fn words<T>(items: impl IntoIterator<Item = T>, word: impl Fn(T) -> String) -> Vec<String> {
    items.into_iter().map(word).collect()
}

fn fault<E: Error>(result: &Result<(), E>) -> String {
    result.as_ref().err().map(E::to_string).unwrap_or_default()
}

/// Puzzles with one solution, with several, with none and with a clash.
fn varied_puzzles(count: usize) -> Vec<Grid> {
    let mut rng = Rng::with_seed(1);
    let damage = |made: sudoku::Generated| {
        let mut grid = made.puzzle;
        (0..rng.usize(..3)).for_each(|_| grid.set(Square::new(rng.usize(..9), rng.usize(..9)), rng.u8(..10)).unwrap());
        grid
    };
    Generator::new(5).puzzles().unwrap().take(count).map(damage).collect()
}

#[test]
fn sudoku_gives_what_the_command_gives() {
    let grids = varied_puzzles(1500);
    let run = batch("sudoku --solve --limit 5 --canonical", lines(words(&grids, Grid::to_string)));
    let outcomes = Solver::new().max_solutions(5).solve_all(&grids);
    let counted = |outcome: &Outcome| match outcome {
        Outcome::Unique(_) => "unique 1".to_owned(),
        Outcome::Multiple { count, .. } => format!("multiple {count}"),
        Outcome::Unsolvable => "unsolvable 0".to_owned(),
        Outcome::Invalid(_) => "invalid ".to_owned(),
        other => panic!("{other:?}"),
    };
    let expected = words(run.column("status").iter().zip(run.column("solutions")), |(a, b)| format!("{a} {b}"));
    assert_eq!(words(&outcomes, counted), expected);
    assert!(["unique 1", "multiple 5", "unsolvable 0", "invalid "].iter().all(|it| expected.contains(&it.to_string())));
    let written = |grid: Option<&Grid>| grid.map(Grid::to_string).unwrap_or_default();
    assert_eq!(words(&outcomes, |it| written(it.solution())), run.column("solution"));
    assert_eq!(words(sudoku::canonical_all(&grids), |it| written(it.as_ref())), run.column("canonical"));

    let checks = sudoku::check_all(&grids);
    assert_eq!(words(&checks, fault), batch("sudoku", lines(words(&grids, Grid::to_string))).column("detail"));
    assert_eq!(checks, grids.iter().map(Grid::check).collect::<Vec<_>>());
    let rating = |it: Option<sudoku::Difficulty>| it.and_then(|it| it.rating()).map(|it| format!("{it:.1}"));
    let rated = batch("sudoku --rate", lines(words(&grids[..60], Grid::to_string)));
    assert_eq!(words(sudoku::rate_all(&grids[..60]), |it| rating(it).unwrap_or_default()), rated.column("rating"));
}

#[test]
fn an_answer_is_checked_alike_alone_and_in_bulk() {
    let mut grids: Vec<Grid> = [PUZZLE, SOLUTION, CLASH, OTHER, "1234341221434321"].map(parsed).into();
    for shape in SHAPES {
        grids.extend([Grid::empty(shape), Grid::empty(shape).solve().solution().unwrap().clone()]);
    }
    let pairs = || grids.iter().flat_map(|puzzle| grids.iter().map(move |answer| (puzzle, answer)));
    let results = sudoku::check_answers(pairs());
    assert_eq!(results, pairs().map(|(puzzle, answer)| puzzle.check_answer(answer)).collect::<Vec<_>>());
    assert!(matches!([results[1], results[4]], [Ok(()), Err(Mistake::OtherSize { found: 4, expected: 9, .. })]));
    // The puzzle's boxes count, however the answer was read.
    let wide: Grid = parsed("123456456123231564564231312645645312");
    assert!(wide.check().is_ok() && Grid::empty(Shape::TALL_SIX).check_answer(&wide).is_err());
}

#[test]
fn a_seed_gives_the_commands_puzzles_on_any_pool() {
    let generators = [
        (Generator::new(7).clues(26..=30).symmetry(Symmetry::HalfTurn), "--clues 26..30 --symmetry half-turn"),
        (Generator::new(7).rating(2.0..=3.0), "--rating 2.0..3.0"),
        (Generator::new(7).shape(Shape::FOUR).clues(16..=16).max_steps(2000), "--size 4 --clues 16 --max-steps 2000"),
    ];
    for ((generator, flags), (threads, count)) in generators.into_iter().zip([(1, 300), (3, 40), (2, 300)]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let made = pool.install(|| words(generator.puzzles().unwrap().take(count), |it| it.puzzle.to_string()));
        assert_eq!(made, batch(&format!("sudoku --generate {count} --seed 7 {flags}"), "").column("puzzle"));
        assert_eq!(made.len(), if threads == 2 { 288 } else { count });
    }
}

#[test]
fn a_disguise_keeps_the_rules_and_reaches_every_grid() {
    for shape in SHAPES {
        let full = Grid::empty(shape).solve().solution().unwrap().clone();
        assert!((0..20).all(|seed| full.disguised(seed).check().is_ok() && full.disguised(seed).is_full()));
    }
    let puzzle: Grid = parsed(PUZZLE);
    assert!(
        (0..20)
            .all(|seed| puzzle.disguised(seed) != puzzle && puzzle.disguised(seed).canonical() == puzzle.canonical())
    );
    // The 288 grids of 4x4 are two classes, of 96 and 192.
    let class = |grid: &str| {
        (0..3000).map(|seed| parsed::<Grid>(grid).disguised(seed)).collect::<std::collections::HashSet<_>>()
    };
    assert_eq!([class("1234341221434321").len(), class("1234341223414123").len()], [96, 192]);
}

#[test]
fn sokoban_gives_what_the_command_gives() {
    let mut rng = Rng::with_seed(2);
    let levels: Vec<Level> = [CORRIDOR, CORNER, ROOM].repeat(100).into_iter().map(parsed).collect();
    let mut script = || (0..rng.usize(1..6)).map(|_| Direction::ALL[[0, 1, 2, 2, 3][rng.usize(..5)]]).collect();
    let scripts: Vec<Script> = levels.iter().map(|_| script()).collect();
    let table = lines(words(levels.iter().zip(&scripts), |(level, moves)| {
        serde_json::json!({"level": level.to_string(), "moves": moves.to_string()}).to_string()
    }));
    let skipping = Rules::new().skip_blocked(true).stop_at_solve(true);
    for (rules, flags) in [(Rules::new(), ""), (skipping, "--blocked skip --stop-at-solve")] {
        let run = batch(&format!("sokoban --metrics {flags}"), &table);
        let replays = sokoban::replay_all(levels.iter().zip(&scripts), rules.metrics(true));
        let status = |it: &sokoban::Replay| format!("{:?}", it.verdict).split('(').next().unwrap().to_lowercase();
        assert_eq!(words(&replays, status), run.column("status"));
        assert_eq!(words(&replays, |it| it.pushes.to_string()), run.column("pushes"));
        assert_eq!(words(&replays, |it| it.boxes_on_goals.to_string()), run.column("boxes_on_goals"));
        assert_eq!(words(&replays, |it| it.metrics.unwrap().player_lines.to_string()), run.column("player_lines"));
        assert!(replays.iter().any(sokoban::Replay::is_solved));
    }
    let best = sokoban::Solver::new().optimal(Objective::Moves).solve_all(&levels[..3]);
    assert_eq!(words(&best, |it| it.solution().unwrap().to_string()), ["R", "dRR", "drruL"]);
}

#[test]
fn a_game_follows_its_replay_and_undoes_every_move() {
    let (level, mut rng): (Level, _) = (parsed("  ####|###  #|#@$ $ |# .* .#|######"), Rng::with_seed(3));
    let mut game = Game::new(&level);
    let played = (0..300).filter(|_| game.play(Direction::ALL[rng.usize(..4)]).is_ok()).count() as u64;
    let replay = level.replay_with(&game.script(), Rules::new().strict_case(true));
    assert_eq!((replay.moves, replay.pushes, replay.is_solved()), (played, game.push_count(), game.is_solved()));
    assert_eq!(parsed::<Level>(&game.to_string()), game.to_level());
    assert_eq!((std::iter::from_fn(|| game.undo()).count() as u64, game.to_level()), (played, level));
}

#[test]
fn queens_are_counted_and_listed_as_by_the_command() {
    assert_eq!(words(1..=11, |n| queens::count(n).unwrap().to_string()).join(" "), "1 0 0 2 10 4 40 92 352 724 2680");
    let listed = |solutions: queens::Solutions| words(solutions, |board| board.to_string());
    assert_eq!(listed(queens::solutions(9).unwrap()), batch("nqueens 9", "").column("columns"));
    assert_eq!(
        listed(queens::fundamental_solutions(9).unwrap()),
        batch("nqueens 9 --fundamental", "").column("columns")
    );
    assert_eq!([1, 2, 9].map(|n| queens::count_fundamental(n).unwrap()), [1, 0, 46]);
    let given = Board::new(9, [parsed("r3c2")]).unwrap();
    let completions: Vec<Board> = given.completions().unwrap().collect();
    assert_eq!(words(&completions, Board::to_string), batch("nqueens 9 --place r3c2", "").column("columns"));
    assert_eq!(given.count_completions(), Ok(completions.len() as u128));
    assert!(queens::check_answers(completions.iter().map(|it| (&given, it))).iter().all(Result::is_ok));
    let attacking = Board::from_columns([0, 1, 2, 3]).unwrap();
    assert_eq!((attacking.count_completions(), attacking.completions().unwrap().count()), (Ok(0), 0));
    assert_eq!(words(queens::check_all([&given, &completions[0]]), |it| fault(&it)), ["1 of 9 queens", ""]);
    assert_eq!(queens::solutions(20).unwrap().next().unwrap().check(), Ok(()));
}

fn survives_printing<T: FromStr + Display + PartialEq + Debug>(text: &str) -> Option<T> {
    let value = text.parse::<T>().ok()?;
    assert_eq!(value.to_string().parse::<T>().ok().as_ref(), Some(&value), "{text:?}");
    Some(value)
}

#[test]
fn any_text_is_parsed_or_refused_and_what_is_parsed_works() {
    let large = Grid::empty(Shape::SIXTEEN).solve().solution().unwrap().to_string();
    let samples =
        [PUZZLE, &spaced(SOLUTION), &large, "1.3..4.22.4..3.1", CORNER, ROOM, "u2(rD)3l", "2 4 1 3", ".Q\nQ."];
    let pieces =
        ["", "0", "9", "99999999999", "\n", "|", " ", "[", "(", ")", "<answer>", "**", "é", "\0", "#", "$", "Q", "."];
    let (mut rng, mut accepted) = (Rng::with_seed(4), [0; 4]);
    for _ in 0..6000 {
        let mut text: Vec<String> = samples[rng.usize(..samples.len())].chars().map(String::from).collect();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..text.len());
            text[at] = pieces[rng.usize(..pieces.len())].to_owned();
        }
        let text = &text.concat();
        let grid = survives_printing::<Grid>(text).map(|it| (Solver::new().max_steps(10).solve(&it), it.canonical()));
        let solver = sokoban::Solver::new().max_steps(100);
        let level = survives_printing::<Level>(text).map(|it| (solver.solve(&it), it.replay(&parsed("dRRul"))));
        let script = survives_printing::<Script>(text).map(|it| parsed::<Level>(ROOM).replay(&it));
        let board = survives_printing::<Board>(text).map(|it| it.check());
        let found = [grid.is_some(), level.is_some(), script.is_some(), board.is_some()];
        accepted.iter_mut().zip(found).for_each(|(count, is_found)| *count += usize::from(is_found));
        _ = (Grid::from_prompt(text), Grid::from_response(text, Shape::NINE, Extract::Last), Board::from_prompt(text));
        _ = (Board::from_response(text, Extract::Last), Script::from_response(text, Actions::Words, Extract::Last));
        _ = (Level::from_prompt(text, Legend::Numeric), text.parse::<Legend>(), text.parse::<Square>());
    }
    assert!(accepted.iter().all(|&count| count > 200), "{accepted:?}");
}

#[test]
fn arguments_out_of_range_are_errors() {
    let far = Square::new(usize::MAX, usize::MAX);
    let (mut grid, level): (Grid, Level) = (parsed(PUZZLE), parsed(ROOM));
    assert_eq!((grid.get(far), level.get(far), Game::new(&level).get(far)), (None, None, None));
    let generator = || Generator::new(0);
    let errors = [
        (grid.set(far, 1).err(), "square"),
        (grid.set(Square::new(0, 0), 10).err(), "digit"),
        (Grid::from_digits(Shape::NINE, &[0; 80]).err(), "digits"),
        (generator().shape(Shape::SIXTEEN).puzzles().err(), "shape"),
        (generator().clues(0..=16).puzzles().err(), "clues"),
        (generator().clues(usize::MAX..=usize::MAX).puzzles().err(), "clues"),
        (generator().rating(f64::NAN..=f64::NAN).puzzles().err(), "rating"),
        (generator().max_steps(0).puzzles().err(), "max_steps"),
        (queens::count(0).err(), "size"),
        (queens::solutions(usize::MAX).err(), "size"),
        (queens::one_solution(0).err(), "size"),
        (Board::new(4, [far]).err(), "queens"),
        (Board::from_columns(0..).err(), "size"),
    ];
    for (error, argument) in errors {
        assert!(error.unwrap().to_string().starts_with(&format!("{argument}: ")), "{argument}");
    }
    assert_eq!(Solver::new().max_solutions(0).solve(&grid), Outcome::Solvable(parsed(SOLUTION)));
    let extreme = [u64::MAX, 0].map(|it| sokoban::Solver::new().max_steps(it).max_memory(it).time_limit(Duration::MAX));
    assert!(
        extreme[0].solve(&level).solution().is_some()
            && matches!(extreme[1].solve(&level), sokoban::Outcome::GaveUp(_))
    );
}

#[test]
fn every_type_can_cross_threads() {
    fn is_shared<T: Send + Sync + Debug + 'static>() {}
    is_shared::<(Grid, Outcome, sudoku::Puzzles, Level, Script, Game, sokoban::Outcome, Board, queens::Solutions)>();
    let level: Level = parsed(CORRIDOR);
    assert!(std::thread::spawn(move || level.replay(&parsed("R")).is_solved()).join().unwrap());
}
