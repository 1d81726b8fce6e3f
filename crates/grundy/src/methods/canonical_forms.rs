//! The canonical forms of parts, worked out from the rules.

use grundy_core::{Budget, Result, Status};

use crate::goal::Goal;
use crate::method::{Method, Task, task};
use crate::store::Store;

pub(crate) struct CanonicalForms {
    /// The forecast for its first turn. Most parts are small, or follow from those before.
    pub first: u64,
}

impl Method for CanonicalForms {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Forms(partizan, parts) = goal.clone() else { return Ok(None) };
        let mut done = 0;
        task(Some(self.first), move |turn, store| {
            let (values, attempt) = (store.partizan(partizan), &turn.budget.attempt().with_steps(turn.fuel));
            let found = parts[done..].iter().try_for_each(|part| {
                if !values.has(part, Status::Computed) {
                    values.compute(part, attempt)?;
                }
                done += 1;
                Ok(())
            });
            turn.ended_with(found.map(|()| Some(0.into())), false)
        })
    }
}
