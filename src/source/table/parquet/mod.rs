//! Parquet, through the `parquet` crate's column readers. Nested columns become JSON.

mod batch;
mod deltas;
mod file;
mod guard;
mod leaf;
mod pages;
mod shape;
mod thrift;

pub use batch::Batch;
pub use file::{Parquet, Slice};
pub use guard::is_panic_caught;
