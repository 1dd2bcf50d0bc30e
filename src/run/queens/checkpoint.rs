//! The checkpoint file, which is also a shard's result. docs/clusters.md describes the format.
//!
//! The file is only ever replaced whole, by rename, so a crash leaves the last version. Anything that fails its
//! checksum was therefore damaged by something else, and is refused.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::job::Job;
use super::share::Share;
use crate::puzzles::queens::count::Method;
use crate::puzzles::queens::problem::MOST_ROWS;
use crate::puzzles::square::Square;
use crate::sinks::output::resolved;
use crate::source::walk::FileId;

const MAGIC: &str = "batch-checkpoint";
const VERSION: u32 = 1;
/// Names the way in which counts are cut into units and the units are numbered.
const SCHEME: u32 = 1;
const MOST_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("this is not a checkpoint")]
    Foreign,
    #[error("the checkpoint is of a newer {0} than this release reads")]
    Newer(&'static str),
    #[error("the checkpoint is damaged ({0}); remove it to count afresh")]
    Damaged(&'static str),
    #[error("the checkpoint belongs to another job: batch nqueens {0}")]
    OtherJob(Job),
    #[error("another process is using the checkpoint")]
    InUse,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A job, and a share for each of its sizes.
#[derive(Debug, PartialEq, Eq)]
pub struct Saved {
    pub job: Job,
    pub shares: Vec<Share>,
}

fn range_text(range: &Range<u64>) -> String {
    format!("{}..{}", range.start, range.end)
}

fn or_none(list: String) -> String {
    if list.is_empty() { "none".to_owned() } else { list }
}

fn checksum_line(body: &str) -> String {
    format!("crc32 {:08x}\n", crc32fast::hash(body.as_bytes()))
}

impl Saved {
    pub fn to_text(&self) -> String {
        let job = &self.job;
        let mut text = format!("{MAGIC} {VERSION}\nscheme {SCHEME}\nn {}..{}\n", job.sizes.start(), job.sizes.end());
        text += &format!("method {}\nplace {}\nshard {}\n", job.method_name(), or_none(job.fixed_list()), job.shard);
        for (n, share) in job.sizes.clone().zip(&self.shares) {
            let done = or_none(share.done.iter().map(range_text).collect::<Vec<_>>().join(","));
            text +=
                &format!("count {n} units {} done {done} solutions {}\n", range_text(&share.units), share.solutions);
        }
        let checksum = checksum_line(&text);
        text + &checksum
    }

    /// `None` for an empty file.
    pub fn parse(bytes: &[u8]) -> Result<Option<Saved>, Refusal> {
        if bytes.is_empty() {
            return Ok(None);
        }
        // Copying through Windows changes nothing that matters.
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let version = text.lines().next().and_then(|line| line.strip_prefix(MAGIC)).ok_or(Refusal::Foreign)?.trim();
        let is_newer = |found: &str, own: u32| found.parse::<u32>().is_ok_and(|number| number > own);
        if is_newer(version, VERSION) {
            return Err(Refusal::Newer("format"));
        }
        let body = &text[..text.rfind("crc32 ").ok_or(Refusal::Damaged("its end is missing"))?];
        if text[body.len()..].trim_end() != checksum_line(body).trim_end() {
            return Err(Refusal::Damaged("its checksum does not match"));
        }
        if body.lines().nth(1).and_then(|line| line.strip_prefix("scheme ")).is_some_and(|it| is_newer(it, SCHEME)) {
            return Err(Refusal::Newer("scheme of units"));
        }
        // What this release would not have written is refused, so parsing need not check every word.
        let saved = parse_body(body)
            .filter(|saved| saved.to_text().strip_prefix(body).is_some_and(|it| it.starts_with("crc32")));
        saved.filter(Saved::fits_its_job).map(Some).ok_or(Refusal::Damaged("its lines do not describe a count"))
    }

    pub fn read(path: &Path) -> Result<Option<Saved>, Refusal> {
        if !fs::metadata(path)?.is_file() {
            return Err(Refusal::Foreign);
        }
        read_from(&File::open(path)?)
    }

    fn fits_its_job(&self) -> bool {
        let Ok(counts) = self.job.counts() else { return false };
        let fits = |(count, share): (_, &Share)| {
            let ends = share.done.iter().flat_map(|range| [range.start, range.end]);
            share.units == Share::new(count, self.job.shard).units
                && ends.clone().is_sorted_by(|a, b| a < b)
                && ends.clone().all(|end| (share.units.start..=share.units.end).contains(&end))
                && share.solutions < 1 << 90
                && (share.solutions == 0 || !share.done.is_empty())
        };
        counts.len() == self.shares.len() && counts.iter().zip(&self.shares).all(fits)
    }
}

fn read_from(file: &File) -> Result<Option<Saved>, Refusal> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Saved::parse(&bytes)
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

fn parse_list<T>(text: &str, item: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    text.split(',').filter(|&it| it != "none").map(item).collect()
}

fn parse_body(body: &str) -> Option<Saved> {
    let values: Vec<&str> = body.split_whitespace().skip(1).step_by(2).collect();
    let ([_version, _scheme, sizes, method, fixed, shard], counts) = values.split_first_chunk()?;
    let sizes =
        parse_range(sizes).filter(|it| 1 <= it.start && it.start <= it.end && it.end <= u64::from(MOST_ROWS))?;
    let job = Job {
        sizes: sizes.start as u32..=sizes.end as u32,
        method: if *method == "colour" { Method::Colour } else { Method::Branches },
        fixed: parse_list(fixed, Square::parse).filter(|fixed| fixed.len() <= MOST_ROWS as usize)?,
        shard: shard.parse().ok()?,
    };
    let share = |[_n, units, done, solutions]: &[&str; 4]| {
        Some(Share {
            units: parse_range(units)?,
            done: parse_list(done, parse_range)?,
            solutions: solutions.parse().ok()?,
        })
    };
    Some(Saved { job, shares: counts.as_chunks().0.iter().map(share).collect::<Option<_>>()? })
}

/// A checkpoint that this process has locked.
pub struct Checkpoint {
    path: PathBuf,
    /// The lock lasts as long as this is open.
    file: File,
}

impl Checkpoint {
    /// Also gives the shares that the file holds.
    pub fn open(path: &Path, job: &Job) -> Result<(Checkpoint, Option<Vec<Share>>), Refusal> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Refusal::Foreign);
        }
        let path = resolved(path)?;
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path)?;
        take_lock(&file)?;
        // The owner may have replaced the file, and so let go of this one, since it was opened.
        if FileId::of(&file.metadata()?) != FileId::of(&fs::metadata(&path)?) {
            return Err(Refusal::InUse);
        }
        match read_from(&file)? {
            Some(saved) if saved.job != *job => Err(Refusal::OtherJob(saved.job)),
            saved => Ok((Checkpoint { path, file }, saved.map(|saved| saved.shares))),
        }
    }

    pub fn save(&mut self, saved: &Saved) -> Result<(), Refusal> {
        // One fixed name, so that kills leave one stray file at most. The dot keeps it out of `merge *`.
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let staged = self.path.with_file_name(format!(".{name}.new"));
        let write = || {
            let _ = fs::remove_file(&staged);
            let mut file = File::create_new(&staged)?;
            take_lock(&file)?;
            file.set_permissions(self.file.metadata()?.permissions())?;
            file.write_all(saved.to_text().as_bytes())?;
            file.sync_all()?;
            fs::rename(&staged, &self.path)?;
            Ok(file)
        };
        self.file = write().inspect_err(|_: &Refusal| _ = fs::remove_file(&staged))?;
        // Some file systems cannot sync a folder. A lost rename costs work, never a wrong total.
        let _ = self.path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

fn take_lock(file: &File) -> Result<(), Refusal> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Refusal::InUse),
        // On a file system without locks, two processes only repeat each other's work.
        Err(TryLockError::Error(_)) | Ok(()) => Ok(()),
    }
}
