//! `count`, `sum` and `xor` over long ranges inside an expression.
//!
//! Like a count of bits, such a count has a variable with no definition. An automaton can follow its remainder, its
//! value up to a cap, and the count itself if it has a bound. Those automata come from the caller's [`Counter`].

use dashu_int::ops::BitTest;
use grundy_automata::{BitFunction, Reduction};
use grundy_core::{Int, Result};
use grundy_rules::ir::ArithOp;

use super::state::{Counter, Origin, Ways};
use super::tallies::{MAX_COUNT, greatest};
use super::variables::Bounds;
use super::{Translator, unsupported};
use crate::{Formula, Linear, Predicate, Var};

impl<'r> Translator<'r> {
    /// Lets the translator follow counts that are too long to write out.
    #[must_use]
    pub fn counting_with(self, counter: Counter<'r>) -> Translator<'r> {
        Translator { counter: Some(counter), ..self }
    }

    /// What a hidden variable is the number of, if it stands for such a count.
    pub fn counted_by(&self, var: Var) -> Option<&Ways> {
        if let Origin::Count(ways) = self.origin(var) { Some(ways) } else { None }
    }

    fn count(&mut self, vars: &[Var], guard: Formula) -> Result<Linear> {
        if vars.is_empty() || guard.as_truth() == Some(false) {
            return self.only_if(guard, 1.into());
        }
        self.counter.ok_or_else(unsupported)?;
        let var = self.fresh();
        self.variables[var as usize].origin = Origin::Count(Ways { vars: vars.to_vec(), guard });
        Ok(Linear::var(var))
    }

    /// The sum of an item over some tuples. An item x counts the numbers from 1 to x.
    pub(super) fn long_sum(&mut self, vars: &[Var], guard: &Formula, item: &Linear) -> Result<Linear> {
        if let Some(weight) = item.as_constant() {
            return Ok(self.count(vars, guard.clone())?.times(weight));
        }
        let unit = self.fresh();
        let mut units = |item: &Linear| {
            let is_below = self.less(&Linear::var(unit), item)?;
            self.count(&[vars, &[unit]].concat(), guard.clone().and(is_below))
        };
        Ok(units(item)? - units(&-item)?)
    }

    /// The xor of a natural item over some tuples: it has each bit that an odd number of them have.
    pub(super) fn long_xor(&mut self, vars: &[Var], guard: &Formula, item: &Linear) -> Result<Linear> {
        let bounds = Some(self.bounds(item)).filter(Bounds::is_natural).ok_or_else(unsupported)?;
        let bits = bounds.high.map(|high| high.bit_len());
        let (high, bit) = (bits.map(|bits| (Int::ONE << bits) - Int::ONE), self.fresh());
        let is_bit = match bits {
            _ if self.numeration.is_binary() => Formula::digits(BitFunction::LowestBit, bit, bit),
            Some(bits) => {
                let powers: Vec<Int> = (0..bits).map(|place| Int::ONE << place).collect();
                let is_power = self.is_among(&Linear::var(bit), &powers)?;
                self.restrict(&Linear::var(bit), Bounds::natural(high.clone()));
                is_power
            }
            None => return Err(unsupported()),
        };
        let has_bit = |this: &mut Self, number: &Linear| {
            let masked = this.bitwise(ArithOp::BitAnd, number, &Linear::var(bit))?;
            this.is_zero(&masked).map(|is_zero| !is_zero)
        };
        let holders = Formula::all([guard.clone(), is_bit.clone(), has_bit(self, item)?]);
        let holders = self.count(vars, holders)?;
        let parity = self.remainder(&holders, &2.into())?;
        let is_odd = !self.is_zero(&parity)?;
        self.define(Bounds::natural(high.clone()), |this, xor| {
            let fits = high.map_or(Ok(Formula::truth(true)), |high| this.at_most(xor, &high.into()))?;
            Ok(fits.and(!Formula::exists(&[bit], is_bit.and(!has_bit(this, xor)?.iff(is_odd)))))
        })
    }

    /// The automaton for a count, as the definition of `result`.
    fn counted(&self, ways: &Ways, reduction: Option<Reduction>, result: Var) -> Result<Formula> {
        let automaton = self.counter.ok_or_else(unsupported)?(ways, reduction)?;
        Ok(Formula::law(&Predicate::new("count", automaton), &[&ways.given()[..], &[result]].concat()))
    }

    /// Gives the variable of a count a definition after all, which takes a bound on the count.
    pub(super) fn define_count(&mut self, var: Var) -> Result<()> {
        if let Some(ways) = self.counted_by(var).filter(|_| self.variables[var as usize].definition.is_none()) {
            self.variables[var as usize].definition = Some(self.counted(ways, None, var)?);
        }
        Ok(())
    }

    /// A sum with each of its counts reduced.
    pub(super) fn with_counts_reduced(&mut self, sum: &Linear, reduction: Reduction) -> Result<Linear> {
        let mut reduced = sum.clone();
        for var in sum.vars() {
            let Some(ways) = self.counted_by(var).cloned() else { continue };
            let result = self.fresh();
            let definition = self.counted(&ways, Some(reduction), result)?;
            let variable = &mut self.variables[result as usize];
            (variable.definition, variable.high) = (Some(definition), Some(greatest(reduction).into()));
            reduced = reduced.substitute(var, &Linear::var(result));
        }
        Ok(reduced)
    }

    /// A sum of the same sign, with its counts capped where past the cap any one of them outweighs the rest.
    pub(super) fn with_counts_capped(&mut self, sum: Linear) -> Result<Linear> {
        let counts: Vec<_> = sum.terms().iter().filter(|(var, _)| self.counted_by(*var).is_some()).collect();
        let Some(sign) = counts.first().map(|(_, weight)| weight.signum()) else { return Ok(sum) };
        let rest = counts.iter().fold(sum.clone(), |rest, (var, _)| rest.substitute(*var, &Linear::default()));
        match self.cap_that_outweighs(&rest, &sign) {
            Some(cap) if counts.iter().all(|(_, weight)| weight.signum() == sign) => {
                self.with_counts_reduced(&sum, cap)
            }
            _ => Ok(sum),
        }
    }

    /// The cap past which a count with a weight of this sign decides the sign of its sum with `rest`.
    pub(super) fn cap_that_outweighs(&self, rest: &Linear, sign: &Int) -> Option<Reduction> {
        let cap = self.upper_bound(&rest.times(&-sign))?.max(Int::ZERO) + Int::ONE;
        u32::try_from(cap).ok().filter(|&cap| cap <= MAX_COUNT).map(Reduction::CappedAt)
    }
}
