//! The first winning moves by one rule of a large heap, in the interpreter's order.

use grundy_core::{Budget, Int, Result};
use grundy_rules::ir::{Clause, Expr, Node, Slot};
use grundy_rules::{Interpreter, Position, Rule, Rules, Type, Value};

use super::loops::{count, int, question, typed};

/// Answers a question about numbers whose loops may be too long to run.
pub type LoopCounter<'c> = &'c mut dyn FnMut(grundy_rules::Question, &Budget) -> Result<Int>;

/// After so many items in a row without a winning move, counts find the next.
const MOST_MISSES: usize = 200;

pub(super) struct Listing<'l, 'c> {
    pub rules: &'l Rules,
    pub rule: &'l Rule,
    /// Whether the result wins.
    pub condition: &'l Expr,
    pub counter: &'l mut LoopCounter<'c>,
    pub budget: &'l Budget,
}

/// A way through the first clauses of the rule.
struct Walk<'w> {
    interpreter: Interpreter<'w>,
    frame: Vec<Value>,
    /// Clauses that give the names so far their values.
    named: Vec<Clause>,
    found: Vec<Position>,
    limit: usize,
}

impl Listing<'_, '_> {
    pub fn first(&mut self, size: &Int, limit: usize) -> Result<Vec<Position>> {
        let mut frame = vec![Value::Bool(false); self.rule.slots.len() + 1];
        frame[0] = Value::Int(size.clone());
        let (interpreter, named) = (Interpreter::new(self.rules, self.budget), vec![Clause::Let(0, int(size.clone()))]);
        let mut walk = Walk { interpreter, frame, named, found: Vec::new(), limit };
        self.clauses(&self.rule.clauses, &mut walk).map(|()| walk.found)
    }

    fn clauses(&mut self, clauses: &[Clause], walk: &mut Walk<'_>) -> Result<()> {
        let mut value = |expr| walk.interpreter.evaluate_in_rules(expr, &mut walk.frame);
        let Some((clause, later)) = clauses.split_first() else {
            if value(self.condition)? == Value::Bool(true) {
                let result = value(&self.rule.result)?.as_position().cloned();
                walk.found.extend(result);
            }
            return Ok(());
        };
        match (clause, value(clause.expr())?) {
            (Clause::If(_), Value::Bool(false)) => Ok(()),
            (Clause::If(_), _) => self.clauses(later, walk),
            (Clause::Let(slot, expr), value) => self.with((*slot, value, expr.clone()), later, walk),
            (Clause::For(slot, _), Value::Range(ends)) => self.range(*slot, &ends, later, walk),
            (Clause::For(slot, list), items) => items.as_list().unwrap_or_default().iter().try_for_each(|item| {
                let constant = typed(Node::Const(item.clone()), list.ty.item().unwrap_or(Type::INT));
                self.with((*slot, item.clone(), constant), later, walk)
            }),
        }
    }

    fn with(&mut self, (slot, value, expr): (Slot, Value, Expr), later: &[Clause], walk: &mut Walk<'_>) -> Result<()> {
        if walk.found.len() < walk.limit {
            walk.frame[slot] = value;
            walk.named.push(Clause::Let(slot, expr));
            self.clauses(later, walk)?;
            walk.named.pop();
        }
        Ok(())
    }

    fn range(&mut self, slot: Slot, (low, high): &(Int, Int), later: &[Clause], walk: &mut Walk<'_>) -> Result<()> {
        let (mut item, mut misses) = (low.clone(), 0);
        while item <= *high && walk.found.len() < walk.limit {
            let before = walk.found.len();
            self.with((slot, Value::Int(item.clone()), int(item.clone())), later, walk)?;
            (item, misses) = (item + 1, if walk.found.len() > before { 0 } else { misses + 1 });
            if misses < MOST_MISSES {
                continue;
            }
            let mut has_one = |first: &Int, last: &Int| {
                let range = typed(Node::Range(int(first.clone()).into(), int(last.clone()).into()), Type::INT_LIST);
                let clauses = [&walk.named[..], &[Clause::For(slot, range)], later].concat();
                let question = question(self.rules, count(clauses, self.condition, self.rule.result.span));
                (self.counter)(question, self.budget).map(|count| !count.is_zero())
            };
            if !has_one(&item, high)? {
                break;
            }
            // The next one is mostly near, so the jumps grow, and start afresh when one is too long.
            let mut jump = Int::from(MOST_MISSES);
            loop {
                match has_one(&item, &(&item + &jump - Int::ONE).min(high.clone()))? {
                    true if jump <= MOST_MISSES.into() => break,
                    true => jump /= 2,
                    false => (item, jump) = (item + &jump, jump * 2),
                }
            }
            misses = 0;
        }
        Ok(())
    }
}
