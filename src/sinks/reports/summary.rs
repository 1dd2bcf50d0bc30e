//! The closing summary of a checking command.

use indicatif::HumanCount;

use crate::sinks::console::Console;
use crate::sinks::output::WriteError;
use crate::sinks::sink::{Finished, Sink};
use crate::sinks::totals::Totals;

pub struct Summary(pub Console);

impl Sink for Summary {
    type Part = ();

    fn blank(&self) {}

    fn commit(&mut self, (): ()) -> Result<(), WriteError> {
        Ok(())
    }

    fn finish(self, totals: &Totals) -> Finished {
        let Summary(console) = self;
        let palette = console.palette;
        let mut text = format!("{} ({})", palette.paint(totals.standing().tone(), &totals.verdict()), totals.effort());
        let width = totals.by_status().map(|(_, count, _)| HumanCount(count).to_string().len()).max().unwrap_or(0);
        for (status, count, standing) in totals.by_status() {
            let count = HumanCount(count).to_string();
            text += &format!("\n  {count:>width$} {}", palette.paint(standing.tone(), status.name()));
        }
        console.print(&text);
        totals.notes.iter().for_each(|note| console.note(note));
        Ok(None)
    }
}
