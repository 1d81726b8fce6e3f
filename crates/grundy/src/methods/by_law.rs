//! A position or a table, read off a law.

use std::sync::Arc;

use grundy_core::{Budget, Int, Result};
use grundy_discover::Learner;

use super::table::table_forecast;
use crate::evidence::{Evidence, StoredLaw};
use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

/// By a proved law.
pub(crate) struct ByLaw {
    /// What showing that play leads to a fault may take, where the search for a law has found one.
    pub fault_steps: u64,
}

impl Method for ByLaw {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Some((need, fields)), goal, fault_steps) = (goal.need(), goal.clone(), self.fault_steps) else {
            return Ok(None);
        };
        task(store.laws.proved(&need).map(|_| 0), move |turn, store| match (store.laws.proved(&need), turn.heard) {
            (Some((law, _)), _) => read(law, &goal, &fields, turn.budget).map(Poll::Done),
            (None, None) => Ok(Poll::Needs(Goal::Law(need.clone()))),
            (None, Some(_)) => {
                let attempt = turn.budget.attempt().with_steps(fault_steps);
                let is_reached = |fault: &&grundy_kernel::Fault| {
                    goal.parts().iter().any(|part| fault.is_reached_from(&store.rules, part, &attempt) == Ok(true))
                };
                let fault = store.learners.iter().filter_map(Learner::fault).find(is_reached);
                fault.map_or(Ok(Poll::GaveUp(None)), |fault| Err(fault.error.clone()))
            }
        })
    }
}

/// By the best conjecture, once the search for a proof has ended.
pub(crate) struct ByConjecture {
    /// The weighted steps that the sure methods get first.
    pub after: u64,
    /// The same where a table suits the position and would not fit, so that a search has little hope.
    pub after_when_dense: u64,
}

impl Method for ByConjecture {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Some((need, fields)), goal) = (goal.need(), goal.clone()) else { return Ok(None) };
        let after =
            if table_forecast(&goal, store, budget) == Some(u64::MAX) { self.after_when_dense } else { self.after };
        task(Some(after), move |turn, store| match (turn.heard, store.laws.best(&need)) {
            (None, _) => Ok(Poll::Needs(Goal::Law(need.clone()))),
            (_, law) => {
                law.map_or(Ok(Poll::GaveUp(None)), |law| read(&law, &goal, &fields, turn.budget).map(Poll::Done))
            }
        })
    }
}

pub(super) fn read(law: &Arc<StoredLaw>, goal: &Goal, fields: &[Int], budget: &Budget) -> Result<Fact> {
    let value = if matches!(goal, Goal::Table(..)) { Int::ZERO } else { law.law().value(fields, budget)? };
    Ok(Fact { value, evidence: Evidence::of_law(law) })
}
