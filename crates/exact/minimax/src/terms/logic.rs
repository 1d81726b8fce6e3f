//! Making terms that are conditions.

use grundy_rules::ir::CompareOp;

use super::{Id, ONE, Term, Terms, ZERO};

impl Terms {
    pub fn is_boolean(&self, id: Id) -> bool {
        id <= ONE
            || matches!(
                self.term(id),
                Term::IsNatural(_) | Term::IsZero(_) | Term::Has(_) | Term::Not(_) | Term::All(_)
            )
    }

    pub fn compare(&mut self, op: CompareOp, a: Id, b: Id) -> Id {
        let (greater, lesser) = if matches!(op, CompareOp::Lt | CompareOp::Le) { (b, a) } else { (a, b) };
        let difference = self.sub(greater, lesser);
        match op {
            CompareOp::Eq => self.is_zero(difference),
            CompareOp::Ne => {
                let is_equal = self.is_zero(difference);
                self.not(is_equal)
            }
            CompareOp::Le | CompareOp::Ge => self.is_natural(difference),
            CompareOp::Lt | CompareOp::Gt => {
                let gap = self.offset(difference, -1);
                self.is_natural(gap)
            }
        }
    }

    /// `low <= value <= high`.
    pub fn is_between(&mut self, low: Id, value: Id, high: Id) -> Id {
        let sides = [self.compare(CompareOp::Le, low, value), self.compare(CompareOp::Le, value, high)];
        self.all(sides)
    }

    pub fn is_natural(&mut self, id: Id) -> Id {
        if let Some(number) = self.as_const(id) {
            return (number >= 0).into();
        }
        let (range, sum) = (self.range(id), self.linear(id));
        match sum.terms[..] {
            _ if range.low >= 0 => ONE,
            _ if range.high < 0 => ZERO,
            // It has one value that passes and one that does not.
            [(only, factor)] if self.range(only).is_bounded() && self.range(only).high - self.range(only).low == 1 => {
                let passing = if factor > 0 { self.range(only).high } else { self.range(only).low };
                self.equals(only, passing as i64)
            }
            _ => self.intern(Term::IsNatural(id)),
        }
    }

    pub fn is_zero(&mut self, id: Id) -> Id {
        if let Some(number) = self.as_const(id) {
            return (number == 0).into();
        }
        let sum = self.linear(id);
        match sum.terms[..] {
            _ if !self.range(id).contains(0) => ZERO,
            [] => ONE,
            [(only, factor)] if let Some(0) = sum.constant.checked_rem(factor) => {
                self.equals(only, -(sum.constant / factor))
            }
            [_] => ZERO,
            [(_, ..0), ..] => {
                let negated = self.sub(ZERO, id);
                self.intern(Term::IsZero(negated))
            }
            _ => self.intern(Term::IsZero(id)),
        }
    }

    /// For a term that is no sum.
    fn equals(&mut self, id: Id, value: i64) -> Id {
        let is_leaf = |id: Id| matches!(self.term(id), Term::Const(_) | Term::Item(..));
        match self.term(id).clone() {
            _ if !self.range(id).contains(value) => ZERO,
            _ if self.is_boolean(id) => {
                if value == 1 {
                    id
                } else {
                    self.not(id)
                }
            }
            Term::Field(index) => self.intern(Term::Has(vec![(index, value)])),
            Term::Item(table, index)
                if table.is_short() && self.range(index).is_within(0, table.items.len() as i64 - 1) =>
            {
                let places = Vec::from_iter((0..table.items.len() as i64).filter(|&at| table.at(at) == value));
                if places.len() > 2 {
                    let difference = self.offset(id, -value);
                    return self.intern(Term::IsZero(difference));
                }
                let tests = Vec::from_iter(places.into_iter().map(|at| {
                    let at = self.int(at);
                    self.compare(CompareOp::Eq, index, at)
                }));
                self.any(tests)
            }
            Term::Select(condition, then, otherwise) if is_leaf(then) || is_leaf(otherwise) => {
                let value = self.int(value);
                let [then, otherwise] = [then, otherwise].map(|branch| self.compare(CompareOp::Eq, branch, value));
                self.select(condition, then, otherwise)
            }
            _ => {
                let difference = self.offset(id, -value);
                self.intern(Term::IsZero(difference))
            }
        }
    }

    pub fn not(&mut self, id: Id) -> Id {
        match *self.term(id) {
            _ if id <= ONE => ONE - id,
            Term::Not(denied) => denied,
            Term::IsNatural(number) => {
                let least = self.int(-1);
                let shortfall = self.sub(least, number);
                self.is_natural(shortfall)
            }
            Term::Has(ref tests)
                if let [(field, value)] = tests[..]
                    && let (low, high) = self.fields[field]
                    && high - low == 1 =>
            {
                self.intern(Term::Has(vec![(field, low + high - value)]))
            }
            _ => self.intern(Term::Not(id)),
        }
    }

    /// The conditions that are all true exactly when this one is, with any test of fields first.
    pub fn conjuncts(&self, id: Id) -> Vec<Id> {
        let mut all =
            if let Term::All(all) = self.term(id) { all.clone() } else { Vec::from_iter((id != ONE).then_some(id)) };
        all.sort_by_key(|&id| !matches!(self.term(id), Term::Has(_)));
        all
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Id>) -> Id {
        let mut conditions = conditions.into_iter().filter(|&id| id != ONE);
        let Some(first) = conditions.next() else { return ONE };
        let Some(second) = conditions.next() else { return first };
        let (mut tests, mut others) = (Vec::new(), Vec::new());
        let conjuncts = |id: Id| {
            let all = if let Term::All(all) = self.term(id) { &all[..] } else { &[] };
            all.iter().copied().chain(all.is_empty().then_some(id))
        };
        for id in [first, second].into_iter().chain(conditions).flat_map(conjuncts) {
            match self.term(id) {
                Term::Has(own) => tests.extend_from_slice(own),
                _ => others.push(id),
            }
        }
        tests.sort_unstable();
        tests.dedup();
        let is_denied = |&id: &Id| match self.term(id) {
            &Term::Not(denied) if let Term::Has(own) = self.term(denied) => own.iter().all(|test| tests.contains(test)),
            Term::Not(denied) => others.contains(denied),
            _ => id == ZERO,
        };
        if tests.windows(2).any(|pair| pair[0].0 == pair[1].0) || others.iter().any(is_denied) {
            return ZERO;
        }
        others.extend((!tests.is_empty()).then(|| self.intern(Term::Has(tests))));
        others.sort_unstable();
        others.dedup();
        match others[..] {
            [] => ONE,
            [only] => only,
            _ => self.intern(Term::All(others)),
        }
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Id>) -> Id {
        let denials = Vec::from_iter(conditions.into_iter().map(|id| self.not(id)));
        let none = self.all(denials);
        self.not(none)
    }
}
