//! Sequences that repeat, perhaps rising by a saltus each time.

use std::sync::Arc;

use grundy_core::{Error, Int, Result};

use crate::table::ABSENT;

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

/// The values of a one-field game, stored to the end of their first period.
///
/// ```
/// use grundy_laws::Period;
///
/// let period = Period::new(1, 10, vec![Some(7), Some(0), Some(3)])?;
/// assert_eq!(period.value(&1002.into()), Some(5003.into()));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    preperiod: usize,
    saltus: u64,
    values: Arc<[u32]>,
}

impl Period {
    /// The sequence that starts with `values` and repeats those from `preperiod` on. `None` marks a part that does not
    /// exist. For outcomes, 1 says that the mover wins.
    pub fn new(preperiod: usize, saltus: u64, values: Vec<Option<u32>>) -> Result<Period> {
        if values.contains(&Some(ABSENT)) || saltus >= ABSENT.into() {
            return Err(Error::input(format!("the values and saltus of a period must be below {ABSENT}")));
        }
        if values.len() <= preperiod {
            return Err(Error::input("a period needs at least one value after its preperiod"));
        }
        Ok(Period::stored(preperiod, saltus, values.into_iter().map(|value| value.unwrap_or(ABSENT))))
    }

    pub(crate) fn stored(preperiod: usize, saltus: u64, values: impl IntoIterator<Item = u32>) -> Period {
        Period { preperiod, saltus, values: values.into_iter().collect() }
    }

    pub(crate) fn of_heaps(period: &grundy_heaps::Period) -> Period {
        Period::stored(period.preperiod(), period.saltus(), period.values().iter().map(|value| value as u32))
    }

    /// The period that the end of `values` follows, if it shows twice over and covers a good share of them.
    ///
    /// Complexity: linear. The prefix function of the reversed differences gives the least period of every suffix.
    pub(crate) fn fit(values: &[u32]) -> Option<Period> {
        let mut last = 0;
        let difference =
            |&value: &u32| (value != ABSENT).then(|| value.wrapping_sub(std::mem::replace(&mut last, value)));
        let mut differences: Vec<Option<u32>> = values.iter().map(difference).collect();
        differences.reverse();
        let borders = prefix_function(&differences);
        let repeats = |&(index, &border): &(usize, &u32)| {
            2 * border as usize > index && border as usize >= (values.len() / 4).max(8)
        };
        let (index, &border) = borders.iter().enumerate().filter(repeats).max_by_key(|&(_, &border)| border)?;
        let length = index + 1 - border as usize;
        let rise = differences[..length].iter().flatten().fold(0, |sum: u32, &step| sum.wrapping_add(step));
        let saltus = u64::try_from(rise.cast_signed()).ok()?;
        let preperiod = least_preperiod(values, length, saltus);
        Some(Period::stored(preperiod, saltus, values[..preperiod + length].iter().copied()))
    }

    /// The size from which the values repeat.
    pub fn preperiod(&self) -> usize {
        self.preperiod
    }

    /// The length of one period.
    pub fn length(&self) -> usize {
        self.values.len() - self.preperiod
    }

    /// How much the values rise in one period.
    pub fn saltus(&self) -> u64 {
        self.saltus
    }

