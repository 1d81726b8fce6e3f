//! Attempts that are limited in steps, alone or side by side.
//!
//! What they are charged, and so what is left for later work, does not depend on the threads or on their timing.

use crate::{Budget, Error, Result, in_parallel};

/// A number of steps for each attempt, within the caller's budget.
#[derive(Clone, Copy)]
pub struct StepBudget<'a> {
    /// The steps of one attempt.
    pub steps: u64,
    /// What all attempts together may spend.
    pub budget: &'a Budget,
}

impl StepBudget<'_> {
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
}

/// The results of `work` on the jobs, up to the first that `decides`. They are charged as if they had run in order.
pub fn until_decided<J: Sync, T: Send>(
    budget: &Budget,
    jobs: &[J],
    work: impl Fn(&J, &Budget) -> T + Sync,
    decides: impl Fn(&T) -> bool + Sync,
) -> Result<Vec<T>> {
    let left = budget.steps_left().unwrap_or(u64::MAX);
    let shares: Vec<Budget> = jobs.iter().map(|_| budget.apart(left)).collect();
    let results = in_parallel(budget, (0..jobs.len()).collect(), |index| {
        let result = work(&jobs[index], &shares[index]);
        if decides(&result) || shares[..=index].iter().map(Budget::steps_spent).sum::<u64>() > left {
            shares[index + 1..].iter().for_each(Budget::cancel);
        }
        result
    });
    let count = results.iter().position(decides).map_or(jobs.len(), |last| last + 1);
    shares[..count].iter().try_for_each(|share| budget.spend(share.steps_spent()))?;
    Ok(results.into_iter().take(count).collect())
}

/// The result of whichever of two ways to the same end is cheaper. The second gets half of the steps.
///
/// The second counts as `HANDICAP` times as dear as it is, and as no cheaper than `least`. So on one thread, showing
/// that it would not have won adds little to the time of the first.
pub fn cheaper_of<T: Send>(
    steps: StepBudget<'_>,
    least: u64,
    work: impl Fn(usize, &Budget) -> Result<T> + Sync,
) -> Result<T> {
    const HANDICAP: u64 = 4;
    let most = steps.steps.min(steps.budget.steps_left().unwrap_or(u64::MAX));
    let shares = [most, most / 2].map(|steps_of_way| steps.budget.apart(steps_of_way));
    let ways = in_parallel(steps.budget, vec![0, 1], |way| {
        let result = shares[way].check().and_then(|()| work(way, &shares[way]));
        let spent = shares[way].steps_spent();
        let cost = if way == 0 { spent } else { spent.saturating_mul(HANDICAP).max(least) };
        let is_settled = !matches!(result, Err(Error::Stopped(_)));
        match (is_settled, way) {
            (false, _) => {}
            (true, 0) if cost <= least => shares[1].cancel(),
            (true, 0) => shares[1].limit_steps(cost / HANDICAP),
            (true, _) => shares[0].limit_steps(cost),
        }
        (is_settled.then_some(cost), result)
    });
    let rank = |(cost, result): &(Option<u64>, Result<T>)| {
        (cost.unwrap_or(u64::MAX), !result.as_ref().is_err_and(Error::wants_steps))
    };
    let (cost, result) = ways.into_iter().min_by_key(rank).expect("there are two ways");
    let paid = steps.budget.spend(cost.unwrap_or_else(|| shares.iter().map(Budget::steps_spent).sum()));
    if cost.is_some() { result } else { paid.and(result) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn work_for(steps: u64, budget: &Budget) -> Result<u64> {
        (0..steps / 100).try_for_each(|_| budget.spend(100)).map(|()| steps)
    }

    #[test]
    fn what_is_charged_does_not_depend_on_the_threads() {
        for threads in [1, 2, 2, 2, 4] {
            let fresh = || Budget::unlimited().with_threads(threads).with_steps(10_000_000);
            for (costs, winner, charge) in
                [([9000, 900_000], 9000, 9000), ([900_000, 9000], 9000, 36_000), ([80_000, 30_000], 80_000, 80_000)]
            {
                let budget = &fresh();
                let found =
                    cheaper_of(StepBudget { steps: 1_000_000, budget }, 500, |way, it| work_for(costs[way], it));
                assert_eq!((found, budget.steps_spent()), (Ok(winner), charge));
            }
            let (budget, jobs) = (fresh(), [500_000, 700, 9_000_000]);
            let found = until_decided(&budget, &jobs, |&steps, it| work_for(steps, it), |it| *it == Ok(700));
            assert_eq!((found.map(|all| all.len()), budget.steps_spent()), (Ok(2), 500_700));
        }
    }
}
