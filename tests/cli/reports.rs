use crate::samples::*;
use crate::support::*;

const TITLE: &str = "<script>\"x\"</script> & ]]> \x1b[2J ::error::fake ##[group] 100%";

fn count(xml: &str, tag: &str) -> usize {
    roxmltree::Document::parse(xml).unwrap().descendants().filter(|node| node.has_tag_name(tag)).count()
}

#[test]
fn every_report_keeps_the_users_text_as_text() {
    let dir = Dir::new();
    dir.file("a,b.sok", format!("{CORRIDOR}R\n\n{CORNER}Title: {TITLE}\n\ndRRR\n\ndR\n"));
    let run = dir.run("sokoban a,b.sok absent::.sok --junit j.xml --html r.html --github --explain").exits(2);
    assert_eq!(run.column("title")[1], TITLE.replace("##[", "## ["));
    assert!(!run.err.contains('\x1b') && !run.err.contains("::error::fake") && !run.err.contains("##["));
    let annotations: Vec<&str> =
        run.err.lines().filter(|line| line.contains("::")).map(|line| line.split("::").nth(1).unwrap()).collect();
    let expected = [
        "error file=a%2Cb.sok,line=12,title=illegal",
        "error file=a%2Cb.sok,line=14,title=unsolved",
        "error file=absent%3A%3A.sok,line=1,title=unreadable",
    ];
    assert_eq!(annotations, expected);
    assert!(run.err.contains("  3  #  @*# <\n  4  ######\n        ^^^\n"), "{}", run.err);
    assert_eq!(["testsuite", "testcase", "failure", "error"].map(|tag| count(&dir.read("j.xml"), tag)), [2, 4, 2, 1]);
    let page = dir.read("r.html");
    assert!(
        page.contains("&lt;script&gt;")
            && !page.contains("<script")
            && !page.contains("http:")
            && page.contains("player mark")
    );
}

#[test]
fn a_drawing_marks_the_fault() {
    batch("sudoku --explain", format!("7.7{}", ".".repeat(78))).says("  1 [7] . [7]| .  .  . | .  .  .\n");
    batch("nqueens --check --explain", "1 2").says("  1 [Q] .\n  2  . [Q]\n");
    batch("sokoban --explain", format!("{CORNER}Solution\ndRx\n")).says("  2  #@ ###\n  3  # $ .#\n");
    assert!(batch("sudoku --explain --color always", CLASH).err.contains("\x1b[31m"));
}

#[test]
fn many_failures_make_small_reports() {
    let dir = Dir::new();
    dir.file("g.txt", lines([CLASH].repeat(100_000)));
    let run = dir.run("sudoku g.txt g.txt --summary-only --junit j.xml --html r.html --github --explain").exits(1);
    assert_eq!(run.err.lines().filter(|line| line.starts_with("::error")).count(), 10);
    assert!(run.says("::error::199,991 more").err.len() + dir.read("r.html").len() + dir.read("j.xml").len() < 1 << 20);
    let xml = dir.read("j.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = document
        .descendants()
        .filter(|it| it.has_tag_name("testcase"))
        .map(|it| (it.attribute("classname"), it.attribute("name")))
        .collect();
    assert_eq!((cases.len(), cases.iter().collect::<std::collections::HashSet<_>>().len()), (1002, 1002));
}

#[test]
fn a_failure_after_many_passing_files_is_still_reported() {
    let dir = Dir::new();
    (0..1100).for_each(|index| _ = dir.file(format!("d/{index}.txt"), PUZZLE));
    dir.file("d/z.txt", CLASH).everywhere("sudoku d --junit j.xml").exits(1);
    assert_eq!([count(&dir.read("j.xml"), "failure"), count(&dir.read("j.xml"), "testsuite")], [1, 1002]);
}

#[test]
fn a_spreadsheet_gets_no_formula() {
    let table = format!("puzzle,a,b,c\n{PUZZLE},=A1,-1.5,-inf\n");
    let run = Dir::new().file("+x.csv", &table).run("sudoku +x.csv --keep a,b,c");
    run.has("file", "'+x.csv").has("a", "'=A1").has("b", "-1.5").has("c", "'-inf");
    assert!(batch("sudoku --keep a --format jsonl", table).out.ends_with(",\"a\":\"=A1\"}\n"));
}

#[test]
fn levels_with_no_script_come_after_every_other_failure() {
    let dir = Dir::new();
    dir.file("a.sok", format!("{}{CORRIDOR}Solution\nL\n", format!("{CORNER}\n").repeat(60)));
    let run = dir.run("sokoban a.sok --github --explain --html r.html --summary-only").exits(1);
    let annotations: Vec<&str> = run.err.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(
        annotations[0].contains("illegal") && annotations[1].contains("line=1,") && annotations[9].contains("52 more")
    );
    for text in [run.err, dir.read("r.html").split("<article").skip(1).collect()] {
        assert!(text.find("move 1 (left)").unwrap() < text.find("has no script").unwrap());
    }
}

#[test]
fn an_allowed_level_with_no_script_is_skipped() {
    let dir = Dir::new();
    let run = dir.feed("sokoban --allow missing --junit j.xml", format!("{CORRIDOR}R\n\n{CORNER}")).exits(0);
    run.says("1 replay passed, 1 level skipped").detail(1, "has no script");
    assert_eq!(["testcase", "skipped", "failure"].map(|tag| count(&dir.read("j.xml"), tag)), [2, 1, 0]);
}

#[test]
fn the_summary_names_the_flag_that_helps() {
    batch("sokoban", CORNER).exits(1).says("--moves");
    Dir::new()
        .file("d/a.sok", format!("{CORRIDOR}R"))
        .file("d/notes.txt", "To do")
        .run("sokoban d")
        .exits(2)
        .says("--exclude");
}

#[test]
fn the_page_draws_last_steps_and_bad_levels() {
    let dir = Dir::new();
    dir.feed("sokoban --html r.html", format!("{CORNER}dR\n\n#####\n#@$x.#\n#####\n")).statuses("unsolved bad_level");
    let page = dir.read("r.html");
    for part in ["<i class=\"step\">↓</i>", "<i class=\"foreign mark\">?</i>", "last steps</li>", "<b>6</b>"] {
        assert!(page.contains(part), "{part}");
    }
}
