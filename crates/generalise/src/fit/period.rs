//! Targets that repeat along one number, as a formula.

use std::collections::BTreeMap;

use crate::text::Text;

/// The prover reads a list with one case for each item.
const MOST_STORED: i64 = 200;

/// A formula for targets by the values of a number, and its cost, if they repeat for at least three periods.
pub(super) fn formula(name: &Text, targets: &BTreeMap<i64, i32>, is_a_condition: bool) -> Option<(Text, u32)> {
    let (&least, &most) = (targets.keys().next().filter(|&&least| least >= 0)?, targets.keys().next_back()?);
    let (first, period, saltus) = (1..=MOST_STORED).find_map(|period| {
        let rises = targets.iter().rev().filter_map(|(&at, &own)| Some((at, targets.get(&(at + period))? - own)));
        let (_, saltus) = rises.clone().next().filter(|it| it.1 == 0 || !is_a_condition)?;
        let first = rises.clone().find(|it| it.1 != saltus).map_or(least, |it| it.0 + 1);
        let support = rises.take_while(|it| it.0 >= first).count() as i64;
        (first + period <= MOST_STORED && support >= 2 * period + first + 20 && most >= first).then_some((
            first,
            period,
            i64::from(saltus),
        ))
    })?;
    let base = |residue: i64| {
        let (at, &own) = targets.range(first..).find(|it| it.0 % period == residue)?;
        Some(i64::from(own) - saltus * (at / period))
    };
    let listed = |values: Vec<i64>, place: &Text| match is_a_condition {
        true => place
            .infix("in", &Text::atom(format!("{:?}", Vec::from_iter((0..values.len()).filter(|&at| values[at] == 1))))),
        false => Text::atom(format!("{values:?}")).item(place),
    };
    let mut tail = listed((0..period).map(|residue| base(residue).unwrap_or(0)).collect(), &name.with("%", period));
    if period == 1 && !is_a_condition {
        let offset = base(0).unwrap_or(0);
        tail = if saltus == 0 { Text::int(offset) } else { name.times(saltus).plus(offset) };
    } else if saltus != 0 {
        tail = tail.infix(if saltus > 0 { "+" } else { "-" }, &name.with("/", period).times(saltus.abs()));
    }
    if first > least {
        let start = (0..first).map(|at| targets.get(&at).map_or(0, |&own| own.into()));
        tail = name.with("<", first).choose(&listed(start.collect(), name), &tail);
    }
    Some((tail, 4 + (first - least + period) as u32))
}
