//! Rewriting a nest into others with the same options. Which moves lead to them, and in what order, may change.

use std::sync::Arc;

use grundy_rules::ir::{ArithOp, CompareOp, UnaryOp};

use super::tighten::slack;
use super::{Planner, SHORT_LOOP};
use crate::program::{Facts, Filter, LinearInVar, List, Nest, Step, Target, Term, Trend, Var, Walk};

/// The most items of a loop that is written out.
const MAX_UNROLLED: u64 = 12;

impl Nest {
    /// A copy with other steps in place of one.
    pub(super) fn spliced(&self, at: usize, steps: impl IntoIterator<Item = Step>) -> Nest {
        let mut nest = self.clone();
        nest.steps.splice(at..=at, steps);
        nest
    }

    /// Replaces a variable in the target and in the steps from `from` on.
    fn substitute(mut self, from: usize, var: Var, value: &Term) -> Nest {
        self.steps[from..].iter_mut().for_each(|step| *step = step.substitute(var, value));
        Nest { target: self.target.substitute(var, value), ..self }
    }

    /// A copy in which the loop at `at` has become `steps` and then one value for its variable.
    fn with_item(&self, at: usize, mut steps: Vec<Step>, item: &Term) -> Nest {
        let var = self.steps[at].binds().expect("a loop has a variable");
        if item.is_simple() {
            let from = at + steps.len();
            return self.spliced(at, steps).substitute(from, var, item);
        }
        steps.push(Step::Let(var, item.clone()));
        self.spliced(at, steps)
    }
}

