//! Folds that the first fitting item decides: `any`, `all`, and the `min` of a name that rises.

use std::ops::ControlFlow::{self, Break, Continue};

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::ir::{Clause, Comprehension, FoldOp, Node};

use crate::folds::Fold;
use crate::loops::{Loop, Site};
use crate::planner::Planner;
use crate::walk::{into_int, items_of};

/// How many rounds of `any` or `all` are run before a plan is sought, since the first often decide.
const FIRST_ROUNDS: usize = 32;

/// How a run through the first rounds ended: at an item that decides, cut short, or after the last round.
type End = ControlFlow<Option<Value>>;

/// A run through the first rounds of some clauses.
struct Opening<'o> {
    inner: &'o Comprehension,
    /// Whether an item ends the run.
    decides: &'o dyn Fn(&Value) -> bool,
    /// Whether there may be another round.
    goes_on: &'o mut dyn FnMut() -> bool,
}

impl Planner<'_> {
    /// Runs the rounds that `goes_on` allows, up to the first item that `decides`.
    pub fn first_item(
        &mut self,
        inner: &Comprehension,
        frame: &[Value],
        decides: &dyn Fn(&Value) -> bool,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<End> {
        self.open(&mut Opening { inner, decides, goes_on }, &inner.clauses, &mut frame.to_vec())
    }

    fn open(&mut self, run: &mut Opening<'_>, clauses: &[Clause], frame: &mut [Value]) -> Result<End> {
        for (index, clause) in clauses.iter().enumerate() {
            match (clause, self.evaluate(clause.expr(), frame)?) {
                (Clause::If(_), Value::Bool(false)) => return Ok(Continue(())),
                (Clause::If(_), _) => {}
                (Clause::Let(slot, _), value) => frame[*slot] = value,
                (Clause::For(slot, _), items) => {
                    for item in items_of(&items) {
                        self.budget.spend(40)?;
                        frame[*slot] = item;
                        let end =
                            if (run.goes_on)() { self.open(run, &clauses[index + 1..], frame)? } else { Break(None) };
                        if end.is_break() {
                            return Ok(end);
                        }
                    }
                    return Ok(Continue(()));
                }
            }
        }
        let item = self.evaluate(&run.inner.item, frame)?;
        Ok(if (run.decides)(&item) { Break(Some(item)) } else { Continue(()) })
    }

    /// Whether one of the first items of a lone long loop is `wanted`.
    pub fn decides_early(&mut self, wanted: bool, inner: &Comprehension, frame: &[Value]) -> Result<bool> {
        let [Clause::For(_, items), later @ ..] = &inner.clauses[..] else { return Ok(false) };
        if !matches!(items.node, Node::Range(..))
            || later.iter().any(|clause| matches!(clause, Clause::For(..)))
            || items_of(&self.evaluate(items, frame)?).nth(2 * FIRST_ROUNDS).is_none()
        {
            return Ok(false);
        }
        let (decides, mut rounds) = (|item: &Value| *item == Value::Bool(wanted), 0..FIRST_ROUNDS);
        Ok(matches!(self.first_item(inner, frame, &decides, &mut || rounds.next().is_some())?, Break(Some(_))))
    }

    pub fn fold_by_witness(&mut self, op: FoldOp, fold: Fold<'_>) -> Result<Option<Int>> {
        let Fold { inner, frame, .. } = fold;
        let (budget, end) = (self.budget, self.budget.steps_spent().saturating_add(fold.effort.in_all));
        let goes_on = &mut || budget.steps_spent() < end;
        if op != FoldOp::Min {
            let decides = |item: &Value| *item == Value::Bool(op == FoldOp::Any);
            return Ok(match self.first_item(inner, frame, &decides, goes_on)? {
                Break(witness) => witness.map(|_| u8::from(op == FoldOp::Any).into()),
                Continue(()) => Some(u8::from(op == FoldOp::All).into()),
            });
        }
        let rises = matches!((inner.clauses.first(), &inner.item.node), (Some(Clause::For(slot, items)), Node::Local(read))
            if slot == read && matches!(items.node, Node::Range(..)));
        // Unlike `any`, `min` runs every round, so a fault after the witness would be its answer.
        if !rises || !self.cannot_fail(Loop::in_question(Site::Fold(fold.span), inner, frame))? {
            return Ok(None);
        }
        match self.first_item(inner, frame, &|_| true, goes_on)? {
            Break(witness) => Ok(witness.map(into_int)),
            Continue(()) => Err(self.empty_fold(op, fold.span)),
        }
    }
}
