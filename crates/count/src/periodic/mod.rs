//! Walking one period of a long range.
//!
//! Between finitely many breaks, everything that varies along a range may be periodic: remainders, and the values of
//! parts with a periodic law. Then each item of one period stands for its whole residue class; or where the class holds
//! a polynomial, its first few items do. This needs no automaton, so it reaches periods of millions.

mod analysis;
mod line;
mod pattern;
mod shape;

use dashu_int::ops::DivRem;
use grundy_core::{Error, Int, Result};
use grundy_logic::Need;
use grundy_rules::ir::{Clause, Expr, Slot};
use grundy_rules::{Part, Position, Value};

use crate::effort::Effort;
use crate::planner::Planner;
use crate::walk::{Walk, numbers};
use pattern::{Pattern, Stretch, summation_weights};

/// Ranges up to this length are walked in full.
const SHORT_RANGE: u32 = 48;

/// About what one visit costs, in steps.
const STEPS_PER_VISIT: u64 = 120;

/// The most items that one walk may visit.
const MAX_VISITS: u64 = 1 << 26;

/// The most that it may visit once it runs through a long loop in full, since another plan may then do far better.
const MAX_PLAIN_VISITS: u64 = 1 << 17;

/// What a walk makes of the item of its clauses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    /// The item, a number or a condition, has to be periodic.
    Periodic,
    /// The items are added, so they may be a polynomial within a residue class.
    Sum,
    /// The least or greatest item is wanted, so they may be linear within a class, whose last one is visited too.
    Extreme,
    /// The value of a position.
    Value,
    /// The outcome of a position.
    Outcome,
    /// The moves that change the value of a position by a given amount.
    Moves,
}

/// How a walk skips.
pub(crate) struct Skipping<'s> {
    item: &'s Expr,
    usage: Use,
    effort: Effort,
    /// How many more hits are wanted. For them, further members of a class are visited, in order and with no weight.
    repeats: usize,
    /// Whether the walk is inside a stretch, whose pattern has paid for the short loops.
    is_in_stretch: bool,
    visits_left: u64,
}

impl<'s> Skipping<'s> {
    pub fn new(item: &'s Expr, usage: Use, effort: Effort) -> Skipping<'s> {
        Skipping {
            item,
            usage,
            effort,
            repeats: 0,
            is_in_stretch: false,
            visits_left: effort.patience().map_or(MAX_VISITS, |steps| MAX_VISITS.min(steps / STEPS_PER_VISIT)),
        }
    }

    pub fn repeating(self, repeats: usize) -> Skipping<'s> {
        Skipping { repeats, ..self }
    }

    pub fn hear_of_hit(&mut self) {
        self.repeats = self.repeats.saturating_sub(1);
    }

    /// Pays for a loop that is not skipped along.
    pub fn afford_in_full(&mut self, items: &Int) -> Result<()> {
        if self.is_in_stretch {
            return Ok(());
        }
        if *items > SHORT_RANGE.into() {
            self.visits_left = self.visits_left.min(MAX_PLAIN_VISITS);
        }
        self.afford(items)
    }

    fn afford(&mut self, items: &Int) -> Result<()> {
        if !self.is_in_stretch {
            let left = u64::try_from(items).ok().and_then(|items| self.visits_left.checked_sub(items));
            self.visits_left = left.ok_or_else(|| Error::out_of_reach("the periods are too long to walk"))?;
        }
        Ok(())
    }
}

