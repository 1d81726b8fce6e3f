//! What follows from the conditions that hold at some point.

use grundy_rules::ir::{ArithOp, UnaryOp};
use grundy_tables::WordInterval;

use super::{Id, LARGEST, Linear, ONE, Term, Terms, ZERO};

/// How many facts, or cases of a `min`, are combined for one bound.
const DEPTH: u32 = 3;

/// Only the latest facts are tried.
const RECENT: usize = 24;

/// Conditions that are known to hold.
#[derive(Clone, Default)]
pub struct Facts {
    truths: Vec<Id>,
    /// Fields with their values.
    values: Vec<(usize, i64)>,
    /// Sums that are 0 or more.
    naturals: Vec<Linear>,
}

/// A point to which [`Facts`] can be taken back.
pub struct Mark([usize; 3]);

impl Terms {
    /// Terms that are all 0 or more exactly when this one is, with no `min`, quotient or root that can be taken away.
    pub fn simpler_naturals(&mut self, id: Id) -> Vec<Id> {
        const MOST: usize = 64;
        let (mut pending, mut all) = (vec![id], Vec::new());
        while let Some(id) = pending.pop() {
            let sum = self.linear(id);
            let simpler = sum.terms.iter().filter(|_| all.len() + pending.len() < MOST).find_map(|&(atom, factor)| {
                let rest = self.sum(sum.without(atom));
                match (self.term(atom).clone(), factor) {
                    (Term::Binary(ArithOp::Min, a, b), 1..) | (Term::Binary(ArithOp::Max, a, b), ..0) => {
                        Some(vec![self.add_times(rest, factor, a), self.add_times(rest, factor, b)])
                    }
                    (Term::Binary(ArithOp::Div, a, b), 1) => {
                        let divisor = self.as_const(b).filter(|divisor| (1..1 << 20).contains(divisor))?;
                        self.range(rest).is_within(-1 << 40, 1 << 40).then(|| vec![self.add_times(a, divisor, rest)])
                    }
                    (Term::Unary(UnaryOp::Isqrt, a), 1)
                        if self.range(rest).is_within(-1 << 30, 0) && self.range(a).low >= 0 =>
                    {
                        let root = self.sub(ZERO, rest);
                        let square = self.binary(ArithOp::Mul, root, root);
                        Some(vec![self.sub(a, square)])
                    }
                    _ => None,
                }
            });
            match simpler {
                Some(simpler) => pending.extend(simpler),
                None => all.push(id),
            }
        }
        all
    }
}

impl Facts {
    pub fn mark(&self) -> Mark {
        Mark([self.truths.len(), self.values.len(), self.naturals.len()])
    }

    pub fn go_back(&mut self, Mark([truths, values, naturals]): Mark) {
        self.truths.truncate(truths);
        self.values.truncate(values);
        self.naturals.truncate(naturals);
    }

    pub fn assume(&mut self, terms: &mut Terms, condition: Id) {
        for id in terms.conjuncts(condition) {
            self.truths.push(id);
            match terms.term(id).clone() {
                Term::Has(tests) => self.values.extend(tests),
                Term::IsNatural(number) => {
                    let simpler = terms.simpler_naturals(number).into_iter().filter(|&other| other != number);
                    self.naturals.extend(simpler.chain([number]).map(|id| terms.linear(id)));
                }
                Term::IsZero(number) => {
                    let negated = terms.sub(ZERO, number);
                    self.naturals.extend([number, negated].map(|id| terms.linear(id)));
                }
                // A field that differs from an end of its range lies beyond that end.
                Term::Not(denied)
                    if let Term::Has(tests) = terms.term(denied)
                        && let [(field, value)] = tests[..] =>
                {
                    let field = terms.field(field);
                    let (low, high) = self.bounds(terms, field);
                    let sign = i64::from(value == low) - i64::from(value == high);
                    self.naturals.extend(
                        (sign != 0).then(|| Linear { constant: -sign * value - 1, terms: vec![(field, sign)] }),
                    );
                }
                _ => {}
            }
        }
    }

