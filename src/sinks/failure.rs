//! What the reports say about one failed record or one unreadable file.

use std::fmt;
use std::sync::Arc;

use super::Status;
use super::picture::Picture;
use crate::source::InputError;

pub struct Failure {
    pub file: Arc<str>,
    pub line: u64,
    pub status: Status,
    /// What the record is, if its line does not say enough: `level 3 'Title'`.
    pub subject: String,
    pub detail: String,
    pub picture: Option<Picture>,
}

impl Failure {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// The subject and the detail.
    pub fn message(&self) -> String {
        let parts = [self.subject.as_str(), &self.detail].into_iter().filter(|part| !part.is_empty());
        let message = parts.collect::<Vec<_>>().join(": ");
        if message.is_empty() { self.status.name.to_owned() } else { message }
    }
}

#[derive(Clone)]
pub struct FileError {
    pub file: Arc<str>,
    pub line: Option<u64>,
    pub cause: String,
}

impl FileError {
    pub fn of(InputError { file, line, cause }: InputError, input: &Arc<str>) -> FileError {
        FileError { file: file.unwrap_or_else(|| input.clone()), line, cause: cause.to_string() }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}: line {line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}
