//! Tables that a period continues. Their summary takes no longer for 10^18 entries than for one period.

use grundy_core::{Budget, Int, Result};

use super::{Cells, Summary, TableOptions};

/// The sequence that starts with `values`, and then repeats the last `length` of them, adding `saltus` each time.
pub(super) struct Periodic<Values> {
    pub preperiod: usize,
    pub length: usize,
    pub saltus: u64,
    pub values: Values,
}

impl<Values: Iterator<Item = u64> + Clone> Periodic<Values> {
    pub fn table(&self, count: u64, options: &TableOptions, budget: &Budget) -> Result<(Summary, Cells)> {
        let summary = self.summary(count);
        if options.summary_only {
            return Ok((summary, Cells::with_room(0, 0, budget)?));
        }
        let max = u64::try_from(&summary.max).map_or(Cells::MAX, |max| max.min(Cells::MAX));
        let cycle: Vec<u64> = self.values.clone().skip(self.preperiod).take(count as usize).collect();
        let repeats = (0..).flat_map(|times| cycle.iter().map(move |value| value + times * self.saltus));
        let entries = self.values.clone().take(self.preperiod).chain(repeats).take(count as usize);
        Ok((summary, Cells::of(entries, count, max, budget)?))
    }

    fn summary(&self, count: u64) -> Summary {
        let periodic = count.saturating_sub(self.preperiod as u64);
        let (repeats, rest) = (periodic / self.length as u64, (periodic % self.length as u64) as usize);
        // Within each of these stretches of the stored values, all occur equally often.
        let stretches = [((count - periodic) as usize, 1), (rest, repeats + 1), (self.length - rest, repeats)];
        let mut summary = Summary { count: count.into(), ..Summary::default() };
        let mut values = self.values.clone();
        for (size, times) in stretches.into_iter().filter(|&(size, times)| size > 0 && times > 0) {
            let add = |(sum, max, zeros): (u128, u64, u64), value: u64| {
                (sum + u128::from(value), max.max(value), zeros + u64::from(value == 0))
            };
            let (sum, max, zeros) = values.by_ref().take(size).fold((0, 0, 0), add);
            let last_rise = Int::from(times - 1) * self.saltus;
            summary.sum += Int::from(sum) * times + &last_rise * times * size / 2;
            summary.max = summary.max.max(last_rise + max);
            summary.zeros += Int::from(zeros) * if self.saltus == 0 { times } else { 1 };
        }
        summary
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_agrees_with_the_entries() {
        let (stored, budget) = ([0, 9, 1, 0, 2, 5], Budget::unlimited());
        for (preperiod, saltus, count) in
            (0..6).flat_map(|start| (0..3).flat_map(move |rise| (1..20).map(move |count| (start, rise, count))))
        {
            let length = stored.len() - preperiod;
            let mut expected = stored.to_vec();
            (preperiod..count).for_each(|earlier| expected.push(expected[earlier] + saltus));
            expected.truncate(count);
            let periodic = Periodic { preperiod, length, saltus, values: stored.iter().copied() };
            let (summary, cells) = periodic.table(count as u64, &TableOptions::default(), &budget).unwrap();
            assert_eq!((0..cells.len()).filter_map(|index| cells.get(index)).collect::<Vec<_>>(), expected);
            let zeros = expected.iter().filter(|&&value| value == 0).count();
            let (sum, max) = (expected.iter().sum::<u64>(), *expected.iter().max().unwrap());
            assert_eq!(summary, Summary { count: count.into(), sum: sum.into(), max: max.into(), zeros: zeros.into() });
        }
    }
}
