//! Filling a table ahead of a loop that climbs through it.
//!
//! Each part beyond a table costs a forecast and a fill of its own, which takes far longer than working out one entry.

use grundy_core::Budget;
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Value};
use grundy_solve::Exact;

/// How many small steps up show that a loop is climbing.
const CLIMB: u32 = 16;

/// The steps that one fill may take: about a second. The table keeps what it has by then.
const FILL_STEPS: u64 = 100_000_000;

/// Watches the parts of one field that had to be worked out.
#[derive(Default)]
pub(crate) struct Lookahead {
    last: (KindId, u64),
    steps_up: u32,
    /// A fill met a fault, which play may never reach.
    has_failed: bool,
}

impl Lookahead {
    /// Hears that a table has just been extended to `part`, and may extend it by an eighth more.
    pub fn follow(&mut self, part: &Part, exact: &mut Exact, budget: &Budget) {
        let [Value::Int(size)] = &part.fields[..] else { return };
        let Ok(size) = u64::try_from(size) else { return };
        let (kind, before) = std::mem::replace(&mut self.last, (part.kind, size));
        let is_step_up = kind == part.kind && size > before && size - before <= 4 + size / 64;
        self.steps_up = if is_step_up { self.steps_up.saturating_add(1) } else { 0 };
        if self.steps_up < CLIMB || self.has_failed {
            return;
        }
        let end = size.saturating_add(size / 8);
        match exact.table(kind, &[end], &budget.attempt().with_steps(FILL_STEPS)) {
            Ok(_) => self.last.1 = end,
            Err(error) => (self.has_failed, self.steps_up) = (error.stop_reason().is_none(), 0),
        }
    }
}
