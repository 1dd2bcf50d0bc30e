//! From the paths that the user gave to the files to read.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Fault, InputError, Reading, Text, lines};

/// The extensions that every checking command reads in a folder.
const COMMON_EXTENSIONS: [&str; 6] = ["txt", "csv", "tsv", "json", "jsonl", "ndjson"];

/// What makes two paths one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    pub fn of(metadata: &Metadata) -> FileId {
        FileId(metadata.dev(), metadata.ino())
    }
}

/// The state of standard input or output.
pub fn stream_metadata(stream: impl AsFd) -> io::Result<Metadata> {
    File::from(stream.as_fd().try_clone_to_owned()?).metadata()
}

/// Which files of a folder are read.
#[derive(Clone, Default)]
pub struct Filter {
    pub extensions: &'static [&'static str],
    pub excluded: Vec<glob::Pattern>,
    /// Files that belong to the run itself.
    pub own_files: Vec<FileId>,
}

impl Filter {
    /// Whether an entry is left out whatever its kind.
    pub fn hides(&self, path: &Path, relative: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let matches = |pattern: &glob::Pattern| {
            [name, relative.as_os_str(), path.as_os_str()]
                .iter()
                .any(|it| pattern.matches(&lines::decode(it.as_bytes())))
        };
        name.as_bytes().starts_with(b".") || self.excluded.iter().any(matches)
    }

    pub fn reads(&self, name: &OsStr) -> bool {
        let name = FileName::of(name);
        let first_word = name.stem.split(|&byte| byte == b'.').next().unwrap_or_default();
        let is_about_the_others =
            ["readme", "license", "licence", "copying"].iter().any(|it| first_word.eq_ignore_ascii_case(it.as_bytes()))
                || lines::after(first_word, "license-").is_some();
        !is_about_the_others && (name.has_extension(&COMMON_EXTENSIONS) || name.has_extension(self.extensions))
    }
}

/// A file's name, past any `.gz` or `.zst`.
pub struct FileName<'a> {
    pub stem: &'a [u8],
    extension: &'a [u8],
}

impl<'a> FileName<'a> {
    pub fn of(name: &'a OsStr) -> FileName<'a> {
        let split = |name: &'a [u8]| match memchr::memrchr(b'.', name) {
            Some(dot) => FileName { stem: &name[..dot], extension: &name[dot + 1..] },
            None => FileName { stem: name, extension: b"" },
        };
        let outer = split(name.as_bytes());
        if outer.has_extension(&["gz", "zst"]) { split(outer.stem) } else { outer }
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        extensions.iter().any(|it| self.extension.eq_ignore_ascii_case(it.as_bytes()))
    }
}

/// The names in a folder, in byte order.
#[derive(Default)]
pub struct Listing(Vec<OsString>);

impl Listing {
    pub fn of(folder: &Path) -> io::Result<Listing> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let mut names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.sort_unstable();
        Ok(Listing(names))
    }

    pub fn with_stem(&self, stem: &[u8]) -> impl Iterator<Item = &OsStr> {
        let prefix = [stem, b"."].concat();
        let first = self.0.partition_point(|name| name.as_bytes() < prefix.as_slice());
        let names = self.0[first..].iter().take_while(move |name| name.as_bytes().starts_with(&prefix));
        names.map(OsString::as_os_str).filter(move |name| FileName::of(name).stem == stem)
    }
}

/// A file to read, or a path that could not be followed.
pub struct Entry {
    pub path: PathBuf,
    /// The path as rows show it.
    pub name: Arc<str>,
    /// The path below the folder that the user gave, or else the file's name.
    pub relative: PathBuf,
    /// The folder in which a walk found it.
    pub listing: Option<Arc<Listing>>,
    /// Known for a regular file.
    pub size: Option<u64>,
    pub id: Option<FileId>,
    pub error: Option<InputError>,
}

impl Entry {
    pub fn new(path: PathBuf) -> Entry {
        let metadata = if path == Path::new("-") { stream_metadata(io::stdin()) } else { fs::metadata(&path) };
        let relative = path.file_name().unwrap_or_default().into();
        Entry::with(path, relative, metadata)
    }

