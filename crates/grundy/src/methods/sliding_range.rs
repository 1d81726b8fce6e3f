//! The law of a game that takes up to a share of the heap.

use grundy_core::{Budget, Result};
use grundy_kernel::{Need, Proved};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct SlidingRange {
    /// The steps that other methods get first, since an automaton serves counting and claims too.
    pub after: u64,
}

impl Method for SlidingRange {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (kind, fields) = match (goal, goal.need()) {
            (Goal::Law(Need::Value(kind)), _) => (*kind, None),
            // A recurrence gives no law of outcomes, so a position does not wait for one.
            (_, Some((Need::Value(kind), fields))) => (kind, Some(fields)),
            (_, Some((Need::Outcome(kinds), fields))) if kinds.len() == 1 => (kinds[0], Some(fields)),
            _ => return Ok(None),
        };
        let Some(law) = store.sliding_law(kind, budget)? else { return Ok(None) };
        let (after, goal) = (if store.is_a_setting { 0 } else { self.after }, goal.clone());
        task(Some(after), move |turn, store| {
            let need = Need::Value(kind);
            if store.laws.proved(&need).is_none() {
                store.laws.accept([Proved::clone(&law)]);
            }
            match fields.as_ref().zip(store.laws.proved(&need)) {
                Some((fields, (law, _))) => super::by_law::read(law, &goal, fields, turn.budget).map(Poll::Done),
                None => Ok(Poll::DoneInPart),
            }
        })
    }
}
