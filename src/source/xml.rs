//! XML as a stream of elements and text, within the limits. Only the five predefined entities are expanded.

use std::io::{self, BufRead, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use super::{DEPTH_LIMIT, Fault, InputError, RECORD_LIMIT, Text, line_ends, lines};

pub enum Node {
    Open(Element),
    Text(String),
    Close(String),
}

pub struct Element {
    pub line: u64,
    /// In lower case, like the attributes' names.
    pub name: String,
    attributes: Vec<(String, String)>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Whether the text starts with a tag.
pub fn is_next(text: &mut Text) -> Result<bool, InputError> {
    let mut at = 0;
    while at < RECORD_LIMIT && text.byte_at(at)?.is_some_and(|byte| byte.is_ascii_whitespace()) {
        at += 1;
    }
    let opens_a_tag = |byte: u8| byte.is_ascii_alphabetic() || b"?!".contains(&byte);
    Ok(text.byte_at(at)? == Some(b'<') && text.byte_at(at + 1)?.is_some_and(opens_a_tag))
}

pub struct Xml {
    reader: quick_xml::Reader<Bounded>,
    buffer: Vec<u8>,
    depth: usize,
}

impl Xml {
    pub fn new(text: Text) -> Xml {
        let mut reader = quick_xml::Reader::from_reader(Bounded {
            line: text.line(),
            text,
            decoded: Cursor::default(),
            event_len: 0,
            error: None,
        });
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Xml { reader, buffer: Vec::new(), depth: 0 }
    }

    /// Whether another tag has arrived.
    pub fn is_ready(&self) -> bool {
        let Bounded { decoded, .. } = self.reader.get_ref();
        decoded.get_ref()[decoded.position() as usize..].contains(&b'>')
    }

    pub fn chunk_size(&self) -> usize {
        self.reader.get_ref().text.chunk_size()
    }

    pub fn next_node(&mut self) -> Result<Option<Node>, InputError> {
        loop {
            self.buffer.clear();
            self.reader.get_mut().event_len = 0;
            let line = self.reader.get_ref().line;
            let invalid = |error: &dyn std::error::Error| InputError::at(line, Fault::Xml(error.to_string()));
            let event = match self.reader.read_event_into(&mut self.buffer) {
                Ok(event) => event,
                Err(error) => return Err(self.reader.get_mut().error.take().unwrap_or_else(|| invalid(&error))),
            };
            return Ok(Some(match event {
                Event::Start(_) if self.depth == DEPTH_LIMIT => return Err(InputError::at(line, Fault::TooDeep)),
                Event::Start(tag) => {
                    self.depth += 1;
                    Node::Open(element(&tag, line).map_err(|error| invalid(&error))?)
                }
                Event::End(tag) => {
                    self.depth -= 1;
                    Node::Close(tag.local_name().as_ref().to_ascii_lowercase())
                }
                Event::Text(text) => Node::Text(text.to_string()),
                Event::CData(text) => Node::Text(text.to_string()),
                Event::GeneralRef(name) => Node::Text(unescaped(&format!("&{};", &*name))),
                Event::Eof if self.depth > 0 => return Err(InputError::at(line, Fault::CutShort("an XML element"))),
                Event::Eof => return Ok(None),
                _ => continue,
            }));
        }
    }
}

/// Text with an unknown entity stays as it is written.
fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), String::from)
}

fn element(tag: &BytesStart, line: u64) -> Result<Element, quick_xml::events::attributes::AttrError> {
    let attributes =
        tag.attributes().map(|it| it.map(|it| (it.key.as_ref().to_ascii_lowercase(), unescaped(&it.value))));
    Ok(Element {
        line,
        name: tag.local_name().as_ref().to_ascii_lowercase(),
        attributes: attributes.collect::<Result<_, _>>()?,
    })
}

/// Feeds the parser UTF-8, and stops it where one event would pass the limit.
struct Bounded {
    text: Text,
    decoded: Cursor<Vec<u8>>,
    line: u64,
    event_len: usize,
    error: Option<InputError>,
}

impl Bounded {
    fn decode_more(&mut self) -> Result<(), InputError> {
        // After an ASCII byte, no character is cut in two.
        let mut searched = 0;
        let len = loop {
            if let Some(last) = self.text.bytes()[searched..].iter().rposition(u8::is_ascii) {
                break searched + last + 1;
            }
            searched = self.text.bytes().len();
            if searched > RECORD_LIMIT || !self.text.fill()? {
                break searched;
            }
        };
        self.decoded = Cursor::new(lines::decode(&self.text.bytes()[..len]).into_owned().into_bytes());
        self.text.consume(len);
        Ok(())
    }
}

impl BufRead for Bounded {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.event_len > RECORD_LIMIT {
            self.error = Some(InputError::at(self.line, Fault::TooLong));
        } else if self.decoded.fill_buf()?.is_empty() {
            self.error = self.decode_more().err();
        }
        if self.error.is_some() { Err(io::ErrorKind::InvalidData.into()) } else { self.decoded.fill_buf() }
    }

    fn consume(&mut self, len: usize) {
        self.event_len += len;
        self.line += line_ends::count(&self.decoded.get_ref()[self.decoded.position() as usize..][..len]) as u64;
        self.decoded.consume(len);
    }
}

impl Read for Bounded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}
