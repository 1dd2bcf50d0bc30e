//! Ranges as flags give them, with both ends included.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

pub fn parse<T: FromStr + PartialOrd>(text: &str) -> Result<RangeInclusive<T>> {
    let ends = ["..=", "..", "-"].iter().find_map(|between| text.split_once(between));
    let numbers = ends.and_then(|(first, last)| Some((first.trim().parse().ok()?, last.trim().parse().ok()?)));
    let (first, last): (T, T) = numbers.context("expected two numbers, as A..B")?;
    ensure!(first <= last, "the first number is larger than the last");
    Ok(first..=last)
}

/// One number stands for both ends.
pub fn or_one<T: FromStr + PartialOrd + Copy>(text: &str) -> Result<RangeInclusive<T>> {
    text.trim().parse().map_or_else(|_| parse(text), |only: T| Ok(only..=only))
}
