//! The exact value of a formula, at any size.

use dashu_int::ops::{Abs, BitTest, SquareRoot, UnsignedAbs};
use grundy_core::{Error, Int, Meter, Result};
use grundy_rules::{arithmetic, primes, words};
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
        let mut evaluation = Evaluation { fields: &fields, known: &known, meter };
        let found = evaluation.chosen_case(term).map(|case| (evaluation.of(case), matches!(case, Term::Earlier(..))));
        match found.unwrap_or_else(|stop| (Err(stop), false)) {
            // Nothing is left to do here once the smaller part is known, so nothing is kept.
            (Err(Break::Needs(earlier)), true) if pending.is_empty() && descends(subject, &fields, &earlier) => {
                pending.push(earlier)
            }
            (found, _) => match found {
                Ok(value) if pending.is_empty() => return Ok(Some(value)),
                Ok(value) => drop(known.insert(fields, value)),
                Err(Break::Needs(earlier)) if descends(subject, &fields, &earlier) => pending.extend([fields, earlier]),
                Err(Break::Needs(_) | Break::Undefined) => break,
                Err(Break::Stopped(error)) => return Err(error),
            },
        }
    }
    Ok(None)
}

/// A term of plain arithmetic, in machine words.
fn in_words(term: &Term, fields: &[i64]) -> Option<i64> {
    match term {
        Term::Int(value) | Term::Param(_, value) => value.try_into().ok(),
        Term::Field(index) => Some(fields[*index]),
        Term::Arith(op, a, b) => words::arithmetic(*op, in_words(a, fields)?, in_words(b, fields)?),
        Term::Compare(op, a, b) => Some(op.holds(&in_words(a, fields)?, &in_words(b, fields)?).into()),
        _ => None,
    }
}

/// Fields with the same value, which are reached quickly while the term is just the value of a smaller part.
fn after_tail_calls(term: &Term, subject: &Subject, fields: &[Int], meter: &mut Meter) -> Result<Vec<Int>> {
    let as_words = |all: &[Int]| all.iter().map(|it| i64::try_from(it).ok()).collect::<Option<Vec<_>>>();
    let least = subject.least_fields().filter(|_| matches!(term, Term::If(..)));
    let Some((mut now, least)) = least.and_then(|least| as_words(fields).zip(as_words(least))) else {
        return Ok(fields.to_vec());
    };
    let mut next = Vec::new();
    loop {
        meter.add(8)?;
        let mut case = term;
        while let Term::If(test, chosen, otherwise) = case
            && let Some(truth) = in_words(test, &now)
        {
            case = if truth != 0 { chosen } else { otherwise };
        }
        let Term::Earlier(_, smaller) = case else { break };
        next.clear();
        next.extend(smaller.iter().map_while(|field| in_words(field, &now)));
        if next.len() < now.len() || next >= now || next.iter().zip(&least).any(|(field, least)| field < least) {
            break;
        }
        std::mem::swap(&mut now, &mut next);
    }
    Ok(now.into_iter().map(Int::from).collect())
}

/// Whether `to` is a part that exists and is smaller than `from`.
fn descends(subject: &Subject, from: &[Int], to: &[Int]) -> bool {
    let exists = |least: &[Int]| least.iter().zip(to).all(|(least, field)| least <= field);
    to < from && subject.least_fields().is_some_and(exists)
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

    fn chosen_case<'t>(&mut self, mut term: &'t Term) -> Result<&'t Term, Break> {
        while let Term::If(test, chosen, otherwise) = term {
            term = if self.holds(test)? { chosen } else { otherwise };
        }
        Ok(term)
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
