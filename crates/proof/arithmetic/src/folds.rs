//! Folds over a range of indices.
//!
//! A list that a move has cut and joined reads the old one at shifted places. Its total is cut where the shift changes,
//! and each piece is shifted back. The totals of both lists are then differences of the same prefix totals.
//! The index of a loop around the fold may shift it too.

use crate::linear::Linear;
use crate::terms::{Choice, Node};
use crate::{Fold, Term, Terms};

/// A range that is sure to be no longer is written out.
const SHORT: i128 = 3;

/// A shift of unknown size is split into cases by a modulus up to this.
const LARGEST_MODULUS: i128 = 4;

/// How many case splits may lie inside one another.
const DEEPEST: usize = 48;

pub(crate) const NESTED: &str = "one fold depends on the item of another";

/// The indices that are at least each of `lows`, and below each of `ends`.
#[derive(Clone)]
struct Range {
    lows: Vec<Term>,
    ends: Vec<Term>,
    splits: usize,
}

impl Range {
    fn with(&self, low: Option<Term>, end: Option<Term>) -> Range {
        let [lows, ends] = [(&self.lows, low), (&self.ends, end)].map(|it| it.0.iter().copied().chain(it.1).collect());
        Range { lows, ends, splits: self.splits + 1 }
    }
}

impl Terms {
    /// An index in `low..<end` that passes the test and has the greatest key. If none passes, it is any number.
    pub fn best(&mut self, low: Term, end: Term, test: Term, key: Term) -> Term {
        if !self.is_a_fold(low, end, &[test, key]) {
            return self.give_up(NESTED);
        }
        let [test, key] = self.in_range(low, end, [test, key]);
        self.make(Node::Choice(Choice { low, end, test, key }))
    }

    /// Whether some index in `low..<end` passes the test.
    pub fn exists(&mut self, low: Term, end: Term, test: Term) -> Term {
        let place = match self.pinned_place(test) {
            _ if !self.uses_index(test, 0) => low,
            Some(place) => place,
            None if let Some(places) = self.few_places(&Range { lows: vec![low], ends: vec![end], splits: 0 }) => {
                let each = Vec::from_iter(places.into_iter().map(|place| self.passes(low, end, test, place)));
                return self.any(each);
            }
            // A count may shift the index of an outer loop out of the test, which a choice cannot.
            None if self.indices(test) > 1 => {
                let each = self.indicator(test);
                let count = self.total(Fold::Sum, low, end, each);
                return self.reaches(count, 1);
            }
            None => {
                let zero = self.int(0);
                self.best(low, end, test, zero)
            }
        };
        self.passes(low, end, test, place)
    }

    /// Whether a place is in `low..<end` and passes the test.
    pub fn passes(&mut self, low: Term, end: Term, test: Term, place: Term) -> Term {
        let (is_inside, holds) = (self.within(low, place, end), self.at(test, place));
        self.and(is_inside, holds)
    }

    /// The one place that can pass a test which says `index == place`, among other things.
    fn pinned_place(&mut self, test: Term) -> Option<Term> {
        let (Node::All(tests), index) = (self.node(test).clone(), self.index(0)) else { return None };
        tests.iter().find_map(|&own| {
            let Node::AtMostZero(number) = *self.node(own) else { return None };
            let sign = Some(self.linear(number).weight_of(index)).filter(|sign| sign.abs() == 1)?;
            let (place, is_reached) = (self.add_times(index, -sign, number), self.reaches(number, 0));
            (!self.uses_index(place, 0) && tests.contains(&is_reached)).then_some(place)
        })
    }

    /// The ends may depend on the loops around it, but the bodies may not.
    pub(crate) fn is_a_fold(&self, low: Term, end: Term, bodies: &[Term]) -> bool {
        self.is_fixed(low) && self.is_fixed(end) && bodies.iter().all(|&body| self.indices(body) <= 1)
    }

    /// The total of a function of index 0 over `low..<end`.
    pub fn total(&mut self, fold: Fold, low: Term, end: Term, body: Term) -> Term {
        if !self.is_a_fold(low, end, &[]) {
            return self.give_up(NESTED);
        }
        let (range, mut rest, mut total) = (Range { lows: vec![low], ends: vec![end], splits: 0 }, body, self.int(0));
        // A fixed factor comes out before the range is cut, so that it multiplies one total and not each piece.
        for (term, weight) in self.linear(body).terms.into_iter().filter(|_| fold == Fold::Sum) {
            if let Some((factor, other)) = self.fixed_factor(term) {
                let own = self.by_cases(fold, &range, other);
                let own = self.multiply(factor, own);
                (total, rest) = (self.add_times(total, weight, own), self.add_times(rest, -weight, term));
            }
        }
        let rest = self.by_cases(fold, &range, rest);
        let total = self.combined(fold, total, rest);
        if fold == Fold::Sum
            && matches!(self.node(body), Node::Sum(_))
            && self.indices(low) | self.indices(end) | self.indices(body) <= 1
            && !self.split_sums.contains(&[total, low, end, body])
        {
            self.split_sums.push([total, low, end, body]);
        }
        total
    }

