//! When a pattern is learnt, and when it applies.

use std::sync::Arc;

use super::ahead::Ahead;
use super::layout::{Entry, Layout};
use super::ledger::Ledger;
use super::pattern::{Draft, MAX_RUN, Pattern, Run};
use super::text::trace;
use crate::simd::Simd;

const MAX_SAMPLE: usize = 64 << 10;
/// The maximum number of entries in a sample, which is enough for a level, its title and its script.
const MAX_ENTRIES: usize = 3;
/// Another pattern is tried after this many entries without a long run. The interval grows while none pays off, and is
/// always odd, so that the tries do not all fall on the second entry of a record.
const FIRST_INTERVAL: u32 = 5;
const MAX_INTERVAL: u32 = 1023;
/// A run of this length repays the cost of learning its pattern.
const LONG_RUN: usize = 32;

pub type RunOf<L> = Run<<L as Layout>::Plan>;

pub(super) struct Learnt<L: Layout> {
    pub pattern: Arc<Pattern<L::Plan>>,
    /// The careful reader's state before the sample, which was also its state after it.
    pub state: L,
    /// The number of lines above the sample's first entry, and the number that were skipped as titles.
    lead: u64,
    skipped: u64,
}

#[derive(Clone)]
pub(super) struct Learner<L: Layout> {
    simd: Simd,
    pub learnt: Option<Arc<Learnt<L>>>,
    interval: u32,
    misses: u32,
    /// The longest run since the last try, which a new pattern must beat.
    longest: usize,
}

impl<L: Layout> Learner<L> {
    pub fn new(simd: Simd) -> Self {
        Learner { simd, learnt: None, interval: FIRST_INTERVAL, misses: 0, longest: 1 }
    }

    /// The length of each record that the pattern expects here, if all have the same.
    pub fn fixed_len(&self, layout: &L) -> Option<usize> {
        self.learnt.as_ref().filter(|it| it.state == *layout)?.pattern.fixed_len()
    }

    /// Tries another pattern, if the last has not paid off for a while. Call it before each piece of text.
    #[inline]
    pub fn learn_if_due(&mut self, layout: &L, ledger: &Ledger, rest: Ahead, marks: &mut Vec<u32>) {
        self.misses += 1;
        if self.misses >= self.interval {
            self.misses = 0;
            self.interval = MAX_INTERVAL.min(2 * self.interval + 1);
            let (text, longest) = (rest.rest(), std::mem::replace(&mut self.longest, 1));
            let is_better = |it: &Learnt<L>| it.pattern.scan(self.simd, text, usize::MAX, LONG_RUN, marks) > longest;
            self.learnt = learn(layout, ledger, rest).filter(is_better).map(Arc::new).or(self.learnt.take());
        }
    }

    /// Passes the records that match here and start before `until`. `marks` is scratch space.
    #[inline]
    pub fn take_run(
        &mut self,
        layout: &L,
        ledger: &mut Ledger,
        rest: &mut Ahead,
        until: usize,
        marks: &mut Vec<u32>,
    ) -> Option<RunOf<L>> {
        // The fast path applies wherever the careful reader is in the state that it had at the sample.
        let Learnt { pattern, lead, skipped, .. } = &**self.learnt.as_ref().filter(|it| it.state == *layout)?;
        let len @ 1.. = pattern.scan(self.simd, rest.rest(), until - rest.at, MAX_RUN, marks) else { return None };
        let marks = marks.get(..len * pattern.width() + 2).unwrap_or_default().to_vec();
        let (pattern, simd) = (pattern.clone(), self.simd);
        let run = Run { pattern, first_line: rest.line + lead, start: rest.at, marks, len, simd };
        rest.pass_lines(run.extent().0, run.extent().1);
        ledger.skipped.lines += skipped * len as u64;
        trace("matched", len);
        self.longest = self.longest.max(len);
        if len >= LONG_RUN {
            (self.misses, self.interval, self.longest) = (0, FIRST_INTERVAL, 1);
        }
        Some(run)
    }
}

/// Reads ahead on copies of the reader until the layout is in `state` again. The text up to there is the sample.
#[cold]
fn learn<L: Layout>(state: &L, ledger: &Ledger, start: Ahead) -> Option<Learnt<L>> {
    let (mut layout, mut ledger) = (state.clone(), ledger.clone());
    let skipped_before = ledger.skipped.lines;
    let mut rest = Ahead::new(&start.rest()[..start.rest().len().min(MAX_SAMPLE)], start.line, false);
    let mut entries: Vec<Entry<L::Record>> = Vec::new();
    while entries.is_empty() || layout != *state {
        let entry = ledger.next(&mut layout, &mut rest).ok()??;
        entries.push(Some(entry).filter(|it| it.record.is_ok() && entries.len() < MAX_ENTRIES)?);
    }
    let mut draft = Draft::new(&start.rest()[..rest.at]);
    let plan = layout.learn(&mut draft, &entries)?;
    let (lead, skipped) = (entries[0].line - start.line, ledger.skipped.lines - skipped_before);
    Some(Learnt { pattern: Arc::new(draft.finish(plan)), state: layout, lead, skipped })
}
