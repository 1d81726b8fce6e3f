//! Recognising a loop that subtracts each of a fixed, ascending list of amounts, such as the squares or the primes.

use grundy_rules::ir::UnaryOp;

use super::{Planner, SHORT_LOOP, Subtraction};
use crate::program::{LinearInVar, List, Nest, Step, Target, Term, Trend, Walk};

impl Planner<'_> {
    pub(super) fn subtraction(&self, nest: &Nest) -> Option<Subtraction> {
        let outer = nest.steps.iter().position(Step::is_loop)?;
        let (header, var) = (&nest.steps[outer], nest.steps[outer].binds()?);
        let (first, last, test) = match header.clone() {
            Step::For(_, Term::Const(first), last) => (first, last, Term::Const(1)),
            Step::Each(_, List::Primes(last)) => (2, last, Term::unary(UnaryOp::IsPrime, Term::Var(var))),
            Step::Each(_, List::Filtered(filter, last)) => (filter.first, last, filter.test.clone()),
            _ => return None,
        };
        let Target::Part(kind, fields) = &nest.target else { return None };
        let ([field], true) = (&fields[..], *kind == self.kind) else { return None };
        let exit = Step::While(Term::Const(0).at_most(field.clone()));
        let is_long = self.facts.inside(&nest.steps[..outer]).most_items(header) > 4 * SHORT_LOOP;
        let in_loop = self.facts.inside(&nest.steps[..=outer]);
        if !is_long || nest.steps[outer + 1..].iter().any(|step| *step != exit) || !in_loop.is_total(field) {
            return None;
        }
        let heap = LinearInVar::of(field, 0).filter(|heap| heap.slope == 1)?;
        let amount = LinearInVar::simplified(&(Term::Const(0) - heap.rest));
        let is_rising = amount.free_vars() == [var] && Trend::of(&amount, var, &in_loop) == Some(Trend::Rising);
        let (is_positive, may_stop) = (in_loop.range(&amount).low >= 1, in_loop.is_total(&test));
        (is_rising && is_positive).then_some(Subtraction { outer, var, first, last, test, amount, may_stop })
    }
}
