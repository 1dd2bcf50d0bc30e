//! `batch play`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;

use super::Exit;
use super::common::Common;
use super::sokoban::Legend;
use super::sokoban::inputs::{Neighbours, open_scripts};
use crate::puzzles::sokoban::{Collection, ScriptFile, Settings};
use crate::run::game::{self, Game, SaveFile};
use crate::sinks::FileError;
use crate::sinks::console::Console;
use crate::sinks::interrupt;
use crate::source::walk::{Entry, Filter, Opener};
use crate::source::{Fault, InputError, Reading, Text};

const BUILT_IN_LEVEL: &str = include_str!("../../data/levels/cross.txt");
const BUILT_IN_SOLUTION: &str = include_str!("../../data/levels/cross.sol");

/// Play Sokoban in the terminal
#[derive(Args)]
#[command(after_help = "\
Keys:
  arrows or w a s d move, u undoes, r restarts, n and p change level, q quits
  with --watch: space pauses, right and left step, + and - change speed

Examples:
  batch play
  batch play data/levels/first-steps.sok --level 2 --save solved.sok
  batch play data/levels/first-steps.sok --watch")]
pub struct Flags {
    /// A file of levels [default: a built-in level]
    file: Option<PathBuf>,
    /// Start at the Nth level
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    level: u32,
    /// Add each solution to this SOK file
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    save: Option<PathBuf>,
    /// Play the level's script back
    #[arg(long)]
    watch: bool,
    /// The board's symbols [default: xsb, or numeric where detected]
    #[arg(long, value_enum)]
    legend: Option<Legend>,
}

impl Flags {
    pub fn run(self, common: &Common, console: &Console) -> Result<Exit> {
        ensure!(common.output.is_none(), "the game writes no rows; --save FILE keeps its solutions");
        let settings = Arc::new(Settings { legend: self.legend.map(Into::into), ..Settings::new(common.simd()?) });
        let name: Arc<str> =
            self.file.as_ref().map_or("the built-in level".into(), |path| path.to_string_lossy().into());
        let is_at_a_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        ensure!(
            is_at_a_terminal,
            "the game needs a terminal for its input and output; `batch sokoban` checks scripts without one"
        );
        let levels = self.read(&name, &settings).map_err(|error| anyhow!("{}", FileError::of(error, &name)))?.levels;
        ensure!(
            self.level as usize <= levels.len(),
            "--level {}: the last level of {name} is {}",
            self.level,
            levels.len()
        );
        let save = self
            .save
            .map(|path| SaveFile::open(&path, settings.simd).with_context(|| path.display().to_string()))
            .transpose()?;

        interrupt::install(&[signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT])
            .context("cannot handle signals")?;
        let mut game = Game::new(levels, self.level as usize - 1, settings.simd, save, self.watch);
        let played = game::play(&mut game, console.is_coloured).context("the terminal failed");
        game.unsaved.iter().for_each(|message| console.error(message));
        played.map(|()| if game.unsaved.is_empty() { Exit::Passed } else { Exit::NotDone })
    }

    fn read(&self, name: &Arc<str>, settings: &Arc<Settings>) -> Result<Collection, InputError> {
        let reading = Reading::new(settings.simd);
        let (text, scripts) = if let Some(path) = &self.file {
            let (entry, opener) =
                (Entry::new(path.clone()), Opener { reading, bytes_read: Arc::default(), standard_output: None });
            let siblings =
                if self.watch { Neighbours::default().scripts(&entry, &Filter::default()) } else { Vec::new() };
            (
                opener.open(entry)?,
                siblings.into_iter().map(|it| open_scripts(it, &opener, settings)).collect::<Result<_, _>>()?,
            )
        } else {
            let [level, solution] =
                [BUILT_IN_LEVEL, BUILT_IN_SOLUTION].map(|text| Text::open(Box::new(text.as_bytes()), reading));
            (level?, vec![ScriptFile::new(solution?, name.clone(), settings.rules.actions)])
        };
        let mut collection = Collection::read(text, settings)?;
        scripts.into_iter().try_for_each(|file| collection.add_scripts(file))?;
        if collection.levels.is_empty() { Err(Fault::NoRecords("Sokoban level").into()) } else { Ok(collection) }
    }
}
