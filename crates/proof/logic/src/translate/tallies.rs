//! `popcount`, `trailing_zeros` and `bit_length`.
//!
//! No automaton relates a number to such a count, so the count's variable has no definition. Each use replaces it with
//! something that an automaton can follow: its remainder, its value up to a cap, or the power of two that it stands for.

use dashu_int::ops::{Abs, BitTest};
use grundy_automata::{BitFunction, Reduction, Tally};
use grundy_core::{Int, Result};

use super::state::Origin;
use super::{Translator, unsupported};
use crate::{Formula, Linear, Var};

/// The largest cap or modulus of a count. The automaton has about its square in states.
pub(super) const MAX_COUNT: u32 = 1024;

/// The largest constant that is added to a count in an exponent.
const MAX_SHIFT: usize = 16;

impl Translator<'_> {
    /// A count of the bits of a number's magnitude.
    pub(super) fn tally(&mut self, tally: Tally, number: &Linear) -> Result<Linear> {
        let argument = self.binary_magnitude(number)?;
        let high = self.upper_bound(&Linear::var(argument)).map(|high| high.bit_len());
        Ok(match high.and_then(|high| u32::try_from(high).ok()).filter(|&high| high <= MAX_COUNT) {
            Some(high) => self.reduced(tally, argument, Reduction::CappedAt(high)),
            None => self.open_tally(tally, argument),
        })
    }

    pub(super) fn open_tally(&mut self, tally: Tally, argument: Var) -> Linear {
        let var = self.fresh();
        self.variables[var as usize].origin = Origin::Tally(tally, argument);
        Linear::var(var)
    }

    pub(super) fn lowest_bit(&mut self, number: &Linear) -> Result<Linear> {
        let argument = self.binary_magnitude(number)?;
        Ok(self.one_bit(BitFunction::LowestBit, argument))
    }

    fn binary_magnitude(&mut self, number: &Linear) -> Result<Var> {
        if !self.numeration.is_binary() {
            return Err(unsupported());
        }
        let magnitude = self.magnitude(number)?;
        Ok(self.natural(&magnitude))
    }

    fn one_bit(&mut self, function: BitFunction, argument: Var) -> Linear {
        self.define_natural(self.upper_bound(&Linear::var(argument)), |bit| Formula::digits(function, argument, bit))
    }

    fn reduced(&mut self, tally: Tally, argument: Var, reduction: Reduction) -> Linear {
        self.define_natural(Some(greatest(reduction).into()), |count| {
            Formula::digits(BitFunction::Count(tally, reduction), argument, count)
        })
    }

    /// The counts in a sum: each one's variable and weight, what it counts, and in what.
    fn tallies(&self, sum: &Linear) -> Vec<(Var, Int, Tally, Var)> {
        let tally = |(var, weight): &(Var, Int)| match self.origin(*var) {
            Origin::Tally(tally, argument) => Some((*var, weight.clone(), *tally, *argument)),
            _ => None,
        };
        sum.terms().iter().filter_map(tally).collect()
    }

    pub(super) fn has_tally(&self, sum: &Linear) -> bool {
        !self.tallies(sum).is_empty()
    }

    fn with_tallies_reduced(&mut self, sum: &Linear, reduction: Option<Reduction>) -> Result<Linear> {
        self.tallies(sum).into_iter().try_fold(sum.clone(), |sum, (var, _, tally, argument)| {
            Ok(sum.substitute(var, &self.reduced(tally, argument, reduction.ok_or_else(unsupported)?)))
        })
    }

    /// A sum without counts that has the same remainder.
    pub(super) fn with_tallies_modulo(&mut self, sum: &Linear, modulus: u64) -> Result<Linear> {
        let reduction = (modulus <= MAX_COUNT.into()).then_some(Reduction::Modulo(modulus as u32));
        let sum = self.with_tallies_reduced(sum, reduction)?;
        reduction.map_or_else(|| Ok(sum.clone()), |reduction| self.with_counts_reduced(&sum, reduction))
    }

    /// A sum without counts that has the same sign.
    pub(super) fn comparable(&mut self, sum: Linear) -> Result<Linear> {
        let tallies = self.tallies(&sum);
        let Some(sign) = tallies.first().map(|(_, weight, ..)| weight.signum()) else { return Ok(sum) };
        let rest = tallies.iter().fold(sum.clone(), |rest, (var, ..)| rest.substitute(*var, &Linear::default()));
        if tallies.iter().all(|(_, weight, ..)| weight.signum() == sign) {
            return self.with_tallies_reduced(&sum, self.cap_that_outweighs(&rest, &sign));
        }
        match (&tallies[..], rest.as_constant()) {
            ([(first, weight, ..), (second, other_weight, ..)], Some(offset))
                if (weight * other_weight).abs().is_one() =>
            {
                let (plus, minus) = if weight.is_one() { (*first, *second) } else { (*second, *first) };
                let plus = self.power_of_two(&(Linear::var(plus) + offset.max(&Int::ZERO)))?;
                let minus = self.power_of_two(&(Linear::var(minus) - offset.min(&Int::ZERO)))?;
                plus.zip(minus).map(|(plus, minus)| plus - minus).ok_or_else(unsupported)
            }
            _ => Err(unsupported()),
        }
    }

    /// `2 ** exponent`, if the exponent is the place of a bit plus a small constant.
    pub(super) fn power_of_two(&mut self, exponent: &Linear) -> Result<Option<Linear>> {
        let shift = usize::try_from(exponent.constant().abs()).ok().filter(|&shift| shift <= MAX_SHIFT);
        let ([(var, weight)], Some(shift)) = (exponent.terms(), shift) else { return Ok(None) };
        let power = match *self.origin(*var) {
            Origin::Tally(Tally::TrailingZeros, argument) if weight.is_one() => {
                self.one_bit(BitFunction::LowestBit, argument)
            }
            // The highest bit of 2x + 1 is 2 ** bit_length(x), even for x = 0.
            Origin::Tally(Tally::BitLength, argument) if weight.is_one() => {
                let odd = self.natural(&(Linear::var(argument).times(&2.into()) + 1));
                self.one_bit(BitFunction::HighestBit, odd)
            }
            _ => return Ok(None),
        };
        match *exponent.constant() < Int::ZERO {
            true => self.quotient(&power, &(Int::ONE << shift)).map(Some),
            false => Ok(Some(power.times(&(Int::ONE << shift)))),
        }
    }
}

/// The greatest number that a reduction leaves.
pub(super) fn greatest(reduction: Reduction) -> u32 {
    match reduction {
        Reduction::Modulo(modulus) => modulus - 1,
        Reduction::CappedAt(cap) => cap,
    }
}
