//! The flags of every command.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::simd::Simd;
use crate::sinks::console::Console;
use crate::sinks::interrupt;
use crate::sinks::output::{Output, resolved};
use crate::sinks::progress::Progress;
use crate::sinks::row::{RowFormat, Syntax};
use crate::source::walk::{FileId, stream_metadata};

#[derive(Args)]
#[command(next_help_heading = "Every command")]
pub struct Common {
    /// Write the rows to FILE, which is replaced only when the run ends
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The rows' format; leetcode is for N-Queens lists
    #[arg(long, global = true, value_enum, default_value_t = Format::Csv)]
    pub format: Format,
    /// Worker threads [default: the CPUs that the process may use]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// The vector instructions to use
    #[arg(long, global = true, value_enum, default_value_t = SimdChoice::Auto, value_name = "LEVEL")]
    simd: SimdChoice,
    /// When to show the progress bar
    #[arg(long, global = true, value_enum, default_value_t = When::Auto, value_name = "WHEN")]
    progress: When,
    /// When to colour standard error; auto heeds NO_COLOR
    #[arg(long, alias = "colour", global = true, value_enum, default_value_t = When::Auto, value_name = "WHEN")]
    color: When,
    /// Drop the summary and the progress bar
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Csv,
    Jsonl,
    Leetcode,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum SimdChoice {
    Auto,
    Avx512,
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
    Simd::available().find(|simd| name == "auto" || simd.name() == name)
}

/// The level that `--version` shows. It is needed before the arguments are parsed.
pub fn simd_for_version() -> Option<Simd> {
    let arguments: Vec<String> = std::env::args_os().map(|it| it.to_string_lossy().into_owned()).collect();
    let apart = arguments.windows(2).find(|pair| pair[0] == "--simd").map(|pair| pair[1].as_str());
    simd_named(apart.or_else(|| arguments.iter().find_map(|it| it.strip_prefix("--simd="))).unwrap_or("auto"))
}

/// What a command runs on.
pub struct Workers {
    pub pool: ThreadPool,
    pub simd: Simd,
}

impl Common {
    pub fn console(&self) -> Console {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let shows_bar = !self.quiet && self.progress.holds(Console::is_interactive());
        Console {
            is_coloured: self.color.holds(wants_colour && Console::is_interactive()),
            is_quiet: self.quiet,
            progress: if shows_bar { Progress::shown() } else { Progress::default() },
        }
    }

    pub fn simd(&self) -> Result<Simd> {
        let name = self.simd.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        simd_named(&name).with_context(|| format!("this CPU lacks --simd {name}; its best is {}", Simd::best().name()))
    }

    /// Checks `--simd` and starts handling signals.
    pub fn prepare(&self) -> Result<Simd> {
        interrupt::install(&[]).context("cannot handle signals")?;
        self.simd()
    }

    /// Prepares, and starts the workers.
    pub fn workers(&self) -> Result<Workers> {
        let simd = self.prepare()?;
        let jobs =
            self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from);
        let pool = ThreadPoolBuilder::new()
            .num_threads(jobs)
            .build()
            .with_context(|| format!("cannot start {jobs} workers"))?;
        Ok(Workers { pool, simd })
    }

    pub fn syntax(&self) -> Result<Syntax> {
        match self.format {
            Format::Csv => Ok(Syntax::Csv),
            Format::Jsonl => Ok(Syntax::JsonLines),
            Format::Leetcode => bail!("--format leetcode is only for listing N-Queens solutions"),
        }
    }

    pub fn open_output(&self) -> Result<Output> {
        Ok(Output::open(self.output.as_deref())?)
    }

    /// Opens the output and writes the header of these columns.
    pub fn open_table(&self, columns: &[&str]) -> Result<(Output, RowFormat)> {
        let (syntax, mut output) = (self.syntax()?, self.open_output()?);
        let format = RowFormat::new(syntax, columns.iter().copied(), output.is_terminal());
        output.write(&format.header())?;
        Ok((output, format))
    }
}

/// The regular file that a path names, if there is one.
pub fn file_id(path: &Path) -> Option<FileId> {
    let metadata = if path == Path::new("-") { stream_metadata(std::io::stdout()) } else { path.metadata() };
    metadata.ok().filter(std::fs::Metadata::is_file).map(|metadata| FileId::of(&metadata))
}

/// Refuses two paths that are, or would be, one file. Devices may be shared.
pub fn refuse_same_file(first: (&str, &Path), second: (&str, &Path)) -> Result<()> {
    let is_same = match (file_id(first.1), file_id(second.1)) {
        (None, None) => {
            !first.1.exists() && resolved(first.1).is_ok_and(|path| resolved(second.1).is_ok_and(|it| it == path))
        }
        (a, b) => a == b,
    };
    if is_same {
        bail!("{} and {} name the same file, {}", first.0, second.0, first.1.display());
    }
    Ok(())
}
