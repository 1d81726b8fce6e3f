//! The outcomes of a kind, from the law of its values.

use grundy_core::{Budget, Result};
use grundy_kernel::Need;

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct OutcomesFromValues;

impl Method for OutcomesFromValues {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Goal::Law(Need::Outcome(kinds)), Some(_)) = (goal, store.rules.impartial()) else { return Ok(None) };
        let &[kind] = &kinds[..] else { return Ok(None) };
        task(Some(0), move |turn, store| match turn.heard {
            None => Ok(Poll::Needs(Goal::Law(Need::Value(kind)))),
            // A law of values that is only a recurrence gives no law of outcomes.
            Some(heard) => heard.map(|_| Poll::stored_if(store.laws.proved(&Need::Outcome(vec![kind])).is_some())),
        })
    }
}
