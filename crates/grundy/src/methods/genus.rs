//! The genus of a position.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Result};
use grundy_values::misere::Genus;

use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

/// By the genera of all the sums that play reaches.
pub(crate) struct GenusBySearch;

impl Method for GenusBySearch {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Genus(position) = goal.clone() else { return Ok(None) };
        task(Some(0), move |turn, store| {
            let found =
                store.work_exactly(|exact| exact.genus(&position, &turn.budget.attempt().with_steps(turn.fuel)));
            turn.ended_with(found.map(|genus| store.misere.genus = Some(genus)).map(|()| Some(0.into())), false)
        })
    }
}

/// For parts that are Nim heaps in disguise, whatever their size.
pub(crate) struct GenusOfNimHeaps;

impl Method for GenusOfNimHeaps {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Genus(position) = goal else { return Ok(None) };
        let position = position.clone();
        let lacking = |store: &Store, position: &grundy_rules::Position| {
            position.terms.iter().map(|(part, _)| part.kind).find(|kind| !store.nim_heaps.contains_key(kind))
        };
        task((lacking(store, &position).is_none() && !position.terms.is_empty()).then_some(0), move |turn, store| {
            match (turn.heard, lacking(store, &position)) {
                (Some(Err(_)), _) => return Ok(Poll::GaveUp(None)),
                (_, Some(kind)) => return Ok(Poll::Needs(Goal::NimHeaps(kind))),
                (_, None) => {}
            }
            let (mut total, mut largest) = (0, 0);
            for (part, copies) in &position.terms {
                turn.budget.spend(20)?;
                let size = store.nim_heaps[&part.kind].0.value(&part.ints().unwrap_or_default(), turn.budget)?;
                let Ok(size) = u64::try_from(size) else { return Ok(Poll::GaveUp(None)) };
                (total, largest) = (if copies.bit(0) { total ^ size } else { total }, size.max(largest));
            }
            store.misere.genus = Some(Genus::of_nim_heaps(total, largest > 1));
            let evidence = Evidence::of_nim_heaps(position.terms.iter().map(|(part, _)| &store.nim_heaps[&part.kind]));
            Ok(Poll::Done(Fact { evidence, ..Fact::default() }))
        })
    }
}
