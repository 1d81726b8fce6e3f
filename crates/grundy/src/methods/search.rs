//! Memoised searches from a position.

use grundy_core::{Budget, Error, Result};
use grundy_solve::Exact;

use super::table::table_forecast;
use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::policy::{CHEAP, FILL_AHEAD, GLANCE, STALL};
use crate::store::Store;

pub(crate) struct Search {
    /// Whether it is for the positions that a table suits, or for the others.
    pub is_beside_a_table: bool,
    /// Whether it leaves each part at its first winning move, and so gives only the winner.
    pub stops_at_a_win: bool,
    /// It gives up after a turn of this many steps in which it has settled no position.
    pub stalls_at: u64,
}

impl Method for Search {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Search { is_beside_a_table, stops_at_a_win, stalls_at } = *self;
        let suits = match goal {
            Goal::Outcome(position) => !stops_at_a_win || position.is_one_part(),
            _ => matches!(goal, Goal::Value(..)) && !stops_at_a_win,
        };
        if !suits
            || store.common_setting(goal).is_some()
            || table_forecast(goal, store, budget).is_some() != is_beside_a_table
        {
            return Ok(None);
        }
        let goal = goal.clone();
        task((!stops_at_a_win).then_some(0), move |turn, store| {
            let fuel = if is_beside_a_table && !stops_at_a_win && turn.round.number == 1 {
                turn.fuel / GLANCE
            } else {
                turn.fuel
            };
            let (attempt, nodes) = (&turn.budget.attempt().with_steps(fuel), store.exact.nodes());
            let left = turn.budget.steps_left().filter(|_| !is_beside_a_table).unwrap_or(u64::MAX);
            let valued = goal.valued_part(&store.rules);
            let search = |exact: &mut Exact| match (&goal, valued) {
                (Goal::Outcome(position), _) if stops_at_a_win => {
                    exact.wins_by_first_move(&position.terms[0].0, attempt).map(u64::from)
                }
                (Goal::Outcome(position), None) => exact.wins(position, attempt).map(u64::from),
                (_, valued) => valued
                    .map(|(impartial, part)| exact.values_mut(impartial).by_search(part, attempt))
                    .expect("a value has a part"),
            };
            match store.work_exactly(search) {
                Ok(value) if stops_at_a_win => {
                    Ok(Poll::Done(Fact { value: value.into(), evidence: Evidence::of_first_winning_move() }))
                }
                Ok(value) => {
                    if let (Goal::Outcome(position), false) = (&goal, is_beside_a_table) {
                        let steps = FILL_AHEAD.steps_per_miss + attempt.steps_spent().min(CHEAP / 16);
                        store.whole.follow_search(position, steps, CHEAP, turn.budget);
                    }
                    Ok(Poll::computed(value))
                }
                Err(stop) if !stop.wants_steps() || turn.budget.check().is_err() => Err(stop),
                Err(_) if fuel >= stalls_at.min(left / STALL) && store.exact.nodes() == nodes => {
                    Err(Error::out_of_reach("play goes too deep to search"))
                }
                Err(_) => Ok(Poll::OutOfFuel),
            }
        })
    }
}
