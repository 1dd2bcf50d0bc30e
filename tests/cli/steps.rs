//! `--steps` and `--sheet`. The steps are replayed by a checker that knows only the rules.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use crate::samples::PUZZLE;
use crate::support::*;

/// A cell, a digit, and whether the cell has it.
type Fact = (usize, u8, bool);

fn units(cell: usize) -> [Vec<usize>; 3] {
    let kinds: [fn(usize) -> usize; 3] = [|it| it / 9, |it| it % 9, |it| it / 27 * 3 + it % 9 / 3];
    kinds.map(|unit_of| (0..81).filter(|&it| unit_of(it) == unit_of(cell)).collect())
}

fn cell(name: &str) -> usize {
    usize::from((name.as_bytes()[1] - b'1') * 9 + name.as_bytes()[3] - b'1')
}

#[derive(Clone)]
struct Candidates(Vec<BTreeSet<u8>>);

impl Candidates {
    fn place(&mut self, cell: usize, digit: u8) {
        units(cell).concat().into_iter().for_each(|peer| _ = self.0[peer].remove(&digit));
        self.0[cell].clear();
    }

    /// Whether a fact follows in one step from what is `known`.
    fn implies(&self, known: &[Fact], (cell, digit, holds): Fact) -> bool {
        let is_out = |cell: usize, digit: u8| !self.0[cell].contains(&digit) || known.contains(&(cell, digit, false));
        let clashes = |&(other, its, holds): &Fact| {
            holds && (other == cell) != (its == digit) && units(cell).concat().contains(&other)
        };
        match holds {
            false => known.iter().any(clashes),
            true => {
                (1..=9).all(|it| it == digit || is_out(cell, it))
                    || units(cell).iter().any(|unit| unit.iter().all(|&it| it == cell || is_out(it, digit)))
            }
        }
    }

    /// Follows each link that a sentence gives, and says whether those prove the effect.
    fn is_proved_by_chains(&self, because: &str, facts: &Regex, effect: Fact) -> bool {
        let cases: Vec<Vec<Fact>> = because
            .split(". ")
            .filter(|sentence| sentence.starts_with("If "))
            .map(|sentence| {
                let mut known: Vec<Fact> = Vec::new();
                for found in facts.captures_iter(sentence) {
                    let fact = (cell(&found[1]), found[3].parse().unwrap(), found.get(2).is_none());
                    assert!(
                        known.is_empty() || known.contains(&fact) || self.implies(&known, fact),
                        "{fact:?}: {because}"
                    );
                    known.push(fact);
                }
                known
            })
            .collect();
        let opposite = |(cell, digit, holds): Fact| (cell, digit, !holds);
        let assumed: Vec<Fact> = cases.iter().map(|case| case[0]).collect();
        if let [case] = &cases[..] {
            return case[0] == opposite(effect) && case.iter().any(|&fact| case.contains(&opposite(fact)));
        }
        let others_denied: Vec<Fact> = assumed[1..].iter().map(|&fact| opposite(fact)).collect();
        (others_denied == assumed[..1] || self.implies(&others_denied, assumed[0]))
            && cases.iter().all(|case| case.contains(&effect) || self.implies(case, effect))
    }
}

