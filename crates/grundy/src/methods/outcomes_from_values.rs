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
        task(Some(0), move |turn, _| {
            turn.heard.map_or(Ok(Poll::Needs(Goal::Law(Need::Value(kind)))), |it| it.map(Poll::Done))
        })
    }
}
