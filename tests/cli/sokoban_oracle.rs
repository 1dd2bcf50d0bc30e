//! Replays against a plain model of the game.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::*;

type Place = (i32, i32);
const STEPS: [(char, Place); 4] = [('l', (0, -1)), ('u', (-1, 0)), ('r', (0, 1)), ('d', (1, 0))];

#[derive(Clone)]
struct Level {
    size: Place,
    floor: BTreeSet<Place>,
    goals: BTreeSet<Place>,
    boxes: BTreeSet<Place>,
    player: Place,
}

impl Level {
    /// Where the pushed box was, if the step is legal.
    fn step(&mut self, direction: usize) -> Option<Option<Place>> {
        let ahead = |(row, column): Place| (row + STEPS[direction].1.0, column + STEPS[direction].1.1);
        let (next, beyond) = (ahead(self.player), ahead(ahead(self.player)));
        let is_push = self.boxes.contains(&next);
        if !self.floor.contains(&next) || (is_push && (!self.floor.contains(&beyond) || self.boxes.contains(&beyond))) {
            return None;
        }
        if self.boxes.remove(&next) {
            self.boxes.insert(beyond);
        }
        self.player = next;
        Some(is_push.then_some(next))
    }

    fn rows(&self) -> Vec<String> {
        let symbol = |place: Place| {
            let pair = if place == self.player {
                b"@+"
            } else if self.boxes.contains(&place) {
                b"$*"
            } else if self.floor.contains(&place) {
                b"-."
            } else {
                b"##"
            };
            pair[usize::from(self.goals.contains(&place))] as char
        };
        (0..self.size.0).map(|row| (0..self.size.1).map(|column| symbol((row, column))).collect()).collect()
    }

    /// Mirrored in its diagonal, or left to right. Each also gives what becomes of the four directions.
    fn mirrored(&self, is_diagonal: bool) -> (Level, [usize; 4]) {
        let image = |&(row, column): &Place| if is_diagonal { (column, row) } else { (row, self.size.1 - 1 - column) };
        let [floor, goals, boxes] = [&self.floor, &self.goals, &self.boxes].map(|set| set.iter().map(image).collect());
        let (size, directions) =
            if is_diagonal { (image(&self.size), [1, 0, 3, 2]) } else { (self.size, [2, 1, 0, 3]) };
        (Level { size, floor, goals, boxes, player: image(&self.player) }, directions)
    }

    /// The status, moves, pushes and four metrics.
    fn verdict(mut self, walk: &[usize]) -> String {
        let done: Vec<(usize, Option<Place>)> = walk.iter().map_while(|&it| Some((it, self.step(it)?))).collect();
        let count = |is_new: &dyn Fn(usize) -> bool| (0..done.len()).filter(|&at| is_new(at)).count();
        let (pushes, turns) = (|at: usize| done[at].1.is_some(), |at: usize| at == 0 || done[at].0 != done[at - 1].0);
        let last_box = |at: usize| {
            done[..at].iter().rev().find_map(|&(it, from)| Some((from?.0 + STEPS[it].1.0, from?.1 + STEPS[it].1.1)))
        };
        let counts = [
            count(&pushes),
            count(&|at| pushes(at) && (turns(at) || !pushes(at - 1))),
            count(&|at| pushes(at) && last_box(at) != done[at].1),
            count(&|at| pushes(at) && (at == 0 || !pushes(at - 1))),
            count(&turns),
        ];
        let is_solved = self.boxes == self.goals && counts[0] > 0;
        let status = if done.len() < walk.len() {
            "illegal"
        } else if is_solved {
            "solved"
        } else {
            "unsolved"
        };
        format!("{status} {} {}", done.len(), counts.map(|it| it.to_string()).join(" "))
    }
}

