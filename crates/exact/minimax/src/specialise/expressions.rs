//! The symbolic value of each sort of node.

use std::rc::Rc;

use grundy_rules::ir::{ArithOp, CompareOp, Expr, FunctionId, Node, Slot, UnaryOp};
use grundy_rules::primes::primes_up_to;
use grundy_rules::{Type, Value};

use super::evaluator::Evaluator;
use super::symbolic::{Halt, Run, Symbolic, TOO_LONG};
use super::tables::Tabulation;
use crate::nest::Step;
use crate::shape::MOST_PARTS;
use crate::terms::{Id, ONE, Table, ZERO};

/// A function that recurses on the state itself would be written out for ever.
const DEEPEST_CALL: usize = 48;

/// The most values of a number for which an expression is worked out in advance.
const MOST_TABULATED: i64 = 1 << 22;

pub type Frame = [Symbolic];

pub fn frame_of(first: impl IntoIterator<Item = Symbolic>, slots: usize) -> Vec<Symbolic> {
    first.into_iter().chain(std::iter::repeat(Symbolic::Word(ZERO))).take(slots).collect()
}

impl Evaluator<'_> {
    pub fn word(&mut self, expr: &Expr, frame: &mut Frame) -> Run<Id> {
        self.value(expr, frame)?.word()
    }

    pub fn condition(&mut self, expr: &Expr, frame: &mut Frame) -> Run<Id> {
        let word = self.word(expr, frame)?;
        // A boolean from a table is a plain number.
        let condition = if self.terms.is_boolean(word) { word } else { self.terms.compare(CompareOp::Ne, word, ZERO) };
        Ok(self.simplified(condition))
    }

    pub fn value(&mut self, expr: &Expr, frame: &mut Frame) -> Run<Symbolic> {
        self.charge(10)?;
        match &expr.node {
            Node::Const(value) => return Ok(Symbolic::of(value.clone(), &mut self.terms)),
            Node::Local(slot) => return Ok(frame[*slot].clone()),
            _ => {}
        }
        let is_plain = !matches!(expr.ty, Type::POSITION | Type::RESULT);
        if is_plain
            && matches!(expr.node, Node::Collect(_) | Node::Fold(..) | Node::Call(..))
            && let (mut constants, None) = self.constants_in(expr, frame, 0)
        {
            return self.interpreted(expr, &mut constants);
        }
        let (mark, nests) = (self.facts.mark(), self.nests.len());
        match self.node(expr, frame) {
            Err(Halt::Unsupported(reason)) if is_plain && !self.terms.is_spoilt => {
                self.facts.go_back(mark);
                self.nests.truncate(nests);
                self.tabulated(expr, frame)?.ok_or(Halt::Unsupported(reason))
            }
            value => value,
        }
    }

    pub fn values(&mut self, exprs: &[Expr], frame: &mut Frame) -> Run<Vec<Symbolic>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }

    fn node(&mut self, expr: &Expr, frame: &mut Frame) -> Run<Symbolic> {
        let word = match &expr.node {
            Node::Let { slot, value, body } => {
                frame[*slot] = self.value(value, frame)?;
                return self.value(body, frame);
            }
            Node::If(condition, then, otherwise) => return self.choice(condition, [then, otherwise], frame),
            Node::Call(id, arguments) => return self.call(*id, arguments, frame, Self::value),
            Node::Range(low, high) => return Ok(Symbolic::Range(self.word(low, frame)?, self.word(high, frame)?)),
            Node::List(items) => return Ok(Symbolic::list(self.values(items, frame)?)),
            Node::Collect(inner) => return self.collect(inner, frame).map(|items| Symbolic::List(items.into())),
            Node::Fold(op, inner) => return self.fold(*op, inner, frame),
            Node::ListOp(..) | Node::Library(..) | Node::Same(..) | Node::In(..) => return self.of_lists(expr, frame),
            Node::Nothing | Node::Part(..) | Node::Plus(..) | Node::Copies(..) => return self.parts(expr, frame),
            Node::AsInt(operand) => self.word(operand, frame)?,
            Node::Unary(UnaryOp::Primes, most) => return self.word(most, frame).and_then(|most| self.primes(most)),
            Node::Unary(op, operand) => self.word(operand, frame).and_then(|operand| self.unary(*op, operand))?,
            Node::Arith(op, left, right) => {
                let (left, right) = (self.word(left, frame)?, self.word(right, frame)?);
                self.arithmetic(*op, left, right)?
            }
            Node::Compare(op, left, right) => {
                let (left, right) = (self.word(left, frame)?, self.word(right, frame)?);
                self.terms.compare(*op, left, right)
            }
            Node::Not(operand) => self.condition(operand, frame).map(|operand| self.terms.not(operand))?,
            Node::And(left, right) | Node::Or(left, right) => {
                let (left, is_and) = (self.condition(left, frame)?, matches!(expr.node, Node::And(..)));
                let goes_on = if is_and { left } else { self.terms.not(left) };
                let right = self.inside(Step::If(goes_on), |this| this.condition(right, frame))?.unwrap_or(ZERO);
                if is_and { self.terms.all([left, right]) } else { self.terms.any([left, right]) }
            }
            Node::Const(_) | Node::Local(_) => unreachable!("`value` does these"),
            Node::Query(..) | Node::Measure(..) | Node::Class(..) | Node::Choices(..) => {
                unreachable!("rules ask no questions")
            }
        };
        Ok(Symbolic::Word(word))
    }

    fn choice(&mut self, condition: &Expr, [then, otherwise]: [&Expr; 2], frame: &mut Frame) -> Run<Symbolic> {
        let condition = self.condition(condition, frame)?;
        let denial = self.terms.not(condition);
        let then = self.inside(Step::If(condition), |this| this.value(then, frame))?;
        match (then, self.inside(Step::If(denial), |this| this.value(otherwise, frame))?) {
            (Some(then), Some(otherwise)) => then.or_else(condition, &otherwise, &mut self.terms),
            (then, otherwise) => then.or(otherwise).ok_or(Halt::Fails),
        }
    }

    /// Hands the body of a function, with its frame, to `body`.
    pub fn call<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        frame: &mut Frame,
        body: impl FnOnce(&mut Self, &Expr, &mut Frame) -> Run<T>,
    ) -> Run<T> {
        let function = self.rules.function(id);
        let mut inner = frame_of(self.values(arguments, frame)?, function.slots);
        if self.calls == DEEPEST_CALL {
            return Err(Halt::Unsupported("a function recurses on the state"));
        }
        self.calls += 1;
        let result = grundy_core::with_deep_stack(|| body(self, &function.body, &mut inner));
        self.calls -= 1;
        result
    }

    fn unary(&mut self, op: UnaryOp, operand: Id) -> Run<Id> {
        let condition = match op {
            UnaryOp::IsPrime | UnaryOp::Divisors | UnaryOp::PrimeFactors | UnaryOp::Primes => {
                return Err(Halt::Unsupported("the rules factor a number of the state"));
            }
            UnaryOp::Isqrt => self.terms.is_natural(operand),
            UnaryOp::TrailingZeros => self.terms.compare(CompareOp::Ne, operand, ZERO),
            _ => ONE,
        };
        self.require(condition).map(|()| self.terms.unary(op, operand))
    }

    /// The start of one table of primes.
    fn primes(&mut self, most: Id) -> Run<Symbolic> {
        let high = self.facts.bounds(&self.terms, most).1.max(1);
        if high >= MOST_TABULATED {
            return Err(TOO_LONG);
        }
        self.charge(high as u64)?;
        let primes = primes_up_to(high as usize, &mut self.meter)?;
        let counts = (0..=high as usize).map(|number| primes.partition_point(|&prime| prime <= number) as i64);
        let most = self.terms.binary(ArithOp::Max, most, ZERO);
        let count = self.terms.item(&Table::new(counts), most);
        let primes = Table::new(primes.iter().map(|&prime| prime as i64));
        Ok(Symbolic::Slice(primes, ZERO, self.terms.offset(count, -1), Type::INT_LIST))
    }

    fn arithmetic(&mut self, op: ArithOp, left: Id, right: Id) -> Run<Id> {
        let condition = match op {
            ArithOp::Div | ArithOp::Mod => self.terms.compare(CompareOp::Ne, right, ZERO),
            ArithOp::Pow | ArithOp::Shl | ArithOp::Shr => self.terms.is_natural(right),
            _ => ONE,
        };
        self.require(condition).map(|()| self.terms.binary(op, left, right))
    }

    fn parts(&mut self, expr: &Expr, frame: &mut Frame) -> Run<Symbolic> {
        let parts = match &expr.node {
            Node::Part(kind, fields) => vec![(*kind, self.values(fields, frame)?)],
            Node::Plus(left, right) => {
                [parts_of(self.value(left, frame)?)?, parts_of(self.value(right, frame)?)?].concat()
            }
            Node::Copies(count, position) => {
                let (count, parts) = (self.word(count, frame)?, parts_of(self.value(position, frame)?)?);
                let count = self.terms.as_const(count).filter(|count| (1..=MOST_PARTS as i64).contains(count));
                vec![parts; count.ok_or(TOO_MANY_PARTS)? as usize].concat()
            }
            _ => Vec::new(),
        };
        if parts.len() > MOST_PARTS { Err(TOO_MANY_PARTS) } else { Ok(Symbolic::Parts(parts)) }
    }

    /// A frame with the constants that an expression reads, and the names that are not constants if there are any.
    /// It stops once there are more than `most` of those.
    fn constants_in(&mut self, expr: &Expr, frame: &Frame, most: usize) -> (Vec<Value>, Option<Vec<(Slot, Type)>>) {
        let typed = |slot: Slot| {
            expr.walk().find(|it| matches!(it.node, Node::Local(own) if own == slot)).map(|it| (slot, it.ty))
        };
        let free = Rc::clone(
            self.free.entry(expr).or_insert_with(|| expr.free_slots().into_iter().filter_map(typed).collect()),
        );
        let (mut constants, mut others) = (vec![Value::Bool(false); frame.len()], Vec::new());
        for &(slot, ty) in free.iter() {
            match frame[slot].to_value(ty, &self.terms) {
                Some(value) => constants[slot] = value,
                None => others.push((slot, ty)),
            }
            if others.len() > most {
                break;
            }
        }
        (constants, Some(others).filter(|others| !others.is_empty()))
    }

    /// The value from the interpreter, if at most one name that it reads depends on the state, and that is a number.
    fn tabulated(&mut self, expr: &Expr, frame: &Frame) -> Run<Option<Symbolic>> {
        let (mut constants, others) = self.constants_in(expr, frame, 1);
        let (slot, number) = match others.as_deref() {
            None => return self.interpreted(expr, &mut constants).map(Some),
            Some(&[(slot, Type::INT)]) if let Symbolic::Word(number) = frame[slot] => (slot, number),
            _ => return Ok(None),
        };
        let (low, high) = self.facts.bounds(&self.terms, number);
        let blank = match expr.ty {
            _ if !(0..MOST_TABULATED).contains(&high.saturating_sub(low)) => return Ok(None),
            Type::INT | Type::BOOL => Value::Int(0.into()),
            Type::INT_LIST => Value::list([]),
            _ => return Ok(None),
        };
        let key = Tabulation { expr, constants: constants.clone(), range: (low, high) };
        let (results, faults) = match self.tables.tabulated.get(&key) {
            Some(known) => known.clone(),
            None => {
                let listed = Expr::new(Node::List(vec![expr.clone()]), expr.ty, expr.span);
                let (mut results, mut faults) = (Vec::new(), Vec::new());
                for value in low..=high {
                    constants[slot] = Value::Int(value.into());
                    // Within a list, a range is written out.
                    let result = match self.interpreter.evaluate_in_rules(&listed, &mut constants) {
                        Err(stop) if stop.stop_reason().is_some() => return Err(stop.into()),
                        result => result.ok().and_then(|list| list.as_list()?.first().cloned()),
                    };
                    self.meter.add(10)?;
                    faults.push(result.is_none().into());
                    results.push(result.unwrap_or_else(|| blank.clone()));
                }
                self.tables.tabulated.entry(key).or_insert((Value::list(results), Table::new(faults))).clone()
            }
        };
        let index = self.terms.offset(number, -low);
        let is_sound = self.terms.item(&faults, index);
        let is_sound = self.terms.is_zero(is_sound);
        self.require(is_sound)?;
        self.item_of_constant(&results, index).map(Some)
    }
}

pub const TOO_MANY_PARTS: Halt = Halt::Unsupported("a position has too many parts");

pub fn parts_of(position: Symbolic) -> Run<Vec<(grundy_rules::ir::KindId, Vec<Symbolic>)>> {
    if let Symbolic::Parts(parts) = position { Ok(parts) } else { Err(TOO_MANY_PARTS) }
}
