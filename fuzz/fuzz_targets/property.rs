//! What every reader's fuzz target checks: a bad record, put into any file that passes, makes it fail.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::written::{self, Written};

/// The last byte chooses the flags. Those below `b' '` change what passes, so they are only read.
/// From 0x80 on, the other bytes change a good file, since few that are made up would pass.
pub fn check(bytes: &[u8], records: &Written, passes: fn(&[u8], u8) -> bool) {
    let Some((&flags, text)) = bytes.split_last() else { return };
    let changed =
        (flags >= 0x80).then(|| change(records.good[usize::from(flags) % records.good.len()].as_bytes(), text));
    let text = changed.as_deref().unwrap_or(text);
    // Text cannot be put into an archive, into UTF-16 or into a file of scripts.
    if !passes(text, flags) || flags < b' ' || text.contains(&0) || str::from_utf8(text).is_err() {
        return;
    }
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let mut choice = || {
        hasher.write_u8(0);
        hasher.finish()
    };
    let places = written::line_starts(text);
    let (before, after) = text.split_at(places[choice() as usize % places.len()]);
    let record = &records.bad[choice() as usize % records.bad.len()];
    // Inside a quoted field, a record that is no whole row is that field's text.
    let is_quoted = before.contains(&b'"') && after.contains(&b'"') && !matches!(text, [b'[' | b'{' | b'<', ..]);
    if !written::hides_what_follows(before) && !is_quoted {
        let records = [record.clone(), written::damaged(record, choice())];
        // Without its line end, a record may become part of a first field that is free to hold anything.
        let is_in_table = after.iter().take_while(|&&byte| byte != b'\n').any(|byte| b",;\t".contains(byte));
        for record in
            records.into_iter().filter(|it| it.ends_with('\n') || !(is_in_table || written::is_short_word(it)))
        {
            let joined = [before, record.as_bytes(), after].concat();
            assert!(!passes(&joined, flags), "this passes: {:?}", String::from_utf8_lossy(&joined));
        }
    }
}

/// Two bytes say where the others go, and how much they replace.
fn change(good: &[u8], bytes: &[u8]) -> Vec<u8> {
    let [place, replaced, text @ ..] = bytes else { return good.to_vec() };
    let start = usize::from(*place) * good.len() / 255;
    [&good[..start], text, &good[good.len().min(start + usize::from(replaced % 8))..]].concat()
}
