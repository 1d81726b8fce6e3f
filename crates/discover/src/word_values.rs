//! The value of a term in machine words, for testing it on many points.

use std::sync::LazyLock;

use grundy_core::Budget;
use grundy_kernel::{Function, Term};
use grundy_rules::Sieve;
use grundy_rules::ir::UnaryOp;
use grundy_rules::words::{arithmetic, unary};

/// The functions of prime factors are known below this.
const SIEVE_LENGTH: usize = 1 << 20;

static SIEVE: LazyLock<Sieve> =
    LazyLock::new(|| Sieve::below(SIEVE_LENGTH, &Budget::unlimited()).expect("nothing limits it"));
static PRIMES: LazyLock<Vec<usize>> = LazyLock::new(|| SIEVE.primes().collect());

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

pub(crate) fn apply(function: Function, x: i64) -> Option<i64> {
    match function {
        Function::Abs => unary(UnaryOp::Abs, x),
        Function::Isqrt => unary(UnaryOp::Isqrt, x),
        Function::Popcount => unary(UnaryOp::Popcount, x),
        Function::BitLength => unary(UnaryOp::BitLength, x),
        Function::Lowbit => unary(UnaryOp::Lowbit, x),
        Function::TrailingZeros => unary(UnaryOp::TrailingZeros, x),
        _ if x >= SIEVE_LENGTH as i64 => None,
        Function::PrimeCount => Some(PRIMES.partition_point(|&prime| prime as i64 <= x) as i64),
        _ if x < 1 => None,
        _ => function.of_factors(&Vec::from_iter(SIEVE.factors(x as u32).map(i64::from))),
    }
}
