//! The periods and formulas that follow from a proved law.

use grundy_core::{Budget, Result, StepBudget};
use grundy_discover::{Finding, readable_forms};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct ReadableForms {
    /// What each proof of one from another may take.
    pub steps: u64,
}

impl Method for ReadableForms {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Goal::Readable(need, effort), steps) = (goal.clone(), self.steps) else { return Ok(None) };
        task(Some(0), move |turn, store| {
            let Some((_, law)) = store.laws.proved(&need) else {
                return turn.heard.map_or(Ok(Poll::Needs(Goal::Law(need.clone()))), |ended| ended.map(Poll::Done));
            };
            // A law of values has a goal of its own, and a law with a corollary has been made readable.
            if law.subject().need() == need && store.laws.of(&need).count() == 1 {
                let forms = readable_forms(
                    law,
                    &store.hints(law.subject()),
                    effort,
                    StepBudget { steps, budget: turn.budget },
                )?;
                store.laws.replace(&need, |_| true, forms.into_iter().map(Finding::Proved).collect());
            }
            Ok(Poll::stored_if(true))
        })
    }
}