/// A level with open borders, and a walk that solves it, stops short, or ends in a random step.
fn random_case(rng: &mut Rng) -> (Level, Vec<usize>) {
    let size = (rng.i32(2..9), if rng.u8(..8) == 0 { rng.i32(30..90) } else { rng.i32(3..9) });
    let mut places: Vec<Place> = (0..size.0).flat_map(|row| (0..size.1).map(move |column| (row, column))).collect();
    rng.shuffle(&mut places);
    places.truncate(places.len() * 5 / 6);
    let boxes: BTreeSet<Place> = places[1..2 + places.len() / 6].iter().copied().collect();
    let mut level = Level { size, player: places[0], floor: places.into_iter().collect(), goals: boxes.clone(), boxes };
    let (mut played, mut walk) = (level.clone(), Vec::new());
    for _ in 0..40 {
        let (direction, times) = (rng.usize(..4), rng.usize(1..13));
        walk.extend((0..times).map_while(|_| played.step(direction).map(|_| direction)));
    }
    level.goals = played.boxes;
    walk.truncate(if rng.bool() { walk.len() } else { walk.len() / 2 });
    walk.extend((walk.is_empty() || rng.bool()).then(|| rng.usize(..4)));
    (level, walk)
}

fn run_length(text: &str) -> String {
    let runs: Vec<&[u8]> = text.as_bytes().chunk_by(|a, b| a == b).collect();
    let counted = |text: String, count: usize| if count > 1 { format!("{count}{text}") } else { text };
    let pairs: Vec<String> = runs
        .chunks(2)
        .map(|pair| pair.iter().map(|run| counted((run[0] as char).into(), run.len())).collect())
        .collect();
    pairs
        .chunk_by(|a, b| a == b)
        .map(|same| if same.len() > 1 { format!("{}({})", same.len(), same[0]) } else { same[0].clone() })
        .collect()
}

#[test]
fn random_walks_mirrored_and_run_length_encoded() {
    let (mut rng, mut table, mut expected) = (Rng::with_seed(1), String::from("level,moves\n"), Vec::new());
    for _ in 0..400 {
        let (mut level, mut walk) = random_case(&mut rng);
        let verdict = level.clone().verdict(&walk);
        for image in 0..8 {
            let (mut played, case) = (level.clone(), rng.u8(..3));
            let mut letter = |&direction: &usize| {
                let is_upper = [played.step(direction).flatten().is_some(), false, rng.bool()][usize::from(case)];
                if is_upper { STEPS[direction].0.to_ascii_uppercase() } else { STEPS[direction].0 }
            };
            let (board, moves) = (level.rows().join("|"), walk.iter().map(&mut letter).collect::<String>());
            table += &format!("{board},{moves}\n{},{}\n", run_length(&board), run_length(&moves));
            expected.extend([verdict.clone(), verdict.clone()]);
            let directions;
            (level, directions) = level.mirrored(image % 2 == 0);
            walk = walk.iter().map(|&it| directions[it]).collect();
        }
    }
    assert!(["solved", "unsolved", "illegal"].iter().all(|status| expected.iter().any(|it| it.starts_with(status))));
    let dir = Dir::new();
    let names = ["status", "moves", "pushes", "box_lines", "box_changes", "pushing_sessions", "player_lines"];
    for (flags, names) in [("", &names[..3]), ("--metrics", &names[..])] {
        let run = dir.file("t.csv", &table).everywhere(&format!("sokoban t.csv {flags}"));
        let columns: Vec<Vec<String>> = names.iter().map(|name| run.column(name)).collect();
        for (row, expected) in expected.iter().enumerate() {
            assert!(
                columns.iter().map(|it| &it[row]).eq(expected.split(' ').take(names.len())),
                "row {row} should be {expected}"
            );
        }
    }
}

