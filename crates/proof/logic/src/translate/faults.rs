//! Where evaluation fails, and what is known on the way to an expression.

use grundy_core::Result;

use super::Translator;
use super::state::Faults;
use crate::{Formula, Node, Var};

impl Translator<'_> {
    /// Adds the faults of the next step, which counts only where no earlier step failed in the other way.
    pub(super) fn record(&mut self, next: Faults) {
        let Faults { error, missing } = self.faults.clone();
        self.faults = Faults {
            error: error.clone().or(next.error.and(!missing.clone())),
            missing: missing.or(next.missing.and(!error)),
        };
    }

    pub(super) fn fail_if(&mut self, error: Formula) {
        self.record(Faults { error, ..Faults::default() });
    }

    /// Does work that is evaluated only where `when` holds, and hands back its faults unrecorded.
    pub(super) fn watching<T>(
        &mut self,
        when: &Formula,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Faults)> {
        let (outer_faults, outer_facts) = (std::mem::take(&mut self.faults), self.facts.len());
        for conjunct in when.conjuncts() {
            match conjunct.node() {
                Node::AtMostZero(sum) => self.facts.push(sum.clone()),
                Node::Zero(sum) => self.facts.extend([sum.clone(), -sum]),
                _ => {}
            }
        }
        let result = work(self);
        self.facts.truncate(outer_facts);
        let faults = std::mem::replace(&mut self.faults, outer_faults);
        result.map(|value| (value, faults))
    }

    /// Does work that is evaluated for each value of `vars` where `when` holds. Its result has a meaning only there.
    pub(super) fn within<T>(
        &mut self,
        vars: &[Var],
        when: &Formula,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (value, faults) = self.watching(when, work)?;
        self.record(faults.reached(vars, when));
        Ok(value)
    }
}
