//! What one fit may spend.

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// How many expressions the bank holds.
    pub expressions: usize,
    /// How deeply cases may nest.
    pub depth: u32,
    /// Only a term that costs less is wanted.
    pub limit: u32,
    /// Whether the bank keeps to the operations that digit automata can do.
    pub plain: bool,
}

impl Plan {
    pub const PLAIN: Plan = Plan { expressions: 600, plain: true, ..Plan::QUICK };
    pub const QUICK: Plan = Plan { expressions: 1500, depth: 1, limit: u32::MAX, plain: false };
    pub const DEEP: Plan = Plan { expressions: 100_000, depth: 2, limit: u32::MAX, plain: false };

    pub fn below(self, limit: u32) -> Plan {
        Plan { limit, ..self }
    }

    /// The plan for one case of a term whose other parts cost `spent`.
    pub fn within(self, spent: u32) -> Plan {
        let expressions = (self.expressions / 24).max(600);
        Plan { expressions, depth: self.depth.saturating_sub(1), limit: self.limit.saturating_sub(spent), ..self }
    }
}
