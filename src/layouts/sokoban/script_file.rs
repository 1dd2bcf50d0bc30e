//! A file of scripts, which gives each level its own: by position, by a heading's number, or by its board.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::board::load;
use super::legend::Legend;
use super::open::{self, LevelFile};
use super::record::{FoundLevel, FoundScript, Item, LevelReader};
use super::script::BadScript;
use super::script_lines::{Pairing, ScriptLines, heading};
use super::settings::Settings;
use super::sok_line::Symbols;
use crate::puzzles::sokoban::xsb;
use crate::simd::Simd;
use crate::source::{Entry, Fault, InputError, RECORD_LIMIT, Stream, Text, lines};

/// The scripts of one level, with the level if the file holds it, and its number there.
#[derive(Default)]
pub struct Group {
    pub level: Option<(u64, FoundLevel<'static>)>,
    pub scripts: Vec<FoundScript<'static>>,
}

/// A level that asks for its scripts.
pub struct Asker<'a> {
    pub title: &'a [u8],
    pub board: Option<&'a [u8]>,
    pub legend: Option<Legend>,
    /// No other level will ask.
    pub is_alone: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(u64),
    Board(Vec<String>),
    Nobody,
}

enum Source {
    Lines(Box<Stream<ScriptLines>>),
    Boards(Box<dyn LevelReader>),
}

/// Groups that were read and that no level has taken, in the file's order.
#[derive(Default)]
struct Waiting {
    groups: BTreeMap<u64, (Key, Group, usize)>,
    by_key: BTreeMap<Key, VecDeque<u64>>,
    count: u64,
    /// Their memory. Reading ahead stops at a record's limit.
    bytes: usize,
}

impl Waiting {
    fn open(&mut self, key: Key, group: Group, bytes: usize) {
        self.count += 1;
        self.bytes += bytes;
        self.by_key.entry(key.clone()).or_default().push_back(self.count);
        self.groups.insert(self.count, (key, group, bytes));
    }

    /// Adds a script to the last group, or a line to its last script.
    fn add(&mut self, FoundScript { line, claims, moves }: FoundScript, joint: Option<&[u8]>) {
        let (_, group, bytes) = self.groups.get_mut(&self.count).expect("a group is open");
        let more = moves.as_ref().map_or(0, |moves| moves.len()) + if joint.is_some() { 0 } else { 256 };
        match (joint, group.scripts.last_mut().map(|last| &mut last.moves), moves) {
            (Some(joint), Some(Ok(earlier)), Ok(moves)) if earlier.len() < RECORD_LIMIT => {
                earlier.to_mut().extend([joint, &moves].concat())
            }
            (Some(_), Some(earlier), _) => return *earlier = Err(BadScript::Input(Fault::TooLong)),
            (.., moves) => {
                group.scripts.push(FoundScript { line, claims, moves: moves.map(|it| it.into_owned().into()) })
            }
        }
        *bytes += more;
        self.bytes += more;
    }

    fn last_key(&self) -> Option<&Key> {
        self.groups.get(&self.count).map(|(key, ..)| key)
    }

    fn take(&mut self, key: &Key) -> Option<Group> {
        let places = self.by_key.get_mut(key)?;
        let (_, group, bytes) = self.groups.remove(&places.pop_front()?)?;
        if places.is_empty() {
            self.by_key.remove(key);
        }
        self.bytes -= bytes;
        Some(group)
    }
}

pub struct ScriptFile {
    pub name: Arc<str>,
    source: Source,
    simd: Simd,
    waiting: Waiting,
    /// How many levels the file itself has held, and how many have asked.
    levels_read: u64,
    pub levels_served: u64,
    /// The number that the headings give to the first level.
    first_number: u64,
    has_ended: bool,
}

/// The same for every way of writing a board.
fn key_of(simd: Simd, board: &[u8], legend: Option<Legend>) -> Key {
    let mut level = Default::default();
    let rows = match load(simd, board, legend, &mut level) {
        Ok(()) => xsb::rows(&level),
        Err(_) => lines::decode(board).lines().map(str::to_owned).collect(),
    };
    let rows: Vec<String> = rows.iter().map(|row| row.replace('-', " ").trim_end().to_owned()).collect();
    let indent = rows.iter().map(|row| row.len() - row.trim_start_matches(' ').len()).min().unwrap_or(0);
    Key::Board(rows.iter().map(|row| row[indent..].to_owned()).collect())
}

impl ScriptFile {
    pub fn open(mut text: Text, name: Arc<str>, settings: &Settings) -> Result<ScriptFile, InputError> {
        let simd = text.reading().simd;
        let legend = settings.legend.unwrap_or_default();
        let has_boards = text.look(0, |ahead| {
            // A title may read as moves, but two such lines are scripts.
            let mut scripts = 0;
            let first = ahead.pass_lines_while(|line| {
                scripts += usize::from(Symbols::of(lines::trim(line)).are_moves());
                scripts < 2 && !legend.is_row(lines::trim_end(line))
            })?;
            let is_row = |line: Option<&[u8]>| line.is_some_and(|line| legend.is_row(lines::trim_end(line)));
            let is_board = is_row(first)
                && (first.is_some_and(|it| it.contains(&b'|'))
                    || is_row(ahead.next_line().and_then(|_| ahead.next_line())?));
            Ok(is_board)
        });
        let source = if has_boards.map_err(|error| error.in_file(&name))? {
            let settings = Settings {
                legend: Some(legend),
                actions: settings.actions,
                layout: Some(super::settings::TextLayout::Sok),
                ..Settings::default()
            };
            Source::Boards(LevelFile::open(text, &settings)?.into_reader(&settings)?)
        } else {
            let layout = ScriptLines::new(settings.actions);
            Source::Lines(Box::new(Stream::new(text, layout, open::ledger(settings))))
        };
        Ok(ScriptFile {
            name,
            source,
            simd,
            waiting: Waiting::default(),
            levels_read: 0,
            levels_served: 0,
            first_number: 1,
            has_ended: false,
        })
    }

