//! The paths of a run, and how to get at their files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::run::same_file::file_id;
use crate::source::Reading;
use crate::source::walk::{Entry, FileId, Filter, Opener, stream_metadata, walk};

#[derive(Clone)]
pub struct Sources {
    pub paths: Vec<PathBuf>,
    pub filter: Filter,
    pub opener: Opener,
    pub passed_over: Arc<AtomicU64>,
}

impl Sources {
    pub fn new(paths: Vec<PathBuf>, filter: Filter, reading: Reading, bytes_read: Arc<AtomicU64>) -> Sources {
        // A file that the shell has just emptied for this run's output is no input, though it may lie among them.
        let streams = [stream_metadata(io::stdout()), stream_metadata(io::stderr())].into_iter().flatten();
        let own_files = streams.filter(|it| it.is_file() && it.len() == 0).map(|it| FileId::of(&it)).collect();
        let opener = Opener { reading, bytes_read, standard_output: file_id(Path::new("-")) };
        Sources { paths, filter: Filter { own_files, ..filter }, opener, passed_over: Arc::default() }
    }

    pub fn walk(&self) -> impl Iterator<Item = Entry> + Send + use<> {
        walk(self.paths.clone(), self.filter.clone(), self.passed_over.clone())
    }

    /// The same sources for a look ahead, which the summary does not count.
    pub fn uncounted(&self) -> Sources {
        Sources { passed_over: Arc::default(), ..self.clone() }
    }
}
