//! The value of each sort of node.

use std::sync::Arc;

use grundy_core::{Budget, Int, Meter, Span, arithmetic_steps};
use grundy_values::Forms;
use rustc_hash::FxHashMap;

use super::fault::{Fault, Outcome, clipped};
use super::{forms, gcd, integers, library, lists};
use crate::ir::{ArithOp, Choice, Class, Comprehension, Expr, FunctionId, KindId, LibraryOp, Measure, Node, Query};
use crate::limits::{MAX_CALL_DEPTH, MAX_DEPTH};
use crate::{Ending, FieldType, Function, Kind, Oracle, Part, Position, State, Type, Value, primes};

/// How many results of recursive functions are remembered before they are all forgotten.
const MAX_REMEMBERED: usize = 1 << 18;

/// Ample stack for one level of an expression, in any build.
const STACK_PER_LEVEL: usize = 4096;

/// What lasts from one evaluation to the next.
pub(super) struct Memory {
    pub meter: Meter,
    /// Results of recursive functions, so that a definition such as Fibonacci's is not exponential.
    pub remembered: FxHashMap<(FunctionId, Vec<Value>), Value>,
    forms: Option<Box<Forms>>,
}

impl Memory {
    pub fn new(budget: &Budget) -> Memory {
        Memory { meter: budget.meter(), remembered: FxHashMap::default(), forms: None }
    }
}

pub(super) struct Evaluator<'a> {
    pub functions: &'a boxcar::Vec<Function>,
    pub kinds: &'a [Kind],
    pub state: &'a mut Memory,
    /// Present for a question, outside the bodies of functions and conditions.
    pub oracle: Option<&'a mut dyn Oracle>,
    pub calls: usize,
}

