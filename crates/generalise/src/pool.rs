//! Exact answers, and the loop that fits a formula to a few of them until it is right on all.

use fastrand::Rng;
use grundy_core::{Budget, Result};
use grundy_rules::{Type, Value};
use rustc_hash::FxHashSet;

use crate::draw::{Size, size_of_values};
use crate::fit::{Effort, fit};
use crate::hints::Hints;
use crate::vocabulary::Samples;

/// The fit works in 32 bits.
const LARGEST: i64 = 1 << 24;

/// Values of some names, each with its exact answer.
#[derive(Default)]
pub(crate) struct Pool {
    pub rows: Vec<(Vec<Value>, i64)>,
    seen: FxHashSet<Vec<Value>>,
    /// Those that have refuted a guess, by their indices.
    telling: Vec<usize>,
    /// If set, larger rows are kept back from the fit, to test it.
    pub horizon: Option<Size>,
}

/// What a formula is fitted to.
pub(crate) struct Aim<'a> {
    pub names: &'a [(String, Type)],
    pub hints: &'a Hints,
    /// For a condition, the answer at which it holds.
    pub holds_at: Option<i64>,
}

fn weight(values: &[Value]) -> i64 {
    let Size { length, top } = size_of_values(values);
    (length as i64 + 1).saturating_mul(top.saturating_add(2))
}

impl Pool {
    pub fn add(&mut self, values: Vec<Value>, answer: i64) {
        if self.seen.insert(values.clone()) {
            self.rows.push((values, answer));
        }
    }

    /// Drops the rows from an index on.
    pub fn forget_from(&mut self, first: usize) {
        self.rows.drain(first..).for_each(|row| _ = self.seen.remove(&row.0));
    }

    /// The greatest length and the largest number.
    pub fn reach(&self) -> Size {
        let sizes = || self.rows.iter().map(|row| size_of_values(&row.0));
        Size {
            length: sizes().map(|it| it.length).max().unwrap_or(0),
            top: sizes().map(|it| it.top).max().unwrap_or(0),
        }
    }

    /// The rows that a formula gets wrong.
    pub fn wrong(&self, mut answer: impl FnMut(&[Value]) -> Result<Option<i64>>) -> Result<Vec<usize>> {
        let mut wrong = Vec::new();
        for (index, (values, exact)) in self.rows.iter().enumerate() {
            wrong.extend((answer(values)? != Some(*exact)).then_some(index));
        }
        Ok(wrong)
    }

    /// Makes the next fit heed some rows that were got wrong: the smallest, and others. Says whether any are new to it.
    pub fn heed(&mut self, mut wrong: Vec<usize>, rng: &mut Rng) -> bool {
        const HEEDED: usize = 20;
        wrong.retain(|row| !self.telling.contains(row) && self.is_small(*row));
        wrong.sort_by_key(|&row| weight(&self.rows[row].0));
        let smallest = HEEDED.min(wrong.len());
        rng.shuffle(&mut wrong[smallest..]);
        self.telling.extend(wrong.iter().take(2 * HEEDED));
        !wrong.is_empty()
    }

    fn is_small(&self, row: usize) -> bool {
        let size = size_of_values(&self.rows[row].0);
        size.top < LARGEST && self.rows[row].1.abs() < LARGEST && self.horizon.is_none_or(|it| size.is_within(it))
    }

    /// The smallest rows, and then others that have each answer about as often.
    fn chosen(&self, count: usize, is_a_sequence: bool) -> Vec<usize> {
        let mut all = Vec::from_iter((0..self.rows.len()).filter(|&row| self.is_small(row)));
        all.sort_by_cached_key(|&row| weight(&self.rows[row].0));
        let mut others = all.split_off(all.len().min(if is_a_sequence { count } else { count / 6 }));
        // The choice follows from the rows alone, so a row that is added changes little of it.
        others.sort_by_key(|&row| crate::fit::bits::hash([row as u64, 1].into_iter()));
        let mut taken = rustc_hash::FxHashMap::default();
        others.sort_by_cached_key(|&row| {
            *taken.entry(self.rows[row].1.clamp(-1, 1)).and_modify(|it| *it += 1).or_insert(0)
        });
        let room = count.saturating_sub(all.len());
        all.extend(others.into_iter().take(room).chain(self.telling.iter().copied()));
        all.sort_by_key(|&row| crate::fit::bits::hash([row as u64, 2].into_iter()));
        all.dedup();
        all
    }

    /// A formula that fits some of the rows, and its cost.
    pub fn guess(&self, aim: &Aim<'_>, effort: Effort, budget: &Budget) -> Result<Option<(String, u32)>> {
        let chosen = self.chosen(effort.samples, matches!(aim.names, [(_, Type::INT)]));
        let target = |&row: &usize| aim.holds_at.map_or(self.rows[row].1 as i32, |at| (self.rows[row].1 == at).into());
        let samples = Samples {
            names: aim.names,
            rows: chosen.iter().map(|&row| &self.rows[row].0[..]).collect(),
            hints: aim.hints,
        };
        let found = fit(
            &samples,
            &[],
            &Vec::from_iter(chosen.iter().map(target)),
            aim.holds_at.is_some(),
            effort,
            &mut budget.meter(),
        )?;
        Ok(found.map(|(text, cost)| (text.to_string(), cost)))
    }
}
