//! Starting the reader of a file's layout.

use std::sync::Arc;

use super::blocks::Blocks;
use super::cues::GridCues;
use super::detect::{self, Found};
use super::flaw::Flaw;
use super::notation::Notation;
use super::record::{Record, Task};
use super::settings::{FLAGS, Settings, TextLayout};
use super::{lines, opensudoku, table};
use crate::layouts::tasks::{Notes, Tasks, cut_by};
use crate::puzzles::sudoku::judge::BATCH;
use crate::source::table::{Table, search};
use crate::source::xml::{self, Xml};
use crate::source::{Entry, Fault, InputError, Layout, Ledger, Stream, Text};

pub fn open(mut text: Text, settings: Arc<Settings>) -> Result<Tasks<Task>, InputError> {
    let usual = settings.usual();
    let mut ledger =
        Ledger::new(Arc::new(GridCues { usual, candidates: settings.candidates() }), settings.shared.is_strict);
    let is_detected = settings.layout.is_none() && settings.shared.table_format.is_none();
    if settings.layout == Some(TextLayout::OpenSudoku) || (is_detected && xml::is_next(&mut text)?) {
        settings.shared.refuse_table_flags(FLAGS)?;
        let stream = Stream::new(text, Xml::new(&opensudoku::SCHEMA), ledger);
        return Ok(in_turn(
            stream,
            usual,
            &settings,
            move |line, game| vec![opensudoku::read(line, &game, &usual)],
            |_| None,
        ));
    }
    let mut count = detect::stated_count(&mut text)?;
    ledger.count_line = count.map_or(0, |count| count.line);
    let is_all_named = settings.is_settled() && settings.shared.record_column.is_some();
    let wanted = settings.shared.wanted(FLAGS, is_all_named.then_some(&[]));
    if settings.layout.is_none()
        && let Some(start) = search(&mut text, &wanted, &ledger.cues)?
    {
        return table::open(
            Table::open(text, start, ledger, wanted, false)?,
            settings,
            count.map(|count| count.records),
        );
    }
    settings.shared.refuse_table_flags(FLAGS)?;
    if settings.shared.table_format.is_some() || settings.is_mixed {
        return Err(Fault::NotATable(
            if settings.is_mixed { "--size mixed" } else { "this --input-format" }.to_owned(),
        )
        .into());
    }
    let found = detect::detect(&mut text, &settings, &*ledger.cues, &mut count)?;
    let stated = count.map(|count| count.records);
    ledger.count_line = count.map_or(0, |count| count.line);
    Ok(match found {
        Found::Lines(layout) => lines::open(text, layout, ledger, settings, stated),
        Found::Blocks { notation, flow, has_sections } => {
            let stream = Stream::new(text, Blocks::new(notation, flow, has_sections, settings.no_answers), ledger);
            in_turn(
                stream,
                notation,
                &settings,
                |line, records| records.into_iter().map(|it| Record { line: line + it.line, ..it }).collect(),
                move |blocks| stated.filter(|_| !blocks.is_numbered()),
            )
        }
    })
}

/// For a layout that must be read from the start, and so is read while the file is being cut.
fn in_turn<L: Layout + Send + 'static>(
    mut stream: Stream<L>,
    notation: Notation,
    settings: &Settings,
    records_of: impl Fn(u64, L::Record<'_>) -> Vec<Record<'static>> + Send + 'static,
    stated: impl Fn(&L) -> Option<u64> + Send + 'static,
) -> Tasks<Task> {
    stream.text.set_chunk_limit(settings.chunk_limit(notation.shape));
    cut_by(move || {
        let mut records = Vec::new();
        let has_read = stream.read(|Entry { line, record, .. }| {
            records.extend(
                record.map_or_else(|fault| vec![Record::new(line, Err(Flaw::Input(fault)))], |it| records_of(line, it)),
            );
            records.len() < BATCH
        })?;
        let notes =
            Notes { stated_records: stated(&stream.layout), ..std::mem::take(&mut stream.ledger.skipped).into() };
        let task: Task = Box::new(move |receiver| {
            receiver.records(&notation, &records);
            Ok(notes)
        });
        Ok(has_read.then_some(task))
    })
}
