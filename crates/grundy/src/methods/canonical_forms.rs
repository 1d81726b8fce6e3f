//! The canonical forms of parts, worked out from the rules.

use grundy_core::{Budget, Int, Result, Status};

use crate::goal::Goal;
use crate::method::{Method, Task, task};
use crate::store::Store;

pub(crate) struct CanonicalForms {
    /// The steps of its first turn. Most parts are small, or follow from those before.
    pub first: u64,
}

impl Method for CanonicalForms {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Forms(partizan, parts, accepts) = goal.clone() else { return Ok(None) };
        let (mut done, mut spent, mut first) = (0, 0, Some(self.first));
        store.partizan(partizan).projected_steps = 0;
        task(first, move |turn, store| {
            let attempt = &turn.budget.attempt().with_steps(first.take().unwrap_or(turn.fuel));
            let values = store.partizan(partizan);
            let found = parts[done..].iter().try_for_each(|part| {
                if !values.has(part, accepts.min(Status::Proved)) {
                    values.compute(part, attempt)?;
                }
                done += 1;
                Ok(())
            });
            spent += attempt.steps_spent();
            values.projected_steps = (spent / (done as u64 + 1)).saturating_mul(parts.len() as u64);
            turn.ended_with(found.map(|()| Some(Int::ZERO)), false)
        })
    }
}
