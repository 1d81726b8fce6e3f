//! Tables with a place for every state of a shape.

mod backward;
mod grid;
mod offsets;
mod sieve;
mod sweep;
mod window;

use grundy_core::{Budget, Result};
use grundy_rules::Convention;
pub use sieve::Sieve;

use crate::nest::Program;

/// The quickest way to fill a table that a program allows.
pub enum Plan {
    Sweep(sweep::Plan),
    Sieve(sieve::Plan),
    Backward(backward::Plan),
}

pub enum Table {
    Sweep(sweep::Sweep),
    Sieve(Sieve),
    Backward(backward::Backward),
}

impl Plan {
    /// For the program of a game's only shape.
    pub fn new(program: &Program, convention: Convention, budget: &Budget) -> Result<Option<Plan>> {
        grundy_core::with_deep_stack(|| {
            if convention.impartial().is_some()
                && let Some(sieve) = sieve::Plan::new(program, budget)?
            {
                return Ok(Some(Plan::Sieve(sieve)));
            }
            // Where every move leads to an earlier position, play ends even if it is allowed not to.
            let backward = convention.is_loopy.then(|| backward::Plan::new(program)).flatten().map(Plan::Backward);
            Ok(backward.or_else(|| sweep::Plan::new(program, convention.is_scoring).map(Plan::Sweep)))
        })
    }

    pub fn steps(&self) -> u64 {
        match self {
            Plan::Sweep(plan) => plan.steps(),
            Plan::Sieve(plan) => plan.steps(),
            Plan::Backward(plan) => plan.steps(),
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Plan::Sweep(plan) => plan.memory(),
            Plan::Sieve(plan) => plan.memory(),
            Plan::Backward(plan) => plan.memory(),
        }
    }

    /// Whether its table gives the remoteness.
    pub fn has_lengths(&self) -> bool {
        matches!(self, Plan::Backward(_))
    }

    /// `None` if the table cannot be trusted.
    pub fn fill(&self, program: &Program, budget: &Budget) -> Result<Option<Table>> {
        budget.note(|| match self {
            Plan::Sweep(plan) => plan.describe(),
            Plan::Sieve(plan) => plan.describe(),
            Plan::Backward(plan) => plan.describe(),
        });
        grundy_core::with_deep_stack(|| {
            Ok(match self {
                Plan::Sweep(plan) => plan.fill(program, budget)?.map(Table::Sweep),
                Plan::Sieve(plan) => Some(Table::Sieve(plan.fill(budget)?)),
                Plan::Backward(plan) => plan.fill(program, budget)?.map(Table::Backward),
            })
        })
    }
}

impl Table {
    /// The result of a state that exists, and its remoteness if the table has that.
    pub fn get(&self, fields: &[i64], mover: usize) -> Option<(i64, Option<i64>)> {
        match self {
            Table::Sweep(table) => table.result(fields, mover).map(|result| (result, None)),
            Table::Sieve(table) => table.wins(fields.iter().copied()).map(|wins| (if wins { 1 } else { -1 }, None)),
            Table::Backward(table) => Some(crate::retrograde::result_and_length(table.verdict(fields, mover))),
        }
    }
}
