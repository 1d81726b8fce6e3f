//! Walking one period of a long range.
//!
//! Between finitely many breaks, everything that varies along a range may be periodic: remainders, and the values of
//! parts with a periodic law. Then each item of one period stands for its whole residue class; or where the class holds
//! a polynomial, its first few items do. This needs no automaton, so it reaches periods of millions.
//!
//! Longer periods, and ranges with none, can be walked by [pieces] along which nothing changes.

mod analysis;
mod classes;
mod enclosure;
mod line;
mod pattern;
mod pieces;
mod shape;
mod skipping;
mod survey;

use std::sync::Arc;

pub(crate) use classes::Classes;
use dashu_int::ops::DivRem;
use grundy_core::{Error, Int, Result};
use grundy_logic::Need;
use grundy_rules::ir::{Clause, Slot};
use grundy_rules::{Impartial, Interpreter, Part, Position, Value};
use pattern::{Pattern, Stretch, summation_weights};
use pieces::Body;
use skipping::SHORT_RANGE;
pub(crate) use skipping::{Skipping, Use};

use crate::effort::Effort;
use crate::loops::Scope;
use crate::planner::Planner;
use crate::sums::parts_in_slots;
use crate::walk::Walk;
use crate::{LawBody, LawForCounting};

impl Walk<'_, '_> {
    fn wants(&self, is_wanted: fn(&Skipping<'_>) -> bool) -> bool {
        self.skipping.as_ref().is_some_and(is_wanted)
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
        let has_inner_loop = later.iter().any(|clause| matches!(clause, Clause::For(..)));
        let pattern = match skipping.by_pieces && has_inner_loop {
            true => None,
            false => Pattern::find(self, walk.scope, skipping, slot, later, frame)?,
        };
        let mut body = Body { slot, later, frame };
        let Some(mut pattern) = pattern else {
            return if has_inner_loop && !skipping.is_in_stretch {
                skipping.afford_in_full(&(length * SHORT_RANGE)).map(|()| None)
            } else if skipping.by_pieces {
                Ok(Some(!self.walk_run(walk, &mut body, (low.clone(), high.clone()), weight)?.is_empty()))
            } else {
                Err(Error::out_of_reach("what varies along a range is not periodic"))
            };
        };
        let stretches = pattern.stretches(low, high);
        if !skipping.by_pieces {
            let samples =
                stretches.iter().map(|stretch| stretch.last_sample(pattern.degree) - &stretch.first + Int::ONE);
            skipping.afford(&(samples.sum::<Int>() * pattern.rounds.max(Int::ONE)))?;
        }
        let was_in_stretch = std::mem::replace(&mut skipping.is_in_stretch, true);
        let mut has_hit = false;
        for stretch in &stretches {
            has_hit |= self.walk_stretch(walk, &mut body, (stretch, pattern.degree), weight)?;
        }
        walk.skipping.iter_mut().for_each(|skipping| skipping.is_in_stretch = was_in_stretch);
        Ok(Some(has_hit))
    }

    fn walk_stretch(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        body: &mut Body<'_>,
        (stretch, degree): (&Stretch, usize),
        weight: &Int,
    ) -> Result<bool> {
        let Stretch { first, last, period } = stretch;
        // The first `longer` classes have one member more than the others.
        let (members, longer) = (last - first + Int::ONE).div_rem(period);
        let weights = [&members + Int::ONE, members].map(|members| summation_weights(&members, degree));
        let (mut has_hit, mut hits) = (false, Vec::new());
        for member in 0..=degree {
            let start = first + period * member;
            let ends = [start.clone(), &start + &longer, start + period];
            hits.clear();
            for (ends, weights) in ends.windows(2).zip(&weights) {
                let run = (ends[0].clone(), (&ends[1] - Int::ONE).min(last.clone()));
                hits.extend(self.walk_run(walk, body, run, &(&weights[member] * weight))?);
            }
            has_hit |= !hits.is_empty();
        }
        let further = (1usize..)
            .take_while(|_| !hits.is_empty())
            .flat_map(|round| hits.iter().map(move |hit| hit + period * round));
        for item in further.take_while(|item| item <= last) {
            if !walk.wants(|skipping| skipping.repeats > 0) {
                break;
            }
            self.visit(walk, body, &item, &Int::ZERO)?;
        }
        if walk.wants(|skipping| skipping.usage == Use::Extreme) {
            let tail = (stretch.last_sample(degree).max(last - period) + Int::ONE, last.clone());
            self.walk_run(walk, body, tail, &Int::ZERO)?;
        }
        Ok(has_hit)
    }

    /// Whether the heaps of a part's kind have classes. Those are sought when, with `more` to come, many have been met,
    /// and again each time that twice as many have, since a plan may have found a law by then.
    pub fn has_classes(&mut self, impartial: Impartial, part: &Part, more: usize) -> Result<bool> {
        let ([Value::Int(size)], outer) = (&part.fields[..], self.periods.len()) else { return Ok(false) };
        let (met, classes) = self.memory.classes.entry(part.kind).or_default();
        *met += 1;
        if classes.is_some() || !met.is_power_of_two() || *met + (more as u64) < self.thresholds.often {
            return Ok(classes.is_some());
        }
        let heap = parts_in_slots([(part.kind, 1)].into_iter()).item;
        let skipping = Skipping::new(&heap, Use::Moves(impartial), Effort::ahead(0), self.thresholds);
        let found = Pattern::find(self, Scope::Rules, &skipping, 0, &[], &part.fields);
        let laws = self.periods.split_off(outer);
        let Some(mut pattern) = found.or_else(|stop| self.given_up(stop).map(|_| None))? else { return Ok(false) };
        let stretch = pattern.stretches(&Int::ZERO, &((size + Int::ONE) << 128)).pop().expect("the range is not empty");
        let classes = Classes { stretch, degree: pattern.degree, laws, differences: Default::default() };
        self.memory.classes.insert(part.kind, (0, Some(classes)));
        Ok(true)
    }

    fn rest_walk_on(&mut self, law: &Arc<LawForCounting>) {
        if !self.periods.iter().any(|other| other.about == law.about) {
            self.periods.push(law.clone());
        }
    }

    /// The entry for a part in a law that the walk in progress rests on. An outcome is 0 where the mover loses.
    pub fn periodic_entry(&self, part: &Part, need: &Need) -> Option<Int> {
        let law = self.periods.iter().find(|law| law.about == *need)?;
        let LawBody::Expression(formula) = &law.body else {
            return law.body.periodic_entry(part.fields.first()?.as_int()?);
        };
        match Interpreter::new(self.rules, self.budget).closed_form(formula, &part.ints()?).ok()? {
            Value::Bool(loses) => Some(u8::from(!loses).into()),
            value => value.as_int().cloned(),
        }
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
        let entry = |part: &Part| self.periodic_entry(part, &Need::Value(part.kind)).ok_or(Error::out_of_reach(""));
        self.rules.impartial()?.total(position, entry).ok().map(|value| !value.is_zero())
    }
}
