//! Counting choices whose values xor to zero, by the Walsh–Hadamard transform.
//!
//! For a mask s, give each item the sign (-1)^popcount(s & value), and let W(s) be the sum of the signs. The mean over
//! all masks of the product of a choice's signs is 1 if its values xor to zero, and otherwise 0. So the losing tuples
//! number the mean of W^k, and the losing bags the mean of the coefficient of x^k in (1 - x)^-a (1 + x)^-b, where a
//! items have the sign +1 and b have -1. Under a modulus M, the sum is taken modulo M times the number of masks.

use std::collections::BTreeMap;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Meter, Result};
use grundy_rules::ir::{ArithOp, Choice};
use grundy_rules::limits::MAX_BITS;
use grundy_rules::{arithmetic, primes};

use crate::ring::{Ring, in_ring, inverse, reduce};

/// The most independent bits in the values of one transform.
const MAX_RANK: usize = 26;

/// The largest bag. Each size up to it takes a step.
const MAX_BAG: usize = 10_000_000;

/// A bag of any size is within reach if it is chosen from at most this many items.
const FEW_ITEMS: usize = 2000;

/// How many items have each value.
pub(crate) type Histogram = BTreeMap<Int, Int>;

/// The transform of a histogram, up to order.
pub(crate) struct Spectrum {
    /// For each value of W, how many masks give it. They add up to a power of two.
    pub masks: BTreeMap<Int, Int>,
}

/// Numbers a set of natural numbers so that xor is kept and few bits are used.
#[derive(Default)]
pub(crate) struct Basis {
    /// Each has a highest bit of its own, and no earlier one's.
    vectors: Vec<Int>,
}

impl Basis {
    pub fn spanning<'v>(values: impl Iterator<Item = &'v Int>, meter: &mut Meter) -> Result<Basis> {
        let mut basis = Basis::default();
        for value in values {
            meter.add(basis.rank() as u64 + 1)?;
            basis.vectors.extend(Some(basis.split(value).1).filter(|rest| !rest.is_zero()));
            if basis.rank() > MAX_RANK {
                return Err(Error::out_of_reach("the parts have too many different values for a transform"));
            }
        }
        Ok(basis)
    }

    pub fn rank(&self) -> usize {
        self.vectors.len()
    }

    /// The number of a value in the span.
    pub fn index(&self, value: &Int) -> usize {
        self.split(value).0
    }

    fn split(&self, value: &Int) -> (usize, Int) {
        let (mut index, mut rest) = (0, value.clone());
        for (place, vector) in self.vectors.iter().enumerate() {
            if rest.bit(vector.bit_len() - 1) {
                rest ^= vector;
                index |= 1 << place;
            }
        }
        (index, rest)
    }

    /// W for each mask, in O(r 2^r) for rank r.
    pub fn transform(&self, histogram: &Histogram, meter: &mut Meter) -> Result<Vec<Int>> {
        meter.budget().reserve(size_of::<Int>() << self.rank())?;
        let mut entries = vec![Int::ZERO; 1 << self.rank()];
        histogram.iter().for_each(|(value, count)| entries[self.index(value)] += count);
        for half in (0..self.rank()).map(|bit| 1 << bit) {
            for block in entries.chunks_mut(2 * half) {
                let (lows, highs) = block.split_at_mut(half);
                for (low, high) in lows.iter_mut().zip(highs) {
                    (*low, *high) = (&*low + &*high, &*low - &*high);
                    meter.add(2)?;
                }
            }
        }
        Ok(entries)
    }
}

impl Spectrum {
    pub fn of(histogram: &Histogram, budget: &Budget) -> Result<Spectrum> {
        let (mut meter, mut masks) = (budget.meter(), BTreeMap::<Int, Int>::new());
        for entry in Basis::spanning(histogram.keys(), &mut meter)?.transform(histogram, &mut meter)? {
            meter.add(10)?;
            *masks.entry(entry).or_default() += 1;
        }
        Ok(Spectrum { masks })
    }

    /// The number of choices of `size` items, or `None` if that is exact and too large to hold.
    pub fn choices(&self, choice: Choice, size: &Int, modulus: Option<&Int>, budget: &Budget) -> Result<Option<Int>> {
        // The empty mask gives every item the sign +1.
        let items = self.masks.last_key_value().map(|(items, _)| items).expect("there is always the empty mask");
        let spare_bits = self.masks.values().filter_map(Int::trailing_zeros).min().unwrap_or(0);
        let bits = self.masks.values().sum::<Int>().bit_len() - 1 - spare_bits;
        let is_odd = modulus.is_some_and(|modulus| modulus.bit(0));
        let wide = modulus.map(|modulus| if is_odd { modulus.clone() } else { modulus << bits });
        let (sums, mut meter): (Vec<&Int>, _) = (self.masks.keys().collect(), budget.meter());
        let terms = match choice.ordered {
            true => powers(&sums, size, wide.as_ref(), &mut meter)?,
            false => bags(items, &sums, size, wide.as_ref(), &mut meter)?,
        };
        let Some(terms) = terms else { return Ok(None) };
        let total: Int = terms.iter().zip(self.masks.values()).map(|(term, masks)| term * (masks >> spare_bits)).sum();
        let losing = match modulus {
            Some(modulus) if is_odd => total * inverse(&(Int::ONE << bits), modulus),
            _ => reduce(total, wide.as_ref()) >> bits,
        };
        Ok(Some(reduce(if choice.winning { &terms[terms.len() - 1] - losing } else { losing }, modulus)))
    }
}

