//! Exact arithmetic, as the language defines it.

use dashu_int::ops::{Abs, BitTest, DivRem, Gcd, SquareRoot, UnsignedAbs};
use grundy_core::{Int, Meter, Span, arithmetic_steps};

use super::fault::{Fault, Outcome};
use crate::ir::{ArithOp, UnaryOp};
use crate::limits::MAX_BITS;
use crate::{Value, primes};

const GUARD_IT: &str = "rule this case out with an `if` that comes before it";

/// `left op right` as the language defines it, or `None` where that is an error.
pub fn arithmetic(op: ArithOp, left: &Int, right: &Int) -> Option<Int> {
    binary(op, left, right, Span::default()).ok()
}

pub(super) fn binary(op: ArithOp, left: &Int, right: &Int, span: Span) -> Outcome<Int> {
    let too_large = || {
        let message = format!("this number is too large: the limit is {MAX_BITS} bits");
        Fault::new(span, message, "for an answer that is only needed modulo M, use `--mod M`")
    };
    let bits = |least: usize| if least > MAX_BITS + 1 { Err(too_large()) } else { Ok(()) };
    // An amount too large for a word acts as the largest word: it fails `bits`, or shifts everything out.
    let amount = |what: &str| {
        if *right < Int::ZERO {
            return Err(Fault::new(span, format!("a negative {what}"), GUARD_IT));
        }
        Ok(usize::try_from(right).unwrap_or(usize::MAX))
    };
    let result = match op {
        ArithOp::Add => left + right,
        ArithOp::Sub => left - right,
        ArithOp::Mul => bits(left.bit_len() + right.bit_len()).map(|()| left * right)?,
        ArithOp::Div | ArithOp::Mod if right.is_zero() => return Err(Fault::new(span, "division by zero", GUARD_IT)),
        ArithOp::Div => floor_div_rem(left, right).0,
        ArithOp::Mod => floor_div_rem(left, right).1,
        ArithOp::Pow => match (amount("exponent")?, left.unsigned_abs().bit_len()) {
            (0, _) => Int::ONE,
            (_, 0 | 1) => left.pow(2 - usize::from(right.bit(0))),
            (exponent, length) => bits(exponent.saturating_mul(length - 1)).map(|()| left.pow(exponent))?,
        },
        ArithOp::BitAnd => left & right,
        ArithOp::BitOr => left | right,
        ArithOp::BitXor => left ^ right,
        ArithOp::Shl => match amount("shift")? {
            _ if left.is_zero() => Int::ZERO,
            shift => bits(left.bit_len().saturating_add(shift)).map(|()| left << shift)?,
        },
        ArithOp::Shr => left >> amount("shift")?.min(left.bit_len() + 1),
        ArithOp::Min => left.min(right).clone(),
        ArithOp::Max => left.max(right).clone(),
        ArithOp::Gcd if left.is_zero() => right.abs(),
        ArithOp::Gcd => left.gcd(right).into(),
    };
    if result.bit_len() > MAX_BITS { Err(too_large()) } else { Ok(result) }
}

fn floor_div_rem(left: &Int, right: &Int) -> (Int, Int) {
    let (quotient, rest) = left.div_rem(right);
    if rest.is_zero() || rest.sign() == right.sign() { (quotient, rest) } else { (quotient - Int::ONE, rest + right) }
}

pub(super) fn unary(op: UnaryOp, x: &Int, span: Span, meter: &mut Meter) -> Outcome<Value> {
    let refuse = |message: &str| Err(Fault::new(span, message, GUARD_IT));
    let list = |items: Vec<Int>| Value::list(items.into_iter().map(Value::Int));
    meter.add(arithmetic_steps(x))?;
    Ok(Value::Int(match op {
        UnaryOp::Neg => -x,
        UnaryOp::Abs => x.abs(),
        UnaryOp::Isqrt if *x < Int::ZERO => return refuse("`isqrt` of a negative number"),
        UnaryOp::Isqrt => x.unsigned_abs().sqrt().into(),
        UnaryOp::Popcount => x.unsigned_abs().count_ones().into(),
        UnaryOp::BitLength => x.unsigned_abs().bit_len().into(),
        UnaryOp::Lowbit => x.trailing_zeros().map_or(Int::ZERO, |zeros| Int::ONE << zeros),
        UnaryOp::TrailingZeros => match x.trailing_zeros() {
            Some(zeros) => zeros.into(),
            None => return refuse("`trailing_zeros` of zero"),
        },
        UnaryOp::IsPrime => return Ok(Value::Bool(primes::is_prime(x, meter)?)),
        UnaryOp::Divisors if *x < Int::ONE => return refuse("`divisors` of zero or a negative number"),
        UnaryOp::Divisors => return Ok(list(primes::divisors(x, meter)?)),
        UnaryOp::PrimeFactors if *x < Int::ONE => return refuse("`prime_factors` of zero or a negative number"),
        UnaryOp::PrimeFactors => return Ok(list(primes::prime_factors(x, meter)?)),
        UnaryOp::Primes => {
            let limit = usize::try_from(x.max(&Int::ZERO)).unwrap_or(usize::MAX);
            meter.budget().reserve(limit.saturating_mul(4))?;
            return Ok(Value::list(primes::primes_up_to(limit, meter)?.into_iter().map(|p| Value::Int(p.into()))));
        }
    }))
}
