//! The first coefficients of a power of a polynomial.

use dashu_int::ops::BitTest;
use grundy_core::{Int, Meter, Result, arithmetic_steps};
use grundy_rules::primes;

use crate::ring::reduce;

/// Sums of products of residues below this fit in two words.
const LARGEST_PRIME: u64 = 1 << 48;

/// Exact coefficients of more bits in all would take minutes.
const MOST_BITS: usize = 1 << 33;

/// The first `count` coefficients of the sum of `terms`, to the power `exponent`. The terms ascend by their powers.
/// `None` if they are too large to hold.
///
/// Q = P^e has Q' P = e Q P', which gives each coefficient from those before, at the price of a division. That is
/// Miller's recurrence; see Knuth, *The Art of Computer Programming*, 4.7.
pub(super) fn first_coefficients(
    terms: &[(usize, &Int)],
    exponent: usize,
    count: usize,
    modulus: Option<&Int>,
    meter: &mut Meter,
) -> Result<Option<Vec<Int>>> {
    meter.budget().reserve(count.saturating_mul(2 * size_of::<Int>()))?;
    let fits = |&modulus: &u64| (count as u64..LARGEST_PRIME).contains(&modulus);
    let prime = match modulus.and_then(|modulus| u64::try_from(modulus).ok()).filter(fits) {
        Some(small) if primes::is_prime(&small.into(), meter)? => Some(small),
        _ => None,
    };
    let in_ring =
        |&(power, factor): &(usize, &Int)| (power, reduce(factor.clone(), modulus.filter(|_| prime.is_some())));
    let terms = Vec::from_iter(terms.iter().map(in_ring).filter(|(_, factor)| !factor.is_zero()));
    let mut all = vec![Int::ZERO; count];
    let Some(((lowest, first), rest)) = terms.split_first() else {
        all[0] = (exponent == 0).into();
        return Ok(Some(all));
    };
    let rest = Vec::from_iter(rest.iter().map(|(power, factor)| (power - lowest, factor)));
    let bits = terms.iter().map(|(_, factor)| factor.bit_len()).max().unwrap_or(0) + terms.len().ilog2() as usize + 1;
    match (&mut all[lowest.saturating_mul(exponent).min(count)..], prime) {
        ([], _) => {}
        (open, Some(prime)) => modulo_a_prime((first, &rest), exponent, prime, open, meter)?,
        _ if bits.saturating_mul(exponent).saturating_mul(count) > MOST_BITS => return Ok(None),
        (open, None) => exactly((first, &rest), exponent, open, meter)?,
    }
    Ok(Some(all))
}

/// A polynomial as its constant term, which is not zero, and its other terms.
type Terms<'t> = (&'t Int, &'t [(usize, &'t Int)]);

fn exactly((first, rest): Terms<'_>, exponent: usize, all: &mut [Int], meter: &mut Meter) -> Result<()> {
    all[0] = first.pow(exponent);
    for n in 1..all.len() {
        let mut total = Int::ZERO;
        for &(power, factor) in rest.iter().take_while(|(power, _)| *power <= n) {
            meter.add(8 + all[n - power].bit_len() as u64 / 256)?;
            total += ((Int::from(exponent) + 1u8) * power - n) * factor * &all[n - power];
        }
        meter.add(arithmetic_steps(first))?;
        all[n] = total / (first * n);
    }
    Ok(())
}

fn modulo_a_prime(
    (first, rest): Terms<'_>,
    exponent: usize,
    prime: u64,
    all: &mut [Int],
    meter: &mut Meter,
) -> Result<()> {
    let modulus = Int::from(prime);
    let residue = |number: Int| u64::try_from(number % &modulus).expect("a residue fits");
    let wide = |a: u64, b: u64| u128::from(a) * u128::from(b);
    let reduced = |number: u128| (number % u128::from(prime)) as u64;
    let rest = Vec::from_iter(rest.iter().map(|&(power, factor)| {
        (power, residue(factor.clone()), residue((Int::from(exponent) + 1u8) * power * factor))
    }));
    let over_first = residue(crate::ring::inverse(first, &modulus));
    let (mut found, mut inverses) =
        (vec![residue(primes::power(first, &exponent.into(), &modulus, meter)?)], vec![0, 1]);
    for n in 1..all.len() {
        meter.add(12 + rest.len() as u64 / 6)?;
        if n > 1 {
            inverses.push(reduced(wide(prime - prime / n as u64, inverses[(prime % n as u64) as usize])));
        }
        let (mut plain, mut weighted) = (0, 0);
        for &(power, factor, weight) in rest.iter().take_while(|term| term.0 <= n) {
            plain += wide(factor, found[n - power]);
            weighted += wide(weight, found[n - power]);
        }
        let times_first = reduced(wide(reduced(weighted), inverses[n]) + u128::from(prime - reduced(plain)));
        found.push(reduced(wide(times_first, over_first)));
    }
    all.iter_mut().zip(found).for_each(|(coefficient, found)| *coefficient = found.into());
    Ok(())
}
