//! The closing summary of a checking command.

use std::time::Duration;

use indicatif::HumanCount;

use super::console::{Console, Tone};
use super::{Counts, Status};

pub struct Summary {
    /// What a record is, in the singular.
    pub noun: &'static str,
    /// Each status, and whether it passes in this run.
    pub statuses: Vec<(Status, bool)>,
    pub counts: Counts,
    pub files: u64,
    pub file_errors: u64,
    pub elapsed: Duration,
    pub notes: Vec<String>,
}

impl Summary {
    pub fn passed(&self) -> bool {
        self.counts.failed == 0 && self.file_errors == 0
    }

    pub fn verdict(&self) -> String {
        let records = counted(self.counts.total(), self.noun);
        let mut parts = Vec::new();
        match self.counts.failed {
            0 if self.counts.total() == 0 => {}
            0 => parts.push(format!("{records} passed")),
            failed => parts.push(format!("{} of {records} failed", HumanCount(failed))),
        }
        if self.file_errors > 0 {
            parts.push(format!("{} could not be read whole", counted(self.file_errors, "file")));
        }
        parts.join(", ")
    }

    pub fn effort(&self) -> String {
        let rate = rate(self.counts.total(), self.elapsed);
        format!("{} in {}, {rate} {}s/s", counted(self.files, "file"), duration(self.elapsed), self.noun)
    }

    /// The statuses that occurred: name, count, and whether it passes.
    pub fn by_status(&self) -> impl Iterator<Item = (&'static str, u64, bool)> {
        self.statuses
            .iter()
            .map(|&(status, passes)| (status.name, self.counts.of(status), passes))
            .filter(|it| it.1 > 0)
    }

    pub fn print(&self, console: &Console) {
        if console.is_quiet {
            return;
        }
        let tone = |passes: bool| if passes { Tone::Good } else { Tone::Bad };
        let mut text = format!("{} ({})", console.paint(tone(self.passed()), &self.verdict()), self.effort());
        let width = self.by_status().map(|(_, count, _)| HumanCount(count).to_string().len()).max().unwrap_or(0);
        for (name, count, passes) in self.by_status() {
            text += &format!("\n  {:>width$} {}", HumanCount(count).to_string(), console.paint(tone(passes), name));
        }
        console.print(&text);
        self.notes.iter().for_each(|note| console.note(note));
    }
}

/// Such as `1 file` or `1,200 files`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

pub fn duration(elapsed: Duration) -> String {
    match elapsed.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds @ ..120.0 => format!("{seconds:.2} s"),
        _ => indicatif::FormattedDuration(elapsed).to_string(),
    }
}

/// Items a second, such as `12.3M`.
pub fn rate(items: u64, elapsed: Duration) -> String {
    let rate = items as f64 / elapsed.as_secs_f64().max(1e-6);
    let prefix = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(scale, _)| rate >= scale);
    prefix.map_or_else(|| format!("{rate:.1}"), |(scale, prefix)| format!("{:.1}{prefix}", rate / scale))
}