#[test]
fn every_step_is_sound_and_every_link_of_a_chain_follows() {
    let dir = Dir::with_samples();
    let made = dir.run("sudoku --generate 400 --seed 1 --steps --format jsonl").exits(0).out;
    let rated = lines(dir.read("fixtures/rated.csv").lines().skip(2).map(|row| &row[..81]));
    let rated = dir.file("a.txt", rated).run("sudoku a.txt --steps --echo --format jsonl").exits(0).out;
    let (facts, names) =
        (Regex::new(r"(r[0-9]c[0-9]) is (not )?([0-9])").unwrap(), Regex::new(r"r[0-9]c[0-9]").unwrap());
    let mut techniques = BTreeSet::new();
    for row in made.lines().chain(rated.lines()).map(|row| serde_json::from_str::<Value>(row).unwrap()) {
        let (puzzle, solution) =
            (row.get("puzzle").unwrap_or(&row["grid"]).as_str().unwrap(), row["solution"].as_str().unwrap());
        let mut left = Candidates(vec![(1..=9).collect(); 81]);
        puzzle.bytes().enumerate().filter(|it| it.1 > b'0').for_each(|(cell, clue)| left.place(cell, clue - b'0'));
        let steps = row["steps"].as_array().unwrap();
        for step in steps {
            let (technique, because) = (step["technique"].as_str().unwrap(), step["because"].as_str().unwrap());
            let before = left.clone();
            for effect in step["effects"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()) {
                let fact @ (cell, digit, holds) = (cell(effect), effect.as_bytes()[5] - b'0', &effect[4..5] == "=");
                assert!(left.0[cell].remove(&digit) && (solution.as_bytes()[cell] - b'0' == digit) == holds, "{step}");
                let is_chain = technique.contains("chain") || technique == "nishio";
                assert!(!is_chain || before.is_proved_by_chains(because, &facts, fact), "{puzzle}: {step}");
                assert!(!technique.contains("single") || before.implies(&[], fact), "{step}");
                assert!(because.contains(&effect[..4]), "{step}");
                if holds {
                    left.place(cell, digit);
                }
            }
            assert!(names.find_iter(because).all(|name| !before.0[cell(name.as_str())].is_empty()), "{step}");
            techniques.insert(technique.to_owned());
        }
        let hardest = steps.iter().filter_map(|step| step["rating"].as_f64()).fold(0.0, f64::max);
        assert!(
            row["rating"].is_null() || (row["rating"] == hardest && left.0.iter().all(BTreeSet::is_empty)),
            "{puzzle}"
        );
    }
    assert!(techniques.len() >= 25 && techniques.contains("dynamic_chains"), "{techniques:?}");
}

#[test]
fn a_grave_names_the_extra_digit_of_each_cell() {
    let puzzle = "5......97..2.98.......1.8..94.1.378..8......4...7..1...5..79.6..6.4..3.8.........";
    let steps = batch("sudoku --steps --format jsonl", puzzle).out;
    assert!(steps.contains("Without the extra 4 in r3c1 and 3 in r6c1, every blank"), "{steps}");
}

#[test]
fn steps_are_words_in_csv_and_sentences_for_people() {
    let full = batch("sudoku --solve", PUZZLE).column("solution").remove(0);
    let steps = batch("sudoku --steps", lines([PUZZLE, &full, &".".repeat(81)])).column("steps");
    assert!(
        steps[0].starts_with("last_cell r3c3=2; hidden_single_in_box r2c4=3; ") && steps[1..] == ["", ""],
        "{steps:?}"
    );
    let pretty = batch("sudoku --generate 3 --seed 1 --rating 7..9 --steps --format pretty", "").out;
    assert!(pretty.contains("  1. ") && pretty.contains("Therefore") && pretty.lines().all(|line| line.len() <= 80));
    batch("sudoku --generate 1 --size 4 --steps", "").exits(2).says("--steps");
}

#[test]
fn a_sheet_has_the_puzzles_that_pass_six_to_a_page_and_then_their_solutions() {
    let dir = Dir::new();
    let made = dir.run("sudoku --generate 13 --seed 1 --rate --sheet a.html").exits(0);
    dir.file("a.txt", lines(made.column("puzzle")) + &".".repeat(81))
        .run("sudoku a.txt --rate --sheet b.html")
        .exits(1);
    let page = dir.read("a.html");
    assert!(page == dir.read("b.html") && page.contains(&format!("Rating {}", made.column("rating")[12])));
    assert_eq!(["puzzles", "solutions"].map(|it| page.matches(&format!("<section class=\"{it}\"")).count()), [3, 2]);
    let cells = Regex::new(r"<td[^>]*>([0-9]?)<").unwrap();
    let cells: String = cells.captures_iter(&page).map(|it| it[1].chars().next().unwrap_or('.')).collect();
    assert_eq!(cells, [made.column("puzzle"), made.column("solution")].concat().concat());

    dir.run("sudoku --generate 1001 --sheet a.html").exits(2).says("1,000");
    dir.file("a.txt", lines([PUZZLE; 1001])).run("sudoku a.txt --sheet a.html").exits(2).says("1,000");
    dir.run("sudoku --generate 1 --sheet a.html -o a.html").exits(2);
    assert_eq!(dir.read("a.html"), page);
    dir.feed("sudoku --symbols WORD --sheet c.html", "W.R..D.OO.D..R.W").exits(0);
    assert!(dir.read("c.html").contains(">W</td>"));
}
