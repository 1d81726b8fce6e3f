//! Calls of recursive functions, and expressions that are left to the interpreter.

use std::sync::Arc;

use grundy_rules::ir::{Expr, FunctionId, Node};
use grundy_rules::limits::MAX_DEPTH;
use grundy_rules::{Type, Value};
use smallvec::SmallVec;

use super::caches::{Asked, ResultKey, identity};
use super::{Halt, Run, WordEvaluator};
use crate::program::{Foreign, Lowering, Term, word};

/// How many results are remembered before they are all forgotten.
const MAX_REMEMBERED: usize = 1 << 18;

impl WordEvaluator<'_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Term]) -> Run<i64> {
        let function = self.programs.rules().function(id);
        let (mut inputs, stashed) = (SmallVec::new(), self.caches.stash.len());
        arguments.iter().try_for_each(|argument| self.term(argument).map(|value| inputs.push(value)))?;
        if function.body.ty.is_list() {
            return self.run_routine(id, &inputs);
        }
        let result = if function.arguments.iter().any(|ty| ty.is_list()) {
            self.run_routine(id, &inputs)
        } else {
            self.remembered((Asked::Function(id), inputs), |evaluator, (_, inputs)| {
                match evaluator.run_routine(id, inputs) {
                    Err(Halt::GiveUp) if evaluator.depth == 0 => evaluator.interpreted_call(id, inputs),
                    result => result,
                }
            })
        };
        self.caches.stash.truncate(stashed);
        result
    }

    /// Deep recursion is left to the interpreter, which grows its stack.
    fn run_routine(&mut self, id: FunctionId, inputs: &[i64]) -> Run<i64> {
        let (rules, depth) = (self.programs.rules(), self.programs.rules().function(id).body.depth());
        let routine =
            self.caches.routines.entry(id).or_insert_with(|| Lowering::routine(rules, id).map(Arc::new)).clone();
        let routine = routine.filter(|_| self.depth + depth <= MAX_DEPTH).ok_or(Halt::GiveUp)?;
        self.meter.add(2)?;
        let mut vars = self.spare_list();
        vars.extend_from_slice(inputs);
        vars.resize(routine.vars, 0);
        self.depth += depth;
        let result = self.with_vars(vars, |evaluator| evaluator.term(&routine.term));
        self.depth -= depth;
        result
    }

    fn interpreted_call(&mut self, id: FunctionId, numbers: &[i64]) -> Run<i64> {
        let function = self.programs.rules().function(id);
        let Expr { ty, span, .. } = function.body;
        let argument = |(&number, &ty)| Expr::new(Node::Const(value_of(number, ty == Type::BOOL)), ty, span);
        let expr = Expr::new(Node::Call(id, numbers.iter().zip(&function.arguments).map(argument).collect()), ty, span);
        word(&self.ask(&expr, &mut [])?).ok_or(Halt::GiveUp)
    }

    /// Does `work` with other variables in place of the present ones.
    pub(super) fn with_vars<T>(&mut self, vars: Vec<i64>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.vars, vars);
        let result = work(self);
        self.caches.spare_lists.push(std::mem::replace(&mut self.vars, outer));
        result
    }

    pub(super) fn foreign_number(&mut self, foreign: &Foreign) -> Run<i64> {
        let inputs = foreign.inputs.iter().map(|input| self.term(input)).collect::<Run<_>>()?;
        let key = (Asked::Foreign(identity(&foreign.expr)), inputs);
        self.remembered(key, |evaluator, _| word(&evaluator.interpreted(foreign)?).ok_or(Halt::GiveUp))
    }

    fn remembered(&mut self, key: ResultKey, work: impl FnOnce(&mut Self, &ResultKey) -> Run<i64>) -> Run<i64> {
        if let Some(&known) = self.caches.results.get(&key) {
            return Ok(known);
        }
        let result = work(self, &key)?;
        if self.caches.results.len() == MAX_REMEMBERED {
            self.caches.results.clear();
        }
        self.caches.results.insert(key, result);
        Ok(result)
    }

    pub(super) fn interpreted(&mut self, Foreign { expr, inputs }: &Foreign) -> Run<Value> {
        let mut frame = vec![Value::Bool(false); expr.frame_size];
        for (&(slot, is_boolean), input) in expr.slots.iter().zip(inputs) {
            frame[slot] = value_of(self.term(input)?, is_boolean);
        }
        self.ask(&expr.body, &mut frame)
    }

    fn ask(&mut self, expr: &Expr, frame: &mut [Value]) -> Run<Value> {
        let value = self.interpreter.evaluate_in_rules(expr, frame);
        value.map_err(|error| if error.stop_reason().is_some() { Halt::Stop(error) } else { Halt::GiveUp })
    }
}

fn value_of(word: i64, is_boolean: bool) -> Value {
    if is_boolean { Value::Bool(word != 0) } else { Value::Int(word.into()) }
}
