//! Ranges of numbers, and ways to pick from them.

use dashu_int::ops::{BitTest, UnsignedAbs};
use fastrand::Rng;
use grundy_core::Int;

/// The numbers between two, both included. Picking needs it not to be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub least: Int,
    pub most: Int,
}

/// How many bits the absolute value has.
pub(crate) fn bits(number: &Int) -> usize {
    number.unsigned_abs().bit_len()
}

/// The nearest count.
pub(crate) fn saturated(number: &Int) -> usize {
    usize::try_from(number).unwrap_or(if *number < Int::ZERO { 0 } else { usize::MAX })
}

impl Interval {
    pub fn new(least: impl Into<Int>, most: impl Into<Int>) -> Interval {
        Interval { least: least.into(), most: most.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.least > self.most
    }

    /// How many numbers it has, or `usize::MAX` if more.
    pub fn count(&self) -> usize {
        saturated(&(&self.most - &self.least + Int::ONE))
    }

    pub fn contains(&self, number: &Int) -> bool {
        self.least <= *number && *number <= self.most
    }

    pub fn nearest(&self, number: Int) -> Int {
        if number > self.most { self.most.clone() } else { number.max(self.least.clone()) }
    }

    /// The number that is nearest to zero.
    pub fn origin(&self) -> Int {
        self.nearest(Int::ZERO)
    }

    /// The part within `reach` of the origin. The greatest reach takes all.
    pub fn within(&self, reach: u64) -> Interval {
        if reach == u64::MAX || self.is_empty() {
            return self.clone();
        }
        Interval::new(self.nearest(self.origin() - reach), self.nearest(self.origin() + reach))
    }

    pub fn uniform(&self, rng: &mut Rng) -> Int {
        let width = &self.most - &self.least;
        if let Ok(width) = u64::try_from(&width) {
            return &self.least + rng.u64(..=width);
        }
        let long = (0..bits(&width) / 64 + 2).fold(Int::ZERO, |long, _| (long << 64) + rng.u64(..));
        &self.least + long % (width + Int::ONE)
    }

    /// A number whose count of digits is uniform.
    pub fn of_any_magnitude(&self, rng: &mut Rng) -> Int {
        let (origin, reach) = (self.origin(), Int::ONE << rng.usize(..=bits(&(&self.most - &self.least))));
        Interval::new(self.nearest(&origin - &reach), self.nearest(origin + reach)).uniform(rng)
    }

    pub fn near_the_top(&self, rng: &mut Rng) -> Int {
        self.nearest(&self.most - rng.u8(..4))
    }

    /// A power of two or a neighbour of one.
    pub fn near_a_power(&self, rng: &mut Rng) -> Int {
        let wide = self.uniform(rng);
        let sample = if rng.bool() { wide } else { self.of_any_magnitude(rng) };
        let power = Int::ONE << bits(&sample).saturating_sub(1);
        self.nearest(if sample < Int::ZERO { -power } else { power } + rng.i8(-1..=1))
    }

    /// A number on or beside one of the sequences on which laws often turn.
    pub fn remarkable(&self, rng: &mut Rng) -> Int {
        let bound = if rng.bool() { self.uniform(rng) } else { self.of_any_magnitude(rng) };
        let last_term = |next: fn(&Int, &Int) -> Int| {
            let pairs = std::iter::successors(Some((Int::ONE, Int::ONE)), |(a, b)| Some((b.clone(), next(a, b))));
            pairs.take(200).map(|(_, term)| term).take_while(|term| *term <= bound).last().unwrap_or_default()
        };
        let term = match rng.u8(..5) {
            0 => last_term(|before, last| before + last),
            1 => last_term(|_, last| last * 3),
            2 => last_term(|_, last| last * 10),
            3 => Int::from(saturated(&bound).isqrt()).pow(2),
            _ => return self.near_a_power(rng),
        };
        self.nearest(term + [0, 0, -1, 1][rng.usize(..4)])
    }

    /// A number by any of these ways.
    pub fn varied(&self, rng: &mut Rng) -> Int {
        match rng.u8(..16) {
            0 => self.nearest(&self.least + rng.u8(..2)),
            1 | 2 => self.near_the_top(rng),
            3..6 => self.of_any_magnitude(rng),
            6..9 => self.remarkable(rng),
            _ => self.uniform(rng),
        }
    }

    /// A number beside another, or beside a multiple of it or of a neighbour of it.
    pub fn akin_to(&self, other: &Int, rng: &mut Rng) -> Int {
        let (unit, sample) = (other + rng.i8(-1..=1), self.uniform(rng));
        let number = match rng.u8(..3) {
            0 => other.clone(),
            _ if unit <= Int::ZERO || sample.is_zero() => sample,
            _ if sample >= unit => sample / &unit * unit,
            _ => unit / rng.u8(1..5),
        };
        self.nearest(number + [0, 0, -1, 1][rng.usize(..4)])
    }
}
