//! Writing a routine. A term is worked out where it is first needed, and serves until the end of that branch.

use grundy_rules::ir::{ArithOp, CompareOp};
use rustc_hash::FxHashMap;

pub use super::instruction::Array;
use super::instruction::{Instruction, Register, Size};
use crate::nest::{Nest, Step};
use crate::terms::{Id, Linear, ONE, Term, Terms, ZERO};

/// The words through which a routine takes its arguments and gives its results.
const FRAME: Array = Array { index: 0, bytes: 8 };

#[derive(Clone, Copy)]
pub struct Variable(usize);

/// A jump to it must not pass over the first use of a term that is used after it; a scope around the jump sees to that.
#[derive(Clone, Copy)]
pub struct Label(usize);

/// Gives a term for a field or a test of fields, in terms of what has been loaded.
type Unpack<'t> = &'t dyn Fn(&mut Terms, &Term) -> Id;

pub struct Writer<'t> {
    pub terms: &'t mut Terms,
    unpack: Option<Unpack<'t>>,
    code: Vec<Instruction>,
    size: Size,
    registers: FxHashMap<Id, Register>,
    /// The keys of `registers`, oldest first.
    known: Vec<Id>,
    /// The items of loops so far.
    work: Variable,
}

impl<'t> Writer<'t> {
    /// Without `unpack`, each field has to be [bound](Writer::bind).
    pub fn new(terms: &'t mut Terms, unpack: Option<Unpack<'t>>) -> Writer<'t> {
        let (code, size, registers, known) = Default::default();
        let mut writer = Writer { terms, unpack, code, size, registers, known, work: Variable(0) };
        writer.work = writer.variable(ZERO);
        writer
    }

    pub(super) fn finish(mut self) -> (Vec<Instruction>, Size) {
        self.leave(0);
        (self.code, self.size)
    }

    /// Returns a status.
    pub fn leave(&mut self, status: i64) {
        self.code.push(Instruction::Return(status));
    }

    /// How many items the loops have had so far.
    pub fn work(&mut self) -> Id {
        self.read(self.work)
    }

    fn push(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Register {
        self.code.push(instruction(self.size.registers));
        self.size.registers += 1;
        self.size.registers - 1
    }

    fn remember(&mut self, id: Id, register: Register) {
        if self.registers.insert(id, register).is_none() {
            self.known.push(id);
        }
    }

    fn named(&mut self, register: Register) -> Id {
        let id = self.terms.opaque();
        self.remember(id, register);
        id
    }

    /// Gives a field, a counter or an opaque term its value.
    pub fn bind(&mut self, id: Id, value: Id) {
        if self.terms.as_const(id).is_none() {
            let register = self.register(value);
            self.remember(id, register);
        }
    }

    /// The value of a term here, as one that is not taken apart and worked out again.
    pub fn fixed(&mut self, id: Id) -> Id {
        let register = self.register(id);
        self.named(register)
    }

    pub fn variable(&mut self, first: Id) -> Variable {
        self.size.variables += 1;
        self.write(Variable(self.size.variables - 1), first);
        Variable(self.size.variables - 1)
    }

    pub fn read(&mut self, Variable(variable): Variable) -> Id {
        let register = self.push(|to| Instruction::Read(to, variable));
        self.named(register)
    }

    pub fn write(&mut self, Variable(variable): Variable, value: Id) {
        let value = self.register(value);
        self.code.push(Instruction::Write(variable, value));
    }

    /// Combines a variable with a value, and gives what it held before.
    pub fn update(&mut self, variable: Variable, op: ArithOp, value: Id) -> Id {
        let old = self.read(variable);
        let new = self.terms.binary(op, old, value);
        self.write(variable, new);
        old
    }

    pub fn load(&mut self, array: Array, index: Id) -> Id {
        let index = self.register(index);
        let register = self.push(|to| Instruction::Load(to, array, index));
        self.named(register)
    }

    pub fn store(&mut self, array: Array, index: Id, value: Id) {
        let (index, value) = (self.register(index), self.register(value));
        self.code.push(Instruction::Store(array, index, value));
    }

    /// A word of the [`FRAME`].
    pub fn argument(&mut self, index: usize) -> Id {
        let index = self.terms.int(index as i64);
        self.load(FRAME, index)
    }

    pub fn set_result(&mut self, index: usize, value: Id) {
        let index = self.terms.int(index as i64);
        self.store(FRAME, index, value);
    }

    pub fn call(&mut self, function: usize, arguments: [Id; 4]) -> Id {
        let arguments = arguments.map(|argument| self.register(argument));
        let register = self.push(|to| Instruction::Call(to, function, arguments));
        self.named(register)
    }

    /// Writes code that may jump to its own end, and then forgets the terms that it has worked out.
    pub fn scope(&mut self, body: impl FnOnce(&mut Self, Label)) {
        let (end, known) = (self.label(), self.known.len());
        body(self, end);
        self.code.push(Instruction::Label(end.0));
        self.known.drain(known..).for_each(|id| _ = self.registers.remove(&id));
    }

    fn label(&mut self) -> Label {
        self.size.labels += 1;
        Label(self.size.labels - 1)
    }

    pub fn jump(&mut self, Label(label): Label) {
        self.code.push(Instruction::Jump(label));
    }

    pub fn jump_unless(&mut self, condition: Id, Label(label): Label) {
        for conjunct in self.terms.conjuncts(condition) {
            let test = self.register(conjunct);
            self.code.push(Instruction::JumpUnless(test, label));
        }
    }

    pub fn when(&mut self, condition: Id, body: impl FnOnce(&mut Self)) {
        if condition != ZERO {
            self.scope(|this, end| {
                this.jump_unless(condition, end);
                body(this);
            });
        }
    }

    /// A loop in which `counter` runs from `low` to `high`.
    pub fn repeat(&mut self, counter: Id, low: Id, high: Id, body: impl FnOnce(&mut Self)) {
        self.scope(|this, end| {
            let (low, high) = (this.fixed(low), this.fixed(high));
            let (span, is_some) = (this.terms.sub(high, low), this.terms.compare(CompareOp::Le, low, high));
            this.jump_unless(is_some, end);
            this.update(this.work, ArithOp::Add, span);
            let (next, head) = (this.variable(low), this.label());
            this.code.push(Instruction::Label(head.0));
            let current = this.read(next);
            this.scope(|this, _| {
                this.bind(counter, current);
                body(this);
            });
            this.update(next, ArithOp::Add, ONE);
            let is_last = this.terms.compare(CompareOp::Ge, current, high);
            this.jump_unless(is_last, head);
        });
    }

    /// Writes `effect` for each nest, given its index, inside its steps. Neighbours share the steps that they begin with.
    pub fn nests(&mut self, nests: &[Nest], effect: &mut dyn FnMut(&mut Self, usize)) {
        self.nests_from(nests, 0..nests.len(), 0, effect);
    }

    fn nests_from(
        &mut self,
        nests: &[Nest],
        group: std::ops::Range<usize>,
        depth: usize,
        effect: &mut dyn FnMut(&mut Self, usize),
    ) {
        let mut first = group.start;
        while first < group.end {
            let step = nests[first].steps.get(depth);
            let end = (first + 1..group.end)
                .find(|&at| step.is_none() || nests[at].steps.get(depth) != step)
                .unwrap_or(group.end);
            let inner = |this: &mut Self| this.nests_from(nests, first..end, depth + 1, effect);
            match step {
                Some(&Step::If(condition)) => self.when(condition, inner),
                Some(&Step::For(counter, low, high)) => self.repeat(counter, low, high, inner),
                None => effect(self, first),
            }
            first = end;
        }
    }

    fn int(&mut self, value: i64) -> Register {
        self.push(|to| Instruction::Const(to, value))
    }

    fn binary(&mut self, op: ArithOp, a: Register, b: Register) -> Register {
        self.push(|to| Instruction::Binary(to, op, a, b))
    }

    fn register(&mut self, id: Id) -> Register {
        if let Some(&register) = self.registers.get(&id) {
            return register;
        }
        let term = self.terms.term(id).clone();
        let register = match term {
            Term::Const(value) => self.int(value),
            Term::Field(_) | Term::Has(_) if let Some(unpack) = self.unpack => {
                let unpacked = unpack(self.terms, &term);
                self.register(unpacked)
            }
            Term::Field(_) | Term::Counter(..) | Term::Opaque(_) => unreachable!("{term:?} has no value here"),
            Term::Sum(sum) => self.sum(&sum),
            Term::Binary(op @ (ArithOp::Div | ArithOp::Mod), a, b) if let Some(register) = self.division(op, a, b) => {
                register
            }
            Term::IsNatural(number) => self.comparison(CompareOp::Ge, &self.terms.linear(number)),
            Term::IsZero(number) => self.comparison(CompareOp::Eq, &self.terms.linear(number)),
            Term::Has(tests) => {
                let tests = Vec::from_iter(tests.into_iter().map(|(field, value)| {
                    let terms = vec![(self.terms.field(field), 1)];
                    self.comparison(CompareOp::Eq, &Linear { constant: -value, terms })
                }));
                self.all(tests)
            }
            _ => {
                let operands = Vec::from_iter(term.operands().into_iter().map(|operand| self.register(operand)));
                match term {
                    Term::Unary(op, _) => self.push(|to| Instruction::Unary(to, op, operands[0])),
                    Term::Binary(op, ..) => self.binary(op, operands[0], operands[1]),
                    Term::Select(..) => self.push(|to| Instruction::Select(to, operands[0], operands[1], operands[2])),
                    Term::Item(table, _) => self.push(|to| Instruction::Item(to, table, operands[0])),
                    Term::Not(_) => {
                        let zero = self.int(0);
                        self.push(|to| Instruction::Compare(to, CompareOp::Eq, operands[0], zero))
                    }
                    _ => self.all(operands),
                }
            }
        };
        self.remember(id, register);
        register
    }

    fn all(&mut self, tests: Vec<Register>) -> Register {
        tests.into_iter().reduce(|a, b| self.binary(ArithOp::BitAnd, a, b)).expect("a conjunction has a test")
    }

    fn sum(&mut self, sum: &Linear) -> Register {
        let mut total = (sum.constant != 0 || sum.terms.is_empty()).then(|| self.int(sum.constant));
        let (added, taken): (Vec<&(Id, i64)>, _) = sum.terms.iter().partition(|term| term.1 != -1);
        for &(id, factor) in added.into_iter().chain(taken) {
            let own = self.register(id);
            total = Some(match (total, factor) {
                (Some(total), -1) => self.binary(ArithOp::Sub, total, own),
                _ => {
                    let times = (factor != 1).then(|| self.int(factor));
                    let own = times.map_or(own, |times| self.binary(ArithOp::Mul, own, times));
                    total.map_or(own, |total| self.binary(ArithOp::Add, total, own))
                }
            });
        }
        total.expect("a sum has a constant or a term")
    }

    /// Compares a sum with 0. One of a single term, or of one less another, needs no addition.
    fn comparison(&mut self, op: CompareOp, sum: &Linear) -> Register {
        let (left, right) = match (sum.constant, &sum.terms[..]) {
            (constant, &[(id, 1)]) => (self.register(id), self.int(constant.wrapping_neg())),
            (constant, &[(id, -1)]) => (self.int(constant), self.register(id)),
            (0, &[(a, 1), (b, -1)] | &[(b, -1), (a, 1)]) => (self.register(a), self.register(b)),
            _ => (self.sum(sum), self.int(0)),
        };
        self.push(|to| Instruction::Compare(to, op, left, right))
    }

    /// A quotient or remainder by a positive number, if the ranges allow a quick one.
    fn division(&mut self, op: ArithOp, a: Id, b: Id) -> Option<Register> {
        let (range, divisor) = (self.terms.range(a), self.terms.as_const(b).filter(|&divisor| divisor > 0));
        let turns = match divisor {
            _ if range.low >= 0 && self.terms.range(b).low >= 0 => 0,
            Some(divisor) if range.is_within(-crate::terms::LARGEST, crate::terms::LARGEST) => {
                -(range.low as i64).div_euclid(divisor)
            }
            _ => return None,
        };
        let raised = self.terms.offset(a, turns * divisor.unwrap_or(0));
        let (x, y) = (self.register(raised), self.register(b));
        if op == ArithOp::Mod && divisor.is_some_and(|divisor| self.terms.range(raised).high < 2 * i128::from(divisor))
        {
            let (is_past, less) =
                (self.push(|to| Instruction::Compare(to, CompareOp::Ge, x, y)), self.binary(ArithOp::Sub, x, y));
            return Some(self.push(|to| Instruction::Select(to, is_past, less, x)));
        }
        let quotient = self.push(|to| Instruction::Quotient(to, x, y));
        let (whole, taken) = match op {
            ArithOp::Div => (quotient, self.int(turns)),
            _ => (x, self.binary(ArithOp::Mul, quotient, y)),
        };
        Some(self.binary(ArithOp::Sub, whole, taken))
    }
}
