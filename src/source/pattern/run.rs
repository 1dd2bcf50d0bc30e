//! Matched records that follow each other.

use std::ops::Range;
use std::sync::Arc;

use super::matcher::Pattern;
use super::place::Match;
use crate::simd::Simd;

/// The lines of some matches in a row.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    first: u64,
    marks: &'a [u32],
    width: usize,
}

impl Lines<'_> {
    #[inline(always)]
    pub fn get(self, index: usize) -> u64 {
        self.first + u64::from(self.marks[index * self.width])
    }
}

/// Each method's `text` is that in which the run was found.
pub struct Run<P> {
    pub pattern: Arc<Pattern<P>>,
    pub first_line: u64,
    pub len: usize,
    /// Its marks count from here.
    pub(in crate::source) start: usize,
    /// Those of each record, and then the next one's line and start. Those of a fixed pattern are the pattern's.
    pub(in crate::source) marks: Vec<u32>,
    pub(in crate::source) simd: Simd,
}

impl<P> Run<P> {
    #[inline(always)]
    fn marks(&self) -> &[u32] {
        if self.marks.is_empty() { &self.pattern.fixed_marks } else { &self.marks }
    }

    /// How many bytes and line ends it has.
    pub(in crate::source) fn extent(&self) -> (usize, usize) {
        let after = &self.marks()[self.len * self.pattern.width()..];
        (after[1] as usize, after[0] as usize)
    }

    #[inline(always)]
    pub fn get<'a>(&'a self, text: &'a [u8], index: usize) -> Match<'a> {
        let width = self.pattern.width();
        Match {
            text: &text[self.start..],
            first_line: self.first_line,
            marks: &self.marks()[index * width..][..width + 1],
        }
    }

    #[inline(always)]
    fn rows(&self, records: Range<usize>) -> impl ExactSizeIterator<Item = &[u32]> {
        let width = self.pattern.width();
        self.marks()[records.start * width..records.end * width].chunks_exact(width)
    }

    #[inline(always)]
    pub fn lines(&self, first_record: usize) -> Lines<'_> {
        let width = self.pattern.width();
        Lines { first: self.first_line, marks: &self.marks()[first_record * width..], width }
    }

    /// The cells of one grid in each of some records, if they touch.
    #[inline(always)]
    pub fn in_place<'a>(
        &self,
        grid: usize,
        text: &'a [u8],
        records: Range<usize>,
    ) -> Option<impl Iterator<Item = &'a [u8]>> {
        let (gather, text) = (&self.pattern.grids[grid], &text[self.start..]);
        gather.touches().then(|| self.rows(records).map(|marks| &text[gather.range(marks)]))
    }

    /// If all records are equally long too: the text from those cells in one of them on, and that length.
    #[inline(always)]
    pub fn strided<'a>(&self, grid: usize, text: &'a [u8], record: usize) -> Option<(&'a [u8], usize)> {
        let (gather, len) = (&self.pattern.grids[grid], self.pattern.fixed_len()?);
        gather.touches().then(|| (&text[self.start + record * len + gather.range(&[0; 2]).start..], len))
    }

    /// The same cells wherever they lie, grid after grid.
    pub fn pack<'p>(&self, grid: usize, text: &[u8], records: Range<usize>, packed: &'p mut Vec<u8>) -> &'p mut [u8] {
        let (gather, text) = (&self.pattern.grids[grid], &text[self.start..]);
        gather.pack(self.simd, self.rows(records).map(|marks| &text[gather.range(marks)]), packed)
    }
}
