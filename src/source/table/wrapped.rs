//! Finding the records that a JSON value wraps, or else flags that would read them.

use std::sync::Arc;

use super::json_text::children;
use super::names;
use super::path::{Path, Step};
use super::row::Cell;
use super::wanted::Wanted;
use crate::source::{Cues, DEPTH_LIMIT, Fault, Known, has_tag, lines};

/// A list's shape is taken from so many of its records.
pub const SAMPLED: usize = 8;
/// As many as the fields of a row of CSV.
pub const MAX_MEMBERS: usize = 1 << 18;
const MAX_FINDS: usize = 256;

pub type Member<'a> = (Arc<str>, &'a [u8]);

/// The members of a strict object, up to one more than the limit. Any other value has none.
pub fn members(value: &[u8]) -> Vec<Member<'_>> {
    let members = children(value).take(if value.starts_with(b"{") { MAX_MEMBERS + 1 } else { 0 });
    members.map(|(key, value)| (lines::decode(&key).into(), value)).collect()
}

/// A record that is written as a list is small, and has several elements and no object: `[2, 1]`, but not `["2 1"]`.
fn may_be_one_record(list: &[u8]) -> bool {
    list[0] == b'[' && list.len() <= 1 << 20 && !list.contains(&b'{') && children(list).nth(1).is_some()
}

/// A record in the prose of `system_prompt` is an example, and one in `prompt` is not.
fn holds_examples(name: &str) -> bool {
    name.contains("system")
}

/// The puzzle is expected under a name such as `question`, and not under one such as `notes`.
fn is_prompt_name(name: &str) -> bool {
    names::find(&["puzzle", "question", "prompt", "problem", "gamestr"], name).is_some()
}

/// A model wrote what lies under a path such as `completion.text` or `raw_response`, and not under `answer`.
fn is_models(path: &Path) -> bool {
    path.keys().any(|key| names::model_answer(key).is_some()) || path.name().contains("resp")
}

/// Records are read unasked if one list leads to them: `run.items[].puzzle`, but not `runs[].items[].puzzle`.
fn is_in_one_list(path: &Path) -> bool {
    path.0.iter().filter(|step| **step == Step::Each).count() == 1
}

/// A record is found unasked if it is an element or its field: `items[].puzzle`, but not `items[].doc.puzzle`.
fn is_shallow(path: &Path) -> bool {
    path.0.len() <= path.list().len() + 1
}

/// No row has what lies in another list than its own: `answers[]` beside `items[]`, but not `items[].answers[]`.
fn is_out_of_reach(path: &Path, list: &[Step]) -> bool {
    !path.list().starts_with(list) && !list.starts_with(path.list())
}

/// What marks a field as a model's answer, from the weakest sign to the strongest.
#[derive(PartialEq, PartialOrd, Eq, Ord)]
enum Sign {
    None,
    Content,
    AnswerName,
    ModelsName,
    Tag,
}

/// A place that holds a record or an answer.
struct Find {
    path: Path,
    is_null: bool,
    is_record: bool,
    /// The further flags that read a record from its prose.
    in_prose: Option<&'static str>,
    has_tag: bool,
}

impl Find {
    fn shows_record(&self) -> bool {
        self.is_record || self.in_prose.is_some()
    }

    fn sign(&self) -> Sign {
        match self.path.name() {
            _ if self.is_null => Sign::None,
            _ if self.has_tag => Sign::Tag,
            _ if is_models(&self.path) => Sign::ModelsName,
            name if names::answer(name).is_some() => Sign::AnswerName,
            name if self.is_record || name == "moves" => Sign::Content,
            _ => Sign::None,
        }
    }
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
    /// The path of the records in a strict value with these members, which is empty if the value is a record itself.
    pub fn path_in(&self, value: &[u8], members: &[Member]) -> Result<Path, Fault> {
        if members.is_empty() || members.iter().any(|member| self.is_own_record(member)) {
            return Ok(Path::default());
        } else if self.are_keyed_records(members) {
            return Ok(Path(vec![Step::Each]));
        }
        let finds = self.finds(value);
        let records: Vec<&Find> = finds.iter().filter(|find| self.holds_record(find)).collect();
        let Some(list) = records.iter().map(|find| find.path.list()).find(|list| !list.is_empty()) else {
            return Ok(Path::default());
        };
        let is_prose = |it: &Find| it.has_tag || (it.in_prose.is_some() && !records.iter().any(|it| it.is_record));
        let is_plain = records.iter().all(|it| it.path.list() == list && is_in_one_list(&it.path))
            && (self.wanted.record_column().is_some() || records.iter().any(|it| is_shallow(&it.path)))
            && (self.wanted.extract.is_some() || !finds.iter().any(|it| it.path.list() == list && is_prose(it)));
        match finds.iter().find(|it| it.path.keys().any(names::is_any_answer) && is_out_of_reach(&it.path, list)) {
            _ if !is_plain => Err(Fault::Wrapped(self.advice(&finds).unwrap_or("--records".to_owned()))),
            Some(Find { path, .. }) if self.wanted.given[1].is_none() => {
                Err(Fault::UnreadAnswers(format!("{path}, apart from the records; choose with --records")))
            }
            _ => Ok(Path(list.to_vec())),
        }
    }

