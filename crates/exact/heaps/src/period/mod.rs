//! Finding the periods of nim-sequences. Only the kernel proves one.

mod repeat;
#[cfg(test)]
mod tests;

use grundy_core::{Budget, Period, Result, Values};
use grundy_kernel::{PeriodCheck, ProvedPeriod, Theorem, prove_from_computed};
use grundy_rules::HeapGame;

/// A fitted period must cover the last third of the table, and at least this many values.
const SHORTEST_FIT: usize = 32;

/// The least period that the end of `values` follows, if they are enough to prove it.
pub(crate) fn find_proof(game: &HeapGame, values: Values<'_>, budget: &Budget) -> Result<Option<ProvedPeriod>> {
    let period = least_period(game, values, shortest_window(game, values.len()), budget)?;
    let is_covered = |period: &Period| Theorem::covering(game, period).is_some_and(|(_, read)| read <= values.len());
    Ok(match period.filter(is_covered).map(|period| prove_from_computed(game, &period, values)) {
        Some(PeriodCheck::Proved(proved)) => Some(proved),
        _ => None,
    })
}

/// A period that fits the computed values. It may fail at the very next heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FittedPeriod {
    period: Period,
    checked_to: usize,
}

impl FittedPeriod {
    pub(crate) fn find(game: &HeapGame, values: Values<'_>) -> Option<FittedPeriod> {
        let window = SHORTEST_FIT.max(values.len() / 3);
        let period = least_period(game, values, window, &Budget::unlimited()).ok()??;
        let seen_thrice = values.len() - period.preperiod() >= 3 * period.length();
        seen_thrice.then_some(FittedPeriod { period, checked_to: values.len() - 1 })
    }

    /// The period.
    pub fn period(&self) -> &Period {
        &self.period
    }

    /// The last heap that it was compared with.
    pub fn checked_to(&self) -> usize {
        self.checked_to
    }
}

/// The least period under which the last `window` values repeat earlier ones.
fn least_period(game: &HeapGame, values: Values<'_>, window: usize, budget: &Budget) -> Result<Option<Period>> {
    // No octal game has a saltus, as Austin showed.
    let length = if game.most_parts() == 3 || game.forbidden().is_some() {
        // A period with a saltus is an ordinary period of the steps between values.
        budget.reserve(size_of::<u32>() * values.len())?;
        let steps: Vec<u32> = (1..values.len()).map(|heap| values.at(heap).wrapping_sub(values.at(heap - 1))).collect();
        repeat::nearest(Values::U32(&steps), window)
    } else {
        repeat::nearest(values, window)
    };
    let last = values.len() - 1;
    let Some((length, saltus)) = length.and_then(|it| Some((it, values.at(last).checked_sub(values.at(last - it))?)))
    else {
        return Ok(None);
    };
    budget.reserve(values.len() * values.width())?;
    Ok(Some(Period::ending(values, length, saltus.into())))
}

/// How many values at the end of a table of `count` must repeat before it is worth looking for a theorem.
pub(crate) fn shortest_window(game: &HeapGame, count: usize) -> usize {
    let window = match game.forbidden() {
        Some(forbidden) => 2 * forbidden.largest(),
        None if game.splits() => game.largest_take().max(count / 2),
        None => game.largest_take(),
    };
    window.max(1)
}
