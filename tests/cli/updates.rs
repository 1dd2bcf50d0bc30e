//! `batch sokoban --update`, which only inserts.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use fastrand::Rng;

use crate::solver::crowd;
use crate::support::*;

const CORRIDOR: &str = "#####\n#@$.#\n#####\n";
const CORNER: &str = "####\n#@ ###\n# $ .#\n######\n";
const STUCK: &str = "#####\n#$ .#\n# @ #\n#####\n";

/// Each file's bytes and inode.
fn files(dir: &Dir) -> BTreeMap<String, (Vec<u8>, u64)> {
    let file = |name: &String| (fs::read(dir.path(name)).unwrap(), fs::metadata(dir.path(name)).unwrap().ino());
    dir.names().into_iter().map(|name| (name.clone(), file(&name))).collect()
}

fn holds_in_order(new: &[u8], old: &[u8]) -> bool {
    let mut rest = new.iter();
    old.iter().all(|byte| rest.any(|it| it == byte))
}

#[test]
fn a_solution_follows_its_level_and_a_failed_script_becomes_a_comment() {
    let dir = Dir::new();
    let pack = |first: &str, second: &str| {
        format!(
            "Copyright: Ann\n\nOne\n{CORNER}Author: Ann\n{first}\nTwo\n\n{CORRIDOR}\n{second}\nThree\n{STUCK}\nSolution\nul\n"
        )
    };
    dir.file("a.sok", pack("", "Solution 1/1\nL\nDate: May\n"));
    fs::set_permissions(dir.path("a.sok"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.sok", dir.path("link.xsb")).unwrap();
    let run = dir.run("sokoban link.xsb a.sok --update -j 1").exits(1).says("updated 2 levels in 1 pack");
    run.statuses("solvable replaced illegal solved solved illegal").detail(1, "blocked").detail(2, "unsolvable");
    let replaced = ":: Solution 1/1\n:: L\nDate: May\n\nSolution 1/1\nR\n";
    assert_eq!(dir.read("a.sok"), pack("\nSolution 3/2\ndRR\n", replaced));
    assert!(dir.path("link.xsb").is_symlink() && dir.path("a.sok").metadata().unwrap().mode() & 0o777 == 0o640);
}

#[test]
fn a_file_of_scripts_keeps_its_manner_while_it_can() {
    let (two, three) = ([CORRIDOR, CORNER].join("\n"), [CORRIDOR, STUCK, CORNER].join("\n"));
    let cases = [
        (&two, "R\n", "", "R\nSolution 3/2\ndRR\n"),
        (&two, "L\ndRR", "", ":: L\nSolution 1/1\nR\ndRR"),
        (&two, "R\nrldRR\n", "--shorten moves", "R\n:: rldRR\nSolution 3/2\ndRR\n"),
        (&three, "R\n", "", "Level 1\nR\n\nLevel 3\nSolution 3/2\ndRR\n"),
        (&two, "Rx\ndRR\n", "", "Level 1\nRx\nLevel 1\nSolution 1/1\nR\nLevel 2\ndRR\n"),
        (&two, "Level 0\nR\n", "", "Level 0\nR\n\nLevel 1\nSolution 3/2\ndRR\n"),
        (
            &two,
            "Level 1: R\nLevel 2: dRRRRRRRR\n",
            "",
            "Level 1: R\n:: Level 2: dRRRRRRRR\nLevel 2\nSolution 3/2\ndRR\n",
        ),
        (&two, &format!("{CORNER}\n{CORRIDOR}R\n"), "", &format!("{CORNER}\nSolution 3/2\ndRR\n\n{CORRIDOR}R\n")),
    ];
    for (levels, old, flags, new) in cases {
        let dir = Dir::new();
        dir.file("a.xsb", levels).file("a.sol", old).run(&format!("sokoban a.xsb --update {flags}"));
        assert_eq!([&dir.read("a.xsb"), &dir.read("a.sol")], [levels, new], "{old}");
    }
}

/// A level's rows, and scripts for it that solve it, that do not, and that stop halfway.
const LEVELS: [(&str, [&str; 3]); 4] = [
    (CORRIDOR, ["R", "L", "R"]),
    (CORNER, ["rldRR", "dRRR", "d"]),
    ("######\n#+$  #\n#    #\n######\n", ["drruL", "drr", "dr"]),
    (STUCK, ["l", "uu", "l"]),
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// The files of a pack in some layout.
fn random_pack(random: &mut Rng) -> Vec<(&'static str, String)> {
    let levels: Vec<_> = (0..random.usize(1..6)).map(|_| LEVELS[random.usize(..LEVELS.len())]).collect();
    let heading =
        pick(random, &["{B}", "; {N}\n\n{B}", "Café {N}\n{B}", "{B}Title: T{N}\n", "{B}; {N}\n", "Title: K{N}\n{B}"]);
    let (layout, pairing) = (random.usize(..6), random.usize(..4));
    let (mut text, mut scripts) = (pick(random, &["", ":: A pack\nCopyright: Ann\n\n"]).to_owned(), String::new());
    for (number, (board, moves)) in (1..).zip(levels) {
        let script = |random: &mut Rng| {
            let kind = random.usize(..3);
            let title = if kind == 2 {
                "Saved game\n"
            } else {
                pick(random, &["", "Solution\n", "Solution 9/9\n", "Solution: "])
            };
            format!("{title}{}\n{}", moves[kind], pick(random, &["", "", "Date: May\n"]))
        };
        let numeric = |row: &str| {
            let digit = |it| ["2", "0", "4", "3", "1", "5"]["# .$@+".find(it).unwrap()];
            row.chars().map(digit).collect::<Vec<_>>().join(",")
        };
        text += &match layout {
            0 => format!("<Level Id='{number}'>\n{}</Level>\n", lines(board.lines().map(|it| format!("<L>{it}</L>")))),
            1 => lines(board.lines().map(numeric)) + "\n",
            _ => {
                let notes =
                    pick(random, &["", "", "Author: Ann\n", "Comment:\nMind the wall.\nComment-End:\n", "\n:: next\n"]);
                let own: String =
                    (0..random.usize(..3) * usize::from(layout > 3)).map(|_| format!("\n{}", script(random))).collect();
                format!("{}{notes}{own}\n", heading.replace("{N}", &number.to_string()).replace("{B}", board))
            }
        };
        scripts += &match (pairing, random.usize(..4) > 0) {
            (1, true) => format!("{}\n", moves[random.usize(..2)]),
            (1, false) => "\n".to_owned(),
            (2, true) => format!("Level {number}\n{}\n", script(random)),
            (3, true) => format!("{board}\n{}\n", script(random)),
            _ => String::new(),
        };
    }
    if layout == 0 {
        text = format!(
            "<SokobanLevels><LevelCollection>\n{}</LevelCollection></SokobanLevels>\n",
            &text[text.find('<').unwrap()..]
        );
    }
    let name = ["a.slc", "a.txt"].get(layout).unwrap_or(&"a.sok");
    [(*name, text), ("a.sol", scripts)].into_iter().filter(|(_, text)| !text.trim().is_empty()).collect()
}

fn encoded(random: &mut Rng, text: &str) -> Vec<u8> {
    let text = if random.bool() { text } else { text.trim_end() }.replace('\n', pick(random, &["\n", "\r\n", "\r"]));
    let marked = || format!("\u{feff}{text}");
    match random.usize(..6) {
        0 => marked().into_bytes(),
        1 => text.chars().map(|it| it as u8).collect(),
        2 => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

#[test]
fn any_pack_keeps_its_bytes_levels_and_titles_and_is_updated_once() {
    let (mut random, mut changed) = (Rng::with_seed(23), 0);
    for _ in 0..400 {
        let (dir, pack) = (Dir::new(), random_pack(&mut random));
        pack.iter().for_each(|(name, text)| _ = dir.file(name, encoded(&mut random, text)));
        let levels = |run: &Run| BTreeMap::from_iter(run.column("level").into_iter().zip(run.column("title")));
        let count =
            |run: &Run, statuses: &[&str]| run.column("status").iter().filter(|it| statuses.contains(&&***it)).count();
        let (old, before) = (files(&dir), dir.run("sokoban ."));
        let (run, new, after) = (dir.run("sokoban . --update"), files(&dir), dir.run("sokoban ."));
        let shown = format!("{pack:?}\n{}{}\n{}", run.out, run.err, after.out);
        assert!(run.code < 2 && after.code == run.code && levels(&after) == levels(&before), "{shown}");
        assert!(old.iter().all(|(name, (bytes, _))| holds_in_order(&new[name].0, bytes)), "{shown}");
        assert!(count(&after, &["solved"]) >= count(&run, &["solved", "solvable"]), "{shown}");
        for statuses in [&["saved"][..], &["unsolved", "illegal", "mismatch"], &["missing", "unsolvable"]] {
            assert_eq!(count(&after, statuses), count(&run, statuses), "{shown}");
        }
        assert!(dir.run("sokoban . --update").code == run.code && files(&dir) == new, "{shown}");
        changed += usize::from(new != old);

        dir.run("sokoban . --save all.out");
        let saved = dir.run("sokoban all.out");
        let kept = |run: &Run| (levels(run), count(run, &["solved"]), count(run, &["saved"]));
        assert_eq!(kept(&saved), kept(&after), "{shown}\n{}", dir.read("all.out"));
        for note in ["Author: Ann", "Mind the wall.", ":: next", "Date: May", "Copyright: Ann"] {
            let written: usize = pack.iter().map(|(_, text)| text.matches(note).count()).sum();
            assert_eq!(dir.read("all.out").matches(note).count(), written, "{note}: {shown}\n{}", dir.read("all.out"));
        }
    }
    assert!(changed > 300, "{changed}");
}

#[test]
fn what_cannot_be_updated_stops_the_run_before_any_change() {
    let slc = "<SokobanLevels><LevelCollection><Level><L>#@$.#</L></Level></LevelCollection></SokobanLevels>";
    let cases = [
        ("printf 'level,moves\\n#####|#@$.#|#####,\\n' > b.csv; batch sokoban . --update", "b.csv is a table"),
        ("echo Some words > b.txt; batch sokoban . --update", "b.txt holds no level"),
        ("gzip -c a.xsb > b.xsb.gz; batch sokoban . --update", "compressed"),
        ("echo R | gzip > a.sol.gz; batch sokoban . --update", "compressed"),
        ("batch sokoban a.xsb - --update", "standard input"),
        ("batch sokoban a.xsb gone.xsb --update", "gone.xsb"),
        ("batch sokoban a.xsb --update --moves a.xsb", "--moves"),
        ("batch sokoban a.xsb --update --actions words", "--actions"),
        ("batch sokoban a.xsb --update --max-moves 2", "--max-moves"),
        ("batch sokoban a.xsb --update -o a.sol", "a.sol"),
        ("batch sokoban a.xsb --update --blocked skip", "--blocked"),
        (&format!("echo '{slc}' > a.slc; batch sokoban a.slc --update"), "would share a.sol"),
        ("cp a.xsb b.xsb; echo R > b.sol; ln -s b.sol a.sol; batch sokoban . --update", "would share"),
    ];
    for (line, cause) in cases {
        let dir = Dir::new();
        dir.file("a.xsb", CORNER).shell(line).exits(2).says(cause).prints("");
        assert_eq!(dir.read("a.xsb"), CORNER);
    }
}

#[test]
fn a_file_that_changes_meanwhile_is_left() {
    let dir = Dir::new();
    dir.file("a.xsb", format!("{CORNER}\n{}", crowd())).file("b.xsb", CORRIDOR);
    let mut running = dir.start("sokoban a.xsb b.xsb --update --optimal moves --time-limit 1");
    assert!(running.line().starts_with("file,") && running.line().contains("solvable"));
    running.signal(Signal::STOP);
    let edited = format!("{CORRIDOR}\n{}", crowd());
    dir.file("a.xsb", &edited);
    running.signal(Signal::CONT);
    running.feed(b"").exits(2).says("a.xsb has changed");
    assert_eq!([dir.read("a.xsb"), dir.read("b.xsb")], [edited, format!("{CORRIDOR}\nSolution 1/1\nR\n")]);
}

#[test]
fn ctrl_c_writes_what_was_found_even_behind_a_level_that_is_still_searched() {
    let dir = Dir::new();
    dir.file("a.xsb", [CORRIDOR, &crowd(), CORNER, &crowd().replacen("@ ", " @", 1)].join("\n"));
    let mut running = dir.start("sokoban a.xsb --update --save b.sok --optimal moves --time-limit 600 -j 2");
    assert!(running.line().starts_with("file,") && running.line().contains("solvable"));
    // Once both workers have been busy for a while, the second has passed the easy level.
    let ticks = |task: fs::DirEntry| {
        fs::read_to_string(task.path().join("stat")).ok()?.rsplit(')').next()?.split(' ').nth(12)?.parse::<u64>().ok()
    };
    eventually("two long searches", || match fs::read_dir(format!("/proc/{}/task", running.0.id())) {
        Ok(tasks) => (tasks.flatten().filter_map(ticks).filter(|&it| it > 10).count() >= 2).then_some(()),
        Err(_) => {
            std::thread::sleep(std::time::Duration::from_secs(2));
            Some(())
        }
    });
    running.signal(Signal::INT);
    assert_eq!(running.code(), 130);
    dir.run("sokoban a.xsb").statuses("solved missing solved missing");
    dir.run("sokoban b.sok.partial").has("moves", "1 3");
}

#[test]
fn a_kill_or_a_full_disk_leaves_each_file_old_or_new() {
    let old = [CORNER, CORRIDOR].repeat(40).join("\n");
    let (dir, mut random) = (Dir::new(), Rng::with_seed(5));
    dir.file("a.xsb", &old).run("sokoban a.xsb --update").exits(0);
    let new = dir.read("a.xsb");
    let names: Vec<String> = (0..30).map(|number| format!("{number:02}.xsb")).collect();
    for _ in 0..12 {
        let dir = Dir::new();
        names.iter().for_each(|name| _ = dir.file(name, &old));
        let mut running = dir.start("sokoban . --update");
        (0..random.usize(2..1500)).for_each(|_| _ = running.line());
        running.signal(Signal::KILL);
        running.code();
        assert!(names.iter().all(|name| [&old, &new].contains(&&dir.read(name))));
        dir.run("sokoban . --update").exits(0);
        assert!(names.iter().all(|name| dir.read(name) == new));
    }
    dir.file("a.xsb", &old).file("b.xsb", CORRIDOR);
    dir.shell("ulimit -f 2; batch sokoban . --update --summary-only").exits(2).says("a.xsb is not updated");
    assert!(dir.read("a.xsb") == old && dir.read("b.xsb").ends_with("R\n") && dir.names().len() == 2);
}

#[test]
fn hard_links_and_titles_that_look_like_headings_are_updated_too() {
    let level = |id: u8, rows: &str| {
        format!("<Level Id='{id}'>{}</Level>", lines(rows.lines().map(|it| format!("<L>{it}</L>"))))
    };
    let dir = Dir::new();
    dir.file("a.slc", format!("<SokobanLevels>{}{}</SokobanLevels>", level(2, STUCK), level(3, CORNER)));
    fs::hard_link(dir.file("b.xsb", CORRIDOR).path("b.xsb"), dir.path("c.xsb")).unwrap();
    dir.run("sokoban . --update").exits(1);
    dir.run("sokoban .").statuses("missing solved solved solved");
}