    /// The total of two numbers.
    pub fn combined(&mut self, fold: Fold, a: Term, b: Term) -> Term {
        if fold == Fold::Sum { self.add(a, b) } else { self.xor(a, b) }
    }

    /// The total of the indices `low..<end`, where `low <= end`.
    pub(crate) fn between(&mut self, fold: Fold, body: Term, low: Term, end: Term) -> Term {
        if !self.is_a_fold(low, end, &[body]) {
            return self.give_up(NESTED);
        }
        let [before, whole] = [low, end].map(|place| self.make(Node::Prefix(fold, body, place)));
        if fold == Fold::Sum { self.subtract(whole, before) } else { self.xor(whole, before) }
    }

    /// Some places among which the whole range lies, if a few will do.
    fn few_places(&mut self, range: &Range) -> Option<Vec<Term>> {
        let pairs = Vec::from_iter(range.lows.iter().flat_map(|&low| range.ends.iter().map(move |&end| (low, end))));
        let lengths = pairs.into_iter().filter_map(|(low, end)| {
            let length = self.subtract(end, low);
            Some((self.bounds(length)[1]?, low))
        });
        let (length, low) = lengths.min().filter(|(length, _)| *length <= SHORT)?;
        Some((0..length).map(|offset| self.shifted(low, offset)).collect())
    }

    fn ends_of(&mut self, range: &Range) -> (Term, Term) {
        let low = range.lows[1..].iter().fold(range.lows[0], |all, &low| self.max(all, low));
        (low, range.ends[1..].iter().fold(range.ends[0], |all, &end| self.min(all, end)))
    }

    fn by_cases(&mut self, fold: Fold, range: &Range, body: Term) -> Term {
        let [zero, yes, no] = [self.int(0), self.truth(true), self.truth(false)];
        if range.splits > DEEPEST || self.obstacle.is_some() {
            return self.give_up("a fold has too many cases");
        }
        if let Some(places) = self.few_places(range).or((body == zero).then(Vec::new)) {
            return places.into_iter().fold(zero, |total, place| {
                let mut is_inside = Vec::from_iter(range.lows.iter().map(|&low| self.at_most(low, place)));
                is_inside.extend(range.ends.iter().map(|&end| self.less(place, end)));
                let (is_inside, item) = (self.all(is_inside), self.at(body, place));
                let item = self.choose(is_inside, item, zero);
                self.combined(fold, total, item)
            });
        }
        let open = self.open_terms(&[body]);
        let operands = Vec::from_iter(open.iter().flat_map(|&term| self.node(term).operands()));
        if let Some(&test) = operands.iter().find(|&&it| self.is_fixed(it) && self.is_condition(it)) {
            let [a, b] = [yes, no].map(|truth| {
                let body = self.replaced(body, test, truth);
                self.by_cases(fold, &range.with(None, None), body)
            });
            return self.choose(test, a, b);
        }
        if let Some((test, (place, holds_below))) = open.iter().find_map(|&it| Some((it, self.as_threshold(it)?))) {
            let truths = if holds_below { [yes, no] } else { [no, yes] };
            let [below, above] = truths.map(|truth| self.replaced(body, test, truth));
            let below = self.by_cases(fold, &range.with(None, Some(place)), below);
            let above = self.by_cases(fold, &range.with(Some(place), None), above);
            return self.combined(fold, below, above);
        }
        let mut parts = Vec::new();
        self.separate(fold, yes, 1, body, &mut parts);
        parts.into_iter().fold(zero, |total, (guard, weight, item)| {
            let own = self.of_one_part(fold, range, guard, item);
            let own = self.scaled(weight, own);
            self.combined(fold, total, own)
        })
    }

