//! Standard error: messages, colour, and keeping them clear of the progress bar.

use std::io::{self, IsTerminal, Write};

use console::Style;

use super::escape;
use super::output::{Output, WriteError};
use super::progress::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    /// The fault in a picture.
    Marked,
    Strong,
    Faint,
}

#[derive(Clone, Default)]
pub struct Console {
    pub is_coloured: bool,
    pub is_quiet: bool,
    pub progress: Progress,
}

impl Console {
    /// Whether a terminal shows standard error and can redraw a line.
    pub fn is_interactive() -> bool {
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    /// Any text, made safe and coloured.
    pub fn paint(&self, tone: Tone, text: &str) -> String {
        let style = match tone {
            Tone::Good => Style::new().green().bold(),
            Tone::Bad => Style::new().red().bold(),
            Tone::Marked => Style::new().red().bold().reverse(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dim(),
        };
        style.force_styling(self.is_coloured).apply_to(escape::for_terminal(text)).to_string()
    }

    /// Prints text that is already safe. There is nowhere to report that this failed.
    pub fn print(&self, text: &str) {
        self.progress.suspend(|| _ = io::stderr().write_all(format!("{text}\n").as_bytes()));
    }

    pub fn error(&self, message: &str) {
        self.print(&format!("{} {}", self.paint(Tone::Bad, "error:"), escape::for_terminal(message)));
    }

    /// A line that `--quiet` drops.
    pub fn note(&self, message: &str) {
        if !self.is_quiet {
            self.print(&escape::for_terminal(message));
        }
    }

    /// Writes rows, with the bar out of the way if they share its terminal.
    pub fn write_rows(&self, output: &mut Output, rows: &[u8]) -> Result<(), WriteError> {
        if self.progress.is_shown() && !rows.is_empty() && output.is_terminal() {
            return self.progress.suspend(|| output.write(rows));
        }
        output.write(rows)
    }
}
