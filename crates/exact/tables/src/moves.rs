//! The moves of single parts, for a search.

use grundy_core::{Budget, Result, with_deep_stack};
use grundy_rules::Rules;

use crate::engine::Engine;
use crate::parts::{Remains, SmallPart};

/// Lists the same moves as the interpreter, in the same order, but on machine words wherever they suffice.
#[derive(Debug)]
pub struct Moves(Engine);

impl Moves {
    /// It costs next to nothing: each kind's rules are lowered when they are first needed.
    pub fn new(rules: &Rules) -> Moves {
        Moves(Engine::new(rules))
    }

    /// Visits the rule and the remains of each move of a part that exists.
    pub fn of(
        &mut self,
        part: &SmallPart,
        budget: &Budget,
        mut visit: impl FnMut(usize, Remains<'_>) -> Result<()>,
    ) -> Result<()> {
        with_deep_stack(|| self.0.session(budget).moves(part, &mut |rule, left| visit(rule, left).map(|()| false)))
    }
}
