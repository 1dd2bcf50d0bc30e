//! `puzzle_batch._native`, the extension module under the Python package. It converts values, and knows no rule.

mod arrays;
mod grader;
mod input;
mod items;
mod keywords;
mod making;
mod queens;
mod rows;
mod workers;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

use crate::source::table::names;

/// Runs the command, which takes over the process's signals.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| crate::cli::run(arguments) as u8);
    _ = std::io::stdout().flush();
    code
}

/// Whether the command takes a column of this name for the right answers.
#[pyfunction]
fn names_reference(name: &str) -> bool {
    names::find(&names::REFERENCES, name).is_some()
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::grader::Grader;
    #[pymodule_export]
    use super::making::{disguise, generate, generate_levels};
    #[pymodule_export]
    use super::queens::{Solutions, count};
    #[pymodule_export]
    use super::{main, names_reference};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
