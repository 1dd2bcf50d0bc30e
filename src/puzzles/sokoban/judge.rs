//! From a level and a script to a verdict and a row.

use std::cell::RefCell;
use std::sync::Arc;

use super::board::Board;
use super::replay::{Offence, Replay, Rules};
use super::script::{BadScript, Script};
use super::{Settings, status};
use crate::layouts::sokoban::legend::{BadLevel, Legend};
use crate::puzzles::square::Square;
use crate::run::check::Recorder;
use crate::sinks::Status;
use crate::source::lines;

#[derive(Clone, Copy)]
pub struct LevelText<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    pub number: u64,
    pub title: &'a [u8],
    pub board: Result<&'a [u8], &'a BadLevel>,
    pub legend: Option<Legend>,
    /// The `--keep` fields, rendered, if the level is a row of a table.
    pub kept: &'a [u8],
}

/// What a script's title says of it.
#[derive(Clone, Copy, Default)]
pub struct Claims {
    pub is_saved_game: bool,
    /// Moves and pushes, and perhaps the other four metrics.
    pub counts: Option<([u64; 2], Option<[u64; 4]>)>,
}

#[derive(Clone, Copy)]
pub struct ScriptText<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    pub number: u64,
    pub claims: &'a Claims,
    pub moves: &'a [u8],
}

enum Verdict {
    Orphan,
    BadLevel(BadLevel),
    Missing,
    BadScript(BadScript),
    Played(Status),
}

#[derive(Default)]
struct Desk {
    board: Board,
    script: Script,
    /// The last one that was played.
    replay: Replay,
}

thread_local! {
    static DESK: RefCell<Desk> = RefCell::default();
}

pub struct Judge<'a> {
    settings: &'a Settings,
    desk: &'a mut Desk,
}

