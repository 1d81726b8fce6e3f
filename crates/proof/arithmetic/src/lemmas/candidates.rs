//! The indices at which the lemma of a choice is worth trying. Any index would be sound.

use super::Lemmas;
use crate::Term;
use crate::linear::Linear;
use crate::terms::{Choice, Node};

/// An index, after its value and its generation.
type Candidate = (i128, u32, Term);

/// The most cases that one comparison is split into.
const MOST_CASES: usize = 16;

impl Lemmas<'_> {
    /// The indices at which it reads known items, the ends of its range, and the places where its form changes.
    pub(super) fn candidates(&mut self, Choice { low, end, test, key }: Choice, oldest: u32) -> Vec<Candidate> {
        let mut all = self.indices_of_items(&[test, key], oldest);
        let mut places = vec![low, self.terms.shifted(end, -1)];
        let open = self.terms.open_terms(&[test, key]);
        for &term in &open {
            if let Some((place, _)) = self.terms.as_threshold(term) {
                places.extend([place, self.terms.shifted(place, -1)]);
            }
            all.extend(self.ends_at_items(term, oldest));
        }
        if self.terms.reads(&[test, key]).is_empty() {
            places.extend([self.terms.shifted(low, 1), self.terms.shifted(end, -2)]);
            places.extend(self.choices().into_iter().filter(|it| it.0.generation == 0).map(|it| it.0.term));
            open.into_iter().for_each(|term| places.extend(self.solutions(term, end)));
        }
        all.extend(places.into_iter().filter_map(|place| Some((self.value(place)?, 0, place))));
        all.sort_by_key(|&(at, generation, _)| (at, generation));
        all.dedup_by_key(|candidate| candidate.0);
        all.sort_by_key(|candidate| candidate.1);
        all
    }

    /// For a prefix that ends near the index, the indices at which it ends on either side of a known item.
    fn ends_at_items(&mut self, term: Term, oldest: u32) -> Vec<Candidate> {
        let &Node::Prefix(_, body, end) = self.terms.node(term) else { return Vec::new() };
        let cases = self.cases(end);
        let Some((sign, offset)) = cases.into_iter().find_map(|end| self.terms.as_offset(end)) else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for (_, generation, place) in self.indices_of_items(&[body], oldest) {
            for end in [place, self.terms.shifted(place, 1)] {
                let index = self.terms.subtract(end, offset);
                let index = self.terms.scaled(sign, index);
                all.extend(self.value(index).map(|value| (value, generation, index)));
            }
        }
        all
    }

    /// Indices below `end` that make something special of a term: a tie, a divisor or a power of two.
    fn solutions(&mut self, term: Term, end: Term) -> Vec<Term> {
        let (index, two) = (self.terms.index(0), self.terms.int(2));
        match *self.terms.node(term) {
            Node::AtMostZero(number) => self.roots(number),
            Node::Remainder(dividend, divisor) if divisor == index && self.terms.is_closed(dividend) => {
                let bit = self.terms.lowbit(dividend);
                let has_bits = self.atoms.iter().any(|atom| atom.term == bit);
                let odd_part = has_bits.then(|| self.terms.quotient(dividend, bit));
                [dividend, self.terms.quotient(dividend, two)].into_iter().chain(odd_part).collect()
            }
            Node::Remainder(dividend, divisor) if self.terms.is_closed(divisor) => {
                let Some((sign, offset)) = self.terms.as_offset(dividend) else { return Vec::new() };
                let lack = self.terms.scaled(-sign, offset);
                let first = self.terms.remainder(lack, divisor);
                (-1..=1).map(|shift| self.terms.shifted(first, shift)).collect()
            }
            Node::OfBits(_, number) => {
                let mut all = Vec::new();
                for number in self.cases(number) {
                    let Some((sign, offset)) = self.terms.as_offset(number) else { continue };
                    let place = if sign > 0 { self.terms.shifted(end, -1) } else { self.terms.int(1) };
                    let most = self.terms.at(number, place);
                    let bit = self.terms.highest_bit(most);
                    let index = self.terms.subtract(bit, offset);
                    all.push(self.terms.scaled(sign, index));
                }
                all
            }
            _ => Vec::new(),
        }
    }

    /// The indices on either side of where a number passes 0, in each case in which it is linear in the index.
    fn roots(&mut self, number: Term) -> Vec<Term> {
        let (index, mut all) = (self.terms.index(0), Vec::new());
        for number in self.cases(number) {
            let slope = self.terms.linear(number).weight_of(index);
            let offset = self.terms.add_times(number, -slope, index);
            if slope != 0 && self.terms.is_closed(offset) {
                let (lack, divisor) = (self.terms.scaled(-slope.signum(), offset), self.terms.int(slope.abs()));
                let root = self.terms.quotient(lack, divisor);
                all.extend((-1..=1).map(|shift| self.terms.shifted(root, shift)));
            }
        }
        all
    }

    /// Some of what a number becomes when each `if` on the index takes one of its branches.
    fn cases(&mut self, number: Term) -> Vec<Term> {
        let (mut pending, mut all) = (vec![number], Vec::new());
        while let Some(number) = pending.pop().filter(|_| all.len() < MOST_CASES) {
            self.steps += 60;
            let Linear { terms, .. } = self.terms.linear(number);
            let split = terms.into_iter().find_map(|(term, weight)| match *self.terms.node(term) {
                Node::If(_, a, b) if !self.terms.is_closed(term) => Some((term, weight, [a, b])),
                _ => None,
            });
            let Some((term, weight, branches)) = split else {
                all.push(number);
                continue;
            };
            let rest = self.terms.add_times(number, -weight, term);
            pending.extend(branches.map(|branch| self.terms.add_times(rest, weight, branch)));
        }
        all
    }
}
