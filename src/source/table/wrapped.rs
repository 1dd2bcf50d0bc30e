//! Finding the records that a JSON value wraps, or else flags that would read them.

use super::columns::ColumnFlags;
use super::path::{Path, Step};
use super::row::Cell;
use super::{json_text, names};
use crate::source::{Cues, DEPTH_LIMIT, Extract, Fault, Known, has_tag, lines};

/// A list's shape is taken from so many of its records.
const SAMPLED: usize = 8;
const MOST_FINDS: usize = 256;
const PROMPTS: [&str; 5] = ["puzzle", "question", "prompt", "problem", "gamestr"];

/// What the user has said that bears on it.
pub struct Survey<'a> {
    pub cues: &'a dyn Cues,
    pub record_column: Option<&'a str>,
    pub extract: Option<Extract>,
    /// The flags that name the record's column, the answer's, and a column that stands alone.
    pub flags: ColumnFlags,
}

/// A place that holds a record or an answer.
#[derive(PartialEq)]
struct Find {
    path: Path,
    is_record: bool,
    /// The further flags that read a record from its prose.
    in_prose: Option<&'static str>,
    has_tag: bool,
}

fn up_to_innermost_list(steps: &[Step]) -> &[Step] {
    &steps[..steps.iter().rposition(|step| *step == Step::Each).map_or(0, |last| last + 1)]
}

impl Find {
    fn name(&self) -> &str {
        self.path.keys().last().unwrap_or_default()
    }

    fn list(&self) -> &[Step] {
        up_to_innermost_list(&self.path.0)
    }

    fn column(&self) -> Path {
        self.column_in(self.list())
    }

    /// Its path from the records of a list. Of any other list, as of a chat's messages, it takes the last.
    fn column_in(&self, list: &[Step]) -> Path {
        let start = if list.starts_with(self.list()) { self.list().len() } else { list.len() };
        Path(
            self.path.0[start..]
                .iter()
                .map(|step| if *step == Step::Each { Step::Index(-1) } else { step.clone() })
                .collect(),
        )
    }

    /// How likely it is to be a model's answer.
    fn answer_rank(&self) -> usize {
        let name = self.name();
        let is_models = self.path.keys().any(|key| names::model_answer(key).is_some()) || name.contains("resp");
        [self.is_record || name == "moves", names::answer(name).is_some(), is_models, self.has_tag]
            .iter()
            .rposition(|&it| it)
            .map_or(0, |rank| rank + 1)
    }
}

