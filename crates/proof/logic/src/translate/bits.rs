//! Bit operations, on numbers of either sign and in any numeration.

use dashu_int::ops::BitTest;
use grundy_automata::BitOp;
use grundy_core::{Int, Result};
use grundy_rules::ir::ArithOp;

use super::arithmetic::MAX_TABLE;
use super::{Translator, unsupported};
use crate::{Formula, Linear};

/// The most bits of a constant mask outside binary bases, where a remainder by 2^k costs 2^k states.
const MAX_MASK_BITS: usize = 16;

/// The two's complement `-x - 1`, which is natural for a negative number.
fn complement(number: &Linear) -> Linear {
    -number - 1
}

/// The number with as many bits as `number`, all ones.
fn all_ones(number: &Int) -> Int {
    (Int::ONE << number.bit_len()) - Int::ONE
}

impl Translator<'_> {
    pub(super) fn bitwise(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let (left, right) = if left.as_constant().is_some() { (right, left) } else { (left, right) };
        match right.as_constant() {
            Some(mask) if mask.is_zero() => Ok(if op == ArithOp::BitAnd { right } else { left }.clone()),
            Some(mask) if op == ArithOp::BitAnd && *mask == all_ones(mask) && mask.bit_len() < 64 => {
                self.remainder(left, &(mask + Int::ONE))
            }
            _ if self.numeration.is_binary() => self.digitwise(op, left, right),
            _ => self.by_low_bits(op, left, right),
        }
    }

    /// One case for each pair of signs, in which the operation is one on natural numbers.
    fn digitwise(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let (lefts, rights) = (self.signs(left)?, self.signs(right)?);
        let mut cases = Vec::new();
        for ((left_when, left_negative, x), (right_when, right_negative, y)) in
            lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)))
        {
            let (op, x, y, is_negative) = match (op, left_negative, right_negative) {
                (ArithOp::BitAnd, false, false) => (BitOp::And, x, y, false),
                (ArithOp::BitAnd, false, true) => (BitOp::AndNot, x, y, false),
                (ArithOp::BitAnd, true, false) => (BitOp::AndNot, y, x, false),
                (ArithOp::BitAnd, true, true) => (BitOp::Or, x, y, true),
                (ArithOp::BitOr, false, false) => (BitOp::Or, x, y, false),
                (ArithOp::BitOr, false, true) => (BitOp::AndNot, y, x, true),
                (ArithOp::BitOr, true, false) => (BitOp::AndNot, x, y, true),
                (ArithOp::BitOr, true, true) => (BitOp::And, x, y, true),
                _ => (BitOp::Xor, x, y, left_negative != right_negative),
            };
            let result = self.on_naturals(op, x, y);
            let when = left_when.clone().and(right_when.clone());
            cases.push((when, if is_negative { complement(&result) } else { result }));
        }
        self.choose_number(cases)
    }

    /// For each sign that a number may have: where it has it, whether that is negative, and the natural number with its
    /// bits or their complement.
    fn signs(&mut self, number: &Linear) -> Result<Vec<(Formula, bool, Linear)>> {
        let is_negative = self.is_negative(number)?;
        let both = [(!is_negative.clone(), false, number.clone()), (is_negative, true, complement(number))];
        Ok(both.into_iter().filter(|(when, ..)| when.as_truth() != Some(false)).collect())
    }

    fn on_naturals(&mut self, op: BitOp, left: &Linear, right: &Linear) -> Linear {
        let [first, second] = [left, right].map(|number| self.upper_bound(number).map(|high| high.max(Int::ZERO)));
        let high = match op {
            BitOp::And => first.into_iter().chain(second).min(),
            BitOp::AndNot => first,
            BitOp::Or | BitOp::Xor => first.zip(second).map(|(a, b)| all_ones(&a.max(b))),
        };
        let (x, y) = (self.natural(left), self.natural(right));
        self.define_natural(high, |z| Formula::bits(op, x, y, z))
    }

    /// Outside binary bases one operand must be constant or bounded, so that only the low bits of the other matter.
    fn by_low_bits(&mut self, op: ArithOp, left: &Linear, right: &Linear) -> Result<Linear> {
        let count = |number: &Linear| self.bounds(number).values(MAX_TABLE).map_or(usize::MAX, |values| values.len());
        if count(left).saturating_mul(count(right)) <= MAX_TABLE {
            return self.tabulate_operation(op, left, right);
        }
        let (wide, narrow) = if count(left) < count(right) { (right, left) } else { (left, right) };
        let bounds = self.bounds(narrow);
        let common = match (narrow.as_constant(), &bounds.high) {
            (Some(mask), _) if *mask < Int::ZERO => wide - &self.masked(wide, &(-mask - Int::ONE))?,
            (Some(mask), _) => self.masked(wide, mask)?,
            (None, Some(high)) if bounds.is_natural() => {
                let low_bits = self.remainder(wide, &(all_ones(high) + Int::ONE))?;
                self.tabulate_operation(ArithOp::BitAnd, &low_bits, narrow)?
            }
            _ => return Err(unsupported()),
        };
        Ok(match op {
            ArithOp::BitAnd => common,
            ArithOp::BitOr => left + right - common,
            _ => left + right - common.times(&2.into()),
        })
    }

    fn masked(&mut self, number: &Linear, mask: &Int) -> Result<Linear> {
        if mask.bit_len() > MAX_MASK_BITS {
            return Err(unsupported());
        }
        let low_bits = self.remainder(number, &(all_ones(mask) + Int::ONE))?;
        self.tabulate_operation(ArithOp::BitAnd, &low_bits, &mask.into())
    }
}
