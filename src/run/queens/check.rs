//! `batch nqueens --check` as a checking job.

use std::sync::Arc;

use anyhow::Result;

use crate::layouts::queens::{self, Flaw, Receiver, Record};
use crate::layouts::settings::Shared;
use crate::layouts::tasks::Tasks;
use crate::puzzles::queens::board::Verdict;
use crate::run::check::{Description, Input, Inputs, Job, Recorder, Sources, Task, judged_by};
use crate::sinks::describe::queens as describe;
use crate::sinks::outcome::Facts;
use crate::source::{InputError, NoAnswer, Text};

#[derive(Clone)]
pub struct QueensJob(pub Arc<Shared>);

impl QueensJob {
    pub fn open(&self, text: Text) -> Result<Tasks<Task>, InputError> {
        Ok(judged_by(queens::open(text, &self.0)?, |read: queens::Task, recorder| {
            read(&mut Judging { file: recorder.file_name(), recorder })
        }))
    }
}

impl Job for QueensJob {
    fn description(&self) -> Description {
        Description {
            subject: describe::SUBJECT,
            columns: describe::columns(),
            expected: "N-Queens board",
            extensions: &[],
            is_slow_work: false,
            advice: |_| None,
        }
    }

    fn inputs(&self, sources: Sources) -> Result<Inputs> {
        let job = self.clone();
        Ok(Input::of_each_file(sources, move |text| job.open(text)))
    }
}

struct Judging<'a, 'r> {
    file: Arc<str>,
    recorder: &'a mut Recorder<'r>,
}

impl Receiver for Judging<'_, '_> {
    fn record(&mut self, Record { line, given, board, kept }: &Record) {
        let given = given.as_ref().map(Result::as_ref);
        let verdict = match (given.transpose(), board) {
            (Ok(_), Err(flaw @ Flaw::Prose(cause))) if *cause != NoAnswer::NotExtracted => Verdict::Unanswered(flaw),
            (Err(flaw), _) | (_, Err(flaw)) => Verdict::Malformed(flaw),
            (Ok(Some(given)), Ok(board)) => board.verdict_given(given),
            (Ok(None), Ok(board)) => board.verdict(),
        };
        let facts = describe::Facts { given, board: board.as_ref().ok(), verdict };
        self.recorder.record(&self.file, *line, Facts::Queens(&facts), kept);
    }
}
