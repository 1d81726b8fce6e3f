//! A quick look for a period, for plots to mark.

use std::time::Duration;

use grundy_core::{Budget, Status};
use grundy_laws::{About, Advance, Finding, Goal};

use crate::Game;

const QUICK_HUNT: Duration = Duration::from_secs(1);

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
    /// The period of the first kind's values, if a hunt of about a second finds one. [`Game::analyze`] looks harder.
    pub fn period(&self, budget: &Budget) -> Option<Period> {
        let kind = &self.rules.kinds()[0];
        if self.is_misere() || kind.fields.len() != 1 || !kind.is_numeric() {
            return None;
        }
        self.inquire(budget, |inquiry| {
            inquiry.hunt_time = inquiry.hunt_time.min(QUICK_HUNT);
            while inquiry.hunt_round(&Goal::Values(0), QUICK_HUNT) == Ok(Advance::Open) {}
            let of_first_kind =
                |it: &&Finding| it.law().subject().kinds() == [0] && it.law().subject().about() == About::Value;
            inquiry.knowledge.hunt.laws().iter().filter(of_first_kind).find_map(|finding| {
                let found = finding.law().periodicity()?;
                Some(Period {
                    preperiod: found.preperiod,
                    period: found.period,
                    saltus: found.saltus,
                    status: finding.status(),
                })
            })
        })
    }
}
