//! Recognising compression and encodings by a stream's first bytes.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::error::{Fault, InputError};

pub type Reader = Box<dyn Read + Send>;

/// How many bytes tell every layer apart.
pub const MAGIC_LEN: usize = 6;
pub const BOM: &[u8] = b"\xef\xbb\xbf";
const INPUT_BUFFER: usize = 128 << 10;

/// Something between the bytes and their text.
#[derive(Clone, Copy)]
pub enum Layer {
    Gzip,
    Zstd,
    Utf16(&'static Encoding),
}

pub fn outer_layer(head: &[u8]) -> Result<Option<Layer>, Fault> {
    Ok(Some(match head {
        [0x1f, 0x8b, ..] => Layer::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Layer::Zstd,
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(Fault::Unsupported("UTF-32")),
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Layer::Utf16(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Layer::Utf16(UTF_16BE),
        [b'P', b'K', 3, 4, ..] => return Err(Fault::Unsupported("a zip archive or an Excel workbook")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => return Err(Fault::Unsupported("an Excel workbook")),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return Err(Fault::Unsupported("an xz archive")),
        [b'B', b'Z', b'h', _, b'1', b'A', ..] => return Err(Fault::Unsupported("a bzip2 archive")),
        _ => return Ok(None),
    }))
}

/// Reads `head`, then `rest`, through a layer.
pub fn unwrap(layer: Layer, head: Vec<u8>, rest: Reader) -> Result<Reader, InputError> {
    let whole = BufReader::with_capacity(INPUT_BUFFER, Cursor::new(head).chain(rest));
    Ok(match layer {
        Layer::Gzip => Box::new(Decompressed { format: "gzip", inner: MultiGzDecoder::new(whole) }),
        Layer::Zstd => Box::new(Decompressed { format: "zstd", inner: zstd::Decoder::with_buffer(whole)? }),
        // The decoder loses the end of its last character if a read is too small to hold it.
        Layer::Utf16(encoding) => {
            Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(whole)))
        }
    })
}

/// Names the format in a decoder's errors.
struct Decompressed<R> {
    format: &'static str,
    inner: R,
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other(Fault::Compression { format: self.format, cause: error.to_string() }),
        })
    }
}
