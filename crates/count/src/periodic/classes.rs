//! The winning moves of many heaps of one kind, from the first few heaps of each residue class.
//!
//! Under a periodic law, the number of moves that change a heap's value by a given amount is a polynomial in each class.

use std::sync::Arc;

use dashu_int::ops::DivRem;
use grundy_core::{Int, Result};
use grundy_rules::Part;
use rustc_hash::FxHashMap;

use super::pattern::Stretch;
use crate::LawForCounting;

pub(crate) struct Classes {
    pub(super) stretch: Stretch,
    pub(super) degree: usize,
    pub laws: Vec<Arc<LawForCounting>>,
    /// For each class and change that have been met, the forward differences of the counts at the first member.
    pub(super) differences: FxHashMap<(Int, Int), Vec<Int>>,
}

impl Classes {
    /// The count for a heap, if it follows from those of smaller ones, which `count` gives.
    pub fn count(
        &mut self,
        heap: &Part,
        change: &Int,
        mut count: impl FnMut(&Part) -> Result<Int>,
    ) -> Result<Option<Int>> {
        let Stretch { first, last, period } = &self.stretch;
        let size = heap.fields[0].as_int().expect("a heap has a size");
        let (member, class) = (size - first).div_rem(period);
        if member <= self.degree.into() || size > last {
            return Ok(None);
        }
        let key = (class, change.clone());
        if !self.differences.contains_key(&key) {
            let sample = |member: usize| count(&Part::of_ints(heap.kind, [first + &key.0 + period * member]));
            let mut counts = (0..=self.degree).map(sample).collect::<Result<Vec<Int>>>()?;
            for order in 0..self.degree {
                (order..self.degree).rev().for_each(|index| counts[index + 1] = &counts[index + 1] - &counts[index]);
            }
            self.differences.insert(key.clone(), counts);
        }
        // Newton's series.
        let (mut total, mut binomial) = (Int::ZERO, Int::ONE);
        for (order, difference) in self.differences[&key].iter().enumerate() {
            total += &binomial * difference;
            binomial = binomial * (&member - order) / (order + 1);
        }
        Ok(Some(total))
    }
}
