//! Functions of one number, beyond arithmetic.

use crate::hints::Hints;
use crate::text::Text;

pub(crate) struct Function {
    /// Its text, with `$` for the argument.
    template: &'static str,
    /// The least argument for which it is defined.
    pub least: i64,
    pub apply: fn(i64) -> i64,
    /// Whether it is of the prime factors, as opposed to the bits.
    is_of_factors: bool,
}

fn factors(mut number: i64) -> impl Iterator<Item = i64> {
    let mut prime = 2;
    std::iter::from_fn(move || {
        while number % prime != 0 {
            prime = if prime * prime > number { number.max(2) } else { prime + 1 };
            (number > 1).then_some(())?;
        }
        number /= prime;
        Some(prime)
    })
}

const fn function(template: &'static str, least: i64, is_of_factors: bool, apply: fn(i64) -> i64) -> Function {
    Function { template, least, apply, is_of_factors }
}

pub(crate) const FUNCTIONS: &[Function] = &[
    function("lowbit($)", 0, false, |x| x & -x),
    function("trailing_zeros($)", 1, false, |x| x.trailing_zeros().into()),
    function("bit_length($)", 0, false, |x| (64 - x.leading_zeros()).into()),
    function("popcount($)", 0, false, |x| x.count_ones().into()),
    function("isqrt($)", 0, false, i64::isqrt),
    function("len(prime_factors($))", 1, true, |x| factors(x).count() as i64),
    function("len(distinct(prime_factors($)))", 1, true, |x| {
        Vec::from_iter(factors(x)).chunk_by(i64::eq).count() as i64
    }),
    function("isqrt($)", 0, true, i64::isqrt),
];

impl Function {
    pub fn text(&self, argument: &Text) -> Text {
        Text::atom(self.template.replace('$', &argument.to_string()))
    }

    /// `None` if the rules give no reason to try it.
    pub fn cost(&self, hints: &Hints) -> Option<u32> {
        match self.is_of_factors {
            _ if hints.wants_a_proof && !super::is_provable(self.template) => None,
            true => hints.has_number_theory.then_some(2),
            false => Some(if hints.has_bits || hints.has_number_theory || hints.moduli.contains(&2) { 2 } else { 4 }),
        }
    }
}
