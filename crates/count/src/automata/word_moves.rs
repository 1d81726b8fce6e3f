//! Winning moves of a prepared question, in machine words from end to end.
//!
//! Once a `winning_moves` has been met often, each summand gets two automata whose tracks are the question's own
//! names: one for its value, and one for its moves that cancel a given value. A row then builds no position at all.

use grundy_core::{Int, Result};
use grundy_rules::ir::{Comprehension, Expr, FoldOp, Node};
use grundy_rules::{Impartial, Value};

use super::jobs::{WordJob, WordMoves};
use super::template::{Fixed, Input};
use super::{Jobs, Measure, Request, Winning};
use crate::loops::Site;
use crate::planner::Planner;
use crate::ring::reduce;
use crate::syntax::summands;

impl WordJob {
    /// Puts the numbers of its slots in `words`, if they fit.
    fn read(&self, frame: &[Value], words: &mut Vec<u128>) -> Option<()> {
        words.clear();
        for &slot in &self.slots {
            words.push(u128::try_from(frame[slot].as_int()?).ok()?);
        }
        Some(())
    }
}

impl Jobs {
    /// Takes the automata of a job that has just been compiled, if they suit.
    fn take_for_words(&mut self, site: Site, measure: &Measure) -> Option<WordJob> {
        let index = self.index(site, measure);
        let job = self.jobs[index].as_mut()?;
        let slot = |input: &Input| if let Node::Local(slot) = input.expr.node { Some(slot) } else { None };
        let slots = job.template.inputs.iter().map(slot).collect::<Option<_>>()?;
        let is_natural = |fixed: &[Fixed]| fixed.iter().all(|input| *input == Fixed::Track { is_negative: false });
        let variant = job.variants.iter().position(|(fixed, attempt)| {
            is_natural(fixed)
                && attempt.as_ref().is_ok_and(|compiled| compiled.suits_words(matches!(measure, Measure::Values(_))))
        })?;
        Some(WordJob { slots, compiled: job.variants.remove(variant).1.ok()? })
    }
}

impl Planner<'_> {
    /// The number of winning moves of a position expression, if it is met often and its numbers fit.
    pub fn moves_in_words(&mut self, position: &Expr, frame: &[Value], modulus: Option<&Int>) -> Result<Option<Int>> {
        let Some(impartial) = self.rules.impartial().filter(|_| self.question.free > 0) else { return Ok(None) };
        let all = &mut self.memory.jobs.word_moves;
        let index = all.iter().position(|known| known.span == position.span).unwrap_or_else(|| {
            all.push(WordMoves { span: position.span, meetings: 0, summands: Vec::new(), words: Vec::new() });
            all.len() - 1
        });
        all[index].meetings = all[index].meetings.saturating_add(1);
        if all[index].meetings == self.thresholds.often {
            let built = summands(position).into_iter().map(|summand| self.word_jobs(impartial, summand, frame));
            let built = built.collect::<Result<Option<Vec<_>>>>()?;
            self.memory.jobs.word_moves[index].summands = built.unwrap_or_default();
        }
        let (WordMoves { summands, words, .. }, budget) = (&mut self.memory.jobs.word_moves[index], self.budget);
        if summands.is_empty() {
            return Ok(None);
        }
        let (mut total, mut count) = (0, Int::ZERO);
        for [value, _] in summands.iter_mut() {
            let Some(()) = value.read(frame, words) else { return Ok(None) };
            for relation in &mut value.compiled.relations {
                let Some((_, xor)) = relation.chunks.xor(&relation.trellis, words, relation.extra, budget)? else {
                    return Ok(None);
                };
                total ^= xor;
            }
        }
        for [_, moves] in summands.iter_mut().filter(|_| total != 0) {
            let Some(()) = moves.read(frame, words) else { return Ok(None) };
            words.push(total);
            for relation in &mut moves.compiled.relations {
                let Some(found) = relation.chunks.count(&relation.trellis, words, relation.extra, modulus, budget)?
                else {
                    return Ok(None);
                };
                let copies = &relation.outputs[0].constant;
                count += if copies.is_one() { found } else { found * copies };
            }
        }
        summands.iter().flatten().flat_map(|job| &job.compiled.laws).for_each(|law| self.backend.rely_on(law));
        Ok(Some(reduce(count, modulus)))
    }

    fn word_jobs(&mut self, impartial: Impartial, summand: &Expr, frame: &[Value]) -> Result<Option<[WordJob; 2]>> {
        let positions = || match &summand.node {
            Node::Fold(FoldOp::Gather, inner) => (**inner).clone(),
            _ => Comprehension { clauses: Vec::new(), item: summand.clone() },
        };
        let mut build = |site: Site, measure: Measure, target: Option<&Int>| {
            let request = Request { site, measure: measure.clone(), frame, target, effort: self.least_effort() };
            match self.by_automaton(request, positions, |_| Ok(())) {
                Ok(()) => Ok(self.memory.jobs.take_for_words(site, &measure)),
                // A fault of this row is left to the general way, which reports it.
                Err(_) => self.budget.check().map(|()| None),
            }
        };
        let Some(value) = build(Site::Fold(summand.span), Measure::Values(impartial), None)? else { return Ok(None) };
        let moves =
            Measure::Moves { rule: None, bystanders: Vec::new(), winning: Winning::Cancels(impartial), listed: false };
        Ok(build(Site::FamilyMoves(summand.span), moves, Some(&Int::ONE))?.map(|moves| [value, moves]))
    }
}
