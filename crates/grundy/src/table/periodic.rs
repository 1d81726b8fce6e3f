//! Tables that a period continues. Their summary takes no longer for 10^18 entries than for one period.

use grundy_core::{Budget, Int, Period, Result};

use super::{Cells, Summary, TableOptions};

pub(super) fn periodic_table(
    period: &Period,
    count: u64,
    options: &TableOptions,
    budget: &Budget,
) -> Result<(Summary, Cells)> {
    let (summary, kept) = (summary(period, count), if options.summary_only { 0 } else { count });
    let max = u64::try_from(&summary.max).map_or(Cells::MAX, |max| max.min(Cells::MAX));
    Ok((summary, Cells::of(period.iter().take(kept as usize), kept, max, budget)?))
}

fn summary(period: &Period, count: u64) -> Summary {
    let (periodic, length) = (count.saturating_sub(period.preperiod() as u64), period.length());
    let (repeats, rest) = (periodic / length as u64, (periodic % length as u64) as usize);
    // Within each of these stretches of the stored values, all occur equally often.
    let stretches = [((count - periodic) as usize, 1), (rest, repeats + 1), (length - rest, repeats)];
    let (mut summary, mut start) = (Summary { count: count.into(), ..Summary::default() }, 0);
    for (size, times) in stretches.into_iter().filter(|&(size, times)| size > 0 && times > 0) {
        let (own, last_rise) =
            (period.values().slice(start..start + size).summary(), Int::from(times - 1) * period.saltus());
        summary.sum += Int::from(own.sum) * times + &last_rise * times * size / 2;
        summary.max = summary.max.max(last_rise + own.max);
        summary.zeros += Int::from(own.zeros) * if period.saltus() == 0 { times } else { 1 };
        start += size;
    }
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summary_is_that_of_the_entries() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let (preperiod, length, count) = (random.usize(..5), random.usize(1..6), random.usize(1..40));
            let values = (0..preperiod + length).map(|_| Some(random.u32(..4))).collect();
            let period = Period::new(preperiod, random.u64(..3), values).unwrap();
            let entries: Vec<u32> = (0..count).map(|n| period.value(&n.into()).try_into().unwrap()).collect();
            assert_eq!(summary(&period, count as u64), grundy_core::Values::U32(&entries).summary().into());
        }
    }
}
