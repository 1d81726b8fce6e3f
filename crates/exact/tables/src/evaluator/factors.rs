//! Factoring many small numbers, by a table of least prime factors that grows with use.

use grundy_core::{Int, Meter, Result};
use grundy_rules::{Sieve, primes};

/// The table never covers more numbers than this. It takes a byte for each.
const MAX_COVERED: u64 = 1 << 25;

/// The table covers at most this many numbers for each that has been asked about.
const COVERED_PER_QUESTION: u64 = 256;

#[derive(Debug, Default)]
pub struct Factoriser {
    table: Sieve,
    /// The odd primes that the table covers, up to 2^16.
    small_primes: Vec<u16>,
    questions: u64,
}

impl Factoriser {
    pub fn is_prime(&mut self, number: i64, meter: &mut Meter) -> Result<bool> {
        if number < 3 || number % 2 == 0 {
            return Ok(number == 2);
        }
        self.prepare(number as u64, meter)?;
        if (number as u64) < self.table.limit() {
            Ok(self.table.is_prime(number as usize))
        } else {
            primes::is_prime(&number.into(), meter)
        }
    }

    /// Visits the prime factors of a positive number, ascending, with repeats.
    #[inline]
    pub(super) fn prime_factors(&mut self, number: i64, meter: &mut Meter, mut visit: impl FnMut(i64)) -> Result<()> {
        self.prepare(number as u64, meter)?;
        (0..number.trailing_zeros()).for_each(|_| visit(2));
        let mut rest = number as u64 >> number.trailing_zeros();
        if rest >= self.table.limit() {
            rest = self.divide_down(rest, meter, &mut visit)?;
        }
        self.table.factors(rest as u32).for_each(|factor| visit(factor.into()));
        Ok(())
    }

    /// Visits the least prime factors of an odd number until the table covers what is left, and returns that.
    fn divide_down(&self, mut rest: u64, meter: &mut Meter, visit: &mut dyn FnMut(i64)) -> Result<u64> {
        for prime in self.small_primes.iter().copied().map(u64::from) {
            if rest < self.table.limit() {
                break;
            }
            if prime * prime > rest {
                visit(std::mem::replace(&mut rest, 1) as i64);
            }
            while rest.is_multiple_of(prime) {
                visit(prime as i64);
                rest /= prime;
            }
            meter.tick()?;
        }
        if rest < self.table.limit() {
            return Ok(rest);
        }
        for factor in primes::prime_factors(&Int::from(rest), meter)? {
            visit(i64::try_from(factor).expect("a factor is at most the number"));
        }
        Ok(1)
    }

    /// Puts the divisors of a positive number, in no set order, in the empty list `divisors`.
    pub fn divisors(&mut self, number: i64, divisors: &mut Vec<i64>, meter: &mut Meter) -> Result<()> {
        divisors.push(1);
        let (mut previous, mut batch) = (0, 0);
        self.prime_factors(number, meter, |factor| {
            // A new prime multiplies every divisor so far, and a repeated one only those that it last made.
            if std::mem::replace(&mut previous, factor) != factor {
                batch = divisors.len();
            }
            for index in divisors.len() - batch..divisors.len() {
                divisors.push(divisors[index] * factor);
            }
        })
    }

    /// Doubles the table or more, if `number` is beyond it and enough has been asked for that to pay.
    #[inline]
    fn prepare(&mut self, number: u64, meter: &mut Meter) -> Result<()> {
        self.questions += 1;
        if number < self.table.limit() {
            return Ok(());
        }
        let allowed = (self.questions * COVERED_PER_QUESTION).min(MAX_COVERED);
        let wanted = (number + 1).next_power_of_two().clamp(COVERED_PER_QUESTION, allowed);
        if wanted >= 2 * self.table.limit() && meter.budget().reserve(wanted as usize).is_ok() {
            meter.add(wanted / 8)?;
            self.table = Sieve::below(wanted as usize, meter.budget())?;
            self.small_primes = self.table.primes().skip(1).map_while(|prime| prime.try_into().ok()).collect();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;

    #[test]
    fn agrees_with_the_language_inside_and_beyond_the_table() {
        let (mut factoriser, mut meter) = (Factoriser::default(), Budget::unlimited().meter());
        let mut random = fastrand::Rng::with_seed(1);
        let large: Vec<i64> = (0..600).map(|turn| random.i64(1..2 << (turn % 50))).collect();
        for number in large.into_iter().chain(1..3000).chain([65_521 * 65_521, 65_537 * 65_537, i64::MAX]) {
            let mut divisors = Vec::new();
            factoriser.divisors(number, &mut divisors, &mut meter).unwrap();
            divisors.sort_unstable();
            let expected = primes::divisors(&number.into(), &mut meter).unwrap();
            assert_eq!(divisors.iter().map(|&divisor| Int::from(divisor)).collect::<Vec<_>>(), expected);
            let mut factors = Vec::new();
            factoriser.prime_factors(number, &mut meter, |factor| factors.push(factor)).unwrap();
            assert!(factors.is_sorted());
            assert_eq!(factoriser.is_prime(number, &mut meter).unwrap(), expected.len() == 2, "{number}");
        }
    }
}
