//! Whole positions by a search, or by retrograde analysis, with the moves that the interpreter gives.

use grundy_core::{Budget, Result};
use grundy_minimax::Aim;
use grundy_rules::State;

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, Turn};
use crate::store::Store;

pub(crate) struct Interpreted {
    /// The steps of its first turn, in which it leaves out no move, and so sees every loop and fault near the position.
    pub look: u64,
}

/// The forecast with which it comes after every method that serves a packed state, and before the definition.
const IN_WAITING: u64 = u64::MAX / 2;

struct Work {
    aim: Aim,
    state: State,
    forecast: Option<u64>,
}

impl Method for Interpreted {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Result(aim, state) = goal.clone() else { return Ok(None) };
        let forecast =
            Some(if store.whole.minimax.is_packed(&state) { IN_WAITING } else { self.look.min(store.whole.patience) });
        Ok(Some(Box::new(Work { aim, state, forecast })))
    }
}

impl Task for Work {
    fn forecast(&self) -> Option<u64> {
        self.forecast
    }

    fn poll(&mut self, turn: Turn<'_>, store: &mut Store) -> Result<Poll> {
        let (minimax, is_loopy) = (&store.whole.minimax, store.rules.convention().is_loopy);
        let is_packed = minimax.is_packed(&self.state);
        let (fuel, prunes) = match self.forecast.take() {
            // Its turn has come all the same, so the compiled methods have given up.
            Some(IN_WAITING) if is_packed => return Ok(Poll::GaveUp(None)),
            _ if is_packed => {
                self.forecast = Some(IN_WAITING);
                return Ok(Poll::OutOfFuel);
            }
            Some(look @ ..IN_WAITING) => (look, false),
            // Retrograde analysis cannot be resumed, so it is cut off only for the sake of compiling.
            _ if is_loopy && !minimax.may_pack(&self.state) => (u64::MAX, false),
            _ => (turn.fuel, !is_loopy),
        };
        let attempt = &turn.budget.attempt().with_steps(fuel);
        let found = store.whole.work(|minimax| minimax.by_interpreted_search(&self.aim, &self.state, prunes, attempt));
        store.whole.interpreted_steps += attempt.steps_spent();
        turn.ended_with(found, prunes)
    }
}
