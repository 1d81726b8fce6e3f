//! Lemmas on products, and through those on quotients and remainders by a variable.

use super::Lemmas;
use crate::Term;
use crate::terms::Node;

/// Products whose other factors differ by no more than this are related exactly.
const NEAR: i128 = 2;

/// A product with its factors in one order, and the values of the three.
#[derive(Clone, Copy)]
struct Product {
    terms: [Term; 3],
    values: [i128; 3],
}

impl Lemmas<'_> {
    fn all_products(&self) -> Vec<Product> {
        let all = self.atoms(|node| if let Node::Product(a, b) = *node { Some([a, b]) } else { None });
        let both_ways = all.into_iter().flat_map(|(atom, [a, b])| [[a, b, atom.term], [b, a, atom.term]]);
        let valued = |terms: [Term; 3]| {
            Some(Product { terms, values: [self.value(terms[0])?, self.value(terms[1])?, self.value(terms[2])?] })
        };
        both_ways.filter_map(valued).collect()
    }

    pub(super) fn products(&mut self) {
        let (all, zero) = (self.all_products(), self.terms.int(0));
        let is_right = |it: &Product| it.values[0].checked_mul(it.values[1]) == Some(it.values[2]);
        for own in all.iter().filter(|own| !is_right(own)) {
            let [a, b, product] = own.terms;
            // A product may be multiplied out.
            let expansion = self.terms.multiplied_out(a, b);
            let follows = self.terms.equal(product, expansion);
            self.offer(0, [], follows);
            let of_zero = Product { terms: [zero, b, zero], values: [0, own.values[1], 0] };
            self.steps += all.len() as u64;
            for other in all.iter().chain([&of_zero]).filter(|other| other.terms[2] != product) {
                if other.values[1] == own.values[1] {
                    self.with_a_common_factor(own, other);
                } else {
                    self.in_order(own, other);
                    self.in_order(other, own);
                }
            }
        }
    }

    /// `a * m - b * m` is `(a - b) * m`. So it is known where `a - b` is, and bounded where `a - b` is large.
    fn with_a_common_factor(&mut self, own: &Product, other: &Product) {
        let ([a, factor, first], [b, same, second]) = (own.terms, other.terms);
        let (gap, excess) = (self.terms.subtract(a, b), self.terms.subtract(first, second));
        let (is_common, value) = (self.terms.equal(factor, same), own.values[0].saturating_sub(other.values[0]));
        let near = value.clamp(-NEAR - 1, NEAR + 1);
        let excess = self.terms.add_times(excess, -near, factor);
        if near.abs() <= NEAR {
            let (given, follows) = (self.terms.is(gap, near), self.terms.is(excess, 0));
            return self.offer(0, [is_common, given], follows);
        }
        let sign = if own.values[1] < 0 { -1 } else { 1 };
        let [gap, factor, excess] = [(near.signum(), gap), (sign, factor), (near.signum() * sign, excess)]
            .map(|it| self.terms.scaled(it.0, it.1));
        let given = [is_common, self.terms.reaches(gap, NEAR + 1), self.terms.reaches(factor, 0)];
        let follows = self.terms.reaches(excess, 0);
        self.offer(0, given, follows);
    }

    /// Of natural numbers, no greater factors have no greater a product.
    fn in_order(&mut self, small: &Product, large: &Product) {
        let is_below = |side: usize| (0..=large.values[side]).contains(&small.values[side]);
        if is_below(0) && is_below(1) && small.values[2] > large.values[2] {
            let [a, b] = [0, 1].map(|side| self.terms.reaches(small.terms[side], 0));
            let [c, d, follows] = [0, 1, 2].map(|side| self.terms.at_most(small.terms[side], large.terms[side]));
            self.offer(0, [a, b, c, d], follows);
        }
    }

    /// The remainder of a product is that of the product of the remainders, for each small modulus in the formula.
    pub(super) fn residues_of_products(&mut self) {
        let divisors = self.atoms(|node| if let Node::Remainder(_, divisor) = *node { Some(divisor) } else { None });
        let mut moduli =
            Vec::from_iter(divisors.iter().filter_map(|it| self.terms.as_int(it.1)).filter(|it| (2..=4).contains(it)));
        moduli.sort_unstable();
        moduli.dedup();
        for (own, modulus) in self.all_products().into_iter().flat_map(|own| moduli.iter().map(move |&it| (own, it))) {
            let [a, b, product] = own.values.map(|value| value.rem_euclid(modulus));
            if a * b % modulus != product {
                let remainders = own.terms.map(|term| self.terms.modulo(term, modulus));
                let given = [self.terms.is(remainders[0], a), self.terms.is(remainders[1], b)];
                let follows = self.terms.is(remainders[2], a * b % modulus);
                self.offer(0, given, follows);
            }
        }
    }
}
