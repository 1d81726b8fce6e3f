//! The law of a game that takes up to a share of the heap.

use grundy_core::{Budget, Result};
use grundy_kernel::{Need, Proved, Subject};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct SlidingRange {
    /// The steps that other methods get first, since an automaton serves counting and claims too.
    pub after: u64,
}

impl Method for SlidingRange {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Law(need @ Need::Value(_)) = goal else { return Ok(None) };
        let Some(subject) = Subject::of(&store.rules, need) else { return Ok(None) };
        let Some(law) = Proved::by_sliding_range(&store.rules, &subject, budget)? else { return Ok(None) };
        let after = if store.is_a_setting { 0 } else { self.after };
        task(Some(after), move |_, store| Ok(Poll::stored_if(store.laws.accept([law.clone()]))))
    }
}
