//! The exact value of a formula, at any size.

use dashu_int::ops::{Abs, BitTest, SquareRoot, UnsignedAbs};
use grundy_core::{Error, Int, Meter, Result};
use grundy_rules::{arithmetic, primes};
use rustc_hash::FxHashMap;

use crate::{Function, Subject, Term};

/// What the term gives at `fields`, or `None` where it is undefined.
pub(crate) fn exactly(term: &Term, subject: &Subject, fields: &[Int], meter: &mut Meter) -> Result<Option<Int>> {
    if fields.len() != subject.names().len() {
        return Ok(None);
    }
    // A recurrence is as deep as its argument is long, so it runs on a stack of its own.
    let mut known = FxHashMap::default();
    let mut pending = vec![after_tail_calls(term, subject, fields, meter)?];
    while let Some(fields) = pending.pop() {
        meter.add(fields.iter().map(|field| 10 + field.bit_len() as u64 / 64).sum())?;
        match (Evaluation { fields: &fields, known: &known, meter }).of(term) {
            Ok(value) if pending.is_empty() => return Ok(Some(value)),
            Ok(value) => drop(known.insert(fields, value)),
            Err(Break::Needs(earlier))
                if subject.least_fields().is_some_and(|least| descends(least, &fields, &earlier)) =>
            {
                pending.extend([fields, earlier])
            }
            Err(Break::Needs(_) | Break::Undefined) => break,
            Err(Break::Stopped(error)) => return Err(error),
        }
    }
    Ok(None)
}

/// Fields with the same value. Where the term is just the value of a smaller part, nothing has to be kept, and machine
/// words go as far as they can.
fn after_tail_calls(term: &Term, subject: &Subject, fields: &[Int], meter: &mut Meter) -> Result<Vec<Int>> {
    let mut fields = fields.to_vec();
    let Some(least) = subject.least_fields().filter(|_| has_a_tail_call(term)) else { return Ok(fields) };
    let as_words = |all: &[Int]| all.iter().map(|it| i64::try_from(it).ok()).collect::<Option<Vec<_>>>();
    if let Some((words, least)) = as_words(&fields).zip(as_words(least)) {
        let of = |term: &Term, fields: &[i64]| meter.add(3).map(|()| term.in_words(fields, &|_, _| None, &|_| None));
        fields = follow_tail_calls(term, words, &least, of)?.into_iter().map(Int::from).collect();
    }
    let known = &FxHashMap::default();
    follow_tail_calls(term, fields, least, |term, fields| {
        meter.add(fields.iter().map(|field| 4 + field.bit_len() as u64 / 128).sum())?;
        match (Evaluation { fields, known, meter }).of(term) {
            Err(Break::Stopped(error)) => Err(error),
            found => Ok(found.ok()),
        }
    })
}

fn has_a_tail_call(term: &Term) -> bool {
    match term {
        Term::If(_, chosen, otherwise) => has_a_tail_call(chosen) || has_a_tail_call(otherwise),
        _ => matches!(term, Term::Earlier(..)),
    }
}

/// The fields at which the term makes no tail call, or `of` cannot tell which. The default of `N` is zero.
fn follow_tail_calls<N: Ord + Default>(
    term: &Term,
    mut now: Vec<N>,
    least: &[N],
    mut of: impl FnMut(&Term, &[N]) -> Result<Option<N>>,
) -> Result<Vec<N>> {
    let mut next = Vec::new();
    loop {
        let mut case = term;
        while let Term::If(test, chosen, otherwise) = case
            && let Some(truth) = of(test, &now)?
        {
            case = if truth != N::default() { chosen } else { otherwise };
        }
        let Term::Earlier(_, smaller) = case else { return Ok(now) };
        next.clear();
        for field in smaller {
            let Some(field) = of(field, &now)? else { return Ok(now) };
            next.push(field);
        }
        if !descends(least, &now, &next) {
            return Ok(now);
        }
        std::mem::swap(&mut now, &mut next);
    }
}