fn powers(sums: &[&Int], size: &Int, modulus: Option<&Int>, meter: &mut Meter) -> Result<Option<Vec<Int>>> {
    // The last is the largest, so it shows at once whether the answer can be held.
    let power = |sum: &&Int| match modulus {
        Some(modulus) => primes::power(&reduce((*sum).clone(), Some(modulus)), size, modulus, meter).map(Some),
        None => {
            let power = arithmetic(ArithOp::Pow, sum, size);
            meter.add(power.as_ref().map_or(0, Int::bit_len) as u64).map(|()| power)
        }
    };
    let powers: Option<Vec<Int>> = sums.iter().rev().map(power).collect::<Result<_>>()?;
    Ok(powers.map(|powers| powers.into_iter().rev().collect()))
}

/// For each W, the coefficient of x^size.
fn bags(items: &Int, sums: &[&Int], size: &Int, modulus: Option<&Int>, meter: &mut Meter) -> Result<Option<Vec<Int>>> {
    // C(n + k - 1, k) is at least (n / k)^k, and likewise with the two parts swapped.
    let (smaller, larger) = ((items - Int::ONE).min(size.clone()).max(Int::ONE), items + size);
    if modulus.is_none() && &smaller * ((larger / &smaller).bit_len().max(1) - 1) > MAX_BITS.into() {
        return Ok(None);
    }
    if let Ok(few @ 1..=FEW_ITEMS) = usize::try_from(items)
        && *size > (few * few / 8).into()
    {
        let coefficient = |sum: &&Int| bags_of_few(few, sum, size, meter).map(|count| reduce(count, modulus));
        return sums.iter().map(coefficient).collect::<Result<_>>().map(Some);
    }
    let too_large = || {
        Error::out_of_reach(format!("a bag of over {MAX_BAG} positions has to be chosen from 1 to {FEW_ITEMS} items"))
    };
    let size = usize::try_from(size).ok().filter(|&size| size <= MAX_BAG).ok_or_else(too_large)?;
    let Some(modulus) = modulus else {
        return sums.iter().map(|sum| exact_bags(items, sum, size, meter)).collect::<Result<_>>().map(Some);
    };
    let mut shared = primes::primes_up_to(size, meter)?;
    shared.retain(|&prime| (modulus % Int::from(prime)).is_zero());
    let shared: Vec<u64> = shared.into_iter().map(|prime| prime as u64).collect();
    in_ring!(Some(modulus), |ring| match shared.is_empty() {
        true => bags_by_recurrence(&ring, modulus, items, sums, size, meter).map(Some),
        false => Binomials::new(&ring, modulus, shared, size, meter)?.bags(items, sums, meter).map(Some),
    })
}

/// The series is (1 ± x)^|W| (1 - x²)^-a, with the sign of W and with a the larger of the two numbers of items.
fn bags_of_few(items: usize, sum: &Int, size: &Int, meter: &mut Meter) -> Result<Int> {
    let gap = usize::try_from(sum * sum.signum()).expect("a signed count is at most the number of items");
    let (larger, parity) = ((items + gap) / 2, usize::from(size.bit(0)));
    // The product of the coefficients of x^j and of x^(size - j) in the two factors, as j rises by twos.
    let (mut half, mut term, mut total) = (size >> 1, Int::from(gap.pow(parity as u32)), Int::ZERO);
    for step in 1..larger {
        meter.add(10 + (term.bit_len() * half.bit_len().div_ceil(64) / 64) as u64)?;
        term = term * (&half + step) / step;
    }
    for j in (parity..=gap).step_by(2) {
        meter.add(10 + (term.bit_len() * half.bit_len().div_ceil(64) / 32) as u64)?;
        total += &term;
        if half.is_zero() {
            break;
        }
        term =
            term * (&half * ((gap - j) * (gap - j).saturating_sub(1))) / ((&half + (larger - 1)) * ((j + 1) * (j + 2)));
        half -= 1;
    }
    Ok(if *sum < Int::ZERO && parity == 1 { -total } else { total })
}

/// The series F satisfies (1 - x²) F' = (W + n x) F, so (j + 1) c[j + 1] = W c[j] + (n + j - 1) c[j - 1].
fn exact_bags(items: &Int, sum: &Int, size: usize, meter: &mut Meter) -> Result<Int> {
    let (mut before, mut current) = (Int::ZERO, Int::ONE);
    for j in 0..size {
        meter.add(10 + current.bit_len() as u64 / 64)?;
        let next = (sum * &current + (items + j - 1) * before) / (j + 1);
        (before, current) = (current, next);
    }
    Ok(current)
}

