//! The oracle that finds a plan for each long loop of a question.

use std::collections::VecDeque;
use std::sync::Arc;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Result, Span, with_deep_stack};
use grundy_logic::Need;
use grundy_rules::ir::{ArithOp, Expr, Node, Query};
use grundy_rules::limits::MAX_BITS;
use grundy_rules::{Impartial, Interpreter, Oracle, Position, Question, Rules, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::automata::Jobs;
use crate::effort::{Attempt, Effort, Load};
use crate::loops::Site;
use crate::plan::Plan;
use crate::syntax::count_lengths;
use crate::{Backend, LawBody, LawForCounting, WinningMoves};

/// A question with the plans that earlier answers have built for it.
///
/// The free names, and large constants, become tracks of the plans' automata. So a second answer costs time in
/// proportion to the digits of its numbers, and nothing else.
pub struct Prepared {
    rules: Rules,
    question: Question,
    memory: Memory,
}

/// What lasts from one answer to the next.
#[derive(Default)]
pub(crate) struct Memory {
    pub forced: Option<Plan>,
    pub loads: FxHashMap<Site, Load>,
    pub jobs: Jobs,
    laws: FxHashMap<Need, Attempt<Arc<LawForCounting>>>,
    noted: FxHashSet<(Site, Option<Plan>, bool)>,
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prepared").field("question", &self.question.source.text()).finish_non_exhaustive()
    }
}

impl Prepared {
    /// A question that is checked against `rules`. Plans are built when an answer first needs them.
    pub fn new(rules: &Rules, mut question: Question) -> Prepared {
        count_lengths(&mut question.expr);
        Prepared { rules: rules.clone(), question, memory: Memory::default() }
    }

    /// Tries `plan`, and no other, on every loop however short.
    #[must_use]
    pub fn forcing(mut self, plan: Plan) -> Prepared {
        self.memory.forced = Some(plan);
        self
    }

    /// The question.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The answer for these values of the free names. Every call must have a backend for the same rules.
    pub fn answer(&mut self, free: &[Int], backend: &mut dyn Backend, budget: &Budget) -> Result<Value> {
        let mut planner = Planner::new(&self.rules, &self.question, &mut self.memory, backend, budget);
        Interpreter::new(&self.rules, budget).answer(&self.question, free, &mut planner)
    }

    /// Counts the winning moves of a question that is a position, and lists up to `limit`. It may be a sum over a
    /// range of any length.
    ///
    /// # Panics
    /// If the question is not a position, or has free names.
    pub fn winning_moves(&mut self, limit: usize, backend: &mut dyn Backend, budget: &Budget) -> Result<WinningMoves> {
        assert!(self.question.expr.ty == Type::POSITION && self.question.free == 0, "the question is one position");
        let mut planner = Planner::new(&self.rules, &self.question, &mut self.memory, backend, budget);
        let frame = vec![Value::Bool(false); self.question.slots.len()];
        with_deep_stack(|| {
            let sum = planner.sum(&self.question.expr, &frame)?;
            planner.moves_of_sum(&sum, &frame, limit, None)
        })
    }
}

/// Counts the winning moves of a position whose parts exist, and lists up to `limit`, without walking a long rule.
pub fn winning_moves(
    rules: &Rules,
    position: &Position,
    limit: usize,
    backend: &mut dyn Backend,
    budget: &Budget,
) -> Result<WinningMoves> {
    without_a_question(rules, backend, budget, |planner| {
        planner.moves_of_sum(&position.clone().into(), &[], limit, None)
    })
}

/// Like [`winning_moves`], for the moves that change the value of a position by `change`.
pub fn changing_moves(
    (rules, impartial): (&Rules, Impartial),
    position: &Position,
    change: &Int,
    limit: usize,
    backend: &mut dyn Backend,
    budget: &Budget,
) -> Result<WinningMoves> {
    without_a_question(rules, backend, budget, |planner| planner.changing_moves(impartial, position, change, limit))
}