    /// Flags for a value whose record lies deeper than its own members.
    pub fn flags_for(&self, value: &[u8]) -> Option<String> {
        self.advice(&self.finds(value))
    }

    pub fn finds_anything(&self, value: &[u8]) -> bool {
        !self.finds(value).is_empty()
    }

    pub fn is_record_name(&self, name: &str) -> bool {
        self.cues.known(name) == Some(Known::Record)
            || self.wanted.record_column().is_some_and(|it| it.eq_ignore_ascii_case(name))
    }

    /// Whether the puzzle or a flag knows a name as a column's.
    pub fn has_meaning(&self, name: &str) -> bool {
        self.cues.known(name).is_some() || names::is_any_answer(name) || self.wanted.names(name)
    }

    pub fn is_record(&self, value: &[u8], reads_prose: bool) -> bool {
        let text = (value[0] == b'"' || may_be_one_record(value)).then(|| Cell::Json(value).field().text);
        let is_in_prose = |text: &[u8]| reads_prose && value[0] == b'"' && self.cues.flags_for_prose(text).is_some();
        text.is_some_and(|text| self.cues.is_record(&text) || is_in_prose(&text))
    }

    /// An object is a record if a member is one, by name or by content: `"puzzle": [1, 2]`, but not `"puzzle": [GRID]`.
    pub fn is_own_record(&self, (name, value): &Member) -> bool {
        let is_record = |(_, it): (_, &[u8])| it[0] == b'{' || self.cues.is_record(&Cell::Json(it).field().text);
        let reads_prose = self.wanted.extract.is_some() && !holds_examples(name);
        match (self.wanted.record_column(), value[0]) {
            (Some(column), _) => *column == **name || Path::starts_at(column, name),
            (None, b'[') if children(value).take(SAMPLED).any(is_record) => false,
            (None, b'[' | b'"') => self.is_record_name(name) || self.is_record(value, reads_prose),
            _ => false,
        }
    }

    /// Objects that are alike are records under their names: `{"a": {"grid": GRID}}`, but not under `input`.
    fn are_keyed_records(&self, all: &[Member]) -> bool {
        let first_key = |object| children(object).next().map(|(key, _)| key);
        let is_missing = |(name, value): &Member| *value == b"null" && self.is_record_name(name);
        let is_record = |object: &[u8]| members(object).iter().any(|it| self.is_own_record(it) || is_missing(it));
        let sample = || all.iter().take(SAMPLED).map(|member| member.1);
        let are_alike = |record| sample().all(|it| first_key(it) == first_key(record) || is_record(it));
        sample().all(|it| it[0] == b'{')
            && !all.iter().any(|(name, _)| self.has_meaning(name))
            && sample().find(|it| is_record(it)).is_some_and(are_alike)
    }

    /// By its content or by its name.
    fn holds_record(&self, find: &Find) -> bool {
        find.shows_record() || self.is_record_name(find.path.name())
    }

    fn finds(&self, value: &[u8]) -> Vec<Find> {
        let mut finds = Vec::new();
        self.visit(value, &mut Path::default(), &mut finds);
        finds
    }

