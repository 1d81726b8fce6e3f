//! Formulas that are fitted to tables. The kernel proves some, and the others may stand as conjectures.

use grundy_core::{Budget, Result, StepBudget};
use grundy_kernel::Need;

use super::induction::{keep_findings, subject_to_learn};
use crate::goal::Goal;
use crate::method::{Method, Poll, Round, Task, task};
use crate::store::Store;

pub(crate) struct Formulas {
    /// The steps that other methods get first. For outcomes they get twice as many, so that values come before.
    pub after: u64,
    /// The rounds of guessing automata in a base that a conjectured recurrence suggests.
    pub rounds_in_a_new_base: [Round; 3],
}

impl Method for Formulas {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Some(subject) = subject_to_learn(goal, store, budget)? else { return Ok(None) };
        if store.sequence(subject.kinds()[0], budget)?.is_some_and(|sequence| sequence.game().splits()) {
            return Ok(None);
        }
        let (index, rounds) = (store.learner_for(&subject), self.rounds_in_a_new_base);
        task(Some(self.after << usize::from(subject.values().is_none())), move |turn, store| {
            let is_implied = subject.values().is_none() && store.laws.best(&Need::Value(subject.kinds()[0])).is_some();
            let (learner, budget) = (&mut store.learners[index], turn.budget);
            let proved = match turn.round.number.checked_sub(2).map(|round| rounds.get(round)) {
                None if !is_implied => {
                    learner.fit_formulas(&mut store.exact, StepBudget { steps: rounds[2].steps, budget })?
                }
                Some(Some(round)) => {
                    learner.guess(&mut store.exact, &[], round.scale, StepBudget { steps: round.steps, budget })?
                }
                _ => return Ok(Poll::GaveUp(None)),
            };
            let goes_on = proved.is_none() && (turn.round.number > 1 || learner.follow_suggested_base());
            let is_proved = keep_findings(store, index, proved, budget);
            Ok(if goes_on { Poll::OutOfFuel } else { Poll::stored_if(is_proved) })
        })
    }
}