    /// Writes a body as a total of items, each with its weight and the condition under which it counts.
    fn separate(&mut self, fold: Fold, guard: Term, weight: i128, body: Term, parts: &mut Vec<(Term, i128, Term)>) {
        match (fold, self.node(body).clone()) {
            _ if self.as_int(body) == Some(0) || self.as_truth(guard) == Some(false) => {}
            (Fold::Sum, Node::Sum(Linear { terms, constant })) => {
                let one = self.int(1);
                for (term, own) in terms.into_iter().chain((constant != 0).then_some((one, constant))) {
                    let Some(weight) = weight.checked_mul(own) else {
                        self.sum(None);
                        return;
                    };
                    if term == one {
                        parts.push((guard, weight, one))
                    } else {
                        self.separate(fold, guard, weight, term, parts)
                    }
                }
            }
            _ if self.is_fixed(body) => parts.push((guard, weight, body)),
            (Fold::Xor, Node::Xor(all)) => all.into_iter().for_each(|it| self.separate(fold, guard, 1, it, parts)),
            // What both branches share counts in any case, and so has the same total as it has elsewhere.
            (Fold::Sum, Node::If(test, a, b))
                if !self.is_fixed(b)
                    && let excess = self.subtract(a, b)
                    && self.is_fixed(excess) =>
            {
                self.separate(fold, guard, weight, b, parts);
                let guard = self.and(guard, test);
                self.separate(fold, guard, weight, excess, parts);
            }
            (_, Node::If(test, a, b)) => {
                for (test, branch) in [(test, a), (self.not(test), b)] {
                    let guard = self.and(guard, test);
                    self.separate(fold, guard, weight, branch, parts);
                }
            }
            _ => parts.push((guard, weight, body)),
        }
    }

    /// A product as a factor that does not depend on index 0, and the other.
    fn fixed_factor(&self, term: Term) -> Option<(Term, Term)> {
        let Node::Product(a, b) = *self.node(term) else { return None };
        [(a, b), (b, a)].into_iter().find(|&(factor, _)| self.is_fixed(factor))
    }

    fn of_one_part(&mut self, fold: Fold, range: &Range, guard: Term, item: Term) -> Term {
        let [zero, one] = [0, 1].map(|it| self.int(it));
        let factors = if self.is_fixed(item) && item != one { Some((item, one)) } else { self.fixed_factor(item) };
        if let Some((factor, rest)) = factors.filter(|_| fold == Fold::Sum) {
            let total = self.of_one_part(fold, range, guard, rest);
            return self.multiply(factor, total);
        }
        let body = self.choose(guard, item, zero);
        if let Some((range, body)) = self.shifted_back(range, body) {
            return self.by_cases(fold, &range, body);
        }
        if let Some(total) = self.by_residues(fold, range, body) {
            return total;
        }
        let (low, end) = self.ends_of(range);
        let end = self.max(low, end);
        if !self.is_fixed(body) {
            return self.between(fold, body, low, end);
        }
        let length = self.subtract(end, low);
        let parity = self.modulo(length, 2);
        let is_odd = self.reaches(parity, 1);
        if fold == Fold::Sum { length } else { self.choose(is_odd, body, zero) }
    }

    /// The same fold over other indices, so that the first item that it reads is at the index itself.
    fn shifted_back(&mut self, range: &Range, body: Term) -> Option<(Range, Term)> {
        let reads = self.reads(&[body]);
        let rank = |&(_, sign, offset): &(_, i128, Term)| {
            let Linear { terms, constant } = self.linear(offset);
            (-sign, terms, constant)
        };
        let (_, sign, offset) = reads.into_iter().min_by_key(rank)?;
        if sign > 0 && self.as_int(offset) == Some(0) {
            return None;
        }
        let index = self.index(0);
        let old = self.subtract(index, offset);
        let (old, past) = (self.scaled(sign, old), self.shifted(offset, (sign < 0).into()));
        let [lows, ends] = [&range.lows, &range.ends]
            .map(|all| Vec::from_iter(all.iter().map(|&bound| self.add_times(past, sign, bound))));
        let (lows, ends) = if sign > 0 { (lows, ends) } else { (ends, lows) };
        Some((Range { lows, ends, splits: range.splits + 1 }, self.at(body, old)))
    }

    /// The total by cases on the remainder of a shift whose size is not known.
    fn by_residues(&mut self, fold: Fold, range: &Range, body: Term) -> Option<Term> {
        let (remainder, modulus, open, shift) = self.open_terms(&[body]).into_iter().find_map(|term| {
            let Node::Remainder(dividend, modulus) = *self.node(term) else { return None };
            let modulus = self.as_int(modulus).filter(|it| (2..=LARGEST_MODULUS).contains(it))?;
            let Linear { terms, constant } = self.linear(dividend);
            let (closed, open): (Vec<_>, _) = terms.into_iter().partition(|term| self.is_fixed(term.0));
            let [open, shift] = [Linear { terms: open, constant: 0 }, Linear { terms: closed, constant }];
            (!shift.terms.is_empty()).then_some((term, modulus, open, shift))
        })?;
        let (open, shift) = (self.sum(Some(open)), self.sum(Some(shift)));
        let shift = self.modulo(shift, modulus);
        (0..modulus).fold(None, |earlier, residue| {
            let dividend = self.shifted(open, residue);
            let known = self.modulo(dividend, modulus);
            let body = self.replaced(body, remainder, known);
            let (total, is_reached) =
                (self.by_cases(fold, &range.with(None, None), body), self.reaches(shift, residue));
            Some(earlier.map_or(total, |earlier| self.choose(is_reached, total, earlier)))
        })
    }
}
