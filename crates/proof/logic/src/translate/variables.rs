//! Variables, what is known of their sizes, and comparisons that bind the hidden ones.

use std::collections::BTreeSet;

use grundy_automata::Comparison;
use grundy_core::{Int, Result};

use super::state::{Origin, Variable};
use super::{Translator, unsupported};
use crate::{Formula, Linear, Var};

/// The most hidden variables under one comparison. Scheduling their elimination takes cubic time.
const MAX_HIDDEN: usize = 400;

/// The least and greatest values that a number may have.
#[derive(Clone, Debug, Default)]
pub(super) struct Bounds {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

impl Bounds {
    pub fn natural(high: Option<Int>) -> Bounds {
        Bounds { low: Some(Int::ZERO), high }
    }

    pub fn hull(self, other: Bounds) -> Bounds {
        let (low, high) = (self.low.zip(other.low), self.high.zip(other.high));
        Bounds { low: low.map(|(a, b)| a.min(b)), high: high.map(|(a, b)| a.max(b)) }
    }

    pub fn is_natural(&self) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= Int::ZERO)
    }

    /// Every value, if there are at most `limit`.
    pub fn values(&self, limit: usize) -> Option<Vec<Int>> {
        let (low, high) = (self.low.as_ref()?, self.high.as_ref()?);
        let count = usize::try_from((high - low + Int::ONE).max(Int::ZERO)).ok().filter(|&count| count <= limit)?;
        Some((0..count).map(|step| low + step).collect())
    }
}

