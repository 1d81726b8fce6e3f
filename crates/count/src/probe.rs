//! Finding out with no law whether a loop fails.
//!
//! A probe is the loop without its queries: it only evaluates what they are made from, and checks that their parts exist.

use grundy_core::{Error, Int, Result};
use grundy_rules::ir::{ArithOp, Clause, Comprehension, Expr, Node, Query, Slot, UnaryOp};
use grundy_rules::{Type, Value};

use crate::automata::{Measure, Request};
use crate::loops::Loop;
use crate::planner::Planner;
use crate::syntax::list_of;

/// How many rounds of a probe are run where no automaton follows it.
const FIRST_ROUNDS: usize = 256;

struct Probe {
    clauses: Vec<Clause>,
    /// A slot that nothing reads.
    scratch: Slot,
    /// The names whose values come from a query.
    answers: Vec<Slot>,
    /// Whether what comes next is evaluated only for some answers.
    is_in_doubt: bool,
    /// Whether the loop evaluates all that the probe does.
    is_exact: bool,
}

impl Probe {
    /// A probe that fails wherever the loop does, if the loop has one.
    fn of(target: Loop<'_>) -> Option<Probe> {
        let scratch = target.frame.len();
        let mut probe = Probe { clauses: Vec::new(), scratch, answers: Vec::new(), is_in_doubt: false, is_exact: true };
        for clause in target.clauses {
            match clause {
                Clause::If(condition) => probe.condition(condition)?,
                _ if !probe.asks(clause.expr()) => probe.keep(clause.clone())?,
                Clause::Let(slot, value) => probe.evaluate(value).map(|()| probe.answers.push(*slot))?,
                Clause::For(..) => return None,
            }
        }
        if target.item.ty == Type::POSITION {
            probe.require(target.item)?
        } else {
            probe.evaluate(target.item)?
        }
        Some(probe)
    }

    fn asks(&self, expr: &Expr) -> bool {
        expr.walk().any(|inner| match inner.node {
            Node::Local(slot) => self.answers.contains(&slot),
            _ => inner.is_query(),
        })
    }

    /// Adds a clause, unless it holds a loop, which could make the probe as long as what it probes.
    fn keep(&mut self, clause: Clause) -> Option<()> {
        let has_loop = clause.expr().walk().any(|inner| matches!(inner.node, Node::Fold(..) | Node::Collect(_)));
        self.is_exact &= !self.is_in_doubt;
        (!has_loop).then(|| self.clauses.push(clause))
    }

    fn condition(&mut self, condition: &Expr) -> Option<()> {
        match &condition.node {
            _ if !self.asks(condition) => self.keep(Clause::If(condition.clone())),
            Node::And(left, right) => self.condition(left).and_then(|()| self.condition(right)),
            _ => self.evaluate(condition).map(|()| self.is_in_doubt = true),
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<()> {
        let is_lazy = match &expr.node {
            Node::Const(_) | Node::Local(_) => return Some(()),
            _ if !self.asks(expr) => return self.keep(Clause::Let(self.scratch, expr.clone())),
            Node::Query(_, position) | Node::Class(_, position) => return self.require(position),
            Node::And(..) | Node::Or(..) | Node::If(..) => true,
            // The rest of these cannot fail, whatever the answers are.
            Node::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr, ..) => return None,
            Node::Arith(ArithOp::Div | ArithOp::Mod, _, divisor) if divisor.as_int().is_none_or(Int::is_zero) => {
                return None;
            }
            Node::Arith(..) | Node::Unary(UnaryOp::Neg | UnaryOp::Abs | UnaryOp::Popcount, _) => false,
            Node::Not(_) | Node::AsInt(_) | Node::Compare(..) | Node::Same(..) | Node::In(..) | Node::List(_) => false,
            _ => return None,
        };
        expr.children().into_iter().try_for_each(|child| self.evaluate(child).map(|()| self.is_in_doubt |= is_lazy))
    }

    /// No copies of a position need no law, but its parts still have to exist.
    fn require(&mut self, position: &Expr) -> Option<()> {
        if self.asks(position) {
            return None;
        }
        let span = position.span;
        let none =
            Expr::new(Node::Copies(Box::new(Expr::int(0, span)), Box::new(position.clone())), Type::POSITION, span);
        self.keep(Clause::Let(self.scratch, Expr::new(Node::Query(Query::Wins, Box::new(none)), Type::BOOL, span)))
    }
}

impl Planner<'_> {
    /// Whether it can be shown that no round of a loop of the question fails. A fault that is certain is the error.
    pub fn cannot_fail(&mut self, target: Loop<'_>) -> Result<bool> {
        let Some(Probe { clauses, is_exact, .. }) = Probe::of(target) else { return Ok(false) };
        let probe = Comprehension { clauses, item: list_of(Vec::new(), target.item) };
        let frame = &[target.frame, &[Value::Bool(false)]].concat();
        let request =
            Request { site: target.site, measure: Measure::Probe, frame, target: None, effort: self.least_effort() };
        let tried = match self.by_automaton(request, || probe.clone(), |_| Ok(true)) {
            Err(Error::Stopped(_)) => {
                let mut rounds = 0..FIRST_ROUNDS;
                self.first_item(&probe, frame, &|_| false, &mut || rounds.next().is_some()).map(|_| false)
            }
            decided => decided,
        };
        match tried {
            Err(Error::Input(_)) if !is_exact => Ok(false),
            Err(error) => self.given_up(error).map(|_| false),
            decided => decided,
        }
    }
}
