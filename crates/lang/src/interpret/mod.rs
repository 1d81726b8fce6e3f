//! The plain interpreter. It defines what rules and questions mean; every faster method is tested against it.

mod evaluate;
mod fault;
mod gcd;
mod integers;
mod lists;
mod loops;

use std::ops::ControlFlow;

use evaluate::{Evaluator, State, frame};
use fault::Fault;
use grundy_core::{Budget, Error, Int, Result, Source};
pub use integers::arithmetic;
use loops::Extent;
use rustc_hash::FxHashMap;

use crate::ir::Expr;
use crate::{Claim, ClosedForm, Function, Kind, Oracle, Part, Position, Question, Rule, Rules, Value};

/// One move of a part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleMove {
    /// The index of its rule in [`Rules::rules`].
    pub rule: usize,
    /// What replaces the part.
    pub result: Position,
}

/// Evaluates rules and questions by the definition. Run it under [`grundy_core::with_deep_stack`].
pub struct Interpreter<'r> {
    rules: &'r Rules,
    state: State,
}

impl<'r> Interpreter<'r> {
    /// An interpreter that spends `budget`.
    pub fn new(rules: &'r Rules, budget: &Budget) -> Interpreter<'r> {
        Interpreter { rules, state: State { meter: budget.meter(), remembered: FxHashMap::default() } }
    }

    /// Whether a part has no negative field and meets its kind's condition.
    pub fn exists(&mut self, part: &Part) -> Result<bool> {
        let rules = self.rules;
        let missing = self.evaluator(None).first_missing([part].into_iter());
        Ok(missing.map_err(|fault| fault.into_error(rules, rules.source()))?.is_none())
    }

    /// Visits every move of a part, in the order of the rules and their clauses.
    pub fn moves(&mut self, part: &Part, mut visit: impl FnMut(RuleMove) -> Result<()>) -> Result<()> {
        let rules = self.rules;
        rules.kinds()[part.kind].rules.iter().try_for_each(|&rule| self.rule_moves(rule, part, &mut visit))
    }

    /// Visits the moves of a part by one rule.
    pub fn rule_moves(
        &mut self,
        rule: usize,
        part: &Part,
        mut visit: impl FnMut(RuleMove) -> Result<()>,
    ) -> Result<()> {
        self.run_rule(rule, part, Extent::Whole, &mut |found| visit(found).map(|()| false)).map(drop)
    }

    /// Visits moves until `visit` returns true, and says whether it did. Loops of any length are begun.
    pub fn moves_until(&mut self, part: &Part, mut visit: impl FnMut(RuleMove) -> Result<bool>) -> Result<bool> {
        self.run_rules(part, Extent::MayEndEarly, &mut visit)
    }

    /// Like [`Interpreter::moves_until`], but a long range is tried only at `candidates`. Every move that it visits is
    /// legal, and it may miss some.
    pub fn moves_among(
        &mut self,
        part: &Part,
        candidates: &[Int],
        mut visit: impl FnMut(RuleMove) -> Result<bool>,
    ) -> Result<bool> {
        self.run_rules(part, Extent::Among(candidates), &mut visit)
    }

    /// The answer to a question, given values for its free names. A range comes back as a list.
    pub fn answer(&mut self, question: &Question, free: &[Int], oracle: &mut dyn Oracle) -> Result<Value> {
        self.run_question(question, free, oracle).map_err(|fault| fault.into_error(self.rules, &question.source))
    }

    /// Like [`Interpreter::answer`], but `None` in place of an error where it meets a part that does not exist.
    pub fn answer_if_parts_exist(
        &mut self,
        question: &Question,
        free: &[Int],
        oracle: &mut dyn Oracle,
    ) -> Result<Option<Value>> {
        match self.run_question(question, free, oracle) {
            Err(fault) if fault.is_missing_part() => Ok(None),
            outcome => outcome.map(Some).map_err(|fault| fault.into_error(self.rules, &question.source)),
        }
    }

    /// The value of a closed form, given values for its free names.
    pub fn closed_form(&mut self, form: &ClosedForm, free: &[Int]) -> Result<Value> {
        let mut frame = frame(free.iter().cloned().map(Value::Int), form.slots.len());
        let value = self.evaluator(None).final_value(&form.expr, &mut frame);
        value.map_err(|fault| fault.into_error(self.rules, &form.source))
    }

    /// The value of one node of the rules, given the values in its slots.
    pub fn evaluate_in_rules(&mut self, expr: &Expr, frame: &mut [Value]) -> Result<Value> {
        let rules = self.rules;
        self.evaluator(None).value(expr, frame).map_err(|fault| fault.into_error(rules, rules.source()))
    }

    /// The value of one node of a question, given the values in the question's slots.
    pub fn evaluate(
        &mut self,
        question: &Question,
        expr: &Expr,
        frame: &mut [Value],
        oracle: &mut dyn Oracle,
    ) -> Result<Value> {
        let rules = self.rules;
        self.evaluator(Some(oracle)).value(expr, frame).map_err(|fault| fault.into_error(rules, &question.source))
    }

    /// Whether a claim holds at these values of its free names; `None` if a part that it meets does not exist.
    pub fn claim_holds(&mut self, claim: &Claim, free: &[Int], oracle: &mut dyn Oracle) -> Result<Option<bool>> {
        Ok(self.answer_if_parts_exist(&claim.question, free, oracle)?.map(|holds| holds == Value::Bool(true)))
    }

    fn run_question(&mut self, question: &Question, free: &[Int], oracle: &mut dyn Oracle) -> Result<Value, Fault> {
        let mut frame = frame(free.iter().cloned().map(Value::Int), question.slots.len());
        self.evaluator(Some(oracle)).final_value(&question.expr, &mut frame)
    }

    fn run_rules(
        &mut self,
        part: &Part,
        extent: Extent<'_>,
        visit: &mut dyn FnMut(RuleMove) -> Result<bool>,
    ) -> Result<bool> {
        for &rule in &self.rules.kinds()[part.kind].rules {
            if self.run_rule(rule, part, extent, visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn evaluator<'a>(&'a mut self, oracle: Option<&'a mut dyn Oracle>) -> Evaluator<'a> {
        let checked = &self.rules.0;
        Evaluator { functions: &checked.functions, kinds: &checked.kinds, state: &mut self.state, oracle, calls: 0 }
    }

    fn run_rule(
        &mut self,
        index: usize,
        part: &Part,
        extent: Extent<'_>,
        visit: &mut dyn FnMut(RuleMove) -> Result<bool>,
    ) -> Result<bool> {
        let rules = self.rules;
        let rule = &rules.rules()[index];
        let mut frame = frame(part.fields.iter().cloned(), rule.slots.len());
        let flow = self.evaluator(None).each(&rule.clauses, &mut frame, extent, &mut |evaluator, frame| {
            let result = evaluator.position(&rule.result, frame)?;
            let is_move = evaluator.first_missing(result.terms.iter().map(|(part, _)| part))?.is_none();
            let stop = is_move && visit(RuleMove { rule: index, result })?;
            Ok(if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        flow.map(|flow| flow.is_break()).map_err(|fault| fault.in_moves_of(part).into_error(rules, rules.source()))
    }
}

/// Why a constant has no value. It is only turned into an [`Error`] when someone will read it.
pub(crate) struct ConstantFault(Fault);

impl ConstantFault {
    pub fn into_error(self, rules_source: &Source, own_source: &Source) -> Error {
        self.0.into_plain_error(rules_source, own_source)
    }
}

/// The value of an expression with no free names or queries, before its rules are complete.
pub(crate) fn constant(
    expr: &Expr,
    slots: usize,
    functions: &boxcar::Vec<Function>,
    kinds: &[Kind],
    budget: &Budget,
) -> Result<Value, ConstantFault> {
    let mut state = State { meter: budget.meter(), remembered: FxHashMap::default() };
    let mut evaluator = Evaluator { functions, kinds, state: &mut state, oracle: None, calls: 0 };
    evaluator.value(expr, &mut frame(std::iter::empty(), slots)).map_err(ConstantFault)
}

/// A rule by which `from` leaves `to`, if a short search finds one.
pub(crate) fn rule_leading<'r>(rules: &'r Rules, from: &Part, to: &Part) -> Option<&'r Rule> {
    let mut leading = None;
    let search = Interpreter::new(rules, &Budget::unlimited().with_steps(10_000_000)).moves_until(from, |found| {
        leading = found.result.present().any(|(part, _)| part == to).then_some(found.rule);
        Ok(leading.is_some())
    });
    search.ok().and(leading).map(|index| &rules.rules()[index])
}
