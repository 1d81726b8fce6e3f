//! Deciding with automata in whichever digit order is cheaper.

use grundy_automata::{Algebra, Numeration, Order};
use grundy_core::{Budget, Result, StepBudget, cheaper_of};

/// No automaton in a proof may have more nodes than this.
const MAX_NODES: usize = 1 << 23;

/// With fewer steps than this, the second digit order is not worth a thread.
const MIN_STEPS_FOR_BOTH_ORDERS: u64 = 1 << 23;

/// Decides something with automata that read the most significant digit first, or else the least.
///
/// Both give the same answer, and either can be exponentially the worse.
pub(crate) fn in_either_order<T: Send>(
    numeration: Numeration,
    steps: StepBudget<'_>,
    decide: impl Fn(Algebra, &Budget) -> Result<T> + Sync,
) -> Result<T> {
    let in_order =
        |way: usize, budget: &Budget| decide(algebra(numeration, [Order::Msd, Order::Lsd][way], budget), budget);
    match steps.steps {
        ..MIN_STEPS_FOR_BOTH_ORDERS => in_order(0, &steps.attempt()),
        _ => cheaper_of(steps, MIN_STEPS_FOR_BOTH_ORDERS / 4, in_order),
    }
}

/// The operations on automata, within the size that a proof may have.
pub fn algebra(numeration: Numeration, order: Order, budget: &Budget) -> Algebra {
    Algebra::new(numeration, order, budget).with_node_limit(MAX_NODES)
}
