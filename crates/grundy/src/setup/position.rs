//! The position that arguments stand for, in a game of either sort.

use grundy_core::{Budget, Error, Playable, Result};

use super::{Setup, builtin_games};
use crate::Game;

impl Setup {
    /// The position of `game`, which is one of [`builtin_games`] or anything that [`Game::new`] takes.
    pub fn position(&self, game: &str, budget: &Budget) -> Result<Box<dyn Playable>> {
        if let Some(builtin) = builtin_games().iter().find(|builtin| builtin.name == game) {
            return builtin.position(self, budget);
        }
        let params: Vec<(&str, &str)> = self.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        let game = if self.reads_files { Game::open(game, &params, budget) } else { Game::new(game, &params, budget) }?;
        if let Some(option) = self.unwanted(&["POSITION", "--from", "-p"]) {
            return Err(Error::input(format!("a game with rules takes no {option}")).hint("leave it out"));
        }
        game.position_under_header(&self.positions, self.from.as_ref(), self.header, budget)
    }
}
