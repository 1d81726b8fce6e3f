//! What is known of whole positions, as opposed to the values of parts.

use grundy_core::{Budget, Result, StopReason};
use grundy_minimax::{Aim, Minimax};
use grundy_rules::{Position, Rules, State};

pub(crate) struct WholePositions {
    pub minimax: Minimax,
    /// What has been spent on compiling in all, and on searches by the interpreter since the last time.
    packing_steps: u64,
    pub interpreted_steps: u64,
    /// What the searches for winners have spent, one goal after another.
    winner_steps: u64,
    /// The most steps that the interpreter gets for a result before the rules are first compiled.
    pub patience: u64,
}

/// What the same rules with other params have shown.
#[derive(Clone, Copy)]
pub(crate) struct Experience {
    patience: u64,
}

impl WholePositions {
    pub fn new(rules: &Rules) -> WholePositions {
        WholePositions {
            minimax: Minimax::new(rules),
            packing_steps: 0,
            interpreted_steps: 0,
            winner_steps: 0,
            patience: u64::MAX,
        }
    }

    /// Compiling that has proved cheap comes sooner next time. While the interpreter does all the work, and that is
    /// more than `least` steps, its time is cut down until compiling has been tried.
    pub fn experience(&self, least: u64) -> Experience {
        let patience = match self.minimax.has_packing() {
            true => self.packing_steps.saturating_mul(2).max(least),
            false if self.packing_steps > 0 => u64::MAX,
            false if self.interpreted_steps > 2 * least => {
                (self.interpreted_steps / 4).min(self.patience / 2).max(least)
            }
            false => self.patience,
        };
        Experience { patience }
    }

    pub fn learn_from(&mut self, experience: Experience) {
        self.patience = experience.patience;
    }

    /// The steps that other methods get before the rules are compiled again. So questions about ever new shapes spend
    /// no more on compiling than on the interpreter, and many small ones do come to be compiled.
    pub fn price_of_packing(&self, first_price: u64) -> u64 {
        (first_price + self.packing_steps).saturating_sub(self.interpreted_steps).max(1)
    }

    /// See [`Minimax::pack`]. The attempt has a limit on steps of its own.
    pub fn pack(&mut self, state: &State, attempt: &Budget) -> Result<bool> {
        let packed = self.minimax.pack(state, attempt);
        (self.packing_steps, self.interpreted_steps) = (self.packing_steps + attempt.steps_spent(), 0);
        packed
    }

    /// Hears of a short search for a winner. Once many have cost as much as a table would, that is filled, since the
    /// next question is likely to be near.
    pub fn follow_search(&mut self, position: &Position, steps: u64, first_price: u64, budget: &Budget) {
        (self.interpreted_steps, self.winner_steps) = (self.interpreted_steps + steps, self.winner_steps + steps);
        if self.price_of_packing(first_price) > 1 {
            return;
        }
        let (state, spent) = (State { position: position.clone(), mover: 0 }, self.winner_steps);
        // Whatever stops this work is met again by the question, if it matters.
        if self.pack(&state, &budget.attempt().with_steps(spent)) == Ok(true)
            && self.minimax.table_forecast(&Aim::Result, &state, budget).is_some_and(|steps| steps <= spent)
        {
            _ = self.work(|minimax| minimax.by_table(&Aim::Result, &state, budget));
        }
    }

    /// If the work runs out of memory, what it holds would starve everything else, and is freed.
    pub fn work<T>(&mut self, work: impl FnOnce(&mut Minimax) -> Result<T>) -> Result<T> {
        let outcome = work(&mut self.minimax);
        if outcome.as_ref().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Memory)) {
            self.minimax.forget();
        }
        outcome
    }
}
