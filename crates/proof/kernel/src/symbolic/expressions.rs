//! The term of each sort of node.

use grundy_arithmetic::{BitFunction, Term};
use grundy_core::Result;
use grundy_rules::ir::{ArithOp, CompareOp, Expr, ListOp, Node, UnaryOp};

use super::symbol::Summand;
use super::{Frame, Order, Row, Symbol, Symbolic, frame, unsupported};

impl Symbolic<'_> {
    pub fn number(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Term> {
        self.value(expr, frame)?.number()
    }

    pub fn condition(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Term> {
        self.value(expr, frame)?.condition()
    }

    pub fn value(&mut self, expr: &Expr, slots: &mut Frame) -> Result<Symbol> {
        self.meter.add(200)?;
        Ok(match &expr.node {
            Node::Const(value) => self.constant(value)?,
            Node::Local(slot) => {
                slots[*slot].clone().map_or_else(|| unsupported("a name before it has a value"), Ok)?
            }
            Node::Let { slot, value, body } => {
                slots[*slot] = Some(self.value(value, slots)?);
                self.value(body, slots)?
            }
            Node::AsInt(test) => {
                let test = self.condition(test, slots)?;
                Symbol::Number(self.terms.indicator(test))
            }
            Node::Unary(op, operand) => {
                let operand = self.number(operand, slots)?;
                self.unary(*op, operand)?
            }
            Node::Arith(op, a, b) => {
                let (a, b) = (self.number(a, slots)?, self.number(b, slots)?);
                Symbol::Number(self.arithmetic(*op, a, b)?)
            }
            Node::Compare(op, a, b) => {
                let (a, b) = (self.number(a, slots)?, self.number(b, slots)?);
                Symbol::Condition(self.comparison(*op, a, b))
            }
            Node::Not(test) => {
                let test = self.condition(test, slots)?;
                Symbol::Condition(self.terms.not(test))
            }
            Node::And(first, second) | Node::Or(first, second) => {
                let (first, is_and) = (self.condition(first, slots)?, matches!(expr.node, Node::And(..)));
                let goes_on = if is_and { first } else { self.terms.not(first) };
                if self.terms.as_truth(goes_on) == Some(false) {
                    return Ok(Symbol::Condition(first));
                }
                let second = self.only_if(goes_on, |this| this.condition(second, slots))?;
                Symbol::Condition(if is_and { self.terms.and(first, second) } else { self.terms.any([first, second]) })
            }
            Node::If(test, then, otherwise) => {
                let test = self.condition(test, slots)?;
                if let Some(truth) = self.terms.as_truth(test) {
                    return self.value(if truth { then } else { otherwise }, slots);
                }
                let (a, denial) = (self.only_if(test, |this| this.value(then, slots))?, self.terms.not(test));
                let b = self.only_if(denial, |this| this.value(otherwise, slots))?;
                self.merged(test, a, b)?
            }
            Node::Range(low, high) => {
                let (low, high) = (self.number(low, slots)?, self.number(high, slots)?);
                let end = self.terms.shifted(high, 1);
                Symbol::Row(self.range(low, end))
            }
            Node::List(items) => {
                let items = self.values(items, slots)?;
                self.list(items)
            }
            Node::Same(a, b) => {
                let (a, b) = (self.value(a, slots)?, self.value(b, slots)?);
                Symbol::Condition(self.same(a, b)?)
            }
            Node::In(item, list) => {
                let (item, list) = (self.value(item, slots)?, self.value(list, slots)?);
                Symbol::Condition(self.contains(list, item)?)
            }
            Node::ListOp(ListOp::Len, list) if let Node::ListOp(ListOp::Distinct, inner) = &list[0].node => {
                let list = self.value(&inner[0], slots)?;
                Symbol::Number(self.count_distinct(list)?)
            }
            Node::ListOp(op, operands) => {
                let operands = self.values(operands, slots)?;
                self.list_op(*op, operands)?
            }
            Node::Library(op, operands) => {
                let operands = self.values(operands, slots)?;
                self.library(*op, operands)?
            }
            Node::Collect(inner) => self.collect(inner, slots)?,
            Node::Fold(op, inner) => self.fold(*op, inner, slots)?,
            Node::Call(id, arguments) => {
                let function = self.rules.function(*id);
                if function.inlined_size.is_none() {
                    return unsupported(&format!("`{}`, which calls itself", function.name));
                }
                let arguments = self.values(arguments, slots)?;
                self.value(&function.body, &mut frame(&arguments, function.slots))?
            }
            Node::Nothing | Node::Part(..) | Node::Plus(..) | Node::Copies(..) => self.position(expr, slots)?,
            Node::Class(..) => return unsupported("this question"),
            Node::Query(..) | Node::Measure(..) | Node::Choices(..) => match self.answering {
                Some(answer) => answer(self, expr, slots)?,
                None => return unsupported("this question"),
            },
        })
    }

    fn values(&mut self, all: &[Expr], frame: &mut Frame) -> Result<Vec<Symbol>> {
        all.iter().map(|expr| self.value(expr, frame)).collect()
    }

    pub(super) fn range(&mut self, low: Term, end: Term) -> Row {
        let (index, is_proper) = (self.terms.index(0), self.terms.at_most(low, end));
        let is_proper = self.terms.as_truth(is_proper) == Some(true);
        Row { low, is_proper, order: Order::Ascending, ..self.row(end, index, false) }
    }

    fn position(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Symbol> {
        let parts = match &expr.node {
            Node::Part(kind, fields) => {
                let mut fields = self.values(fields, frame)?;
                for (field, (_, declared)) in fields.iter_mut().zip(&self.rules.kinds()[*kind].fields) {
                    if declared.bags() != 0 {
                        *field = Symbol::Row(field.clone().row()?.sorted());
                    }
                }
                vec![Summand { kind: *kind, is_present: self.terms.truth(true), copies: self.terms.int(1), fields }]
            }
            Node::Plus(a, b) => [self.value(a, frame)?.sum()?.parts, self.value(b, frame)?.sum()?.parts].concat(),
            Node::Copies(count, position) => {
                let (count, mut parts) = (self.number(count, frame)?, self.value(position, frame)?.sum()?.parts);
                self.require_at_least(count, 0);
                parts.iter_mut().for_each(|part| part.copies = self.terms.multiply(part.copies, count));
                parts
            }
            _ => Vec::new(),
        };
        Ok(Symbol::Sum(self.parts(parts)))
    }

    fn require_at_least(&mut self, number: Term, least: i128) {
        let is_fine = self.terms.reaches(number, least);
        self.fail_unless(is_fine);
    }

    fn unary(&mut self, op: UnaryOp, x: Term) -> Result<Symbol> {
        let (negative, zero) = (self.terms.scaled(-1, x), self.terms.int(0));
        Ok(Symbol::Number(match op {
            UnaryOp::Neg => negative,
            UnaryOp::Abs => self.terms.max(x, negative),
            UnaryOp::Lowbit | UnaryOp::BitLength => {
                self.require_at_least(x, 0);
                let function = if op == UnaryOp::Lowbit { BitFunction::Lowbit } else { BitFunction::Length };
                let (is_positive, value) = (self.terms.reaches(x, 1), self.terms.of_bits(function, x));
                self.terms.choose(is_positive, value, zero)
            }
            UnaryOp::Popcount => {
                self.require_at_least(x, 0);
                self.terms.of_bits(BitFunction::Ones, x)
            }
            UnaryOp::TrailingZeros => {
                self.require_at_least(x, 1);
                self.terms.of_bits(BitFunction::TrailingZeros, x)
            }
            UnaryOp::Divisors => {
                self.require_at_least(x, 1);
                let (one, end, index) = (self.terms.int(1), self.terms.shifted(x, 1), self.terms.index(0));
                let rest = self.terms.remainder(x, index);
                return Ok(Symbol::Row(Row { keep: self.terms.is(rest, 0), ..self.range(one, end) }));
            }
            _ => return unsupported("primes or square roots"),
        }))
    }

    fn arithmetic(&mut self, op: ArithOp, a: Term, b: Term) -> Result<Term> {
        let (left, right) = (self.terms.as_int(a), self.terms.as_int(b));
        let power = |exponent: Option<i128>| exponent.filter(|it| (0..100).contains(it)).map(|it| 1 << it);
        let mask = |number: Option<i128>| number.filter(|&it| it >= 0 && it & (it + 1) == 0);
        if matches!(op, ArithOp::Div | ArithOp::Mod) {
            self.require_at_least(b, 1);
        }
        Ok(match op {
            ArithOp::Add => self.terms.add(a, b),
            ArithOp::Sub => self.terms.subtract(a, b),
            ArithOp::Mul => self.times(a, b),
            ArithOp::Div => self.terms.quotient(a, b),
            ArithOp::Mod => self.terms.remainder(a, b),
            ArithOp::Min => self.terms.min(a, b),
            ArithOp::Max => self.terms.max(a, b),
            ArithOp::BitXor => self.terms.xor(a, b),
            ArithOp::Shl if let Some(factor) = power(right) => self.terms.scaled(factor, a),
            ArithOp::Shr if let Some(divisor) = power(right) => {
                let divisor = self.terms.int(divisor);
                self.terms.quotient(a, divisor)
            }
            ArithOp::BitAnd if let Some(mask) = mask(right) => self.terms.modulo(a, mask + 1),
            ArithOp::BitAnd if let Some(mask) = mask(left) => self.terms.modulo(b, mask + 1),
            ArithOp::Pow if right == Some(2) => self.terms.multiply(a, a),
            ArithOp::Pow if left == Some(2) => self.two_to_the(b),
            ArithOp::Shl => {
                let factor = self.two_to_the(b);
                self.terms.multiply(a, factor)
            }
            ArithOp::Pow if left == Some(-1) => {
                self.require_at_least(b, 0);
                let (parity, [plus, minus]) = (self.terms.modulo(b, 2), [1, -1].map(|it| self.terms.int(it)));
                let is_odd = self.terms.reaches(parity, 1);
                self.terms.choose(is_odd, minus, plus)
            }
            _ => return unsupported("`gcd`, powers or this operation on bits"),
        })
    }

    fn two_to_the(&mut self, exponent: Term) -> Term {
        self.require_at_least(exponent, 0);
        self.terms.of_bits(BitFunction::Power, exponent)
    }

    /// A factor that is one of two constants, such as a sign, makes cases and no product.
    fn times(&mut self, a: Term, b: Term) -> Term {
        for (factor, other) in [(a, b), (b, a)] {
            if let Some((test, weights)) = self.terms.as_two_constants(factor) {
                let [then, otherwise] = weights.map(|weight| self.terms.scaled(weight, other));
                return self.terms.choose(test, then, otherwise);
            }
        }
        self.terms.multiply(a, b)
    }

    fn comparison(&mut self, op: CompareOp, a: Term, b: Term) -> Term {
        match op {
            CompareOp::Eq => self.terms.equal(a, b),
            CompareOp::Ne => {
                let are_equal = self.terms.equal(a, b);
                self.terms.not(are_equal)
            }
            CompareOp::Lt => self.terms.less(a, b),
            CompareOp::Le => self.terms.at_most(a, b),
            CompareOp::Gt => self.terms.less(b, a),
            CompareOp::Ge => self.terms.at_most(b, a),
        }
    }
}