/// The same recurrence on j! c[j], for a modulus that is coprime to size!.
fn bags_by_recurrence<R: Ring>(
    ring: &R,
    modulus: &Int,
    items: &Int,
    sums: &[&Int],
    size: usize,
    meter: &mut Meter,
) -> Result<Vec<Int>> {
    meter.budget().reserve(size * size_of::<R::Item>())?;
    let weights: Vec<R::Item> = (0..size).map(|j| ring.of(&((items + j - 1) * j))).collect();
    let factorial = (1..=size).fold(ring.of(&Int::ONE), |product, j| ring.mul(&product, &ring.of(&j.into())));
    let divide = ring.of(&inverse(&ring.lift(factorial), modulus));
    let coefficient = |sum: &&Int| {
        let (sum, mut before, mut current) = (ring.of(sum), ring.of(&Int::ZERO), ring.of(&Int::ONE));
        for weight in &weights {
            meter.add(ring.cost(&current))?;
            let mut next = ring.mul(&sum, &current);
            ring.add(&mut next, &ring.mul(weight, &before));
            (before, current) = (current, next);
        }
        Ok(ring.lift(ring.mul(&current, &divide)))
    };
    sums.iter().map(coefficient).collect()
}

/// Binomial coefficients under a modulus that shares primes with size!. Those primes are counted apart, and the rest
/// of each divisor has an inverse.
struct Binomials<'r, R: Ring> {
    ring: &'r R,
    primes: Vec<u64>,
    /// The inverse of j! without those primes, for each j up to the size.
    inverses: Vec<R::Item>,
}

impl<'r, R: Ring> Binomials<'r, R> {
    fn new(ring: &'r R, modulus: &Int, primes: Vec<u64>, size: usize, meter: &mut Meter) -> Result<Self> {
        meter.budget().reserve(4 * size * size_of::<R::Item>())?;
        let mut binomials = Binomials { ring, primes, inverses: Vec::new() };
        let mut exponents = vec![0; binomials.primes.len()];
        let units: Vec<R::Item> = (1..=size).map(|j| binomials.unit(j.into(), &mut exponents, 1)).collect();
        let factorial = units.iter().fold(ring.of(&Int::ONE), |product, unit| ring.mul(&product, unit));
        binomials.inverses.push(ring.of(&inverse(&ring.lift(factorial), modulus)));
        for (done, unit) in units.iter().rev().enumerate() {
            meter.add(10)?;
            binomials.inverses.push(ring.mul(&binomials.inverses[done], unit));
        }
        binomials.inverses.reverse();
        Ok(binomials)
    }

    /// A positive number without the shared primes, whose exponents are added with the given sign.
    fn unit(&self, mut number: Int, exponents: &mut [i64], sign: i64) -> R::Item {
        for (&prime, exponent) in self.primes.iter().zip(exponents) {
            while &number % prime == 0 {
                number /= prime;
                *exponent += sign;
            }
        }
        self.ring.of(&number)
    }

    /// The coefficients of (1 - x)^-count.
    fn series(&self, count: &Int, meter: &mut Meter) -> Result<Vec<R::Item>> {
        let (ring, mut exponents) = (self.ring, vec![0; self.primes.len()]);
        let (mut series, mut rising) = (vec![ring.of(&Int::ONE)], ring.of(&Int::ONE));
        let mut powers = vec![series.clone(); self.primes.len()];
        for (j, inverse) in self.inverses.iter().enumerate().skip(1).filter(|_| !count.is_zero()) {
            meter.add(10 * ring.cost(&rising))?;
            rising = ring.mul(&rising, &self.unit(count + j - 1, &mut exponents, 1));
            self.unit(j.into(), &mut exponents, -1);
            let mut term = ring.mul(&rising, inverse);
            for ((powers, &exponent), &prime) in powers.iter_mut().zip(&exponents).zip(&self.primes) {
                while powers.len() <= exponent as usize {
                    powers.push(ring.mul(&powers[powers.len() - 1], &ring.of(&prime.into())));
                }
                term = ring.mul(&term, &powers[exponent as usize]);
            }
            series.push(term);
        }
        series.resize(self.inverses.len(), ring.of(&Int::ZERO));
        Ok(series)
    }

    fn bags(&self, items: &Int, sums: &[&Int], meter: &mut Meter) -> Result<Vec<Int>> {
        let coefficient = |sum: &&Int| {
            let (plus, minus) =
                (self.series(&((items + *sum) / 2), meter)?, self.series(&((items - *sum) / 2), meter)?);
            let mut by_parity = [self.ring.of(&Int::ZERO), self.ring.of(&Int::ZERO)];
            for (j, (minus, plus)) in minus.iter().zip(plus.iter().rev()).enumerate() {
                self.ring.add(&mut by_parity[j % 2], &self.ring.mul(minus, plus));
            }
            let [even, odd] = by_parity.map(|part| self.ring.lift(part));
            Ok(even - odd)
        };
        sums.iter().map(coefficient).collect()
    }
}
