//! Everything that leaves the program: rows, files, the terminal, and the reports on failures.

pub mod console;
mod escape;
mod explain;
mod failure;
mod github;
mod html;
pub mod interrupt;
mod junit;
pub mod output;
pub mod picture;
pub mod progress;
mod reports;
pub mod row;
mod status;
pub mod summary;

pub use failure::{Failure, FileError};
pub use reports::{FileOutcome, Reports};
pub use status::{Counts, Status};
