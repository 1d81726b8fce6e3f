//! Misère sums whose parts are Nim heaps in disguise, by Bouton's theorem.

use std::sync::Arc;

use grundy_core::{Budget, Int, Result, StepBudget};
use grundy_kernel::{Need, NimHeaps};
use grundy_rules::Position;

use crate::evidence::Evidence;
use crate::goal::{Goal, Relation};
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

/// The winner of such a sum, of any number of parts.
pub(crate) struct AsNimHeaps;

impl Method for AsNimHeaps {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Goal::Outcome(position), true) = (goal, store.rules.convention().is_misere) else { return Ok(None) };
        task_on_nim_heaps(position, store, |heaps, _| Some(NimHeaps::mover_wins(heaps).into()))
    }
}

/// A task that has the parts of a sum shown to be Nim heaps, and then answers from the size and the copies of each, or
/// gives up.
pub(super) fn task_on_nim_heaps(
    position: &Position,
    store: &Store,
    answer: impl Fn(Vec<(Int, &Int)>, &mut Store) -> Option<Int> + Send + 'static,
) -> Result<Option<Box<dyn Task>>> {
    let position = position.clone();
    let lacking = |store: &Store, position: &Position| {
        position.terms.iter().map(|(part, _)| part.kind).find(|kind| !store.nim_heaps.contains_key(kind))
    };
    task((lacking(store, &position).is_none() && !position.terms.is_empty()).then_some(0), move |turn, store| {
        match (turn.heard, lacking(store, &position)) {
            (Some(Err(_)), _) => return Ok(Poll::GaveUp(None)),
            (_, Some(kind)) => return Ok(Poll::Needs(Goal::NimHeaps(kind))),
            (_, None) => {}
        }
        let mut heaps = Vec::new();
        for (part, copies) in &position.terms {
            turn.budget.spend(20)?;
            heaps.push((store.nim_heaps[&part.kind].0.value(&part.ints().unwrap_or_default(), turn.budget)?, copies));
        }
        let evidence = Evidence::of_nim_heaps(position.terms.iter().map(|(part, _)| &store.nim_heaps[&part.kind]));
        Ok(answer(heaps, store).map_or(Poll::GaveUp(None), |value| Poll::Done(Fact { value, evidence })))
    })
}

/// The proof that the parts of a kind are such heaps.
pub(crate) struct NimHeapsTheorem {
    pub steps: u64,
}

impl Method for NimHeapsTheorem {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (&Goal::NimHeaps(kind), steps) = (goal, self.steps) else { return Ok(None) };
        task(Some(0), move |turn, store| {
            let (need, normal) =
                (Need::Value(kind), store.relate(&Relation::NormalPlay, |it| it.under_normal_play().0));
            let Some((_, law)) = normal.laws.proved(&need) else {
                return Ok(turn
                    .heard
                    .map_or(Poll::Needs(Goal::Law(need).within(Relation::NormalPlay)), |_| Poll::GaveUp(None)));
            };
            let proof = law.as_misere_heaps(StepBudget { steps, budget: turn.budget })?;
            Ok(Poll::stored_if(proof.map(|proof| store.nim_heaps.insert(kind, Arc::new(proof))).is_some()))
        })
    }
}
