//! One rule as a stream. Each leaf yields a tuple of its result, its gain and whether the mover stays.

use grundy_core::Result;
use grundy_rules::Rule;
use grundy_rules::ir::{Clause, CompareOp, ListOp, Node};

use super::states::Layout;
use super::{Frame, Lowering};
use crate::term::{Term, Ty};

impl<'p> Lowering<'p> {
    pub(super) fn rule(&mut self, rule: &'p Rule, layout: &Layout, counts: bool) -> Result<Term> {
        let frame = &mut Frame::new(&rule.slots, layout.fields_of(rule.kind, &self.vars));
        let mover = layout.mover.map_or(Term::int(0), |mover| self.vars.term(mover));
        rule.mover.into_iter().for_each(|slot| frame.set(slot, mover.clone()));
        let moves = self.rule_clauses(rule, 0, counts, frame)?;
        let is_own = rule.player.map_or(Term::truth(true), |player| mover.compare(CompareOp::Eq, Term::int(player)));
        Ok(layout.is_of_kind(rule.kind, &self.vars).and(is_own).guarding(moves))
    }

    /// Unless moves are counted, one that repeats another may be kept or dropped, whichever is quicker.
    fn rule_clauses(&mut self, rule: &'p Rule, index: usize, counts: bool, frame: &mut Frame<'_>) -> Result<Term> {
        let Some(clause) = rule.clauses.get(index) else {
            let slot = |slot: Option<usize>| slot.and_then(|slot| frame.values[slot].clone());
            let (gain, again) =
                (slot(rule.gain).unwrap_or(Term::int(0)), slot(rule.again).unwrap_or(Term::truth(false)));
            return Ok(Term::tuple(vec![self.term(&rule.result, frame)?, gain, again]).yielded());
        };
        let rest = &mut |this: &mut Self, frame: &mut Frame<'_>| this.rule_clauses(rule, index + 1, counts, frame);
        let (Clause::For(slot, list), false) = (clause, counts) else { return self.clause(clause, frame, rest) };
        let is_bag =
            |field: usize| self.rules.kinds()[rule.kind].fields.get(field).is_some_and(|it| it.1.bags() & 1 == 1);
        let is_new = |bag: Term, at: Term| {
            let before = bag.clone().at(at.clone().minus(Term::int(1)));
            at.clone().compare(CompareOp::Eq, Term::int(0)).or(bag.at(at).compare(CompareOp::Ne, before))
        };
        if let Some(pattern) = rule.patterns.iter().find(|it| it.clauses.contains(&index) && is_bag(it.field)) {
            // Each place is one of what the earlier places have left of the bag.
            let named = |clause: &Clause| if let Clause::Let(slot, _) = clause { Some(*slot) } else { None };
            let left = rule.clauses[pattern.clauses.start..index].iter().rev().find_map(named).unwrap_or(pattern.field);
            return self.clause(clause, frame, &mut |this, frame| {
                let [bag, at] = [left, *slot].map(|slot| frame.values[slot].clone().expect("both have values by now"));
                Ok(is_new(bag, at).guarding(rest(this, frame)?))
            });
        }
        let Node::ListOp(ListOp::Distinct, operands) = &list.node else { return self.clause(clause, frame, rest) };
        let is_sorted = matches!(operands[0].node, Node::Local(field) if is_bag(field));
        let list = self.looped(&operands[0], frame)?;
        if !is_sorted {
            return self.for_each(*slot, list, frame, rest);
        }
        let (var, at) = self.vars.add("", Ty::Int);
        let round = self.bind(*slot, list.clone().at(at.clone()), frame, rest)?;
        Ok(Term::int(0).up_to(list.clone().length()).for_each(var, is_new(list, at).guarding(round)))
    }
}
