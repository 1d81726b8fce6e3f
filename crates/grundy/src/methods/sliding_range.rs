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

/// The law of values that the theorem gives, if it applies.
pub(super) fn law(store: &Store, need: &Need, budget: &Budget) -> Result<Option<Proved>> {
    let subject = store.rules.impartial().and_then(|_| Subject::of(&store.rules, need));
    subject.map_or(Ok(None), |subject| Proved::by_sliding_range(&store.rules, &subject, budget))
}

impl Method for SlidingRange {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (need, fields) = match (goal, goal.need()) {
            // No plan counts by a recurrence, whereas one may by a conjecture.
            (Goal::Law(need @ Need::Value(_)), _) if !store.is_counting => (need.clone(), None),
            // A recurrence gives no law of outcomes, so a position does not wait for one.
            (_, Some((Need::Value(kind), fields))) => (Need::Value(kind), Some(fields)),
            (_, Some((Need::Outcome(kinds), fields))) if kinds.len() == 1 => (Need::Value(kinds[0]), Some(fields)),
            _ => return Ok(None),
        };
        let Some(law) = law(store, &need, budget)? else { return Ok(None) };
        let after = if store.is_a_setting { 0 } else { self.after };
        let goal = goal.clone();
        task(Some(after), move |turn, store| {
            let is_stored = store.laws.accept([law.clone()]);
            match fields.as_ref().zip(store.laws.proved(&need)) {
                Some((fields, (law, _))) => super::by_law::read(law, &goal, fields, turn.budget).map(Poll::Done),
                None => Ok(Poll::stored_if(is_stored)),
            }
        })
    }
}
