//! Exact work and the hunt for a law take turns, each with more effort than before, until one of them gets there.

use std::time::{Duration, Instant};

use grundy_core::{Budget, Error, Result, StopReason};
use grundy_laws::{Advance, Finding, Goal};
use grundy_rules::Part;
use grundy_solve::Exact;

use super::{Inquiry, Knowledge, Trust, leaving_time};

/// The steps of the first turn of exact work: a few milliseconds.
pub(super) const FIRST_TURN: u64 = 300_000;

/// Exact work that is forecast to take no more steps than this is simply done.
pub(super) const CHEAP: u64 = 2_000_000;

/// With a conjecture in hand, exact work is begun only if its forecast is below this: about half a minute.
const WORTH_CERTAINTY: u64 = 3_000_000_000;

/// A forecast is taken to be at most this many times too high.
const FORECAST_ERROR: u64 = 8;

/// With a conjecture in hand, exact work that has no forecast gets this many steps.
const LAST_TURN: u64 = 200_000_000;

/// Before the search for conjectures, which can take seconds, exact work that has no forecast gets this many steps.
const TURN_BEFORE_CONJECTURES: u64 = LAST_TURN / 2;

/// How a race ended.
pub(crate) enum Settled<T> {
    Exactly(T),
    ByLaw(Finding),
}

/// The exact side of a race.
struct Runner<Work> {
    work: Work,
    /// The forecast of its steps, if there is one.
    cost: Option<u64>,
    /// Why it cannot finish, however long it is given.
    dead_end: Option<Error>,
}

impl<Work> Runner<Work> {
    fn is_taking_turns(&self) -> bool {
        self.cost.is_none() && self.dead_end.is_none()
    }
}

