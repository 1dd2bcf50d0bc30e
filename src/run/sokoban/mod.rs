//! `batch sokoban` as a checking job.

pub mod files;
mod holding;
pub mod insertion;
mod job;
mod judging;
mod pack;
pub mod pairing;
pub mod replayer;
pub mod review;
mod rollouts;
mod solving;
pub mod stored;
pub mod update;

pub use job::SokobanJob;
