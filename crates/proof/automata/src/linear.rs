//! The automata of linear equations, inequalities and congruences.

use std::collections::BTreeMap;

use dashu_int::ops::Gcd;
use grundy_core::{Error, Int, Result, StopReason};

use crate::algebra::CACHED_NODES;
use crate::numeration::Prefix;
use crate::{Algebra, Automaton, Numeration, Order, Track};

/// Remainders follow one another in no order, so each costs a miss of the cache in every pass over the automaton.
const STEPS_PER_FAR_STATE: u64 = 128;

/// A carry takes about as many values as the weights add up to, so sums past this are out of reach in any case.
const MAX_WEIGHT: i128 = 1 << 32;

/// Reading from the top needs a state for each value up to the constant, which is cheap only for one this small.
const SMALL_CONSTANT: i64 = 32;

/// What is asked of a linear sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// The sum is zero.
    Zero,
    /// The sum is zero or less.
    AtMostZero,
}

impl Comparison {
    fn holds(self, sum: i64) -> bool {
        sum == 0 || (sum < 0 && self == Comparison::AtMostZero)
    }
}

/// A weighted sum of distinct, ascending tracks.
struct Sum {
    tracks: Vec<Track>,
    weights: Vec<i64>,
}

impl Sum {
    /// The greatest common divisor of the weights and `other`.
    fn unit(&self, other: u64) -> u64 {
        self.weights.iter().map(|weight| weight.unsigned_abs()).filter(|&weight| weight > 0).fold(other, Gcd::gcd)
    }

    /// The total of the weights with the given sign, as a positive number.
    fn weight(&self, sign: i64) -> i64 {
        self.weights.iter().map(|weight| (weight * sign).max(0)).sum()
    }
}

/// The state of a comparison that reads from the top.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Progress {
    Open(Prefix),
    Settled(bool),
}

impl Algebra {
    /// Compares `constant` plus the sum of `weight * track` with zero.
    ///
    /// # Complexity
    /// O(W log c) states, where the weights add up to W in size and c is the constant. W is squared in Fibonacci base.
    pub fn linear(&self, terms: &[(Track, i64)], constant: &Int, comparison: Comparison) -> Result<Automaton> {
        let sum = self.gather(terms, MAX_WEIGHT)?;
        if sum.tracks.is_empty() {
            return Ok(self.constant(comparison.holds(saturate(constant))));
        }
        // A carry takes a value for each unit of weight, so there is no need to build millions of them to find out.
        let unit = sum.unit(0).max(1);
        self.check_size(sum.weight(1).max(sum.weight(-1)) as usize / unit as usize)?;
        let is_small = saturate(constant).abs() <= SMALL_CONSTANT.max(sum.weight(1) + sum.weight(-1));
        let (msd, lsd) = (self.in_order(Order::Msd), self.in_order(Order::Lsd));
        self.adopt(&match self.numeration {
            Numeration::Base(_) if self.order == Order::Lsd || !is_small => lsd.carry(&sum, constant, comparison)?,
            Numeration::Fibonacci if !is_small => msd.with_constant_track(sum, constant, comparison)?,
            _ => msd.compare_from_top(&sum, saturate(constant), comparison)?,
        })
    }

    /// Where `modulus` divides `constant` plus the sum of `weight * track`.
    ///
    /// # Complexity
    /// At most `modulus` states, and far fewer when it divides a power of the base. Its square in Fibonacci base.
    ///
    /// # Panics
    /// If the modulus is zero.
    pub fn divisible(&self, terms: &[(Track, i64)], constant: &Int, modulus: u64) -> Result<Automaton> {
        let sum = self.gather(terms, i64::MAX.into())?;
        let residue = i128::try_from((constant % Int::from(modulus) + modulus) % Int::from(modulus));
        let residue = residue.expect("a remainder fits");
        // Each remainder by the factors that the base lacks needs a state.
        let mut states = modulus / sum.unit(modulus);
        while let shared @ 2.. = states.gcd(self.numeration.radix() as u64) {
            states /= shared;
        }
        let states = usize::try_from(states).unwrap_or(usize::MAX);
        self.check_size(states)?;
        let steps = states as u64 * STEPS_PER_FAR_STATE;
        if states >= CACHED_NODES && self.budget.steps_left().is_some_and(|left| left < steps) {
            return Err(Error::stopped(StopReason::Steps));
        }
        let from_top = match self.numeration {
            Numeration::Base(base) => self.order == Order::Msd && (modulus.gcd(u64::from(base)) == 1 || modulus < 1024),
            Numeration::Fibonacci => true,
        };
        self.adopt(&match from_top {
            true if i128::from(modulus) > MAX_WEIGHT => return Err(self.too_large()),
            true => self.in_order(Order::Msd).remainder_from_top(&sum, residue as i64, modulus as i64)?,
            false => self.in_order(Order::Lsd).remainder_from_bottom(&sum, residue, modulus.into())?,
        })
    }

    fn gather(&self, terms: &[(Track, i64)], max_weight: i128) -> Result<Sum> {
        let mut weights = BTreeMap::<Track, i128>::new();
        terms.iter().for_each(|&(track, weight)| *weights.entry(track).or_default() += i128::from(weight));
        if weights.values().map(|weight| weight.abs()).sum::<i128>() > max_weight {
            return Err(self.too_large());
        }
        Ok(Sum { tracks: weights.keys().copied().collect(), weights: weights.values().map(|&w| w as i64).collect() })
    }

