//! `batch sudoku`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use clap::{ArgGroup, Args};

use super::checking::Checking;
use super::generating::Generating;
use super::input_format::InputFormat;
use crate::api::sudoku::Generator;
use crate::layouts::sudoku::{Settings, TextLayout};
use crate::puzzles::sameness::Sameness;
use crate::puzzles::sudoku::canonical::Form;
use crate::puzzles::sudoku::judge::Judge;
use crate::puzzles::sudoku::shape::Shape;
use crate::puzzles::sudoku::solve::Limits;
use crate::run::check::ReportChoice;
use crate::run::session::{Exit, Session};
use crate::run::sudoku::{NoForm, SudokuJob};
use crate::sinks::describe::sudoku::{Appended, columns};
use crate::sinks::reports::SHEET;
use crate::text::sudoku::Notation;
use crate::text::sudoku::sizes::{BOX_SHAPES, SIZES, Sizes};

/// Check Sudoku grids and their answers, or solve, rate, clean and make puzzles
#[derive(Args)]
#[command(after_help = "\
Statuses:
  pass: solved, valid, correct, unique, solvable
  fail: incomplete, invalid, wrong, differs, multiple, unsolvable, redundant, gave_up,
        malformed, duplicate, leaked

Examples:
  batch sudoku data/grids.txt
  batch sudoku data/grids.txt --solve -o solutions.csv
  batch sudoku data/grids.txt --solve --format pretty
  batch sudoku data/answers.csv --keep id --only-failed --explain
  batch sudoku data/logs/sizes.csv --size mixed --group-by status
  batch sudoku data/grids.txt --duplicates --only-passed --echo
  batch sudoku data/grids.txt --rate --group-by technique --format pretty
  batch sudoku --generate 100 --seed 1 --symmetry half-turn --rating 3.0..4.4
  batch sudoku --generate 1 --seed 1 --steps --format pretty
  batch sudoku --generate 12 --rating 1.2..2.3 --sheet sheet.html")]
#[command(group = ArgGroup::new("solving").multiple(true).args(["solve", "minimal", "rate", "steps", "sheet"]))]
#[command(group = ArgGroup::new("searching").multiple(true).args(["solve", "minimal", "rate", "steps", "sheet", "generate"]))]
pub struct Flags {
    /// Files, folders, - for standard input, or a grid itself
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Solve each puzzle and tell whether its solution is unique
    #[arg(long)]
    solve: bool,
    /// Solve, and fail a puzzle that stays unique without one of its clues
    #[arg(long)]
    minimal: bool,
    /// Solve, and append the rating on the scale of Sudoku Explainer 1.2.1, and the hardest technique
    #[arg(long)]
    rate: bool,
    /// Rate, and append the steps of the solution that a person would find
    #[arg(long)]
    steps: bool,
    #[arg(long, value_name = "FILE", conflicts_with = "fail_fast", help = SHEET.help)]
    sheet: Option<PathBuf>,
    /// Count solutions up to N [default: 2]
    #[arg(long, requires = "solving", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Give up on a 16x16 or 25x25 grid after N guesses [default: 500000]; with --generate, after N fruitless tries in a row
    #[arg(long, requires = "searching", value_name = "N")]
    max_steps: Option<u64>,
    /// Fail grids that have blank cells and no answer
    #[arg(long)]
    complete: bool,
    /// Append the puzzle to each row
    #[arg(long)]
    echo: bool,
    /// Append the least line that any turn or renaming of the grid gives
    #[arg(long)]
    canonical: bool,
    /// Append the puzzle's blanks, and how many the answer has right
    #[arg(long)]
    metrics: bool,
    /// The grids' size; mixed lets each row of a table have its own [default: detected for each file]
    #[arg(long, value_parser = SIZES)]
    size: Option<String>,
    /// The rows and columns of a 6x6 grid's boxes [default: 2x3]
    #[arg(long, value_parser = BOX_SHAPES, value_name = "SHAPE")]
    box_shape: Option<String>,
    /// The digits' symbols in order, such as 0123456789ABCDEF
    #[arg(long, value_parser = Notation::from_symbols)]
    symbols: Option<Notation>,
    /// The files' layout
    #[arg(long, default_value = "auto", value_parser = InputFormat::parser(LAYOUTS), value_name = "LAYOUT")]
    input_format: InputFormat<TextLayout>,
    /// The table's column of puzzles, by name, number or path
    #[arg(long, value_name = "COLUMN", overrides_with = "puzzle_column")]
    puzzle_column: Option<String>,
    /// The table's column of answers, by name, number or path
    #[arg(long, value_name = "COLUMN", overrides_with = "answer_column")]
    answer_column: Option<String>,
    /// The table's column of right answers, by name, number or path [default: solution, ground_truth and the like]
    #[arg(long, value_name = "COLUMN", conflicts_with = "generate")]
    reference_column: Option<String>,
    /// Check the puzzles alone
    #[arg(long, conflicts_with_all = ["answer_column", "reference_column"])]
    no_answers: bool,
    #[command(flatten)]
    checking: Checking,
    #[command(flatten)]
    generating: Generating,
}