impl Planner<'_> {
    /// The first rewriting that is worth making whatever follows from it.
    pub(super) fn rewritten(&self, nest: &Nest) -> Option<Vec<Nest>> {
        let at_step = |at: usize| {
            simpler_step(nest, at, self.keeps_count)
                .or_else(|| self.divisor_walk(nest, at))
                .or_else(|| by_what_is_left(nest, at))
                .or_else(|| self.sieve_of_residues(nest, at))
        };
        (0..nest.steps.len()).find_map(at_step).or_else(|| branches(nest))
    }

    /// The conditions in the loop at `at` that may be tested first: each is total there, as is all before it.
    fn leading_tests<'n>(&self, nest: &'n Nest, at: usize) -> Vec<(usize, &'n Term)> {
        let in_loop = self.facts.inside(&nest.steps[..=at]);
        let (mut facts, mut inner_vars, mut tests) = (in_loop.clone(), Vec::new(), Vec::new());
        for (index, step) in nest.steps.iter().enumerate().skip(at + 1).take_while(|(_, step)| facts.enter(step)) {
            inner_vars.extend(step.binds());
            if let Step::If(test) | Step::While(test) = step
                && in_loop.is_total(test)
                && !inner_vars.iter().any(|&inner| test.reads(inner))
            {
                tests.push((index, test));
            }
        }
        tests
    }

    /// `for d in low..high if x % d == 0` goes through the divisors of x.
    fn divisor_walk(&self, nest: &Nest, at: usize) -> Option<Vec<Nest>> {
        let header @ Step::For(var, low, high) = &nest.steps[at] else { return None };
        let (outside, divisor) = (self.facts.inside(&nest.steps[..at]), Term::Var(*var));
        let (index, number) = self.leading_tests(nest, at).into_iter().find_map(|(index, test)| {
            let (number, modulus, 0) = as_congruence(test)? else { return None };
            (*modulus == divisor && !number.reads(*var) && outside.is_total(number)).then_some((index, number))
        })?;
        let is_positive = outside.range(low).low >= 1;
        if !is_positive || !outside.is_total(low) || !outside.is_total(high) || outside.most_items(header) <= SHORT_LOOP
        {
            return None;
        }
        let (untested, zero) = (nest.spliced(index, []), Term::Const(0));
        let is = |op: CompareOp| Step::If(Term::compare(op, number.clone(), zero.clone()));
        let walk = Step::Each(*var, List::Divisors { of: Term::unary(UnaryOp::Abs, number.clone()), sorted: false });
        let (above, below) = (low.clone().at_most(divisor.clone()), divisor.at_most(high.clone()));
        let nonzero = untested.spliced(at, [is(CompareOp::Ne), walk, Step::If(above), Step::If(below)]);
        let of_zero =
            outside.range(number).contains(0).then(|| untested.spliced(at, [is(CompareOp::Eq), header.clone()]));
        Some([nonzero].into_iter().chain(of_zero).collect())
    }

    /// Removes one condition from the loop at `at`, by splitting it into cases or by stepping over what it excludes.
    pub(super) fn without_a_test(&self, nest: &Nest, at: usize) -> Option<Vec<Nest>> {
        let outside = self.facts.inside(&nest.steps[..at]);
        self.leading_tests(nest, at).into_iter().find_map(|(index, test)| {
            let cases = match test {
                Term::If(left, then, right) if **then == Term::Const(1) => {
                    let apart = if self.keeps_count { Step::guards((**left).clone().negated()) } else { Vec::new() };
                    [Step::guards((**left).clone()), [apart, Step::guards((**right).clone())].concat()]
                }
                Term::Compare(CompareOp::Ne, left, right) => [CompareOp::Lt, CompareOp::Gt]
                    .map(|op| Step::guards(Term::Compare(op, left.clone(), right.clone()))),
                _ => return strided(&nest.spliced(index, []), at, test, &outside).map(|nest| vec![nest]),
            };
            Some(cases.map(|case| nest.spliced(index, case)).into())
        })
    }

    /// Turns one condition that changes only once in the loop at `at`, such as `t * t <= n`, into a bound.
    pub(super) fn with_a_searched_bound(&self, nest: &Nest, at: usize) -> Option<Nest> {
        let Step::For(var, low, high) = &nest.steps[at] else { return None };
        let in_loop = self.facts.inside(&nest.steps[..=at]);
        self.leading_tests(nest, at).into_iter().find_map(|(index, test)| {
            let (slack, false) = slack(test)? else { return None };
            let trend = Trend::of(&slack, *var, &in_loop).filter(|&trend| trend != Trend::Flat)?;
            let searched = self.vars.replace(self.vars.get() + 1);
            let first_where = |test: Term| {
                Term::Threshold(
                    searched,
                    [low.clone(), high.clone(), test.substitute(*var, &Term::Var(searched))].into(),
                )
            };
            let header = match trend {
                Trend::Rising => Step::For(*var, first_where(test.clone()), high.clone()),
                _ => Step::For(*var, low.clone(), first_where(test.clone().negated()) - Term::Const(1)),
            };
            Some(nest.spliced(index, []).spliced(at, [header]))
        })
    }

    /// A loop from a constant whose first test reads only the loop's variable runs over a list that is kept.
    pub(super) fn with_kept_filters(&self, mut nest: Nest) -> Nest {
        for at in (1..nest.steps.len()).rev() {
            if let [header @ Step::For(var, Term::Const(first), last), Step::If(test)] = &nest.steps[at - 1..=at]
                && test.free_vars() == [*var]
                && !Step::may_end_loop(&nest.steps[at..])
                && self.facts.inside(&nest.steps[..at - 1]).most_items(header) > SHORT_LOOP
            {
                let filter = Arc::new(Filter { var: *var, first: *first, test: test.clone() });
                nest.steps[at - 1] = Step::Each(*var, List::Filtered(filter, last.clone()));
                nest.steps[at] = Step::If(Term::Const(1));
            }
        }
        nest.steps.retain(|step| *step != Step::If(Term::Const(1)));
        nest
    }
}

