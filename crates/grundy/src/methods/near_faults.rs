//! A loop or a run-time error near a position, which a search misses if it first takes a branch that never ends.

use grundy_core::{Budget, Result};
use grundy_rules::Position;

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct NearFaults;

impl Method for NearFaults {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let position: Position = goal.parts().into_iter().cloned().collect();
        if position.terms.is_empty() || store.common_setting(goal).is_some() {
            return Ok(None);
        }
        task(None, move |turn, store| {
            match store.exact.find_fault(&position, &turn.budget.attempt().with_steps(turn.fuel)) {
                Err(stop) if stop.wants_steps() => turn.budget.check().map(|()| Poll::OutOfFuel),
                looked => looked.map(|()| Poll::GaveUp(None)),
            }
        })
    }
}
