//! Genera, and what a misère quotient gives beyond winners.

use std::sync::Arc;

use grundy_core::{Budget, Result};
use grundy_count::{Plan, Prepared, WinningMoves};
use grundy_kernel::{HeapOptions, HeapQuotient, Proved};
use grundy_rules::{Position, Question};
use grundy_solve::moves_by_quotient;
use grundy_values::misere::{Class, Quotient};

use super::{Solver, keeping_back};
use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::policy;

impl Solver<'_> {
    pub(super) fn genus_of(&mut self, position: &Position) -> Result<String> {
        self.settle(Goal::Genus(position.clone().normalised()))?;
        Ok(self.store.misere.genus.take().expect("the goal has stored it").to_string())
    }

    /// The winning moves of a normalised sum, if a proved quotient covers it.
    pub(super) fn moves_by_quotient(&mut self, position: &Position, limit: usize) -> Result<Option<WinningMoves>> {
        // Nim heaps have their moves from the tables and laws of normal play, which is quicker.
        let is_of_nim_heaps = position.terms.iter().all(|(part, _)| self.store.nim_heaps.contains_key(&part.kind));
        let proof = self.store.misere.quotient_for(position).filter(|_| !is_of_nim_heaps);
        let Some(proof) = proof.cloned() else { return Ok(None) };
        self.evidence.merge(Evidence::of_quotient(&proof));
        let (rules, budget) = (self.rules, &self.budget.clone());
        let counter = &mut |question: Question, budget: &Budget| {
            // The loop is nearly always periodic, and its automaton is large.
            let mut by_period = Prepared::new(rules, question.clone()).forcing(Plan::Period);
            let count = by_period.answer(&[], self, &budget.attempt().with_steps(policy::MOVES_BY_PERIOD_FUEL));
            let count = count.or_else(|_| Prepared::new(rules, question).answer(&[], self, budget))?;
            Ok(count.as_int().expect("a count is a number").clone())
        };
        Ok(moves_by_quotient(&proof, position, limit, counter, budget)?.map(|found| {
            let mut all = WinningMoves::default();
            (all.count, all.moves) = found;
            all
        }))
    }

    /// A quotient that covers the positions, if one is found, and their classes in it.
    pub(super) fn classes_of(&mut self, positions: &[Position]) -> Result<Option<(Quotient, Vec<Class>)>> {
        let all = Position { terms: positions.iter().flat_map(|it| it.terms.iter().cloned()).collect() }.normalised();
        let Some((largest, _)) = all.terms.last().filter(|it| HeapOptions::suits(self.rules, it.0.kind)) else {
            return Ok(None);
        };
        let heaps = largest.numbers().find_map(|size| u16::try_from(size).ok()).map(|size| usize::from(size) + 1);
        self.pursue(vec![Goal::Quotient(largest.kind, heaps)], u64::MAX)?;
        let Some(proof) = self.store.misere.quotient_for(&all) else { return Ok(None) };
        self.evidence.merge(Evidence::of_quotient(proof));
        let classes = positions.iter().map(|position| proof.class_of(position)).collect::<Option<_>>();
        Ok(classes.map(|classes| (proof.quotient.clone(), classes)))
    }

    /// Seeks the quotient of each kind that suits one, and leaves time for other laws.
    pub fn seek_quotients(&mut self) -> Result<()> {
        let kinds = (0..self.rules.kinds().len()).filter(|&kind| HeapOptions::suits(self.rules, kind));
        let goals = kinds.map(|kind| Goal::Quotient(kind, None)).collect();
        let share = keeping_back(&self.budget_for_laws, policy::KEPT_BACK_BY_A_QUOTIENT);
        let whole = std::mem::replace(&mut self.budget_for_laws, share);
        let kept = (self.limits.law_fuel as f64 * f64::from(policy::KEPT_BACK_BY_A_QUOTIENT)) as u64;
        self.limits.law_fuel -= kept;
        let ended = self.pursue(goals, u64::MAX);
        (self.budget_for_laws, self.limits.law_fuel) = (whole, self.limits.law_fuel + kept);
        ended
    }

    /// The quotient of the first kind's heaps below a size; or of all, if a period comes first; or of as many as it reaches.
    pub fn quotient_below(&mut self, heaps: usize) -> Result<Option<Arc<Proved<HeapQuotient>>>> {
        self.limits.law_fuel = u64::MAX;
        self.pursue(vec![Goal::Quotient(0, Some(heaps))], u64::MAX)?;
        let Some(quotients) = self.store.misere.quotients.get_mut(&0) else { return Ok(None) };
        let best = quotients.best().cloned();
        let has_more = best.as_ref().is_some_and(|best| best.quotient.period().is_none()) && quotients.heaps() > heaps;
        Ok(has_more.then(|| quotients.partial(heaps, &self.budget).ok()).flatten().or(best))
    }
}
