//! Arithmetic. What is linear stays a sum; the rest is within reach when some operand has few possible values.

use dashu_int::ops::{Abs, BitTest, SquareRoot, UnsignedAbs};
use grundy_automata::Tally;
use grundy_core::{Int, Result};
use grundy_rules::ir::{ArithOp, UnaryOp};
use grundy_rules::{arithmetic, primes};

use super::state::Origin;
use super::variables::Bounds;
use super::{Term, Translator, unsupported};
use crate::linear::{floor_div, floor_mod};
use crate::{Formula, Linear};

/// The most entries in the table of a function of bounded numbers.
pub(super) const MAX_TABLE: usize = 1 << 16;

/// The most values of an operand that are each given a case of their own.
pub(super) const MAX_CASES: usize = 128;

/// A weight costs about as many states as its size, so a larger one on a bounded number is tabulated.
const CHEAP_WEIGHT: u32 = 256;

/// The most bits of a power in a table.
const MAX_EXPONENT: u32 = 4096;

impl Translator<'_> {
    /// `left op right`. Where the language has an error, the result is arbitrary.
    pub fn apply(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let result = self.watching(&Formula::truth(true), |this| this.arithmetic(op, left, right));
        let obstacle = || format!("no automaton in {} follows the operation {op:?} on these numbers", self.numeration);
        result.map(|(number, _)| number).map_err(|error| error.reached(obstacle))
    }

    pub(super) fn arithmetic(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let fails = match op {
            ArithOp::Div | ArithOp::Mod => self.is_zero(right)?,
            ArithOp::Pow | ArithOp::Shl | ArithOp::Shr => self.is_negative(right)?,
            _ => Formula::truth(false),
        };
        if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
            let result = arithmetic(op, left, right);
            self.fail_if(Formula::truth(result.is_none()));
            return Ok(result.unwrap_or_default().into());
        }
        let always_fails = fails.as_truth() == Some(true);
        self.fail_if(fails);
        match op {
            _ if always_fails => Ok(Linear::default()),
            ArithOp::Add => Ok(left + right),
            ArithOp::Sub => Ok(left - right),
            ArithOp::Mul => self.product(left, right),
            ArithOp::Min => self.minimum(left, right),
            ArithOp::Max => self.minimum(&-left, &-right).map(|least| -least),
            ArithOp::BitAnd | ArithOp::BitOr | ArithOp::BitXor => self.bitwise(op, left, right),
            _ => match right.as_constant() {
                Some(right) => self.by_constant(op, left, right),
                None => self.by_variable(op, left, right),
            },
        }
    }

    fn by_constant(&mut self, op: ArithOp, left: &Linear, right: &Int) -> Result<Linear> {
        let power = || arithmetic(ArithOp::Shl, &Int::ONE, right).ok_or_else(unsupported);
        match op {
            ArithOp::Div => self.quotient(&left.times(&right.signum()), &right.abs()),
            ArithOp::Mod => Ok(self.remainder(&left.times(&right.signum()), &right.abs())?.times(&right.signum())),
            ArithOp::Shl => self.product(left, &power()?.into()),
            ArithOp::Shr => self.quotient(left, &power()?),
            ArithOp::Pow if right.is_zero() => Ok(1.into()),
            ArithOp::Pow if right.is_one() => Ok(left.clone()),
            ArithOp::Gcd if right.is_zero() => self.magnitude(left),
            ArithOp::Gcd => {
                let remainder = self.remainder(left, &right.abs())?;
                self.tabulate_operation(op, &remainder, &right.into())
            }
            _ => self.tabulate_operation(op, left, &right.into()),
        }
    }

    fn by_variable(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let is_power_of_two = op == ArithOp::Pow && *left == 2.into();
        if (is_power_of_two || (op == ArithOp::Shl && left.as_constant().is_some()))
            && let Some(power) = self.power_of_two(right)?
        {
            return self.product(&power, &if is_power_of_two { 1.into() } else { left.clone() });
        }
        match left.as_constant() {
            Some(_) if op == ArithOp::Gcd => self.arithmetic(op, right, left),
            Some(_) => self.tabulate_operation(op, left, right),
            None => self.by_values(right, |this, value| this.arithmetic(op, left, &value.into())),
        }
    }

    pub(super) fn product(&mut self, left: &Linear, right: &Linear) -> Result<Linear> {
        let count = |number: &Linear| self.bounds(number).values(MAX_CASES).map_or(usize::MAX, |values| values.len());
        let is_right_narrower =
            right.as_constant().is_some() || (left.as_constant().is_none() && count(right) < count(left));
        let (wide, narrow) = if is_right_narrower { (left, right) } else { (right, left) };
        match narrow.as_constant() {
            Some(factor) if wide.as_constant().is_some() || factor.abs() <= CHEAP_WEIGHT.into() => {
                Ok(wide.times(factor))
            }
            Some(factor) if count(wide) == usize::MAX => Ok(wide.times(factor)),
            Some(_) => self.tabulate_operation(ArithOp::Mul, wide, narrow),
            None => self.by_values(narrow, |this, value| this.product(wide, &value.into())),
        }
    }

    fn minimum(&mut self, left: &Linear, right: &Linear) -> Result<Linear> {
        let left_is_least = self.at_most(left, right)?;
        if let Some(truth) = left_is_least.as_truth() {
            return Ok(if truth { left } else { right }.clone());
        }
        let (first, second) = (self.bounds(left), self.bounds(right));
        let high = first.high.iter().chain(&second.high).min().cloned();
        self.define(Bounds { high, ..first.hull(second) }, |this, least| {
            Ok(left_is_least.clone().and(this.equal(least, left)?).or((!left_is_least).and(this.equal(least, right)?)))
        })
    }

    pub(super) fn magnitude(&mut self, number: &Linear) -> Result<Linear> {
        let is_negative = self.is_negative(number)?;
        if let Some(is_negative) = is_negative.as_truth() {
            return Ok(if is_negative { -number } else { number.clone() });
        }
        let high = self.bounds(number).hull(self.bounds(&-number)).high;
        self.define(Bounds::natural(high), |this, size| Ok(this.equal(size, number)?.or(this.equal(size, &-number)?)))
    }

    /// The quotient by a positive constant, rounded down.
    pub(super) fn quotient(&mut self, number: &Linear, divisor: &Int) -> Result<Linear> {
        if number.terms().iter().all(|(_, weight)| (weight % divisor).is_zero()) {
            return Ok(number.map(|part| floor_div(part, divisor)));
        }
        let Bounds { low, high } = self.bounds(number);
        let bounds =
            Bounds { low: low.map(|low| floor_div(&low, divisor)), high: high.map(|high| floor_div(&high, divisor)) };
        let few = bounds.values(if *divisor > CHEAP_WEIGHT.into() { MAX_CASES } else { 1 });
        let quotient = self.define(bounds, |this, quotient| {
            let rounds_to = |this: &mut Self, quotient: &Linear| {
                let first = quotient.times(divisor);
                this.between(&first, number, &(first.clone() + divisor - 1))
            };
            let Some(values) = few else {
                let first = quotient.times(divisor) - number;
                return Ok(Formula::at_most_zero(first.clone()).and(Formula::at_most_zero(-first - divisor + 1)));
            };
            let cases = values
                .iter()
                .map(|value| Ok(Formula::zero(quotient.clone() - value).and(rounds_to(this, &value.into())?)));
            Ok(Formula::any(cases.collect::<Result<Vec<_>>>()?))
        })?;
        if let [(var, weight)] = quotient.terms()
            && weight.is_one()
        {
            let shifted = number.clone() - quotient.constant() * divisor;
            self.variables[*var as usize].origin = Origin::Quotient(shifted, divisor.clone());
        }
        Ok(quotient)
    }

    /// The remainder by a positive constant.
    pub(super) fn remainder(&mut self, number: &Linear, divisor: &Int) -> Result<Linear> {
        let bounds = self.bounds(number);
        if bounds.is_natural() && bounds.high.is_some_and(|high| high < *divisor) {
            return Ok(number.clone());
        }
        if number.terms().iter().all(|(_, weight)| (weight % divisor).is_zero()) {
            return Ok(floor_mod(number.constant(), divisor).into());
        }
        let modulus = u64::try_from(divisor).map_err(|_| unsupported())?;
        let number = self.with_tallies_modulo(number, modulus)?;
        let remainder = self.define_natural(Some(divisor - Int::ONE), |var| {
            Formula::at_most_zero(Linear::var(var) - divisor + 1)
                .and(Formula::divisible(&(&number - &Linear::var(var)), modulus))
        });
        let var = remainder.as_var().expect("a natural number is one variable");
        self.variables[var as usize].origin = Origin::Remainder(number, modulus);
        Ok(remainder)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Linear) -> Result<Term> {
        let fails = match op {
            UnaryOp::Isqrt => self.is_negative(operand)?,
            UnaryOp::TrailingZeros => self.is_zero(operand)?,
            _ => Formula::truth(false),
        };
        self.fail_if(fails);
        let is_small = self.bounds(operand).values(if self.numeration.is_binary() { 1 } else { MAX_TABLE }).is_some();
        let table =
            |this: &mut Self, function: fn(&Int) -> Int| this.tabulate(&[operand], |row| Some(function(&row[0])));
        Ok(Term::Number(match op {
            UnaryOp::Neg => -operand,
            UnaryOp::Abs => self.magnitude(operand)?,
            UnaryOp::Isqrt => table(self, |x| x.unsigned_abs().sqrt().into())?,
            UnaryOp::TrailingZeros | UnaryOp::Lowbit if let Some(zeros) = self.settled_zeros(operand) => {
                if op == UnaryOp::Lowbit { Int::ONE << zeros } else { zeros.into() }.into()
            }
            UnaryOp::Popcount if is_small => table(self, |x| x.unsigned_abs().count_ones().into())?,
            UnaryOp::BitLength if is_small => table(self, |x| x.unsigned_abs().bit_len().into())?,
            UnaryOp::TrailingZeros if is_small => table(self, |x| x.trailing_zeros().unwrap_or(0).into())?,
            UnaryOp::Lowbit if is_small => table(self, |x| x & -x)?,
            UnaryOp::Popcount => self.tally(Tally::Popcount, operand)?,
            UnaryOp::BitLength => self.tally(Tally::BitLength, operand)?,
            UnaryOp::TrailingZeros => self.tally(Tally::TrailingZeros, operand)?,
            UnaryOp::Lowbit => self.lowest_bit(operand)?,
            UnaryOp::IsPrime => return self.is_prime(operand).map(Term::Truth),
            UnaryOp::Divisors | UnaryOp::PrimeFactors | UnaryOp::Primes => return Err(unsupported()),
        }))
    }

    fn is_prime(&mut self, number: &Linear) -> Result<Formula> {
        let mut found = Vec::new();
        for value in self.bounds(number).values(MAX_TABLE).ok_or_else(unsupported)? {
            if primes::is_prime(&value, &mut self.meter)? {
                found.push(value);
            }
        }
        self.is_among(number, &found)
    }

    /// Where a number is one of some constants.
    pub(super) fn is_among(&mut self, number: &Linear, constants: &[Int]) -> Result<Formula> {
        if let Some(value) = number.as_constant() {
            return Ok(Formula::truth(constants.contains(value)));
        }
        if constants.len() <= 2 || self.has_tally(number) {
            let cases = constants.iter().map(|constant| self.equal(number, &constant.into()));
            return cases.collect::<Result<Vec<_>>>().map(Formula::any);
        }
        // Where the shifted number is negative its variable has no value, and the formula is rightly false.
        let low = constants.iter().fold(Int::ZERO, |low, constant| low.min(constant.clone()));
        let var = self.natural(&(number.clone() - &low));
        self.close(Formula::among(&[var], constants.iter().map(|constant| vec![constant - &low]).collect()))
    }

    /// One case for each value of a number that has few.
    pub(super) fn by_values(
        &mut self,
        number: &Linear,
        mut result: impl FnMut(&mut Self, &Int) -> Result<Linear>,
    ) -> Result<Linear> {
        let mut cases = Vec::new();
        for value in self.bounds(number).values(MAX_CASES).ok_or_else(unsupported)? {
            let when = self.equal(number, &(&value).into())?;
            cases.push((when.clone(), self.within(&[], &when, |this| result(this, &value))?));
        }
        self.choose_number(cases)
    }

    pub(super) fn tabulate_operation(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let grows_fast = matches!(op, ArithOp::Pow | ArithOp::Shl);
        let base_bits = self.bounds(left).hull(self.bounds(&-left)).high.map_or(0, |high| high.bit_len());
        if grows_fast && self.upper_bound(right).is_none_or(|high| high * base_bits > MAX_EXPONENT.into()) {
            return Err(unsupported());
        }
        self.tabulate(&[left, right], |row| arithmetic(op, &row[0], &row[1]))
    }

    /// Any function of numbers that have few values between them, as a finite relation.
    pub(super) fn tabulate(
        &mut self,
        operands: &[&Linear],
        function: impl Fn(&[Int]) -> Option<Int>,
    ) -> Result<Linear> {
        let (mut rows, mut vars, mut offsets) = (vec![Vec::new()], Vec::new(), Vec::new());
        for (index, &operand) in operands.iter().enumerate() {
            let values = self.bounds(operand).values(MAX_TABLE / rows.len().max(1)).ok_or_else(unsupported)?;
            let longer = |row: &Vec<Int>, value: &Int| [row, std::slice::from_ref(value)].concat();
            rows = rows.iter().flat_map(|row| values.iter().map(move |value| longer(row, value))).collect();
            if values.len() > 1 {
                let offset = values[0].clone().min(Int::ZERO);
                vars.push(self.natural(&(operand.clone() - &offset)));
                offsets.push((index, offset));
            }
        }
        self.meter.add(20 * rows.len() as u64)?;
        let rows: Vec<(Vec<Int>, Int)> =
            rows.into_iter().filter_map(|row| function(&row).map(|result| (row, result))).collect();
        let results = || rows.iter().map(|(_, result)| result.clone());
        let (low, high) = (results().min(), results().max());
        if low == high {
            return Ok(low.unwrap_or_default().into());
        }
        self.define(Bounds { low, high }, |_, number| {
            let tuple = |(row, result): &(Vec<Int>, Int)| {
                let shifted = offsets.iter().map(|(index, offset)| &row[*index] - offset);
                shifted.chain([result - number.constant()]).collect()
            };
            vars.extend(number.vars());
            Ok(Formula::among(&vars, rows.iter().map(tuple).collect()))
        })
    }
}
