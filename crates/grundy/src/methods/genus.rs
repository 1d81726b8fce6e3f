//! The genus of a position.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Result};
use grundy_values::misere::Genus;

use super::nim_heaps::task_on_nim_heaps;
use crate::goal::Goal;
use crate::method::{Method, Task, task};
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
        task_on_nim_heaps(position, store, |heaps, store| {
            let (mut total, mut largest) = (0, 0);
            for (size, copies) in heaps {
                let size = u64::try_from(size).ok()?;
                (total, largest) = (if copies.bit(0) { total ^ size } else { total }, size.max(largest));
            }
            store.misere.genus = Some(Genus::of_nim_heaps(total, largest > 1));
            Some(0.into())
        })
    }
}
