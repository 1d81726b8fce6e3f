//! The winning moves of many heaps of one kind, from the first few heaps of each residue class.
//!
//! Under a periodic law, the number of moves that change a heap's value by a given amount is a polynomial in each class.

use dashu_int::ops::DivRem;
use grundy_core::{Int, Result};
use grundy_rules::{Impartial, Part, Value};
use rustc_hash::FxHashMap;

use super::pattern::{Pattern, Stretch};
use super::skipping::{Skipping, Use};
use crate::effort::Effort;
use crate::loops::Scope;
use crate::planner::Planner;
use crate::sums::parts_in_slots;

pub(crate) struct Classes {
    stretch: Stretch,
    degree: usize,
    /// For each class that has been met, the forward differences of the counts at its first member.
    differences: FxHashMap<Int, Vec<Int>>,
}

impl Classes {
    /// The classes of the heaps up to `largest`, if a law that is already proved gives them any.
    pub fn find(planner: &mut Planner<'_>, impartial: Impartial, largest: &Part) -> Result<Option<Classes>> {
        let [Value::Int(size)] = &largest.fields[..] else { return Ok(None) };
        let (heap, outer) = (parts_in_slots([(largest.kind, 1)].into_iter()).item, planner.periods.len());
        let skipping = Skipping::new(&heap, Use::Moves(impartial), Effort::ahead(0), planner.thresholds);
        let found = Pattern::find(planner, Scope::Rules, &skipping, 0, &[], &largest.fields);
        let laws = planner.periods.split_off(outer);
        let Some(mut pattern) = found.or_else(|stop| planner.given_up(stop).map(|_| None))? else { return Ok(None) };
        let stretch = pattern.stretches(&Int::ZERO, size).pop().filter(|it| it.last_sample(pattern.degree) < it.last);
        laws.iter().filter(|_| stretch.is_some()).for_each(|law| planner.rely_on(law));
        Ok(stretch.map(|stretch| Classes { stretch, degree: pattern.degree, differences: FxHashMap::default() }))
    }

    /// The count for a heap, unless it is too small to follow from others. `count` gives that of a small one.
    pub fn count(&mut self, heap: &Part, mut count: impl FnMut(&Part) -> Result<Int>) -> Result<Option<Int>> {
        let Stretch { first, period, .. } = &self.stretch;
        let (member, class) = (heap.fields[0].as_int().expect("a heap has a size") - first).div_rem(period);
        if member <= self.degree.into() {
            return Ok(None);
        }
        if !self.differences.contains_key(&class) {
            let sample = |member: usize| count(&Part::of_ints(heap.kind, [first + &class + period * member]));
            let mut counts = (0..=self.degree).map(sample).collect::<Result<Vec<Int>>>()?;
            for order in 0..self.degree {
                (order..self.degree).rev().for_each(|index| counts[index + 1] = &counts[index + 1] - &counts[index]);
            }
            self.differences.insert(class.clone(), counts);
        }
        // Newton's series.
        let (mut total, mut binomial) = (Int::ZERO, Int::ONE);
        for (order, difference) in self.differences[&class].iter().enumerate() {
            total += &binomial * difference;
            binomial = binomial * (&member - order) / (order + 1);
        }
        Ok(Some(total))
    }
}
