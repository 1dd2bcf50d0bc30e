//! Finding the files of scripts that belong to each file of levels.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail};

use crate::cli::checking::{Reader, Sources};
use crate::puzzles::sokoban::{self, ScriptFile, Scripts, Settings};
use crate::run::check::Input;
use crate::source::walk::{Entry, FileId, FileName, Filter, Listing, Opener};
use crate::source::{Fault, InputError};
use crate::sync::lock;

pub const EXTENSIONS: &[&str] = &["sok", "xsb", "slc", "sol", "lurd"];
const SCRIPT_EXTENSIONS: &[&str] = &["sol", "lurd"];
/// In a folder of moves, a text file can only be a script.
const MOVES_EXTENSIONS: &[&str] = &["sol", "lurd", "txt"];

type Inputs = Box<dyn Iterator<Item = Input> + Send>;

#[derive(Clone)]
pub struct Levels {
    pub settings: Arc<Settings>,
    pub moves: Option<PathBuf>,
}

fn is_script(name: &OsStr) -> bool {
    FileName::of(name).has_extension(SCRIPT_EXTENSIONS)
}

fn is_script_file(entry: &Entry) -> bool {
    entry.file_name().has_extension(SCRIPT_EXTENSIONS)
}

/// Looks up files by stem, and remembers the last folder listed.
#[derive(Default)]
pub struct Neighbours {
    last: Option<(PathBuf, Arc<Listing>)>,
}

impl Neighbours {
    /// The files in `path`'s folder that have its stem.
    fn of(&mut self, path: &Path, known: Option<&Arc<Listing>>, is_wanted: impl Fn(&OsStr) -> bool) -> Vec<PathBuf> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let listing = known.unwrap_or_else(|| {
            self.last.take_if(|(last, _)| last != folder);
            &self.last.get_or_insert_with(|| (folder.to_owned(), Arc::new(Listing::of(folder).unwrap_or_default()))).1
        });
        let names = listing.with_stem(FileName::of(path.file_name().unwrap_or_default()).stem);
        names.filter(|name| is_wanted(name)).map(|name| folder.join(name)).collect()
    }

    /// The files of scripts beside a file of levels.
    pub fn scripts(&mut self, level: &Entry, filter: &Filter) -> Vec<Entry> {
        let is_wanted = |name: &OsStr| {
            is_script(name)
                && (level.listing.is_none()
                    || !filter.hides(&level.path.with_file_name(name), &level.relative.with_file_name(name)))
        };
        let paths = if level.is_stdin() { Vec::new() } else { self.of(&level.path, level.listing.as_ref(), is_wanted) };
        regular_files(paths)
    }

    fn levels(&mut self, script: &Entry, filter: &Filter) -> Vec<Entry> {
        regular_files(self.of(&script.path, script.listing.as_ref(), |name| filter.reads(name) && !is_script(name)))
    }
}

/// Those that are regular files, or cannot be looked at and so will be reported.
fn regular_files(paths: Vec<PathBuf>) -> Vec<Entry> {
    paths.into_iter().map(Entry::new).filter(|entry| entry.size.is_some() || entry.error.is_some()).collect()
}

pub fn open_scripts(entry: Entry, opener: &Opener, settings: &Settings) -> Result<ScriptFile, InputError> {
    let name = entry.name.clone();
    let text = opener.open(entry).map_err(|error| error.in_file(&name))?;
    Ok(ScriptFile::new(text, name, settings.rules.actions))
}

/// A file of levels with its files of scripts, or a file of scripts alone.
enum Group {
    Level(Entry, Vec<Entry>),
    Orphan(Entry),
}

impl Group {
    fn into_files(self) -> Vec<Entry> {
        match self {
            Group::Level(level, scripts) => scripts.into_iter().chain([level]).collect(),
            Group::Orphan(script) => vec![script],
        }
    }
}

/// Levels with the scripts beside them. A script that is named on the command line brings its level along.
fn with_siblings(sources: Sources) -> impl Iterator<Item = Group> + Send {
    let named: HashSet<FileId> = sources.paths.iter().filter_map(|path| Entry::new(path.clone()).id).collect();
    let (mut neighbours, mut brought) = (Neighbours::default(), HashSet::new());
    sources.walk().flat_map(move |entry| {
        let levels = match is_script_file(&entry).then(|| neighbours.levels(&entry, &sources.filter)) {
            None => vec![entry],
            Some(levels) if levels.is_empty() || entry.error.is_some() && entry.listing.is_none() => {
                return vec![Group::Orphan(entry)];
            }
            Some(_) if entry.listing.is_some() => Vec::new(),
            Some(levels) => levels
                .into_iter()
                .filter(|it| it.id.is_none_or(|id| !named.contains(&id) && brought.insert(id)))
                .collect(),
        };
        let with_scripts = |level: Entry| {
            let scripts = neighbours.scripts(&level, &sources.filter);
            Group::Level(level, scripts)
        };
        levels.into_iter().map(with_scripts).collect()
    })
}