impl Evaluator<'_> {
    pub fn value(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        Ok(match &expr.node {
            Node::Const(value) => value.clone(),
            Node::Local(slot) => frame[*slot].clone(),
            Node::Let { slot, value, body } => {
                frame[*slot] = self.value(value, frame)?;
                self.value(body, frame)?
            }
            Node::If(condition, then, otherwise) => {
                let branch = if self.boolean(condition, frame)? { then } else { otherwise };
                self.value(branch, frame)?
            }
            Node::AsInt(_) | Node::Arith(..) => Value::Int(self.int(expr, frame)?),
            Node::Compare(..) | Node::Not(_) | Node::And(..) | Node::Or(..) => Value::Bool(self.boolean(expr, frame)?),
            Node::Nothing | Node::Part(..) | Node::Plus(..) | Node::Copies(..) => self.position(expr, frame)?.into(),
            Node::Unary(op, operand) => {
                let operand = self.int(operand, frame)?;
                integers::unary(*op, &operand, expr.span, &mut self.state.meter)?
            }
            Node::Range(low, high) => Value::Range(Arc::new((self.int(low, frame)?, self.int(high, frame)?))),
            Node::Call(id, arguments) => self.call(*id, arguments, frame, expr.span)?,
            Node::Same(..) | Node::In(..) | Node::List(_) | Node::ListOp(..) | Node::Library(..) => {
                self.of_lists(expr, frame)?
            }
            Node::Measure(measure, about, mover) => self.measure(*measure, about, mover, frame)?,
            Node::Class(class, about) => self.class(*class, about, frame)?,
            Node::Collect(_) | Node::Fold(..) | Node::Query(..) | Node::Choices(..) => self.plannable(expr, frame)?,
        })
    }

    /// The value as an answer: written out, and with every part in it known to exist.
    pub fn final_value(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        let value = self.value(expr, frame)?;
        let mut pending = Vec::from_iter(expr.ty.holds_positions().then_some(&value));
        while let Some(next) = pending.pop() {
            self.state.meter.tick()?;
            pending.extend(next.as_list().unwrap_or_default());
            next.as_position().map_or(Ok(()), |position| self.require_parts(position, expr.span))?;
        }
        lists::written_out(value, &mut self.state.meter)
    }

    pub fn int(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<Int> {
        match &expr.node {
            Node::Const(Value::Int(number)) => Ok(number.clone()),
            Node::Local(slot) => Ok(into_int(frame[*slot].clone())),
            Node::AsInt(condition) => Ok(u8::from(self.boolean(condition, frame)?).into()),
            Node::Arith(ArithOp::Mod, left, right) if left.is_reducible() => self.remainder(expr, left, right, frame),
            Node::Arith(op, left, right) => {
                let (mut left, mut right) = (self.int(left, frame)?, self.int(right, frame)?);
                if *op == ArithOp::Gcd {
                    (left, right) = gcd::shrunk(left, right, &mut self.state.meter)?;
                }
                let result = integers::binary(*op, &left, &right, expr.span)?;
                self.state.meter.add(arithmetic_steps(&left) + arithmetic_steps(&result))?;
                Ok(result)
            }
            _ => self.value(expr, frame).map(into_int),
        }
    }

    /// `left % right`, where `left` need not fit in memory.
    #[inline(never)]
    fn remainder(&mut self, whole: &Expr, left: &Expr, right: &Expr, frame: &mut [Value]) -> Outcome<Int> {
        let (dividend, modulus) = if let Node::Arith(ArithOp::Pow, base, exponent) = &left.node {
            let (base, exponent) = (self.int(base, frame)?, self.int(exponent, frame)?);
            match right.as_int().filter(|&modulus| *modulus > Int::ZERO && exponent >= Int::ZERO) {
                Some(modulus) => (primes::power(&base, &exponent, modulus, &mut self.state.meter)?, modulus.clone()),
                None => (integers::binary(ArithOp::Pow, &base, &exponent, left.span)?, self.int(right, frame)?),
            }
        } else {
            if let Some(oracle) = &mut self.oracle
                && let Some(value) = oracle.shortcut(whole, frame)?
            {
                return Ok(into_int(value));
            }
            (self.int(left, frame)?, self.int(right, frame)?)
        };
        self.state.meter.add(arithmetic_steps(&dividend))?;
        integers::binary(ArithOp::Mod, &dividend, &modulus, whole.span)
    }

    pub fn boolean(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<bool> {
        Ok(match &expr.node {
            Node::Compare(op, left, right) => op.holds(&self.int(left, frame)?, &self.int(right, frame)?),
            Node::Not(operand) => !self.boolean(operand, frame)?,
            Node::And(left, right) => self.boolean(left, frame)? && self.boolean(right, frame)?,
            Node::Or(left, right) => self.boolean(left, frame)? || self.boolean(right, frame)?,
            _ => self.value(expr, frame)? == Value::Bool(true),
        })
    }

    pub fn position(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<Position> {
        match &expr.node {
            Node::Nothing => Ok(Position::default()),
            Node::Part(kind, fields) => self.part(*kind, fields, frame).map(Position::from),
            Node::Plus(left, right) => {
                let (mut sum, more) = (self.position(left, frame)?, self.position(right, frame)?);
                self.state.meter.add((sum.terms.len() + more.terms.len()) as u64)?;
                self.grow(&mut sum.terms, more.terms.len())?;
                sum.terms.extend(more.terms);
                Ok(sum)
            }
            Node::Copies(count, position) => {
                let (count, mut position) = (self.int(count, frame)?, self.position(position, frame)?);
                if count < Int::ZERO {
                    let message = format!("a negative number of copies, {}", clipped(&count.to_string()));
                    return Err(Fault::new(expr.span, message, "`k * part` needs k to be 0 or more"));
                }
                for (_, copies) in &mut position.terms {
                    *copies = integers::binary(ArithOp::Mul, copies, &count, expr.span)?;
                }
                Ok(position)
            }
            _ => self.value(expr, frame).map(into_position),
        }
    }

    /// What a move leaves, or else how it ends the game.
    pub fn result(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<(Position, Option<Ending>)> {
        if expr.ty != Type::RESULT {
            return Ok((self.position(expr, frame)?, None));
        }
        Ok(match self.value(expr, frame)? {
            Value::Ending(ending) => (Position::default(), Some(ending)),
            position => (into_position(position), None),
        })
    }

    fn part(&mut self, kind: KindId, exprs: &[Expr], frame: &mut [Value]) -> Outcome<Part> {
        self.state.meter.add(6)?;
        let mut fields = self.stored(exprs, frame)?;
        for (field, (_, declared)) in fields.iter_mut().zip(&self.kinds[kind].fields) {
            if matches!(declared, FieldType::Items { .. } | FieldType::Grid) {
                lists::pay_for_items(field, &mut self.state.meter)?;
            }
            lists::sort_bags(field, declared.bags(), &self.state.meter)?;
        }
        Ok(Part { kind, fields })
    }

    fn stored(&mut self, exprs: &[Expr], frame: &mut [Value]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let value = self.value(expr, frame)?;
            values.push(lists::written_out(value, &mut self.state.meter)?);
        }
        Ok(values)
    }

    /// The first part with a negative field, or else the first that its condition excludes.
    pub fn first_missing<'p>(&mut self, parts: impl Iterator<Item = &'p Part> + Clone) -> Outcome<Option<&'p Part>> {
        if let Some(negative) = parts.clone().find(|part| self.kinds[part.kind].has_negative(&part.fields)) {
            return Ok(Some(negative));
        }
        for part in parts {
            let kind = &self.kinds[part.kind];
            if let Some(condition) = &kind.condition {
                let mut frame = frame(part.fields.iter().cloned(), kind.condition_slots);
                let met = self.in_rules(|this| this.boolean(condition, &mut frame));
                if !met.map_err(|fault| fault.in_condition_of(part))? {
                    return Ok(Some(part));
                }
            }
        }
        Ok(None)
    }

    fn require_parts(&mut self, position: &Position, span: Span) -> Outcome<()> {
        let missing = self.first_missing(position.terms.iter().map(|(part, _)| part))?;
        missing.map_or(Ok(()), |part| Err(Fault::missing(span, part.clone())))
    }

    /// Evaluates text of the rules, where the oracle has no say.
    fn in_rules<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let oracle = self.oracle.take();
        let result = work(self);
        self.oracle = oracle;
        result.map_err(Fault::in_rules)
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr], frame: &mut [Value], span: Span) -> Outcome<Value> {
        let function = &self.functions[id];
        self.state.meter.add(4)?;
        let mut inner = Vec::with_capacity(function.slots);
        for argument in arguments {
            inner.push(self.value(argument, frame)?);
        }
        let is_scalar = |value: &Value| matches!(value, Value::Int(_) | Value::Bool(_));
        let key = (function.inlined_size.is_none() && inner.iter().all(is_scalar)).then(|| (id, inner.clone()));
        if let Some(known) = key.as_ref().and_then(|key| self.state.remembered.get(key)) {
            return Ok(known.clone());
        }
        if self.calls == MAX_CALL_DEPTH {
            let message = format!("`{}` recurses too deeply: the limit is {MAX_CALL_DEPTH} calls", function.name);
            return Err(Fault::new(span, message, "give it a case that ends the recursion, or use a fold"));
        }
        inner.resize(function.slots, Value::Bool(false));
        self.calls += 1;
        let needed = (function.body.depth() + 32) * STACK_PER_LEVEL;
        let result = stacker::maybe_grow(needed, 2 * MAX_DEPTH * STACK_PER_LEVEL, || {
            self.in_rules(|this| this.value(&function.body, &mut inner))
        });
        self.calls -= 1;
        if let (Some(key), Ok(value)) = (key, &result)
            && is_scalar(value)
        {
            if self.state.remembered.len() == MAX_REMEMBERED {
                self.state.remembered.clear();
            }
            self.state.remembered.insert(key, value.clone());
        }
        result
    }

    #[inline(never)]
    fn of_lists(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        match &expr.node {
            Node::List(items) => Ok(Value::List(Arc::new(self.stored(items, frame)?))),
            Node::Same(left, right) => {
                let (left, right) = (self.value(left, frame)?, self.value(right, frame)?);
                let meter = &mut self.state.meter;
                Ok(Value::Bool(lists::canonical(&left, meter)? == lists::canonical(&right, meter)?))
            }
            Node::In(item, list) => {
                let (item, list) = (self.value(item, frame)?, self.value(list, frame)?);
                lists::contains(&list, &item, &mut self.state.meter).map(Value::Bool)
            }
            Node::ListOp(op, arguments) => {
                let list = self.value(&arguments[0], frame)?;
                let mut rest = [Value::Bool(false), Value::Bool(false)];
                for (place, argument) in rest.iter_mut().zip(&arguments[1..]) {
                    *place = self.value(argument, frame)?;
                }
                lists::apply(*op, list, rest, expr.span, &mut self.state.meter)
            }
            Node::Library(op, arguments) => {
                let arguments = self.stored(arguments, frame)?;
                let Memory { meter, forms, .. } = &mut *self.state;
                match op {
                    LibraryOp::OfForms(op) => forms::apply(*op, &arguments, forms, expr.span, meter),
                    _ => library::apply(*op, &arguments, expr.span, meter),
                }
            }
            _ => unreachable!("`value` sends only nodes about lists"),
        }
    }

    /// A node for which the oracle may know a faster way.
    #[inline(never)]
    fn plannable(&mut self, expr: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        if let Some(oracle) = &mut self.oracle
            && let Some(value) = oracle.shortcut(expr, frame)?
        {
            return Ok(value);
        }
        match &expr.node {
            Node::Collect(inner) => Ok(Value::List(Arc::new(self.collect(inner, frame)?))),
            Node::Fold(op, inner) => self.fold(*op, inner, frame, expr.span),
            Node::Query(query, about) => self.query(*query, about, frame),
            Node::Choices(choice, size, inner) => self.choices(*choice, size, inner, frame).map(Value::Int),
            _ => unreachable!("`value` sends only folds and queries"),
        }
    }

    fn query(&mut self, query: Query, about: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        let position = self.position(about, frame)?;
        self.require_parts(&position, about.span)?;
        let oracle = self.oracle.as_mut().expect("the checker allows queries only in questions");
        Ok(match query {
            Query::Value(impartial) => Value::Int(oracle.value(impartial, &position)?),
            Query::Wins => Value::Bool(oracle.wins(&position)?),
            Query::WinningMoves => Value::Int(oracle.winning_moves(&position)?),
        })
    }

    #[inline(never)]
    fn class(&mut self, class: Class, about: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        let position = self.position(about, frame)?;
        self.require_parts(&position, about.span)?;
        let oracle = self.oracle.as_mut().expect("the checker allows queries only in questions");
        Ok(match class {
            Class::CanonicalForm(partizan) => Value::Form(oracle.canonical_form(partizan, &position)?),
            Class::Genus => Value::text(oracle.genus(&position)?.chars()),
        })
    }

    #[inline(never)]
    fn measure(&mut self, measure: Measure, about: &Expr, mover: &Expr, frame: &mut [Value]) -> Outcome<Value> {
        let position = self.position(about, frame)?;
        self.require_parts(&position, about.span)?;
        let Some(mover) = usize::try_from(self.int(mover, frame)?).ok().filter(|&mover| mover < 2) else {
            return Err(Fault::new(mover.span, "this is not a player", "give a player's name, or 0 or 1"));
        };
        let oracle = self.oracle.as_mut().expect("the checker allows queries only in questions");
        let answer = oracle.measure(measure, &State { position: position.normalised(), mover })?;
        Ok(if measure.ty() == Type::BOOL { Value::Bool(!answer.is_zero()) } else { Value::Int(answer) })
    }

    fn choices(&mut self, choice: Choice, size: &Expr, inner: &Comprehension, frame: &mut [Value]) -> Outcome<Int> {
        let count = self.int(size, frame)?;
        if count < Int::ZERO {
            return Err(Fault::new(size.span, "a negative number of positions to choose", "it must be 0 or more"));
        }
        let items: Vec<Position> = self.collect(inner, frame)?.into_iter().map(into_position).collect();
        items.iter().try_for_each(|item| self.require_parts(item, inner.item.span))?;
        let oracle = self.oracle.as_mut().expect("the checker allows queries only in questions");
        Ok(oracle.choices(choice, &count, &items, &mut self.state.meter)?)
    }
}

/// A frame of `slots` slots that starts with the given values.
pub(super) fn frame(first: impl Iterator<Item = Value>, slots: usize) -> Vec<Value> {
    let mut frame = Vec::with_capacity(slots);
    frame.extend(first);
    frame.resize(slots, Value::Bool(false));
    frame
}

pub(super) fn into_int(value: Value) -> Int {
    let Value::Int(number) = value else { unreachable!("the checker lets only numbers reach here") };
    number
}

pub(super) fn into_position(value: Value) -> Position {
    let Value::Position(position) = value else { unreachable!("the checker lets only positions reach here") };
    Arc::unwrap_or_clone(position)
}
