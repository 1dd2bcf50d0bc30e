//! The N-Queens jobs: checking, counting, listing and merging.

pub mod check;
pub mod checkpoint;
pub mod count;
pub mod ledger;
pub mod list;
pub mod merge;
pub mod shards;
mod work;
