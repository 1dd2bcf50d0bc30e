//! From puzzles and their answers to verdicts, many at a time so that the kernels' lanes are full.

use super::cell::{self, Grid9};
use super::check::{GROUP, check};
use super::grid::Grid;
use super::rules;
use super::solve::{Count, DEFAULT_GUESSES, Limits, solve_all};
use super::verdict::{Judgement, Verdict};
use crate::simd::Simd;

/// How many attempts to judge together. The solver's lanes stay full for all but the last few.
pub const BATCH: usize = 1024;

/// A puzzle and perhaps an answer, either of which may have been unreadable.
pub struct Attempt<'a, Flaw> {
    pub puzzle: Result<Grid<'a>, Flaw>,
    pub answer: Option<Result<Grid<'a>, Flaw>>,
}

/// For the puzzle and the answer, the number of clues if it is known to break no rule.
#[derive(Clone, Copy)]
pub struct SoundClues {
    pub puzzle: Option<usize>,
    pub answer: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Judge {
    pub simd: Simd,
    /// A grid with blanks and no answer fails.
    pub needs_complete: bool,
    pub solve: Option<Limits>,
    /// Answers get partial credit.
    pub measures: bool,
}

impl Judge {
    /// Gives `take` the index and the judgement of each attempt, in order.
    #[inline]
    pub fn judge_all<'a, 'g: 'a, Flaw: 'a>(
        &self,
        attempts: impl Iterator<Item = &'a Attempt<'g, Flaw>> + Clone,
        mut take: impl FnMut(usize, &Judgement<Flaw>),
    ) {
        let puzzles = attempts.clone().map(|attempt| attempt.puzzle.as_ref().ok());
        let puzzle_clues = self.sound_clues(puzzles.clone());
        let answer_clues = self.sound_clues(attempts.clone().map(|attempt| attempt.answer.as_ref()?.as_ref().ok()));
        let solved = self.solve.map(|limits| {
            let sound: Vec<&Grid> = puzzles.zip(&puzzle_clues).filter_map(|(grid, clues)| clues.and(grid)).collect();
            solve_all(self.simd, &sound, limits)
        });
        let credits = self.measures.then(|| {
            let guesses = self.solve.map_or(DEFAULT_GUESSES, |limits| limits.guesses);
            let sound = puzzle_clues.iter().zip(&answer_clues).map(|(&puzzle, &answer)| SoundClues { puzzle, answer });
            self.blanks_right(attempts.clone().zip(sound).collect(), guesses)
        });
        let mut solved = solved.iter().flat_map(|solved| solved.iter());
        for (index, attempt) in attempts.enumerate() {
            let sound = SoundClues { puzzle: puzzle_clues[index], answer: answer_clues[index] };
            let (count, solution) = sound.puzzle.and_then(|_| solved.next()).unzip();
            let judgement = self.judge(attempt, sound, count, solution.flatten());
            match &credits {
                Some(credits) => take(index, &Judgement { blanks_right: credits[index], ..judgement }),
                None => take(index, &judgement),
            }
        }
    }

    /// How many blanks each answer fills as the solution does. A wrong one is held against the only solution.
    fn blanks_right<Flaw>(&self, attempts: Vec<(&Attempt<Flaw>, SoundClues)>, guesses: u64) -> Vec<Option<usize>> {
        let verdicts = Judge { solve: None, ..*self };
        let verdicts: Vec<_> =
            attempts.iter().map(|&(attempt, sound)| verdicts.verdict(attempt, sound, None)).collect();
        let wrong = attempts.iter().zip(&verdicts).filter(|(_, verdict)| matches!(verdict, Verdict::WrongAnswer(_)));
        let puzzles: Vec<&Grid> = wrong.filter_map(|((attempt, _), _)| attempt.puzzle.as_ref().ok()).collect();
        let solved = solve_all(self.simd, &puzzles, Limits { solutions: 2, guesses });
        let mut solved = solved.iter();
        let credit = |((attempt, _), verdict): (&(&Attempt<Flaw>, SoundClues), &Verdict<&Flaw>)| {
            let puzzle = attempt.puzzle.as_ref().ok()?;
            let Ok(answer) = attempt.answer.as_ref()? else { return Some(0) };
            let solution = match verdict {
                Verdict::Correct => answer.clone(),
                Verdict::WrongAnswer(_) => {
                    solved.next().filter(|(count, _)| count.solutions == 1 && !count.gave_up)?.1?
                }
                _ => return None,
            };
            Some(rules::blanks_right(puzzle, answer, &solution))
        };
        attempts.iter().zip(&verdicts).map(credit).collect()
    }

