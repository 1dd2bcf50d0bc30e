//! A whole file of levels in memory, for the game.

use std::sync::Arc;

use super::detect::{self, Found};
use super::{FoundLevel, FoundScript, Listener, ScriptFile};
use crate::layouts::sokoban::legend::BadLevel;
use crate::puzzles::sokoban::{Legend, Settings};
use crate::source::{InputError, Text, lines};

pub struct StoredLevel {
    /// Where its title, or else its board, starts.
    pub first_line: u64,
    pub title: String,
    pub board: Result<Vec<u8>, BadLevel>,
    pub legend: Option<Legend>,
    /// Solutions before saved games.
    pub scripts: Vec<Vec<u8>>,
    solutions: usize,
}

#[derive(Default)]
pub struct Collection {
    pub levels: Vec<StoredLevel>,
    /// The legend of a SOK file, to which text can be added. `None` for other layouts.
    pub sok_legend: Option<Legend>,
}

impl Collection {
    pub fn read(mut text: Text, settings: &Arc<Settings>) -> Result<Collection, InputError> {
        let found = detect::detect(&mut text, settings)?;
        let sok_legend = if let Found::Sok(legend) = found { Some(legend) } else { None };
        let (mut collection, mut reader) =
            (Collection { levels: Vec::new(), sok_legend }, super::reader(text, found, settings, false)?);
        while reader.read(&mut collection)? {}
        Ok(collection)
    }

    pub fn add_scripts(&mut self, mut file: ScriptFile) -> Result<(), InputError> {
        let lines_join = self.levels.len() == 1;
        for level in &mut self.levels {
            let script = if lines_join { file.next_joined()? } else { file.next_line()?.flatten() };
            level.scripts.extend(script.map(|script| script.moves.text().to_vec()));
        }
        Ok(())
    }
}

impl Listener for Collection {
    fn level(&mut self, FoundLevel { first_line, title, board, legend, .. }: FoundLevel) {
        let (title, board) = (lines::decode(title).into_owned(), board.map(<[u8]>::to_vec));
        self.levels.push(StoredLevel { first_line, title, board, legend, scripts: Vec::new(), solutions: 0 });
    }

    fn script(&mut self, script: FoundScript) {
        let Some(level) = self.levels.last_mut() else { return };
        let place = if script.claims.is_saved_game { level.scripts.len() } else { level.solutions };
        level.scripts.insert(place, script.moves.to_vec());
        level.solutions += usize::from(!script.claims.is_saved_game);
    }
}
