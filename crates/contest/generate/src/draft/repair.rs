//! A local search for a case that keeps its promises, from one that nearly does.

use std::ops::Range;

use grundy_core::{Error, Int, Result};
use grundy_rules::Value;
use rustc_hash::FxHashSet;

use super::gap::{Culprit, Hints};
use super::{Draft, Fill, Leaves, impossible, patterns_of, weight};
use crate::interval::{Interval, saturated};
use crate::layout::Condition;

/// The search gives up after so many changes in a row that bring it no nearer, and after so many in all.
const PATIENCE: usize = 60;
const MOST_CHANGES: usize = 3000;

/// How many neighbours of a lone number are tried when it has had to change.
const NEARBY: u32 = 64;

type Goal<'a> = (&'a Condition, bool);

/// How a case stands with some conditions.
struct Standing {
    gap: f64,
    hints: Hints,
    /// The indices of those that fail.
    failing: Vec<usize>,
}

impl<'a> Draft<'a> {
    /// Meets the promises that read only names below `fresh.end`. Those that end below `fresh` are known to hold.
    pub(super) fn repair(&mut self, fresh: Range<usize>) -> Result<()> {
        let all = self.layout.promises.iter().map(|promise| (promise, true)).chain(self.aim);
        let goals = Vec::from_iter(all.filter(|(it, _)| it.names.last().is_some_and(|&last| last < fresh.end)));
        if !goals.iter().any(|(it, _)| it.names.last() >= Some(&fresh.start)) {
            return Ok(());
        }
        let (start, mut now, mut idle) = (self.frame.clone(), self.standing(&goals)?, 0);
        for _ in 0..MOST_CHANGES {
            if now.gap == 0.0 {
                return self.return_towards(&start, &goals, fresh.end);
            }
            let (before, goal) = (self.frame.clone(), goals[now.failing[self.rng.usize(..now.failing.len())]]);
            let changed = self.change(goal.0, &now, idle).and_then(|()| self.fit(fresh.end));
            idle += 1;
            match changed.and_then(|()| self.standing(&goals)) {
                Ok(next) if next.gap <= now.gap => {
                    idle = if next.gap < now.gap { 0 } else { idle };
                    now = next;
                }
                _ => self.frame = self.meter.budget().check().map(|()| before)?,
            }
            if idle == PATIENCE {
                break;
            }
        }
        now.failing.first().map_or(Ok(()), |&goal| Err(self.broken(goals[goal].0)))
    }

    pub(super) fn broken(&self, promise: &Condition) -> Error {
        match self.layout.text_of(&promise.expr) {
            "" => impossible("a case is the closing line, or passes a `total`"),
            text => impossible(&format!("`{text}` does not hold")),
        }
    }

