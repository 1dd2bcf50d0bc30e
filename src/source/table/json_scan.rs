//! Finding where a JSON value ends, a piece at a time and without parsing it.

use crate::source::DEPTH_LIMIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The value ends before this byte.
    End(usize),
    /// This byte cannot continue the value.
    Broken(usize),
}

#[derive(Default)]
pub struct Scanner {
    depth: usize,
    /// A bit for each open bracket, innermost lowest, set for an object.
    objects: u64,
    /// The quote that will close the string in hand.
    quote: Option<u8>,
    is_escaped: bool,
    /// The last byte outside strings that was not white space.
    previous: u8,
    pub is_too_deep: bool,
}

impl Scanner {
    /// Scans on over `bytes`, which follow those of the last call.
    pub fn scan(&mut self, bytes: &[u8]) -> Option<Stop> {
        let mut at = 0;
        while at < bytes.len() {
            if let Some(quote) = self.quote {
                if std::mem::take(&mut self.is_escaped) && bytes[at] != b'\n' {
                    at += 1;
                    continue;
                }
                at += memchr::memchr3(quote, b'\\', b'\n', &bytes[at..])?;
                match bytes[at] {
                    b'\n' => return Some(Stop::Broken(at)),
                    b'\\' => self.is_escaped = true,
                    _ if self.depth == 0 => return Some(Stop::End(at + 1)),
                    _ => self.quote = None,
                }
            } else if let Some(stop) = self.outside_strings(bytes[at], at) {
                return Some(stop);
            }
            at += 1;
        }
        None
    }

    #[inline]
    fn outside_strings(&mut self, byte: u8, at: usize) -> Option<Stop> {
        let is_in_object = self.objects & 1 == 1;
        match byte {
            b',' | b']' | b'}' | b'\n' if self.depth == 0 => return Some(Stop::End(at)),
            b' ' | b'\t' | b'\r' | b'\n' => return None,
            b'"' | b'\'' => self.quote = Some(byte),
            b'[' | b'{' => {
                let expected: &[u8] = if is_in_object { b":" } else { b"\0[," };
                if !self.is_too_deep && !expected.contains(&self.previous) {
                    return Some(Stop::Broken(at));
                }
                self.objects = self.objects << 1 | u64::from(byte == b'{');
                self.depth += 1;
                self.is_too_deep |= self.depth > DEPTH_LIMIT;
            }
            b']' | b'}' => {
                if !self.is_too_deep && is_in_object != (byte == b'}') {
                    return Some(Stop::Broken(at));
                }
                self.objects >>= 1;
                self.depth -= 1;
                if self.depth == 0 {
                    return Some(Stop::End(at + 1));
                }
            }
            _ => {}
        }
        self.previous = byte;
        None
    }
}
