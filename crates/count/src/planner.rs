//! The oracle that finds a plan for each long loop of a question.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Result, Span, with_deep_stack};
use grundy_logic::Need;
use grundy_rules::State;
use grundy_rules::ir::{ArithOp, Expr, FoldOp, KindId, Measure, Node, Query};
use grundy_rules::limits::MAX_BITS;
use grundy_rules::{Impartial, Interpreter, Oracle, Partizan, Position, Question, Rules, Type, Value};
use grundy_values::CanonicalForm;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::automata::{Column, Jobs};
use crate::columns::Totals;
use crate::effort::Effort;
use crate::loops::{Load, Site, separate_sites};
use crate::periodic::Classes;
use crate::plan::Plan;
use crate::syntax::count_lengths;
use crate::{Backend, LawBody, LawForCounting, Thresholds, WinningMoves};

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
    /// For each kind of heap, how many have had their moves counted, and their residue classes.
    pub classes: FxHashMap<KindId, (u64, Option<Classes>)>,
    pub totals: FxHashMap<(Site, Option<FoldOp>), Option<Box<Totals>>>,
    /// Whether some law has come as a formula, which it does when its automaton is too large.
    pub has_a_formula: bool,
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
        separate_sites(&mut question);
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

    /// Drops the totals of stretches that earlier answers have left for later ones.
    pub fn forget_totals(&mut self) {
        self.memory.totals.values_mut().flatten().for_each(|totals| totals.forget());
    }

    /// The answer for these values of the free names. Every call must have a backend for the same rules.
    ///
    /// It may rest on whatever an earlier answer has, unless [`Prepared::forget_totals`] has been called since.
    pub fn answer(&mut self, free: &[Int], backend: &mut dyn Backend, budget: &Budget) -> Result<Value> {
        self.answer_for(&Vec::from_iter(free.iter().cloned().map(Value::Int)), backend, budget)
    }

    /// The same, where the free names may be of any type.
    pub fn answer_for(&mut self, free: &[Value], backend: &mut dyn Backend, budget: &Budget) -> Result<Value> {
        let budget = &*counting_steps(budget);
        let mut planner = Planner::new(&self.rules, &self.question, &mut self.memory, backend, budget);
        Interpreter::new(&self.rules, budget).answer_for(&self.question, free, &mut planner)
    }

    /// Whether earlier answers have left what [`Prepared::answer_rows`] needs.
    #[doc(hidden)]
    pub fn takes_rows(&self) -> bool {
        self.memory.jobs.for_rows(&self.question).is_some()
    }

    /// The answers for a column of values of each free name. `None` leaves the rows to be answered one by one.
    #[doc(hidden)]
    pub fn answer_rows(
        &mut self,
        free: &[Column],
        backend: &mut dyn Backend,
        budget: &Budget,
    ) -> Result<Option<Column>> {
        self.memory.jobs.moves_of_rows(&self.question, free, backend, budget)
    }

    /// Counts the winning moves of a question that is a position, and lists up to `limit`. It may be a sum over a
    /// range of any length.
    ///
    /// # Panics
    /// If the question is not a position, or has free names.
    pub fn winning_moves(&mut self, limit: usize, backend: &mut dyn Backend, budget: &Budget) -> Result<WinningMoves> {
        assert!(self.question.expr.ty == Type::POSITION && self.question.free == 0, "the question is one position");
        let budget = &*counting_steps(budget);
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

/// The same budget, with a limit on steps if it has none, since only then are they counted. A backend's own steps
/// count too if it shares this.
pub fn counting_steps(budget: &Budget) -> Cow<'_, Budget> {
    budget.steps_left().map_or_else(|| Cow::Owned(budget.clone().with_steps(u64::MAX)), |_| Cow::Borrowed(budget))
}

fn without_a_question<T>(
    rules: &Rules,
    backend: &mut dyn Backend,
    budget: &Budget,
    work: impl FnOnce(&mut Planner<'_>) -> T,
) -> T {
    let (expr, budget) = (Expr::new(Node::Nothing, Type::POSITION, Span::default()), &*counting_steps(budget));
    let question = Question { source: rules.source().clone(), slots: Vec::new(), free: 0, expr };
    with_deep_stack(|| work(&mut Planner::new(rules, &question, &mut Memory::default(), backend, budget)))
}

pub(crate) struct Planner<'a> {
    pub rules: &'a Rules,
    pub question: &'a Question,
    pub memory: &'a mut Memory,
    pub backend: &'a mut dyn Backend,
    pub budget: &'a Budget,
    pub thresholds: &'static Thresholds,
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
        let (thresholds, periods, idle) = (backend.thresholds(), Vec::new(), Vec::new());
        Planner { rules, question, memory, backend, budget, thresholds, periods, has_guessed: false, idle }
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
        let law = self.backend.law(need, effort.limit())?;
        self.memory.has_a_formula |= matches!(law.body, LawBody::Expression(_));
        Ok(law)
    }

    pub fn least_effort(&self) -> Effort {
        Effort::ahead(self.thresholds.least_steps)
    }

    pub fn rely_on(&mut self, law: &Arc<LawForCounting>) {
        self.has_guessed |= !law.status.is_certain();
        self.backend.rely_on(law);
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

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        self.backend.measure(measure, state)
    }

    fn canonical_form(&mut self, partizan: Partizan, position: &Position) -> Result<CanonicalForm> {
        Ok(self.backend.canonical_forms(partizan, std::slice::from_ref(position))?.remove(0))
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        self.backend.genus(position)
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