/// Whether `to` is a part that exists and is smaller than `from`.
fn descends<N: Ord>(least: &[N], from: &[N], to: &[N]) -> bool {
    to < from && least.iter().zip(to).all(|(least, field)| least <= field)
}

enum Break {
    Needs(Vec<Int>),
    Undefined,
    Stopped(Error),
}

impl From<Error> for Break {
    fn from(error: Error) -> Break {
        Break::Stopped(error)
    }
}

struct Evaluation<'a> {
    fields: &'a [Int],
    known: &'a FxHashMap<Vec<Int>, Int>,
    meter: &'a mut Meter,
}

impl Evaluation<'_> {
    fn of(&mut self, term: &Term) -> Result<Int, Break> {
        Ok(match term {
            Term::Int(value) | Term::Param(_, value) => value.clone(),
            Term::Bool(holds) => Int::from(*holds),
            Term::Field(index) => self.fields[*index].clone(),
            Term::Apply(function, argument) => {
                let argument = self.of(argument)?;
                apply(*function, argument, self.meter)?.ok_or(Break::Undefined)?
            }
            Term::Arith(op, a, b) => arithmetic(*op, &self.of(a)?, &self.of(b)?).ok_or(Break::Undefined)?,
            Term::Compare(op, a, b) => op.holds(&self.of(a)?, &self.of(b)?).into(),
            Term::In(item, items) => i64::try_from(self.of(item)?).is_ok_and(|item| items.contains(&item)).into(),
            Term::Not(inner) => (!self.holds(inner)?).into(),
            Term::And(a, b) => (self.holds(a)? && self.holds(b)?).into(),
            Term::Or(a, b) => (self.holds(a)? || self.holds(b)?).into(),
            Term::If(test, chosen, otherwise) => {
                let branch = if self.holds(test)? { chosen } else { otherwise };
                self.of(branch)?
            }
            Term::Lookup(items, index) => {
                let item = usize::try_from(self.of(index)?).ok().and_then(|index| items.get(index));
                Int::from(*item.ok_or(Break::Undefined)?)
            }
            Term::Earlier(_, fields) => {
                let fields = fields.iter().map(|field| self.of(field)).collect::<Result<Vec<_>, _>>()?;
                self.known.get(&fields).cloned().ok_or(Break::Needs(fields))?
            }
        })
    }

    fn holds(&mut self, term: &Term) -> Result<bool, Break> {
        Ok(!self.of(term)?.is_zero())
    }
}

