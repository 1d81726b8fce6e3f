//! Making an input that fails a solution as small as it can be.

use std::hash::BuildHasher;

use dashu_int::ops::Abs;
use fastrand::Rng;
use grundy_core::{Budget, Int, Result, with_deep_stack};
use grundy_rules::format::Content;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::draft::{Draft, Fill, Leaves, Recipe, Room, Scale, patterns_of, weight};
use crate::interval::{bits, saturated};
use crate::{Case, Layout};

/// What mending one change may take, besides some steps for each number and letter.
const MENDING_STEPS: u64 = 300_000;

/// In a list that has more stretches of some length than this, only so many are tried.
const MOST_STRETCHES: usize = 8;

/// A case with more numbers and letters than this has only so many of them lowered one by one.
const MOST_LEAVES: usize = 48;

/// Steps of this size keep a number's remainder by every number up to 10.
const ROUND_STRIDE: u32 = 2520;

/// Replaces `cases` by smaller and smaller inputs for which `fails` holds, each of which keeps every promise that is
/// not left to a referee. It ends when no change helps, or with the first error of `fails` or of the budget.
///
/// `suspect` is the index of the case that most likely fails alone.
pub fn shrink(
    layout: &Layout<'_>,
    cases: &mut Vec<Case>,
    suspect: usize,
    fails: &mut dyn FnMut(&[Case]) -> Result<bool>,
    budget: &Budget,
) -> Result<()> {
    let mut shrinker = Shrinker { layout, cases, fails, budget, tried: FxHashSet::default(), rng: Rng::with_seed(0) };
    with_deep_stack(|| {
        let (least, _) = layout.case_counts(&shrinker.cases[0], budget)?;
        let alone = shrinker.cases.get(suspect).map(|case| vec![case.clone(); least]);
        alone.into_iter().try_for_each(|alone| shrinker.attempt(alone).map(drop))?;
        loop {
            let before = size(shrinker.cases);
            shrinker.drop_cases()?;
            (0..shrinker.cases.len().min(MOST_STRETCHES)).try_for_each(|index| shrinker.shrink_case(index))?;
            if size(shrinker.cases) == before {
                return Ok(());
            }
        }
    })
}

/// What has to fall: the number of cases, then that of numbers and letters, then their sum.
fn size(cases: &[Case]) -> (usize, usize, Int) {
    let sum = cases.iter().flatten().flat_map(|value| Leaves::of(value).all).map(Abs::abs).sum();
    (cases.len(), cases.iter().flatten().map(weight).sum(), sum)
}

struct Shrinker<'s> {
    layout: &'s Layout<'s>,
    cases: &'s mut Vec<Case>,
    fails: &'s mut dyn FnMut(&[Case]) -> Result<bool>,
    budget: &'s Budget,
    tried: FxHashSet<u64>,
    rng: Rng,
}

