//! Matched records that follow each other.

use std::ops::Range;
use std::sync::Arc;

use super::matcher::Pattern;
use super::place::Match;
use crate::simd::Simd;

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
    pub fn lines(&self, records: Range<usize>) -> impl Iterator<Item = u64> {
        self.rows(records).map(|marks| self.first_line + u64::from(marks[0]))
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
        gather.touches().then(|| self.rows(records).map(|marks| gather.area(text, marks)))
    }

    /// The same cells wherever they lie, grid after grid.
    pub fn pack<'p>(&self, grid: usize, text: &[u8], records: Range<usize>, packed: &'p mut Vec<u8>) -> &'p mut [u8] {
        let (gather, text) = (&self.pattern.grids[grid], &text[self.start..]);
        gather.pack(self.simd, self.rows(records).map(|marks| gather.area(text, marks)), packed)
    }
}
