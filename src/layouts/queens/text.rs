//! Boards as plain text: one on each line, or drawn over several.

use super::board::{self, Flaw};
use super::cues::BoardCues;
use super::drawing;
use super::line::{Kind, classify};
use super::record::{Record, Task};
use crate::layouts::tasks::{Tasks, cut_by};
use crate::puzzles::queens::board::Board;
use crate::source::{Ahead, Claim, Cues, Entry, Known, Layout, Ledger, Stop, Stream, Text, lines};

#[derive(Default)]
struct BoardText {
    /// The last record was a line, so stray text stands where a board should be.
    is_one_a_line: bool,
    /// The line after the last drawing. One that starts there is the next of several with no gap between them.
    drawing_end: u64,
    /// Of the last title, whose like may stand above each board.
    title: Option<u32>,
}

impl Layout for BoardText {
    /// A board is its span.
    type Record<'a> = ();

    fn claim(&mut self, ahead: &mut Ahead) -> Result<Claim<()>, Stop> {
        let start = *ahead;
        let line = lines::trim(ahead.next_line()?.unwrap_or_default());
        let is_header = || BoardCues.known(&lines::decode(line)) == Some(Known::Record);
        Ok(match classify(line) {
            Kind::Blank => Claim::Structure,
            Kind::Comment => Claim::Comment,
            Kind::Drawn
                if BoardCues.resembles_record(line)
                    || line.contains(&b'.')
                    || (!drawing::is_frame(line) && self.is_a_row(start)?) =>
            {
                *ahead = self.pass_drawing(start)?;
                self.drawing_end = ahead.line;
                self.is_one_a_line = false;
                Claim::Record(())
            }
            Kind::Drawn if !self.is_one_a_line => Claim::Structure,
            Kind::Text if !self.is_one_a_line && is_header() => Claim::Structure,
            Kind::Text
                if !self.is_one_a_line || (self.title.is_some() && self.title == lines::numbered_title(line)) =>
            {
                self.title = lines::numbered_title(line);
                Claim::Prose
            }
            Kind::Board | Kind::Drawn | Kind::Text => {
                self.is_one_a_line = true;
                Claim::Record(())
            }
        })
    }
}

impl BoardText {
    /// Whether a line with no queen is a row of the drawing that it starts, and not a rule.
    fn is_a_row(&self, mut ahead: Ahead) -> Result<bool, Stop> {
        let mut drawn = Vec::new();
        while drawn.len() < 12
            && let Some(line) = ahead.next_line_if(|line| classify(lines::trim(line)) == Kind::Drawn)?
        {
            drawn.push(drawing::in_ascii(line));
        }
        let rows = drawing::rows(&drawn.iter().map(|line| &**line).collect::<Vec<_>>());
        Ok(rows.len() > 1 && rows[0].0 == 0)
    }

    /// Passes rows with no gap between them, or only the first board where there are rows for two.
    fn pass_drawing<'a>(&self, mut ahead: Ahead<'a>) -> Result<Ahead<'a>, Stop> {
        let boards = if ahead.line == self.drawing_end { 1 } else { 2 };
        let mut drawn = Vec::new();
        let mut ends = Vec::new();
        let mut wanted = 1;
        loop {
            while drawn.len() < wanted
                && let Some(line) = ahead.next_line_if(|line| classify(lines::trim(line)) == Kind::Drawn)?
            {
                drawn.push(drawing::in_ascii(line));
                ends.push(ahead);
            }
            let rows = drawing::rows(&drawn.iter().map(|line| &**line).collect::<Vec<_>>());
            let width = rows.first().map_or(1, |(_, squares)| squares.len().max(1));
            // Only a whole board shows whether its outer bars are squares.
            let needed = if drawn[0].contains(&b'|') { boards * width + 1 } else { boards * width };
            if rows.len() >= needed || drawn.len() < wanted {
                return Ok(if rows.len() >= boards * width { ends[rows[width - 1].0] } else { ahead });
            }
            wanted += (needed - rows.len()).max(wanted.saturating_sub(64));
        }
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
                let board = record.map_err(Flaw::Input).and_then(|()| read(&chunk.bytes()[span], index == 0));
                receiver.record(&Record { line, given: None, board, kept: Default::default() });
            }
            Ok(skipped.into())
        });
        Ok(Some(task))
    })
}

/// A record may also be a listed row that has lost its header: `4,1,2 4 1 3`.
fn read(text: &[u8], is_first: bool) -> Result<Board, Flaw> {
    let line = lines::trim(text);
    if classify(line.split(|&byte| byte == b'\n').next().unwrap_or_default()) == Kind::Drawn {
        return board::read(text, None, is_first);
    }
    let fields: Vec<&[u8]> = line.splitn(5, |byte| b",;\t".contains(byte)).map(lines::trim).collect();
    match fields[..] {
        [n, index, columns] | [n, index, columns, _] | [n, index, columns, _, b""]
            if lines::number(index).is_some() && (columns.contains(&b' ') || [n, index, columns] == [b"1"; 3]) =>
        {
            board::of_fields(Some(n), Some(columns), fields.get(3).copied().filter(|it| !it.is_empty()), is_first)
        }
        _ => board::read(line, None, is_first),
    }
}
