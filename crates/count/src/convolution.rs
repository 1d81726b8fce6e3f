//! Tuples and bags among values of any sort that add, by how many choices have each sum.

use std::collections::BTreeMap;

use grundy_core::{Int, Meter, Result, arithmetic_steps};

use crate::ring::reduce;

/// How many choices have each sum.
pub(crate) type Sums<V> = BTreeMap<V, Int>;

pub(crate) struct Convolution<'a, V> {
    /// The sum of no values.
    pub zero: V,
    pub add: &'a mut dyn FnMut(V, V, &mut Meter) -> Result<V>,
    pub modulus: Option<&'a Int>,
    pub meter: &'a mut Meter,
}

impl<V: Copy + Ord> Convolution<'_, V> {
    /// The sums of the tuples, or else the bags, of `size` items.
    pub fn choices(&mut self, are_ordered: bool, size: usize, items: &Sums<V>) -> Result<Sums<V>> {
        if are_ordered { self.tuples(size, items) } else { self.bags(size, items) }
    }

    fn tuples(&mut self, size: usize, items: &Sums<V>) -> Result<Sums<V>> {
        let mut sums = Sums::from([(self.zero, Int::ONE)]);
        for bit in (0..usize::BITS - size.leading_zeros()).rev() {
            sums = self.product(&sums, &sums)?;
            if size >> bit & 1 == 1 {
                sums = self.product(&sums, items)?;
            }
        }
        Ok(sums)
    }

    fn product(&mut self, first: &Sums<V>, second: &Sums<V>) -> Result<Sums<V>> {
        let mut all = Sums::new();
        second.iter().try_for_each(|(&value, ways)| self.add_shifted(&mut all, first, value, ways))?;
        Ok(all)
    }

    /// Takes the values in turn. There are C(n + k - 1, k) bags of k among n items that have one value.
    fn bags(&mut self, size: usize, items: &Sums<V>) -> Result<Sums<V>> {
        self.meter.budget().reserve(size.saturating_mul(size_of::<Sums<V>>()))?;
        let mut by_size = vec![Sums::new(); size + 1];
        by_size[0].insert(self.zero, Int::ONE);
        for (done, (&value, count)) in items.iter().enumerate() {
            self.meter.budget().progress("values", done as u64, Some(items.len() as u64));
            for whole in (1..=size).rev() {
                let (smaller, rest) = by_size.split_at_mut(whole);
                let (mut multiple, mut ways) = (self.zero, Int::ONE);
                for taken in 1..=whole {
                    multiple = (self.add)(multiple, value, self.meter)?;
                    ways = ways * (count + (taken - 1)) / taken;
                    self.meter.add(5 + arithmetic_steps(&ways))?;
                    self.add_shifted(
                        &mut rest[0],
                        &smaller[whole - taken],
                        multiple,
                        &reduce(ways.clone(), self.modulus),
                    )?;
                }
            }
        }
        Ok(by_size.swap_remove(size))
    }

    /// Adds to `all` each of `sums` plus `value`, in so many `ways`.
    fn add_shifted(&mut self, all: &mut Sums<V>, sums: &Sums<V>, value: V, ways: &Int) -> Result<()> {
        for (&sum, count) in sums {
            self.meter.add(12 + arithmetic_steps(count))?;
            let total = all.entry((self.add)(sum, value, self.meter)?).or_default();
            *total = reduce(&*total + count * ways, self.modulus);
        }
        Ok(())
    }
}

/// How many choices have a sum that `is_wanted`.
pub(crate) fn count_of<V>(sums: Sums<V>, modulus: Option<&Int>, is_wanted: impl Fn(V) -> bool) -> Int {
    reduce(sums.into_iter().filter_map(|(sum, count)| is_wanted(sum).then_some(count)).sum(), modulus)
}