const LAYOUTS: &[(&str, TextLayout)] = &[
    ("lines", TextLayout::Lines),
    ("blocks", TextLayout::Blocks),
    ("sdk", TextLayout::Sdk),
    ("opensudoku", TextLayout::OpenSudoku),
    ("hodoku", TextLayout::Lines),
];

impl Flags {
    pub fn run(mut self, session: &Session) -> Result<Exit> {
        let rates = self.rate || self.steps;
        let sizes = Sizes::new(self.size.as_deref(), self.box_shape.as_deref(), self.symbols).map_err(Error::msg)?;
        let Sizes { shape, six, is_mixed, .. } = sizes;
        if self.generating.is_used() {
            let is_checking = self.checking.is_used() || self.input_format != InputFormat::Auto || is_mixed;
            ensure!(!is_checking, "--generate reads no input, so it takes no flags for layouts, rows or reports");
            let usual = Generator::new(0).shape(six.or(shape).unwrap_or(Shape::NINE)).rate(self.rate).steps(self.steps);
            return self.generating.run(
                session,
                Generator { max_steps: self.max_steps, ..usual },
                self.sheet.as_deref(),
            );
        }
        self.checking
            .reports
            .0
            .extend(self.sheet.clone().map(|path| ReportChoice { report: &SHEET, path: Some(path) }));
        let sameness = self.checking.comparing.same.unwrap_or(Sameness::Symmetric);
        let is_compared = self.checking.comparing.is_used();
        if shape.is_some_and(|shape| !Form::exists_for(shape)) {
            ensure!(!self.canonical && (!is_compared || sameness == Sameness::Exact), NoForm);
        }
        for (flag, is_given) in [("--minimal", self.minimal), ("--rate", self.rate), ("--steps", self.steps)] {
            ensure!(!is_given || self.limit != Some(1), "{flag} must prove a solution unique, which --limit 1 cannot");
        }
        ensure!(
            !self.no_answers || !self.checking.grading.has_pass_at(),
            "--pass-at scores answers, so it cannot go with --no-answers"
        );
        let limits = Limits::or_default(self.limit, self.max_steps);
        let judge = Judge {
            simd: session.simd,
            needs_complete: self.complete,
            solve: (self.solve || self.minimal || rates || self.sheet.is_some()).then_some(limits),
            needs_minimal: self.minimal,
            measures: self.metrics,
            finds_forms: self.canonical,
            rates,
            keeps_steps: self.steps,
        };
        let settings = Arc::new(Settings {
            solves: judge.solve.is_some() || self.canonical || is_compared,
            rates,
            shared: self.checking.shared(
                self.input_format.table(),
                [self.puzzle_column, self.answer_column],
                &columns(Appended::of(&judge, self.echo)),
            ),
            layout: self.input_format.layout(),
            sizes,
            no_answers: self.no_answers,
            reference_column: self.reference_column,
        });
        let job = SudokuJob { settings: settings.clone(), judge, echoes: self.echo };
        self.checking.run(session, self.paths, &settings.shared, &job, sameness)
    }
}