impl Judge<'_> {
    /// Lends `work` a judge with this thread's board.
    pub fn with<T>(settings: &Settings, work: impl FnOnce(&mut Judge) -> T) -> T {
        DESK.with_borrow_mut(|desk| work(&mut Judge { settings, desk }))
    }

    pub fn is_legal(&mut self, board: &[u8], legend: Legend) -> bool {
        self.desk.board.load(self.settings.simd, board, Some(legend)).is_ok()
    }

    pub fn is_saved(&mut self, level: &LevelText, script: &ScriptText) -> bool {
        matches!(self.verdict(Some(level), Some(script)), Verdict::Played(status::SAVED))
    }

    #[inline(always)]
    fn verdict(&mut self, level: Option<&LevelText>, script: Option<&ScriptText>) -> Verdict {
        let (Some(level), Desk { board, script: buffer, replay }) = (level, &mut *self.desk) else {
            return Verdict::Orphan;
        };
        if let Err(fault) =
            level.board.map_err(Clone::clone).and_then(|text| board.load(self.settings.simd, text, level.legend))
        {
            return Verdict::BadLevel(fault);
        }
        let Some(ScriptText { moves, claims, .. }) = script else { return Verdict::Missing };
        let rules = Rules {
            measures: self.settings.rules.measures || matches!(claims.counts, Some((_, Some(_)))),
            ..self.settings.rules
        };
        if let Err(fault) = replay.run(board, moves, &rules, buffer) {
            // The first letters may have been played, and a picture should show none of them.
            let _ = level.board.map(|text| board.load(self.settings.simd, text, level.legend));
            return Verdict::BadScript(fault);
        }
        let is_as_stated = |(pair, others): ([u64; 2], Option<[u64; 4]>)| {
            pair == [replay.moves, replay.pushes] && others.is_none_or(|others| others == replay.metrics.counts)
        };
        let status = match replay.solves(board) {
            _ if replay.illegal.is_some() => status::ILLEGAL,
            true if claims.counts.is_none_or(is_as_stated) => status::SOLVED,
            true => status::MISMATCH,
            false if claims.is_saved_game => status::SAVED,
            false => status::UNSOLVED,
        };
        Verdict::Played(status)
    }

    /// Judges a level with one of its scripts, a level with none, or a script with no level.
    #[inline(always)]
    pub fn judge(&mut self, level: Option<&LevelText>, script: Option<&ScriptText>, recorder: &mut Recorder) {
        match (self.verdict(level, script), level, script) {
            // The usual row, without the questions that the others raise.
            (Verdict::Played(status::SOLVED), Some(level), Some(script))
                if Arc::ptr_eq(level.file, script.file) && !self.settings.rules.measures =>
            {
                let Replay { moves, pushes, .. } = self.desk.replay;
                recorder.locate(script.file);
                if let Some(row) = recorder.record(script.line, status::SOLVED) {
                    let row =
                        row.number(level.number).label(level.title).number(script.number).word(status::SOLVED.name);
                    row.number(moves).number(pushes).text("").rendered(level.kept).end();
                }
            }
            (verdict, ..) => self.record(verdict, level, script, recorder),
        }
    }

    #[inline(never)]
    fn record(
        &self,
        verdict: Verdict,
        level: Option<&LevelText>,
        mut script: Option<&ScriptText>,
        recorder: &mut Recorder,
    ) {
        let (status, replay) = match &verdict {
            Verdict::Played(status) => (*status, Some(&self.desk.replay)),
            Verdict::Orphan => (status::ORPHAN, None),
            Verdict::Missing => (status::MISSING, None),
            Verdict::BadScript(BadScript::Unsupported(_)) => (status::UNSUPPORTED, None),
            Verdict::BadScript(_) => (status::MALFORMED, None),
            // A bad level has one row, however many scripts it has.
            Verdict::BadLevel(_) if script.take().is_some_and(|script| script.number > 1) => return,
            Verdict::BadLevel(_) => (status::BAD_LEVEL, None),
        };
        let Some((file, line)) = script.map(|it| (it.file, it.line)).or(level.map(|it| (it.file, it.line))) else {
            return;
        };
        recorder.locate(file);
        let (board, mut detail) = (&self.desk.board, String::new());
        let is_elsewhere = level.filter(|level| !Arc::ptr_eq(level.file, file));
        let has_board = !matches!(verdict, Verdict::Orphan | Verdict::BadLevel(_));
        if (status != status::SOLVED || is_elsewhere.is_some()) && recorder.needs_detail(status) {
            detail = self.detail(&verdict, script);
            if let Some(level) = is_elsewhere {
                detail += &if detail.is_empty() {
                    format!("level from {}", level.file)
                } else {
                    format!(" (level from {})", level.file)
                };
            }
            let draw = || has_board.then(|| board.picture(&marks(board, status, replay)));
            recorder.report((line, status, &detail), || subject(level, script), draw);
        }
        let (format, keeps) = (recorder.format(), self.settings.keep.len());
        let Some(row) = recorder.record(line, status) else { return };
        let row = row.measured(level.map(|it| it.number)).label(level.map_or(&[], |it| it.title));
        let row = row.measured(level.and(script).map(|it| it.number)).word(status.name);
        let mut row = row.measured(replay.map(|it| it.moves)).measured(replay.map(|it| it.pushes)).text(&detail);
        if self.settings.rules.measures {
            row = (0..4).fold(row, |row, index| row.measured(replay.map(|it| it.metrics.counts[index])));
            row = row.measured(has_board.then_some(board.boxes() as u64));
            row = row.measured(replay.map(|_| (board.boxes() - board.boxes_off_goals()) as u64));
            row = row.measured(replay.and_then(|it| it.metrics.first_solved_at));
        }
        match level {
            Some(level) => row.rendered(level.kept).end(),
            None => {
                let mut nothing_kept = Vec::new();
                format.render_kept((0..keeps).map(|_| None), &mut nothing_kept);
                row.rendered(&nothing_kept).end();
            }
        }
    }

    fn detail(&self, verdict: &Verdict, script: Option<&ScriptText>) -> String {
        let Desk { board, replay, .. } = &*self.desk;
        match (verdict, replay.illegal) {
            (Verdict::Orphan, _) => "the script has no level".to_owned(),
            (Verdict::Missing, _) => "the level has no solution".to_owned(),
            (Verdict::BadLevel(fault), _) => fault.to_string(),
            (Verdict::BadScript(fault), _) => fault.to_string(),
            (Verdict::Played(status::SOLVED), _) => String::new(),
            (_, Some((direction, offence))) => {
                let cause = match offence {
                    Offence::Blocked => format!("is blocked by {}", board.obstacle(direction).0),
                    Offence::MayNotPush => "is blocked by a box that this action may not push".to_owned(),
                    Offence::WrongCase if board.has_box_ahead(direction) => {
                        "pushes a box but is in lower case".to_owned()
                    }
                    Offence::WrongCase => "pushes nothing but is in upper case".to_owned(),
                };
                format!("move {} ({}) from {} {cause}", replay.next_move(), direction.name(), board.player())
            }
            (Verdict::Played(status::MISMATCH), _) => {
                let (pair, others) = script.and_then(|it| it.claims.counts).unwrap_or_default();
                let joined = |pair: [u64; 2], others: Option<[u64; 4]>| {
                    pair.into_iter()
                        .chain(others.into_iter().flatten())
                        .map(|it| it.to_string())
                        .collect::<Vec<_>>()
                        .join("/")
                };
                let found = joined([replay.moves, replay.pushes], others.map(|_| replay.metrics.counts));
                format!("the title states {} but the script makes {found}", joined(pair, others))
            }
            _ if board.boxes_off_goals() == 0 => "0 boxes off their goals but none was pushed".to_owned(),
            _ => {
                let (mut off, mut all) = (itoa::Buffer::new(), itoa::Buffer::new());
                [off.format(board.boxes_off_goals()), " of ", all.format(board.boxes()), " boxes off their goals"]
                    .concat()
            }
        }
    }
}

fn subject(level: Option<&LevelText>, script: Option<&ScriptText>) -> String {
    let Some(level) = level else { return String::new() };
    let title = if level.title.is_empty() { String::new() } else { format!(" {}", lines::excerpt(level.title)) };
    let script = script.filter(|it| it.number > 1).map(|it| format!(", script {}", it.number)).unwrap_or_default();
    format!("level {}{title}{script}", level.number)
}

fn marks(board: &Board, status: Status, replay: Option<&Replay>) -> Vec<Square> {
    const MOST_MARKS: usize = 200;
    match replay.and_then(|replay| replay.illegal) {
        Some((direction, Offence::Blocked)) => [vec![board.player()], board.obstacle(direction).1].concat(),
        Some(_) => vec![board.player()],
        None if status == status::UNSOLVED => board.misplaced_boxes().take(MOST_MARKS).collect(),
        None => Vec::new(),
    }
}
