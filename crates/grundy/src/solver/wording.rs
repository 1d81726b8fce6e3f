//! Quoting a formula in place of a small automaton.

use grundy_core::Result;
use grundy_discover::{Effort, formula_of};
use grundy_kernel::Body;

use super::{Solver, keeping_back};
use crate::evidence::StoredLaw;
use crate::goal::Goal;
use crate::policy;

impl Solver<'_> {
    /// Spends a little on a formula for each small automaton that the answer rests on. The answer is known already.
    pub fn reword_automata(&mut self) -> Result<()> {
        let is_small = |stored: &StoredLaw| {
            stored.finding.status().is_certain()
                && matches!(stored.law().body(), Body::Automaton(it) if it.states() <= policy::REWORDED_STATES)
        };
        let need = |stored: &StoredLaw| stored.law().subject().need();
        let small = self.evidence.laws().filter(|it| is_small(it));
        let goals = Vec::from_iter(small.map(|it| Goal::Readable(need(it), Effort::Quick)));
        if !goals.is_empty() {
            let budget = keeping_back(&self.budget, policy::KEPT_BACK).with_steps(policy::REWORDING_FUEL);
            self.aside(&budget).pursue(goals, u64::MAX)?;
            let laws = &self.store.laws;
            self.evidence.reword(|old| {
                laws.of(&need(old)).find(|new| is_small(old) && formula_of(new.law()).is_some()).cloned()
            });
        }
        Ok(())
    }
}
