//! Lemmas on powers of two, and on the digits of a number in base 2. They hand most of the work to those on lowest bits.

use super::{Lemmas, Point};
use crate::BitFunction::{self, Length, Ones, Power};
use crate::terms::Node;

/// Lengths that differ by no more than this are related exactly.
const LONGEST_SHIFT: i128 = 4;

/// Laws often make cases of numbers up to this.
const SMALL: i128 = 8;

impl Lemmas<'_> {
    pub(super) fn of_bits(&self) -> Vec<(BitFunction, Vec<Point>)> {
        self.by_function(|node| if let Node::OfBits(function, a) = *node { Some((function, a)) } else { None })
    }

    pub(super) fn bits(&mut self) {
        for (function, points) in self.of_bits() {
            for &point in &points {
                self.at_a_small_number(function, point);
                for &other in points.iter().filter(|other| other.atom.term != point.atom.term) {
                    match function {
                        Length => self.of_two_lengths(point, other),
                        Ones => self.without_the_lowest(point, other),
                        _ => {}
                    }
                }
                match function {
                    Power => self.of_a_power(point),
                    Length => self.of_a_length(point),
                    Ones => self.of_ones(point),
                    _ => {}
                }
            }
        }
    }

    /// At one number a function has the value that is worked out for it.
    fn at_a_small_number(&mut self, function: BitFunction, Point { atom, place, at }: Point) {
        if let Some(value) = function.at(at).filter(|_| at <= SMALL && atom.generation == 0) {
            let (given, follows) = (self.terms.is(place, at), self.terms.is(atom.term, value));
            self.offer(0, [given], follows);
        }
    }

    /// For a natural `k`, `2 ** k` is above `k`, is its own lowest bit, and has `k` trailing zeros.
    fn of_a_power(&mut self, Point { atom, place: exponent, .. }: Point) {
        let terms = &mut *self.terms;
        let (bit, zeros, given) =
            (terms.lowbit(atom.term), terms.trailing_zeros(atom.term), terms.reaches(exponent, 0));
        let facts = [terms.less(exponent, atom.term), terms.equal(bit, atom.term), terms.equal(zeros, exponent)];
        let follows = terms.all(facts);
        self.require(atom.generation + 1, given, follows);
    }

    /// A positive number of `k` digits has at least one, and lies in `2 ** (k - 1)..<2 ** k`.
    fn of_a_length(&mut self, Point { atom, place: number, .. }: Point) {
        let terms = &mut *self.terms;
        let (bit, given) = (terms.highest_bit(number), terms.reaches(number, 1));
        let next = terms.scaled(2, bit);
        let mut facts = vec![terms.reaches(atom.term, 1), terms.within(bit, number, next)];
        for digits in 1..=LONGEST_SHIFT {
            let (is_large, is_long) = (terms.reaches(number, 1 << digits), terms.reaches(atom.term, digits + 1));
            facts.push(terms.same_truth(is_large, is_long));
        }
        let follows = terms.all(facts);
        self.require(atom.generation + 1, given, follows);
    }

    /// Of positive numbers, one that is at least `a << k` has at least `k` digits more than `a`, and one that is below
    /// `a + 1 << k` has at most `k` more.
    fn of_two_lengths(&mut self, a: Point, b: Point) {
        let are_positive = [a, b].map(|it| self.terms.reaches(it.place, 1));
        let (are_positive, more) = (self.terms.all(are_positive), self.terms.subtract(b.atom.term, a.atom.term));
        for shift in 0..=LONGEST_SHIFT {
            let terms = &mut *self.terms;
            let least = terms.scaled(1 << shift, a.place);
            let (past, shift) = (terms.shifted(least, 1 << shift), terms.int(shift));
            let from_below = (terms.at_most(least, b.place), terms.at_most(shift, more));
            for (given, follows) in [from_below, (terms.less(b.place, past), terms.at_most(more, shift))] {
                self.offer(0, [are_positive, given], follows);
            }
        }
    }

    /// A positive number has one more 1 than it has without its lowest bit.
    fn without_the_lowest(&mut self, a: Point, b: Point) {
        let terms = &mut *self.terms;
        let bit = terms.lowbit(a.place);
        let (rest, more) = (terms.subtract(a.place, bit), terms.subtract(a.atom.term, b.atom.term));
        let (given, follows) = ([terms.reaches(a.place, 1), terms.equal(rest, b.place)], terms.is(more, 1));
        self.offer(a.atom.generation + 1, given, follows);
    }

    /// A natural number has no ones just if it is 0, and a single one just if it is its own lowest bit. It has those of
    /// its half and its last digit.
    fn of_ones(&mut self, Point { atom, place: number, .. }: Point) {
        let terms = &mut *self.terms;
        let (bit, given, is_positive) = (terms.lowbit(number), terms.reaches(number, 0), terms.reaches(number, 1));
        let (has_some, has_one, is_the_bit) =
            (terms.reaches(atom.term, 1), terms.is(atom.term, 1), terms.equal(number, bit));
        let is_a_power = terms.and(is_positive, is_the_bit);
        let mut facts = vec![terms.same_truth(has_some, is_positive), terms.same_truth(has_one, is_a_power)];
        if atom.generation == 0 {
            let two = terms.int(2);
            let (half, last) = (terms.quotient(number, two), terms.remainder(number, two));
            let of_half = terms.of_bits(Ones, half);
            let both = terms.add(of_half, last);
            facts.push(terms.equal(atom.term, both));
        }
        let follows = terms.all(facts);
        self.require(atom.generation + 1, given, follows);
    }
}
