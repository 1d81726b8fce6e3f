//! Tuples among numbers plus ups plus nimbers.
//!
//! The number and the ups make one integer *level*, which adds. Left, starting, wins at a positive level; at level 0 with
//! a nimber that is not 0; and at the level of one down with the nimber *. So the count needs the first coefficients of
//! a power of a polynomial in the level, once for each mask of a Walsh–Hadamard transform of the nimbers.

use std::collections::BTreeMap;

use dashu_int::ops::{Abs, BitTest, Gcd};
use grundy_core::{Int, Meter, Result};
use grundy_rules::primes;
use grundy_values::NumberUpStar;

use super::power::first_coefficients;
use crate::ring::{inverse, reduce};
use crate::transform::{Basis, Histogram};

/// The most coefficients of a power. Beyond them the levels are too far apart to be held side by side.
const LONGEST_POWER: usize = 1 << 26;

/// The tuples that Left, starting, wins or else loses. `None` if the method does not suit these values.
pub(super) fn tuples(
    winning: bool,
    size: usize,
    items: &[(NumberUpStar, &Int)],
    modulus: Option<&Int>,
    meter: &mut Meter,
) -> Result<Option<Int>> {
    if u32::try_from(size).is_err() && modulus.is_none() {
        return Ok(None);
    }
    let has_ups = items.iter().any(|(value, _)| !value.ups.is_zero());
    let levels = levels(items, size);
    let lowest = levels.iter().min().map_or(Int::ZERO, |lowest| lowest.clone().min(Int::ZERO));
    // Level 0 of a whole tuple is at this power, and no item above it matters to the coefficients up to there.
    let Some(zero) = usize::try_from(-&lowest * size).ok().filter(|&zero| zero < LONGEST_POWER) else {
        return Ok(None);
    };
    let mut nimbers_at: BTreeMap<usize, Histogram> = BTreeMap::new();
    for ((value, count), level) in items.iter().zip(levels) {
        if let Some(power) = usize::try_from(level - &lowest).ok().filter(|&power| power <= zero) {
            *nimbers_at.entry(power).or_default().entry(value.nimber.into()).or_default() += *count;
        }
    }
    let star = Int::ONE;
    let basis = Basis::spanning(nimbers_at.values().flat_map(Histogram::keys).chain(has_ups.then_some(&star)), meter)?;
    let signs_of_star = basis.transform(&has_ups.then_some((star, Int::ONE)).into_iter().collect(), meter)?;
    let spectra = nimbers_at.values().map(|nimbers| basis.transform(nimbers, meter)).collect::<Result<Vec<_>>>()?;
    // For each different polynomial, how many masks give it, and the sum of their signs for *.
    let mut masks: BTreeMap<Vec<&Int>, (Int, Int)> = BTreeMap::new();
    for (mask, sign) in signs_of_star.iter().enumerate() {
        meter.add(10 + spectra.len() as u64)?;
        let (count, signs) = masks.entry(spectra.iter().map(|spectrum| &spectrum[mask]).collect()).or_default();
        (*count, *signs) = (&*count + 1u8, &*signs + sign);
    }

    let is_odd = modulus.is_some_and(|modulus| modulus.bit(0));
    let wide = modulus.map(|modulus| if is_odd { modulus.clone() } else { modulus << basis.rank() });
    let (mut below, mut over_masks) = (Int::ZERO, Int::ZERO);
    for (done, (coefficients, (count, signs))) in masks.iter().enumerate() {
        meter.budget().progress("transforms", done as u64, Some(masks.len() as u64));
        let terms = Vec::from_iter(nimbers_at.keys().copied().zip(coefficients.iter().copied()));
        let Some(power) = first_coefficients(&terms, size, zero + 1, wide.as_ref(), meter)? else { return Ok(None) };
        over_masks += &power[zero] * count - zero.checked_sub(1).map_or(Int::ZERO, |down| &power[down] * signs);
        // The empty mask counts every item.
        if coefficients.iter().zip(&spectra).all(|(own, spectrum)| **own == spectrum[0]) {
            below = power[..zero].iter().sum();
        }
    }
    let losing = below
        + match modulus {
            Some(modulus) if is_odd => over_masks * inverse(&(Int::ONE << basis.rank()), modulus),
            _ => reduce(over_masks, wide.as_ref()) >> basis.rank(),
        };
    if !winning {
        return Ok(Some(reduce(losing, modulus)));
    }
    let items: Int = items.iter().map(|(_, count)| *count).sum();
    let all = match modulus {
        Some(modulus) => primes::power(&reduce(items, Some(modulus)), &size.into(), modulus, meter)?,
        None => items.pow(size),
    };
    Ok(Some(reduce(all - losing, modulus)))
}

/// The least difference of numbers is more than all the ups of a tuple, and one down.
fn levels(items: &[(NumberUpStar, &Int)], size: usize) -> Vec<Int> {
    let places = items.iter().map(|(value, _)| value.number.exponent()).max().unwrap_or(0);
    let numbers = Vec::from_iter(items.iter().map(|(value, _)| value.number.scaled(places)));
    let common = |common: Int, number: &Int| if number.is_zero() { common } else { common.gcd(number).into() };
    let unit = numbers.iter().fold(Int::ZERO, common).max(Int::ONE);
    let most_ups = items.iter().map(|(value, _)| (&value.ups).abs()).max().unwrap_or_default();
    let step = if most_ups.is_zero() { Int::ONE } else { most_ups * size + 2u8 };
    numbers.iter().zip(items).map(|(number, (value, _))| number / &unit * &step + &value.ups).collect()
}
