//! The problems that are files of the catalog.

use std::io::Read;

use grundy::Game;
use grundy_core::{Budget, Error, Result};

/// The output for an input whose cases hold numbers from `least` to 2^64 - 1.
pub(crate) fn solve(name: &str, least: u64, input: &mut dyn Read, budget: &Budget) -> Result<String> {
    let answer = Game::new(name, &[], budget)?.problem(budget)?.judge_within(least..=u64::MAX, input, budget)?;
    match answer.value {
        Some(output) if answer.status.is_certain() => Ok(output),
        // The format has no way to mark an answer as a guess.
        _ => budget.check().and(Err(Error::out_of_reach(answer.reasons.join(" ")))),
    }
}
