//! Walking consecutive items, by long pieces where every item goes the same way.
//!
//! A piece is twice as long as the last one if that could be surveyed, and half as long if not. So each place where
//! something changes costs about as many surveys as the gap before it has bits.

use grundy_core::{Error, Int, Result};
use grundy_rules::Value;
use grundy_rules::ir::{Clause, Slot};

use super::enclosure::Piece;
use super::pattern::summation_weights;
use super::{Skipping, Use};
use crate::planner::Planner;
use crate::walk::{Walk, numbers};

/// This many surveys need not pay for themselves.
const FREE_SURVEYS: u32 = 4096;

/// After those, a survey has to cover this many items on average.
const ITEMS_PER_SURVEY: u32 = 4;

/// A walk gives up after this many, which take about a second.
const MAX_SURVEYS: u32 = 1 << 18;

/// What a survey is charged, in visits.
const VISITS_PER_SURVEY: u64 = 32;

/// The rest of a loop: its name, the clauses after it, and the names around it.
pub(super) struct Body<'b> {
    pub slot: Slot,
    pub later: &'b [Clause],
    pub frame: &'b mut [Value],
}

impl<'a> Planner<'a> {
    /// Says whether the item was a hit.
    pub(super) fn visit(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        body: &mut Body<'_>,
        item: &Int,
        weight: &Int,
    ) -> Result<bool> {
        body.frame[body.slot] = Value::Int(item.clone());
        self.walk(walk, body.later, body.frame, weight)
    }

    /// Gives each item from `first` to `last` the same weight. Returns the hits that it visited: all of them, or more
    /// than are wanted.
    pub(super) fn walk_run(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        body: &mut Body<'_>,
        (mut first, last): (Int, Int),
        weight: &Int,
    ) -> Result<Vec<Int>> {
        let (mut hits, mut length) = (Vec::new(), &last - &first + Int::ONE);
        if !walk.wants(|skipping| skipping.by_pieces) {
            for item in numbers(first, last) {
                hits.extend(self.visit(walk, body, &item, weight)?.then_some(item));
            }
            return Ok(hits);
        }
        while first <= last
            && let Some(skipping) = &mut walk.skipping
        {
            skipping.afford_survey()?;
            walk.meter.add(100)?;
            length = length.min(&last - &first + Int::ONE);
            let piece = Piece(first.clone()..=&first + &length - Int::ONE);
            let degree = match length.is_one() {
                true => Some(0),
                false => piece.survey(self, (walk.scope, skipping), body.slot, body.later, body.frame)?,
            };
            let Some(degree) = degree else {
                length /= 2;
                continue;
            };
            skipping.covered += &length;
            self.walk_piece(walk, body, (&piece, degree), weight, &mut hits)?;
            first += &length;
            length *= 2;
        }
        Ok(hits)
    }

    fn walk_piece(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        body: &mut Body<'_>,
        (Piece(items), degree): (&Piece, usize),
        weight: &Int,
        hits: &mut Vec<Int>,
    ) -> Result<()> {
        let mut weights = summation_weights(&(items.end() - items.start() + Int::ONE), degree).into_iter();
        let mut is_hit = false;
        for item in numbers(items.start().clone(), items.end().clone()) {
            let is_wanted = is_hit && walk.wants(|skipping| skipping.repeats > 0);
            let Some(own_weight) = weights.next().or(is_wanted.then_some(Int::ZERO)) else { break };
            is_hit = self.visit(walk, body, &item, &(own_weight * weight))?;
            hits.extend(is_hit.then_some(item));
        }
        if walk.wants(|skipping| skipping.usage == Use::Extreme) {
            self.visit(walk, body, items.end(), &Int::ZERO)?;
        }
        Ok(())
    }
}

impl Skipping<'_> {
    fn afford_survey(&mut self) -> Result<()> {
        self.surveys += 1;
        let is_paying = Int::from(self.surveys.saturating_sub(FREE_SURVEYS)) * ITEMS_PER_SURVEY <= self.covered;
        let left = self.visits_left.checked_sub(VISITS_PER_SURVEY).filter(|_| is_paying && self.surveys <= MAX_SURVEYS);
        self.visits_left = left.ok_or_else(|| Error::out_of_reach("what varies along a range changes too often"))?;
        Ok(())
    }
}
