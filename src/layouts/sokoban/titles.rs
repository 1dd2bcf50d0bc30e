//! Which text is a level's title in a SOK file.
//!
//! It is a `Title:` key in the level's notes, else the line above its board. A collection may also put its keys above
//! the boards, or `; 1` below them, and its first level shows that.

use super::notes;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Habit {
    #[default]
    Unknown,
    Above,
    KeyAbove,
    Below,
}

/// What stands around a line of text.
#[derive(Clone, Copy)]
pub struct Setting {
    pub levels: u64,
    pub is_under_a_board: bool,
    pub is_under_text: bool,
    pub has_gap_since_board: bool,
}

#[derive(Default)]
pub struct Titles {
    habit: Habit,
    /// The title that the next board would get, and its line, which is 0 if there is none.
    next: Vec<u8>,
    next_line: u64,
    is_next_a_key: bool,
    /// The last level can still get a title: any, or one from the first text under it.
    is_open: bool,
    has_text_since_board: bool,
    /// How the last level's title starts.
    initial: Option<u8>,
}

impl Titles {
    /// Whether [`Titles::note`] needs to know if a board follows the line's paragraph, or else the line itself.
    #[inline]
    pub fn question(&self, text: &[u8], levels: u64) -> Option<bool> {
        if notes::title_key(notes::title(text)).is_some() {
            return (levels == 0 || self.habit == Habit::KeyAbove).then_some(true);
        }
        (self.habit == Habit::Unknown && levels == 1 && self.is_first_remark(text)).then_some(false)
    }

    fn is_first_remark(&self, text: &[u8]) -> bool {
        self.is_open && !self.has_text_since_board && text.starts_with(b";")
    }

    /// Takes a trimmed line of text, and gives the last level's title if that is in it.
    #[inline]
    pub fn note<'a>(
        &mut self,
        number: u64,
        text: &'a [u8],
        setting: Setting,
        touches_a_board: bool,
    ) -> Option<&'a [u8]> {
        let title = notes::title(text);
        let is_first_remark = self.is_first_remark(text);
        self.has_text_since_board = true;
        if let Some(key) = notes::title_key(title) {
            if touches_a_board && (setting.levels == 0 || setting.has_gap_since_board) && !self.is_next_a_key {
                self.habit = Habit::KeyAbove;
                self.propose(number, key, true);
                return None;
            }
            self.forget_line();
            if self.is_open && self.habit == Habit::KeyAbove {
                self.habit = Habit::Above;
            }
            return std::mem::take(&mut self.is_open).then_some(key);
        }
        if is_first_remark && self.habit == Habit::Unknown && setting.levels == 1 {
            let is_below = match self.initial {
                None => setting.is_under_a_board || !touches_a_board,
                Some(initial) => {
                    setting.is_under_a_board
                        && !touches_a_board
                        && !initial.is_ascii_digit()
                        && title.first().is_some_and(u8::is_ascii_digit)
                }
            };
            self.habit = if is_below { Habit::Below } else { Habit::Above };
        }
        self.forget_line();
        if self.habit == Habit::Below {
            return is_first_remark.then_some(title);
        }
        if !setting.is_under_text && !self.is_next_a_key && !notes::has_known_key(text) {
            self.propose(number, title, false);
        }
        None
    }

    pub fn propose(&mut self, number: u64, title: &[u8], is_key: bool) {
        self.next.clear();
        self.next.extend_from_slice(title);
        self.next_line = number;
        self.is_next_a_key = is_key;
    }

    /// Other text has come between the last line and any board.
    #[inline]
    pub fn forget_line(&mut self) {
        if !self.is_next_a_key {
            self.next_line = 0;
        }
    }

    #[inline]
    pub fn script(&mut self) {
        self.forget_line();
        self.is_open = false;
    }

    /// A board has come. Gives the title above it, and that title's line.
    #[inline]
    pub fn board(&mut self) -> Option<(&[u8], u64)> {
        let line = std::mem::take(&mut self.next_line);
        self.initial = self.next.first().copied().filter(|_| line > 0);
        self.is_next_a_key = false;
        self.is_open = true;
        self.has_text_since_board = false;
        (line > 0).then_some((&self.next, line))
    }
}
