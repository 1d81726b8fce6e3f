//! The bound on the work of one recognition.

use std::cell::{Cell, OnceCell};

use grundy_core::{Budget, Error, Result};

/// The budget is consulted once in this many units of effort.
const BATCH: usize = 1024;

/// Counts the inequalities handled. Running out of effort is the same on every machine, and means "not recognised";
/// running out of budget means nothing, so it is kept apart.
pub(super) struct Effort {
    left: Cell<usize>,
    budget: Budget,
    stop: OnceCell<Error>,
}

impl Effort {
    pub fn new(limit: usize, budget: &Budget) -> Effort {
        Effort { left: Cell::new(limit), budget: budget.clone(), stop: OnceCell::new() }
    }

    pub fn spend(&self, amount: usize) -> Option<()> {
        let left = self.left.get().checked_sub(amount).filter(|_| self.stop.get().is_none())?;
        if self.left.replace(left) / BATCH == left / BATCH {
            return Some(());
        }
        self.budget.check().map_err(|stop| self.stop.set(stop)).ok()
    }

    /// What was found, unless the budget ran out on the way.
    pub fn finish<T>(self, found: T) -> Result<T> {
        self.stop.into_inner().map_or(Ok(found), Err)
    }
}
