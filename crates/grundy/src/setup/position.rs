//! The game and the position that arguments stand for.

use grundy_core::{Budget, Error, Playable, Result, Source};

use super::{Setup, builtin_games};
use crate::Game;

impl Setup {
    /// The game with rules that `game` names, under `params`, `misere` and `first`.
    pub fn game(&self, game: &str, budget: &Budget) -> Result<Game> {
        let mut rules = Game::source(game, self.reads_files, budget)?;
        if self.misere {
            // A certificate holds the text of the rules, so the text has to say it.
            rules = Source::new(rules.name(), format!("{}\nmisere\n", rules.text().trim_end()));
        }
        let params: Vec<(&str, &str)> = self.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        let game = match self.reads_files {
            true => Game::with_param_files(rules, self.params.clone(), budget)?,
            false => Game::from_source(rules, &params, budget)?,
        };
        self.first.iter().try_fold(game, |game, name| game.with_first_mover(name))
    }

    /// The position of `game`, which is one of [`builtin_games`] or anything that [`Game::new`] takes.
    pub fn position(&self, game: &str, budget: &Budget) -> Result<Box<dyn Playable>> {
        if let Some(builtin) = builtin_games().iter().find(|builtin| builtin.name == game) {
            return builtin.position(self, budget);
        }
        let game = self.game(game, budget)?;
        if let Some(option) = self.unwanted(&["POSITION", "--from", "-p", "--misere", "--first"]) {
            return Err(Error::input(format!("a game with rules takes no {option}")).hint("leave it out"));
        }
        game.position_under_header(&self.positions, self.from.as_ref(), self.header, budget)
    }
}
