//! Making Sudoku puzzles, and disguising them.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::grader::sizes;
use super::input::{self, Columns, Pace};
use super::keywords::{Keywords, bad_value, in_keywords, integer, real};
use super::rows::{Rows, Table};
use super::workers::Workers;
use crate::api::sudoku::{Generator, Puzzles, Shape};
use crate::layouts::sudoku::items::ItemReader;
use crate::puzzles::sudoku::judge::BATCH;
use crate::run::items::write_disguises;
use crate::sinks::describe::sudoku::gave_up_generating;
use crate::sinks::fields::{Fields, Value};
use crate::sinks::rows::puzzles::PuzzleRows;
use crate::source::table::items::Batch;

/// So many puzzles are made between two turns with the GIL.
const PART_LEN: usize = 1 << 14;

fn seed(keywords: &Keywords) -> PyResult<u64> {
    Ok(keywords.integer("seed", 0..=u64::MAX)?.unwrap_or_else(Generator::random_seed))
}

fn generator(keywords: Keywords) -> PyResult<Generator> {
    let sizes = sizes(&keywords)?;
    if sizes.is_mixed {
        return Err(bad_value("size", "only puzzles of one size are made"));
    }
    let generator = Generator {
        seed: seed(&keywords)?,
        shape: sizes.six.or(sizes.shape).unwrap_or(Shape::NINE),
        clues: keywords.range("clues", |end| Ok(integer("clues", end, 0..=u32::MAX.into())? as usize))?,
        symmetry: keywords.word("symmetry")?,
        rates: keywords.flag("rate")?,
        rating: keywords.range("rating", |end| real("rating", end))?,
        max_steps: keywords.integer("max_steps", 1..=u64::MAX)?,
    };
    keywords.finish().map(|()| generator)
}

#[pyfunction]
#[pyo3(signature = (n, jobs, /, **keywords))]
pub fn generate<'py>(
    n: &Bound<'py, PyAny>,
    jobs: Option<Bound<PyAny>>,
    keywords: Option<Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, count, mut workers) = (n.py(), integer("n", n, 0..=u64::MAX)?, Workers::new(jobs.as_ref())?);
    let (mut puzzles, mut made) = (Puzzles::new(generator(Keywords(keywords))?.order()?, count), 0);
    let mut table =
        Table::new(py, PuzzleRows::columns(puzzles.order.rates).into_iter().map(|column| column.name), None);
    while made < count {
        if puzzles.has_ended() {
            return Err(in_keywords(&format!(
                "made {made} of {count} puzzles, and {}",
                gave_up_generating(&puzzles.order, &puzzles.sieve)
            )));
        }
        let rows;
        (puzzles, made, rows) = workers.run(py, usize::MAX, move || {
            let mut rows = Rows::default();
            for (index, puzzle) in (made + 1..=count).take(PART_LEN).zip(std::iter::from_fn(|| puzzles.next_made())) {
                rows.add(Value::Number(index));
                PuzzleRows::with_values(&puzzle, |values| values.iter().for_each(|&value| rows.add(value)));
                made = index;
            }
            (puzzles, made, rows)
        })?;
        table.add(&rows)?;
    }
    table.finish()
}

/// With `cells`, each grid is that many bytes.
#[pyfunction]
#[pyo3(signature = (columns, jobs, cells, /, **keywords))]
pub fn disguise<'py>(
    py: Python<'py>,
    columns: Columns<'py>,
    jobs: Option<Bound<PyAny>>,
    cells: Option<usize>,
    keywords: Option<Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let keywords = Keywords(keywords);
    let (reader, seed) = (Arc::new(ItemReader::new(sizes(&keywords)?, None)), seed(&keywords)?);
    keywords.finish()?;
    let given = columns.iter().filter(|(_, column)| column.is_some()).count();
    let mut table = Table::new(py, ["puzzle", "solution"].map(String::from).into_iter().take(given), cells);
    let work = move |batch: &Batch, first| {
        let mut rows = Rows::default();
        write_disguises(&reader, batch, seed, first, &mut rows);
        rows
    };
    let (workers, pace) = (&mut Workers::new(jobs.as_ref())?, &Pace { batch_len: &|_| BATCH, searches: false });
    input::each_unit(py, &columns, workers, pace, work, |rows| table.add(&rows))?;
    table.finish()
}
