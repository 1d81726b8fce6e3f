//! Making terms that are numbers.

use crate::linear::Linear;
use crate::terms::Node;
use crate::{BitFunction, Term, Terms};

impl Terms {
    /// `a + factor * b`.
    pub fn add_times(&mut self, a: Term, factor: i128, b: Term) -> Term {
        let sum = self.linear(a).plus(factor, &self.linear(b));
        self.sum(sum)
    }

    /// `a + b`.
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.add_times(a, 1, b)
    }

    /// `a - b`.
    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.add_times(a, -1, b)
    }

    /// `a + constant`.
    pub fn shifted(&mut self, a: Term, constant: i128) -> Term {
        let constant = self.int(constant);
        self.add(a, constant)
    }

    /// `factor * a`.
    pub fn scaled(&mut self, factor: i128, a: Term) -> Term {
        let zero = self.int(0);
        self.add_times(zero, factor, a)
    }

    /// `if test then a else b`, of two numbers or two conditions.
    pub fn choose(&mut self, test: Term, a: Term, b: Term) -> Term {
        match (self.as_truth(test), self.node(test)) {
            (Some(false), _) => b,
            (Some(true), _) => a,
            _ if a == b => a,
            (_, &Node::Not(inner)) => self.choose(inner, b, a),
            _ if self.is_condition(a) => {
                let denial = self.not(test);
                let cases = [self.implies(test, a), self.implies(denial, b)];
                self.all(cases)
            }
            _ => self.make(Node::If(test, a, b)),
        }
    }

    /// 1 where a condition holds, and 0 elsewhere.
    pub fn indicator(&mut self, test: Term) -> Term {
        let [one, zero] = [1, 0].map(|it| self.int(it));
        self.choose(test, one, zero)
    }

    /// A number that is one of two constants, as the test and those two.
    pub fn as_two_constants(&self, number: Term) -> Option<(Term, [i128; 2])> {
        let Node::If(test, a, b) = *self.node(number) else { return None };
        Some((test, [self.as_int(a)?, self.as_int(b)?]))
    }

    /// The lesser.
    pub fn min(&mut self, a: Term, b: Term) -> Term {
        let test = self.is_lesser(a, b);
        self.choose(test, a, b)
    }

    /// The greater.
    pub fn max(&mut self, a: Term, b: Term) -> Term {
        let test = self.is_lesser(a, b);
        self.choose(test, b, a)
    }

    /// `a < b`, with ties broken in one way however the two are given, and so that the form decides it if it can.
    fn is_lesser(&mut self, a: Term, b: Term) -> Term {
        let (weak, strict) = (self.at_most(a, b), self.less(a, b));
        if self.as_truth(weak).is_some() || self.as_truth(strict).is_none() && a < b { weak } else { strict }
    }

    /// `a * b`.
    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        match (self.as_int(a), self.as_int(b)) {
            (Some(factor), _) => self.scaled(factor, b),
            (_, Some(factor)) => self.scaled(factor, a),
            _ if self.is_closed(a) && self.is_closed(b) => self.make(Node::Product(a.min(b), a.max(b))),
            // A fold of a sum of products is a sum of folds.
            _ => self.multiplied_out(a, b),
        }
    }

    pub(crate) fn multiplied_out(&mut self, a: Term, b: Term) -> Term {
        let (left, right) = (self.linear(a), self.linear(b));
        let mut total = self.scaled(left.constant, b);
        for &(one, weight) in &left.terms {
            let mut row = self.scaled(right.constant, one);
            for &(other, own) in &right.terms {
                let product = self.make(Node::Product(one.min(other), one.max(other)));
                row = self.add_times(row, own, product);
            }
            total = self.add_times(total, weight, row);
        }
        total
    }

    /// `a / b` rounded down, where `b` is positive.
    pub fn quotient(&mut self, a: Term, b: Term) -> Term {
        let Some(divisor @ 1..) = self.as_int(b) else { return self.make(Node::Quotient(a, b)) };
        let Linear { terms, constant } = self.linear(a);
        let (mut whole, terms): (Vec<_>, _) = terms.into_iter().partition(|term| term.1 % divisor == 0);
        whole.iter_mut().for_each(|term| term.1 /= divisor);
        let whole = self.sum(Some(Linear { terms: whole, constant: constant.div_euclid(divisor) }));
        let rest = self.sum(Some(Linear { terms, constant: constant.rem_euclid(divisor) }));
        if self.as_int(rest).is_some() {
            return whole;
        }
        let quotient = self.make(Node::Quotient(rest, b));
        self.add(whole, quotient)
    }

    /// `a % b`, where `b` is positive.
    pub fn remainder(&mut self, a: Term, b: Term) -> Term {
        let Some(divisor @ 1..) = self.as_int(b) else { return self.make(Node::Remainder(a, b)) };
        if let [Some(0..), Some(most)] = self.bounds(a)
            && most < divisor
        {
            return a;
        }
        let own = self.linear(a);
        let mut sum = Some(Linear::constant(own.constant));
        for (term, weight) in own.terms {
            let same_class = match *self.node(term) {
                Node::Remainder(inner, by) if self.as_int(by).is_some_and(|by| by > 0 && by % divisor == 0) => inner,
                _ => term,
            };
            sum = sum.and_then(|sum| sum.plus(weight, &self.linear(same_class)));
        }
        let Some(mut sum) = sum else { return self.sum(None) };
        let nearest = |weight: i128| (weight + (divisor - 1) / 2).rem_euclid(divisor) - (divisor - 1) / 2;
        sum.terms.iter_mut().for_each(|term| term.1 = nearest(term.1));
        sum.terms.retain(|term| term.1 != 0);
        sum.constant = sum.constant.rem_euclid(divisor);
        if sum.terms.is_empty() {
            return self.int(sum.constant);
        }
        let is_flipped = divisor == 2 && std::mem::take(&mut sum.constant) == 1;
        let (dividend, one) = (self.sum(Some(sum)), self.int(1));
        let remainder = self.make(Node::Remainder(dividend, b));
        if is_flipped { self.subtract(one, remainder) } else { remainder }
    }

    /// `a % modulus`, for a positive constant.
    pub fn modulo(&mut self, a: Term, modulus: i128) -> Term {
        let modulus = self.int(modulus);
        self.remainder(a, modulus)
    }

    /// `a ^ b`.
    pub fn xor(&mut self, a: Term, b: Term) -> Term {
        let (mut all, mut constant) = (Vec::new(), 0);
        for side in [a, b] {
            for operand in if let Node::Xor(own) = self.node(side) { own.clone() } else { vec![side] } {
                match (self.as_int(operand), all.iter().position(|&it| it == operand)) {
                    (Some(value), _) => constant ^= value,
                    (_, Some(at)) => drop(all.swap_remove(at)),
                    _ => all.push(operand),
                }
            }
        }
        if constant != 0 || all.is_empty() {
            all.push(self.int(constant));
        }
        all.sort_unstable();
        if let [only] = all[..] { only } else { self.make(Node::Xor(all)) }
    }

    /// A function of a number in base 2.
    pub fn of_bits(&mut self, function: BitFunction, a: Term) -> Term {
        match self.as_int(a).and_then(|number| function.at(number)) {
            Some(value) => self.int(value),
            None => self.make(Node::OfBits(function, a)),
        }
    }

    pub(crate) fn lowbit(&mut self, a: Term) -> Term {
        self.of_bits(BitFunction::Lowbit, a)
    }

    pub(crate) fn trailing_zeros(&mut self, a: Term) -> Term {
        self.of_bits(BitFunction::TrailingZeros, a)
    }

    /// The highest bit of a positive number.
    pub(crate) fn highest_bit(&mut self, a: Term) -> Term {
        let length = self.of_bits(BitFunction::Length, a);
        let exponent = self.shifted(length, -1);
        self.of_bits(BitFunction::Power, exponent)
    }
}
