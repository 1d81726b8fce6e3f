//! Filling a table ahead of a loop that climbs through it.
//!
//! Each part beyond a table costs a forecast and a fill of its own, which takes far longer than working out one entry.

use std::collections::HashMap;

use grundy_core::{Budget, StopReason};
use grundy_rules::Part;
use grundy_rules::ir::KindId;
use grundy_solve::Exact;

/// How many small steps up show that a loop is climbing.
const CLIMB: u32 = 16;

/// The steps that one fill of a line may take: about a second. The table keeps what it has by then.
const FILL_STEPS: u64 = 100_000_000;

/// What a part beyond the table costs besides its moves.
const STEPS_PER_MISS: u64 = 1000;

/// A box is filled once the parts beyond it have cost this fraction of its forecast.
const SHARE_OF_FORECAST: u64 = 8;

/// A box is given up when it has taken this many times its forecast.
const OVERRUN: u64 = 8;

/// Watches the parts that had to be worked out.
#[derive(Default)]
pub(crate) struct Lookahead {
    last: (KindId, u64),
    steps_up: u32,
    boxes: HashMap<KindId, Misses>,
    /// A fill met a fault or endless play, which the loop may never reach.
    has_failed: bool,
}

/// The parts of several fields that lay beyond the box of their kind.
struct Misses {
    /// The far corner of the box.
    filled: Vec<u64>,
    /// The greatest of each field since it was filled.
    reached: Vec<u64>,
    /// The steps that they have cost.
    spent: u64,
    /// A forecast takes time too, so the next waits until this much is spent.
    next_forecast: u64,
}

impl Misses {
    fn beyond(filled: Vec<u64>) -> Misses {
        Misses { reached: filled.clone(), filled, spent: 0, next_forecast: u64::from(CLIMB) * STEPS_PER_MISS }
    }
}

impl Lookahead {
    /// Hears that a table has just been extended to `part` for about `steps`, and may extend it further.
    pub fn follow(&mut self, part: &Part, steps: u64, exact: &mut Exact, budget: &Budget) {
        let fields: Option<Vec<u64>> = part.fields.iter().map(|field| field.as_int()?.try_into().ok()).collect();
        match fields.as_deref().filter(|_| !self.has_failed) {
            None | Some([]) => {}
            Some(&[size]) => self.follow_line(part.kind, size, exact, budget),
            Some(fields) => self.follow_box(part.kind, fields, steps, exact, budget),
        }
    }

    /// A line grows in place, so an eighth more is enough.
    fn follow_line(&mut self, kind: KindId, size: u64, exact: &mut Exact, budget: &Budget) {
        let (last_kind, before) = std::mem::replace(&mut self.last, (kind, size));
        let is_step_up = last_kind == kind && size > before && size - before <= 4 + size / 64;
        self.steps_up = if is_step_up { self.steps_up.saturating_add(1) } else { 0 };
        if self.steps_up < CLIMB {
            return;
        }
        let end = size.saturating_add(size / 8);
        match exact.table(kind, &[end], &budget.attempt().with_steps(FILL_STEPS)) {
            Ok(_) => self.last.1 = end,
            Err(error) => (self.has_failed, self.steps_up) = (error.stop_reason().is_none(), 0),
        }
    }

    /// A box may be swept afresh, so each side that the loop has passed grows by a quarter. A loop through a thin slice
    /// of its box never spends enough to have it filled.
    fn follow_box(&mut self, kind: KindId, fields: &[u64], steps: u64, exact: &mut Exact, budget: &Budget) {
        let misses = self.boxes.entry(kind).or_insert_with(|| Misses::beyond(vec![0; fields.len()]));
        misses.reached.iter_mut().zip(fields).for_each(|(reached, &field)| *reached = field.max(*reached));
        misses.spent = misses.spent.saturating_add(steps).saturating_add(STEPS_PER_MISS);
        if misses.spent < misses.next_forecast {
            return;
        }
        misses.next_forecast = misses.spent.saturating_add(misses.spent / 2);
        let grown = |(&reached, &filled): (&u64, &u64)| match reached > filled {
            true => reached.saturating_add(reached / 4 + 1),
            false => filled,
        };
        let corner: Vec<u64> = misses.reached.iter().zip(&misses.filled).map(grown).collect();
        let is_earned = |cost: &u64| *cost < u64::MAX && cost / SHARE_OF_FORECAST <= misses.spent;
        let Some(cost) = exact.table_cost(kind, &corner, budget).filter(is_earned) else { return };
        let allowance = budget.attempt().with_steps(cost.max(misses.spent).saturating_mul(OVERRUN));
        let memory = budget.memory_left();
        match exact.table(kind, &corner, &allowance).map(drop) {
            Ok(()) => *misses = Misses::beyond(corner),
            // Play beyond the loop's reach may be endless, and what it has stored would starve the loop.
            Err(error) if error.stop_reason() == Some(StopReason::Memory) || budget.memory_left() < memory / 2 => {
                exact.forget();
                self.has_failed = true;
            }
            Err(error) => {
                self.has_failed = error.stop_reason().is_none();
                misses.next_forecast = misses.spent.saturating_mul(OVERRUN);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Reference, Rules};

    use super::*;
    use crate::engine::{Inquiry, Knowledge, Trust};

    /// Compares each part with the definition, and returns how many were not yet in the table.
    fn misses(rules: &str, parts: impl Iterator<Item = [u64; 2]>) -> usize {
        let (rules, budget) = (Rules::from_text(rules).unwrap(), Budget::unlimited());
        let (mut knowledge, mut reference) = (Knowledge::new(&rules), Reference::new(&rules, &budget));
        let mut inquiry = Inquiry { trust: Trust::RulesOnly, ..Inquiry::new(&rules, &mut knowledge, &budget) };
        let is_miss = |part: &Part| {
            let was_known = inquiry.knowledge.exact.known(part).is_some();
            assert_eq!(inquiry.part_value(part), reference.part_value(part).map(Into::into));
            !was_known
        };
        parts.map(|fields| Part::of_ints(0, fields)).filter(is_miss).count()
    }

    #[test]
    fn a_loop_through_a_box_finds_most_parts_filled() {
        let rules = "p(a, b) -> p(a - t, b) for t in 1..3; p(a, b) -> p(a - t, b - 2 * t) for t in 1..2";
        assert!(misses(rules, (0..120).flat_map(|b| (0..120).map(move |a| [a, b]))) < 1000);
        assert!(misses(rules, (0..170).flat_map(|b| (0..=b).map(move |a| [a, b]))) < 1000);
    }

    #[test]
    fn a_fault_that_the_loop_never_reaches_does_not_stop_it() {
        let rules = "p(a, b) -> p(a - 1, b); p(a, b) -> p(a, b - 1); p(a, b) -> p(a, b) if a == 40";
        assert!(misses(rules, (0..40).flat_map(|b| (0..40).map(move |a| [a, b]))) > 0);
    }
}
