//! The law of a game that takes any amount between two.

use grundy_core::{Budget, Result};
use grundy_kernel::{Need, Proved, Subject};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct Interval {
    /// A period up to this long is left to the periodicity theorems.
    pub longest_stored: usize,
}

impl Method for Interval {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Law(need @ Need::Value(kind)) = goal else { return Ok(None) };
        let longest_stored = if store.is_a_setting { 0 } else { self.longest_stored };
        let interval = store.sequence(*kind, budget)?.and_then(|sequence| sequence.game().interval());
        let is_long = interval.is_some_and(|(least, most)| least + most > longest_stored);
        let Some(subject) = Subject::of(&store.rules, need).filter(|_| is_long) else { return Ok(None) };
        task(Some(0), move |turn, store| {
            Ok(Poll::stored_if(store.laws.accept(Proved::by_interval(&store.rules, &subject, turn.budget)?)))
        })
    }
}
