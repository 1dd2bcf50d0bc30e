//! The searches against each other, and the pruning rules against known solutions.

use super::corral::Areas;
use super::exact::Exact;
use super::finding::Ending;
use super::maze::{Maze, State, Way};
use super::portfolio::Portfolio;
use super::strategy::{Strategy, Workshop};
use super::terrain::Terrain;
use super::*;
use crate::puzzles::sokoban::moves::Move;
use crate::puzzles::sokoban::position::Position;
use crate::puzzles::sokoban::xsb::level;
use crate::puzzles::square::at;

const AMPLE: Limits = Limits { steps: None, time: None, mebibytes: DEFAULT_MEBIBYTES };

/// Its boxes keep off the rim, so that many rooms can be solved. Every eighth starts solved.
fn random_room(random: &mut fastrand::Rng) -> Level {
    let mut cells: Vec<u8> = (0..36).map(|_| if random.u8(..100) < 18 { b'#' } else { b'-' }).collect();
    let mut inner: Vec<usize> =
        (0..36).filter(|cell| (1..5).contains(&(cell / 6)) && (1..5).contains(&(cell % 6))).collect();
    random.shuffle(&mut inner);
    let starts_solved = random.u8(..8) == 0;
    cells[inner[4]] = b'@';
    for &start in &inner[..random.usize(2..=4)] {
        let goal = if starts_solved { start } else { random.usize(..36) };
        cells[start] = b'*';
        if !inner[..5].contains(&goal) && cells[goal] != b'.' {
            cells[start] = b'$';
            cells[goal] = b'.';
        }
    }
    level(&cells.chunks(6).map(String::from_utf8_lossy).collect::<Vec<_>>().join("|"))
}

/// With no strategy, the exact search runs.
fn alone(maze: &Maze<4>, strategy: Option<Strategy>) -> Option<Vec<u8>> {
    let budget = &mut Budget::new(AMPLE);
    let workshop = Workshop::new(Terrain::new(maze, budget));
    let mut portfolio = match strategy {
        Some(strategy) => Portfolio::new(workshop, &[(strategy, 1)]),
        None => Portfolio::new(workshop, &[]).led_by(Box::new(Exact::new(maze, Objective::Pushes)), 1),
    };
    match portfolio.run().unwrap() {
        Ending::Solved(pushes) => Some(walk::script(maze, &pushes)),
        Ending::Exhausted => None,
    }
}

fn assert_nothing_rejects<const N: usize>(level: &Level, maze: &Maze<N>, letters: &[u8]) {
    let budget = &mut Budget::new(AMPLE);
    let Workshop { mut terrain, mut deadlocks, .. } = Workshop::new(Terrain::new(maze, budget));
    let open = maze.live(Way::Push) & maze.live(Way::Pull);
    let mut position = Position::new(level);
    let mut state = maze.start;
    for (index, direction) in letters.iter().map(|&letter| Move::of_letter(letter).unwrap().direction()).enumerate() {
        let from = maze.next(state.player, direction);
        if position.step(direction).expect("the solution is legal") {
            let place = || format!("move {index} on {:?}", crate::puzzles::sokoban::xsb::rows(level));
            let to = maze.next(from, direction);
            let areas = Areas::new(maze, state.boxes, maze.reach(&state));
            let leeway =
                deadlocks.examine(&mut terrain, &state, &areas).unwrap_or_else(|it| panic!("{it:?} at {}", place()));
            state = State { boxes: state.boxes.after_move(from, to), player: from };
            assert!(leeway.boxes.any() && leeway.live.has(to) && open.has(to), "{}", place());
            assert!(!freeze::is_fatal(maze, leeway.live, state.boxes, to), "{}", place());
            assert!(!freeze::has_dead_block(maze, state.boxes), "{}", place());
            assert!(deadlocks.examine_backward(&mut terrain, &state, maze.start.boxes).is_some(), "{}", place());
        }
        state.player = from;
    }
    assert!(state.boxes == maze.goals && position.boxes_off_goals() == 0);
}

#[test]
fn every_strategy_alone_agrees_with_the_exact_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solved = 0;
    for level in (0..1500).map(|_| random_room(&mut random)) {
        let Ok(outline) = Outline::of(&level) else { continue };
        let maze = outline.maze::<4>();
        let pushes = |letters: Option<Vec<u8>>| letters.map(|letters| Objective::Pushes.count(&letters));
        let fewest = pushes(alone(&maze, None));
        assert_eq!(pushes(alone(&maze, Some(Strategy::LeastPushes))), fewest);
        for strategy in strategy::FOR_ANY.others.iter().map(|&(strategy, _)| Some(strategy)).chain([None]) {
            let letters = alone(&maze, strategy);
            assert_eq!(letters.is_some(), fewest.is_some(), "{strategy:?}");
            letters.iter().for_each(|letters| assert_nothing_rejects(&level, &maze, letters));
        }
        solved += usize::from(fewest.is_some());
    }
    assert!((300..1200).contains(&solved), "{solved}");
}

#[test]
#[ignore = "it needs SOLVED_LEVELS to name a file of lines such as `#@$.#,R`"]
fn no_rule_rejects_a_position_of_a_published_solution() {
    let table = std::fs::read_to_string(std::env::var("SOLVED_LEVELS").unwrap()).unwrap();
    for (rows, letters) in table.lines().map(|line| line.split_once(',').unwrap()) {
        let level = level(rows);
        match Outline::of(&level) {
            Ok(outline) if outline.words() <= 8 => {
                assert_nothing_rejects(&level, &outline.maze::<8>(), letters.as_bytes())
            }
            Ok(outline) => assert_nothing_rejects(&level, &outline.maze::<65>(), letters.as_bytes()),
            Err(finding) => assert!(matches!(finding, Finding::GaveUp(_)), "{rows}"),
        }
    }
}

#[test]
fn each_simple_reason_names_its_square() {
    let reasons = [
        ("$-.|-@-", Proof::DeadBox(at("r1c1"))),
        ("@$.#$.", Proof::DeadBox(at("r1c5"))),
        ("@$-#.", Proof::DeadGoal(at("r1c5"))),
        ("-$$-..|@-----", Proof::FrozenBox(at("r1c2"))),
        ("-$-$-.|@-----|--.---|------", Proof::DeadGoal(at("r3c3"))),
        ("-$-$-.|@--$--|--..--|------", Proof::TooFewGoals(at("r1c4"))),
        ("@*#", Proof::Exhausted),
    ];
    for (rows, proof) in reasons {
        assert_eq!(solve(&level(rows), Search::within(AMPLE)), Finding::Unsolvable(proof), "{rows}");
    }
}
