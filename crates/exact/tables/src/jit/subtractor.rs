//! Running a [`Subtraction`]: the evaluator lists the amounts once, and a kernel applies them.

use grundy_rules::ir::KindId;
use grundy_rules::limits::MAX_LOOP;

use crate::evaluator::{Halt, Run, WordEvaluator};
use crate::kernels::{Lookahead, Marks};
use crate::plan::Subtraction;
use crate::store::{Lane, Store};

#[derive(Debug)]
pub struct Subtractor {
    kind: KindId,
    plan: Subtraction,
    /// The next value of the loop's variable to test.
    next: i64,
    /// The values that passed, and the amount for each.
    passed: Vec<i64>,
    amounts: Vec<usize>,
    /// How many of them the last heap used.
    applied: usize,
    lookahead: Lookahead,
}

impl Subtractor {
    pub fn new(kind: KindId, plan: Subtraction) -> Subtractor {
        let (next, lookahead) = (plan.first, Lookahead::default());
        Subtractor { kind, plan, next, passed: Vec::new(), amounts: Vec::new(), applied: 0, lookahead }
    }

    /// Marks the options of a heap whose loop ends at `last`, and says how many there are.
    #[inline]
    pub fn mark<L: Lane>(
        &mut self,
        heap: usize,
        last: i64,
        evaluator: &mut WordEvaluator,
        store: &Store,
        marks: &mut Marks,
    ) -> Run<usize> {
        self.list_up_to(last, heap, evaluator)?;
        let applies =
            |index: usize| self.passed.get(index).is_some_and(|&value| value <= last && self.amounts[index] <= heap);
        while applies(self.applied) {
            self.applied += 1;
        }
        while self.applied > 0 && !applies(self.applied - 1) {
            self.applied -= 1;
        }
        let amounts = &self.amounts[..self.applied];
        self.lookahead.mark(store.grid(self.kind).cells.lanes::<L>(), heap, amounts, marks).or(Err(Halt::GiveUp))?;
        Ok(amounts.len())
    }

    fn list_up_to(&mut self, last: i64, heap: usize, evaluator: &mut WordEvaluator) -> Run<()> {
        let Subtraction { var, test, amount, may_stop, .. } = &self.plan;
        if !may_stop && last.saturating_sub(self.next) >= MAX_LOOP as i64 {
            return Err(Halt::GiveUp);
        }
        while self.next <= last && !(*may_stop && self.amounts.last().is_some_and(|&amount| amount > heap)) {
            evaluator.meter.tick()?;
            let after = self.next.checked_add(1).ok_or(Halt::GiveUp)?;
            evaluator.vars[*var] = self.next;
            if evaluator.term(test)? != 0 {
                self.amounts.push(evaluator.term(amount)? as usize);
                self.passed.push(self.next);
            }
            self.next = after;
        }
        Ok(())
    }
}
