//! Recognising compression and encodings by a stream's first bytes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use quick_xml::events::Event;

use super::error::InputError;
use crate::text::Fault;
use crate::text::lines::BOM;

pub type Reader = Box<dyn Read + Send>;

/// This many leading bytes are enough to recognise every layer.
const MAGIC_LEN: usize = 6;
const INPUT_BUFFER: usize = 128 << 10;

/// A compression or an encoding that must be undone to get the text.
#[derive(Clone, Copy)]
pub enum Layer {
    Gzip,
    Zstd,
    Encoded(&'static Encoding),
}

/// Whether `head` is enough to recognise a layer. A short line of text is, so that a pipe is not held up.
pub fn is_enough(head: &[u8]) -> bool {
    let is_in_declaration = head.starts_with(b"<?xml") && head.len() < 1024 && !head.contains(&b'>');
    let is_line = || head.is_ascii() && head.len() > 2 && head.ends_with(b"\n") && !head.contains(&0);
    !is_in_declaration && (head.len() >= MAGIC_LEN || is_line())
}

pub fn outer_layer(head: &[u8]) -> Result<Option<Layer>, Fault> {
    Ok(Some(match head {
        [0x1f, 0x8b, ..] => Layer::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Layer::Zstd,
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(Fault::Unsupported("UTF-32")),
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Layer::Encoded(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Layer::Encoded(UTF_16BE),
        [b'P', b'K', 3, 4, ..] => return Err(Fault::Unsupported("a zip archive or an Excel workbook")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => return Err(Fault::Unsupported("an Excel workbook")),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return Err(Fault::Unsupported("an xz archive")),
        [b'B', b'Z', b'h', _, b'1', b'A', ..] => return Err(Fault::Unsupported("a bzip2 archive")),
        _ => return Ok(declared_encoding(head).map(Layer::Encoded)),
    }))
}

/// How a file stores the characters of ASCII.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Bytes,
    Utf16 {
        is_big_endian: bool,
    },
    /// The file is compressed, or is not text.
    Packed,
}

impl Storage {
    pub fn of(head: &[u8]) -> Storage {
        match outer_layer(head) {
            Ok(Some(Layer::Encoded(it))) if it == UTF_16LE || it == UTF_16BE => {
                Storage::Utf16 { is_big_endian: it == UTF_16BE }
            }
            Ok(None | Some(Layer::Encoded(_))) => Storage::Bytes,
            Ok(Some(Layer::Gzip | Layer::Zstd)) | Err(_) => Storage::Packed,
        }
    }
}

/// The encoding that XML declares, unless that is UTF-8. A declaration that reads as ASCII is not in UTF-16.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let xml = Some(head.trim_ascii_start()).filter(|text| text.starts_with(b"<?xml"))?;
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(xml).read_event() else { return None };
    let encoding = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding();
    (encoding != UTF_8).then_some(encoding)
}

/// Reads `head`, then `rest`, through a layer.
pub fn unwrap(layer: Layer, head: Vec<u8>, rest: Reader) -> Result<Reader, InputError> {
    let whole = BufReader::with_capacity(INPUT_BUFFER, Cursor::new(head).chain(rest));
    Ok(match layer {
        Layer::Gzip => Box::new(Decompressed { format: "gzip", inner: Members(Some(GzDecoder::new(whole))) }),
        Layer::Zstd => {
            let mut inner = zstd::Decoder::with_buffer(whole)?;
            // `zstd --long=31` needs this window. Memory is used only as far as the stream fills the window.
            inner.window_log_max(31)?;
            Box::new(Decompressed { format: "zstd", inner })
        }
        // The decoder loses the end of its last character if a read is too small to hold it.
        Layer::Encoded(encoding) => {
            let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(whole);
            // The byte order mark keeps an XML declaration of the encoding from being applied again.
            Box::new(BOM.chain(BufReader::new(decoded)))
        }
    })
}

/// Reads every member of a gzip file, and skips the zeros with which tapes and some tools pad it.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let len @ 1.. = member.read(buffer)? {
                return Ok(len);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// A decoder whose errors name its format.
struct Decompressed<R> {
    format: &'static str,
    inner: R,
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| {
            let is_named = error.raw_os_error().is_some() || error.get_ref().is_some_and(|cause| cause.is::<Fault>());
            let fault = Fault::Compression(format!("the {} stream is damaged or cut short: {error}", self.format));
            if is_named { error } else { io::Error::other(fault) }
        })
    }
}