/// Small levels whose scripts would solve them if nothing blocked a step, so only a wall or a second box can fail one.
#[test]
fn rollouts_that_go_through_things_do_not_pass() {
    let (mut rng, mut rows, mut expected) = (Rng::with_seed(2), Vec::new(), Vec::new());
    while rows.len() < 6000 {
        let width = if rng.u8(..8) == 0 { rng.i32(28..35) } else { rng.i32(3..13) };
        let size = (rng.i32(1..=130 / width), width);
        let mut places: Vec<Place> = (0..size.0).flat_map(|row| (0..width).map(move |column| (row, column))).collect();
        // Two walls start the row, or it would be a comment.
        places.drain(..2);
        rng.shuffle(&mut places);
        places.truncate(places.len() * 9 / 10);
        let Some(boxes) = places.get(1..rng.usize(2..20)).map(<[Place]>::to_vec) else { continue };
        let (player, floor) = (places[0], places.into_iter().collect());
        let mut level = Level { size, player, floor, goals: BTreeSet::new(), boxes: boxes.iter().copied().collect() };
        let (mut played, mut walk) = (level.clone(), Vec::new());
        let (tries, is_careless) = (if rng.u8(..8) == 0 { 400 } else { 40 }, rng.u8(..12) == 0);
        for _ in 0..tries {
            let direction = rng.usize(..4);
            if played.step(direction).is_some() || (is_careless && rng.u8(..8) == 0) {
                walk.push(direction);
            }
        }
        let (mut ghost, mut ends) = (player, boxes);
        for (down, right) in walk.iter().map(|&direction| STEPS[direction].1) {
            ghost = (ghost.0 + down, ghost.1 + right);
            ends.iter_mut().filter(|it| **it == ghost).for_each(|it| *it = (it.0 + down, it.1 + right));
        }
        level.goals = ends.into_iter().filter(|place| level.floor.contains(place)).collect();
        let spare: Vec<Place> = level.floor.difference(&level.goals).copied().collect();
        level.goals.extend(&spare[..level.boxes.len() - level.goals.len()]);
        let letter = |&direction: &usize| STEPS[direction].0;
        let moves: String =
            walk.iter().map(letter).map(|it| if rng.bool() { it } else { it.to_ascii_uppercase() }).collect();
        if !moves.is_empty() {
            rows.push(format!("{},{moves}", level.rows().join("|")));
            expected.push(level.verdict(&walk).split(' ').take(3).collect::<Vec<_>>().join(" "));
        }
    }
    assert!(["solved", "unsolved", "illegal"].iter().all(|status| expected.iter().any(|it| it.starts_with(status))));
    let dir = Dir::new();
    let run = dir.file("t.csv", format!("level,moves\n{}", lines(&rows))).everywhere("sokoban t.csv");
    let columns = ["status", "moves", "pushes"].map(|name| run.column(name));
    for (row, expected) in expected.iter().enumerate() {
        assert!(columns.iter().map(|it| &it[row]).eq(expected.split(' ')), "{} should be {expected}", rows[row]);
    }
    // The scalar level has no fast path, so it shows what each of these must give.
    for row in rows.iter_mut().step_by(9) {
        let at = rng.usize(2..row.len());
        row.replace_range(
            at..at + rng.usize(..2),
            ["", " ", "|", "$", ".", "@", ",", "x", "é", "\r\n"][rng.usize(..10)],
        );
    }
    dir.file("t.csv", format!("level,moves\r\n{}\r\n", rows.join("\r\n").replace('-', " ")));
    for flags in ["", "--format jsonl", "--format pretty", "--blocked skip", "--max-moves 20", "--strict-case"] {
        assert_eq!(dir.everywhere(&format!("sokoban t.csv {flags}")).code, 1);
    }
}

#[test]
fn the_largest_board() {
    let board = |width: usize| format!("{width}#|#@${}-.#|1022({width}#|)\n{}R\n", width - 5, width - 4);
    Dir::new()
        .file("a.sok", board(1024) + "\n" + &board(1025))
        .everywhere("sokoban a.sok")
        .statuses("solved bad_level")
        .detail(1, "1024");
}
