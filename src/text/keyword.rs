//! Options that are one of a few words. The enum declares the words, for the flag and the Python keyword alike.

use strum::VariantArray;

pub trait Keyword: Copy + VariantArray + Into<&'static str> {
    fn words() -> impl Iterator<Item = &'static str> {
        Self::VARIANTS.iter().map(|&variant| variant.into())
    }

    fn of_word(word: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|&variant| variant.into() == word)
    }
}

impl<T: Copy + VariantArray + Into<&'static str>> Keyword for T {}