    fn with(path: PathBuf, relative: PathBuf, metadata: io::Result<Metadata>) -> Entry {
        let name =
            if path == Path::new("-") { "<stdin>".into() } else { lines::decode(path.as_os_str().as_bytes()).into() };
        let file = metadata.as_ref().ok().filter(|metadata| metadata.is_file());
        let (size, id) = (file.map(Metadata::len), file.map(FileId::of));
        Entry { path, name, relative, listing: None, size, id, error: metadata.err().map(InputError::from) }
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn file_name(&self) -> FileName<'_> {
        FileName::of(self.path.file_name().unwrap_or_default())
    }
}

/// Opens entries, and counts the bytes read for the progress bar.
#[derive(Clone)]
pub struct Opener {
    pub reading: Reading,
    pub bytes_read: Arc<AtomicU64>,
    /// A file that grows with the rows, and so must not be read.
    pub standard_output: Option<FileId>,
}

impl Opener {
    pub fn open(&self, entry: Entry) -> Result<Text, InputError> {
        if entry.id.is_some() && entry.id == self.standard_output {
            return Err(Fault::IsOutput.into());
        }
        let is_stdin = entry.is_stdin();
        let file = match entry.error {
            Some(error) => return Err(error),
            None if is_stdin => File::from(io::stdin().as_fd().try_clone_to_owned()?),
            None => File::open(&entry.path)?,
        };
        Text::open(Box::new(Counted(file, self.bytes_read.clone())), self.reading)
    }
}

struct Counted(File, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| _ = self.1.fetch_add(len as u64, Relaxed))
    }
}

struct Folder {
    path: PathBuf,
    relative: PathBuf,
    id: FileId,
    listing: Arc<Listing>,
    next: usize,
}

/// The files under some paths: depth first, names in byte order, symbolic links followed.
pub struct Walk {
    paths: std::vec::IntoIter<PathBuf>,
    filter: Filter,
    folders: Vec<Folder>,
    found_any: bool,
    passed_over: Arc<AtomicU64>,
}

impl Walk {
    pub fn new(paths: Vec<PathBuf>, filter: Filter, passed_over: Arc<AtomicU64>) -> Walk {
        Walk { paths: paths.into_iter(), filter, folders: Vec::new(), found_any: false, passed_over }
    }

    /// Gives an entry only if the folder cannot be listed.
    fn enter(&mut self, path: PathBuf, relative: PathBuf, id: FileId) -> Option<Entry> {
        match Listing::of(&path) {
            Ok(listing) => self.folders.push(Folder { path, relative, id, listing: Arc::new(listing), next: 0 }),
            Err(error) => return Some(Entry::with(path, relative, Err(error))),
        }
        None
    }

    fn visit(&mut self, name: &OsStr, listing: &Arc<Listing>) -> Option<Entry> {
        let folder = self.folders.last()?;
        let (path, relative) = (folder.path.join(name), folder.relative.join(name));
        if !self.filter.hides(&path, &relative) {
            let metadata = fs::metadata(&path);
            let is_wanted = match &metadata {
                Ok(it) if it.is_dir() && self.folders.iter().all(|above| above.id != FileId::of(it)) => {
                    return self.enter(path, relative, FileId::of(it));
                }
                Ok(it) => it.is_file() && self.filter.reads(name) && !self.filter.own_files.contains(&FileId::of(it)),
                // What may not be looked at could be a folder.
                Err(error) => self.filter.reads(name) || error.kind() == io::ErrorKind::PermissionDenied,
            };
            if is_wanted {
                return Some(Entry { listing: Some(listing.clone()), ..Entry::with(path, relative, metadata) });
            }
        }
        self.passed_over.fetch_add(1, Relaxed);
        None
    }

    fn leave(&mut self) -> Option<Entry> {
        let folder = self.folders.pop()?;
        (self.folders.is_empty() && !self.found_any)
            .then(|| Entry::with(folder.path, folder.relative, Err(io::Error::other(Fault::NoFiles))))
    }
}

impl Iterator for Walk {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let entry = if let Some(folder) = self.folders.last_mut() {
                let listing = folder.listing.clone();
                folder.next += 1;
                match listing.0.get(folder.next - 1) {
                    Some(name) => self.visit(name, &listing),
                    None => self.leave(),
                }
            } else {
                let path = self.paths.next()?;
                self.found_any = false;
                match fs::metadata(&path) {
                    Ok(it) if it.is_dir() && path != Path::new("-") => {
                        self.enter(path, PathBuf::new(), FileId::of(&it))
                    }
                    _ => Some(Entry::new(path)),
                }
            };
            if entry.is_some() {
                self.found_any = true;
                return entry;
            }
        }
    }
}
