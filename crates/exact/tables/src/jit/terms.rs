//! Code for terms. A check is left out wherever the facts show that it cannot fail.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use grundy_rules::ir::{ArithOp, CompareOp, FoldOp, UnaryOp};
use grundy_rules::words::EXACT_ROOTS;

use super::emitter::{Emitter, frame};
use super::host::Deferred;
use crate::program::{List, Step, Term, Walk, WordInterval, accumulator};

/// A value, and the range that it lies in.
#[derive(Clone, Copy)]
struct Operand {
    value: Value,
    range: WordInterval,
}

impl Operand {
    /// The exponent, if it is a constant power of two.
    fn power_of_two(self) -> Option<i64> {
        let WordInterval { low, high } = self.range;
        (low == high && low > 0 && low.count_ones() == 1).then(|| low.trailing_zeros().into())
    }
}

impl Emitter<'_> {
    pub fn term(&mut self, term: &Term) -> Value {
        match term {
            Term::Const(value) => self.int(*value),
            Term::Var(var) => self.builder.use_var(self.vars[*var]),
            Term::Unary(UnaryOp::Isqrt, a) if self.facts.range(a).high >= EXACT_ROOTS.into() => self.deferred(term),
            Term::Arith(ArithOp::Pow, base, exponent) if let Term::Const(base @ 2..) = **base => {
                let powers = std::iter::successors(Some(1i64), |power| power.checked_mul(base)).collect();
                self.term(&Term::item(List::Const(powers), (**exponent).clone()))
            }
            Term::Unary(UnaryOp::IsPrime, _) | Term::Arith(ArithOp::Pow | ArithOp::Gcd, ..) => self.deferred(term),
            Term::Unary(op, a) => {
                let a = self.operand(a);
                self.unary(*op, a)
            }
            Term::Arith(op, a, b) => {
                let (a, b) = (self.operand(a), self.operand(b));
                self.arith(*op, a, b)
            }
            Term::Compare(op, a, b) => {
                let (a, b) = (self.term(a), self.term(b));
                let truth = self.builder.ins().icmp(condition_code(*op), a, b);
                self.builder.ins().uextend(I64, truth)
            }
            Term::If(condition, then, otherwise) => {
                let result = self.builder.declare_var(I64);
                self.either(condition, |emitter, holds| {
                    let value = emitter.term(if holds { then } else { otherwise });
                    emitter.builder.def_var(result, value);
                });
                self.builder.use_var(result)
            }
            Term::Let(var, value, body) => self.scoped(|emitter| {
                emitter.bind(*var, value);
                emitter.term(body)
            }),
            Term::Fold(op, steps, item) => self.fold(*op, steps, item),
            Term::Item(list, index) if let List::Const(_) = **list => {
                let (index, (items, len)) = (self.term(index), self.list(list));
                self.leave_when(index, IntCC::UnsignedGreaterThanOrEqual, len, self.stuck);
                self.item(items, index)
            }
            Term::Threshold(..) | Term::Len(_) | Term::Item(..) | Term::Call(..) | Term::Foreign(_) => {
                self.deferred(term)
            }
            Term::Stash(_) => unreachable!("in compiled rules, only the arguments of calls and lists have handles"),
        }
    }

    pub fn bind(&mut self, var: usize, term: &Term) {
        let Operand { value, range } = self.operand(term);
        self.builder.def_var(self.vars[var], value);
        self.facts.bind(var, range);
    }

    /// Goes on if a condition holds, and otherwise leaves for `otherwise`.
    pub fn require(&mut self, condition: &Term, otherwise: Block) {
        match condition {
            Term::Const(1) => {}
            Term::If(left, right, fails) if **fails == Term::Const(0) => {
                self.require(left, otherwise);
                self.require(right, otherwise);
            }
            Term::If(left, holds, right) if **holds == Term::Const(1) => {
                let done = self.block();
                self.scoped(|emitter| {
                    emitter.require(&(**left).clone().negated(), done);
                    emitter.require(right, otherwise);
                });
                self.enter(done);
            }
            _ => {
                let truth = self.term(condition);
                self.leave_when_const(truth, IntCC::Equal, 0, otherwise);
                self.facts.assume(condition);
            }
        }
    }

    /// Writes a branch for where a condition holds, and one for where it does not.
    pub fn either(&mut self, condition: &Term, mut branch: impl FnMut(&mut Self, bool)) {
        let (otherwise, done) = (self.block(), self.block());
        self.scoped(|emitter| {
            emitter.require(condition, otherwise);
            branch(emitter, true);
        });
        self.jump(done, otherwise);
        self.scoped(|emitter| branch(emitter, false));
        self.enter(done);
    }

    fn deferred(&mut self, term: &Term) -> Value {
        self.defer(term.free_vars(), Deferred::Term(term.clone()));
        self.read_frame(frame!(answer))
    }

    fn operand(&mut self, term: &Term) -> Operand {
        Operand { value: self.term(term), range: self.facts.range(term) }
    }

    /// Gives up if an operand has this value.
    fn exclude(&mut self, operand: Operand, excluded: i64) {
        if operand.range.contains(excluded) {
            self.leave_when_const(operand.value, IntCC::Equal, excluded, self.stuck);
        }
    }

    pub fn exclude_negative(&mut self, value: Value, range: WordInterval) {
        if range.low < 0 {
            self.leave_when_const(value, IntCC::SignedLessThan, 0, self.stuck);
        }
    }

    fn unary(&mut self, op: UnaryOp, a: Operand) -> Value {
        self.exclude(a, i64::MIN);
        let x = a.value;
        let magnitude = if a.range.low < 0 { self.builder.ins().iabs(x) } else { x };
        let negated = self.builder.ins().ineg(x);
        match op {
            UnaryOp::Neg => negated,
            UnaryOp::Abs => magnitude,
            UnaryOp::Popcount => self.builder.ins().popcnt(magnitude),
            UnaryOp::BitLength => {
                let (bits, zeros) = (self.int(64), self.builder.ins().clz(magnitude));
                self.builder.ins().isub(bits, zeros)
            }
            UnaryOp::Lowbit => self.builder.ins().band(x, negated),
            UnaryOp::TrailingZeros => {
                self.exclude(a, 0);
                self.builder.ins().ctz(x)
            }
            UnaryOp::Isqrt => {
                self.exclude_negative(x, a.range);
                let real = self.builder.ins().fcvt_from_sint(F64, x);
                let root = self.builder.ins().sqrt(real);
                self.builder.ins().fcvt_to_sint_sat(I64, root)
            }
            UnaryOp::IsPrime | UnaryOp::Divisors | UnaryOp::PrimeFactors | UnaryOp::Primes => {
                unreachable!("the evaluator does these")
            }
        }
    }

    fn arith(&mut self, op: ArithOp, a: Operand, b: Operand) -> Value {
        let (x, y, fits) = (a.value, b.value, a.range.arith(op, b.range).0.is_bounded());
        let ins = self.builder.ins();
        let (result, overflowed) = match op {
            ArithOp::Add if fits => return ins.iadd(x, y),
            ArithOp::Sub if fits => return ins.isub(x, y),
            ArithOp::Mul if fits => return ins.imul(x, y),
            ArithOp::Add => ins.sadd_overflow(x, y),
            ArithOp::Sub => ins.ssub_overflow(x, y),
            ArithOp::Mul => ins.smul_overflow(x, y),
            ArithOp::BitAnd => return ins.band(x, y),
            ArithOp::BitOr => return ins.bor(x, y),
            ArithOp::BitXor => return ins.bxor(x, y),
            ArithOp::Min => return ins.smin(x, y),
            ArithOp::Max => return ins.smax(x, y),
            ArithOp::Div => return self.divide(a, b),
            ArithOp::Mod if b.power_of_two().is_some() => {
                let mask = ins.iadd_imm_s(y, -1);
                return self.builder.ins().band(x, mask);
            }
            ArithOp::Mod => {
                let quotient = self.divide(a, b);
                // The product may wrap, but the difference is exact.
                let multiple = self.builder.ins().imul(quotient, y);
                return self.builder.ins().isub(x, multiple);
            }
            ArithOp::Shl | ArithOp::Shr => return self.shift(op, a, b, fits),
            ArithOp::Pow | ArithOp::Gcd => unreachable!("the evaluator does these"),
        };
        self.leave_if(overflowed, self.stuck);
        result
    }

    fn shift(&mut self, op: ArithOp, a: Operand, b: Operand, fits: bool) -> Value {
        self.exclude_negative(b.value, b.range);
        let most = self.int(63);
        if op == ArithOp::Shr {
            let amount = self.builder.ins().smin(b.value, most);
            return self.builder.ins().sshr(a.value, amount);
        }
        let shifted = self.builder.ins().ishl(a.value, b.value);
        if !fits {
            self.leave_when(b.value, IntCC::SignedGreaterThan, most, self.stuck);
            let restored = self.builder.ins().sshr(shifted, b.value);
            self.leave_when(restored, IntCC::NotEqual, a.value, self.stuck);
        }
        shifted
    }

    /// Division that rounds down.
    fn divide(&mut self, a: Operand, b: Operand) -> Value {
        self.exclude(b, 0);
        if let Some(exponent) = b.power_of_two() {
            return self.builder.ins().sshr_imm_s(a.value, exponent);
        }
        let most = u32::MAX.into();
        if b.range.low != b.range.high && a.range.is_within(0, most) && b.range.is_within(0, most) {
            // Many processors divide short numbers several times faster.
            let (x, y) = (self.builder.ins().ireduce(I32, a.value), self.builder.ins().ireduce(I32, b.value));
            let quotient = self.builder.ins().udiv(x, y);
            return self.builder.ins().uextend(I64, quotient);
        }
        if a.range.low >= 0 && b.range.low >= 0 {
            return self.builder.ins().udiv(a.value, b.value);
        }
        self.exclude(a, i64::MIN);
        let truncated = self.builder.ins().sdiv(a.value, b.value);
        let multiple = self.builder.ins().imul(truncated, b.value);
        let is_inexact = self.builder.ins().icmp(IntCC::NotEqual, multiple, a.value);
        let signs = self.builder.ins().bxor(a.value, b.value);
        let (down, zero) = (self.builder.ins().sshr_imm_s(signs, 63), self.int(0));
        let correction = self.builder.ins().select(is_inexact, down, zero);
        self.builder.ins().iadd(truncated, correction)
    }

    fn fold(&mut self, op: FoldOp, steps: &[Step], item: &Term) -> Value {
        let Some((combine, start)) = accumulator(op) else {
            let (decisive, done) = (i64::from(op == FoldOp::Any), self.block());
            let decided = self.int(decisive);
            let result = self.variable(decided);
            self.steps(steps, true, &mut |emitter| {
                let truth = emitter.term(item);
                emitter.leave_when_const(truth, IntCC::Equal, decisive, done);
            });
            let undecided = self.int(1 - decisive);
            self.builder.def_var(result, undecided);
            self.enter(done);
            return self.builder.use_var(result);
        };
        // With no items, `min` and `max` end on this value and give up. So does a true result that equals it.
        let neutral = start.unwrap_or(if op == FoldOp::Min { i64::MAX } else { i64::MIN });
        let first = self.int(neutral);
        let total = self.variable(first);
        self.steps(steps, false, &mut |emitter| {
            let item = emitter.operand(item);
            let so_far = Operand { value: emitter.builder.use_var(total), range: WordInterval::ANY };
            let combined = emitter.arith(combine, so_far, item);
            emitter.builder.def_var(total, combined);
        });
        let value = self.builder.use_var(total);
        if start.is_none() {
            self.exclude(Operand { value, range: WordInterval::ANY }, neutral);
        }
        value
    }
}

/// The same comparison of signed words, for Cranelift.
pub fn condition_code(op: CompareOp) -> IntCC {
    match op {
        CompareOp::Eq => IntCC::Equal,
        CompareOp::Ne => IntCC::NotEqual,
        CompareOp::Lt => IntCC::SignedLessThan,
        CompareOp::Le => IntCC::SignedLessThanOrEqual,
        CompareOp::Gt => IntCC::SignedGreaterThan,
        CompareOp::Ge => IntCC::SignedGreaterThanOrEqual,
    }
}