impl Translator<'_> {
    /// A new variable.
    pub fn fresh(&mut self) -> Var {
        self.variables.push(Variable { low: Int::ZERO, high: None, definition: None, origin: Origin::Other });
        self.variables.len() as Var - 1
    }

    /// The greatest value that a number can have, if its form shows one.
    pub fn upper_bound(&self, number: &Linear) -> Option<Int> {
        let by_ranges = |sum: &Linear| {
            sum.terms().iter().try_fold(sum.constant().clone(), |total, (var, weight)| {
                let variable = &self.variables[*var as usize];
                Some(total + weight * if *weight > Int::ZERO { variable.high.as_ref()? } else { &variable.low })
            })
        };
        let relevant = self.facts.iter().filter(|fact| fact.vars().any(|var| number.vars().any(|own| own == var)));
        relevant.filter_map(|fact| by_ranges(&(number - fact))).chain(by_ranges(number)).min()
    }

    pub(super) fn bounds(&self, number: &Linear) -> Bounds {
        Bounds { low: self.upper_bound(&-number).map(|high| -high), high: self.upper_bound(number) }
    }

    /// Whether the translator made the variable for its own use, so that only its comparisons can bind it.
    pub fn is_hidden(&self, var: Var) -> bool {
        let variable = &self.variables[var as usize];
        variable.definition.is_some() || !matches!(variable.origin, Origin::Other)
    }

    pub(super) fn origin(&self, var: Var) -> &Origin {
        &self.variables[var as usize].origin
    }

    /// Records the bounds of a number that is one variable, or its negative, plus a constant.
    ///
    /// Comparisons are simplified by these bounds, so the formula that enforces them must be built first.
    pub(super) fn restrict(&mut self, number: &Linear, bounds: Bounds) {
        let [(var, weight)] = number.terms() else { return };
        let (low, high) = if weight.is_one() { (bounds.low, bounds.high) } else { (bounds.high, bounds.low) };
        let shift = |bound: Int| ((bound - number.constant()) * weight).max(Int::ZERO);
        let variable = &mut self.variables[*var as usize];
        variable.low = low.map(shift).unwrap_or_default();
        variable.high = high.map(|high| shift(high).max(variable.low.clone()));
    }

    /// A number in new variables that can take each value within `bounds` in just one way, if the formula holds.
    pub(super) fn fresh_number(&mut self, bounds: &Bounds) -> (Linear, Formula) {
        let var = Linear::var(self.fresh());
        match (&bounds.low, &bounds.high) {
            (Some(low), _) => (var + low.min(&Int::ZERO), Formula::truth(true)),
            (None, Some(high)) => (-var + high, Formula::truth(true)),
            (None, None) => {
                let negative_part = Linear::var(self.fresh());
                (&var - &negative_part, Formula::zero(var).or(Formula::zero(negative_part)))
            }
        }
    }

    /// A hidden number within `bounds`, and defined by the formula that `describe` gives for it.
    pub(super) fn define(
        &mut self,
        bounds: Bounds,
        describe: impl FnOnce(&mut Self, &Linear) -> Result<Formula>,
    ) -> Result<Linear> {
        let (number, is_canonical) = self.fresh_number(&bounds);
        let definition = describe(self, &number)?.and(is_canonical);
        number.vars().for_each(|var| self.variables[var as usize].definition = Some(definition.clone()));
        self.restrict(&number, bounds);
        Ok(number)
    }

    /// A hidden natural number up to `high`, defined by an atom that takes its variable.
    pub(super) fn define_natural(&mut self, high: Option<Int>, describe: impl FnOnce(Var) -> Formula) -> Linear {
        let var = self.fresh();
        let variable = &mut self.variables[var as usize];
        (variable.definition, variable.high) = (Some(describe(var)), high);
        Linear::var(var)
    }

    /// A variable that equals a number, which must not be negative wherever the variable matters.
    pub(super) fn natural(&mut self, number: &Linear) -> Var {
        number.as_var().unwrap_or_else(|| {
            let high = self.upper_bound(number).map(|high| high.max(Int::ZERO));
            let named = self.define_natural(high, |var| Formula::zero(Linear::var(var) - number));
            named.as_var().expect("a natural number is one variable")
        })
    }

    /// Binds the hidden variables of a formula, and all that those depend on, to their definitions.
    pub(super) fn close(&mut self, formula: Formula) -> Result<Formula> {
        let (mut hidden, mut parts) = (BTreeSet::new(), vec![formula]);
        let mut done = 0;
        while let Some(part) = parts.get(done).cloned() {
            for &var in part.free() {
                self.define_count(var)?;
                let variable = &self.variables[var as usize];
                match &variable.definition {
                    Some(definition) if hidden.insert(var) => parts.push(definition.clone()),
                    None if matches!(variable.origin, Origin::Tally(..)) => return Err(unsupported()),
                    _ => {}
                }
            }
            if hidden.len() > MAX_HIDDEN {
                return Err(unsupported());
            }
            done += 1;
        }
        self.meter.add(50 * parts.len() as u64)?;
        Ok(Formula::exists(&Vec::from_iter(hidden), Formula::all(parts.into_iter().rev())))
    }

    /// Where the two numbers are equal.
    pub fn equal(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        self.compare(left - right, Comparison::Zero)
    }

    /// Where `left <= right`.
    pub fn at_most(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        self.compare(left - right, Comparison::AtMostZero)
    }

    /// Where `left < right`.
    pub fn less(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        self.compare(left - right + 1, Comparison::AtMostZero)
    }

    pub(super) fn is_negative(&mut self, number: &Linear) -> Result<Formula> {
        self.less(number, &Linear::default())
    }

    pub(super) fn is_zero(&mut self, number: &Linear) -> Result<Formula> {
        self.compare(number.clone(), Comparison::Zero)
    }

    /// Where `low <= number <= high`.
    pub fn between(&mut self, low: &Linear, number: &Linear, high: &Linear) -> Result<Formula> {
        Ok(self.at_most(low, number)?.and(self.at_most(number, high)?))
    }

    fn compare(&mut self, sum: Linear, comparison: Comparison) -> Result<Formula> {
        let is_equation = comparison == Comparison::Zero;
        let Bounds { low, high } = self.bounds(&sum);
        if low.is_some_and(|low| low > Int::ZERO) {
            return Ok(Formula::truth(false));
        }
        if high.is_some_and(|high| high < Int::ZERO || (high.is_zero() && !is_equation)) {
            return Ok(Formula::truth(!is_equation));
        }
        if let Some(formula) = self.compare_by_origin(&sum, is_equation)? {
            return Ok(formula);
        }
        let sum = self.with_counts_capped(sum)?;
        let sum = self.comparable(sum)?;
        self.close(if is_equation { Formula::zero(sum) } else { Formula::at_most_zero(sum) })
    }

    /// Compares a remainder or a quotient with a constant directly, which spares a track and a large weight.
    fn compare_by_origin(&mut self, sum: &Linear, is_equation: bool) -> Result<Option<Formula>> {
        let [(var, weight)] = sum.terms() else { return Ok(None) };
        if !(weight * weight).is_one() {
            return Ok(None);
        }
        let target = -sum.constant() * weight;
        Ok(Some(match self.origin(*var).clone() {
            // The bounds have shown that the target is a possible remainder.
            Origin::Remainder(number, modulus) if is_equation => {
                self.close(Formula::divisible(&(number - target), modulus))?
            }
            Origin::Quotient(number, divisor) => {
                let first = Linear::from(target * &divisor);
                let last = first.clone() + divisor - 1;
                match (is_equation, weight.is_one()) {
                    (true, _) => self.between(&first, &number, &last)?,
                    (false, true) => self.at_most(&number, &last)?,
                    (false, false) => self.at_most(&first, &number)?,
                }
            }
            _ => return Ok(None),
        }))
    }
}
