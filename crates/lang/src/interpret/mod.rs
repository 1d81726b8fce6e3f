//! The plain interpreter. It defines what rules and questions mean; every faster method is tested against it.

mod evaluate;
mod fault;
mod forms;
mod gcd;
mod graphs;
mod grids;
mod integers;
mod library;
mod lists;
mod loops;
mod scans;
mod texts;

use std::ops::ControlFlow;

use evaluate::{Evaluator, Memory, frame};
use fault::Fault;
pub(crate) use fault::clipped;
use grundy_core::{Budget, Error, Int, Meter, Result, Source};
pub use integers::arithmetic;
use loops::Extent;

use crate::ir::{Expr, LibraryOp};
use crate::{Claim, ClosedForm, Function, Kind, Oracle, Part, Ply, Position, Question, Rule, Rules, State, Value};

/// One move of a part under normal or misère play.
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
    state: Memory,
}

impl<'r> Interpreter<'r> {
    /// An interpreter that spends `budget`.
    pub fn new(rules: &'r Rules, budget: &Budget) -> Interpreter<'r> {
        Interpreter { rules, state: Memory::new(budget) }
    }

    /// Another meter on its budget.
    pub(crate) fn meter(&self) -> Meter {
        self.state.meter.budget().meter()
    }

    pub(crate) fn spend(&mut self, steps: u64) -> Result<()> {
        self.state.meter.add(steps)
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
        let mut visit = self.plainly(|found| visit(found).map(|()| false))?;
        self.run_rule(rule, part, 0, Extent::Whole, &mut |ply, _| visit(ply)).map(drop)
    }

    /// Visits moves until `visit` returns true, and says whether it did. Loops of any length are begun.
    pub fn moves_until(&mut self, part: &Part, visit: impl FnMut(RuleMove) -> Result<bool>) -> Result<bool> {
        self.plies(part, 0, false, self.plainly(visit)?)
    }

    /// Like [`Interpreter::moves_until`], but a long range is tried only at `candidates`. Every move that it visits is
    /// legal, and it may miss some.
    pub fn moves_among(
        &mut self,
        part: &Part,
        candidates: &[Int],
        visit: impl FnMut(RuleMove) -> Result<bool>,
    ) -> Result<bool> {
        self.plies_among(part, 0, candidates, self.plainly(visit)?)
    }

    /// A visitor that sees only what a move leaves, which is refused under a convention where a move does more.
    fn plainly<V: FnMut(RuleMove) -> Result<bool>>(
        &self,
        mut visit: V,
    ) -> Result<impl FnMut(Ply) -> Result<bool> + use<V>> {
        if !self.rules.convention().is_plain() {
            return Err(Error::out_of_reach("this method is for normal and misère play only"));
        }
        Ok(move |Ply { rule, result, .. }| visit(RuleMove { rule, result }))
    }

    /// Visits the moves of a part under any convention until `visit` returns true, and says whether it did. If it
    /// never will, `is_whole` lets a hopeless loop be refused.
    pub fn plies(
        &mut self,
        part: &Part,
        mover: usize,
        is_whole: bool,
        mut visit: impl FnMut(Ply) -> Result<bool>,
    ) -> Result<bool> {
        self.plies_with_slots(part, mover, is_whole, |ply, _| visit(ply))
    }

    /// Like [`Interpreter::plies`], with the values that each move has in the slots of its rule.
    pub fn plies_with_slots(
        &mut self,
        part: &Part,
        mover: usize,
        is_whole: bool,
        mut visit: impl FnMut(Ply, &[Value]) -> Result<bool>,
    ) -> Result<bool> {
        let extent = if is_whole { Extent::Whole } else { Extent::MayEndEarly };
        self.run_rules(part, mover, extent, &mut visit)
    }

    /// Like [`Interpreter::moves_among`], under any convention.
    pub fn plies_among(
        &mut self,
        part: &Part,
        mover: usize,
        candidates: &[Int],
        mut visit: impl FnMut(Ply) -> Result<bool>,
    ) -> Result<bool> {
        self.run_rules(part, mover, Extent::Among(candidates), &mut |ply, _| visit(ply))
    }

    /// The result for a player who has no move: the lead from the payoffs, or else 1 for a win and -1 for a loss.
    pub fn result_when_stuck(&mut self, state: &State) -> Result<Int> {
        let (rules, mut total) = (self.rules, Int::ZERO);
        if !rules.convention().is_scoring {
            return Ok(if rules.convention().stuck_mover_wins() { Int::ONE } else { Int::NEG_ONE });
        }
        for (part, copies) in state.position.present() {
            let kind = &rules.kinds()[part.kind];
            let Some(payoff) = &kind.payoff else { continue };
            let paid = self.evaluator(None).int(payoff, &mut frame(part.fields.iter().cloned(), kind.condition_slots));
            total += copies * paid.map_err(|fault| fault.in_payoff_of(part).into_error(rules, rules.source()))?;
        }
        Ok(if state.mover == 0 { total } else { -total })
    }

    /// The answer to a question, given values for its free names. A range comes back as a list.
    pub fn answer(&mut self, question: &Question, free: &[Int], oracle: &mut dyn Oracle) -> Result<Value> {
        self.run_question(question, free, oracle).map_err(|fault| fault.into_error(self.rules, &question.source))
    }

    /// The same, where the free names may be of any type.
    pub fn answer_for(&mut self, question: &Question, free: &[Value], oracle: &mut dyn Oracle) -> Result<Value> {
        let mut frame = frame(free.iter().cloned(), question.slots.len());
        let value = self.evaluator(Some(oracle)).final_value(&question.expr, &mut frame);
        value.map_err(|fault| fault.into_error(self.rules, &question.source))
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

    /// The value of a [formula](Rules::formula), given values for its free names.
    pub fn formula(&mut self, formula: &Question, free: &[Value]) -> Result<Value> {
        let value = self.evaluator(None).value(&formula.expr, &mut frame(free.iter().cloned(), formula.slots.len()));
        value.map_err(|fault| fault.into_error(self.rules, &formula.source))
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

    /// The same, where the free names may be of any type.
    pub fn claim_holds_for(&mut self, claim: &Claim, free: &[Value], oracle: &mut dyn Oracle) -> Result<Option<bool>> {
        let (question, rules) = (&claim.question, self.rules);
        match self.evaluator(Some(oracle)).value(&question.expr, &mut frame(free.iter().cloned(), question.slots.len()))
        {
            Err(fault) if fault.is_missing_part() => Ok(None),
            holds => Ok(Some(holds.map_err(|fault| fault.into_error(rules, &question.source))? == Value::Bool(true))),
        }
    }

    fn run_question(&mut self, question: &Question, free: &[Int], oracle: &mut dyn Oracle) -> Result<Value, Fault> {
        let mut frame = frame(free.iter().cloned().map(Value::Int), question.slots.len());
        self.evaluator(Some(oracle)).final_value(&question.expr, &mut frame)
    }

    fn run_rules(
        &mut self,
        part: &Part,
        mover: usize,
        extent: Extent<'_>,
        visit: &mut dyn FnMut(Ply, &[Value]) -> Result<bool>,
    ) -> Result<bool> {
        for &rule in &self.rules.kinds()[part.kind].rules {
            if self.run_rule(rule, part, mover, extent, visit)? {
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
        mover: usize,
        extent: Extent<'_>,
        visit: &mut dyn FnMut(Ply, &[Value]) -> Result<bool>,
    ) -> Result<bool> {
        let rules = self.rules;
        let rule = &rules.rules()[index];
        if rule.player.is_some_and(|player| player != mover) {
            return Ok(false);
        }
        let mut frame = frame(part.fields.iter().cloned(), rule.slots.len());
        rule.mover.into_iter().for_each(|slot| frame[slot] = Value::Int(mover.into()));
        let flow = self.evaluator(None).each(&rule.clauses, &mut frame, extent, &mut |evaluator, frame| {
            let (result, ending) = evaluator.result(&rule.result, frame)?;
            let is_move = evaluator.first_missing(result.terms.iter().map(|(part, _)| part))?.is_none();
            let gain = rule.gain.and_then(|slot| frame[slot].as_int().cloned()).unwrap_or_default();
            let again = rule.again.is_some_and(|slot| frame[slot] == Value::Bool(true));
            let stop = is_move && visit(Ply { rule: index, result, ending, gain, again }, frame)?;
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
    let mut state = Memory::new(budget);
    let mut evaluator = Evaluator { functions, kinds, state: &mut state, oracle: None, calls: 0 };
    evaluator.value(expr, &mut frame(std::iter::empty(), slots)).map_err(ConstantFault)
}

/// The answer of a function of a graph for each vertex that has one, in ascending order, unless the graph is faulty.
pub(crate) fn rows_by_vertex(
    op: LibraryOp,
    edges: &Value,
    root: &Value,
    budget: &Budget,
) -> Option<Vec<(Value, Value)>> {
    let rows = graphs::by_vertex(op, edges.as_list()?, (None, root), Default::default(), &mut budget.meter()).ok()?;
    Some(rows.into_iter().map(|(vertex, row)| (vertex, Value::list(row))).collect())
}

/// A rule by which a part of `from` has a move that `leads_there`, if a short search finds one.
pub(crate) fn rule_leading<'r>(
    rules: &'r Rules,
    from: &State,
    leads_there: impl Fn(usize, &Ply) -> bool,
) -> Option<&'r Rule> {
    let (mut interpreter, mut leading) = (Interpreter::new(rules, &Budget::unlimited().with_steps(10_000_000)), None);
    for (term, (part, _)) in from.position.terms.iter().enumerate() {
        let visit = |ply: Ply| {
            leading = leads_there(term, &ply).then_some(ply.rule);
            Ok(leading.is_some())
        };
        if interpreter.plies(part, from.mover, false, visit).ok()? {
            break;
        }
    }
    leading.map(|index| &rules.rules()[index])
}
