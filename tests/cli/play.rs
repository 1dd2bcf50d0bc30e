use crate::samples::*;
use crate::support::*;
use crate::terminal::Terminal;

#[test]
fn the_built_in_level_is_won_with_the_arrow_keys_and_saved() {
    let arrow =
        |letter: char| ["\x1b[D", "\x1b[A", "\x1b[C", "\x1b[B"]["lurd".find(letter.to_ascii_lowercase()).unwrap()];
    let keys: String = "luuRRUUldldddrrUUddrruLdllluurrUrDlllddrrUUruLdddrUUllUU".chars().map(arrow).collect();
    let dir = Dir::new();
    let mut terminal = Terminal::start(&dir, "play --save new.sok");
    terminal
        .shows("Level 1 of 1  Cross")
        .press(&keys)
        .shows("Solved in 56 moves and 16 pushes!")
        .shows("Saved")
        .press("q")
        .ends_with(0);
    dir.run("sokoban new.sok --strict-case").exits(0).has("title", "Cross").has("moves", "56");
}

#[test]
fn undo_restart_and_levels() {
    let dir = Dir::new();
    let mut terminal = Terminal::start(
        dir.file("a.sok", format!("{CORRIDOR}\n{CORNER}\n#@#\n")),
        "play a.sok --level 2 --color never",
    );
    terminal.shows("Level 2 of 3").press("wsd").shows("moves 2  pushes 1").shows("# @$.#");
    terminal.press("u").shows("moves 1  pushes 0").shows("#@$ .#").press("r").shows("moves 0");
    terminal.press("n").shows("cannot be played").press("pp").shows("Level 1 of 3").press("q").ends_with(0);
}

#[test]
fn saving_loses_nothing() {
    let (dir, old) = (
        Dir::new(),
        format!("Caf\u{e9}\n\n{CORRIDOR}Author: x\n\nSecond\n\n{CORNER}Title: Two\n\ndRR").replace('\n', "\r\n"),
    );
    let mut terminal = Terminal::start(dir.file("a.sok", &old), "play a.sok --save a.sok");
    terminal
        .shows("Level 1")
        .press("d")
        .shows("Saved")
        .press("rdn")
        .shows("Level 2")
        .press("swsdd")
        .shows("Solved in 5")
        .press("q")
        .ends_with(0);
    Terminal::start(dir.file("b.xsb", ROOM), "play b.xsb --save a.sok")
        .shows("Level 1")
        .press("sddwa")
        .shows("Saved")
        .press("q")
        .ends_with(0);
    dir.run("sokoban a.sok").exits(0).has("title", "Café Two Two Level 3").has("moves", "1 3 5 5");
    let new = dir.read("a.sok");
    let mut new_lines = new.split("\r\n");
    assert!(old.split("\r\n").all(|line| new_lines.any(|it| it == line)));

    let table = "level,moves\n#@$.#,R\n";
    Terminal::start(dir.file("t.csv", table), "play --save t.csv").shows("only be added to a SOK file").ends_with(2);
    assert_eq!(dir.read("t.csv"), table);
}

#[test]
fn a_solution_that_cannot_be_saved_is_printed() {
    let dir = Dir::new();
    let mut terminal = Terminal::start(dir.file("a.xsb", CORRIDOR), "play a.xsb --save later");
    terminal.shows("Level 1");
    std::fs::create_dir(dir.path("later")).unwrap();
    terminal.press("d").shows("Not saved").press("q").ends_with(2);
    terminal.shows("the solution of level 1 is R");
}

#[test]
fn watching() {
    let dir = Dir::new();
    let mut terminal = Terminal::start(dir.file("a.xsb", CORNER).file("a.sol", "d2R"), "play a.xsb --watch");
    terminal
        .shows("Solved in 3")
        .press("\x1b[D")
        .shows("moves 2/3")
        .shows("paused")
        .press("\x1b[C")
        .shows("moves 3/3")
        .press("q")
        .ends_with(0);
}

#[test]
fn the_terminal_is_restored_after_a_signal() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
        let dir = Dir::new();
        let mut terminal = Terminal::start(&dir, "play");
        terminal.shows("Level 1").program.signal(signal);
        terminal.ends_with(code);
    }
    Terminal::start(&Dir::new(), "play").shows("Level 1").press("\x03").ends_with(130);
    batch("play", "").exits(2).says("terminal");
}

#[test]
fn any_script_is_watched_up_to_its_illegal_move() {
    let dir = Dir::new();
    dir.file("a.sok", format!("{CORNER}dRR\n\ndRd\n")).file("other.txt", "down, left\n");
    let mut terminal = Terminal::start(&dir, "play a.sok --watch --script 2");
    terminal.shows("script 2/2").shows("move 3 (down) from r3c3 is blocked by the wall").shows("moves 2/3");
    terminal.press("\t").shows("script 1/2").shows("Solved in 3").press("q").ends_with(0);
    let mut terminal = Terminal::start(&dir, "play a.sok --watch --moves other.txt --actions words");
    terminal.shows("move 2 (left) from r3c2").press("q").ends_with(0);
    Terminal::start(&dir, "play a.sok --watch --script 3").shows("has 2 scripts").ends_with(2);
}
