//! `batch sokoban` as a checking job.

pub mod files;
mod job;
mod pack;
pub mod pairing;
pub mod replayer;

pub use job::SokobanJob;
