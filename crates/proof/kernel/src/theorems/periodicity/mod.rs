//! The periods of take-and-break games: a theorem carries one from a window of heaps to all.

mod mex;
mod windows;

use grundy_core::{Budget, Period, Result, ValueList, Values, each_width};
use grundy_rules::{HeapGame, Rules};
pub use windows::Theorem;

use super::recognise::recognise_within;
use crate::{About, Body, Law, Proved, Subject};

/// A period that holds for every heap, by a theorem whose conditions were checked on computed values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvedPeriod {
    game: HeapGame,
    period: Period,
    theorem: Theorem,
    values_read: usize,
}

impl ProvedPeriod {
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

/// Proves a period whose values anyone has stated, by holding each value in the theorem's window to its options.
pub fn prove_stated(game: &HeapGame, period: &Period, budget: &Budget) -> Result<PeriodCheck> {
    let (count, mut values) = (heaps_to_check(game, period), ValueList::copy_of(period.values()));
    values.make_room(count, budget)?;
    // No mex is as large as the largest word, so a larger value is still found wrong.
    period
        .iter()
        .take(count)
        .skip(values.len())
        .try_for_each(|it| values.push(it.try_into().unwrap_or(u32::MAX), budget))?;
    let wrong = each_width!(Values, values.values(), all => mex::first_wrong(game, all, budget))?;
    Ok(wrong.map_or_else(|| prove_from_computed(game, period, values.values()), PeriodCheck::FailsAt))
}

/// How many values settle a period if a theorem covers it, and otherwise give it a fair test.
pub fn heaps_to_check(game: &HeapGame, period: &Period) -> usize {
    Theorem::covering(game, period).map_or(4 * period.values().len() + 32, |(_, values_read)| values_read)
}

/// Proves a period from values that have been computed from the rules, and are trusted as a `computed` answer is.
///
/// Here [`PeriodCheck::FailsAt`] has the least heap whose value is not the period's.
pub fn prove_from_computed(game: &HeapGame, period: &Period, computed: Values<'_>) -> PeriodCheck {
    let checked = computed.slice(0..computed.len().min(heaps_to_check(game, period)));
    match (
        checked.iter().zip(period.iter()).position(|(value, stated)| value != stated),
        Theorem::covering(game, period),
    ) {
        (Some(heap), _) => PeriodCheck::FailsAt(heap),
        (None, Some((theorem, values_read))) if values_read == checked.len() => {
            PeriodCheck::Proved(ProvedPeriod { game: game.clone(), period: period.clone(), theorem, values_read })
        }
        (None, _) => PeriodCheck::NoTheorem,
    }
}

impl Proved {
    /// The period as a law of the subject, if its rules amount to the game that the period was proved for.
    pub fn by_period(
        rules: &Rules,
        subject: &Subject,
        proof: &ProvedPeriod,
        budget: &Budget,
    ) -> Result<Option<Proved>> {
        let is_own = recognise_within(rules, subject.kinds()[0], budget)?.as_ref() == Some(&proof.game);
        let law = Law::new(subject.clone(), Body::Period(proof.period.clone())).ok();
        let law = law.filter(|_| is_own && subject.about() == About::Value);
        Ok(law.map(|law| Proved::alone(rules, law, proof.theorem.to_string())))
    }
}
