//! Whole positions by rules that are compiled for their shape: a table, a sieve, a search or retrograde analysis.

use grundy_core::{Budget, Int, Result};
use grundy_minimax::Aim;
use grundy_rules::State;

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, Turn};
use crate::store::Store;

#[derive(Clone, Copy)]
pub(crate) struct Compiled {
    pub way: Way,
    /// Whether it gives winners under normal and misère play, or serves every other goal about a whole position.
    pub is_for_winners: bool,
    /// The steps that other methods get before the rules are first compiled.
    pub after: u64,
    /// Compiling that does not end within a turn of this many steps is not tried again.
    pub most_for_compiling: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Table,
    /// For the positions that have no table, and for boards and bags, where play mostly reaches little of it.
    Search,
    SearchBesideATable,
}

struct Work {
    method: Compiled,
    aim: Aim,
    state: State,
    forecast: Option<u64>,
}

impl Method for Compiled {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (aim, state) = match goal {
            Goal::Result(aim, state) if !self.is_for_winners => (aim.clone(), state.clone()),
            Goal::Outcome(position) if self.is_for_winners && store.common_setting(goal).is_none() => {
                // The searches for values are already compiled for numbers, and can split their sums.
                let is_numeric = goal.parts().iter().all(|part| store.rules.kinds()[part.kind].is_numeric());
                if is_numeric && self.way != Way::Table {
                    return Ok(None);
                }
                (Aim::Reaches(Int::ONE), State { position: position.clone(), mover: 0 })
            }
            _ => return Ok(None),
        };
        let after =
            if self.is_for_winners { self.after } else { self.after.min(store.whole.patience.saturating_mul(2)) };
        let forecast = Some(store.whole.price_of_packing(after));
        let mut work = Work { method: *self, aim, state, forecast };
        let minimax = &store.whole.minimax;
        let applies =
            if minimax.is_packed(&work.state) { work.plan(store, budget) } else { minimax.may_pack(&work.state) };
        Ok(applies.then(|| Box::new(work) as Box<dyn Task>))
    }
}

impl Work {
    /// Sets the forecast for a packed state, and says whether the method suits it.
    fn plan(&mut self, store: &Store, budget: &Budget) -> bool {
        let table = store.whole.minimax.table_forecast(&self.aim, &self.state, budget);
        self.forecast = table.filter(|_| self.method.way == Way::Table);
        match self.method.way {
            Way::Table => table.is_some(),
            Way::Search => table.is_none() || !store.whole.minimax.is_of_numbers(&self.state),
            // A table may yet fail, so a search waits beside it.
            Way::SearchBesideATable => true,
        }
    }
}

impl Task for Work {
    fn forecast(&self) -> Option<u64> {
        self.forecast
    }

    fn poll(&mut self, turn: Turn<'_>, store: &mut Store) -> Result<Poll> {
        let (Work { aim, state, .. }, way) = (&*self, self.method.way);
        let attempt = &turn.budget.attempt().with_steps(turn.fuel);
        let is_packed = store.whole.minimax.is_packed(state);
        let forecast = is_packed.then(|| store.whole.minimax.table_forecast(aim, state, turn.budget)).flatten();
        let is_planned =
            if way == Way::Table { forecast.is_some() && self.forecast == forecast } else { self.forecast.is_none() };
        if !is_packed || !is_planned {
            self.forecast = None;
            return match store.whole.pack(&self.state, attempt) {
                Ok(true) if self.plan(store, turn.budget) => Ok(Poll::OutOfFuel),
                Ok(_) => Ok(Poll::GaveUp(None)),
                Err(_) if turn.fuel >= self.method.most_for_compiling && turn.budget.check().is_ok() => {
                    store.whole.minimax.refuse(&self.state);
                    Ok(Poll::GaveUp(None))
                }
                Err(stop) => turn.ended_with(Err(stop), false),
            };
        }
        let prunes = store.whole.minimax.is_worth_pruning(state);
        // Retrograde analysis cannot be resumed, so it is cut off only for the sake of a table.
        let is_uncut = way == Way::Table || store.rules.convention().is_loopy && forecast.is_none();
        let budget = if is_uncut { turn.budget } else { attempt };
        let found = store.whole.work(|minimax| match way {
            Way::Table => minimax.by_table(aim, state, budget),
            _ => minimax.by_compiled_search(aim, state, prunes, budget),
        });
        let has_skipped =
            self.method.is_for_winners || way != Way::Table && prunes && !store.rules.convention().is_loopy;
        turn.ended_with(found, has_skipped)
    }
}
