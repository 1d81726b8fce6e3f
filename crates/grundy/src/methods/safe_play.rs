//! The winner of a game with `win` or `lose`, from the normal game of its safe moves.

use grundy_core::{Budget, Error, Int, Result};
use grundy_minimax::Aim;
use grundy_rules::Position;

use super::related_sum::RelatedSum;
use crate::goal::{Goal, Relation};
use crate::method::{Fact, Method, Poll, Task, Turn, task};
use crate::store::Store;

pub(crate) struct BySafePlay {
    /// What a game spends in all on looking for loops and faults beyond the moves that the theorem removes.
    pub looking_steps: u64,
}

impl Method for BySafePlay {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Result(aim @ (Aim::Result | Aim::Reaches(_)), state) = goal else { return Ok(None) };
        let Some(proof) = store.safe_play() else { return Ok(None) };
        // With no sum and no table or law to gain, the safe game is only a slower one to search.
        if let [(part, copies)] = &state.position.terms[..]
            && copies.is_one()
            && !(proof.splits || store.rules.kinds()[part.kind].is_numeric())
        {
            return Ok(None);
        }
        let (aim, position, looking_steps, mut sum) = (aim.clone(), state.position.clone(), self.looking_steps, None);
        task(Some(0), move |turn, store| {
            if sum.is_none() {
                look_for_faults(&position, looking_steps, store, turn.budget)?;
            }
            Ok(match winner(&position, &mut sum, turn, store)? {
                Poll::Done(Fact { value, evidence }) => {
                    store.sums.has_served = true;
                    let result = if value.is_zero() { Int::NEG_ONE } else { Int::ONE };
                    let value = if let Aim::Reaches(least) = &aim { (result >= *least).into() } else { result };
                    Poll::Done(Fact { value, evidence: evidence.of_safe_play(&proof) })
                }
                open => open,
            })
        })
    }
}

/// One turn on the winner: first the look for a `win` move, and then the `sum` in the safe game.
fn winner(position: &Position, sum: &mut Option<RelatedSum>, turn: Turn<'_>, store: &Store) -> Result<Poll> {
    if let Some(sum) = sum {
        return sum.poll(turn, store);
    }
    match store.related(&Relation::SafePlay).has_parts_of(position, &turn.budget.attempt().with_steps(turn.fuel)) {
        Ok(true) => sum.insert(RelatedSum::new(store, Relation::SafePlay, position.clone(), false)).poll(turn, store),
        Ok(false) => Ok(Poll::computed(1)),
        Err(Error::Input(_)) => Ok(Poll::GaveUp(None)),
        Err(stop) if stop.wants_steps() => turn.budget.check().map(|()| Poll::OutOfFuel),
        Err(stop) => Err(stop),
    }
}

/// Fails if a short search of all play from the parts meets a loop or a fault.
fn look_for_faults(position: &Position, steps: u64, store: &mut Store, budget: &Budget) -> Result<()> {
    let Some(left) = steps.checked_sub(store.sums.looked).filter(|&left| left > 0) else { return Ok(()) };
    let (attempt, unended) = (&budget.attempt().with_steps(left), store.related_mut(&Relation::Unended));
    let values = unended.exact.values_mut(unended.rules.under_normal_play().1);
    match position.present().try_for_each(|(part, _)| values.by_search(part, attempt).map(drop)) {
        Ok(()) => store.sums.looked += attempt.steps_spent(),
        Err(Error::Stopped(_)) => store.sums.looked = steps,
        Err(fault) => return Err(fault),
    }
    budget.check()
}
