//! Finite commutative monoids.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Result};

/// An element of a [`Monoid`]. The identity is 0.
pub type Class = u16;

/// A finite commutative monoid, with its table of products.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monoid {
    order: usize,
    table: Vec<Class>,
}

impl Monoid {
    /// The most elements that a monoid may have. Its table then takes 128 MiB.
    pub const MAX_ORDER: usize = 8192;

    /// The monoid in which each of `generators` lists the products of one element with 0, 1, 2, ...
    ///
    /// Maps that commute, and that lead from 0 to every element, are always the products of a commutative monoid. So
    /// only those two things are checked, and it is bad input if either fails.
    pub fn generated_by(order: usize, generators: &[Vec<Class>], budget: &Budget) -> Result<Monoid> {
        if !(1..=Monoid::MAX_ORDER).contains(&order) {
            return Err(Error::input(format!("a quotient has from 1 to {} classes", Monoid::MAX_ORDER)));
        }
        if generators.iter().any(|row| row.len() != order || row.iter().any(|&class| usize::from(class) >= order)) {
            return Err(Error::input(format!("each generator needs {order} products, all below {order}")));
        }
        let mut meter = budget.meter();
        for (index, first) in generators.iter().enumerate() {
            for second in &generators[..index] {
                meter.add(1 + order as u64 / 4)?;
                if (0..order).any(|x| first[usize::from(second[x])] != second[usize::from(first[x])]) {
                    return Err(Error::input("the generators do not commute"));
                }
            }
        }
        budget.reserve(order * order * size_of::<Class>())?;
        let (mut table, mut reached, mut is_reached) = (vec![0; order * order], vec![0], vec![false; order]);
        (0..order).for_each(|y| table[y] = y as Class);
        is_reached[0] = true;
        for index in 0..order {
            let &x = reached.get(index).ok_or_else(|| Error::input("the generators do not give every class"))?;
            meter.add((order / 8 + generators.len()) as u64)?;
            for row in generators {
                let next = usize::from(row[x]);
                if !std::mem::replace(&mut is_reached[next], true) {
                    (0..order).for_each(|y| table[next * order + y] = row[usize::from(table[x * order + y])]);
                    reached.push(next);
                }
            }
        }
        Ok(Monoid { order, table })
    }

    /// How many elements there are.
    pub fn order(&self) -> usize {
        self.order
    }

    /// All the elements.
    pub fn classes(&self) -> impl Iterator<Item = Class> + Clone + use<> {
        0..self.order as Class
    }

    /// The products of `x` with each element.
    pub fn row(&self, x: Class) -> &[Class] {
        &self.table[usize::from(x) * self.order..][..self.order]
    }

    /// The product.
    #[inline]
    pub fn times(&self, x: Class, y: Class) -> Class {
        self.table[usize::from(x) * self.order + usize::from(y)]
    }

    /// For each element, whether it is a product of some copies of these.
    pub(super) fn products_of(&self, factors: &[Class]) -> Vec<bool> {
        let mut is_product = Vec::from_iter(self.classes().map(|class| class == 0));
        factors.iter().for_each(|&factor| self.close(&mut is_product, factor));
        is_product
    }

    /// Adds to a set its products with all powers of `factor`.
    pub(super) fn close(&self, is_member: &mut [bool], factor: Class) {
        let row = self.row(factor);
        for mut member in 0..self.order {
            while is_member[member] && !is_member[usize::from(row[member])] {
                member = row[member].into();
                is_member[member] = true;
            }
        }
    }

    /// The product of any natural number of copies.
    pub fn power(&self, x: Class, copies: &Int) -> Class {
        (0..copies.bit_len()).rev().fold(0, |half, bit| {
            let square = self.times(half, half);
            if copies.bit(bit) { self.times(square, x) } else { square }
        })
    }
}
