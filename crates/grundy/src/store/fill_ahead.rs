//! Filling a table ahead of a loop that climbs through it.
//!
//! Each part beyond a table costs a forecast and a fill of its own, which takes far longer than working out one entry.

use std::collections::HashMap;

use grundy_core::{Budget, StopReason};
use grundy_rules::Part;
use grundy_rules::ir::KindId;
use grundy_solve::GrundyValues;

/// When and how far tables are filled ahead.
#[derive(Clone, Copy)]
pub(crate) struct FillAhead {
    /// How many small steps up show that a loop is climbing.
    pub climb: u32,
    /// The steps that one fill of a line may take. The table keeps what it has by then.
    pub line_steps: u64,
    /// What a part beyond the table costs besides its moves.
    pub steps_per_miss: u64,
    /// A box is filled once the parts beyond it have cost this fraction of its forecast.
    pub share_of_forecast: u64,
    /// A box is given up when it has taken this many times its forecast.
    pub overrun: u64,
}

/// Watches the parts that had to be worked out.
#[derive(Default)]
pub(crate) struct Misses {
    last: (KindId, u64),
    steps_up: u32,
    boxes: HashMap<KindId, BoxMisses>,
    /// A fill met a fault or endless play, which the loop may never reach.
    has_failed: bool,
}

/// The parts of several fields that lay beyond the box of their kind.
struct BoxMisses {
    /// The far corner of the box.
    filled: Vec<u64>,
    /// The greatest of each field since it was filled.
    reached: Vec<u64>,
    /// The steps that they have cost.
    spent: u64,
    /// A forecast takes time too, so the next waits until this much is spent.
    next_forecast: u64,
}

impl BoxMisses {
    fn beyond(filled: Vec<u64>, policy: FillAhead) -> BoxMisses {
        BoxMisses {
            reached: filled.clone(),
            filled,
            spent: 0,
            next_forecast: u64::from(policy.climb) * policy.steps_per_miss,
        }
    }
}

impl Misses {
    /// Hears that a table has just been extended to `part` for about `steps`, and may extend it further.
    pub fn follow(&mut self, part: &Part, steps: u64, values: &mut GrundyValues, policy: FillAhead, budget: &Budget) {
        let fields: Option<Vec<u64>> = part.fields.iter().map(|field| field.as_int()?.try_into().ok()).collect();
        match fields.as_deref().filter(|_| !self.has_failed) {
            None | Some([]) => {}
            Some(&[size]) => self.follow_line(part.kind, size, values, policy, budget),
            Some(fields) => self.follow_box(part.kind, fields, steps, values, policy, budget),
        }
    }

    /// A line grows in place, so an eighth more is enough.
    fn follow_line(&mut self, kind: KindId, size: u64, values: &mut GrundyValues, policy: FillAhead, budget: &Budget) {
        let (last_kind, before) = std::mem::replace(&mut self.last, (kind, size));
        let is_step_up = last_kind == kind && size > before && size - before <= 4 + size / 64;
        self.steps_up = if is_step_up { self.steps_up.saturating_add(1) } else { 0 };
        if self.steps_up < policy.climb {
            return;
        }
        let end = size.saturating_add(size / 8);
        match values.table(kind, &[end], &budget.attempt().with_steps(policy.line_steps)) {
            Ok(_) => self.last.1 = end,
            Err(error) => (self.has_failed, self.steps_up) = (error.stop_reason().is_none(), 0),
        }
    }

    /// A box may be swept afresh, so each side that the loop has passed grows by a quarter. A loop through a thin slice
    /// of its box never spends enough to have it filled.
    fn follow_box(
        &mut self,
        kind: KindId,
        fields: &[u64],
        steps: u64,
        values: &mut GrundyValues,
        policy: FillAhead,
        budget: &Budget,
    ) {
        let misses = self.boxes.entry(kind).or_insert_with(|| BoxMisses::beyond(vec![0; fields.len()], policy));
        misses.reached.iter_mut().zip(fields).for_each(|(reached, &field)| *reached = field.max(*reached));
        misses.spent = misses.spent.saturating_add(steps).saturating_add(policy.steps_per_miss);
        if misses.spent < misses.next_forecast {
            return;
        }
        misses.next_forecast = misses.spent.saturating_add(misses.spent / 2);
        let grown = |(&reached, &filled): (&u64, &u64)| match reached > filled {
            true => reached.saturating_add(reached / 4 + 1),
            false => filled,
        };
        let corner: Vec<u64> = misses.reached.iter().zip(&misses.filled).map(grown).collect();
        let is_earned = |cost: &u64| *cost < u64::MAX && cost / policy.share_of_forecast <= misses.spent;
        let Some(cost) = values.table_forecast(kind, &corner, budget).filter(is_earned) else { return };
        let attempt = budget.attempt().with_steps(cost.max(misses.spent).saturating_mul(policy.overrun));
        let memory = budget.memory_left();
        match values.table(kind, &corner, &attempt).map(drop) {
            Ok(()) => *misses = BoxMisses::beyond(corner, policy),
            // Play beyond the loop's reach may be endless, and what it has stored would starve the loop.
            Err(error) if error.stop_reason() == Some(StopReason::Memory) || budget.memory_left() < memory / 2 => {
                values.forget();
                self.has_failed = true;
            }
            Err(error) => {
                self.has_failed = error.stop_reason().is_none();
                misses.next_forecast = misses.spent.saturating_mul(policy.overrun);
            }
        }
    }
}
