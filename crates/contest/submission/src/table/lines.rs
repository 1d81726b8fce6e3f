//! A running best along a line of cells, in place of a loop over a range of moves.
//!
//! Let a rule move from `s` to `s + d`, `s + 2d` and so on, and let its moves from `s + d` be all but the first of
//! those, with gains that differ by a number that depends only on `s`. Then the best of its moves from `s` is the better
//! of the first and the best from `s + d`, so a cell takes constant time.

use grundy_core::Int;
use grundy_rules::ir::CompareOp;

use super::long_rule::LongRule;
use super::region::are_equal;
use crate::affine::Affine;
use crate::model::Model;
use crate::simplify::simplified;
use crate::term::{Op, Term, Ty};

/// The most steps along its line at which a rule's first move is sought.
const FARTHEST_START: usize = 16;

impl Model {
    /// Gives a rule that stands under some tests a line, if it is such a rule, and returns what takes its place.
    pub(super) fn add_line(&mut self, rule: &LongRule, guards: &[Term]) -> Option<Term> {
        let line = [1, -1].into_iter().find_map(|sign| self.line(rule, guards, sign))?;
        self.lines.push(guards.iter().rev().fold(line, |line, guard| guard.clone().guarding(line)));
        Some(Term::new(Op::Stored(Some(self.lines.len() - 1)), self.field_terms(), Ty::Int).yielded())
    }

    /// With the sign -1, the rule's last move is the nearest.
    fn line(&mut self, rule: &LongRule, guards: &[Term], sign: i8) -> Option<Term> {
        // `next` is the state one step along the line, with the same mover.
        let (fields, slopes) = (self.field_terms(), Vec::from_iter(rule.slopes.iter().map(|slope| slope * sign)));
        let next = Vec::from_iter(
            fields.iter().zip(&slopes).map(|(field, slope)| field.clone().plus(Term::int(slope.clone()))),
        );
        let moved = Vec::from_iter(self.fields.iter().copied().zip(next.clone()));
        let (round, steps) = self.vars.add("", Ty::Int);
        let mut simple = |term: Term| simplified(&mut self.vars, term);
        // How a term of a move from `s` differs from that of the same move from `next`.
        let mut change = |term: &Term| {
            let from_next = rule.at(term, sign, steps.clone()).substituted(&moved);
            simple(rule.at(term, sign, steps.clone().plus(Term::int(1))).minus(from_next))
        };
        let (is_same_line, more) = (rule.target.iter().all(|it| change(it).as_index() == Some(0)), change(&rule.gain));
        let nearest = Vec::from_iter(rule.target.iter().map(|field| simple(rule.at(field, sign, Term::int(0)))));
        let own = fields.len() - usize::from(self.has_mover);
        // The region is convex, so `next` is in it wherever a further cell is. It is filled if it exists.
        let is_at = |steps: usize| {
            let gap = |index: usize| Affine::difference(&nearest[index], &fields[index]);
            (0..own).all(|index| gap(index).as_constant() == Some(&(&slopes[index] * steps)))
        };
        let starts_next = (1..=if self.exists.op == Op::Bool(true) { FARTHEST_START } else { 1 }).any(is_at);
        let keeps_guards = guards.iter().all(|guard| simple(guard.clone().substituted(&moved)).is_same(guard));
        let [count, later] = [rule.count(), rule.count().substituted(&moved).plus(Term::int(1))].map(simple);
        let is_line = slopes[own..].iter().all(Int::is_zero) && is_same_line && starts_next && keeps_guards;
        (is_line && !more.uses(round) && are_equal(self, &count, &later)).then_some(())?;

        let first = rule.worth(rule.at(&rule.gain, sign, Term::int(0)), nearest).yielded();
        let rest = Term::worth(more, true, Term::new(Op::Stored(Some(self.lines.len())), next, Ty::Int)).yielded();
        let has = |moves: u8| count.clone().compare(CompareOp::Ge, Term::int(moves));
        Some(has(1).guarding(Term::each([first, has(2).guarding(rest)])))
    }
}