impl Survey<'_> {
    /// The path of the records in a strict value, which is empty if the value is a record itself.
    pub fn records_in(&self, value: &[u8]) -> Result<Path, Fault> {
        if !value.starts_with(b"{") || self.has_own_record(value) {
            return Ok(Path::default());
        }
        let finds = self.finds(value);
        let records: Vec<&Find> = finds.iter().filter(|find| self.holds_record(find)).collect();
        let Some(list) = records.iter().map(|find| find.list()).find(|list| !list.is_empty()) else {
            return Ok(Path::default());
        };
        let is_prose =
            |find: &Find| find.has_tag || (find.in_prose.is_some() && !records.iter().any(|it| it.is_record));
        let needs_extract = self.extract.is_none() && finds.iter().any(|find| find.list() == list && is_prose(find));
        let is_one_list =
            records.iter().all(|find| find.list() == list) && list.iter().filter(|&it| *it == Step::Each).count() == 1;
        let has_plain_records = records.iter().any(|find| find.column().0.len() <= 1) || self.record_column.is_some();
        if is_one_list && has_plain_records && !needs_extract {
            return Ok(Path(list.to_vec()));
        }
        Err(Fault::Wrapped(self.advice(&finds).unwrap_or_default()))
    }

    /// Flags for a value whose record lies deeper than its own members.
    pub fn flags_for(&self, value: &[u8]) -> Option<String> {
        self.advice(&self.finds(value))
    }

    fn is_record_name(&self, name: &str) -> bool {
        self.cues.known(name) == Some(Known::Record)
            || self.record_column.is_some_and(|it| it.eq_ignore_ascii_case(name))
    }

    /// By its content or by its name.
    fn holds_record(&self, find: &Find) -> bool {
        find.is_record || find.in_prose.is_some() || self.is_record_name(find.name())
    }

    fn has_own_record(&self, object: &[u8]) -> bool {
        let root = self.record_column.and_then(|column| Path::parse(column).ok()).unwrap_or_default();
        json_text::children(object).any(|(key, value)| {
            let name = lines::decode(&key);
            let holds_records = || {
                json_text::children(value)
                    .take(SAMPLED)
                    .any(|(_, it)| it.starts_with(b"{") || self.cues.is_record(&Cell::Json(it).field().text))
            };
            match (self.record_column, value[0]) {
                (Some(column), _) => {
                    column == name || root.keys().next().is_some_and(|it| it.eq_ignore_ascii_case(&name))
                }
                (None, b'"') => {
                    self.is_record_name(&name)
                        || self.find(value).is_some_and(|it| {
                            it.is_record
                                || (it.in_prose.is_some() && self.extract.is_some() && !name.contains("system"))
                        })
                }
                (None, b'[') => !holds_records() && (self.is_record_name(&name) || self.find(value).is_some()),
                _ => false,
            }
        })
    }

    fn find(&self, value: &[u8]) -> Option<Find> {
        let is_text = value[0] == b'"';
        if !is_text
            && (value[0] != b'['
                || value.len() > 1 << 20
                || value.contains(&b'{')
                || json_text::children(value).nth(1).is_none())
        {
            return None;
        }
        let text = Cell::Json(value).field().text;
        let is_record = self.cues.is_record(&text);
        let in_prose = (is_text && !is_record).then(|| self.cues.flags_for_prose(&text)).flatten();
        (is_text || is_record).then(|| Find {
            path: Path::default(),
            is_record,
            in_prose,
            has_tag: is_text && has_tag(&text),
        })
    }

    fn finds(&self, value: &[u8]) -> Vec<Find> {
        let mut finds = Vec::new();
        self.visit(value, &mut Path::default(), &mut finds);
        finds
    }

    /// Says whether the value holds a record.
    fn visit(&self, value: &[u8], path: &mut Path, finds: &mut Vec<Find>) -> bool {
        if let Some(find) = self.find(value) {
            let find = Find { path: path.clone(), ..find };
            let holds_record = self.holds_record(&find);
            if (holds_record || find.answer_rank() > 0) && finds.len() < MOST_FINDS && !finds.contains(&find) {
                finds.push(find);
            }
            return holds_record;
        }
        let mut records = 0;
        for (key, child) in json_text::children(value).take(if path.0.len() < DEPTH_LIMIT { usize::MAX } else { 0 }) {
            path.0.push(if value[0] == b'[' { Step::Each } else { Step::Key(lines::decode(&key).into_owned()) });
            records += usize::from(self.visit(child, path, finds));
            path.0.pop();
            if records >= if value[0] == b'[' { SAMPLED } else { MOST_FINDS } {
                break;
            }
        }
        records > 0
    }

    fn advice(&self, finds: &[Find]) -> Option<String> {
        let is_prompt = |find: &Find| self.is_record_name(find.name()) || names::find(&PROMPTS, find.name()).is_some();
        let holding = || finds.iter().filter(|find| find.is_record || find.in_prose.is_some());
        let record = holding()
            .min_by_key(|find| (!is_prompt(find), find.answer_rank() > 1, !find.is_record, find.list().is_empty()))?;
        let answers =
            finds.iter().filter(|find| find.path != record.path && find.answer_rank() > usize::from(is_prompt(find)));
        let is_beside = |find: &Find| find.list().starts_with(record.list());
        let answer = answers
            .filter(|find| is_beside(find) || find.answer_rank() > 2)
            .rev()
            .max_by_key(|find| (find.answer_rank(), find.list().len()));
        let list = Path(match answer {
            Some(answer) if !is_beside(answer) => {
                let shared = record.list().iter().zip(answer.list()).take_while(|(a, b)| a == b).count();
                up_to_innermost_list(&record.list()[..shared]).to_vec()
            }
            _ => answer.unwrap_or(record).list().to_vec(),
        });
        let quoted = |path: &Path| format!("'{}'", path.to_string().replace('\'', r"'\''"));
        let mut flags = Vec::new();
        flags.extend((!list.0.is_empty()).then(|| format!("--records {}", quoted(&list))));
        if answer.is_some() || !record.column().0.is_empty() {
            flags.push(format!(
                "{} {}",
                if answer.is_some() { self.flags.record } else { self.flags.lone_record },
                quoted(&record.column_in(&list.0))
            ));
        }
        flags.extend(answer.map(|answer| format!("{} {}", self.flags.answer, quoted(&answer.column_in(&list.0)))));
        let is_tagged = answer.is_some_and(|answer| finds.iter().any(|find| find.path == answer.path && find.has_tag));
        if is_tagged || record.in_prose.or(answer.and_then(|answer| answer.in_prose)).is_some() {
            flags.extend(
                self.extract.is_none().then(|| format!("--extract {}", if is_tagged { "tag" } else { "last" })),
            );
        }
        flags.extend(record.in_prose.filter(|flags| !flags.is_empty()).map(|flags| flags.trim().to_owned()));
        let other = holding().map(Find::list).find(|other| {
            !other.is_empty()
                && !list.0.starts_with(other)
                && !other.starts_with(record.list())
                && answer.is_none_or(|it| it.list() != *other)
        });
        let other = other.map(|other| format!(" (more records lie under {})", Path(other.to_vec())));
        Some(flags.join(" ") + &other.unwrap_or_default())
    }
}
