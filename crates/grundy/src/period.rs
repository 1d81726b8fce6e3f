//! A quick look for a period, for plots to mark.

use grundy_core::{Budget, Periodicity, Status};
use grundy_kernel::Need;

use crate::goal::Goal;
use crate::{Game, policy};

/// From `preperiod` on, the value at `n + period` is the value at `n` plus `saltus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The least heap from which it holds.
    pub preperiod: u64,
    /// The least period.
    pub period: u64,
    /// What each period adds.
    pub saltus: u64,
    /// `Proved` or `Conjectured`.
    pub status: Status,
}

impl Game {
    /// The period of the first kind's values, if a search of about a second finds one. [`Game::analyze`] looks harder.
    pub fn period(&self, budget: &Budget) -> Option<Period> {
        let kind = &self.rules.kinds()[0];
        if kind.fields.len() != 1 || !kind.is_numeric() || self.rules.impartial().is_none() {
            return None;
        }
        self.with_solver(budget, |solver| {
            let need = Need::Value(0);
            solver.limits.law_fuel = policy::LAW_FUEL_FOR_A_PLOT;
            solver.pursue(vec![Goal::Law(need.clone())], u64::MAX).ok()?;
            solver.store.laws.of(&need).find_map(|stored| {
                let Periodicity { preperiod, period, saltus } = stored.law().periodicity()?;
                Some(Period { preperiod, period, saltus, status: stored.finding.status() })
            })
        })
    }
}
