//! When a pattern is learnt, and when it applies.

use std::sync::Arc;

use super::ahead::Ahead;
use super::layout::{Entry, Layout};
use super::ledger::Ledger;
use super::pattern::{Draft, MAX_RUN, Pattern, Run};
use super::text::trace;
use crate::simd::Simd;

const MAX_SAMPLE: usize = 64 << 10;
/// A level, its title and its script.
const MAX_ENTRIES: usize = 3;
/// Another pattern is tried after so many entries without a long run. It grows while none pays, and is always odd, so
/// that the tries do not all fall on the second entry of a record.
const FIRST_PATIENCE: u32 = 5;
const MAX_PATIENCE: u32 = 1023;
/// A run of this length has paid for its pattern.
const LONG_RUN: usize = 32;

pub type RunOf<L> = Run<<L as Layout>::Plan>;

pub(super) struct Lesson<L: Layout> {
    pub pattern: Arc<Pattern<L::Plan>>,
    /// The careful reader's state before the sample, which was also its state after it.
    pub state: L,
    /// The lines above the sample's first entry, and those that were skipped as titles.
    lead: u64,
    skipped: u64,
}

#[derive(Clone)]
pub(super) struct Learner<L: Layout> {
    simd: Simd,
    pub lesson: Option<Arc<Lesson<L>>>,
    patience: u32,
    misses: u32,
    /// The longest run since the last try, which a new pattern must beat.
    longest: usize,
}

impl<L: Layout> Learner<L> {
    pub fn new(simd: Simd) -> Self {
        Learner { simd, lesson: None, patience: FIRST_PATIENCE, misses: 0, longest: 1 }
    }

    /// Passes the records that match here and start before `until`. `marks` is only room to work in.
    #[inline]
    pub fn take_run(
        &mut self,
        layout: &L,
        ledger: &mut Ledger,
        rest: &mut Ahead,
        until: usize,
        marks: &mut Vec<u32>,
    ) -> Option<RunOf<L>> {
        self.misses += 1;
        if self.misses >= self.patience {
            self.misses = 0;
            self.patience = MAX_PATIENCE.min(2 * self.patience + 1);
            let (text, longest) = (rest.rest(), std::mem::replace(&mut self.longest, 1));
            let pays = |it: &Lesson<L>| it.pattern.scan(self.simd, text, usize::MAX, LONG_RUN, marks) > longest;
            self.lesson = learn(layout, ledger, *rest).filter(pays).map(Arc::new).or(self.lesson.take());
        }
        // The fast path applies wherever the careful reader is in the state that it had at the sample.
        let Lesson { pattern, lead, skipped, .. } = &**self.lesson.as_ref().filter(|it| it.state == *layout)?;
        let len @ 1.. = pattern.scan(self.simd, rest.rest(), until - rest.at, MAX_RUN, marks) else { return None };
        let marks = marks.get(..len * pattern.width() + 2).unwrap_or_default().to_vec();
        let (pattern, simd) = (pattern.clone(), self.simd);
        let run = Run { pattern, first_line: rest.line + lead, start: rest.at, marks, len, simd };
        rest.pass_lines(run.extent().0, run.extent().1);
        ledger.skipped.lines += skipped * len as u64;
        trace("matched", len);
        self.longest = self.longest.max(len);
        if len >= LONG_RUN {
            (self.misses, self.patience, self.longest) = (0, FIRST_PATIENCE, 1);
        }
        Some(run)
    }
}

/// Reads on, with copies, until the layout is in its present state again. That text is the sample.
#[cold]
fn learn<L: Layout>(state: &L, ledger: &Ledger, start: Ahead) -> Option<Lesson<L>> {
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
    Some(Lesson { pattern: Arc::new(draft.finish(plan)), state: layout, lead, skipped })
}