    /// Reads a line of a script, or an item of a SOK file.
    fn read(&mut self) -> Result<(), InputError> {
        let waiting = &mut self.waiting;
        let add_to = |waiting: &mut Waiting, key: Key, script: FoundScript, joint: Option<&[u8]>| {
            if waiting.last_key() != Some(&key) || key == Key::Nobody {
                waiting.open(key, Group::default(), 0);
            }
            waiting.add(script, joint);
        };
        let has_read = match &mut self.source {
            Source::Lines(stream) => {
                let joint = stream.layout.actions.joint();
                stream.read_with_text(|Entry { line, record, .. }, text| {
                    match record {
                        Ok(it) => {
                            add_to(waiting, Key::Number(it.level), it.script(line, text), it.continues.then_some(joint))
                        }
                        Err(fault) => add_to(waiting, Key::Nobody, FoundScript::stray(line, fault), None),
                    }
                    false
                })
            }
            Source::Boards(reader) => reader
                .read(&mut |item| {
                    match item {
                        Item::Level(FoundLevel { line, first_line, title, board, legend, is_attempt, .. }) => {
                            let key = board.as_ref().map_or(Key::Nobody, |board| key_of(self.simd, board, legend));
                            let bytes = 3 * board.as_ref().map_or(0, |board| board.len()) + 512;
                            let board = board.map(|board| board.into_owned().into());
                            self.levels_read += 1;
                            let level = FoundLevel {
                                line,
                                first_line,
                                title: title.into_owned().into(),
                                board,
                                legend,
                                kept: Vec::new(),
                                is_attempt,
                            };
                            waiting.open(
                                key,
                                Group { level: Some((self.levels_read, level)), scripts: Vec::new() },
                                bytes,
                            );
                        }
                        Item::Title(title) => {
                            let last = waiting.groups.values_mut().rev().find_map(|(_, group, _)| group.level.as_mut());
                            last.into_iter().for_each(|(_, level)| level.title = title.to_vec().into());
                        }
                        Item::Script(script) | Item::Stray(script) if waiting.last_key().is_some() => {
                            waiting.add(script, None)
                        }
                        Item::Script(script) | Item::Stray(script) => add_to(waiting, Key::Nobody, script, None),
                    }
                    false
                })
                .map(|notes| notes.is_some()),
        };
        self.has_ended = !has_read.map_err(|error| error.in_file(&self.name))?;
        Ok(())
    }

    /// Reads until the first group is whole, and where scripts are not paired by position, as far ahead as it may.
    fn read_ahead(&mut self) -> Result<(), InputError> {
        while !self.has_ended {
            let is_by_position = matches!(&self.source, Source::Lines(it) if it.layout.pairing == Pairing::ByPosition);
            let is_enough = match is_by_position {
                true => matches!(self.waiting.last_key(), Some(&Key::Number(level)) if level >= self.levels_served),
                false => self.waiting.bytes > RECORD_LIMIT && self.waiting.groups.len() > 1,
            };
            if is_enough || self.waiting.bytes > 4 * RECORD_LIMIT {
                break;
            }
            self.read()?;
        }
        Ok(())
    }

    /// The scripts of the next level.
    pub fn take(&mut self, asker: &Asker) -> Result<Vec<FoundScript<'static>>, InputError> {
        self.levels_served += 1;
        if let (true, Source::Lines(stream)) = (asker.is_alone, &mut self.source) {
            stream.layout.pairing = Pairing::OneLevel;
        }
        self.read_ahead()?;
        let Source::Lines(_) = self.source else {
            let key = asker.board.map(|board| key_of(self.simd, board, asker.legend));
            return Ok(key.and_then(|key| self.waiting.take(&key)).unwrap_or_default().scripts);
        };
        if let (1, Some(&Key::Number(least))) = (self.levels_served, self.waiting.by_key.keys().next()) {
            // Headings may count from 0, or as the titles of the levels do.
            let titled = heading(asker.title).map(|(number, _)| number).or(lines::number(asker.title));
            let is_headed =
                matches!(&self.source, Source::Lines(stream) if stream.layout.pairing == Pairing::ByHeading);
            self.first_number =
                if least == 0 || asker.is_alone || (is_headed && titled == Some(least)) { least } else { 1 };
        }
        let key = Key::Number(self.first_number.saturating_add(self.levels_served - 1));
        Ok(std::iter::from_fn(|| self.waiting.take(&key)).flat_map(|group| group.scripts).collect())
    }

    /// The next group that no level has taken.
    pub fn next_left_over(&mut self) -> Result<Option<Group>, InputError> {
        if let (0, Source::Lines(stream)) = (self.levels_served, &mut self.source) {
            stream.layout.pairing = Pairing::OneLevel;
        }
        self.read_ahead()?;
        let first = self.waiting.groups.values().next().map(|(key, ..)| key.clone());
        Ok(first.and_then(|key| self.waiting.take(&key)))
    }
}
