//! Keeping users' text as text in each place that it goes.

use std::borrow::Cow;

/// Controls, and the characters that turn the direction of what follows.
fn is_command(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return Cow::Borrowed(text);
    }
    let shown = |it: char| if is_command(it) { it.escape_default().collect() } else { String::from(it) };
    Cow::Owned(text.chars().map(shown).collect())
}

/// One line that neither a terminal nor a CI runner takes as a command.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    let mut text = visible(text);
    while text.contains("::") || text.contains("##[") || text.contains("##vso[") {
        text = Cow::Owned(text.replace("::", ": :").replace("##[", "## [").replace("##vso[", "## vso["));
    }
    text
}

/// Text or an attribute's value in XML and HTML.
pub fn for_markup(text: &str) -> String {
    quick_xml::escape::escape(visible(text)).into_owned()
}

/// The message of a GitHub annotation.
pub fn for_annotation(text: &str) -> String {
    for_terminal(text).replace('%', "%25")
}

/// A property of a GitHub annotation.
pub fn for_annotation_property(text: &str) -> String {
    visible(text).replace('%', "%25").replace(':', "%3A").replace(',', "%2C").replace("##[", "## [")
}

/// Whether a spreadsheet would run the field as a formula.
pub fn is_formula(text: &str) -> bool {
    let is_number = || text.parse::<f64>().is_ok() && text.ends_with(|it: char| it.is_ascii_digit() || it == '.');
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number()
}