    fn standing(&mut self, goals: &[Goal<'_>]) -> Result<Standing> {
        let mut standing = Standing { gap: 0.0, hints: Hints::default(), failing: Vec::new() };
        for (index, (condition, wanted)) in goals.iter().enumerate() {
            let gap = self.gap(condition, *wanted, &mut standing.hints)?;
            standing.failing.extend((gap > 0.0).then_some(index));
            standing.gap += gap;
        }
        Ok(standing)
    }

    /// Brings lone numbers back as near as they can be to where they were, so that a bound such as `n * m <= 1e6` is
    /// reached and not only kept.
    fn return_towards(&mut self, start: &[Value], goals: &[Goal<'_>], end: usize) -> Result<()> {
        if self.frame[..end].iter().map(weight).sum::<usize>() > 200 {
            return Ok(());
        }
        for (name, start) in start.iter().enumerate().take(end) {
            let Some(mut far) = start.as_int().cloned() else { continue };
            let Some(mut near) = self.frame[name].as_int().cloned() else { continue };
            // A condition such as being prime holds close to any number, where halving would not find it.
            let towards = (&near - &far).signum();
            for number in
                (1..NEARBY).map(|step| &far + &towards * step).take_while(|it| (&near - it) * &towards > Int::ZERO)
            {
                if self.moves_to(name, &number, goals, end)? {
                    break;
                }
            }
            if self.frame[name].as_int() != Some(&near) {
                continue;
            }
            while let Some(middle) = Some(&near + (&far - &near) / 2u8).filter(|middle| *middle != near) {
                let holds = self.moves_to(name, &middle, goals, end)?;
                *(if holds { &mut near } else { &mut far }) = middle;
            }
        }
        Ok(())
    }

    /// Sets a lone number, unless that breaks a condition.
    fn moves_to(&mut self, name: usize, number: &Int, goals: &[Goal<'_>], end: usize) -> Result<bool> {
        let before = self.frame.clone();
        self.frame[name] = Value::Int(number.clone());
        let holds = self.fit(end).and_then(|()| self.standing(goals)).is_ok_and(|it| it.gap == 0.0);
        if holds && self.frame[name].as_int() == Some(number) {
            return Ok(true);
        }
        self.frame = before;
        self.meter.budget().check().map(|()| false)
    }

    /// One change that may help a condition, after `idle` that have not.
    fn change(&mut self, condition: &Condition, Standing { gap, hints, .. }: &Standing, idle: usize) -> Result<()> {
        let free = self.free_names();
        let names = Vec::from_iter(condition.names.iter().copied().filter(|name| free.contains(name)));
        let last = *names.last().ok_or_else(|| self.broken(condition))?;
        // Changing a size would give up the scale, so the last name goes first.
        let name = if self.rng.u8(..3) == 0 { names[self.rng.usize(..names.len())] } else { last };
        let culprit =
            hints.culprits.get(self.rng.usize(..hints.culprits.len().max(1))).filter(|it| free.contains(&it.name));
        let difference = hints.differences.get(self.rng.usize(..hints.differences.len().max(1)));
        let missing = hints.missing.get(self.rng.usize(..hints.missing.len().max(1)));
        // A long case has time for only a few changes, so those that the hints call for go first.
        match (self.rng.u8(..if idle < 3 && culprit.is_some() { 6 } else { 10 }), culprit, difference, missing) {
            (way, Some(culprit), ..) if hints.has_repeats && (way < 3 || idle == 0) => {
                self.replace_repeats(culprit.name, hints)
            }
            (0..6, Some(culprit), ..) => self.change_culprits(culprit.name, &hints.culprits),
            (0..6, _, _, Some(missing)) => self.edit(name, |draft, leaves| {
                let missing = Leaves::of(missing).all;
                let start = draft.rng.usize(..=leaves.all.len().saturating_sub(missing.len()));
                leaves.all[start..].iter_mut().zip(missing).for_each(|(leaf, new)| *leaf = new);
                Ok(())
            }),
            (0..3 | 6, _, Some(difference), _) => self.shift(name, difference),
            (3..5 | 7, ..) if weight(&self.frame[name]) > 1 => {
                self.convert(name, difference.map_or(*gap as usize, |it| saturated(it).max(saturated(&-it))))
            }
            (8, ..) => {
                let pattern = self.rng.choice(patterns_of(self.layout.items[name])).expect("every item has a pattern");
                self.redraw(name, pattern, Fill::Any)
            }
            _ => self.nudge(name),
        }
    }

    /// Treats all the culprits in a list alike, or about half of them.
    fn change_culprits(&mut self, name: usize, culprits: &[Culprit]) -> Result<()> {
        let (way, takes_all) = (self.rng.u8(..7), self.rng.u8(..3) > 0);
        self.edit(name, |draft, leaves| {
            for Culprit { index, difference, .. } in culprits.iter().filter(|culprit| culprit.name == name) {
                let places = leaves.of_item(*index);
                if places.is_empty() || !takes_all && draft.rng.bool() {
                    continue;
                }
                let leaf = draft.rng.usize(places.clone());
                match (way, difference) {
                    (0 | 1, _) if places.len() > 1 => leaves.all[places].sort_unstable(),
                    (2, Some(difference)) => leaves.all[leaf] -= difference,
                    (3, Some(difference)) => leaves.all[leaf] += difference,
                    (4, _) => {
                        let model = leaves.of_item(index.checked_sub(1).unwrap_or(1));
                        places.zip(model).for_each(|(leaf, model)| leaves.all[leaf] = leaves.all[model].clone());
                    }
                    _ => {
                        let (window, random) = draft.choices(name, leaves, leaf)?;
                        leaves.all[leaf] = if way == 5 { window.uniform(&mut draft.rng) } else { random };
                    }
                }
            }
            Ok(())
        })
    }

    /// Gives the culprits numbers that one column does not have yet, or random ones when those run out.
    fn replace_repeats(&mut self, name: usize, Hints { culprits, repeated_column, .. }: &Hints) -> Result<()> {
        let count = self.frame[name].length().unwrap_or(0);
        self.edit(name, |draft, leaves| {
            let column = repeated_column.unwrap_or_else(|| draft.rng.usize(..leaves.of_item(0).len().max(1)));
            let place = |index: usize| leaves.of_item(index).nth(column);
            let mut places =
                Vec::from_iter(culprits.iter().filter(|it| it.name == name).filter_map(|it| place(it.index)));
            places.sort_unstable();
            places.dedup();
            let used = FxHashSet::from_iter((0..count).filter_map(place).map(|leaf| leaves.all[leaf].clone()));
            let (window, _) = draft.choices(name, leaves, place(0).unwrap_or(0))?;
            let mut unused = (0..window.count()).map(|offset| &window.least + offset).filter(|it| !used.contains(it));
            for leaf in places {
                leaves.all[leaf] = unused.next().unwrap_or_else(|| window.uniform(&mut draft.rng));
            }
            Ok(())
        })
    }

    /// Changes the sum of a name's numbers by a difference, one way or the other.
    fn shift(&mut self, name: usize, difference: &Int) -> Result<()> {
        let range = self.form(self.layout.items[name])?.domain.range();
        let mut left = if self.rng.bool() { difference.clone() } else { -difference };
        let is_even = self.rng.bool();
        self.edit(name, |draft, leaves| {
            let count = leaves.all.len();
            if count == 1 {
                // The difference may be that of a multiple of the number.
                let fraction = Interval::new(left.clone().min(Int::ZERO), left.clone().max(Int::ZERO));
                leaves.all[0] += if is_even { left } else { fraction.of_any_magnitude(&mut draft.rng) };
                return Ok(());
            }
            let start = draft.rng.usize(..count);
            for turn in 0..2 * count {
                let leaf = &mut leaves.all[(start + turn) % count];
                let share = if is_even && turn < count { &left / (count - turn) } else { left.clone() };
                let new = if range.contains(leaf) { range.nearest(&*leaf + share) } else { &*leaf + share };
                left -= &new - &*leaf;
                *leaf = new;
            }
            Ok(())
        })
    }

    /// Turns up to `most` equal leaves into one other value, or two by turns, which mends a count of them.
    fn convert(&mut self, name: usize, most: usize) -> Result<()> {
        self.edit(name, |draft, leaves| {
            // The least and the greatest leaf may be rare letters that there should be none of.
            let model = draft.some_leaf(leaves);
            let (old, (_, new)) = (leaves.all[model].clone(), draft.choices(name, leaves, model)?);
            let other = if draft.rng.bool() { new.clone() } else { draft.choices(name, leaves, model)?.1 };
            let mut places = Vec::from_iter((0..leaves.all.len()).filter(|&leaf| leaves.all[leaf] == old));
            draft.rng.shuffle(&mut places);
            let fewer = saturated(&Interval::new(1, most.max(1)).of_any_magnitude(&mut draft.rng));
            places.truncate([most, most / 2, fewer][draft.rng.usize(..3)].max(1));
            places.into_iter().zip([new, other].iter().cycle()).for_each(|(leaf, new)| leaves.all[leaf] = new.clone());
            Ok(())
        })
    }
}
