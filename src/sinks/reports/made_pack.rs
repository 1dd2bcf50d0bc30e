//! `--save` with `--generate`: the levels and their solutions as a SOK file.

use crate::puzzles::sokoban::generate::Made;
use crate::puzzles::sokoban::xsb;
use crate::sinks::output::{Output, WriteError};
use crate::sinks::sink::SecondFile;
use crate::sinks::sok;

pub struct MadePack(pub Output);

impl SecondFile<Made> for MadePack {
    fn add(&mut self, index: u64, Made { level, letters, .. }: &Made) -> Result<(), WriteError> {
        let level = sok::level(&index.to_string(), "", &xsb::rows(level), "");
        self.0.write([if index > 1 { "\n" } else { "" }, &level, "\n", &sok::solution(letters)].concat().as_bytes())
    }

    fn finish(self: Box<Self>) -> Result<Output, WriteError> {
        Ok(self.0)
    }
}
