//! Making terms that are conditions.

use crate::linear::Linear;
use crate::terms::Node;
use crate::{Term, Terms};

impl Terms {
    /// True, or false.
    pub fn truth(&mut self, holds: bool) -> Term {
        let truth = self.make(Node::True);
        if holds { truth } else { self.not(truth) }
    }

    /// The truth of a condition, if its form shows it.
    pub fn as_truth(&self, term: Term) -> Option<bool> {
        match *self.node(term) {
            Node::True => Some(true),
            Node::Not(inner) if *self.node(inner) == Node::True => Some(false),
            _ => None,
        }
    }

    /// The denial of a condition.
    pub fn not(&mut self, test: Term) -> Term {
        if let Node::Not(inner) = *self.node(test) { inner } else { self.make(Node::Not(test)) }
    }

    /// All of them hold.
    pub fn all(&mut self, tests: impl IntoIterator<Item = Term>) -> Term {
        let mut flat = Vec::new();
        for test in tests {
            match (self.as_truth(test), self.node(test)) {
                (Some(false), _) => return test,
                (Some(true), _) => {}
                (_, Node::All(inner)) => flat.extend_from_slice(inner),
                _ => flat.push(test),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let is_denied = |&test: &Term| matches!(self.node(test), Node::Not(inner) if flat.binary_search(inner).is_ok());
        match flat[..] {
            [] => self.truth(true),
            [only] => only,
            _ if flat.iter().any(is_denied) => self.truth(false),
            _ => self.make(Node::All(flat)),
        }
    }

    /// At least one of them holds.
    pub fn any(&mut self, tests: impl IntoIterator<Item = Term>) -> Term {
        let denials = Vec::from_iter(tests.into_iter().map(|test| self.not(test)));
        let none = self.all(denials);
        self.not(none)
    }

    /// Both hold.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.all([a, b])
    }

    /// The second holds if the first does.
    pub fn implies(&mut self, given: Term, follows: Term) -> Term {
        let denial = self.not(given);
        self.any([denial, follows])
    }

    /// Both hold, or neither does.
    pub fn same_truth(&mut self, a: Term, b: Term) -> Term {
        let ways = [self.implies(a, b), self.implies(b, a)];
        self.all(ways)
    }

    pub(crate) fn at_most_zero(&mut self, number: Term) -> Term {
        let sum = self.linear(number);
        match self.bounds(number) {
            [_, Some(..=0)] => return self.truth(true),
            [Some(1..), _] => return self.truth(false),
            _ => {}
        }
        if let [(only, weight)] = sum.terms[..]
            && let Node::If(test, a, b) = *self.node(only)
            && (self.as_int(a).is_some() || self.as_int(b).is_some())
        {
            let [a, b] = [a, b].map(|branch| {
                let constant = self.int(sum.constant);
                let number = self.add_times(constant, weight, branch);
                self.at_most_zero(number)
            });
            return self.choose(test, a, b);
        }
        let (bound, is_same) = sum.into_bound();
        let bound = self.sum(Some(bound));
        let test = self.make(Node::AtMostZero(bound));
        if is_same { test } else { self.not(test) }
    }

    /// For an inequality, a sum that is at most 0 just where it holds.
    pub(crate) fn as_inequality(&self, test: Term) -> Option<Linear<Term>> {
        match *self.node(test) {
            Node::AtMostZero(number) => Some(self.linear(number)),
            Node::Not(inner) if let Node::AtMostZero(number) = *self.node(inner) => {
                Linear::constant(1).plus(-1, &self.linear(number))
            }
            _ => None,
        }
    }

    /// `a <= b`.
    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let excess = self.subtract(a, b);
        self.at_most_zero(excess)
    }

    /// `a < b`.
    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let denial = self.at_most(b, a);
        self.not(denial)
    }

    /// `a == b`.
    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let sides = [self.at_most(a, b), self.at_most(b, a)];
        self.all(sides)
    }

    /// `a >= constant`.
    pub fn reaches(&mut self, a: Term, constant: i128) -> Term {
        let constant = self.int(constant);
        self.at_most(constant, a)
    }

    /// `a == constant`.
    pub fn is(&mut self, a: Term, constant: i128) -> Term {
        let constant = self.int(constant);
        self.equal(a, constant)
    }

    /// `low <= a < end`.
    pub fn within(&mut self, low: Term, a: Term, end: Term) -> Term {
        let sides = [self.at_most(low, a), self.less(a, end)];
        self.all(sides)
    }

    /// `test or not test`, as it is written.
    pub(crate) fn excluded_middle(&mut self, test: Term) -> Term {
        let denial = self.not(test);
        let both = self.make(Node::All(vec![test, denial]));
        self.not(both)
    }
}