fn apply(function: Function, x: Int, meter: &mut Meter) -> Result<Option<Int>> {
    Ok(match function {
        Function::Abs => Some(x.abs()),
        Function::Isqrt => (x >= Int::ZERO).then(|| x.unsigned_abs().sqrt().into()),
        Function::Popcount => Some(x.unsigned_abs().count_ones().into()),
        Function::BitLength => Some(x.unsigned_abs().bit_len().into()),
        Function::Lowbit => Some(&x & -&x),
        Function::TrailingZeros => x.trailing_zeros().map(Int::from),
        Function::PrimeCount => {
            let limit = usize::try_from(x.max(Int::ZERO)).unwrap_or(usize::MAX);
            Some(primes::count_up_to(limit, meter)?.into())
        }
        _ if x < Int::ONE => None,
        _ => function.of_factors(&primes::prime_factors(&x, meter)?),
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use grundy_core::Budget;
    use grundy_rules::Rules;
    use grundy_rules::ir::ArithOp::*;
    use grundy_rules::ir::CompareOp::{Eq, Ge, Lt, Ne};

    use super::*;
    use crate::About;

    /// Mostly a small number, and otherwise one at which words overflow.
    fn number(random: &mut Rng) -> i64 {
        let edge = random.choice([i64::MIN, i64::MAX, 1 << 32, 1 << 62, 63, 64]).unwrap();
        if random.u8(..6) == 0 { edge } else { random.i64(-3..9) }
    }

    fn random_term(random: &mut Rng, depth: u32) -> Term {
        if depth == 0 {
            return if random.bool() { Term::Field(random.usize(..2)) } else { Term::int(number(random)) };
        }
        let [a, b, c] = [(); 3].map(|()| {
            let depth = random.u32(..depth);
            random_term(random, depth)
        });
        match random.u8(..14) {
            0 | 1 => a.compare(random.choice([Eq, Ne, Lt, Ge]).unwrap(), b),
            2 => a.choose(b, c),
            3 => Term::And(a.into(), b.into()),
            4 => Term::Or(a.into(), Term::Not(b.into()).into()),
            5 => Term::In(a.into(), vec![0, 2, i64::MAX]),
            6 => Term::Lookup(vec![5, 0, -1], a.into()),
            7 => a.arith(random.choice([Shl, Shr, Pow]).unwrap(), b.arith(Min, Term::int(70))),
            _ => a.arith(random.choice([Add, Sub, Mul, Div, Mod, BitAnd, BitOr, BitXor, Min, Max]).unwrap(), b),
        }
    }

    /// By plain recursion in big integers, where the second field is at least 1.
    fn by_definition(term: &Term, fields: &[Int], meter: &mut Meter) -> Option<Int> {
        let mut known = FxHashMap::default();
        loop {
            match (Evaluation { fields, known: &known, meter }).of(term) {
                Err(Break::Needs(at)) if at[..] < *fields && at[0] >= Int::ZERO && at[1] >= Int::ONE => {
                    let value = by_definition(term, &at, meter)?;
                    known.insert(at, value);
                }
                found => return found.ok(),
            }
        }
    }

    #[test]
    fn a_value_in_words_is_that_in_big_integers() {
        let (random, meter, mut found) = (&mut Rng::with_seed(0), &mut Budget::unlimited().meter(), 0);
        for _ in 0..20_000 {
            let (term, fields) = (random_term(random, 3), [number(random), number(random)]);
            let Some(value) = term.in_words(&fields, &|_, _| None, &|_| None) else { continue };
            assert_eq!(
                by_definition(&term, &fields.map(Int::from), meter),
                Some(value.into()),
                "{term:?} at {fields:?}"
            );
            found += 1;
        }
        assert!(found > 10_000, "{found}");
    }

    #[test]
    fn following_tail_calls_changes_no_value() {
        let rules = Rules::from_text("position h(n, k) if k >= 1; h(n, k) -> h(n - 1, k)").unwrap();
        let subject = Subject::new(&rules, 0, About::Value).unwrap();
        let (random, meter, mut followed) = (&mut Rng::with_seed(1), &mut Budget::unlimited().meter(), 0);
        for _ in 0..5000 {
            let [test, base, step, other] = [2, 1, 2, 1].map(|depth| random_term(random, depth));
            // The first field stays, which is undefined unless the second falls, or else it shrinks quickly.
            let first = Term::Field(0).arith(Div, step.arith(Mod, Term::int(4)).arith(Add, Term::int(1)));
            let second = if random.bool() { Term::Field(1) } else { other.arith(Mod, Term::int(9)) };
            let call = Term::Earlier(About::Value, vec![first, second]);
            let last = if random.bool() { base.clone() } else { call.clone().arith(Add, Term::int(1)) };
            let term = Term::Field(0).compare(Lt, Term::int(3)).choose(base, test.choose(call, last));
            let size = Int::from(random.u64(..)) << 6 >> random.usize(..70);
            let fields = [size, random.u8(1..9).into()];
            let found = exactly(&term, &subject, &fields, meter).unwrap();
            assert_eq!(found, by_definition(&term, &fields, meter), "{term:?} at {fields:?}");
            followed +=
                usize::from(found.is_some() && after_tail_calls(&term, &subject, &fields, meter).unwrap() != fields);
        }
        assert!(followed > 300, "{followed}");
    }
}
