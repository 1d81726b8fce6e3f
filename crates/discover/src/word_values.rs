//! The value of a term in machine words, for testing it on many points.

use std::sync::LazyLock;

use grundy_core::Budget;
use grundy_kernel::{Function, Term};
use grundy_rules::Sieve;
use grundy_rules::ir::UnaryOp;
use grundy_rules::words::unary;

/// The functions of prime factors are known below this.
const SIEVE_LENGTH: usize = 1 << 20;

static SIEVE: LazyLock<Sieve> =
    LazyLock::new(|| Sieve::below(SIEVE_LENGTH, &Budget::unlimited()).expect("nothing limits it"));
static PRIMES: LazyLock<Vec<usize>> = LazyLock::new(|| SIEVE.primes().collect());

/// What the term gives at `fields`; `earlier` knows the smaller parts. `None` if it is undefined or too large.
pub(crate) fn value(term: &Term, fields: &[i64], earlier: &dyn Fn(&[i64]) -> Option<i64>) -> Option<i64> {
    term.in_words(fields, &apply, earlier)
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
