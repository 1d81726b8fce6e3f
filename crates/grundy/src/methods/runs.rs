//! The value of a heap whose values come in long runs, which needs no table.

use grundy_core::{Budget, Result};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct Runs;

impl Method for Runs {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Some((impartial, part)) = goal.valued_part(&store.rules) else { return Ok(None) };
        if !store.exact.values(impartial).may_be_quick(part) {
            return Ok(None);
        }
        // The runs of each of many settings would take far longer than its recurrence.
        if store.is_a_setting && store.sliding_law(part.kind, budget)?.is_some() {
            return Ok(None);
        }
        // Finding that there are no runs is quick.
        let part = part.clone();
        task(Some(0), move |turn, store| {
            let value = store.exact.values_mut(impartial).quick_value(&part, turn.budget)?;
            Ok(value.map_or(Poll::GaveUp(None), Poll::computed))
        })
    }
}
