//! A contest problem that a file of rules states.

mod answers;
mod coverage;
mod generate;
mod instance;
mod judge;
mod judging;
mod number_laws;
mod order;
mod referee;
mod stress;
mod submission;
mod test_files;

pub use coverage::Coverage;
pub use generate::{Test, TestOptions, TestSet};
use grundy_core::{Budget, Result};
pub use stress::{Cause, Counterexample, Run, StressReport, Trial};
pub use submission::Submission;

use crate::Game;

/// A contest problem: a game whose rules have the statements `input` and `output`.
#[derive(Clone, Debug)]
pub struct Problem {
    game: Game,
    stated: grundy_rules::Problem,
}

impl Problem {
    /// The params whose values the input gives. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn input_params(&self) -> Vec<&str> {
        self.stated.format.params().map(|it| it.name.as_str()).collect()
    }
}

impl Game {
    /// Whether the rules state a problem, soundly or not.
    pub fn is_problem(&self) -> bool {
        self.rules.is_problem()
    }

    /// The problem that the rules state. Stating none is bad input.
    pub fn problem(&self, budget: &Budget) -> Result<Problem> {
        Ok(Problem { game: self.clone(), stated: self.rules.problem(budget)? })
    }
}