    /// Says whether the value holds a record.
    fn visit(&self, value: &[u8], path: &mut Path, finds: &mut Vec<Find>) -> bool {
        let known = finds.iter().position(|find| find.path == *path);
        let is_text = value[0] == b'"';
        // Reading a record is slow, so one at each path is enough.
        if let Some(find) = known.map(|it| &mut finds[it]).filter(|it| it.shows_record() && (is_text || it.is_record)) {
            find.has_tag = find.has_tag || has_tag(value);
            return true;
        }
        let is_record = self.is_record(value, false);
        let is_null = value == b"null";
        let is_in_answers = !path.list().is_empty() && path.keys().any(names::is_any_answer);
        if is_text || is_record || (is_null && is_in_answers && known.is_none()) {
            let text = Cell::Json(value).field().text;
            let in_prose = (is_text && !is_record).then(|| self.cues.flags_for_prose(&text)).flatten();
            let has_tag = has_tag(&text) || known.is_some_and(|it| finds[it].has_tag);
            let find = Find { path: path.clone(), is_null, is_record, in_prose, has_tag };
            let holds_record = self.holds_record(&find);
            match known {
                Some(known) => finds[known] = find,
                None if finds.len() < MAX_FINDS && (holds_record || is_in_answers || find.sign() > Sign::None) => {
                    finds.push(find)
                }
                None => {}
            }
            return holds_record;
        }
        let mut records = 0;
        for (key, child) in children(value).take(if path.0.len() < DEPTH_LIMIT { usize::MAX } else { 0 }) {
            path.0.push(if value[0] == b'[' { Step::Each } else { Step::Key(lines::decode(&key).into_owned()) });
            records += usize::from(self.visit(child, path, finds));
            path.0.pop();
            if records >= if value[0] == b'[' { SAMPLED } else { MAX_FINDS } {
                break;
            }
        }
        records > 0
    }

    fn advice(&self, finds: &[Find]) -> Option<String> {
        let is_prompt = |it: &Find| self.is_record_name(it.path.name()) || is_prompt_name(it.path.name());
        let holding = || finds.iter().filter(|find| find.shows_record());
        let record = holding()
            .min_by_key(|it| (!is_prompt(it), it.sign() > Sign::Content, !it.is_record, it.path.list().is_empty()))?;
        let is_beside = |it: &Find| it.path.list().starts_with(record.path.list());
        let weakest = |it: &Find| match (is_beside(it), is_prompt(it)) {
            (false, _) => Sign::ModelsName,
            (true, true) => Sign::AnswerName,
            (true, false) => Sign::Content,
        };
        let answers = finds.iter().filter(|it| it.path != record.path && it.sign() >= weakest(it));
        let answer = answers.rev().max_by_key(|it| (it.sign(), it.path.list().len()));
        let list = match answer {
            Some(answer) if !is_beside(answer) => record.path.shared_with(&answer.path).list().to_vec(),
            _ => answer.unwrap_or(record).path.list().to_vec(),
        };
        let flag = |name: &str, path: Path| format!("{name} '{}'", path.to_string().replace('\'', r"'\''"));
        let names = self.wanted.flags;
        let record_flag = if answer.is_some() { names.record } else { names.lone_record };
        let has_column = answer.is_some() || record.path.list().len() < record.path.0.len();
        let is_tagged = answer.is_some_and(|answer| answer.has_tag);
        let is_prose = is_tagged || record.in_prose.or(answer.and_then(|answer| answer.in_prose)).is_some();
        let other = holding().map(|it| it.path.list()).find(|other| {
            !list.starts_with(other)
                && !other.starts_with(record.path.list())
                && answer.is_none_or(|it| it.path.list() != *other)
        });
        let flags = [
            (!list.is_empty()).then(|| flag("--records", Path(list.clone()))),
            has_column.then(|| flag(record_flag, record.path.column_in(&list))),
            answer.map(|answer| flag(names.answer, answer.path.column_in(&list))),
            (is_prose && self.wanted.extract.is_none())
                .then(|| format!("--extract {}", if is_tagged { "tag" } else { "last" })),
            record.in_prose.filter(|flags| !flags.is_empty()).map(|flags| flags.trim().to_owned()),
            other.map(|other| format!("(more records lie under {})", Path(other.to_vec()))),
        ];
        Some(flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_accepts_one_example_and_refuses_another() {
        let path = |text: &str| Path::parse(text).unwrap();
        assert!(may_be_one_record(b"[2, 1]") && !may_be_one_record(b"[\"2 1\"]"));
        assert!(holds_examples("system_prompt") && !holds_examples("prompt"));
        assert!(is_prompt_name("question") && !is_prompt_name("notes"));
        assert!(is_models(&path("completion.text")) && is_models(&path("raw_response")) && !is_models(&path("answer")));
        assert!(is_in_one_list(&path("run.items[].puzzle")) && !is_in_one_list(&path("runs[].items[].puzzle")));
        assert!(is_shallow(&path("items[].puzzle")) && !is_shallow(&path("items[].doc.puzzle")));
        assert!(is_out_of_reach(&path("b[]"), &path("a[]").0) && !is_out_of_reach(&path("a[].b[]"), &path("a[]").0));
    }
}
