//! A column's pages, with every size that they state checked before the crate allocates for it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::deltas::states_no_more_than;
use super::guard::damage;

const PAGE_LIMIT: u64 = 256 << 20;
/// The most values in the lists of one slice, or in a dictionary.
const MOST_VALUES: usize = 1 << 23;

pub fn read_at(file: &File, start: u64, len: usize) -> Result<Bytes> {
    if len as u64 > PAGE_LIMIT || start.saturating_add(len as u64) > file.metadata()?.len() {
        return Err(damage("a part lies past its end, or is larger than the limit of 256 MiB"));
    }
    let mut bytes = vec![0; len];
    file.read_exact_at(&mut bytes, start)?;
    Ok(bytes.into())
}

/// Reads at offsets, so that the workers can share one open file.
#[derive(Clone)]
struct At {
    file: Arc<File>,
    offset: u64,
    /// The most bytes in a page, until the size in the header at `offset` has been checked.
    page_limit: Option<u64>,
}

/// A page's header starts with its type and its size, as Thrift writes two small fields.
fn stated_size(header: &[u8]) -> Option<u64> {
    let [0x15, 0..0x80, 0x15, size @ ..] = header else { return None };
    let len = size.iter().take(5).position(|&byte| byte < 0x80)? + 1;
    Some(size[..len].iter().rev().fold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f)) / 2)
}

impl Read for At {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read_at(buffer, self.offset)?;
        self.offset += len as u64;
        match self.page_limit.take() {
            Some(limit) if stated_size(&buffer[..len]).is_none_or(|size| size > limit) => {
                Err(io::Error::other("a page states a size beyond its column's, or beyond the limit of 256 MiB"))
            }
            _ => Ok(len),
        }
    }
}

impl Length for At {
    fn len(&self) -> u64 {
        self.file.metadata().map_or(0, |metadata| metadata.len())
    }
}

impl ChunkReader for At {
    type T = BufReader<At>;

    fn get_read(&self, offset: u64) -> Result<BufReader<At>> {
        Ok(BufReader::with_capacity(1024, At { offset, ..self.clone() }))
    }

    fn get_bytes(&self, start: u64, len: usize) -> Result<Bytes> {
        read_at(&self.file, start, len)
    }
}

pub struct Pages {
    inner: SerializedPageReader<At>,
    /// For a column of lists, the values in the pages that were read for this slice.
    listed: Option<Arc<AtomicUsize>>,
    /// How many kinds of level its pages have.
    levels: usize,
}

impl Pages {
    pub fn open(
        file: &Arc<File>,
        column: &ColumnChunkMetaData,
        rows: usize,
        listed: Arc<AtomicUsize>,
    ) -> Result<Pages> {
        let page_limit = Some(PAGE_LIMIT.min(column.uncompressed_size().unsigned_abs()));
        let inner =
            SerializedPageReader::new(Arc::new(At { file: file.clone(), offset: 0, page_limit }), column, rows, None)?;
        let [repeats, has_nulls] =
            [column.column_descr().max_rep_level(), column.column_descr().max_def_level()].map(|level| level > 0);
        Ok(Pages { inner, listed: repeats.then_some(listed), levels: usize::from(repeats) + usize::from(has_nulls) })
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(page) = self.inner.get_next_page()? else { return Ok(None) };
        let values = page.num_values() as usize;
        let held = match &self.listed {
            _ if page.is_dictionary_page() => {
                if values > page.buffer().len() * 8 {
                    usize::MAX
                } else {
                    values
                }
            }
            Some(listed) => listed.fetch_add(values, Relaxed) + values,
            None => 0,
        };
        if !page.is_dictionary_page() && !states_no_more_than(&page, self.levels, values.min(MOST_VALUES)) {
            return Err(damage("a page's lengths are more than its values"));
        }
        if held > MOST_VALUES {
            Err(damage("a dictionary or some lists hold over 8 million values"))
        } else {
            Ok(Some(page))
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.inner.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.inner.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
