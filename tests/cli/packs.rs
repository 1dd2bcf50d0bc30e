//! Level packs: `--save`, failed scripts under `--solve`, holes in the wall, and `--shorten`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashSet};

use crate::solver::{SIDE, crowd, random_room};
use crate::support::*;

const CORRIDOR: &str = "#####\n#@$.#\n#####\n";
const CORNER: &str = "####\n#@ ###\n# $ .#\n######\n";
const HOLED: &str = "#####\n#@$.\n#####\n";

#[test]
fn a_saved_pack_has_every_note_and_script_and_saves_to_itself() {
    let dir = Dir::new();
    let head = "Copyright: Ann\n\n; One\n";
    let kept = "Author: Ann\n\nComment:\nMind the wall.\nComment-End:\n\nSaveGame 1/0\nd*R\n\nSolution 3/2 (by Bob)\nd2R\nDate: May\n";
    dir.file("a.sok", format!("{head}{CORNER}{kept}\nSolution\nuuu\n\nBroken\n#@$$.#\nAuthor: Bob\n\nR\n"));
    let slc = "<SokobanLevels><Title>Fly</Title><Description>Two\nlines</Description><Email>a@example.org</Email>\
        <LevelCollection Copyright='Cy' MaxWidth='5'><Level Id='x' Copyright='Di'><L>#####</L><L>#@$.#</L><L>#####</L></Level>\
        </LevelCollection></SokobanLevels>";
    dir.file("b.slc", slc).file("b.sol", "; found by Ed\nr\n");
    dir.in_pieces("sokoban a.sok b.slc --save all.sok").statuses("saved solved illegal bad_level solved");
    let comments = ":: Solution\n:: uuu\n\n:: ; Broken\n:: #@$$.#\n:: Author: Bob\n\n:: R\n\n\
        :: Title: Fly\n:: Description: Two\n:: lines\n:: Email: a@example.org\n:: Copyright: Cy\n:: ; found by Ed\n";
    let second = format!("; x\n{CORRIDOR}Title: x\nCopyright: Di\n\nSolution 1/1\nR\n");
    assert_eq!(dir.read("all.sok"), format!("{head}{CORNER}Title: One\n{kept}\n{comments}\n{second}"));
    dir.run("sokoban all.sok --save again.sok").statuses("saved solved solved").has("title", "One One x");
    assert_eq!(dir.read("again.sok"), dir.read("all.sok"));
}

#[test]
fn any_title_reads_back_and_notes_give_none() {
    let long = ["#".repeat(30), "r".repeat(40)];
    let titles = [
        "Solution: LL",
        "####",
        &long[0],
        &long[1],
        ":: note",
        "Comment:",
        "12",
        "Title: x",
        "#@$.#|##",
        "",
        "Saved game",
        "3/2",
    ];
    let dir = Dir::new();
    dir.file("a.csv", format!("title,level,moves\n{}", lines(titles.map(|it| format!("{it},#####|#@$.#|#####,R")))));
    dir.file("b.sok", format!("{CORRIDOR}\nR\n\nA closing word\n")).file("c.sok", format!("{CORRIDOR}R\n"));
    dir.run("sokoban a.csv b.sok c.sok --save all.sok").exits(0);
    assert_eq!(dir.run("sokoban all.sok").exits(0).column("title"), [&titles[..], &["", ""]].concat());
}

#[test]
fn only_the_levels_that_passed_are_saved_on_request_and_only_as_sok() {
    let dir = Dir::new();
    dir.file("a.sok", format!("One\n{CORRIDOR}R\n\nTwo\n{CORRIDOR}R\n\nThree\n{CORNER}dRR\n\nuu\n\nFour\n{HOLED}R\n"));
    dir.in_pieces("sokoban a.sok --duplicates --only-passed --save b.sok").exits(1);
    dir.run("sokoban b.sok").exits(0).has("title", "One Three");
    for name in ["b.slc", "b.CSV", "b.json", "b.jsonl", "b.parquet"] {
        dir.run(&format!("sokoban a.sok --save {name}")).exits(2).says("SOK");
    }
}

#[test]
fn a_pack_that_the_first_release_saved_opens_whole() {
    let run = Dir::with_samples().run("sokoban fixtures/saved/pack-0.1.0.sok --allow open,missing").exits(0);
    let run =
        run.statuses("solved solved missing open solved missing open solved missing").has("moves", "36 47   2   1 ");
    assert_eq!(
        run.column("title").join(","),
        "Two doors,The cellar,Against the wall,No wall,No wall,Solution,# @$.#,# @$.#,"
    );
}

#[test]
fn a_level_is_searched_if_no_script_solves_it() {
    let dir = Dir::new();
    let scripts =
        ["Saved game\nd\n\nSolution\nu\n\nSolution\nl", "Solution\nu\n\nSolution\ndRR", "Solution 9/9\nrldRR"];
    dir.file("a.sok", scripts.map(|scripts| format!("{CORNER}\n{scripts}\n\n")).concat() + "#####\n#$@.#\n#####\nr\n");
    let run = dir.in_pieces("sokoban a.sok --solve --github").says("--update stores a solution of 3/2: dRR");
    let run = run.statuses("saved illegal illegal illegal solved mismatch unsolved").has("solution", " dRR    rldRR ");
    run.detail(6, "unsolvable: the box at r2c2");
    dir.run("sokoban a.sok --solve --duplicates").has("solution", " dRR    rldRR ");
    batch("sokoban --solve", "level,moves\n#####|#@$.#|#####,L\n").statuses("illegal").has("solution", "");
}