    /// Judges an attempt that the kernels have already looked at.
    #[inline(always)]
    pub fn judge<'a, Flaw>(
        &self,
        attempt: &'a Attempt<Flaw>,
        sound: SoundClues,
        count: Option<Count>,
        solution: Option<Grid<'a>>,
    ) -> Judgement<'a, Flaw> {
        let clues = sound.puzzle.or_else(|| attempt.puzzle.as_ref().ok().map(Grid::clues));
        Judgement { verdict: self.verdict(attempt, sound, count), clues, count, solution, blanks_right: None }
    }

    /// The first verdict that applies.
    #[inline(always)]
    fn verdict<'a, Flaw>(
        &self,
        attempt: &'a Attempt<Flaw>,
        sound: SoundClues,
        count: Option<Count>,
    ) -> Verdict<&'a Flaw> {
        let puzzle = match &attempt.puzzle {
            Ok(puzzle) => puzzle,
            Err(flaw) => return Verdict::Malformed(flaw),
        };
        let Some(clues) = sound.puzzle else {
            return Verdict::Invalid(rules::first_clash(puzzle).expect("the kernel found a clash"));
        };
        let blanks = puzzle.cells().len() - clues;
        match &attempt.answer {
            Some(Err(flaw)) => return Verdict::UnreadableAnswer(flaw),
            Some(Ok(answer))
                if sound.answer != Some(blanks + clues) || !cell::keeps_clues(puzzle.cells(), answer.cells()) =>
            {
                return Verdict::WrongAnswer(rules::first_mistake(puzzle, answer).expect("the kernel found one"));
            }
            None if self.needs_complete && blanks > 0 => {
                return Verdict::Incomplete { blanks, first: puzzle.first_blank().unwrap_or_default() };
            }
            _ => {}
        }
        match count.zip(self.solve) {
            Some((count, limits)) => verdict_of_search(count, limits),
            None if attempt.answer.is_some() => Verdict::Correct,
            None if blanks == 0 => Verdict::Solved,
            None => Verdict::Valid,
        }
    }

    fn sound_clues<'a, 'g: 'a>(&self, grids: impl Iterator<Item = Option<&'a Grid<'g>>>) -> Vec<Option<usize>> {
        const NOT_A_GRID: &Grid9 = &[0; 81];
        let grids: Vec<Option<&Grid>> = grids.collect();
        let mut clues = Vec::with_capacity(grids.len());
        for grids in grids.chunks(GROUP) {
            let mut group = [NOT_A_GRID; GROUP];
            let mut lanes_used = 0;
            for (lane, grid) in grids.iter().enumerate() {
                if let Some(cells) = grid.and_then(Grid::nine) {
                    group[lane] = cells;
                    lanes_used = lane + 1;
                }
            }
            let checked = check(self.simd, &group, lanes_used);
            clues.extend(grids.iter().enumerate().map(|(lane, &grid)| match grid?.nine() {
                Some(_) => checked.sound_clues(lane),
                None => grid.filter(|grid| rules::first_clash(grid).is_none()).map(Grid::clues),
            }));
        }
        clues
    }
}

#[inline]
fn verdict_of_search<Flaw>(count: Count, limits: Limits) -> Verdict<Flaw> {
    match count.solutions {
        found if count.gave_up => Verdict::GaveUp { guesses: limits.guesses, found },
        0 => Verdict::Unsolvable,
        _ if limits.solutions == 1 => Verdict::Solvable,
        1 => Verdict::Unique,
        solutions => Verdict::Multiple { solutions, may_be_more: solutions == limits.solutions },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::status::Status;
    use crate::puzzles::sudoku::grid;

    const FULL: &str = "1234341221434321";
    const ONE_WAY: &str = ".234341221434321";
    const OPEN: &str = "1...............";
    const CLASH: &str = "11..............";
    const DEAD_END: &str = "12....3.......4.";

    /// A line of another length is unreadable.
    fn statuses(judge: Judge, attempts: &[(&str, Option<&str>)]) -> Vec<Status> {
        let read = |line| if str::len(line) == 16 { Ok(grid::of(line)) } else { Err(()) };
        let attempts: Vec<_> = attempts
            .iter()
            .map(|&(puzzle, answer)| Attempt { puzzle: read(puzzle), answer: answer.map(read) })
            .collect();
        let mut statuses = Vec::new();
        judge.judge_all(attempts.iter(), |_, judgement| statuses.push(judgement.verdict.status()));
        statuses
    }

    fn judge(needs_complete: bool, limit: Option<u64>) -> Judge {
        Judge {
            simd: Simd::best(),
            measures: false,
            needs_complete,
            solve: limit.map(|solutions| Limits { solutions, guesses: 0 }),
        }
    }

    #[test]
    fn the_first_status_that_applies_wins() {
        use Status::*;
        let attempts = [
            ("", Some(CLASH)),
            (CLASH, Some("")),
            (OPEN, Some("")),
            (OPEN, Some(OPEN)),
            (OPEN, Some(FULL)),
            (OPEN, None),
            (FULL, None),
        ];
        assert_eq!(statuses(judge(false, None), &attempts), [Malformed, Invalid, Wrong, Wrong, Correct, Valid, Solved]);
        assert_eq!(
            statuses(judge(true, Some(2)), &attempts),
            [Malformed, Invalid, Wrong, Wrong, Multiple, Incomplete, Unique]
        );
    }

    #[test]
    fn each_search_goes_with_its_own_puzzle() {
        use Status::*;
        let attempts = [CLASH, ONE_WAY, "", DEAD_END, OPEN].map(|puzzle| (puzzle, None));
        assert_eq!(statuses(judge(false, Some(2)), &attempts), [Invalid, Unique, Malformed, Unsolvable, Multiple]);
        assert_eq!(statuses(judge(false, Some(1)), &attempts), [Invalid, Solvable, Malformed, Unsolvable, Solvable]);
    }
}