    /// Adds as at school. The state is the place reached in the constant, and the carry.
    fn carry(&self, sum: &Sum, constant: &Int, comparison: Comparison) -> Result<Automaton> {
        let base = self.numeration.radix() as i64;
        let sign = if *constant < Int::ZERO { -1 } else { 1 };
        let digits = self.numeration.digits_within(&(constant * sign), &self.budget)?;
        // The part of the constant from each place up, as far as a comparison with a carry needs to know it.
        let mut rests = vec![0i64; digits.len() + 1];
        for (place, &digit) in digits.iter().enumerate().rev() {
            rests[place] = (rests[place + 1] * base + i64::from(digit)).min(4 * MAX_WEIGHT as i64);
        }
        let weights = self.order.by_layer(sum.weights.iter().copied());
        let step = |state: &Option<(usize, i64)>, layer: usize, digit: usize| {
            let (place, carry) = (*state)?;
            let total = carry + weights[layer] * digit as i64;
            if layer + 1 < weights.len() {
                return Some((place, total));
            }
            let total = total + digits.get(place).map_or(0, |&digit| sign * i64::from(digit));
            let exact = total % base == 0;
            let carry = total.div_euclid(base) + i64::from(!exact);
            (exact || comparison == Comparison::AtMostZero).then_some(((place + 1).min(digits.len()), carry))
        };
        let accepts =
            |state: &Option<(usize, i64)>| state.is_some_and(|(p, carry)| comparison.holds(carry + sign * rests[p]));
        self.explore(sum.tracks.clone(), Some((0, 0)), step, accepts)
    }

    /// Keeps the value of the digits so far, until it is too far from the constant to come back.
    fn compare_from_top(&self, sum: &Sum, constant: i64, comparison: Comparison) -> Result<Automaton> {
        let (numeration, push, pull) = (self.numeration, sum.weight(1), sum.weight(-1));
        let step = |state: &Progress, layer: usize, digit: usize| {
            let Progress::Open(prefix) = *state else { return *state };
            let prefix = if layer == 0 { prefix.shift(numeration) } else { prefix };
            let prefix = prefix.add(sum.weights[layer] * digit as i64, numeration);
            match layer + 1 == sum.weights.len() {
                true if prefix.stays_above(-constant, pull, numeration) => Progress::Settled(false),
                true if prefix.stays_below(-constant, push, numeration) => Progress::Settled(comparison.holds(-1)),
                _ => Progress::Open(prefix),
            }
        };
        let accepts = |state: &Progress| match *state {
            Progress::Open(prefix) => comparison.holds(prefix.value + constant),
            Progress::Settled(verdict) => verdict,
        };
        self.numerals_only(self.explore(sum.tracks.clone(), Progress::Open(Prefix::default()), step, accepts)?)
    }

    /// Spells a large constant out on a track of its own.
    fn with_constant_track(&self, sum: Sum, constant: &Int, comparison: Comparison) -> Result<Automaton> {
        let (spare, sign) = (sum.tracks.len() as Track, if *constant < Int::ZERO { -1 } else { 1 });
        let widened = Sum { tracks: (0..=spare).collect(), weights: sum.weights.into_iter().chain([sign]).collect() };
        let spelt = self.among(&[spare], &[vec![constant * sign]])?;
        let both = self.and(&self.compare_from_top(&widened, 0, comparison)?, &spelt)?;
        self.rename(&self.exists(&both, &[spare])?, &sum.tracks)
    }

    fn remainder_from_top(&self, sum: &Sum, residue: i64, modulus: i64) -> Result<Automaton> {
        let step = |prefix: &Prefix, layer: usize, digit: usize| {
            let prefix = if layer == 0 { prefix.shift(self.numeration) } else { *prefix };
            prefix.add(sum.weights[layer] % modulus * digit as i64, self.numeration).map(|v| v.rem_euclid(modulus))
        };
        let accepts = |prefix: &Prefix| (prefix.value + residue) % modulus == 0;
        self.numerals_only(self.explore(sum.tracks.clone(), Prefix::default(), step, accepts)?)
    }

    /// The state `(r, m)` asks that m divide r plus the sum of what is left to read. Each letter divides that by the base.
    fn remainder_from_bottom(&self, sum: &Sum, residue: i128, modulus: i128) -> Result<Automaton> {
        let base = self.numeration.radix() as i128;
        let weights = self.order.by_layer(sum.weights.iter().copied());
        let step = |state: &Option<(i128, i128)>, layer: usize, digit: usize| {
            let (residue, modulus) = (*state)?;
            let total = (residue + i128::from(weights[layer]) * digit as i128).rem_euclid(modulus);
            if layer + 1 < weights.len() {
                return Some((total, modulus));
            }
            let multiple = (0..base).map(|times| total + times * modulus).find(|multiple| multiple % base == 0)?;
            let modulus = modulus / (base as u64).gcd(modulus as u64) as i128;
            Some((multiple / base % modulus, modulus))
        };
        self.explore(sum.tracks.clone(), Some((residue, modulus)), step, |state| matches!(state, Some((0, _))))
    }
}

/// The number, or one of the same sign that is far beyond any carry.
fn saturate(number: &Int) -> i64 {
    let limit = Int::ONE << 62;
    i64::try_from(number.clamp(&-&limit, &limit)).expect("a clamped number fits")
}