fn without_a_question<T>(
    rules: &Rules,
    backend: &mut dyn Backend,
    budget: &Budget,
    work: impl FnOnce(&mut Planner<'_>) -> T,
) -> T {
    let expr = Expr::new(Node::Nothing, Type::POSITION, Span::default());
    let question = Question { source: rules.source().clone(), slots: Vec::new(), free: 0, expr };
    with_deep_stack(|| work(&mut Planner::new(rules, &question, &mut Memory::default(), backend, budget)))
}

pub(crate) struct Planner<'a> {
    pub rules: &'a Rules,
    pub question: &'a Question,
    pub memory: &'a mut Memory,
    pub backend: &'a mut dyn Backend,
    pub budget: &'a Budget,
    /// The laws that the walk in progress rests on.
    pub periods: Vec<Arc<LawForCounting>>,
    /// Whether a plan has used a conjectured law.
    pub has_guessed: bool,
    /// Interpreters that are not in use. An evaluation may start another, through a plan.
    idle: Vec<Interpreter<'a>>,
}

impl<'a> Planner<'a> {
    fn new(
        rules: &'a Rules,
        question: &'a Question,
        memory: &'a mut Memory,
        backend: &'a mut dyn Backend,
        budget: &'a Budget,
    ) -> Planner<'a> {
        Planner { rules, question, memory, backend, budget, periods: Vec::new(), has_guessed: false, idle: Vec::new() }
    }

    pub fn with_interpreter<T>(&mut self, work: impl FnOnce(&mut Interpreter<'a>, &mut Self) -> T) -> T {
        let mut interpreter = self.idle.pop().unwrap_or_else(|| Interpreter::new(self.rules, self.budget));
        let result = work(&mut interpreter, self);
        self.idle.push(interpreter);
        result
    }

    /// The value of a node of the question.
    pub fn evaluate(&mut self, expr: &Expr, frame: &[Value]) -> Result<Value> {
        match &expr.node {
            Node::Const(value) => Ok(value.clone()),
            Node::Local(slot) => Ok(frame[*slot].clone()),
            _ => self.with_interpreter(|interpreter, this| {
                interpreter.evaluate(this.question, expr, &mut frame.to_vec(), this)
            }),
        }
    }

    /// Tries the plans in turn. The inner error is why the likeliest one did not apply.
    pub fn try_plans<T>(
        &mut self,
        site: Site,
        plans: &[Plan],
        mut attempt: impl FnMut(&mut Self, Plan) -> Result<Option<T>>,
    ) -> Result<Result<T, Option<Error>>> {
        let (mut obstacle, forced) = (None, self.memory.forced);
        let mut waiting: VecDeque<Plan> =
            plans.iter().copied().filter(|&plan| forced.is_none_or(|forced| forced == plan)).collect();
        loop {
            // A law stays a formula when its automaton is too large, and that would take long to find again.
            let pieces = waiting.iter().position(|&plan| plan == Plan::Pieces);
            let next = pieces.filter(|_| waiting[0] == Plan::Automaton && self.has_a_formula_for_a_law());
            let Some(plan) = waiting.remove(next.unwrap_or(0)) else { break };
            match attempt(self, plan) {
                Ok(Some(found)) => {
                    self.note(site, Some(plan), true, || format!("by {}", plan.description()));
                    return Ok(Ok(found));
                }
                Ok(None) => {}
                Err(error) => {
                    let error = self.given_up(error)?;
                    self.note(site, Some(plan), false, || format!("not by {}: {error}", plan.description()));
                    if obstacle.is_none() || plan == Plan::Automaton {
                        obstacle = Some(error);
                    }
                }
            }
        }
        Ok(Err(obstacle))
    }

    fn has_a_formula_for_a_law(&self) -> bool {
        self.memory.laws.values().flatten().any(|law| matches!(law.body, LawBody::Expression(_)))
    }

    /// Hands back the stop of a mere attempt. Bad input, and the end of the whole budget, stay errors.
    pub fn given_up(&self, error: Error) -> Result<Error> {
        match (error.stop_reason(), self.budget.check()) {
            (Some(_), Ok(())) => Ok(error),
            _ => Err(error),
        }
    }

    /// Tells `--verbose` how a site is answered, once.
    pub fn note(&mut self, site: Site, plan: Option<Plan>, applies: bool, how: impl FnOnce() -> String) {
        if self.memory.noted.insert((site, plan, applies)) {
            self.budget.note(|| format!("{}: {}", self.describe(site), how()));
        }
    }

    /// The law for a need, if it is worth the effort.
    pub fn law(&mut self, need: &Need, effort: Effort) -> Result<Arc<LawForCounting>> {
        match self.memory.laws.get(need) {
            Some(Ok(law)) if effort.accepts(law.status) => return Ok(law.clone()),
            Some(Ok(_)) => return Err(Error::out_of_reach("the law is only conjectured")),
            Some(Err((tried, error))) if !effort.far_exceeds(*tried) => return Err(error.clone()),
            _ => {}
        }
        let found = match self.backend.law(need, effort.limit()) {
            Ok(law) => Ok(law),
            Err(error) => Err((effort, self.given_up(error)?)),
        };
        self.memory.laws.insert(need.clone(), found.clone());
        found.map_err(|(_, error)| error)
    }

    pub fn rely_on(&mut self, law: &Arc<LawForCounting>) {
        self.has_guessed |= !law.status.is_certain();
        self.backend.rely_on(law);
    }

    /// A proved law that some plan has already called for.
    pub fn proved_law(&self, need: &Need) -> Option<&Arc<LawForCounting>> {
        self.memory.laws.get(need)?.as_ref().ok().filter(|law| law.status.is_certain())
    }

    fn plan(&mut self, expr: &Expr, frame: &[Value], modulus: Option<&Int>) -> Result<Option<Value>> {
        let answer = match &expr.node {
            Node::Fold(op, inner) => self.fold(*op, inner, expr.span, frame, modulus)?,
            Node::Collect(inner) => self.collect(inner, expr.span, frame)?,
            Node::Choices(choice, size, inner) => {
                self.count_choices(*choice, size, inner, expr.span, frame, modulus)?.map(Value::Int)
            }
            Node::Query(Query::WinningMoves, about)
                if let Some(count) = self.moves_in_words(about, frame, modulus)? =>
            {
                return Ok(Some(Value::Int(count)));
            }
            Node::Query(Query::WinningMoves, about) => {
                let sum = self.sum(about, frame)?;
                Some(Value::Int(self.moves_of_sum(&sum, frame, 0, modulus)?.count))
            }
            Node::Query(query, about) => self.query_of_families(*query, about, frame)?,
            _ => None,
        };
        match answer.as_ref().and_then(Value::as_int) {
            Some(number) if number.bit_len() > MAX_BITS => Err(self.too_large(expr.span)),
            _ => Ok(answer),
        }
    }

    pub fn too_large(&self, span: Span) -> Error {
        let error = self.question.source.error(span, format!("this number is too large: the limit is {MAX_BITS} bits"));
        error.hint("for an answer that is only needed modulo M, use `--mod M`")
    }
}

impl Oracle for Planner<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        match self.value_by_own_laws(impartial, position)? {
            Some(value) => Ok(value),
            None => self.backend.value(impartial, position),
        }
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        match self.wins_by_periods(position) {
            Some(wins) => Ok(wins),
            None => self.backend.wins(position),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        Ok(self.moves_of_sum(&position.clone().into(), &[], 0, None)?.count)
    }

    fn shortcut(&mut self, expr: &Expr, frame: &[Value]) -> Result<Option<Value>> {
        match &expr.node {
            Node::Arith(ArithOp::Mod, inner, modulus) => match modulus.as_int().filter(|&modulus| *modulus > Int::ZERO)
            {
                Some(modulus) => self.plan(inner, frame, Some(modulus)),
                None => Ok(None),
            },
            _ => self.plan(expr, frame, None),
        }
    }
}