    /// The values to the end of the first period; `None` where there is no such part.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<u32>> + Clone + '_ {
        self.values.iter().map(|&value| (value != ABSENT).then_some(value))
    }

    /// The value at a natural number; `None` where there is no such part.
    pub fn value(&self, n: &Int) -> Option<Int> {
        let (index, periods) = match usize::try_from(n) {
            Ok(n) if n < self.values.len() => (n, Int::ZERO),
            _ => {
                let past = n - self.preperiod;
                (self.preperiod + usize::try_from(&past % Int::from(self.length())).ok()?, past / self.length())
            }
        };
        self.at(index).map(|value| periods * self.saltus + value)
    }

    /// The stored value at an index below `preperiod + length`.
    pub(crate) fn at(&self, index: usize) -> Option<u32> {
        Some(self.values[index]).filter(|&value| value != ABSENT)
    }

    /// The least period and preperiod of this sequence, which may have been stated with longer ones.
    pub(crate) fn periodicity(&self) -> Periodicity {
        let (length, cycle) = (self.length(), &self.values[self.preperiod..]);
        let saltus_of = |shorter: usize| self.saltus / (length / shorter) as u64;
        let divides =
            |&shorter: &usize| length.is_multiple_of(shorter) && self.saltus.is_multiple_of((length / shorter) as u64);
        let repeats =
            |&shorter: &usize| cycle.iter().zip(&cycle[shorter..]).all(|(&a, &b)| rises_by(a, b, saltus_of(shorter)));
        let period = (1..length).filter(divides).find(repeats).unwrap_or(length);
        let preperiod = least_preperiod(&self.values, period, saltus_of(period));
        Periodicity { preperiod: preperiod as u64, period: period as u64, saltus: saltus_of(period) }
    }
}

fn rises_by(earlier: u32, later: u32, saltus: u64) -> bool {
    if earlier == ABSENT || later == ABSENT {
        earlier == later
    } else {
        u64::from(earlier) + saltus == u64::from(later)
    }
}

fn least_preperiod(values: &[u32], length: usize, saltus: u64) -> usize {
    (0..values.len() - length).rfind(|&n| !rises_by(values[n], values[n + length], saltus)).map_or(0, |n| n + 1)
}

/// For each prefix, the length of the longest shorter prefix that also ends it (Knuth, Morris and Pratt).
fn prefix_function<T: Eq>(items: &[T]) -> Vec<u32> {
    let mut borders = vec![0; items.len()];
    for index in 1..items.len() {
        let mut border = borders[index - 1] as usize;
        while border > 0 && items[border] != items[index] {
            border = borders[border - 1] as usize;
        }
        borders[index] = (border + usize::from(items[border] == items[index])) as u32;
    }
    borders
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least period and preperiod by the definition, for a sequence that shows them well within its first half.
    fn by_definition(values: &[u32]) -> Periodicity {
        let half = values.len() / 2;
        let fits = |period: usize| {
            let saltus = u64::from(values[half + period].checked_sub(values[half])?);
            let preperiod = (0..half)
                .find(|&from| (from..values.len() - period).all(|n| rises_by(values[n], values[n + period], saltus)))?;
            Some(Periodicity { preperiod: preperiod as u64, period: period as u64, saltus })
        };
        (1..).find_map(fits).unwrap()
    }

    #[test]
    fn fitted_and_stated_periods_are_the_least() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (preperiod, length) = (random.usize(0..6), random.usize(1..9));
            let stated =
                Period::stored(preperiod, random.u64(0..3) * 2, (0..preperiod + length).map(|_| random.u32(0..2)));
            let values: Vec<u32> = (0..80).map(|n| stated.value(&n.into()).unwrap().try_into().unwrap()).collect();
            let (fitted, least) = (Period::fit(&values).unwrap(), by_definition(&values));
            assert_eq!((stated.periodicity(), fitted.periodicity()), (least, least), "{values:?}");
            assert_eq!((fitted.preperiod() as u64, fitted.length() as u64), (least.preperiod, least.period));
        }
    }

    #[test]
    fn parts_that_do_not_exist_belong_to_the_pattern() {
        let values: Vec<u32> = (0..64).map(|n| if n % 2 == 0 || n < 4 { ABSENT } else { n / 2 }).collect();
        assert_eq!(Period::fit(&values).unwrap().periodicity(), Periodicity { preperiod: 4, period: 2, saltus: 1 });
    }

    #[test]
    fn a_sequence_that_does_not_repeat_has_no_period() {
        assert_eq!(Period::fit(&(0..1000u32).map(|n| n * n).collect::<Vec<_>>()), None);
    }
}
