//! The steps that one attempt may take. Steps run out at the same point on every machine and thread count.

use grundy_automata::{Algebra, Numeration, Order};
use grundy_core::{Budget, Error, Result, StopReason, in_parallel};

/// No automaton in a proof may have more nodes than this.
const MAX_NODES: usize = 1 << 23;

/// With fewer steps than this, the second digit order is not worth a thread.
const MIN_STEPS_FOR_BOTH_ORDERS: u64 = 1 << 23;

/// A number of steps for each attempt, within the caller's budget.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    pub steps: u64,
    pub budget: &'a Budget,
}

impl Allowance<'_> {
    /// Repeats an attempt with more steps each time, until something other than its steps ends it.
    pub fn growing<T>(budget: &Budget, attempt: impl Fn(Allowance<'_>) -> Result<T>) -> Result<T> {
        let mut steps = 1 << 22;
        loop {
            match attempt(Allowance { steps, budget }) {
                Err(stop) if stop.stop_reason() == Some(StopReason::Steps) => budget.check()?,
                settled => return settled,
            }
            steps = steps.saturating_mul(4);
        }
    }

    /// The budget of one attempt.
    pub fn attempt(self) -> Budget {
        self.budget.attempt().with_steps(self.steps)
    }

    /// Tells an attempt that fell short, which is the inner error, from bad input and the end of the caller's budget.
    pub fn survive<T>(self, result: Result<T>) -> Result<Result<T>> {
        match result {
            Err(Error::Input(_)) => result.map(Ok),
            Err(stop) => self.budget.check().map(|()| Err(stop)),
            Ok(done) => Ok(Ok(done)),
        }
    }

    /// Decides something with automata that read the most significant digit first, or else the least.
    ///
    /// Either order can be exponentially the worse. Both give the same answer, so they race where there are threads.
    pub fn in_either_order<T: Send>(
        self,
        numeration: Numeration,
        decide: impl Fn(Algebra, &Budget) -> Result<T> + Sync,
    ) -> Result<T> {
        let mut orders = vec![(Order::Msd, self.steps)];
        if self.steps >= MIN_STEPS_FOR_BOTH_ORDERS {
            orders.push((Order::Lsd, self.steps / 2));
        }
        let race = self.budget.attempt();
        let results = in_parallel(self.budget, orders, |(order, steps)| {
            let share = race.attempt().with_steps(steps);
            share.check()?;
            decide(algebra(numeration, order, &share), &share).inspect(|_| race.cancel())
        });
        let rank = |result: &Result<T>| match result.as_ref().map_err(Error::stop_reason) {
            Ok(_) | Err(None) => 0,
            Err(Some(StopReason::Steps)) => 1,
            Err(_) => 2,
        };
        results.into_iter().min_by_key(rank).expect("one order was tried")
    }
}

pub(crate) fn algebra(numeration: Numeration, order: Order, budget: &Budget) -> Algebra {
    Algebra::new(numeration, order, budget).with_node_limit(MAX_NODES)
}

/// Whether more steps might get further than the attempt that ended in `stop`.
pub(crate) fn wants_steps(stop: &Error) -> bool {
    stop.stop_reason() == Some(StopReason::Steps)
}

/// What stood in the way of a proof.
pub(crate) fn explanation(stop: &Error) -> String {
    match stop {
        Error::Stopped(stopped) if stopped.detail.is_none() && stop.stop_reason() == Some(StopReason::OutOfReach) => {
            "no automaton follows one of the operations".to_owned()
        }
        Error::Stopped(stopped) if !wants_steps(stop) => stopped.detail.clone().unwrap_or_else(|| stop.message()),
        _ => "its automata grow too large".to_owned(),
    }
}