/// The files of levels, where `--moves` replaces every other script.
fn levels_only(sources: &Sources, moves: &Path) -> impl Iterator<Item = Entry> + Send + use<> {
    let (passed_over, moves_id) = (sources.passed_over.clone(), Entry::new(moves.to_owned()).id);
    sources.walk().filter(move |entry| {
        let is_replaced =
            is_script_file(entry) || (entry.listing.is_some() && entry.id.is_some() && entry.id == moves_id);
        passed_over.fetch_add(u64::from(is_replaced), Relaxed);
        !is_replaced
    })
}

/// Levels with the scripts at the same place in another folder, then the scripts there that no level took.
fn with_folder(sources: Sources, folder: PathBuf) -> impl Iterator<Item = Group> + Send {
    let taken = Arc::new(Mutex::new(HashSet::new()));
    let (mut neighbours, filter, root, noted) =
        (Neighbours::default(), sources.filter.clone(), folder.clone(), taken.clone());
    let pairs = levels_only(&sources, &folder).map(move |level| {
        let is_wanted = |name: &OsStr| {
            let relative = level.relative.with_file_name(name);
            FileName::of(name).has_extension(MOVES_EXTENSIONS) && !filter.hides(&root.join(&relative), &relative)
        };
        let mut scripts = regular_files(neighbours.of(&root.join(&level.relative), None, is_wanted));
        scripts.retain(|script| script.id.is_none() || script.id != level.id);
        lock(&noted).extend(scripts.iter().chain([&level]).filter_map(|entry| entry.id));
        Group::Level(level, scripts)
    });
    let is_left_over = move |entry: &Entry| match entry.id {
        Some(id) => entry.file_name().has_extension(MOVES_EXTENSIONS) && !lock(&taken).contains(&id),
        // An empty folder of moves leaves every level `missing`, which says enough.
        None => entry.listing.is_some() || Listing::of(&entry.path).is_err(),
    };
    pairs.chain(Sources { paths: vec![folder], ..sources }.walk().filter(is_left_over).map(Group::Orphan))
}

impl Levels {
    fn groups(&self, sources: Sources) -> Box<dyn Iterator<Item = Group> + Send> {
        match &self.moves {
            None => Box::new(with_siblings(sources)),
            Some(folder) if folder.is_dir() => Box::new(with_folder(sources, folder.clone())),
            Some(file) => Box::new(
                levels_only(&sources, file)
                    .map(|it| Group::Level(it, Vec::new()))
                    .chain([Group::Orphan(Entry::new(file.clone()))]),
            ),
        }
    }

    fn input(&self, group: Group, sources: &Sources) -> Input {
        let (settings, opener, reads_own) = (self.settings.clone(), sources.opener.clone(), self.moves.is_none());
        match group {
            Group::Level(level, scripts) => {
                let (name, script_bytes) =
                    (level.name.clone(), scripts.iter().map(|script| script.size).sum::<Option<u64>>());
                let input = sources.input(level, move |text| {
                    let open =
                        |entry: Entry| open_scripts(entry, &opener, &settings).map(|file| Arc::new(Mutex::new(file)));
                    let files = scripts.into_iter().map(open).collect::<Result<_, _>>()?;
                    sokoban::open(text, name, Scripts { files, reads_own, is_last: true }, settings)
                });
                Input { size: input.size.zip(script_bytes).map(|(own, others)| own + others), ..input }
            }
            Group::Orphan(script) => {
                let name = script.name.clone();
                sources.input(script, move |text| {
                    Ok(sokoban::orphans(ScriptFile::new(text, name.clone(), settings.rules.actions), name, settings))
                })
            }
        }
    }

    /// One file of scripts for all files of levels, which are therefore read in turn.
    fn sharing(&self, sources: Sources, moves: &Path) -> Result<Inputs> {
        let entry = Entry::new(moves.to_owned());
        if entry.is_stdin() && sources.paths.contains(&entry.path) {
            bail!("the levels and --moves cannot both come from standard input");
        }
        let (name, settings) = (entry.name.clone(), self.settings.clone());
        let file =
            open_scripts(entry, &sources.opener, &settings).map_err(|error| anyhow!("{name}: {}", error.cause))?;
        let (file, mut levels) = (Arc::new(Mutex::new(file)), levels_only(&sources, moves).peekable());
        if levels.peek().is_none() {
            bail!("{}", Fault::NoRecords("Sokoban level"));
        }
        Ok(Box::new(std::iter::from_fn(move || {
            let (level, settings) = (levels.next()?, settings.clone());
            let (name, scripts) = (
                level.name.clone(),
                Scripts { files: vec![file.clone()], reads_own: false, is_last: levels.peek().is_none() },
            );
            Some(Input { size: None, ..sources.input(level, move |text| sokoban::open(text, name, scripts, settings)) })
        })))
    }
}

impl Reader for Levels {
    fn inputs(&self, sources: Sources) -> Result<Inputs> {
        if let Some(file) = self.moves.as_deref().filter(|path| !path.is_dir()) {
            return self.sharing(sources, file);
        }
        let levels = self.clone();
        Ok(Box::new(self.groups(sources.clone()).map(move |group| levels.input(group, &sources))))
    }

    fn files(&self, sources: Sources) -> Box<dyn Iterator<Item = Entry> + Send> {
        Box::new(self.groups(sources).flat_map(Group::into_files))
    }
}
