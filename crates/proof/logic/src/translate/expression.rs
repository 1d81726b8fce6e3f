//! The term of each sort of node.

use grundy_core::{Error, Result, StopReason};
use grundy_rules::ir::{CompareOp, Expr, FunctionId, KindId, Node};

use super::term::{Frame, Shape};
use super::{Term, Translator, unsupported};
use crate::{Formula, Linear, Part, Position};

/// The most nodes of a function with every call written out.
const MAX_INLINED: u64 = 100_000;

/// What an item of a constant list takes as a term, and again in the formulas that are made of it.
const BYTES_PER_ITEM: usize = 256;

/// The most characters of an expression that a message quotes.
const MAX_QUOTED: usize = 80;

impl Translator<'_> {
    pub(super) fn term(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Term> {
        self.meter.add(20)?;
        self.node(expr, frame).map_err(|error| self.blame(error, expr, frame))
    }

    /// Names the expression as the obstacle, unless one inside it already is.
    pub(super) fn blame(&self, error: Error, expr: &Expr, frame: &Frame) -> Error {
        if error.stop_reason() != Some(StopReason::OutOfReach) {
            return error;
        }
        error.reached(|| {
            let text = frame.source.slice(expr.span).split_whitespace().collect::<Vec<_>>().join(" ");
            let (quoted, cut) = text.split_at(text.floor_char_boundary(MAX_QUOTED));
            format!("no automaton in {} follows `{quoted}{}`", self.numeration, if cut.is_empty() { "" } else { "…" })
        })
    }

    pub(super) fn int(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Linear> {
        self.term(expr, frame).map(Term::into_number)
    }

    pub(super) fn truth(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Formula> {
        self.term(expr, frame).map(Term::into_truth)
    }

    pub(super) fn terms(&mut self, exprs: &[Expr], frame: &mut Frame) -> Result<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr, frame)).collect()
    }

    fn node(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Term> {
        Ok(match &expr.node {
            Node::Const(value) => {
                let items = value.as_list().map_or(0, <[_]>::len);
                self.meter.budget().reserve(items * BYTES_PER_ITEM)?;
                self.meter.add(items as u64 / 4)?;
                Term::constant(value)?
            }
            Node::Local(slot) => frame.slots.get(*slot).cloned().flatten().ok_or_else(unsupported)?,
            Node::Let { slot, value, body } => {
                let value = self.term(value, frame)?;
                frame.set(*slot, value);
                self.term(body, frame)?
            }
            Node::AsInt(condition) => {
                let truth = self.truth(condition, frame)?;
                Term::Number(self.only_if(truth, 1.into())?)
            }
            Node::Unary(grundy_rules::ir::UnaryOp::Isqrt, operand)
                if let Some(base) = self.base_of_five_squares(operand) =>
            {
                let base = self.int(base, frame)?;
                Term::Number(self.times_root_five(&base)?)
            }
            Node::Unary(op, operand) => {
                let operand = self.int(operand, frame)?;
                self.unary(*op, &operand)?
            }
            Node::Arith(op, left, right) => {
                let (left, right) = (self.int(left, frame)?, self.int(right, frame)?);
                Term::Number(self.arithmetic(*op, &left, &right)?)
            }
            Node::Compare(op, left, right) => {
                let (left, right) = (self.int(left, frame)?, self.int(right, frame)?);
                Term::Truth(self.comparison(*op, &left, &right)?)
            }
            Node::Not(operand) => Term::Truth(!self.truth(operand, frame)?),
            Node::And(left, right) => Term::Truth(self.short_circuit(true, left, right, frame)?),
            Node::Or(left, right) => Term::Truth(self.short_circuit(false, left, right, frame)?),
            Node::If(condition, then, otherwise) => self.conditional(condition, [then, otherwise], frame)?,
            Node::Call(id, arguments) => self.call(*id, arguments, frame)?,
            Node::Range(low, high) => Shape::Range(self.int(low, frame)?, self.int(high, frame)?).into(),
            Node::List(items) => Shape::Items(self.terms(items, frame)?).into(),
            Node::Same(left, right) => {
                let (left, right) = (self.term(left, frame)?, self.term(right, frame)?);
                Term::Truth(self.same(&left, &right)?)
            }
            Node::In(item, list) => {
                let (item, list) = (self.term(item, frame)?, self.term(list, frame)?.into_list());
                Term::Truth(self.contains(&list, &item)?)
            }
            Node::ListOp(op, arguments) => {
                let arguments = self.terms(arguments, frame)?;
                self.list_operation(*op, arguments)?
            }
            Node::Collect(inner) => self.collect(inner, frame)?,
            Node::Fold(op, inner) => self.fold(*op, inner, frame)?,
            Node::Nothing => Term::Position(Position::of([])),
            Node::Part(kind, fields) => Term::Position(self.part(*kind, fields, frame)?),
            Node::Plus(left, right) => {
                let (left, right) = (self.term(left, frame)?, self.term(right, frame)?);
                Term::Position(left.into_position().plus(&right.into_position())?)
            }
            Node::Copies(count, position) => {
                let (count, position) = (self.int(count, frame)?, self.term(position, frame)?);
                Term::Position(self.copies(&count, position.into_position())?)
            }
            Node::Query(query, about) => self.query(*query, about, frame)?,
            Node::Choices(..) | Node::Library(..) | Node::Measure(..) | Node::Class(..) => return Err(unsupported()),
        })
    }

    fn comparison(&mut self, op: CompareOp, left: &Linear, right: &Linear) -> Result<Formula> {
        match op {
            CompareOp::Eq => self.equal(left, right),
            CompareOp::Ne => self.equal(left, right).map(|equal| !equal),
            CompareOp::Lt => self.less(left, right),
            CompareOp::Le => self.at_most(left, right),
            CompareOp::Gt => self.less(right, left),
            CompareOp::Ge => self.at_most(right, left),
        }
    }

    /// `and` if `goes_on` is true, and `or` if it is false.
    fn short_circuit(&mut self, goes_on: bool, left: &Expr, right: &Expr, frame: &mut Frame) -> Result<Formula> {
        let left = self.truth(left, frame)?;
        if left.as_truth() == Some(!goes_on) {
            return Ok(left);
        }
        let when = if goes_on { left.clone() } else { !left.clone() };
        let right = self.within(&[], &when, |this| this.truth(right, frame))?;
        Ok(if goes_on { left.and(right) } else { left.or(right) })
    }

    fn conditional(&mut self, condition: &Expr, branches: [&Expr; 2], frame: &mut Frame) -> Result<Term> {
        let condition = self.truth(condition, frame)?;
        let mut cases = Vec::new();
        for (when, branch) in [condition.clone(), !condition].into_iter().zip(branches) {
            if when.as_truth() != Some(false) {
                let term = self.within(&[], &when, |this| this.term(branch, frame))?;
                cases.push((when, term));
            }
        }
        self.choose(cases)
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr], frame: &mut Frame) -> Result<Term> {
        let function = self.rules.function(id);
        if function.inlined_size.is_none_or(|size| size > MAX_INLINED) {
            return Err(unsupported());
        }
        let mut inner = Frame::new(self.rules.source(), self.terms(arguments, frame)?);
        self.term(&function.body, &mut inner)
    }

    fn part(&mut self, kind: KindId, fields: &[Expr], frame: &mut Frame) -> Result<Position> {
        self.require_numeric(kind)?;
        let fields = self.terms(fields, frame)?.into_iter().map(Term::into_number).collect();
        Ok(Position::of([Part { kind, fields, copies: 1.into() }]))
    }

    fn copies(&mut self, count: &Linear, mut position: Position) -> Result<Position> {
        let is_negative = self.is_negative(count)?;
        self.fail_if(is_negative);
        for part in position.cases.iter_mut().flat_map(|case| &mut case.parts) {
            part.copies = self.product(&part.copies, count)?;
        }
        Ok(position)
    }
}
