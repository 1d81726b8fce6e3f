//! Finding the period of a table.

use grundy_core::{ABSENT, Period, Values};

/// The period that the end of `values` follows, if it shows twice over and covers a good share of them.
///
/// Complexity: linear. The prefix function of the reversed differences gives the least period of every suffix.
pub(crate) fn fit_period(values: &[u32]) -> Option<Period> {
    let mut last = 0;
    let difference = |&value: &u32| (value != ABSENT).then(|| value.wrapping_sub(std::mem::replace(&mut last, value)));
    let mut differences: Vec<Option<u32>> = values.iter().map(difference).collect();
    differences.reverse();
    let borders = prefix_function(&differences);
    let repeats =
        |&(index, &border): &(usize, &u32)| 2 * border as usize > index && border as usize >= (values.len() / 4).max(8);
    let (index, &border) = borders.iter().enumerate().filter(repeats).max_by_key(|&(_, &border)| border)?;
    let length = index + 1 - border as usize;
    let rise = differences[..length].iter().flatten().fold(0, |sum: u32, &step| sum.wrapping_add(step));
    let saltus = u64::try_from(rise.cast_signed()).ok()?;
    Some(Period::ending(Values::U32(values), length, saltus))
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
    use grundy_core::Periodicity;

    use super::*;

    /// The least period and preperiod by the definition, for a sequence that shows them well within its first half.
    fn by_definition(values: &[u32]) -> Periodicity {
        let half = values.len() / 2;
        let fits = |period: usize| {
            let saltus = u64::from(values[half + period].checked_sub(values[half])?);
            let preperiod = (0..half).find(|&from| {
                (from..values.len() - period).all(|n| u64::from(values[n]) + saltus == values[n + period].into())
            })?;
            Some(Periodicity { preperiod: preperiod as u64, period: period as u64, saltus })
        };
        (1..).find_map(fits).unwrap()
    }

    #[test]
    fn fitted_and_stated_periods_are_the_least() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (preperiod, length) = (random.usize(0..6), random.usize(1..9));
            let stated = Period::new(
                preperiod,
                random.u64(0..3) * 2,
                (0..preperiod + length).map(|_| Some(random.u32(0..2))).collect(),
            )
            .unwrap();
            let values: Vec<u32> = (0..80).map(|n| stated.value(&n.into()).try_into().unwrap()).collect();
            let (fitted, least) = (fit_period(&values).unwrap(), by_definition(&values));
            assert_eq!((stated.periodicity(), fitted.periodicity()), (least, least), "{values:?}");
            assert_eq!((fitted.preperiod() as u64, fitted.length() as u64), (least.preperiod, least.period));
        }
    }

    #[test]
    fn parts_that_do_not_exist_belong_to_the_pattern() {
        let values: Vec<u32> = (0..64).map(|n| if n % 2 == 0 || n < 4 { ABSENT } else { n / 2 }).collect();
        assert_eq!(fit_period(&values).unwrap().periodicity(), Periodicity { preperiod: 4, period: 2, saltus: 1 });
    }

    #[test]
    fn a_sequence_that_does_not_repeat_has_no_period() {
        assert_eq!(fit_period(&(0..1000u32).map(|n| n * n).collect::<Vec<_>>()), None);
    }
}
