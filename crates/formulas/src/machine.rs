//! The value of a term in machine words, for testing it on many points.

use std::sync::LazyLock;

use grundy_rules::ir::ArithOp;

use crate::{Function, Term};

/// The functions of prime factors are known below this.
const SIEVE_LENGTH: usize = 1 << 20;

struct Sieve {
    least_factor: Vec<u32>,
    primes: Vec<u32>,
}

static SIEVE: LazyLock<Sieve> = LazyLock::new(|| {
    let mut sieve = Sieve { least_factor: vec![0; SIEVE_LENGTH], primes: Vec::new() };
    for n in 2..SIEVE_LENGTH {
        if sieve.least_factor[n] == 0 {
            sieve.primes.push(n as u32);
            let unmarked = sieve.least_factor[n..].iter_mut().step_by(n).filter(|factor| **factor == 0);
            unmarked.for_each(|factor| *factor = n as u32);
        }
    }
    sieve
});

/// What the term gives at `fields`; `earlier` knows the smaller parts. `None` if it is undefined or too large.
pub(crate) fn value(term: &Term, fields: &[i64], earlier: &dyn Fn(&[i64]) -> Option<i64>) -> Option<i64> {
    let of = |term| value(term, fields, earlier);
    let holds = |term| of(term).map(|value| value != 0);
    match term {
        Term::Int(value) | Term::Param(_, value) => value.try_into().ok(),
        Term::Bool(holds) => Some(i64::from(*holds)),
        Term::Field(index) => Some(fields[*index]),
        Term::Apply(function, argument) => apply(*function, of(argument)?),
        Term::Arith(op, a, b) => arithmetic(*op, of(a)?, of(b)?),
        Term::Compare(op, a, b) => Some(op.holds(&of(a)?, &of(b)?).into()),
        Term::In(item, items) => Some(items.contains(&of(item)?).into()),
        Term::Not(inner) => Some((!holds(inner)?).into()),
        Term::And(a, b) => Some((holds(a)? && holds(b)?).into()),
        Term::Or(a, b) => Some((holds(a)? || holds(b)?).into()),
        Term::If(test, chosen, otherwise) => of(if holds(test)? { chosen } else { otherwise }),
        Term::Lookup(items, index) => items.get(usize::try_from(of(index)?).ok()?).copied(),
        Term::Earlier(_, terms) => {
            let mut smaller = fields.to_vec();
            for (field, term) in smaller.iter_mut().zip(terms) {
                *field = of(term)?;
            }
            if smaller[..] < *fields { earlier(&smaller) } else { None }
        }
    }
}

#[inline]
pub(crate) fn arithmetic(op: ArithOp, a: i64, b: i64) -> Option<i64> {
    let rounds_down = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    match op {
        ArithOp::Add => a.checked_add(b),
        ArithOp::Sub => a.checked_sub(b),
        ArithOp::Mul => a.checked_mul(b),
        ArithOp::Div => Some(a.checked_div(b)? - i64::from(rounds_down(a % b))),
        ArithOp::Mod => {
            a.checked_rem(b).map(|remainder| if rounds_down(remainder) { remainder + b } else { remainder })
        }
        ArithOp::Pow => a.checked_pow(b.try_into().ok()?),
        ArithOp::BitAnd => Some(a & b),
        ArithOp::BitOr => Some(a | b),
        ArithOp::BitXor => Some(a ^ b),
        ArithOp::Shl => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
        ArithOp::Shr => (b >= 0).then(|| a >> b.min(63)),
        ArithOp::Min => Some(a.min(b)),
        ArithOp::Max => Some(a.max(b)),
        ArithOp::Gcd => Some(gcd(a.checked_abs()?, b.checked_abs()?)),
    }
}

pub(crate) fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub(crate) fn apply(function: Function, x: i64) -> Option<i64> {
    match function {
        Function::Abs => x.checked_abs(),
        Function::Isqrt => x.checked_isqrt(),
        Function::Popcount => Some(x.unsigned_abs().count_ones().into()),
        Function::BitLength => Some((u64::BITS - x.unsigned_abs().leading_zeros()).into()),
        Function::Lowbit => Some(x & x.checked_neg()?),
        Function::TrailingZeros => (x != 0).then(|| x.trailing_zeros().into()),
        _ if x >= SIEVE_LENGTH as i64 => None,
        Function::PrimeCount => Some(SIEVE.primes.partition_point(|&prime| i64::from(prime) <= x) as i64),
        _ if x < 1 => None,
        _ => {
            let (mut factors, mut rest) = (Vec::new(), x);
            while rest > 1 {
                factors.push(i64::from(SIEVE.least_factor[rest as usize]));
                rest /= factors[factors.len() - 1];
            }
            function.of_factors(&factors)
        }
    }
}
