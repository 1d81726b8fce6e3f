//! Primes, factors and divisors, with no probable answers.

use std::cell::RefCell;

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use grundy_core::{Error, Int, Meter, Result};

use crate::Sieve;

/// Miller-Rabin with these bases is exact below 3.3 * 10^24 (Sorenson and Webster, 2017), so up to this many bits.
const EXACT_BITS: usize = 81;
const BASES: [u32; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// Proving a larger prime recurses on the factors of `n - 1`, once for each bit at worst.
const PROVABLE_BITS: usize = 512;

const TRIAL_LIMIT: u32 = 1 << 10;

/// Whether `n` is prime. Above 2^81 this factors `n - 1` for a proof, which may be slow or out of reach.
pub fn is_prime(n: &Int, meter: &mut Meter) -> Result<bool> {
    if *n < Int::from(2) {
        return Ok(false);
    }
    if let Some(factor) = small_factor(n, 2, meter)? {
        return Ok(factor == *n);
    }
    for base in BASES {
        if is_witness(base.into(), n, meter)? {
            return Ok(false);
        }
    }
    if n.bit_len() <= EXACT_BITS { Ok(true) } else { lucas_test(n, meter) }
}

/// The prime factors of `n >= 1`, ascending, with repeats.
pub fn prime_factors(n: &Int, meter: &mut Meter) -> Result<Vec<Int>> {
    let twos = n.trailing_zeros().unwrap_or(0);
    let mut factors = vec![Int::from(2); twos];
    let mut rest = n >> twos;
    let mut from = 3;
    while rest > Int::ONE
        && let Some(factor) = small_factor(&rest, from, meter)?
    {
        rest /= &factor;
        from = u32::try_from(&factor).unwrap_or(TRIAL_LIMIT);
        factors.push(factor);
    }
    let mut pending = Vec::from_iter((rest > Int::ONE).then_some(rest));
    while let Some(n) = pending.pop() {
        if is_prime(&n, meter)? {
            factors.push(n);
        } else {
            let factor = rho(&n, meter)?;
            pending.extend([n / &factor, factor]);
        }
    }
    factors.sort_unstable();
    Ok(factors)
}

/// The divisors of `n >= 1`, ascending.
pub fn divisors(n: &Int, meter: &mut Meter) -> Result<Vec<Int>> {
    let factors = prime_factors(n, meter)?;
    let count = factors.chunk_by(Int::eq).fold(1usize, |count, run| count.saturating_mul(run.len() + 1));
    meter.budget().reserve(count.saturating_mul(2 * size_of::<Int>() + n.bit_len() / 16))?;
    let mut divisors = vec![Int::ONE];
    for run in factors.chunk_by(Int::eq) {
        for index in 0..divisors.len() * run.len() {
            meter.add(4 + n.bit_len() as u64 / 512)?;
            divisors.push(&divisors[index] * &run[0]);
        }
    }
    divisors.sort_unstable();
    Ok(divisors)
}

/// The primes up to `limit`, ascending.
pub fn primes_up_to(limit: usize, meter: &mut Meter) -> Result<Vec<usize>> {
    meter.budget().reserve(limit.saturating_mul(2))?;
    meter.add(limit as u64)?;
    let sieve = Sieve::below(limit + 2, meter.budget())?;
    sieve.primes().take_while(|&prime| prime <= limit).map(|prime| meter.tick().map(|()| prime)).collect()
}

/// How many primes there are up to `limit`. Each thread keeps the primes that it has found, for the next count.
pub fn count_up_to(limit: usize, meter: &mut Meter) -> Result<usize> {
    thread_local!(static KNOWN: RefCell<(usize, Vec<usize>)> = RefCell::default());
    KNOWN.with_borrow_mut(|(covered, primes)| {
        if limit > *covered {
            let wider = limit.max(2 * *covered);
            (*primes, *covered) = (primes_up_to(wider, meter)?, wider);
        }
        meter.add(20)?;
        Ok(primes.partition_point(|&prime| prime <= limit))
    })
}

/// The least prime factor of `n`, which has none below `from`, if trial division finds it or shows that it is `n`.
fn small_factor(n: &Int, from: u32, meter: &mut Meter) -> Result<Option<Int>> {
    let word = u64::try_from(n).ok();
    let mut divisor = from;
    while divisor < TRIAL_LIMIT {
        meter.add(word.map_or_else(|| 1 + n.bit_len() as u64 / 256, |_| 1))?;
        if word.is_some_and(|word| u64::from(divisor * divisor) > word) {
            return Ok(Some(n.clone()));
        }
        if word.map_or_else(|| (n % Int::from(divisor)).is_zero(), |word| word % u64::from(divisor) == 0) {
            return Ok(Some(divisor.into()));
        }
        divisor += 1 + divisor % 2;
    }
    Ok(None)
}

fn multiply(a: &Int, b: &Int, modulus: &Int, meter: &mut Meter) -> Result<Int> {
    meter.add(3 + (modulus.bit_len() as u64 / 128).pow(2))?;
    Ok(a * b % modulus)
}

/// A number congruent to `base ** exponent`, and smaller than the modulus or 1.
pub fn power(base: &Int, exponent: &Int, modulus: &Int, meter: &mut Meter) -> Result<Int> {
    let mut result = Int::ONE;
    for bit in (0..exponent.bit_len()).rev() {
        result = multiply(&result, &result, modulus, meter)?;
        if exponent.bit(bit) {
            result = multiply(&result, base, modulus, meter)?;
        }
    }
    Ok(result)
}

/// Whether the Miller-Rabin test with `base` shows that the odd number `n` is composite.
fn is_witness(base: Int, n: &Int, meter: &mut Meter) -> Result<bool> {
    let minus_one = n - Int::ONE;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let mut x = power(&base, &(&minus_one >> twos), n, meter)?;
    if x.is_one() {
        return Ok(false);
    }
    for _ in 0..twos {
        if x == minus_one {
            return Ok(false);
        }
        x = multiply(&x, &x, n, meter)?;
    }
    Ok(true)
}

/// Lucas's test: `n` is prime if, for each prime q dividing n - 1, some a has a^(n-1) = 1 and a^((n-1)/q) != 1.
fn lucas_test(n: &Int, meter: &mut Meter) -> Result<bool> {
    if n.bit_len() > PROVABLE_BITS {
        return Err(Error::out_of_reach(format!(
            "a probable prime of over {PROVABLE_BITS} bits cannot be proved prime"
        )));
    }
    let minus_one = n - Int::ONE;
    let mut open = prime_factors(&minus_one, meter)?;
    open.dedup();
    let mut base = Int::ONE;
    while !open.is_empty() {
        base += Int::ONE;
        if is_witness(base.clone(), n, meter)? {
            return Ok(false);
        }
        while let Some(q) = open.last()
            && !power(&base, &(&minus_one / q), n, meter)?.is_one()
        {
            open.pop();
        }
    }
    Ok(true)
}

/// A proper factor of the odd composite `n`, by Pollard's rho with Brent's cycle search.
fn rho(n: &Int, meter: &mut Meter) -> Result<Int> {
    let mut shift = Int::ZERO;
    loop {
        shift += Int::ONE;
        let (mut anchor, mut runner) = (Int::from(2), Int::from(2));
        for step in 1u64.. {
            runner = (multiply(&runner, &runner, n, meter)? + &shift) % n;
            if runner == anchor {
                break;
            }
            meter.add(n.bit_len() as u64 / 4)?;
            let common = (&runner - &anchor).unsigned_abs().gcd(n.unsigned_abs());
            if !common.is_one() {
                return Ok(common.into());
            }
            if step.is_power_of_two() {
                anchor = runner.clone();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;

    #[test]
    fn agrees_with_trial_division() {
        let meter = &mut Budget::unlimited().meter();
        let mut random = fastrand::Rng::with_seed(1);
        for n in
            (1..2000).chain((0..200).map(|_| random.u64(1 << 20..1 << 32))).chain([1031 * 1031, 1031 * 1031 * 1031])
        {
            let low = (1..=n.isqrt()).filter(|d| n % d == 0);
            let expected = std::collections::BTreeSet::from_iter(low.flat_map(|d| [d, n / d]).map(Int::from));
            assert_eq!(is_prime(&n.into(), meter).unwrap(), expected.len() == 2, "{n}");
            assert_eq!(divisors(&n.into(), meter).unwrap(), Vec::from_iter(expected), "{n}");
        }
        let by_test: Vec<usize> = (0..3000usize).filter(|&n| is_prime(&n.into(), meter).unwrap()).collect();
        assert_eq!(primes_up_to(2999, meter).unwrap(), by_test);
    }

    #[test]
    fn large_primes_are_proved_and_pseudoprimes_are_not_accepted() {
        let meter = &mut Budget::unlimited().meter();
        assert!(is_prime(&((Int::ONE << 127) - Int::ONE), meter).unwrap());
        assert!(!is_prime(&"318665857834031151167461".parse().unwrap(), meter).unwrap());
        assert!(is_prime(&((Int::ONE << 521) - Int::ONE), meter).unwrap_err().stop_reason().is_some());
    }
}
