//! Periods of nim-sequences: those that a theorem proves, and those that only fit.

mod repeat;
#[cfg(test)]
mod tests;
mod theorem;

use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Result};

pub use self::theorem::Theorem;
use crate::values::Table;
use crate::{HeapGame, NimSequence, Values};

/// A fitted period must cover the last third of the table, and at least this many values.
const SHORTEST_FIT: usize = 32;

/// An endless sequence with G(n + length) = G(n) + saltus for all n ≥ preperiod. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    preperiod: usize,
    length: usize,
    saltus: u64,
    start: Arc<Table>,
}

impl Period {
    /// The period of this length that the end of `values` follows, with its least preperiod.
    fn fit(values: Values<'_>, length: usize, budget: &Budget) -> Result<Option<Period>> {
        let last = values.len() - 1;
        let Some(saltus) = values.at(last).checked_sub(values.at(last - length)).map(u64::from) else {
            return Ok(None);
        };
        let preperiod =
            (0..last - length).rfind(|&heap| breaks(values, heap, length, saltus)).map_or(0, |heap| heap + 1);
        budget.reserve((preperiod + length) * values.width())?;
        let start = Arc::new(Table::copy_of(values.slice(0..preperiod + length)));
        Ok(Some(Period { preperiod, length, saltus, start }))
    }

    /// The first heap that follows the period, counting heap 0.
    pub fn preperiod(&self) -> usize {
        self.preperiod
    }

    /// After how many heaps the values repeat.
    pub fn length(&self) -> usize {
        self.length
    }

    /// What each repeat adds to the values; 0 for an ordinary period.
    pub fn saltus(&self) -> u64 {
        self.saltus
    }

    /// The values of the preperiod and of the first period.
    pub fn values(&self) -> Values<'_> {
        self.start.values()
    }

    /// The value of a heap of any size.
    ///
    /// # Panics
    ///
    /// If `heap` is negative.
    pub fn value(&self, heap: &Int) -> Int {
        assert!(*heap >= Int::ZERO, "a heap cannot be negative");
        let repeats = (heap - self.preperiod).max(Int::ZERO) / self.length;
        let first = usize::try_from(heap - &repeats * self.length).expect("the heap is within the first period");
        repeats * self.saltus + self.values().at(first)
    }

    /// The values of heaps 0, 1, 2, ... without end.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let cycle = move |repeats: u64| self.cycle().iter().map(move |value| value + repeats * self.saltus);
        self.values().iter().take(self.preperiod).chain((0..).flat_map(cycle))
    }

    fn cycle(&self) -> Values<'_> {
        self.values().slice(self.preperiod..self.preperiod + self.length)
    }
}

fn breaks(values: Values<'_>, heap: usize, length: usize, saltus: u64) -> bool {
    u64::from(values.at(heap)).checked_add(saltus) != Some(values.at(heap + length).into())
}

/// A period that holds for every heap, by a theorem whose conditions were checked on computed values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvedPeriod {
    period: Period,
    theorem: Theorem,
    values_read: usize,
}

impl ProvedPeriod {
    /// The least period that the end of `values` follows, if they are enough to prove it.
    pub(crate) fn find(game: &HeapGame, values: Values<'_>, budget: &Budget) -> Result<Option<ProvedPeriod>> {
        let window = theorem::shortest_window(game, values.len());
        let Some(period) = least_period(game, values, window, budget)? else { return Ok(None) };
        let proof = theorem::applicable(game, &period).filter(|&(_, values_read)| values_read <= values.len());
        Ok(proof.map(|(theorem, values_read)| ProvedPeriod { period, theorem, values_read }))
    }

    /// The period.
    pub fn period(&self) -> &Period {
        &self.period
    }

    /// The theorem that proves it.
    pub fn theorem(&self) -> Theorem {
        self.theorem
    }

    /// How many values the theorem's conditions read: those of heaps `0..values_read`.
    pub fn values_read(&self) -> usize {
        self.values_read
    }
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
        let seen_thrice = values.len() - period.preperiod >= 3 * period.length;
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
    let length = if theorem::may_have_saltus(game) {
        // A period with a saltus is an ordinary period of the steps between values.
        budget.reserve(size_of::<u32>() * values.len())?;
        let steps: Vec<u32> = (1..values.len()).map(|heap| values.at(heap).wrapping_sub(values.at(heap - 1))).collect();
        repeat::nearest(Values::U32(&steps), window)
    } else {
        repeat::nearest(values, window)
    };
    length.map_or(Ok(None), |length| Period::fit(values, length, budget))
}

/// The verdict on a stated period.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PeriodCheck {
    /// It holds for every heap from the stated preperiod on.
    Proved(ProvedPeriod),
    /// This is the least heap n, from the preperiod on, with G(n + length) ≠ G(n) + saltus.
    FailsAt(usize),
    /// It fits the values that were read, but no theorem covers it.
    NoTheorem,
}

/// Checks a stated period against values worked out afresh. Neither it nor its preperiod need be the least.
///
/// ```
/// use grundy_heaps::{PeriodCheck, check_period};
///
/// let (kayles, budget) = ("0.77".parse()?, grundy_core::Budget::unlimited());
/// assert!(matches!(check_period(&kayles, 71, 12, 0, &budget)?, PeriodCheck::Proved(_)));
/// assert_eq!(check_period(&kayles, 70, 12, 0, &budget)?, PeriodCheck::FailsAt(70));
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn check_period(
    game: &HeapGame,
    preperiod: usize,
    length: usize,
    saltus: u64,
    budget: &Budget,
) -> Result<PeriodCheck> {
    if length == 0 {
        return Err(Error::input("a period cannot have length 0"));
    }
    let mut sequence = NimSequence::new(game.clone());
    let first_end = preperiod.saturating_add(length);
    sequence.extend_to(first_end, budget)?;
    let period = Period { preperiod, length, saltus, start: Arc::new(Table::copy_of(sequence.values())) };
    let proof = theorem::applicable(game, &period);
    let count = proof.map_or(4 * first_end + SHORTEST_FIT, |(_, values_read)| values_read);
    while sequence.values().len() < count {
        let checked = sequence.values().len();
        sequence.extend_to(count.min(2 * checked), budget)?;
        let values = sequence.values();
        if let Some(heap) = (checked - length..values.len() - length).find(|&heap| breaks(values, heap, length, saltus))
        {
            return Ok(PeriodCheck::FailsAt(heap));
        }
    }
    Ok(proof.map_or(PeriodCheck::NoTheorem, |(theorem, values_read)| {
        PeriodCheck::Proved(ProvedPeriod { period, theorem, values_read })
    }))
}

/// No theorem can prove a period of `game` from fewer values than this.
pub(crate) fn fewest_values_for_proof(game: &HeapGame) -> usize {
    theorem::shortest_window(game, 0)
}
