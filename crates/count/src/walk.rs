//! Running clauses, with the chance to visit a long range at only some of its items.

use grundy_core::{Error, Int, Meter, Result};
use grundy_rules::ir::{Clause, Expr, Slot};
use grundy_rules::limits::MAX_LOOP;
use grundy_rules::{Position, Value};

use crate::loops::Scope;
use crate::periodic::Skipping;
use crate::planner::Planner;

/// Hears of one way through the clauses, and its weight in any total, which may be negative. It says whether that way
/// was a hit.
pub(crate) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Planner<'a>, &mut [Value], &Int) -> Result<bool>;

/// One run through some clauses.
pub(crate) struct Walk<'w, 'a> {
    pub scope: Scope,
    /// How to skip along ranges; without it every item is visited.
    pub skipping: Option<Skipping<'w>>,
    pub visit: Visit<'w, 'a>,
    pub meter: Meter,
}

impl<'a> Planner<'a> {
    pub fn evaluate_in(&mut self, scope: Scope, expr: &Expr, frame: &mut [Value]) -> Result<Value> {
        self.with_interpreter(|interpreter, this| match scope {
            Scope::Question => interpreter.evaluate(this.question, expr, frame, this),
            Scope::Rules => interpreter.evaluate_in_rules(expr, frame),
        })
    }

    /// Visits every way through some clauses of the question, or one period of them.
    pub fn walk_question(
        &mut self,
        clauses: &[Clause],
        frame: &[Value],
        skipping: Option<Skipping<'_>>,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        self.run(Walk { scope: Scope::Question, skipping, visit, meter: self.budget.meter() }, clauses, frame)
    }

    pub fn run(&mut self, mut walk: Walk<'_, 'a>, clauses: &[Clause], frame: &[Value]) -> Result<()> {
        let outer_periods = self.periods.len();
        let result = self.walk(&mut walk, clauses, &mut frame.to_vec(), &Int::ONE);
        for law in self.periods.split_off(outer_periods).iter().filter(|_| result.is_ok()) {
            self.rely_on(law);
        }
        result.map(drop)
    }

    /// Says whether any way through was a hit.
    pub fn walk(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        clauses: &[Clause],
        frame: &mut [Value],
        weight: &Int,
    ) -> Result<bool> {
        walk.meter.add(40)?;
        for (index, clause) in clauses.iter().enumerate() {
            let value = self.evaluate_in(walk.scope, clause.expr(), frame)?;
            match clause {
                Clause::If(_) if value == Value::Bool(false) => return Ok(false),
                Clause::If(_) => {}
                Clause::Let(slot, _) => frame[*slot] = value,
                Clause::For(slot, _) => {
                    return self.walk_items(walk, (*slot, &value), &clauses[index + 1..], frame, weight);
                }
            }
        }
        let is_hit = (walk.visit)(self, frame, weight)?;
        walk.skipping.iter_mut().filter(|_| is_hit).for_each(Skipping::hear_of_hit);
        Ok(is_hit)
    }

    fn walk_items(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        (slot, items): (Slot, &Value),
        later: &[Clause],
        frame: &mut [Value],
        weight: &Int,
    ) -> Result<bool> {
        if let Some((skipping, list)) = walk.skipping.as_mut().zip(items.as_list()) {
            skipping.afford_in_full(&list.len().into())?;
        }
        if let Value::Range(ends) = items {
            if let Some(has_hit) = self.skip_along(walk, (slot, ends), later, frame, weight)? {
                return Ok(has_hit);
            }
            if &ends.1 - &ends.0 >= MAX_LOOP.into() {
                return Err(Error::out_of_reach("a range is too long to walk"));
            }
        }
        let mut has_hit = false;
        for item in items_of(items) {
            frame[slot] = item;
            has_hit |= self.walk(walk, later, frame, weight)?;
        }
        Ok(has_hit)
    }
}

/// The numbers from `first` to `last`, both included.
pub(crate) fn numbers(first: Int, last: Int) -> impl Iterator<Item = Int> {
    std::iter::successors(Some(first), |number| Some(number + 1)).take_while(move |number| *number <= last)
}

/// The items of a list or range.
pub(crate) fn items_of(list: &Value) -> impl Iterator<Item = Value> + '_ {
    let ends = if let Value::Range(ends) = list { Some((**ends).clone()) } else { None };
    let counted = ends.into_iter().flat_map(|(first, last)| numbers(first, last)).map(Value::Int);
    list.as_list().unwrap_or_default().iter().cloned().chain(counted)
}

pub(crate) fn into_int(value: Value) -> Int {
    let Value::Int(number) = value else { unreachable!("the checker lets only numbers reach here") };
    number
}

pub(crate) fn into_position(value: Value) -> Position {
    let Value::Position(position) = value else { unreachable!("the checker lets only positions reach here") };
    std::sync::Arc::unwrap_or_clone(position)
}
