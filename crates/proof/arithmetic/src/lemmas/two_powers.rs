//! Lemmas on the power of two that divides a number, and on divisors.

use super::Lemmas;
use crate::BitFunction::{Lowbit, TrailingZeros};
use crate::Term;
use crate::terms::Node;

impl Lemmas<'_> {
    pub(super) fn two_powers(&mut self) {
        let select = |node: &Node| if let Node::OfBits(Lowbit | TrailingZeros, a) = *node { Some(a) } else { None };
        let mut numbers =
            Vec::from_iter(self.atoms(select).into_iter().map(|(atom, number)| (number, atom.generation)));
        numbers.sort_unstable();
        numbers.dedup_by_key(|it| it.0);
        let select = |node: &Node| if let Node::Remainder(a, b) = *node { Some((a, b)) } else { None };
        let mut divisions = self.atoms(select);
        let has_thirds = self.atoms.iter().any(|atom| {
            matches!(*self.terms.node(atom.term), Node::Quotient(_, by) | Node::Remainder(_, by) if self.terms.as_int(by) == Some(3))
        });
        divisions.retain(|(atom, (_, divisor))| atom.generation == 0 && self.terms.as_int(*divisor).is_none());
        for &(number, generation) in &numbers {
            self.of_one_number(number, generation);
            if has_thirds {
                self.modulo_three(number, generation);
            }
            for &(other, _) in numbers.iter().filter(|other| other.0 != number) {
                self.of_two_numbers(number, other);
            }
            for &(remainder, (dividend, divisor)) in divisions.iter().filter(|_| generation == 0) {
                self.of_a_divisor(number, remainder.term, dividend, divisor);
            }
        }
    }

    /// A positive number is its lowest bit times an odd number. That bit is 1 with no trailing zero, and is even
    /// otherwise; with one zero it is 2.
    fn of_one_number(&mut self, number: Term, generation: u32) {
        let terms = &mut *self.terms;
        let (bit, zeros, given) = (terms.lowbit(number), terms.trailing_zeros(number), terms.reaches(number, 1));
        let (odd_part, rest, thrice) =
            (terms.quotient(number, bit), terms.remainder(number, bit), terms.scaled(3, bit));
        let [of_number, of_bit, of_part] = [number, bit, odd_part].map(|it| terms.modulo(it, 2));
        let sizes = [terms.equal(number, bit), terms.at_most(thrice, number)];
        let mut facts = vec![terms.reaches(bit, 1), terms.any(sizes), terms.equal(of_number, of_bit)];
        for (a, b) in [((bit, 1), (of_number, 1)), ((bit, 1), (zeros, 0)), ((bit, 2), (zeros, 1))] {
            let [a, b] = [a, b].map(|(term, value)| terms.is(term, value));
            facts.push(terms.same_truth(a, b));
        }
        facts.extend((generation == 0).then(|| [terms.is(rest, 0), terms.is(of_part, 1)]).into_iter().flatten());
        let follows = terms.all(facts);
        self.offer(generation + 1, [given], follows);
    }

    /// The lowest bit of a positive number is 1 modulo 3 after an even number of zeros, and 2 after an odd number.
    fn modulo_three(&mut self, number: Term, generation: u32) {
        let terms = &mut *self.terms;
        let (bit, zeros, given) = (terms.lowbit(number), terms.trailing_zeros(number), terms.reaches(number, 1));
        let (of_bit, parity) = (terms.modulo(bit, 3), terms.modulo(zeros, 2));
        let excess = terms.subtract(of_bit, parity);
        let follows = terms.is(excess, 1);
        self.offer(generation + 1, [given], follows);
    }

    /// Of positive numbers, equal ones have equal lowest bits, and doubling one doubles its bit. A bit doubles with each
    /// further zero.
    fn of_two_numbers(&mut self, a: Term, b: Term) {
        let terms = &mut *self.terms;
        let ([bit_a, bit_b], [zeros_a, zeros_b]) =
            ([a, b].map(|it| terms.lowbit(it)), [a, b].map(|it| terms.trailing_zeros(it)));
        let (given, more, mut facts) =
            ([a, b].map(|it| terms.reaches(it, 1)), terms.subtract(zeros_b, zeros_a), Vec::new());
        for doublings in 0..=1 {
            let [number, bit] = [a, bit_a].map(|it| terms.scaled(1 << doublings, it));
            let (of_numbers, of_bits, of_zeros) =
                (terms.equal(number, b), terms.equal(bit, bit_b), terms.is(more, doublings));
            facts.extend([terms.implies(of_numbers, of_bits), terms.same_truth(of_bits, of_zeros)]);
        }
        let fourfold = terms.scaled(4, bit_a);
        let (of_bits, of_zeros) = (terms.at_most(fourfold, bit_b), terms.reaches(more, 2));
        facts.push(terms.same_truth(of_bits, of_zeros));
        facts.into_iter().for_each(|fact| self.offer(1, given, fact));
    }

    /// A divisor of a number divides the number less itself too. A positive divisor of a power of two is one, and no
    /// divisor of a positive number has a greater lowest bit.
    fn of_a_divisor(&mut self, number: Term, remainder: Term, dividend: Term, divisor: Term) {
        let terms = &mut *self.terms;
        let less = terms.subtract(dividend, divisor);
        let is_a_multiple = [dividend, less].map(|it| terms.equal(number, it));
        let given =
            [terms.is(remainder, 0), terms.reaches(divisor, 1), terms.reaches(number, 1), terms.any(is_a_multiple)];
        let [of_number, of_divisor] = [number, divisor].map(|it| terms.lowbit(it));
        let (is_a_power, is_one_too) = (terms.equal(number, of_number), terms.equal(divisor, of_divisor));
        let facts = [terms.implies(is_a_power, is_one_too), terms.at_most(of_divisor, of_number)];
        let follows = terms.all(facts);
        self.offer(1, given, follows);
    }
}
