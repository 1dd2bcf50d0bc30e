//! The flags of `batch sudoku --generate`.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};

use super::range;
use crate::puzzles::sudoku::generate::{Impossible, Recipe, Symmetry};
use crate::puzzles::sudoku::rate::is_on_scale;
use crate::puzzles::sudoku::shape::Shape;
use crate::run::session::{Exit, Session};
use crate::run::sudoku::generate::{self, Request};

#[derive(Args)]
#[command(next_help_heading = "Making puzzles")]
pub struct Generating {
    /// Write N new puzzles with one solution each, of --size 4, 6 or 9
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), conflicts_with_all = [
        "paths", "solve", "minimal", "limit", "complete", "echo", "canonical", "metrics", "symbols", "puzzle_column",
        "answer_column", "no_answers",
    ])]
    generate: Option<u64>,
    /// The same seed and flags give the same puzzles, in every release [default: drawn, and named in the summary]
    #[arg(long, requires = "generate", value_name = "S")]
    seed: Option<u64>,
    /// So many clues, both ends included [default: as few as leave one solution]
    #[arg(long, requires = "generate", value_name = "A..B", value_parser = range::or_one::<usize>)]
    clues: Option<RangeInclusive<usize>>,
    /// The symmetry of the pattern of clues
    #[arg(long, requires = "generate", value_enum, value_name = "KIND")]
    symmetry: Option<Pattern>,
    /// Rate the puzzles, and keep those from A to B, both ends included
    #[arg(long, requires = "generate", value_name = "A..B", value_parser = tenths)]
    rating: Option<RangeInclusive<u8>>,
}

fn tenths(text: &str) -> Result<RangeInclusive<u8>> {
    let (least, most) = range::or_one::<f64>(text)?.into_inner();
    // The margin keeps a decimal that binary cannot hold exactly from missing its own tenth.
    let tenths = (least * 10.0 - 1e-6).ceil() as u8..=(most * 10.0 + 1e-6).floor() as u8;
    ensure!(is_on_scale(&tenths), "no technique from the last cell, 1.0, to dynamic chains, about 9.5, is rated so");
    Ok(tenths)
}

#[derive(Clone, Copy, ValueEnum)]
enum Pattern {
    HalfTurn,
    QuarterTurn,
    Mirror,
    Diagonal,
}

impl Generating {
    pub fn is_used(&self) -> bool {
        let Generating { generate, seed, clues, symmetry, rating } = self;
        generate.is_some() || seed.is_some() || clues.is_some() || symmetry.is_some() || rating.is_some()
    }

    pub fn run(self, session: &Session, shape: Shape, rates: bool, most_fruitless: Option<u64>) -> Result<Exit> {
        let count = self.generate.ok_or_else(|| anyhow!("the flags for making puzzles need --generate"))?;
        ensure!(shape.size() <= 9, "--generate makes puzzles of --size 4, 6 or 9");
        let rates = rates || self.rating.is_some();
        ensure!(!rates || shape == Shape::NINE, "--rate and --rating are for puzzles of --size 9");
        ensure!(most_fruitless != Some(0), "with --generate, --max-steps must be at least 1");
        let symmetry = self.symmetry.map(|pattern| match pattern {
            Pattern::HalfTurn => Symmetry::HalfTurn,
            Pattern::QuarterTurn => Symmetry::QuarterTurn,
            Pattern::Mirror => Symmetry::Mirror,
            Pattern::Diagonal => Symmetry::Diagonal,
        });
        // Small enough to survive a spreadsheet or JSON.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 16);
        let recipe = Recipe::new(shape, seed, symmetry, self.clues).map_err(|cause| match cause {
            Impossible::TooFew { least } => anyhow!("--clues: a {shape} puzzle with one solution has at least {least}"),
            Impossible::TooMany { most } => anyhow!("--clues: a {shape} grid has only {most} cells"),
            Impossible::NotSymmetric => anyhow!("--clues: no {shape} pattern with this --symmetry has so many"),
        })?;
        let is_seed_drawn = self.seed.is_none();
        generate::run(session, Request { recipe, count, rates, tenths: self.rating, most_fruitless, is_seed_drawn })
    }
}
