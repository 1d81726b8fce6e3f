//! A misère quotient as a statement about a heap game.

use grundy_core::{Error, Int, Result};

use super::monoid::{Class, Monoid};

/// The statement that the mover loses a sum of heaps exactly when the product of their classes is a losing class.
///
/// With a period it speaks of all heaps. Without one it is a partial quotient, and speaks of the heaps that it lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quotient {
    monoid: Monoid,
    is_losing: Vec<bool>,
    heaps: Vec<Class>,
    preperiod: Option<usize>,
}

impl Quotient {
    /// The statement with these classes of heaps 0, 1, 2, ..., of which those from `preperiod` on repeat for ever.
    pub fn new(monoid: Monoid, losing: &[Class], heaps: Vec<Class>, preperiod: Option<usize>) -> Result<Quotient> {
        let order = monoid.order();
        if losing.iter().chain(&heaps).any(|&class| usize::from(class) >= order) {
            return Err(Error::input(format!("every class must be below the order, {order}")));
        }
        if heaps.len() <= preperiod.unwrap_or(0) {
            return Err(Error::input("a quotient needs the class of at least one heap, after its preperiod if any"));
        }
        let mut is_losing = vec![false; order];
        losing.iter().for_each(|&class| is_losing[usize::from(class)] = true);
        Ok(Quotient { monoid, is_losing, heaps, preperiod })
    }

    /// The statement that the heaps from `preperiod` on repeat with this length.
    ///
    /// # Panics
    ///
    /// If the length is 0, or the first period is not listed.
    #[must_use]
    pub fn repeating(mut self, preperiod: usize, length: usize) -> Quotient {
        assert!(length > 0 && preperiod + length <= self.heaps.len(), "the first period is listed");
        self.heaps.truncate(preperiod + length);
        Quotient { preperiod: Some(preperiod), ..self }
    }

    /// The classes and their products.
    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// Whether the mover loses the sums of this class.
    #[inline]
    pub fn is_losing(&self, class: Class) -> bool {
        self.is_losing[usize::from(class)]
    }

    /// The losing classes, ascending.
    pub fn losing(&self) -> impl Iterator<Item = Class> {
        self.monoid.classes().filter(|&class| self.is_losing(class))
    }

    /// The classes of heaps 0, 1, 2, ..., to the end of the first period if there is one.
    pub fn heaps(&self) -> &[Class] {
        &self.heaps
    }

    /// The preperiod and the length of the period, unless it is partial.
    pub fn period(&self) -> Option<(usize, usize)> {
        self.preperiod.map(|preperiod| (preperiod, self.heaps.len() - preperiod))
    }

    /// Classes that generate the monoid, none of them a product of the others. They are those of the least heaps, in
    /// order, wherever the heaps generate it.
    pub fn generators(&self) -> Vec<Class> {
        let (mut generators, mut is_reached) = (Vec::new(), self.monoid.products_of(&[]));
        for class in self.heaps.iter().copied().chain(self.monoid.classes()) {
            if !is_reached[usize::from(class)] {
                generators.push(class);
                self.monoid.close(&mut is_reached, class);
            }
        }
        for index in (0..generators.len()).rev() {
            let class = generators.remove(index);
            if !self.monoid.products_of(&generators)[usize::from(class)] {
                generators.insert(index, class);
            }
        }
        generators
    }

    /// The class of a heap, if it speaks of that one.
    #[inline]
    pub fn of_small_heap(&self, heap: usize) -> Option<Class> {
        let repeated = || self.period().map(|(from, length)| self.heaps[from + (heap - from) % length]);
        self.heaps.get(heap).copied().or_else(repeated)
    }

    /// The same for a heap of any size.
    pub fn of_heap(&self, heap: &Int) -> Option<Class> {
        if let Ok(heap) = usize::try_from(heap) {
            return self.of_small_heap(heap);
        }
        let (from, length) = self.period().filter(|_| *heap > Int::ZERO)?;
        Some(self.heaps[from + usize::try_from((heap - from) % Int::from(length)).ok()?])
    }
}