impl<'a> Planner<'a> {
    /// Walks a range by its pattern. `None` leaves it to be walked in full.
    pub fn skip_along(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        (slot, (low, high)): (Slot, &(Int, Int)),
        later: &[Clause],
        frame: &mut [Value],
        weight: &Int,
    ) -> Result<Option<bool>> {
        let Some(skipping) = &mut walk.skipping else { return Ok(None) };
        let length = (high - low + Int::ONE).max(Int::ZERO);
        // Each item is charged for the loops that it may hold.
        if length <= SHORT_RANGE.into() {
            return skipping.afford(&(length * SHORT_RANGE)).map(|()| None);
        }
        let Some(mut pattern) = Pattern::find(self, walk.scope, skipping, slot, later, frame)? else {
            let has_inner_loop = later.iter().any(|clause| matches!(clause, Clause::For(..)));
            let obstacle = || Error::out_of_reach("what varies along a range is not periodic");
            return if has_inner_loop && !skipping.is_in_stretch {
                skipping.afford_in_full(&(length * SHORT_RANGE)).map(|()| None)
            } else {
                Err(obstacle())
            };
        };
        let stretches = pattern.stretches(low, high);
        let samples = stretches.iter().map(|stretch| stretch.last_sample(pattern.degree) - &stretch.first + Int::ONE);
        skipping.afford(&(samples.sum::<Int>() * pattern.rounds.max(Int::ONE)))?;
        let was_in_stretch = std::mem::replace(&mut skipping.is_in_stretch, true);
        let mut has_hit = false;
        for stretch in &stretches {
            has_hit |= self.walk_stretch(walk, (slot, stretch, pattern.degree), later, frame, weight)?;
        }
        walk.skipping.iter_mut().for_each(|skipping| skipping.is_in_stretch = was_in_stretch);
        Ok(Some(has_hit))
    }

    fn walk_stretch(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        (slot, stretch, degree): (Slot, &Stretch, usize),
        later: &[Clause],
        frame: &mut [Value],
        weight: &Int,
    ) -> Result<bool> {
        let Stretch { first, last, period } = stretch;
        let mut visit = |walk: &mut Walk<'_, 'a>, item: &Int, own_weight: &Int| {
            frame[slot] = Value::Int(item.clone());
            self.walk(walk, later, frame, &(own_weight * weight))
        };
        // The first `longer` classes have one member more than the others.
        let (members, longer) = (last - first + Int::ONE).div_rem(period);
        let weights = [&members + Int::ONE, members].map(|members| summation_weights(&members, degree));
        let (sampled, mut has_hit, mut hits) = (stretch.last_sample(degree), false, Vec::new());
        for item in numbers(first.clone(), sampled.clone()) {
            let (member, class) = (&item - first).div_rem(period);
            let member = usize::try_from(member).expect("the samples are the first members");
            if visit(walk, &item, &weights[usize::from(class >= longer)][member])? {
                has_hit = true;
                hits.extend((member == degree).then_some(item));
            }
        }
        let wants =
            |walk: &Walk<'_, 'a>, is_wanted: fn(&Skipping<'_>) -> bool| walk.skipping.as_ref().is_some_and(is_wanted);
        let further = (1usize..)
            .take_while(|_| !hits.is_empty())
            .flat_map(|round| hits.iter().map(move |hit| hit + period * round));
        for item in further.take_while(|item| item <= last) {
            if !wants(walk, |skipping| skipping.repeats > 0) {
                break;
            }
            visit(walk, &item, &Int::ZERO)?;
        }
        if wants(walk, |skipping| skipping.usage == Use::Extreme) {
            for item in numbers(sampled.max(last - period) + Int::ONE, last.clone()) {
                visit(walk, &item, &Int::ZERO)?;
            }
        }
        Ok(has_hit)
    }

    /// The entry for a part in a period that the walk in progress rests on.
    pub fn periodic_entry(&self, part: &Part, need: &Need) -> Option<Int> {
        let law = self.periods.iter().find(|law| law.about == *need)?;
        law.body.periodic_entry(part.fields.first()?.as_int()?)
    }

    pub fn wins_by_periods(&self, position: &Position) -> Option<bool> {
        if self.periods.is_empty() {
            return None;
        }
        if let [(part, copies)] = &position.terms[..]
            && copies.is_one()
            && let Some(outcome) = self.periodic_entry(part, &Need::Outcome(vec![part.kind]))
        {
            return Some(!outcome.is_zero());
        }
        let mut odd = position.terms.iter().filter(|(_, copies)| copies % 2u8 != 0);
        let value =
            odd.try_fold(Int::ZERO, |all, (part, _)| Some(all ^ self.periodic_entry(part, &Need::Value(part.kind))?));
        value.filter(|_| !self.rules.is_misere()).map(|value| !value.is_zero())
    }
}
