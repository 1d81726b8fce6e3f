//! The plan for take-and-break games: the kernels of `grundy-heaps`, which avoid looking at most splits.

use grundy_core::{Budget, Result};
use grundy_heaps::{NimSequence, recognise_within};
use grundy_rules::Rules;
use grundy_rules::ir::KindId;

use crate::store::Store;

/// Below this size the plan for splits is as fast, and needs no second copy of the values.
const LEAST_HEAPS: u64 = if cfg!(feature = "jit") { 20_000 } else { 200 };

/// The sequence of a kind, if its rules are those of a take-and-break game.
#[derive(Debug, Default)]
pub struct Heaps {
    is_examined: bool,
    sequence: Option<Box<NimSequence>>,
}

impl Heaps {
    pub fn sequence(&mut self, rules: &Rules, kind: KindId, budget: &Budget) -> Result<Option<&mut NimSequence>> {
        if !self.is_examined {
            self.sequence = recognise_within(rules, kind, budget)?.map(|game| Box::new(NimSequence::new(game)));
            self.is_examined = true;
        }
        Ok(self.sequence.as_deref_mut())
    }

    pub fn known(&self) -> Option<&NimSequence> {
        self.sequence.as_deref()
    }

    /// Whether the plan applies to a table of `count` heaps.
    pub fn applies(&mut self, rules: &Rules, kind: KindId, count: u64, budget: &Budget) -> Result<bool> {
        let sequence = if count < LEAST_HEAPS { None } else { self.sequence(rules, kind, budget)? };
        let Some(game) = sequence.map(|it| it.game()).filter(|game| game.splits()) else { return Ok(false) };
        budget.note(|| {
            format!("table of {}: symmetric splits of the take-and-break game {game}", rules.kinds()[kind].name)
        });
        Ok(true)
    }

    /// Stores the values of the heaps `first..=last`, and says how many of them it got to.
    pub fn fill(
        &mut self,
        store: &mut Store,
        kind: KindId,
        first: u64,
        last: u64,
        budget: &Budget,
    ) -> (u64, Result<()>) {
        let sequence = self.sequence.as_mut().expect("the plan applies");
        let outcome = sequence.extend_to(last as usize + 1, budget);
        let values = sequence.values();
        let mut done = 0;
        for (heap, value) in (first..=last).map_while(|heap| Some((heap, values.get(heap as usize)?))) {
            match store.admit(value, budget) {
                Ok(cell) => store.set(kind, &[heap], cell),
                Err(error) => return (done, Err(error)),
            }
            done += 1;
        }
        (done, outcome)
    }
}
