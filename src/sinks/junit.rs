//! `--junit`: a suite for each file, a case for each failure, and one case for a file's passes.

use std::collections::HashMap;

use super::console::Console;
use super::escape::for_markup;
use super::reports::{FileOutcome, Record};
use super::summary::{Summary, counted};
use super::{Counts, Failure, explain};

#[derive(Default)]
struct Suite {
    name: String,
    cases: String,
    tests: u64,
    failures: u64,
    errors: u64,
    names: Names,
}

/// Makes names unique by numbering the repeats.
#[derive(Default)]
struct Names(HashMap<String, u64>);

impl Names {
    fn unique(&mut self, name: &str) -> String {
        let mut unique = for_markup(name);
        while let Some(uses) = self.0.get_mut(&unique) {
            *uses += 1;
            unique = format!("{unique} ({uses})");
        }
        self.0.insert(unique.clone(), 1);
        unique
    }
}

impl Suite {
    fn case(&mut self, name: &str, attributes: &str, inside: &str) {
        let name = self.names.unique(name);
        self.tests += 1;
        self.cases +=
            &format!("    <testcase classname=\"{}\" name=\"{name}\"{attributes}>{inside}</testcase>\n", self.name);
    }

    fn failure(&mut self, failure: &Failure) {
        let subject = if failure.subject.is_empty() { String::new() } else { format!(": {}", failure.subject) };
        let text =
            explain::describe(&Console::default(), failure).lines().map(for_markup).collect::<Vec<_>>().join("\n");
        let inside = format!(
            "<failure type=\"{}\" message=\"{}\">{text}</failure>",
            failure.status.name,
            for_markup(&failure.message())
        );
        let place = format!(" file=\"{}\" line=\"{}\"", for_markup(&failure.file), failure.line);
        self.failures += 1;
        self.case(&format!("line {}{subject}", failure.line), &place, &inside);
    }

    fn error(&mut self, message: &str) {
        self.errors += 1;
        self.case("read whole", "", &format!("<error message=\"{}\"/>", for_markup(message)));
    }

    /// The cases for the records that have none of their own. Their names hold no count, so CI can follow them.
    fn rest(&mut self, counts: &Counts, listed: u64, noun: &str) {
        if counts.failed > listed {
            self.failures += 1;
            let message = format!("{} failed beyond those listed", counted(counts.failed - listed, noun));
            self.case("further failures", "", &format!("<failure message=\"{message}\"/>"));
        }
        if counts.passed() > 0 {
            self.case("passes", "", &format!("<system-out>{} passed</system-out>", counted(counts.passed(), noun)));
        }
    }
}

fn file_suite(name: String, file: &FileOutcome, failures: &[Failure], noun: &str) -> Suite {
    let mut suite = Suite { name, ..Suite::default() };
    failures.iter().for_each(|failure| suite.failure(failure));
    if let Some(error) = &file.error {
        suite.error(&error.to_string());
    }
    suite.rest(&file.counts, failures.len() as u64, noun);
    suite
}

pub fn render(record: &Record, summary: &Summary) -> String {
    let mut names = Names::default();
    let mut suites: Vec<Suite> = (record.files.iter())
        .map(|(file, failures)| {
            file_suite(names.unique(&file.name), file, &record.failures[failures.clone()], summary.noun)
        })
        .collect();
    if record.others.files > 0 {
        let mut suite = Suite { name: names.unique("further files"), ..Suite::default() };
        if record.others.errors > 0 {
            suite.error(&format!("{} could not be read whole", counted(record.others.errors, "further file")));
        }
        suite.rest(&record.others.counts, 0, summary.noun);
        suites.push(suite);
    }
    let totals = |suites: &[Suite]| {
        let sum = |count: fn(&Suite) -> u64| suites.iter().map(count).sum::<u64>();
        format!(
            "tests=\"{}\" failures=\"{}\" errors=\"{}\"",
            sum(|it| it.tests),
            sum(|it| it.failures),
            sum(|it| it.errors)
        )
    };
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!(
        "<testsuites name=\"{}\" {} time=\"{:.3}\">\n",
        record.command,
        totals(&suites),
        summary.elapsed.as_secs_f64()
    );
    for suite in &suites {
        xml += &format!(
            "  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n",
            suite.name,
            totals(std::slice::from_ref(suite)),
            suite.cases
        );
    }
    xml + "</testsuites>\n"
}
