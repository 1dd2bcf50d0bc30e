//! Boards as plain text: one on each line, or drawn over several.

use super::board::Flaw;
use super::cues::BoardCues;
use super::extent::pass_drawing;
use super::line::{self, Kind, classify};
use super::record::{Record, Task};
use crate::layouts::tasks::{Tasks, cut_by};
use crate::source::{Ahead, Claim, Cues, Entry, Known, Layout, Ledger, Stop, Stream, Text, lines};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// Titles and frames may stand here.
    #[default]
    Open,
    /// A drawing that starts here is the next of several with no gap between them.
    UnderDrawing,
    /// The last record was a line, so stray text stands where a board should be.
    OneBoardPerLine,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct BoardText {
    state: State,
    /// Of the last title, whose like may stand above each board.
    title: Option<u32>,
}

impl Layout for BoardText {
    /// A board is its span.
    type Record<'a> = ();

    fn claim(&mut self, ahead: &mut Ahead) -> Result<Claim<()>, Stop> {
        let start = *ahead;
        let line = lines::trim(ahead.next_line()?.unwrap_or_default());
        let kind = classify(line);
        if kind == Kind::Drawn
            && let Some(end) = pass_drawing(start, self.state == State::UnderDrawing)?
        {
            (*ahead, self.state) = (end, State::UnderDrawing);
            return Ok(Claim::Record(()));
        }
        let is_open = self.state != State::OneBoardPerLine;
        self.state = if is_open { State::Open } else { self.state };
        Ok(match kind {
            Kind::Blank => Claim::Structure,
            Kind::Comment => Claim::Comment,
            Kind::Drawn if is_open => Claim::Structure,
            Kind::Text if is_open && BoardCues.known(&lines::decode(line)) == Some(Known::Record) => Claim::Structure,
            Kind::Text if is_open || (self.title.is_some() && self.title == lines::numbered_title(line)) => {
                self.title = lines::numbered_title(line);
                Claim::Prose
            }
            Kind::Board | Kind::Drawn | Kind::Text => {
                self.state = State::OneBoardPerLine;
                Claim::Record(())
            }
        })
    }
}

pub fn open(mut text: Text, ledger: Ledger) -> Tasks<Task> {
    text.set_chunk_limit(64 << 10);
    let mut stream = Stream::new(text, BoardText::default(), ledger);
    let mut records_before = 0;
    cut_by(move || {
        let mut entries = Vec::new();
        let chunk = stream.cut(|entry| {
            entries.push(entry);
            true
        })?;
        let Some(chunk) = chunk else { return Ok(None) };
        let first = records_before;
        records_before += entries.len();
        let skipped = std::mem::take(&mut stream.ledger.skipped);
        let task: Task = Box::new(move |receiver| {
            for (index, Entry { line, span, record }) in (first..).zip(entries) {
                let board = record.map_err(Flaw::Input).and_then(|()| line::read(&chunk.bytes()[span], index == 0));
                receiver.record(&Record { line, given: None, board, kept: Default::default() });
            }
            Ok(skipped.into())
        });
        Ok(Some(task))
    })
}