#[test]
fn a_hole_gets_one_row_in_a_level_file_and_none_in_a_table() {
    let dir = Dir::new();
    dir.file("a.sok", format!("{HOLED}R\n\nR\n\n{HOLED}\n#@$$.\n\n{CORRIDOR}R\n").repeat(20));
    for flags in ["", "--duplicates --allow duplicate", "--metrics"] {
        let run = dir.in_pieces(&format!("sokoban a.sok {flags}")).detail(0, "r2c4");
        assert_eq!(run.column("status").iter().filter(|it| *it == "open").count(), 40);
    }
    dir.everywhere("sokoban a.sok")
        .statuses(["open solved solved open missing bad_level solved"; 20].join(" ").as_str());
    let level = format!("{HOLED}R\n\nL\n");
    batch("sokoban --explain", &level).says("#@$.  <");
    batch("sokoban --allow open --group-by file", &level).has("records", "2").has("passed", "1");
    dir.file("b.csv", "level,moves\n-@$.|--,R\n").run("sokoban b.csv --save b.sok").exits(0);
    assert!(dir.read("b.sok").starts_with("######\n# @$.#\n#  ###\n######\n"));
}

/// The least of a count, and then of the other, by a plain search of single steps.
fn least(cells: &[u8], puts_moves_first: bool) -> Option<[usize; 2]> {
    let having = |symbols: &[u8]| (0..cells.len()).filter(|&it| symbols.contains(&cells[it])).collect::<BTreeSet<_>>();
    let (goals, mut seen) = (having(b".*+"), HashSet::new());
    let mut queue = BinaryHeap::from([Reverse(([0, 0], having(b"@+").pop_first()?, having(b"$*")))]);
    while let Some(Reverse((counts, player, boxes))) = queue.pop() {
        let has_pushed = counts[usize::from(puts_moves_first)] > 0;
        if has_pushed && boxes == goals {
            return Some(counts);
        }
        let is_new = seen.insert((player, boxes.clone(), has_pushed));
        for step in [1, -1, SIDE as isize, -(SIDE as isize)].into_iter().filter(|_| is_new) {
            let [next, beyond] = [step, 2 * step].map(|it| player.wrapping_add_signed(it));
            let (mut moved, mut counts) = (boxes.clone(), counts);
            let pushes = moved.remove(&next);
            counts[usize::from(!puts_moves_first)] += 1;
            counts[usize::from(puts_moves_first)] += usize::from(pushes);
            if cells[next] != b'#' && (!pushes || (cells[beyond] != b'#' && moved.insert(beyond))) {
                queue.push(Reverse((counts, next, moved)));
            }
        }
    }
    None
}

#[test]
fn a_small_room_is_shortened_to_the_least_of_both_counts() {
    let mut random = fastrand::Rng::with_seed(9);
    let rooms: Vec<Vec<u8>> = (0..300).map(|_| random_room(&mut random)).collect();
    let dir = Dir::new();
    dir.file("a.xsb", lines(rooms.iter().map(|cells| lines(cells.chunks(SIDE).map(String::from_utf8_lossy)))));
    for (first, second) in [("moves", "pushes"), ("pushes", "moves")] {
        let run = dir.everywhere(&format!("sokoban a.xsb --shorten {first}"));
        let found = [first, second].map(|count| run.column(&format!("solution_{count}")));
        let best: Vec<_> = rooms.iter().map(|cells| least(cells, first == "moves")).collect();
        let column =
            |index: usize| best.iter().map(|it| it.map_or(String::new(), |it| it[index].to_string())).collect();
        assert_eq!(found, [0, 1].map(column) as [Vec<String>; 2]);
        assert!(best.iter().flatten().count() > 70 && run.column(first) == found[0]);
    }
}

#[test]
fn a_large_level_gets_shorter_within_its_steps_and_the_same_everywhere() {
    let dir = Dir::new();
    let plain = dir.file("a.xsb", crowd()).run("sokoban a.xsb --solve").column("solution").remove(0);
    let quick = dir.run("sokoban a.xsb --solve --save b.sok").column("solution").remove(0);
    dir.file("a.sok", format!("{}\nSolution\nrlrl{plain}\n\nSolution\nrl{plain}\n", crowd()));
    let run = dir.everywhere("sokoban a.sok --shorten moves --max-steps 300000").statuses("solved solved");
    let [none, short] = &run.column("solution")[..] else { panic!("two rows") };
    assert!(
        none.is_empty() && quick.len() <= plain.len() && short.len() * 10 < plain.len() * 9,
        "{plain} {quick} {short}"
    );
    dir.run("sokoban a.sok --shorten moves --max-steps 0").has("solution_moves", &format!(" {}", plain.len()));
    dir.run("sokoban a.sok --shorten moves --max-steps 300000 --update").exits(0);
    assert_eq!(dir.run("sokoban a.sok --strict-case").exits(0).column("moves")[2], short.len().to_string());
}

#[test]
fn notes_that_touch_the_next_board_belong_to_it() {
    let dir = Dir::new();
    dir.file("a.sok", format!("{HOLED}\nAuthor: Bob\n{CORNER}")).file("b.xsb", CORRIDOR).file("b.sol", "; by Cy\n");
    dir.run("sokoban a.sok b.xsb --solve --only-passed --save c.sok").exits(1);
    assert!(
        dir.read("c.sok").starts_with(&format!("{CORNER}Title:\nAuthor: Bob\n")) && dir.read("c.sok").contains("by Cy")
    );
    dir.run("sokoban a.sok --update").exits(1);
    assert!(dir.read("a.sok").starts_with(&format!("{HOLED}\nSolution 1/1\nR\n\nAuthor: Bob\n{CORNER}")));
}
