//! The winner of a misère sum of heaps, by a quotient that covers them.

use grundy_core::{Budget, Int, Result};
use grundy_kernel::HeapOptions;
use grundy_rules::Position;

use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

/// By one that is already proved.
pub(crate) struct ByKnownQuotient;

impl Method for ByKnownQuotient {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Outcome(position) = goal else { return Ok(None) };
        let Some(position) = store.misere.quotient_for(position).map(|_| position.clone()) else { return Ok(None) };
        task(Some(0), move |turn, store| read(&position, store, turn.budget))
    }
}

/// By adding heaps until the largest is covered.
pub(crate) struct ByNewQuotient {
    /// A partial quotient is sought for at most so many heaps.
    pub most_heaps: usize,
    /// Whether it is for the sums that have a larger heap, which need a period, or for the others.
    pub is_for_far_heaps: bool,
    /// It gives up once the game's quotients have had so many steps, unless the sum has more than `few_heaps`.
    pub most_beside_a_search: u64,
    pub few_heaps: usize,
}

impl Method for ByNewQuotient {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Outcome(position) = goal else { return Ok(None) };
        let (Some((first, _)), Some((largest, _))) = (position.terms.first(), position.terms.last()) else {
            return Ok(None);
        };
        let (kind, most_heaps) = (first.kind, self.most_heaps);
        if largest.kind != kind || !HeapOptions::suits(&store.rules, kind) {
            return Ok(None);
        }
        let near = largest.numbers().find_map(|size| usize::try_from(size).ok()).filter(|&size| size < most_heaps);
        if near.is_none() != self.is_for_far_heaps {
            return Ok(None);
        }
        let has_many = position.terms.iter().map(|(_, copies)| copies).sum::<Int>() > self.few_heaps.into();
        let (position, most) = (position.clone(), if has_many { u64::MAX } else { self.most_beside_a_search });
        task(None, move |turn, store| {
            if store.misere.spent >= most {
                return read(&position, store, turn.budget);
            }
            let attempt = &turn.budget.attempt().with_steps(turn.fuel);
            let needs_period = store.misere.work_on((&store.rules, kind), turn.budget, |quotients| match near {
                Some(largest) => quotients.cover(largest + 1, attempt).map(|()| false),
                None => Ok(turn.heard.is_none() && quotients.may_have_a_period(most_heaps)),
            });
            match needs_period {
                Ok(true) => Ok(Poll::Needs(Goal::Quotient(kind, Some(most_heaps)))),
                Ok(false) => read(&position, store, turn.budget),
                // The store says how far the quotient came, so a stop of its own is no reason to give.
                Err(stop) => {
                    turn.budget.check().map(|()| if stop.wants_steps() { Poll::OutOfFuel } else { Poll::GaveUp(None) })
                }
            }
        })
    }
}

fn read(position: &Position, store: &Store, budget: &Budget) -> Result<Poll> {
    let Some(proof) = store.misere.quotient_for(position) else { return Ok(Poll::GaveUp(None)) };
    budget.spend(20 + 5 * position.terms.len() as u64)?;
    let mover_wins = proof.mover_wins(position).expect("it speaks of every part");
    Ok(Poll::Done(Fact { value: mover_wins.into(), evidence: Evidence::of_quotient(proof) }))
}
