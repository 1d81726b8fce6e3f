//! The state of a symbolic evaluation: the steps that lead to the present point, and what follows from them.

use grundy_core::Meter;
use grundy_rules::ir::{Expr, Slot};
use grundy_rules::{Interpreter, Rules, Type, Value};
use rustc_hash::FxHashMap;

use super::symbolic::{Halt, Run, Symbolic};
use super::tables::Tables;
use crate::nest::{Effect, Nest, Step};
use crate::terms::{Facts, Id, ONE, Terms, ZERO};

/// The most terms and nests of one shape. Larger programs take longer to compile than they are likely to save.
const MOST_TERMS: usize = 400_000;
const MOST_NESTS: usize = 20_000;

/// How a program gives what a move leaves.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Results {
    /// As one state.
    #[default]
    Whole,
    /// As a move for each part, where all but the last are `again`. A move that leaves nothing is an ending.
    Parts,
    /// As the codes of the letters of the one part. A move that changes anything else is a fault.
    Letters,
}

pub struct Evaluator<'a> {
    pub rules: &'a Rules,
    pub interpreter: Interpreter<'a>,
    pub meter: Meter,
    pub results: Results,
    pub tables: &'a mut Tables,
    pub terms: Terms,
    pub facts: Facts,
    pub steps: Vec<Step>,
    /// Whether every `any` and `all` in progress is still open, so that an error counts.
    pub is_reached: Id,
    pub nests: Vec<Nest>,
    /// How many calls are in progress.
    pub calls: usize,
    /// The names that each expression reads from outside, by its address.
    pub free: FxHashMap<*const Expr, std::rc::Rc<[(Slot, Type)]>>,
}

impl Evaluator<'_> {
    pub fn charge(&mut self, steps: u64) -> Run<()> {
        if self.terms.is_spoilt {
            return Err(super::symbolic::TOO_LARGE);
        }
        if self.terms.count() > MOST_TERMS || self.nests.len() > MOST_NESTS {
            return Err(Halt::Unsupported("there are too many moves to write out"));
        }
        Ok(self.meter.add(steps)?)
    }

    pub fn simplified(&mut self, condition: Id) -> Id {
        self.facts.simplified(&mut self.terms, condition)
    }

    /// Does some work inside a step. It gives `None` where the step never holds, or the work always fails.
    pub fn inside<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<Option<T>> {
        let condition = step.condition(&mut self.terms);
        let condition = if let Step::If(_) = step { self.simplified(condition) } else { condition };
        if condition == ZERO {
            return Ok(None);
        }
        let (mark, depth) = (self.facts.mark(), self.steps.len());
        match step {
            Step::If(_) if condition == ONE => {}
            Step::If(_) => self.steps.extend(self.terms.conjuncts(condition).into_iter().map(Step::If)),
            Step::For(..) => self.steps.push(step),
        }
        self.facts.assume(&mut self.terms, condition);
        let done = work(self);
        self.steps.truncate(depth);
        self.facts.go_back(mark);
        match done {
            Err(Halt::Fails) => Ok(None),
            done => done.map(Some),
        }
    }

    pub fn record(&mut self, effect: Effect) {
        self.nests.push(Nest { steps: self.steps.clone(), effect });
    }

    /// Records a fault wherever a condition does not hold, and goes on as if it did.
    pub fn require(&mut self, condition: Id) -> Run<()> {
        let condition = self.simplified(condition);
        for conjunct in self.terms.conjuncts(condition) {
            let fails = [self.is_reached, self.terms.not(conjunct)];
            let fails = self.terms.all(fails);
            self.inside(Step::If(fails), |this| {
                this.record(Effect::Fault);
                Ok(())
            })?;
        }
        self.facts.assume(&mut self.terms, condition);
        if condition == ZERO { Err(Halt::Fails) } else { Ok(()) }
    }

    pub fn fail<T>(&mut self) -> Run<T> {
        self.require(ZERO).and(Err(Halt::Fails))
    }

    /// Requires `0 <= index < length`.
    pub fn require_index(&mut self, index: Id, length: Id) -> Run<()> {
        let last = self.terms.offset(length, -1);
        let is_inside = self.terms.is_between(ZERO, index, last);
        self.require(is_inside)
    }

    /// The value that the interpreter gives an expression.
    pub fn interpreted(&mut self, expr: &Expr, frame: &mut [Value]) -> Run<Symbolic> {
        match self.interpreter.evaluate_in_rules(expr, frame) {
            Ok(value) => Ok(Symbolic::of(value, &mut self.terms)),
            Err(stop) if stop.stop_reason().is_some() => Err(stop.into()),
            Err(_) => self.fail(),
        }
    }

    /// Whether a number of copies is not 0.
    pub fn is_present(&mut self, copies: Id) -> Id {
        if self.terms.is_boolean(copies) {
            return copies;
        }
        let spare = self.terms.sub(copies, ONE);
        self.terms.is_natural(spare)
    }
}
