//! Adding a solution to a SOK file without harming it.
//!
//! Every byte that the file held stays. The new text is read back with the checker's own reader before it replaces
//! the old, and is refused unless it holds the same levels and scripts, and the new one besides.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::collection::{self, StoredLevel};
use crate::layouts::sokoban::{LevelFile, Settings};
use crate::puzzles::sokoban::xsb;
use crate::run::sokoban::pairing::Scripts;
use crate::run::sokoban::replayer::Setup;
use crate::simd::Simd;
use crate::sinks::output::{Output, WriteError, resolved};
use crate::sinks::sok;
use crate::source::{InputError, Reading, Text};
use crate::text::Fault;

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("solutions can only be added to a SOK file in plain text")]
    NotSok,
    #[error("adding to the file would change how it reads")]
    WouldChange,
    #[error("{}", .0.cause)]
    Unreadable(InputError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Write(#[from] WriteError),
}

pub struct SaveFile {
    path: PathBuf,
    setup: Arc<Setup>,
}

/// A level as its title, its board in XSB, and its scripts in order.
type Content = (String, Option<Vec<String>>, Vec<Vec<u8>>);

impl SaveFile {
    /// Refuses now, before anyone plays, a file that could not be added to.
    pub fn open(path: &Path, simd: Simd) -> Result<SaveFile, SaveError> {
        let file = SaveFile { path: path.to_owned(), setup: Arc::new(Setup::usual(simd, Settings::default())) };
        file.levels(&file.bytes()?)?;
        Output::open(Some(path))?;
        Ok(file)
    }

    pub fn name(&self) -> std::path::Display<'_> {
        self.path.display()
    }

    pub fn add(&self, level: &StoredLevel, moves: &str) -> Result<(), SaveError> {
        // Two games that save at once take turns.
        let folder = resolved(&self.path)?.parent().map(File::open).transpose()?;
        let _ = folder.as_ref().map(File::lock);
        let old = self.bytes()?;
        let levels = self.levels(&old)?;
        let mut expected = self.contents(&levels);
        let (title, board, _) = self.contents(std::slice::from_ref(level)).remove(0);
        let mut lines = sok::solution(moves.as_bytes());

        let index = expected.iter().position(|(_, other, _)| *other == board).unwrap_or(expected.len());
        if index == expected.len() {
            let title = Some(sok::title(&title)).filter(|it| !it.is_empty()).unwrap_or(format!("Level {}", index + 1));
            lines.splice(..0, sok::level(&title, board.clone().unwrap_or_default()));
            expected.push((title, board, Vec::new()));
        }
        if expected[index].2.iter().any(|script| script == moves.as_bytes()) {
            return Ok(());
        }
        expected[index].2.push(moves.into());
        expected[index].2.sort();
        let new = inserted(&old, levels.get(index + 1).map(|next| next.first_line), &lines);
        if self.contents(&self.levels(&new)?) != expected {
            return Err(SaveError::WouldChange);
        }
        let mut output = Output::open(Some(&self.path))?;
        output.write(&new)?;
        Ok(output.finish()?)
    }

    fn bytes(&self) -> Result<Vec<u8>, SaveError> {
        match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.path != Path::new("-") => Ok(Vec::new()),
            metadata => {
                if metadata?.is_file() {
                    Ok(fs::read(&self.path)?)
                } else {
                    Err(SaveError::NotSok)
                }
            }
        }
    }

    fn levels(&self, bytes: &[u8]) -> Result<Vec<StoredLevel>, SaveError> {
        if bytes.contains(&0) || bytes.starts_with(b"\x1f\x8b") || bytes.starts_with(b"\x28\xb5\x2f\xfd") {
            return Err(SaveError::NotSok);
        }
        let text = Text::open(Box::new(Cursor::new(bytes.to_vec())), Reading::new(self.setup.simd));
        let file = text.and_then(|text| LevelFile::open(text, &self.setup.settings)).map_err(SaveError::Unreadable)?;
        if !file.is_plain_sok() {
            return Err(SaveError::NotSok);
        }
        match collection::read(file, Scripts::of_one_file(Vec::new(), true), &self.setup) {
            Err(error) if matches!(error.cause.downcast_ref(), Some(Fault::NoRecords(_))) => Ok(Vec::new()),
            levels => levels.map_err(SaveError::Unreadable),
        }
    }

    fn contents(&self, levels: &[StoredLevel]) -> Vec<Content> {
        let content = |level: &StoredLevel| {
            let rows = level.load(self.setup.simd).ok().map(|level| xsb::rows(&level));
            let mut scripts: Vec<Vec<u8>> =
                level.scripts.iter().map(|script| script.moves.clone().unwrap_or_default()).collect();
            scripts.sort();
            (level.title.clone(), rows, scripts)
        };
        levels.iter().map(content).collect()
    }
}

/// `old` with `lines` before one of its lines, or at its end, in the line ends that it has.
fn inserted(old: &[u8], before_line: Option<u64>, lines: &[String]) -> Vec<u8> {
    let ends_line = |at: &usize| old[*at] == b'\n' || (old[*at] == b'\r' && old.get(at + 1) != Some(&b'\n'));
    let place = before_line.and_then(|line| (0..old.len()).filter(ends_line).nth((line as usize).checked_sub(2)?));
    let (above, below) = old.split_at(place.map_or(old.len(), |end| end + 1));
    let ending = if memchr::memmem::find(old, b"\r\n").is_some() { "\r\n" } else { "\n" };
    let unended = if above.last().is_some_and(|&last| last != b'\n') { ending } else { "" };
    let text = lines[usize::from(old.is_empty())..].join(ending) + &ending.repeat(if below.is_empty() { 1 } else { 2 });
    [above, unended.as_bytes(), text.as_bytes(), below].concat()
}
