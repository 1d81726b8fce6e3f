//! Multiples of the square root of 5, in Fibonacci base.
//!
//! With φ the golden ratio, ⌊nφ⌋ - 1 is the numeral of n - 1 with a zero appended, for n ≥ 1 (Silber, "A Fibonacci
//! property of Wythoff pairs", 1976). And n√5 is 2nφ - n.

use grundy_automata::{Algebra, Numeration, Order};
use grundy_core::{Int, Result};
use grundy_rules::ir::{ArithOp, Expr, Node};

use super::Translator;
use crate::{Formula, Linear, Predicate};

impl Translator<'_> {
    /// The `x` of `5 * x ** 2`, if an automaton can follow the square root of that.
    pub(super) fn base_of_five_squares<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let Node::Arith(ArithOp::Mul, factor, square) = &expr.node else { return None };
        let Node::Arith(ArithOp::Pow, base, exponent) = &square.node else { return None };
        let has_the_form = *factor.as_int()? == Int::from(5) && *exponent.as_int()? == Int::from(2);
        (has_the_form && self.numeration == Numeration::Fibonacci).then_some(base)
    }

    /// The integer part of √5 times the size of a number.
    pub(super) fn times_root_five(&mut self, number: &Linear) -> Result<Linear> {
        // The state is the digit that the first track is to have next, or 2 once it has had another.
        let next = [0, 2, 1, 2, 2, 0, 2, 1, 2, 2, 2, 2];
        let algebra = Algebra::new(self.numeration, Order::Msd, self.meter.budget());
        let appends_a_zero = Predicate::new("shift", algebra.from_table(2, &next, &[true, false, false])?);
        let (size, [short, long]) = (self.magnitude(number)?, [self.fresh(), self.fresh()]);
        let twice = size.times(&Int::from(2));
        let multiple = self.define_natural(None, |multiple| {
            let is_one_more = |more: &Linear, less| Formula::zero(more - &Linear::var(less) - 1);
            let multiple = Linear::var(multiple);
            let shifted = Formula::law(&appends_a_zero, &[short, long]);
            let parts = [is_one_more(&twice, short), is_one_more(&multiple, long), shifted];
            Formula::zero(&size + &multiple).or(Formula::exists(&[short, long], Formula::all(parts)))
        });
        Ok(&multiple - &size)
    }
}
