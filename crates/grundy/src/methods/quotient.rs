//! The misère quotient of a kind, from ever more of its heaps.

use grundy_core::{Budget, Result};
use grundy_kernel::{HeapOptions, Need};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct QuotientSearch {
    /// It waits for a period until there are so many heaps.
    pub most_heaps: usize,
    /// Where no theorem could prove one, it stops at so many.
    pub heaps_without_a_period: usize,
    /// There, and where heaps do not split, it also ends after this round, unless some size is wanted.
    pub last_short_round: usize,
}

impl Method for QuotientSearch {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let &Goal::Quotient(kind, wanted) = goal else { return Ok(None) };
        if !HeapOptions::suits(&store.rules, kind) {
            return Ok(None);
        }
        let QuotientSearch { most_heaps, heaps_without_a_period, last_short_round } = *self;
        task(Some(0), move |turn, store| {
            store.misere.work_on((&store.rules, kind), turn.budget, |quotients| {
                let may_repeat = quotients.may_have_a_period(most_heaps);
                let is_short = wanted.is_none() && !(may_repeat && quotients.code().is_some_and(|it| it.splits()));
                let heaps = wanted.unwrap_or(if may_repeat { most_heaps } else { heaps_without_a_period });
                let extended = quotients.extend(heaps, &turn.budget.attempt().with_steps(turn.fuel));
                // Any turn may be the last before the time is up.
                quotients.prove_so_far(turn.budget)?;
                match extended {
                    Err(stop) if !stop.wants_steps() || turn.budget.check().is_err() => Err(stop),
                    Err(_) if !is_short || turn.round.number < last_short_round => Ok(Poll::OutOfFuel),
                    _ => Ok(Poll::stored_if(quotients.covers(wanted.unwrap_or(usize::MAX)))),
                }
            })
        })
    }
}

/// The law of single heaps, where they split, so that no induction over a fixed number of heaps could prove it.
pub(crate) struct OutcomesFromQuotient;

impl Method for OutcomesFromQuotient {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Law(Need::Outcome(kinds)) = goal else { return Ok(None) };
        let Some(&kind) = kinds.first().filter(|&&kind| kinds.len() == 1 && HeapOptions::suits(&store.rules, kind))
        else {
            return Ok(None);
        };
        task(Some(0), move |turn, store| {
            let splits = store
                .misere
                .work_on((&store.rules, kind), turn.budget, |it| Ok(it.code().is_some_and(|code| code.splits())))?;
            Ok(match (store.misere.best_law(kind), turn.heard) {
                _ if !splits => Poll::GaveUp(None),
                (Some(proof), _) => Poll::stored_if(store.laws.accept(proof.outcomes())),
                (None, None) => Poll::Needs(Goal::Quotient(kind, None)),
                (None, Some(_)) => Poll::GaveUp(None),
            })
        })
    }
}
