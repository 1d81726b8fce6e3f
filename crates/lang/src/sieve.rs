//! The sieve of Eratosthenes.

use grundy_core::{Budget, Result};

/// The least prime factor of each number below some limit. It takes a byte for each.
#[derive(Debug, Default)]
pub struct Sieve {
    /// At `n / 2`, the least prime factor of an odd composite n, and otherwise 0. It saturates, for n over 2^32.
    least_factor: Vec<u16>,
}

impl Sieve {
    /// Covers the numbers below `limit`, rounded down to an even one. The caller pays for the steps and the memory.
    pub fn below(limit: usize, budget: &Budget) -> Result<Sieve> {
        let mut least_factor = vec![0; limit / 2];
        for odd in (3..=limit.isqrt()).step_by(2) {
            if least_factor[odd / 2] == 0 {
                let multiples = least_factor.iter_mut().skip(odd * odd / 2).step_by(odd);
                let least = u16::try_from(odd).unwrap_or(u16::MAX);
                for (turn, factor) in multiples.enumerate() {
                    if turn % (1 << 20) == 0 {
                        budget.check()?;
                    }
                    if *factor == 0 {
                        *factor = least;
                    }
                }
            }
        }
        Ok(Sieve { least_factor })
    }

    /// The least number that it does not cover.
    #[inline]
    pub fn limit(&self) -> u64 {
        2 * self.least_factor.len() as u64
    }

    /// Whether a covered number is prime.
    #[inline]
    pub fn is_prime(&self, n: usize) -> bool {
        n == 2 || n > 2 && n % 2 == 1 && self.least_factor[n / 2] == 0
    }

    /// The covered primes, ascending.
    pub fn primes(&self) -> impl Iterator<Item = usize> {
        (0..self.limit() as usize).filter(|&n| self.is_prime(n))
    }

    /// The prime factors of a covered number, ascending, with repeats.
    #[inline]
    pub fn factors(&self, mut n: u32) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            (n > 1).then(|| {
                let least = if n.is_multiple_of(2) { 2 } else { self.least_factor[n as usize / 2].into() };
                let factor = if least == 0 { n } else { least };
                n /= factor;
                factor
            })
        })
    }
}
