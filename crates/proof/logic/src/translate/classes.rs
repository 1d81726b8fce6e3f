//! Ranges that are translated one residue class at a time.
//!
//! No automaton divides by `lowbit(n)`. But in all but one class of n modulo each power of two it is a constant, so a
//! caller that adds over a range can halve the class in which it is not, until that holds a single number.

use grundy_core::{Int, Result, Span};

use super::state::{Class, Classes, Splitting};
use super::variables::Bounds;
use super::{Selection, Term, Translator, unsupported};
use crate::linear::floor_div;
use crate::{Formula, Linear, Var};

impl<'r> Translator<'r> {
    /// Leaves out the items of ranges that are not in these classes.
    #[must_use]
    pub fn within_classes(self, classes: Classes) -> Translator<'r> {
        Translator { splitting: Splitting { classes, ..Splitting::default() }, ..self }
    }

    /// The two halves of its classes, if in them it would know more of some lowest bit.
    pub fn halves(&self) -> Option<[Classes; 2]> {
        let (range, mut others) = (self.splitting.wanted?, self.splitting.classes.0.clone());
        let own = others.iter().position(|class| class.range == range).map(|index| others.swap_remove(index));
        let (offset, step) = own.map_or((Int::ZERO, Int::ONE), |class| (class.offset, class.step));
        let half = |offset| Classes([&others[..], &[Class { range, offset, step: &step << 1 }]].concat());
        Some([half(&offset + &step), half(offset.clone())])
    }

    /// Whether each range with a class was run through just once, and by one of these variables. Only then do the
    /// tuples of the variables in all classes add up to those of the whole.
    pub fn classes_divide(&self, vars: &[Var]) -> bool {
        self.splitting.classes.0.iter().all(|class| {
            let own: Vec<_> = self.splitting.ranges.iter().filter(|(range, _)| *range == class.range).collect();
            matches!(own[..], [(_, var)] if vars.contains(var))
        })
    }

    /// The items of the range at a place in the text, or those in its class.
    pub(super) fn iterate_class(&mut self, range: Span, low: &Linear, high: &Linear) -> Result<Selection> {
        let class = self.splitting.classes.0.iter().find(|class| class.range == range).cloned();
        let selection = match (class, low.as_constant().zip(high.as_constant())) {
            (None, None) => return self.iterate_range(low, high),
            (Some(_), None) => return Err(unsupported()),
            (None, Some(_)) => self.iterate_range(low, high)?,
            (Some(Class { offset, step, .. }), Some((low, high))) => {
                let (first, var) = (low + offset, self.fresh());
                let last_index = floor_div(&(high - &first), &step);
                let guard = Formula::at_most_zero(Linear::var(var) - &last_index);
                let item = if last_index > Int::ZERO { Linear::var(var).times(&step) + first } else { first.into() };
                self.restrict(&Linear::var(var), Bounds::natural(Some(last_index)));
                Selection { vars: vec![var], guard, item: Term::Number(item) }
            }
        };
        self.splitting.ranges.push((range, selection.vars[0]));
        Ok(selection)
    }

    /// The number of trailing zeros of a number, if its form settles that.
    pub(super) fn settled_zeros(&mut self, number: &Linear) -> Option<usize> {
        let is_settled =
            |&zeros: &usize| number.terms().iter().all(|(_, weight)| weight.trailing_zeros() > Some(zeros));
        let zeros = number.constant().trailing_zeros().filter(is_settled);
        if let (None, [(var, _)]) = (zeros, number.terms()) {
            let range = self.splitting.ranges.iter().find(|(_, own)| own == var).map(|&(range, _)| range);
            self.splitting.wanted = range.or(self.splitting.wanted);
        }
        zeros
    }
}
