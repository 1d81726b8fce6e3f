//! A contest problem that a file of rules states.

mod answers;
mod instance;
mod judge;
mod order;
mod submission;

use grundy_core::{Budget, Result};
pub use submission::Submission;

use crate::Game;

/// A contest problem: a game whose rules have the statements `input` and `output`.
#[derive(Clone, Debug)]
pub struct Problem {
    game: Game,
    stated: grundy_rules::Problem,
}

impl Game {
    /// The problem that the rules state. Stating none is bad input.
    pub fn problem(&self, budget: &Budget) -> Result<Problem> {
        Ok(Problem { game: self.clone(), stated: self.rules.problem(budget)? })
    }
}
