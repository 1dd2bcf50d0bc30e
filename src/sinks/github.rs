//! `--github`: annotations for GitHub Actions.

use indicatif::HumanCount;

use super::{Failure, FileError, escape};

/// GitHub shows ten errors for a step. The tenth says how many more there were.
pub const MOST: u64 = 9;

pub fn failure(failure: &Failure) -> String {
    annotation(&failure.file, Some(failure.line), failure.status.name, &failure.message())
}

pub fn file_error(error: &FileError) -> String {
    annotation(&error.file, error.line, "unreadable", &error.cause)
}

pub fn more(count: u64) -> String {
    format!("::error::{} more not shown", HumanCount(count))
}

fn annotation(file: &str, line: Option<u64>, title: &str, message: &str) -> String {
    let file = escape::for_annotation_property(file.strip_prefix("./").unwrap_or(file));
    format!("::error file={file},line={},title={title}::{}", line.unwrap_or(1), escape::for_annotation(message))
}
