//! Keeping a run from writing over its own files.

use std::path::Path;

use anyhow::{Result, bail};

use crate::sinks::output::resolved;
use crate::source::walk::{FileId, stream_metadata};

/// The regular file that an output's path names, if there is one.
pub fn file_id(path: &Path) -> Option<FileId> {
    let metadata = if path == Path::new("-") { stream_metadata(std::io::stdout()) } else { path.metadata() };
    metadata.ok().filter(std::fs::Metadata::is_file).map(|metadata| FileId::of(&metadata))
}

/// Refuses two paths, each with its flag, that are or would be one file. Devices may be shared.
pub fn refuse((first_flag, first): (&str, &Path), (second_flag, second): (&str, &Path)) -> Result<()> {
    let is_same = match (file_id(first), file_id(second)) {
        (None, None) => {
            !first.exists() && resolved(first).is_ok_and(|path| resolved(second).is_ok_and(|it| it == path))
        }
        (a, b) => a == b,
    };
    if is_same {
        bail!("{first_flag} and {second_flag} name the same file, {}", first.display());
    }
    Ok(())
}