    /// The value of a field, if a condition has fixed it.
    pub fn value_of(&self, field: usize) -> Option<i64> {
        self.values.iter().find(|known| known.0 == field).map(|known| known.1)
    }

    /// A condition without the conjuncts that are known to hold, or false if one is known not to.
    pub fn simplified(&self, terms: &mut Terms, condition: Id) -> Id {
        if condition <= ONE {
            return condition;
        }
        let mut open = Vec::new();
        for id in terms.conjuncts(condition) {
            let denial = terms.not(id);
            match terms.term(id).clone() {
                _ if self.truths.contains(&id) => {}
                _ if self.truths.contains(&denial) => return ZERO,
                Term::Has(tests) if self.naturals.is_empty() => {
                    for test @ (field, value) in tests {
                        open.push(match self.value_of(field) {
                            Some(known) => (known == value).into(),
                            None => terms.intern(Term::Has(vec![test])),
                        });
                    }
                }
                Term::Has(tests) => {
                    for (field, value) in tests {
                        let field = terms.field(field);
                        let difference = terms.offset(field, -value);
                        open.push(self.is_zero(terms, difference));
                    }
                }
                Term::IsZero(number) => open.push(self.is_zero(terms, number)),
                Term::IsNatural(number) => match self.bounds(terms, number) {
                    (0.., _) => {}
                    (_, ..0) => return ZERO,
                    _ => open.push(id),
                },
                Term::Not(denied) if !matches!(terms.term(denied), Term::All(_)) => {
                    let denied = self.simplified(terms, denied);
                    open.push(terms.not(denied));
                }
                _ => open.push(id),
            }
        }
        terms.all(open)
    }

    fn is_zero(&self, terms: &mut Terms, number: Id) -> Id {
        match self.bounds(terms, number) {
            (0, 0) => ONE,
            (1.., _) | (_, ..0) => ZERO,
            _ => terms.is_zero(number),
        }
    }

    /// The least and the greatest value that a term can have here. If the facts cannot all hold, these may be any.
    pub fn bounds(&self, terms: &Terms, id: Id) -> (i64, i64) {
        let sum = terms.linear(id);
        let negated = Linear::default().checked_plus(-1, &sum);
        let high = negated.map_or(i128::MAX, |negated| -self.least(terms, &negated, DEPTH));
        let within = |end: i128| end.clamp((-2 * LARGEST).into(), (2 * LARGEST).into()) as i64;
        (within(self.least(terms, &sum, DEPTH)), within(high))
    }

    fn range(&self, terms: &Terms, id: Id) -> WordInterval {
        match *terms.term(id) {
            Term::Field(field) if let Some(value) = self.value_of(field) => WordInterval::point(value),
            _ => terms.range(id),
        }
    }

    fn least(&self, terms: &Terms, sum: &Linear, depth: u32) -> i128 {
        let mut least = sum.range(|id| self.range(terms, id)).low;
        for &(atom, factor) in sum.terms.iter().take(if depth == 0 { 0 } else { 4 }) {
            let bound = |other: Option<Linear>| other.map_or(-i128::MAX, |other| self.least(terms, &other, depth - 1));
            let with = |case: Id| bound(sum.without(atom).checked_plus(factor, &terms.linear(case)));
            least = least.max(match (terms.term(atom), factor) {
                (&Term::Binary(ArithOp::Max, a, b), 1..) | (&Term::Binary(ArithOp::Min, a, b), ..0) => {
                    with(a).max(with(b))
                }
                (&(Term::Binary(ArithOp::Min | ArithOp::Max, a, b) | Term::Select(_, a, b)), _) => with(a).min(with(b)),
                // A natural number is no less than its quotient or its remainder.
                (&Term::Binary(ArithOp::Div | ArithOp::Mod, a, b), ..0)
                    if terms.range(a).low >= 0 && terms.range(b).low >= 0 =>
                {
                    with(a)
                }
                _ => least,
            });
            for fact in self.naturals.iter().rev().take(RECENT) {
                let own = fact.factor_of(atom);
                if own.signum() == factor.signum() && factor % own == 0 {
                    least = least.max(bound(sum.checked_plus(-(factor / own), fact)));
                }
            }
        }
        least
    }
}
