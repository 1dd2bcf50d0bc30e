//! The flags of every command.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};

use crate::run::session::{Colouring, FormatChoice, Session};
use crate::simd::Simd;
use crate::sinks::console::Console;
use crate::sinks::progress::Progress;
use crate::sinks::rows::FORMATS;

#[derive(Args)]
#[command(next_help_heading = "Every command")]
pub struct Common {
    /// Write the rows to FILE, which is replaced only when the run ends
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The rows' format: pretty is for reading, and leetcode for N-Queens lists [default: by the name of --output, else csv]
    #[arg(long, global = true, value_parser = PossibleValuesParser::new(FORMATS.iter().map(|it| it.name).chain(["leetcode"])))]
    format: Option<String>,
    /// Worker threads [default: the CPUs that the process may use]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// The vector instructions to use
    #[arg(long, global = true, value_enum, default_value_t = SimdChoice::Auto, value_name = "LEVEL")]
    simd: SimdChoice,
    /// When to show the progress bar
    #[arg(long, global = true, value_enum, default_value_t = When::Auto, value_name = "WHEN")]
    progress: When,
    /// When to colour messages and pretty rows; auto heeds NO_COLOR
    #[arg(long, alias = "colour", global = true, value_enum, default_value_t = When::Auto, value_name = "WHEN")]
    color: When,
    /// Drop the summary and the progress bar
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum SimdChoice {
    Auto,
    Avx512,
    /// Lets the tests run those kernels on a later CPU.
    #[cfg(feature = "test-sizes")]
    #[value(hide = true)]
    Skylake,
    Avx2,
    Neon,
    Scalar,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum When {
    Auto,
    Always,
    Never,
}

impl When {
    fn holds(self, by_default: bool) -> bool {
        self == When::Always || (self == When::Auto && by_default)
    }
}

fn simd_named(name: &str) -> Option<Simd> {
    if cfg!(feature = "test-sizes") && name == "skylake" {
        return Simd::available().filter(|simd| simd.name() == "avx512").last();
    }
    Simd::available().find(|simd| name == "auto" || simd.name() == name)
}

/// The level that `--version` shows. It is needed before the arguments are parsed.
pub fn simd_for_version(arguments: &[OsString]) -> Option<Simd> {
    let arguments: Vec<String> = arguments.iter().map(|it| it.to_string_lossy().into_owned()).collect();
    let apart = arguments.windows(2).find(|pair| pair[0] == "--simd").map(|pair| pair[1].as_str());
    simd_named(apart.or_else(|| arguments.iter().find_map(|it| it.strip_prefix("--simd="))).unwrap_or("auto"))
}

/// Whether a terminal, if there is one, can redraw a line and show colour.
fn is_terminal_capable() -> bool {
    std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

impl Common {
    fn colouring(&self) -> Colouring {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Colouring {
            on_a_terminal: self.color.holds(wants_colour && is_terminal_capable()),
            elsewhere: self.color.holds(false),
        }
    }

    pub fn console(&self) -> Console {
        let is_terminal = io::stderr().is_terminal();
        let shows_bar = !self.quiet && self.progress.holds(is_terminal && is_terminal_capable());
        Console {
            palette: self.colouring().palette(is_terminal),
            is_quiet: self.quiet,
            progress: if shows_bar { Progress::shown() } else { Progress::default() },
        }
    }

    pub fn into_session(self, console: Console) -> Result<Session> {
        let name = self.simd.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        let simd = simd_named(&name)
            .with_context(|| format!("this CPU lacks --simd {name}; its best is {}", Simd::best().name()))?;
        let format = match &self.format {
            None => FormatChoice::Unstated,
            Some(name) => FORMATS.iter().find(|it| it.name == name).map_or(FormatChoice::LeetCode, FormatChoice::Rows),
        };
        Ok(Session {
            console,
            simd,
            format,
            colouring: self.colouring(),
            jobs: self.jobs.map(usize::from),
            output: self.output,
        })
    }
}
