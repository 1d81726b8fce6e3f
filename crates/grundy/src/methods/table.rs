//! A dense table of all the parts below one.

use grundy_core::{Budget, Error, Result, StopReason};
use grundy_solve::Exact;

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::{FillAhead, Store};

pub(crate) struct Table {
    /// One that is forecast to take no more than this goes first.
    pub cheap: u64,
    /// How many times too low or too high a forecast may be.
    pub overrun: u64,
    pub ahead: FillAhead,
    /// With this it is for the parts that seem to suit a search better, up to so many steps.
    pub most_if_sparse: Option<u64>,
}

/// The steps of the table for a goal, where one suits it; `u64::MAX` if it would not fit.
pub(super) fn table_forecast(goal: &Goal, store: &Store, budget: &Budget) -> Option<u64> {
    match (goal, goal.valued_part(&store.rules)) {
        (Goal::Table(impartial, last), _) => store.exact.values(*impartial).table_forecast(0, last, budget),
        (_, valued) => valued.and_then(|(impartial, part)| store.exact.values(impartial).forecast(part, budget)),
    }
}

impl Method for Table {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Table { cheap, overrun, ahead, most_if_sparse } = *self;
        let forecast = match (most_if_sparse, goal.valued_part(&store.rules)) {
            (None, _) => table_forecast(goal, store, budget),
            (Some(most), valued) => valued.and_then(|(impartial, part)| {
                store.exact.values(impartial).sparse_forecast(part, budget).filter(|&steps| steps <= most)
            }),
        };
        let Some(forecast) = forecast else { return Ok(None) };
        // The game of the setting has the same table without the axes for the constant fields.
        if forecast > cheap && store.common_setting(goal).is_some() {
            return Ok(None);
        }
        let (goal, mut steps) = (goal.clone(), forecast.saturating_mul(overrun).saturating_add(cheap));
        // One that seems not to fit comes last. It may yet, if its values stay small.
        task(Some(if forecast <= cheap { 0 } else { forecast }), move |turn, store| {
            // A sparse table that has overrun is following play outside its box, which the search does better.
            if most_if_sparse.is_some() && turn.round.number > 1 {
                return Ok(Poll::GaveUp(None));
            }
            if turn.budget.steps_left().is_some_and(|left| left < forecast / overrun) {
                return Ok(Poll::GaveUp(Some(Error::stopped(StopReason::Steps))));
            }
            let (attempt, valued) = (&turn.budget.attempt().with_steps(steps), goal.valued_part(&store.rules));
            let fill = |exact: &mut Exact| match (&goal, valued) {
                (Goal::Table(impartial, last), _) => {
                    exact.values_mut(*impartial).table(0, last, attempt).map(|_| Some(0))
                }
                (_, valued) => {
                    valued.map_or(Ok(None), |(impartial, part)| exact.values_mut(impartial).by_table(part, attempt))
                }
            };
            let value = match store.work_exactly(fill) {
                Err(stop) if stop.wants_steps() && turn.budget.check().is_ok() => {
                    steps = steps.saturating_mul(4);
                    return Ok(Poll::OutOfFuel);
                }
                filled => filled?,
            };
            if let Some((impartial, part)) = valued.filter(|_| value.is_some()) {
                store.misses.follow(part, forecast, store.exact.values_mut(impartial), ahead, turn.budget);
            }
            // A fault may lie in a part that play never reaches, so only a search can judge it.
            Ok(value.map_or(Poll::GaveUp(None), Poll::computed))
        })
    }
}
