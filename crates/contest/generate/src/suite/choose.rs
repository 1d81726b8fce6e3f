//! Choosing one case: its scale by what answers have cost, and its verdict by what the tests lack.

use std::rc::Rc;

use grundy_core::{Budget, Error, Result};

use super::hunt::{Fate, Hunt};
use super::ladder::Ray;
use super::plan::{Order, Plan};
use super::{Found, Suite};
use crate::Referee;
use crate::draft::{Fill, Room, Scale, patterns_of};
use crate::patterns::Pattern;

/// How often a case is drawn to take a branch of the output that no test has.
const MOST_AIMS: u8 = 3;

impl Suite<'_> {
    pub(super) fn hunt<'h>(
        &'h mut self,
        room: &'h Room,
        cap: u64,
        referee: &'h mut dyn Referee,
        budget: &'h Budget,
    ) -> Hunt<'h> {
        let (layout, known, fill) = (self.layout, &mut self.known, Fill::Any);
        Hunt { layout, known, referee, budget, room, fill, cap, cases: Vec::new(), costs: Vec::new(), tries: 0 }
    }

    /// One case, which counts as being in a test.
    pub(super) fn case(
        &mut self,
        order: &Order,
        referee: &mut dyn Referee,
        budget: &Budget,
    ) -> Result<Option<Rc<Found>>> {
        let due = self.known.verdicts.due();
        let (rung, mut cases) = self.highest_cases(order, referee, budget)?;
        let (at_scale, is_forced) = (cases.len(), order.plan.first.is_some() && !cases.is_empty());
        // A verdict that falls behind is sought among smaller cases.
        if !is_forced && cases.iter().all(|found| self.known.verdicts.lead(found.verdict) + self.known.uses(found) > 1)
        {
            for lower in [Some(rung * 2 / 3), Some(rung / 3), None] {
                if cases.iter().any(|found| self.known.is_hit(found, due)) {
                    break;
                }
                let Some(lower) = lower else {
                    cases.extend(self.known.examples.get(&due).filter(|example| example.fits(&order.room)).cloned());
                    break;
                };
                let lower = self.ladders[order.plan.ray as usize].promising(lower, order.steps / 16);
                cases.extend(self.hunt_at(order, lower, order.steps, referee, budget)?);
            }
        }
        let known = &mut self.known;
        let staleness = |index: usize| known.staleness(&cases[index]) + if index < at_scale { 0.0 } else { 0.9 };
        let best = (0..cases.len()).map(|index| (staleness(index), index)).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some(best) = best.map(|(_, index)| cases.swap_remove(index)) else { return Ok(None) };
        if !is_forced && known.verdicts.lead(best.verdict) > 2 {
            // It loses its turn, or one that is hardly possible would hold up the others for ever.
            known.verdicts.take_turn(due);
        }
        known.take(&best);
        // Changed cases are much alike, so only a few of each verdict wait.
        let mut kept = vec![0; known.verdicts.names.len()];
        known.keep_waiting(cases.into_iter().filter(|found| {
            kept[found.verdict] += 1;
            kept[found.verdict] <= 2
        }));
        Ok(Some(best))
    }

    /// Cases from the highest rung up to the planned one at which there are answers, with that rung.
    fn highest_cases(
        &mut self,
        order: &Order,
        referee: &mut dyn Referee,
        budget: &Budget,
    ) -> Result<(usize, Vec<Rc<Found>>)> {
        let (plan, mut cap) = (order.plan, order.cap);
        let top = self.ladders[plan.ray as usize].top();
        let mut wanted = ((top as f64 * plan.height).ceil() as usize).min(top);
        for round in 0..4 {
            let ladder = &self.ladders[plan.ray as usize];
            // Balancing takes several answers, and the first tests at the limits are for their size above all.
            let each = if cap > 2 * order.steps { cap } else { order.steps / 2 };
            let rung = match round {
                0 if wanted == top && plan.at_limits.is_some() && (plan.gambles || !ladder.is_tried(top)) => top,
                3 => ladder.safe(wanted, each),
                _ => ladder.promising(wanted, each),
            };
            let cases = self.hunt_at(order, rung, cap, referee, budget)?;
            if !cases.is_empty() {
                return Ok((rung, cases));
            }
            let why = || self.known.obstacle.as_ref().map(Error::message).unwrap_or_default();
            budget.note(|| format!("test {}: no case at scale {rung} of {top}: {}", self.tally.tests + 1, why()));
            if rung == top && plan.ray == Ray::Both {
                self.tally.obstacle = self.tally.obstacle.take().or(self.known.obstacle.clone());
            }
            if plan.at_limits == Some(0) && round == 0 {
                // Short of the limits, much more work buys only slightly larger cases.
                self.effort -= self.effort.saturating_sub(self.known.spent) / 3 * 2;
                cap /= 2;
            }
            (wanted, cap) = (rung.saturating_sub(1), (cap / 4).max(order.steps));
        }
        Ok((wanted, Vec::new()))
    }

    fn hunt_at(
        &mut self,
        order: &Order,
        rung: usize,
        cap: u64,
        referee: &mut dyn Referee,
        budget: &Budget,
    ) -> Result<Vec<Rc<Found>>> {
        let (layout, plan) = (self.layout, order.plan);
        let scale = self.ladders[plan.ray as usize].scale(rung);
        let room =
            Room { scale: Scale { sizes: scale.sizes.min(order.room.scale.sizes), ..scale }, ..order.room.clone() };
        let aim = if plan.first.is_none() && rung > 0 { self.next_aim() } else { None };
        let verdicts = &self.known.verdicts;
        // Now and then the hunt is for a verdict that the file has and no case has had.
        let explores = !verdicts.unseen.is_empty() && self.known.rng.u8(..8) == 0;
        let wanted = if explores { verdicts.names.len() } else { verdicts.due() };
        let mut hunt = self.hunt(&room, cap, referee, budget);
        if let Some((fill, sequence)) = plan.first {
            let mut patterns = hunt.known.deal(layout);
            for (pattern, item) in patterns.iter_mut().zip(&layout.items) {
                let is_sequence = patterns_of(item).iter().all(|it| matches!(it, Pattern::Sequence(_)));
                *pattern = if is_sequence { Pattern::Sequence(sequence) } else { *pattern };
            }
            hunt.fill = fill;
            hunt.draw(patterns, None)?;
        } else if let Some((fork, truth)) = aim {
            let patterns = hunt.known.deal(layout);
            hunt.draw(patterns, Some((&layout.forks[fork], truth)))?;
        }
        if hunt.cases.is_empty() && hunt.costs.iter().all(|&(_, fate)| fate == Fate::Invalid) {
            hunt.fill = if plan.at_limits.is_some() || hunt.known.rng.bool() { Fill::Large } else { Fill::Any };
            hunt.cases = hunt.known.call_up(&room);
            hunt.run(wanted, order.steps.max(cap / 3))?;
        }
        let Hunt { cases, costs, .. } = hunt;
        let ladder = &mut self.ladders[plan.ray as usize];
        // A few cases that happen to be easy say nothing of their rung.
        let is_telling = cases.is_empty() || room.scale == scale && !(plan.gambles && rung == ladder.top());
        for (steps, fate) in costs.into_iter().filter(|_| is_telling) {
            match fate {
                Fate::Answered(_) => ladder.record_answer(rung, steps),
                Fate::OutOfReach => ladder.record_failure(rung, steps.max(cap / 4), cap),
                Fate::Invalid => ladder.record_failure(rung, steps, cap),
            }
        }
        self.tally.has_full_scale |=
            plan.first == Some(Plan::LARGEST) && room.scale == Scale::FULL && !cases.is_empty();
        Ok(cases)
    }

    /// A truth of a fork that no test has had, unless it has been aimed at often enough.
    fn next_aim(&mut self) -> Option<(usize, bool)> {
        let is_open = |&(fork, truth): &(usize, bool)| {
            !self.tally.has_fork(fork, truth) && self.aimed[fork][usize::from(truth)] < MOST_AIMS
        };
        let (fork, truth) = (0..self.aimed.len()).flat_map(|fork| [(fork, false), (fork, true)]).find(is_open)?;
        self.aimed[fork][usize::from(truth)] += 1;
        Some((fork, truth))
    }
}