impl Inquiry<'_> {
    /// Finishes `work`, whose forecast is `cost` steps, or else adopts a law that reaches `goal` for `parts`.
    pub fn race<T>(
        &mut self,
        goal: &Goal,
        parts: &[&Part],
        cost: Option<u64>,
        work: impl FnMut(&mut Exact, &Budget) -> Result<T>,
    ) -> Result<Settled<T>> {
        let mut runner = Runner { work, cost, dead_end: None };
        if self.trust > Trust::RulesOnly
            && cost.is_none_or(|cost| cost > CHEAP)
            && let Some(settled) = self.take_turns(goal, parts, &mut runner)?
        {
            return Ok(settled);
        }
        let conjecture = self.knowledge.hunt.best(goal).filter(|it| self.trusts(it));
        let is_short_of = |steps: u64| self.budget.steps_left().is_some_and(|left| left < steps);
        let budget = match (&conjecture, cost) {
            // A table that would not fit still leaves the chance that play is cut short.
            (None, Some(cost)) if cost < u64::MAX && is_short_of(cost / FORECAST_ERROR) => None,
            (None, _) => Some(self.budget.clone()),
            (Some(_), Some(cost)) => {
                (cost <= WORTH_CERTAINTY && !is_short_of(cost)).then(|| leaving_time(&self.budget))
            }
            (Some(_), None) => Some(leaving_time(&self.budget).with_steps(LAST_TURN)),
        };
        let stop = match (runner.dead_end.take(), budget) {
            (None, Some(budget)) => match self.run(&mut runner.work, &budget) {
                Err(stop @ Error::Stopped(_)) => stop,
                decided => return decided.map(Settled::Exactly),
            },
            (dead_end, _) => dead_end.unwrap_or_else(|| Error::stopped(StopReason::Steps)),
        };
        match conjecture.filter(|_| self.budget.check().is_ok()) {
            Some(finding) => Ok(self.settle_by(finding)),
            None => Err(self.with_obstacle(stop, goal)),
        }
    }

    fn take_turns<T>(
        &mut self,
        goal: &Goal,
        parts: &[&Part],
        runner: &mut Runner<impl FnMut(&mut Exact, &Budget) -> Result<T>>,
    ) -> Result<Option<Settled<T>>> {
        // A law is not worth more than half of the time that it would save.
        let mut worth = runner.cost.map_or(Duration::MAX, |steps| Duration::from_nanos(steps.saturating_mul(5)));
        let mut had_long_turn = false;
        loop {
            if let Some(proved) = self.knowledge.hunt.proved(goal) {
                return Ok(Some(self.settle_by(Finding::Proved(proved))));
            }
            if let Some(done) = self.take_turn(runner, self.knowledge.turn, Duration::MAX)? {
                return Ok(Some(Settled::Exactly(done)));
            }
            if !had_long_turn && self.knowledge.hunt.awaits_conjectures(goal) {
                had_long_turn = true;
                let share = self.budget.time_left().map_or(Duration::MAX, |left| left / 8);
                if let Some(done) = self.take_turn(runner, TURN_BEFORE_CONJECTURES, share)? {
                    return Ok(Some(Settled::Exactly(done)));
                }
            }
            let started = Instant::now();
            self.knowledge.hunt.hold_conjectures(runner.is_taking_turns() && !had_long_turn);
            let advance = self.hunt_round(goal, worth);
            self.knowledge.hunt.hold_conjectures(false);
            let advance = advance?;
            worth = worth.saturating_sub(started.elapsed());
            if advance == Advance::Reached {
                continue;
            }
            if let Some(fault) =
                parts.iter().find_map(|part| self.knowledge.hunt.fault_reached_from(part, &self.budget))
            {
                return Err(fault);
            }
            if advance == Advance::Exhausted {
                return Ok(None);
            }
            self.knowledge.turn = self.knowledge.turn.saturating_mul(4).min(LAST_TURN);
        }
    }

    /// One turn of exact work that has no forecast.
    fn take_turn<T>(
        &mut self,
        runner: &mut Runner<impl FnMut(&mut Exact, &Budget) -> Result<T>>,
        steps: u64,
        longest: Duration,
    ) -> Result<Option<T>> {
        if !runner.is_taking_turns() {
            return Ok(None);
        }
        match self.run(&mut runner.work, &self.budget.attempt().with_steps(steps).with_time_limit(longest)) {
            Err(stop) if matches!(stop.stop_reason(), Some(StopReason::Steps | StopReason::Time)) => {}
            Err(stop @ Error::Stopped(_)) => runner.dead_end = Some(stop),
            decided => return decided.map(Some),
        }
        Ok(None)
    }

    /// One round of the hunt, of at most `longest`. When its time is up, the hunt counts as exhausted.
    pub fn hunt_round(&mut self, goal: &Goal, longest: Duration) -> Result<Advance> {
        let allowed = self.hunt_time.min(longest);
        if allowed.is_zero() {
            return Ok(Advance::Exhausted);
        }
        let (started, Knowledge { hunt, heaps, .. }) = (Instant::now(), &mut *self.knowledge);
        let resumed = heaps.take_saved().map(|saved| hunt.resume(saved, &self.budget)).transpose();
        let advance = resumed.and_then(|_| hunt.advance(goal, &self.budget.attempt().with_time_limit(allowed)));
        self.hunt_time = self.hunt_time.saturating_sub(started.elapsed());
        match advance {
            Err(Error::Stopped(_)) => Ok(Advance::Exhausted),
            other => other,
        }
    }

    fn run<T>(&mut self, work: &mut impl FnMut(&mut Exact, &Budget) -> Result<T>, budget: &Budget) -> Result<T> {
        let outcome = work(&mut self.knowledge.exact, budget);
        if outcome.as_ref().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Memory)) {
            // What it holds would starve everything else.
            self.knowledge.exact.forget();
        }
        outcome
    }

    pub fn trusts(&self, finding: &Finding) -> bool {
        self.trust >= if finding.status().is_certain() { Trust::ProvedLaws } else { Trust::Conjectures }
    }

    fn settle_by<T>(&mut self, finding: Finding) -> Settled<T> {
        self.budget.note(|| format!("plan: the {} law {}", finding.status(), finding.law().text()));
        self.adopt(&finding);
        Settled::ByLaw(finding)
    }

    fn with_obstacle(&self, mut stop: Error, goal: &Goal) -> Error {
        if let Error::Stopped(stopped) = &mut stop
            && let Some(obstacle) = self.knowledge.hunt.obstacle(goal).filter(|_| self.trust > Trust::RulesOnly)
        {
            stopped.detail =
                Some(stopped.detail.take().map_or_else(|| obstacle.clone(), |far| format!("{far}; {obstacle}")));
        }
        stop
    }
}
