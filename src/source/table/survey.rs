//! Looking through a JSON value for the places that hold records and answers.

use std::borrow::Cow;

use super::chat::{self, Chat};
use super::json_text::{children, has_children};
use super::names;
use super::path::{Path, Step};
use super::row::{Cell, Field, Kind};
use super::wanted::Wanted;
use crate::source::{Cues, Known};
use crate::text::{DEPTH_LIMIT, has_tag, lines};

/// A list's shape is taken from so many of its records.
pub const SAMPLED: usize = 8;
pub const MAX_FINDS: usize = 256;

/// A record that is written as a list is small, and has several elements and no object: `[2, 1]`, but not `["2 1"]`.
fn may_be_one_record(list: &[u8]) -> bool {
    list[0] == b'[' && list.len() <= 1 << 20 && !list.contains(&b'{') && children(list).nth(1).is_some()
}

/// A model wrote what lies under a path such as `completion.text` or `raw_response`, and not under `answer`.
pub fn is_models(path: &Path) -> bool {
    path.keys().any(|key| names::model_answer(key).is_some() || names::is_someones_try(key))
        || path.name().contains("resp")
}

/// A chat has two places at one path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    NoChat,
    Prompt,
    Reply,
}

/// A place that holds text.
pub struct Find<'v> {
    pub path: Path,
    pub side: Side,
    /// The first few that are not null.
    pub texts: Vec<Cow<'v, [u8]>>,
    pub is_record: bool,
    /// The further flags that read a record from its prose.
    pub in_prose: Option<&'static str>,
    pub has_tag: bool,
}

impl Find<'_> {
    pub fn shows_record(&self) -> bool {
        self.is_record || self.in_prose.is_some()
    }
}

/// Which places are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Places {
    RecordsAndAnswers,
    All,
}

pub struct Survey<'a> {
    pub wanted: &'a Wanted,
    pub cues: &'a dyn Cues,
}

impl Wanted {
    pub(super) fn survey<'a>(&'a self, cues: &'a dyn Cues) -> Survey<'a> {
        Survey { wanted: self, cues }
    }
}

impl Survey<'_> {
    pub fn is_record_name(&self, name: &str) -> bool {
        self.cues.known(name) == Some(Known::Record)
            || self.wanted.record_column().is_some_and(|it| it.eq_ignore_ascii_case(name))
    }

    pub fn is_record(&self, value: &[u8], reads_prose: bool) -> bool {
        let text = (value[0] == b'"' || may_be_one_record(value)).then(|| Cell::Json(value).field().text);
        let is_in_prose = |text: &[u8]| reads_prose && value[0] == b'"' && self.cues.flags_for_prose(text).is_some();
        text.is_some_and(|text| self.cues.is_record(&text) || is_in_prose(&text))
    }

    /// By its content or by its name.
    pub fn holds_record(&self, find: &Find) -> bool {
        find.shows_record() || (self.is_record_name(find.path.name()) && !find.texts.is_empty())
    }

    pub fn finds<'v>(&self, value: &'v [u8]) -> Vec<Find<'v>> {
        let mut finds = Vec::new();
        self.visit(value, &mut Path::default(), Places::RecordsAndAnswers, &mut finds);
        finds
    }

    /// Adds the places of a strict value that lies at `path`, and says whether it holds a record.
    pub fn visit<'v>(&self, value: &'v [u8], path: &mut Path, places: Places, finds: &mut Vec<Find<'v>>) -> bool {
        let mut add = |side: Side, field: Field<'v>| self.add(field, (path, side), places, finds);
        let text = (value[0] == b'"').then(|| Cell::Json(value).field());
        let stored = text.as_ref().filter(|it| it.may_hold_objects()).and_then(Field::as_container);
        if let Some(chat) = Chat::of(stored.as_deref().unwrap_or(value)) {
            let [prompt, reply] = [chat.prompt(), chat.reply()].map(|it| it.to_static());
            return add(Side::Prompt, prompt) | (chat.has_reply() && add(Side::Reply, reply));
        } else if let Some(text) = text.or_else(|| chat::parts(path.name(), value)) {
            return add(Side::NoChat, text);
        }
        let is_script = || places == Places::All && may_be_one_record(value) && self.cues.is_answer(value);
        match value[0] {
            b'n' => return add(Side::NoChat, Field::NULL),
            b'[' if !has_children(value) => return places == Places::All && add(Side::NoChat, Field::NULL),
            b'[' if self.is_record(value, false) || is_script() => return add(Side::NoChat, Cell::Json(value).field()),
            _ => {}
        }
        let mut records = 0;
        for (key, child) in children(value).take(if path.0.len() < DEPTH_LIMIT { usize::MAX } else { 0 }) {
            path.0.push(if value[0] == b'[' { Step::Each } else { Step::Key(lines::decode(&key).into_owned()) });
            records += usize::from(self.visit(child, path, places, finds));
            path.0.pop();
            if records >= if value[0] == b'[' { SAMPLED } else { MAX_FINDS } {
                break;
            }
        }
        records > 0
    }

    fn add<'v>(
        &self,
        field: Field<'v>,
        (path, side): (&Path, Side),
        places: Places,
        finds: &mut Vec<Find<'v>>,
    ) -> bool {
        let known = finds.iter().position(|find| find.side == side && find.path == *path);
        let index = known.unwrap_or_else(|| {
            let path = path.clone();
            finds.push(Find { path, side, texts: Vec::new(), is_record: false, in_prose: None, has_tag: false });
            finds.len() - 1
        });
        let (find, Field { text, kind }) = (&mut finds[index], field);
        // Reading a record is slow, so one at each path is enough.
        if !find.shows_record() && kind != Kind::Null {
            find.is_record = self.cues.is_record(&text);
            find.in_prose = (kind == Kind::Text && !find.is_record).then(|| self.cues.flags_for_prose(&text)).flatten();
        }
        find.has_tag = find.has_tag || has_tag(&text);
        if kind != Kind::Null && find.texts.len() < if places == Places::All { 8 * SAMPLED } else { 1 } {
            find.texts.push(text);
        }
        let holds_record = kind != Kind::Null && self.holds_record(find);
        let is_answer = match kind {
            Kind::Null => !path.list().is_empty() && path.keys().any(names::is_any_answer),
            _ => find.has_tag || is_models(path) || path.keys().any(names::is_any_answer) || path.name() == "moves",
        };
        if known.is_none() && (index >= MAX_FINDS || !(holds_record || is_answer || places == Places::All)) {
            finds.pop();
        }
        holds_record
    }
}

#[test]
fn each_rule_accepts_and_refuses() {
    let path = |text: &str| Path::parse(text).unwrap();
    assert!(may_be_one_record(b"[2, 1]") && !may_be_one_record(b"[\"2 1\"]"));
    assert!(is_models(&path("completion.text")) && is_models(&path("raw_response")) && !is_models(&path("answer")));
}
