//! Putting one term in place of another.

use rustc_hash::FxHashMap;

use crate::terms::{Choice, Node};
use crate::{Term, Terms};

impl Terms {
    /// The term with `value` in place of the index of this depth.
    pub fn substituted(&mut self, term: Term, depth: u32, value: Term) -> Term {
        let index = self.index(depth);
        self.rebuilt(term, self.indices(index), &mut FxHashMap::from_iter([(index, value)]))
    }

    /// The value of a function of index 0.
    pub fn at(&mut self, body: Term, place: Term) -> Term {
        self.substituted(body, 0, place)
    }

    /// A function of index 0 with `new` in place of `old`, except within terms that do not depend on the index.
    pub(crate) fn replaced(&mut self, body: Term, old: Term, new: Term) -> Term {
        self.rebuilt(body, 1, &mut FxHashMap::from_iter([(old, new)]))
    }

    fn rebuilt(&mut self, term: Term, indices: u32, done: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&new) = done.get(&term) {
            return new;
        }
        if self.indices(term) & indices == 0 {
            return term;
        }
        let old = self.node(term).operands();
        let new = Vec::from_iter(old.into_iter().map(|operand| self.rebuilt(operand, indices, done)));
        let made = self.remade(term, new);
        done.insert(term, made);
        made
    }

    /// The same sort of term with other operands.
    pub(crate) fn remade(&mut self, term: Term, new: Vec<Term>) -> Term {
        match self.node(term).clone() {
            Node::Variable(..) | Node::Index(_) | Node::Ranked(..) | Node::True => term,
            Node::Sum(sum) => {
                let constant = self.int(sum.constant);
                sum.terms.iter().zip(new).fold(constant, |total, (own, new)| self.add_times(total, own.1, new))
            }
            Node::Item(list, _) => self.item(list, new[0]),
            Node::If(..) => self.choose(new[0], new[1], new[2]),
            Node::Quotient(..) => self.quotient(new[0], new[1]),
            Node::Remainder(..) => self.remainder(new[0], new[1]),
            Node::Product(..) => self.multiplied_out(new[0], new[1]),
            Node::Xor(_) => new[1..].iter().fold(new[0], |all, &operand| self.xor(all, operand)),
            Node::OfBits(function, _) => self.of_bits(function, new[0]),
            Node::Prefix(fold, body, _) => self.make(Node::Prefix(fold, body, new[0])),
            Node::Choice(choice) => self.make(Node::Choice(Choice { low: new[0], end: new[1], ..choice })),
            Node::AtMostZero(_) => self.at_most_zero(new[0]),
            Node::Not(_) => self.not(new[0]),
            Node::All(_) => self.all(new),
        }
    }

    /// A number as `sign * index + offset`, for a sign of 1 or -1 and an offset that does not depend on index 0.
    pub(crate) fn as_offset(&mut self, number: Term) -> Option<(i128, Term)> {
        let index = self.index(0);
        let sign = Some(self.linear(number).weight_of(index)).filter(|sign| sign.abs() == 1)?;
        let offset = self.add_times(number, -sign, index);
        self.is_fixed(offset).then_some((sign, offset))
    }

    /// For a condition on index 0 alone, where its truth changes, and whether it holds below that.
    pub(crate) fn as_threshold(&mut self, test: Term) -> Option<(Term, bool)> {
        let Node::AtMostZero(number) = *self.node(test) else { return None };
        let (sign, offset) = self.as_offset(number)?;
        let one = self.int(1);
        Some(if sign > 0 { (self.subtract(one, offset), true) } else { (offset, false) })
    }

    /// Each list that some functions of index 0 read, with the sign and the offset of the place.
    pub(crate) fn reads(&mut self, bodies: &[Term]) -> Vec<(crate::List, i128, Term)> {
        let read = |term: Term| {
            let Node::Item(list, place) = *self.node(term) else { return None };
            Some((list, place))
        };
        let all = Vec::from_iter(self.open_terms(bodies).into_iter().filter_map(read));
        all.into_iter().filter_map(|(list, place)| self.as_offset(place).map(|it| (list, it.0, it.1))).collect()
    }
}
