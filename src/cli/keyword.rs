//! A flag whose value is one of an enum's words.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::text::keyword::Keyword;

pub fn parser<K: Keyword + Send + Sync + 'static>() -> impl TypedValueParser<Value = K> {
    PossibleValuesParser::new(K::words()).try_map(|word| K::of_word(&word).ok_or("it is no such word"))
}
