//! Sequences that repeat, perhaps rising by a saltus each time.

use std::sync::Arc;

use crate::{Error, Int, Result, ValueList, Values};

/// The entry of a part that does not exist.
pub const ABSENT: u32 = u32::MAX;

/// The numbers that describe `g(n + period) = g(n) + saltus` for all `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Periodicity {
    /// The least size from which the values repeat.
    pub preperiod: u64,
    /// The least period.
    pub period: u64,
    /// How much the values rise in one period.
    pub saltus: u64,
}

/// An endless sequence with G(n + length) = G(n) + saltus for all n ≥ preperiod. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    preperiod: usize,
    saltus: u64,
    start: Arc<ValueList>,
}

impl Period {
    /// The first heap that follows the period, counting heap 0.
    pub fn preperiod(&self) -> usize {
        self.preperiod
    }

    /// After how many heaps the values repeat.
    pub fn length(&self) -> usize {
        self.start.len() - self.preperiod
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
        self.entry(heap).unwrap_or_default()
    }

    /// The values of heaps 0, 1, 2, ... without end.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let cycle = self.values().slice(self.preperiod..self.start.len());
        let repeats = (0..).flat_map(move |repeats: u64| cycle.iter().map(move |value| value + repeats * self.saltus));
        self.values().iter().take(self.preperiod).chain(repeats)
    }
}

/// For laws of any game, in which some parts may not exist. An outcome is 1 where the mover wins.
#[doc(hidden)]
impl Period {
    /// The sequence that starts with `entries` and repeats those from `preperiod` on.
    pub fn new(preperiod: usize, saltus: u64, entries: Vec<Option<u32>>) -> Result<Period> {
        if entries.contains(&Some(ABSENT)) || saltus >= ABSENT.into() {
            return Err(Error::input(format!("the values and saltus of a period must be below {ABSENT}")));
        }
        if entries.len() <= preperiod {
            return Err(Error::input("a period needs at least one value after its preperiod"));
        }
        let values: Vec<u32> = entries.into_iter().map(|entry| entry.unwrap_or(ABSENT)).collect();
        Ok(Period::stored(preperiod, saltus, Values::U32(&values)))
    }

    /// The same for values with [`ABSENT`] among them, of which there are more than `preperiod`.
    pub fn stored(preperiod: usize, saltus: u64, values: Values<'_>) -> Period {
        assert!(preperiod < values.len(), "a period has a value");
        Period { preperiod, saltus, start: Arc::new(ValueList::copy_of(values)) }
    }

    /// The period of this length and saltus that the end of `values` follows, with its least preperiod.
    pub fn ending(values: Values<'_>, length: usize, saltus: u64) -> Period {
        let preperiod = least_preperiod(values, length, saltus);
        Period::stored(preperiod, saltus, values.slice(0..preperiod + length))
    }

    /// The entries to the end of the first period.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Option<u32>> + Clone + '_ {
        self.values().iter().map(|value| Some(value as u32).filter(|&value| value != ABSENT))
    }

    /// The entry at a natural number.
    pub fn entry(&self, n: &Int) -> Option<Int> {
        if let Some(word) = u64::try_from(n).ok().filter(|_| self.saltus == 0) {
            return self.entry_without_saltus(word).map(Int::from);
        }
        assert!(*n >= Int::ZERO, "a heap cannot be negative");
        let repeats = (n - self.preperiod).max(Int::ZERO) / self.length();
        let first = self.entry_without_saltus((n - &repeats * self.length()).try_into().ok()?)?;
        Some(repeats * self.saltus + first)
    }

    /// The entry at `n`, less what the saltus has added to it.
    #[inline]
    pub fn entry_without_saltus(&self, n: u64) -> Option<u32> {
        let past = (n as usize).saturating_sub(self.preperiod);
        Some(self.values().at(n as usize - past + past % self.length())).filter(|&value| value != ABSENT)
    }

    /// The least period and preperiod of this sequence, which may have been stated with longer ones.
    pub fn periodicity(&self) -> Periodicity {
        let (length, values) = (self.length(), self.values());
        let saltus_of = |shorter: usize| self.saltus / (length / shorter) as u64;
        let divides =
            |&shorter: &usize| length.is_multiple_of(shorter) && self.saltus.is_multiple_of((length / shorter) as u64);
        let repeats = |&shorter: &usize| {
            (self.preperiod..values.len() - shorter).all(|n| rises_by(values, n, shorter, saltus_of(shorter)))
        };
        let period = (1..length).filter(divides).find(repeats).unwrap_or(length);
        let preperiod = least_preperiod(values, period, saltus_of(period));
        Periodicity { preperiod: preperiod as u64, period: period as u64, saltus: saltus_of(period) }
    }
}

fn rises_by(values: Values<'_>, n: usize, length: usize, saltus: u64) -> bool {
    match (values.at(n), values.at(n + length)) {
        (earlier @ ABSENT, later) | (earlier, later @ ABSENT) => earlier == later,
        (earlier, later) => u64::from(earlier) + saltus == u64::from(later),
    }
}

fn least_preperiod(values: Values<'_>, length: usize, saltus: u64) -> usize {
    (0..values.len() - length).rfind(|&n| !rises_by(values, n, length, saltus)).map_or(0, |n| n + 1)
}
