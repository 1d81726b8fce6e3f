//! Lemmas by which a total shows that some item is of a certain sort.

use super::{Lemmas, Point, distinct};
use crate::terms::Node;
use crate::{Fold, Term};

/// A range of indices, whose ends have the values `at`.
#[derive(Clone, Copy)]
struct Gap {
    low: Term,
    end: Term,
    at: [i128; 2],
    generation: u32,
}

/// A function of index 0, its total over a gap, and the value of that in the solution.
#[derive(Clone, Copy)]
struct Total {
    fold: Fold,
    body: Term,
    term: Term,
    value: i128,
}

impl Lemmas<'_> {
    /// For each gap between prefixes up to a generation, the lemmas on its total alone, or else on `pairs` of totals.
    pub(super) fn witnesses(&mut self, oldest: u32, pairs: bool) {
        let functions = self.prefixes();
        for (index, (function, points)) in functions.iter().enumerate() {
            let early = Vec::from_iter(distinct(points).into_iter().filter(|it| it.atom.generation <= oldest));
            for ends in early.windows(2).filter(|ends| ends[1].at - ends[0].at > 1) {
                let generation = ends[0].atom.generation.max(ends[1].atom.generation) + 1;
                let gap = Gap { low: ends[0].place, end: ends[1].place, at: [ends[0].at, ends[1].at], generation };
                let Some(own) = self.total_over(gap, *function, points) else { continue };
                if !pairs {
                    self.of_one_total(gap, own);
                    continue;
                }
                for (function, points) in &functions[..index] {
                    if let Some(other) = self.total_over(gap, *function, points) {
                        self.of_two_totals(gap, own, other);
                    }
                }
            }
        }
    }

    /// The lemma on one sum, for those that were taken apart as they were made.
    pub(super) fn witnesses_of_split_sums(&mut self) {
        for [term, low, end, body] in self.terms.split_sums.clone() {
            if let [Some(value), Some(first), Some(past)] = [term, low, end].map(|it| self.value(it)) {
                let gap = Gap { low, end, at: [first, past], generation: 1 };
                self.of_a_sum(gap, &[(1, Total { fold: Fold::Sum, body, term, value })], 0);
            }
        }
    }

    fn total_over(&mut self, gap: Gap, (fold, body): (Fold, Term), points: &[Point]) -> Option<Total> {
        let [before, whole] = gap.at.map(|at| points.iter().find(|point| point.at == at).map(|it| it.atom.value));
        let value = if fold == Fold::Sum { whole? - before? } else { whole? ^ before? };
        Some(Total { fold, body, term: self.terms.between(fold, body, gap.low, gap.end), value })
    }

    fn of_one_total(&mut self, gap: Gap, own: Total) {
        if own.fold == Fold::Sum {
            return (0..=1).for_each(|constant| self.of_a_sum(gap, &[(1, own)], -constant));
        }
        // Equal items have the xor of one of them or of none.
        let (length, zero, first) =
            (self.terms.subtract(gap.end, gap.low), self.terms.int(0), self.terms.at(own.body, gap.low));
        let parity = self.terms.modulo(length, 2);
        let is_odd = self.terms.reaches(parity, 1);
        let if_equal = self.terms.choose(is_odd, first, zero);
        let [given, test] = [(own.term, if_equal), (own.body, first)].map(|(a, b)| {
            let are_equal = self.terms.equal(a, b);
            self.terms.not(are_equal)
        });
        self.witness(gap, given, test);
        // The xor of natural numbers is one, and that of numbers below a power of two is below it too.
        for power in [None, Some(1), Some(2)] {
            if own.value < 0 || power.is_some_and(|power| own.value >= power) {
                let [given, test] = [own.term, own.body].map(|number| {
                    let (is_natural, is_past) =
                        (self.terms.reaches(number, 0), power.map(|it| self.terms.reaches(number, it)));
                    let is_negative = self.terms.not(is_natural);
                    self.terms.any(is_past.into_iter().chain([is_negative]))
                });
                self.witness(gap, given, test);
            }
        }
    }

    fn of_two_totals(&mut self, gap: Gap, a: Total, b: Total) {
        let is_a_count = |it: Total| self.terms.bounds(it.body) == [Some(0), Some(1)];
        let (are_counts, has_a_count) = (is_a_count(a) && is_a_count(b), is_a_count(a) || is_a_count(b));
        match (a.fold, b.fold) {
            (Fold::Sum, Fold::Sum) => {
                self.of_a_sum(gap, &[(1, a), (-1, b)], 0);
                if are_counts {
                    self.of_a_sum(gap, &[(1, a), (1, b)], -1);
                }
            }
            // Equal items have equal xors.
            (Fold::Xor, Fold::Xor) if a.value != b.value => {
                let [given, test] = [(a.term, b.term), (a.body, b.body)].map(|(a, b)| {
                    let are_equal = self.terms.equal(a, b);
                    self.terms.not(are_equal)
                });
                self.witness(gap, given, test);
            }
            _ => {}
        }
        // A sum or a xor of even numbers is even.
        if (a.value ^ b.value) & 1 == 1 && (!are_counts && has_a_count || a.fold != b.fold) {
            let [given, test] = [(a.term, b.term), (a.body, b.body)].map(|(a, b)| {
                let both = self.terms.add(a, b);
                let parity = self.terms.modulo(both, 2);
                self.terms.reaches(parity, 1)
            });
            self.witness(gap, given, test);
        }
    }

    /// A sum that is positive has a positive item, and one that is negative a negative one.
    fn of_a_sum(&mut self, gap: Gap, parts: &[(i128, Total)], constant: i128) {
        let length = self.terms.subtract(gap.end, gap.low);
        let (mut total, mut body) = (self.terms.scaled(constant, length), self.terms.int(constant));
        let mut value = constant * (gap.at[1] - gap.at[0]);
        for &(weight, part) in parts {
            (total, body) =
                (self.terms.add_times(total, weight, part.term), self.terms.add_times(body, weight, part.body));
            value = value.saturating_add(weight * part.value);
        }
        if value != 0 {
            let [given, test] = [total, body].map(|number| {
                let number = self.terms.scaled(value.signum(), number);
                self.terms.reaches(number, 1)
            });
            self.witness(gap, given, test);
        }
    }

    /// Adds that where `given` holds some index of the gap passes the test, unless one is known that does.
    fn witness(&mut self, gap: Gap, given: Term, test: Term) {
        let passes = |this: &Self, at: i128| {
            (gap.at[0]..gap.at[1]).contains(&at) && this.model.value_at(this.terms, test, Some(at)) == Some(1)
        };
        if !self.indices_of_items(&[test], u32::MAX).into_iter().any(|(at, ..)| passes(self, at)) {
            let (is_a_range, follows) =
                (self.terms.at_most(gap.low, gap.end), self.terms.exists(gap.low, gap.end, test));
            self.offer(gap.generation, [is_a_range, given], follows);
        }
    }

    /// If xor with a natural number lowers the xor of some natural numbers, it lowers one of them: one has its top bit.
    /// The number is taken from a choice that seeks such an item.
    pub(super) fn top_bits(&mut self) {
        let bodies = Vec::from_iter(self.choices().into_iter().flat_map(|(_, choice)| [choice.test, choice.key]));
        for term in self.terms.open_terms(&bodies) {
            let Node::Xor(mut operands) = self.terms.node(term).clone() else { continue };
            operands.retain(|&operand| self.terms.is_closed(operand));
            let zero = self.terms.int(0);
            let change = operands.iter().fold(zero, |all, &operand| self.terms.xor(all, operand));
            let prefixes = self.xor_prefixes(operands);
            for (&(body, low), &(other, end)) in prefixes.iter().flat_map(|a| prefixes.iter().map(move |b| (a, b))) {
                if body == other && self.value(low) < self.value(end) {
                    self.top_bit(body, low, end, change);
                }
            }
        }
    }

    /// The bodies and ends of the prefixes that a xor of some operands is made of in the solution.
    fn xor_prefixes(&self, mut operands: Vec<Term>) -> Vec<(Term, Term)> {
        let mut all = Vec::new();
        while let Some(operand) = operands.pop() {
            match *self.terms.node(operand) {
                Node::Prefix(Fold::Xor, body, end) => all.push((body, end)),
                Node::Xor(ref own) => operands.extend(own),
                Node::If(test, a, b) => operands.push(if self.value(test) == Some(1) { a } else { b }),
                _ => {}
            }
        }
        all
    }

    fn top_bit(&mut self, body: Term, low: Term, end: Term, change: Term) {
        let total = self.terms.between(Fold::Xor, body, low, end);
        let [is_lowered, test] = [total, body].map(|number| {
            let changed = self.terms.xor(number, change);
            self.terms.less(changed, number)
        });
        let is_natural = self.terms.reaches(body, 0);
        let is_negative = self.terms.not(is_natural);
        let test = self.terms.any([test, is_negative]);
        let given = [self.terms.at_most(low, end), self.terms.reaches(change, 0), is_lowered];
        let follows = self.terms.exists(low, end, test);
        self.offer(0, given, follows);
    }
}
