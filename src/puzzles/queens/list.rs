//! Listing solutions in lexicographic order, on every worker.
//!
//! A unit is a prefix. Its worker renders each solution but for its index, which only the sink can know.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::ThreadPool;

use super::branches::{LISTED_PREFIXES, LISTED_ROWS, Lister};
use super::problem::{Prefix, Problem};
use super::symmetry;
use crate::run::pipeline::{self, Outlet, Sink};
use crate::simd::Simd;
use crate::sinks::row::{RowFormat, push_number};

pub enum Style {
    Rows {
        format: RowFormat,
        has_boards: bool,
    },
    /// One JSON array of boards on a line for each size.
    LeetCode,
}

impl Style {
    pub fn columns(has_boards: bool) -> Vec<&'static str> {
        ["n", "index", "columns"].into_iter().chain(has_boards.then_some("board")).collect()
    }

    pub fn header(&self) -> Vec<u8> {
        if let Style::Rows { format, .. } = self { format.header() } else { Vec::new() }
    }

    /// What comes before and after the solutions of one size.
    pub fn brackets(&self) -> [&'static [u8]; 2] {
        if let Style::LeetCode = self { [b"[", b"]\n"] } else { [b"", b""] }
    }

    /// The part of a solution's text that holds its index, from 1.
    pub fn write_start(&self, n: u32, index: u64, out: &mut Vec<u8>) {
        match self {
            Style::Rows { format, .. } => _ = format.row(out).number(n.into()).number(index),
            Style::LeetCode => out.extend((index > 1).then_some(b',')),
        }
    }

    pub fn write_rest<C: Copy + Into<u64>>(&self, columns: &[C], out: &mut Vec<u8>) {
        let Style::Rows { format, has_boards } = self else {
            out.extend(b"[\"");
            draw(columns, b"\",\"", out);
            return out.extend(b"\"]");
        };
        let row = format.row_from(2, out).word_with(|out| {
            for &column in columns {
                push_number(out, column.into() + 1);
                out.push(b' ');
            }
            out.pop();
        });
        if *has_boards { row.word_with(|out| draw(columns, b"/", out)) } else { row }.end();
    }
}

fn draw<C: Copy + Into<u64>>(columns: &[C], between: &[u8], out: &mut Vec<u8>) {
    for &column in columns {
        let start = out.len();
        out.resize(start + columns.len(), b'.');
        out[start + column.into() as usize] = b'Q';
        out.extend(between);
    }
    out.truncate(out.len() - between.len());
}

#[derive(Clone)]
pub struct Listing {
    pub simd: Simd,
    pub style: Arc<Style>,
    pub only_least: bool,
    pub limit: u64,
}

/// Takes the text of some solutions, how many they are, and roughly how much of the list has then been searched.
pub trait Destination: Send + 'static {
    fn take(&mut self, text: &[u8], solutions: u64, part_done: f64) -> ControlFlow<()>;
}

#[derive(Default)]
struct Part {
    text: Vec<u8>,
    ends: Vec<usize>,
    part_done: f64,
}

thread_local! {
    static LISTER: RefCell<Option<Lister>> = const { RefCell::new(None) };
}

impl Listing {
    pub fn run<D: Destination>(&self, pool: &ThreadPool, problem: &Problem, destination: D) -> D {
        let n = problem.n();
        // The least of a class starts in the left half.
        let problem = if self.only_least { problem.with_first_row((1 << n.div_ceil(2)) - 1) } else { problem.clone() };
        let unit_rows = (n as usize * 2 / 3).saturating_sub(7).max(3).min(n as usize - 1);
        let (units, listing) = (problem.prefixes(Prefix::default(), unit_rows), self.clone());
        let sink = Numbering { listing: self.clone(), n, listed: 0, text: Vec::new(), destination };
        pipeline::run(pool, units, move |unit, outlet| listing.search(&problem, unit, outlet), sink).destination
    }

    fn search(&self, problem: &Problem, unit: Prefix, outlet: Outlet<Part>) -> Part {
        let (n, first_columns) = (problem.allowed.len(), f64::from(32 - problem.allowed[0].leading_zeros()));
        let position =
            unit.queens[..unit.rows].iter().rev().fold(0.0, |rest, &column| f64::from(column) + rest / n as f64);
        let mut prefixes = problem.prefixes(unit, unit.rows.max(n.saturating_sub(LISTED_ROWS))).peekable();
        LISTER.with_borrow_mut(|lister| {
            let lister = lister.get_or_insert_with(|| Lister::new(self.simd));
            loop {
                let mut part = Part { part_done: position / first_columns, ..Part::default() };
                lister.list(problem, &prefixes.by_ref().take(LISTED_PREFIXES).collect::<Vec<_>>(), |columns| {
                    if !self.only_least || symmetry::is_least(columns) {
                        self.style.write_rest(columns, &mut part.text);
                        part.ends.push(part.text.len());
                    }
                });
                if prefixes.peek().is_none() {
                    return part;
                }
                if outlet(part).is_break() {
                    return Part::default();
                }
            }
        })
    }
}

struct Numbering<D> {
    listing: Listing,
    n: u32,
    listed: u64,
    text: Vec<u8>,
    destination: D,
}

impl<D: Destination> Sink for Numbering<D> {
    type Part = Part;

    fn weight(part: &Part) -> usize {
        size_of::<Part>() + part.text.capacity() + part.ends.capacity() * size_of::<usize>()
    }

    fn take(&mut self, part: Part) -> ControlFlow<()> {
        let (limit, before, mut start) = (self.listing.limit, self.listed, 0);
        self.text.clear();
        for (end, index) in part.ends.into_iter().zip(before + 1..=limit) {
            self.listing.style.write_start(self.n, index, &mut self.text);
            self.text.extend_from_slice(&part.text[start..end]);
            (start, self.listed) = (end, index);
        }
        self.destination.take(
            &self.text,
            self.listed - before,
            part.part_done.max(self.listed as f64 / limit as f64),
        )?;
        if self.listed == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
