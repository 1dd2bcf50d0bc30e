//! The flags of `batch sudoku --generate`.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use clap::Args;

use super::{keyword, range};
use crate::api::sudoku::{Generator, Shape, Symmetry};
use crate::run::session::{Exit, Session};
use crate::run::sudoku::generate;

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
    #[arg(long, requires = "generate", value_parser = keyword::parser::<Symmetry>(), value_name = "KIND")]
    symmetry: Option<Symmetry>,
    /// Rate the puzzles, and keep those from A to B, both ends included
    #[arg(long, requires = "generate", value_name = "A..B", value_parser = range::or_one::<f64>)]
    rating: Option<RangeInclusive<f64>>,
}

impl Generating {
    pub fn is_used(&self) -> bool {
        let Generating { generate, seed, clues, symmetry, rating } = self;
        generate.is_some() || seed.is_some() || clues.is_some() || symmetry.is_some() || rating.is_some()
    }

    pub fn run(self, session: &Session, shape: Shape, rates: bool, max_steps: Option<u64>) -> Result<Exit> {
        let Generating { generate, seed, clues, symmetry, rating } = self;
        let count = generate.ok_or_else(|| anyhow!("the flags for making puzzles need --generate"))?;
        let generator = Generator {
            seed: seed.unwrap_or_else(Generator::random_seed),
            shape,
            clues,
            symmetry,
            rates,
            rating,
            max_steps,
        };
        let order =
            generator.order().map_err(|error| anyhow!("--{}: {}", error.keyword().replace('_', "-"), error.cause))?;
        generate::run(session, order, count, seed.is_none())
    }
}