/// Writes out a short loop, and drops what matters only for the order of moves or, unless it is kept, their count.
fn simpler_step(nest: &Nest, at: usize, keeps_count: bool) -> Option<Vec<Nest>> {
    let unrolled = |items: Vec<Term>| items.iter().map(|item| nest.with_item(at, Vec::new(), item)).collect();
    let over = |var: &Var, list: List| vec![nest.spliced(at, [Step::Each(*var, list)])];
    Some(match &nest.steps[at] {
        Step::If(Term::Const(1)) => vec![nest.spliced(at, [])],
        Step::For(_, Term::Const(low), Term::Const(high)) if low <= high && high.abs_diff(*low) < MAX_UNROLLED => {
            unrolled((*low..=*high).map(Term::Const).collect())
        }
        Step::Each(var, list) => match list {
            List::Const(items) if (1..=MAX_UNROLLED).contains(&(items.len() as u64)) => {
                unrolled(items.iter().copied().map(Term::Const).collect())
            }
            List::Items(items) if !items.is_empty() => unrolled(items.clone()),
            List::Collect(steps, item) => vec![nest.with_item(at, steps.clone(), item)],
            List::Distinct(inner) if !keeps_count => over(var, (**inner).clone()),
            List::Divisors { of, sorted: true } => over(var, List::Divisors { of: of.clone(), sorted: false }),
            _ => return None,
        },
        _ => return None,
    })
}

/// `for t in 1..n if is_prime(n - t)` goes through `n - t` instead, so that the test's results can be kept.
fn by_what_is_left(nest: &Nest, at: usize) -> Option<Vec<Nest>> {
    let [Step::For(var, low, high), Step::If(test), ..] = &nest.steps[at..] else { return None };
    let [field, _] = test.free_vars()[..] else { return None };
    let from_field = |term: &Term| Term::Var(field) - term.clone();
    let (left, first) = (from_field(&Term::Var(*var)), LinearInVar::simplified(&from_field(high)));
    let pays = field != *var && first.as_const().is_some() && test.substitute(*var, &left).free_vars() == [*var];
    // Only the order of the items changes, so the same evaluations are made.
    (pays && high.is_simple() && !Step::may_end_loop(&nest.steps[at + 1..]))
        .then(|| vec![nest.spliced(at, [Step::For(*var, first, from_field(low))]).substitute(at + 1, *var, &left)])
}

/// A nest for each branch of a target that is an `if`.
fn branches(nest: &Nest) -> Option<Vec<Nest>> {
    let Target::If(condition, then, otherwise) = &nest.target else { return None };
    let branch = |condition: Term, target: &Target| Nest {
        rule: nest.rule,
        steps: [nest.steps.clone(), Step::guards(condition)].concat(),
        target: target.clone(),
    };
    Some(vec![branch(condition.clone(), then), branch(condition.clone().negated(), otherwise)])
}

/// `x % m == r` as x, m and r.
pub(super) fn as_congruence(test: &Term) -> Option<(&Term, &Term, i64)> {
    let Term::Compare(CompareOp::Eq, left, remainder) = test else { return None };
    let Term::Arith(ArithOp::Mod, number, modulus) = &**left else { return None };
    Some((number, modulus, remainder.as_const()?))
}

/// The nest with its loop at `at` going only through the values that meet `(±t + x) % m == r`.
fn strided(nest: &Nest, at: usize, test: &Term, outside: &Facts) -> Option<Nest> {
    let (Step::For(var, low, high), (number, modulus, remainder)) = (&nest.steps[at], as_congruence(test)?) else {
        return None;
    };
    let modulus = modulus.as_const().filter(|modulus| (0..*modulus).contains(&remainder))?;
    let linear =
        LinearInVar::of(number, *var).filter(|linear| linear.slope.abs() == 1 && outside.is_total(&linear.rest))?;
    let wanted = LinearInVar::simplified(&(Term::Const(linear.slope) * (Term::Const(remainder) - linear.rest)));
    let residue = Term::arith(ArithOp::Mod, wanted, Term::Const(modulus));
    let first = (low.clone() - residue.clone() + Term::Const(modulus - 1)).floor_div(modulus);
    let header = Step::For(*var, first, (high.clone() - residue.clone()).floor_div(modulus));
    Some(nest.spliced(at, [header]).substitute(at + 1, *var, &(Term::Const(modulus) * Term::Var(*var) + residue)))
}
