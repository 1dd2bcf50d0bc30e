//! The units of a checking run: one task of a large file, or several small files whole.
//!
//! Opening a small file costs more than judging it, so that too must happen side by side.

use std::iter::Peekable;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::recorder::{Part, Recorder};
use super::{Cutter, FileNotes, Input, Task};
use crate::source::InputError;

const SMALL_FILE: u64 = 32 << 10;
const FILES_IN_A_UNIT: usize = 32;

/// A file being checked.
pub struct File {
    pub name: Arc<str>,
    /// A task found that the file cannot be read on.
    pub is_given_up: AtomicBool,
}

impl File {
    fn new(name: Arc<str>) -> Arc<File> {
        Arc::new(File { name, is_given_up: AtomicBool::new(false) })
    }
}

pub enum Step {
    Task(Task),
    End(Result<FileNotes, InputError>),
}

pub enum Unit {
    Step(Arc<File>, Step),
    SmallFiles(Vec<Input>),
}

fn next_step(file: &File, cutter: &mut dyn Cutter) -> Step {
    let task = if file.is_given_up.load(Relaxed) { Ok(None) } else { cutter.next_task() };
    match task {
        Ok(Some(task)) => Step::Task(task),
        Ok(None) => Step::End(Ok(cutter.notes())),
        Err(error) => Step::End(Err(error)),
    }
}

impl Unit {
    pub fn work(self, mut recorder: Recorder) -> Part {
        match self {
            Unit::Step(file, step) => _ = recorder.perform(&file, step),
            Unit::SmallFiles(inputs) => {
                for Input { name, open, .. } in inputs {
                    let file = File::new(name);
                    match open() {
                        Ok(mut cutter) => while recorder.perform(&file, next_step(&file, &mut *cutter)) {},
                        Err(error) => _ = recorder.perform(&file, Step::End(Err(error))),
                    }
                }
            }
        }
        recorder.into_part()
    }
}

pub struct Units<I: Iterator> {
    inputs: Peekable<I>,
    open: Option<(Arc<File>, Box<dyn Cutter>)>,
}

impl<I: Iterator<Item = Input>> Units<I> {
    pub fn new(inputs: I) -> Self {
        Units { inputs: inputs.peekable(), open: None }
    }
}

impl<I: Iterator<Item = Input>> Iterator for Units<I> {
    type Item = Unit;

    fn next(&mut self) -> Option<Unit> {
        let (file, mut cutter) = match self.open.take() {
            Some(open) => open,
            None => {
                let next_small = || self.inputs.next_if(|input| input.size.is_some_and(|size| size <= SMALL_FILE));
                let small: Vec<Input> = std::iter::from_fn(next_small).take(FILES_IN_A_UNIT).collect();
                if !small.is_empty() {
                    return Some(Unit::SmallFiles(small));
                }
                let Input { name, open, .. } = self.inputs.next()?;
                match open() {
                    Ok(cutter) => (File::new(name), cutter),
                    Err(error) => return Some(Unit::Step(File::new(name), Step::End(Err(error)))),
                }
            }
        };
        let step = next_step(&file, &mut *cutter);
        if let Step::Task(_) = step {
            self.open = Some((file.clone(), cutter));
        }
        Some(Unit::Step(file, step))
    }
}