impl Shrinker<'_> {
    /// Takes an input if it is smaller and still fails.
    fn attempt(&mut self, cases: Vec<Case>) -> Result<bool> {
        self.budget.check()?;
        let is_better = self.tried.insert(FxBuildHasher.hash_one(&cases))
            && size(&cases) < size(self.cases)
            && self.layout.admits(&Vec::from_iter(&cases), self.budget)?
            && (self.fails)(&cases)?;
        if is_better {
            *self.cases = cases;
        }
        Ok(is_better)
    }

    /// Tries a change of one case. The others follow it in the names above `cases`.
    fn change(
        &mut self,
        index: usize,
        scale: Scale,
        change: impl FnOnce(&mut Draft<'_>) -> Result<()>,
    ) -> Result<bool> {
        let (layout, seed) = (self.layout, self.rng.u64(..));
        let steps = MENDING_STEPS + 200 * self.cases.iter().flatten().map(weight).sum::<usize>() as u64;
        let (budget, mut cases) = (self.budget.attempt().with_steps(steps), self.cases.clone());
        let changed = || {
            let mut room = Room::alone(scale);
            let mut draft = Draft::new(layout, &room, &cases[index], seed, &budget);
            change(&mut draft).and_then(|()| draft.settle())?;
            cases[index] = draft.finish()?;
            room.fixed = cases[index][..layout.format.shared_names()].to_vec();
            for case in cases.iter_mut().filter(|case| !case.starts_with(&room.fixed)) {
                case[..room.fixed.len()].clone_from_slice(&room.fixed);
                let mut draft = Draft::new(layout, &room, case, seed, &budget);
                *case = draft.settle().and_then(|()| draft.finish())?;
            }
            Ok::<_, grundy_core::Error>(cases)
        };
        changed().map_or_else(|_| self.budget.check().map(|()| false), |cases| self.attempt(cases))
    }

    /// The same at a scale that keeps what is drawn anew small.
    fn edit(&mut self, index: usize, change: impl FnOnce(&mut Draft<'_>) -> Result<()>) -> Result<bool> {
        self.change(index, Scale { sizes: 8, values: 8 }, change)
    }

    /// Tries a change of the leaves of one name.
    fn edit_leaves(&mut self, index: usize, name: usize, change: impl FnOnce(&mut [Int])) -> Result<bool> {
        let change = |_: &mut Draft<'_>, leaves: &mut Leaves| {
            change(&mut leaves.all);
            Ok(())
        };
        self.edit(index, |draft| draft.edit(name, change))
    }

    /// Offers `remove` stretches of a list, from its halves down to its items. `count` gives its current length.
    fn by_stretches(
        &mut self,
        count: impl Fn(&Self) -> usize,
        mut remove: impl FnMut(&mut Self, std::ops::Range<usize>) -> Result<bool>,
    ) -> Result<()> {
        let mut width = count(self).div_ceil(2);
        while width > 0 {
            let stretches = count(self).div_ceil(width);
            let stride = if count(self) <= MOST_LEAVES { 1 } else { stretches.div_ceil(MOST_STRETCHES) };
            let mut has_helped = false;
            for stretch in (0..stretches).rev().step_by(stride) {
                let places = stretch * width..count(self).min((stretch + 1) * width);
                has_helped |= !places.is_empty() && remove(self, places)?;
            }
            width = if has_helped && stride > 1 { width.min(count(self)) } else { width / 2 };
        }
        Ok(())
    }

    fn drop_cases(&mut self) -> Result<()> {
        self.by_stretches(
            |this| this.cases.len(),
            |this, places| {
                let mut cases = this.cases.clone();
                cases.drain(places);
                this.attempt(cases)
            },
        )
    }

    fn shrink_case(&mut self, index: usize) -> Result<()> {
        let names = 0..self.layout.items.len();
        names.clone().try_for_each(|name| self.shorten(index, name))?;
        self.numeric_names(index).into_iter().try_for_each(|name| self.merge(index, name))?;
        names.clone().try_for_each(|name| self.drop_vertices(index, name))?;
        self.lower_all(index)?;
        names.clone().try_for_each(|name| self.lower_each(index, name))?;
        self.lower_pairs(index)?;
        self.start_afresh(index)
    }

    fn shorten(&mut self, index: usize, name: usize) -> Result<()> {
        for depth in 0..self.layout.items[name].sizes.len() {
            let count = |this: &Self| {
                let value = &this.cases[index][name];
                let lines = if depth == 0 { std::slice::from_ref(value) } else { value.as_list().unwrap_or_default() };
                lines.iter().filter_map(grundy_rules::Value::length).max().unwrap_or(0)
            };
            self.by_stretches(count, |this, places| this.edit(index, |draft| draft.cut(name, depth, places)))?;
        }
        Ok(())
    }

    /// Replaces stretches of a list by their xor or their sum, which is often all that a game makes of them.
    fn merge(&mut self, index: usize, name: usize) -> Result<()> {
        if self.layout.items[name].sizes.len() != 1 {
            return Ok(());
        }
        let folds: [fn(Int, &Int) -> Int; 2] = [|all, number| all ^ number, |all, number| all + number];
        for fold in folds {
            let merge = |this: &mut Self, places: std::ops::Range<usize>| {
                this.edit(index, |draft| {
                    draft.edit(name, |_, leaves| {
                        leaves.all[places.start] = leaves.all[places.start..=places.end].iter().fold(Int::ZERO, fold);
                        Ok(())
                    })?;
                    draft.cut(name, 0, places.start + 1..places.end + 1)
                })
            };
            self.by_stretches(|this| weight(&this.cases[index][name]).saturating_sub(1), merge)?;
        }
        Ok(())
    }

    fn drop_vertices(&mut self, index: usize, name: usize) -> Result<()> {
        let Some(count) = self.cases[index][name].as_int().map(saturated) else { return Ok(()) };
        let room = Room::alone(Scale::FULL);
        if Draft::new(self.layout, &room, &[], 0, self.budget).bounded_by(name).is_empty() {
            return Ok(());
        }
        (count.saturating_sub(MOST_LEAVES)..=count)
            .rev()
            .try_for_each(|vertex| self.edit(index, |draft| draft.contract(name, vertex)).map(drop))
    }

    /// Changes all numbers that are no sizes alike, which keeps equal ones equal.
    fn map_numbers(&mut self, index: usize, map: impl Fn(&Int) -> Int) -> Result<bool> {
        let names = self.numeric_names(index);
        self.edit(index, |draft| {
            let map = |_: &mut Draft<'_>, leaves: &mut Leaves| {
                leaves.all.iter_mut().for_each(|leaf| *leaf = map(leaf));
                Ok(())
            };
            names.iter().try_for_each(|&name| draft.edit(name, map))
        })
    }

    fn numeric_names(&self, index: usize) -> Vec<usize> {
        let is_numeric = |&name: &usize| {
            !self.layout.is_size[name]
                && weight(&self.cases[index][name]) > 0
                && matches!(self.layout.items[name].content, Content::Numbers(..))
        };
        (0..self.layout.items.len()).filter(is_numeric).collect()
    }

    /// The different numbers that are no sizes, ascending.
    fn numbers(&self, index: usize) -> Vec<Int> {
        let names = self.numeric_names(index).into_iter();
        let mut all = Vec::from_iter(names.flat_map(|name| self.cases[index][name].numbers().cloned()));
        all.sort_unstable();
        all.dedup();
        all
    }

    fn lower_all(&mut self, index: usize) -> Result<()> {
        let all = self.numbers(index);
        self.map_numbers(index, |number| all.partition_point(|it| it <= number).into())?;
        let width = self.numbers(index).iter().map(bits).max().unwrap_or(0);
        for kept in (0..width.max(1).ilog2() + 1).map(|power| 1 << power) {
            self.map_numbers(index, |number| number % (Int::ONE << kept))?;
        }
        while self.map_numbers(index, |number| number / 2u8)? {}
        if self.cases[index].iter().map(weight).sum::<usize>() > MOST_LEAVES {
            return Ok(());
        }
        for bit in (0..width).rev().map(|place| Int::ONE << place) {
            self.map_numbers(index, |number| if *number > bit { number & !&bit } else { number.clone() })?;
            self.map_numbers(index, |number| if *number > bit { number - &bit } else { number.clone() })?;
        }
        for (rank, old) in self.numbers(index).into_iter().enumerate() {
            for new in [Int::from(rank), Int::from(rank + 1), &old / 2u8] {
                self.map_numbers(index, |number| if *number == old { &new } else { number }.clone())?;
            }
        }
        Ok(())
    }

    fn lower_each(&mut self, index: usize, name: usize) -> Result<()> {
        let count = |this: &Self| weight(&this.cases[index][name]);
        self.edit_leaves(index, name, |leaves| leaves.fill(Int::ZERO))?;
        self.by_stretches(count, |this, places| this.edit_leaves(index, name, |it| it[places].fill(Int::ZERO)))?;
        if matches!(self.layout.items[name].content, Content::Letters(_)) {
            return Ok(());
        }
        let leaves = Leaves::of(&self.cases[index][name]).all;
        let least = leaves.iter().map(Abs::abs).min().filter(|_| leaves.len() > MOST_LEAVES);
        let raised = (0..leaves.len()).filter(|&leaf| Some((&leaves[leaf]).abs()) != least);
        raised.take(MOST_LEAVES).try_for_each(|leaf| self.lower(index, name, leaf))
    }

    /// Lowers one number: to something small, or else by steps that keep its remainders, and then by any.
    fn lower(&mut self, index: usize, name: usize, leaf: usize) -> Result<()> {
        let set = |this: &mut Self, target: &dyn Fn(Int) -> Int| {
            let Some(old) = Leaves::of(&this.cases[index][name]).all.get(leaf).cloned() else { return Ok(false) };
            let new = target((&old).abs());
            if new < Int::ZERO || new >= (&old).abs() {
                return Ok(false);
            }
            this.edit_leaves(index, name, |leaves| leaves[leaf] = new * old.signum())
        };
        for small in 0..12 {
            if set(self, &|_| small.into())? {
                return Ok(());
            }
        }
        let width = Leaves::of(&self.cases[index][name]).all.get(leaf).map_or(0, bits);
        for stride in [ROUND_STRIDE, 1] {
            (0..width).rev().try_for_each(|power| set(self, &|old| old - (Int::from(stride) << power)).map(drop))?;
        }
        (3..20).rev().try_for_each(|step| set(self, &|old| old - step).map(drop))
    }

    /// Lowers two numbers by as much, which keeps their difference.
    fn lower_pairs(&mut self, index: usize) -> Result<()> {
        let names = self.numeric_names(index).into_iter();
        let leaves = names.flat_map(|name| (0..weight(&self.cases[index][name])).map(move |leaf| (name, leaf)));
        let leaves = Vec::from_iter(leaves.take(MOST_STRETCHES + 1));
        for second in (0..leaves.len()).filter(|_| leaves.len() <= MOST_STRETCHES) {
            for first in 0..second {
                let lower = |draft: &mut Draft<'_>| {
                    [leaves[first], leaves[second]].into_iter().try_for_each(|(name, leaf)| {
                        draft.edit(name, |_, leaves| {
                            leaves.all.get_mut(leaf).into_iter().for_each(|number| *number -= number.signum());
                            Ok(())
                        })
                    })
                };
                self.edit(index, lower)?;
            }
        }
        Ok(())
    }

    /// Tries small random cases, which may fail too although no chain of changes leads to them.
    fn start_afresh(&mut self, index: usize) -> Result<()> {
        for attempt in 0..60 {
            let scale = Scale { sizes: attempt / 20 + 1, values: attempt / 5 + 1 };
            let patterns = self.layout.items.iter().filter_map(|item| self.rng.choice(patterns_of(item))).collect();
            self.change(index, scale, |draft| draft.draw(&Recipe { fill: Fill::Any, patterns }))?;
        }
        Ok(())
    }
}
