//! Terms for a sequence that is a straight line on each residue class.

use dashu_int::ops::Gcd;
use grundy_kernel::{About, Term};
use grundy_rules::ir::{ArithOp, CompareOp};

use super::tidy::Tidy;

/// The variable of a sequence.
pub(super) const X: Term = Term::Field(0);

/// The values on one residue class: `slope * (x / period) + start`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Line {
    pub slope: i64,
    pub start: i64,
}

/// The simplest term for a line on each class. `None` is a class that does not occur.
pub(super) fn term(lines: &[Option<Line>], about: About) -> Term {
    let period = lines.len() as i64;
    let column = |part: fn(Line) -> i64| lines.iter().map(|line| line.map(part)).collect::<Vec<_>>();
    let (slopes, starts) = (column(|line| line.slope), column(|line| line.start));
    let slope = common(&slopes);
    if slope == Some(0) {
        return repeating(&starts, about);
    }
    let rounds = match slope {
        Some(slope) => X.over(period).times(slope),
        None => repeating(&slopes, About::Value).arith(ArithOp::Mul, X.over(period)),
    };
    let general = match common(&starts) {
        Some(start) => rounds.plus(start),
        None => rounds.arith(ArithOp::Add, repeating(&starts, About::Value)),
    };
    let rounded = slope.and_then(|slope| rounded_line(slope, &starts));
    let shifted = slope.filter(|slope| slope % period == 0).map(|slope| {
        let offset = |(residue, start): (i64, &Option<i64>)| Some((*start)? - slope / period * residue);
        let offsets: Vec<_> = (0..).zip(&starts).map(offset).collect();
        X.times(slope / period).arith(ArithOp::Add, repeating(&offsets, About::Value))
    });
    let forms = [rounded, by_cases(lines), shifted, Some(general)];
    forms.into_iter().flatten().min_by_key(Term::cost).expect("one form always applies")
}

/// The one value that the known items have; 0 if none is known.
fn common(values: &[Option<i64>]) -> Option<i64> {
    let first = known(values).next().map_or(0, |(_, value)| value);
    known(values).all(|(_, value)| value == first).then_some(first)
}

fn known<T: Copy>(values: &[Option<T>]) -> impl Iterator<Item = (i64, T)> {
    (0..).zip(values).filter_map(|(residue, value)| Some((residue, (*value)?)))
}

/// `(slope * x + offset) / period` in lowest terms.
fn line(slope: i64, offset: i64, period: i64) -> Term {
    let shared = slope.unsigned_abs().gcd(period.unsigned_abs()) as i64;
    X.times(slope / shared).plus(offset.div_euclid(shared)).over(period / shared)
}

/// One line, rounded down, if some offset suits every class.
fn rounded_line(slope: i64, starts: &[Option<i64>]) -> Option<Term> {
    let period = starts.len() as i64;
    let (mut least, mut most) = (i64::MIN, i64::MAX);
    for (residue, start) in known(starts) {
        let exact = start.checked_mul(period)?.checked_sub(slope.checked_mul(residue)?)?;
        (least, most) = (least.max(exact), most.min(exact.checked_add(period - 1)?));
    }
    (least <= most).then(|| line(slope, 0.clamp(least, most), period))
}

/// A case for each different line, if there are few.
fn by_cases(lines: &[Option<Line>]) -> Option<Term> {
    const MOST_CASES: usize = 6;
    let period = lines.len() as i64;
    let mut cases: Vec<(Term, Vec<i64>)> = Vec::new();
    for (residue, Line { slope, start }) in known(lines) {
        let exact = start.checked_mul(period)?.checked_sub(slope.checked_mul(residue)?)?;
        let term = if slope == 0 {
            Term::int(start)
        } else {
            line(slope, 0.clamp(exact, exact.checked_add(period - 1)?), period)
        };
        match cases.iter().position(|(other, _)| *other == term) {
            Some(index) => cases[index].1.push(residue),
            None if cases.len() == MOST_CASES => return None,
            None => cases.push((term, vec![residue])),
        }
    }
    chain(cases, &X.modulo(period))
}

/// `if selector in [..] then .. else ..` for each case. The largest case needs no test.
pub(super) fn chain(mut cases: Vec<(Term, Vec<i64>)>, selector: &Term) -> Option<Term> {
    cases.sort_by_key(|(_, members)| members.len());
    let (last, _) = cases.pop()?;
    Some(cases.into_iter().rfold(last, |rest, (term, members)| selector.clone().among(&members).choose(term, rest)))
}

/// The simplest term for values that repeat.
fn repeating(values: &[Option<i64>], about: About) -> Term {
    if let Some(value) = common(values) {
        return Term::int(value);
    }
    let residue = X.modulo(values.len() as i64);
    let mut forms = Vec::new();
    if about == About::Outcome {
        let flipped: Vec<_> = values.iter().map(|value| value.map(|value| 1 - value)).collect();
        forms.push(indicator(&known(values).collect::<Vec<_>>(), &residue));
        forms.extend(counters(&flipped).map(|term| term.against(CompareOp::Eq, 0)));
    } else {
        forms.extend(counters(values));
        forms.push(Term::Lookup(values.iter().map(|value| value.unwrap_or(0)).collect(), Box::new(residue)));
    }
    forms.into_iter().min_by_key(Term::cost).expect("one form always applies")
}

/// The condition on `of` that holds at the points, in ascending order, whose value is 1.
pub(super) fn indicator(points: &[(i64, i64)], of: &Term) -> Term {
    if let [low, high] = points.chunk_by(|a, b| a.1 == b.1).collect::<Vec<_>>()[..]
        && low.len().min(high.len()) > 1
    {
        return of.clone().against(if low[0].1 == 1 { CompareOp::Lt } else { CompareOp::Ge }, high[0].0);
    }
    let with = |wanted| points.iter().filter(|point| point.1 == wanted).map(|point| point.0).collect::<Vec<_>>();
    let (zeros, ones) = (with(0), with(1));
    if ones.len() <= zeros.len() { of.clone().among(&ones) } else { of.clone().among(&zeros).negated() }
}

/// Terms of the shape `(x + shift) % period / run % wrap + least`, with up to two residues as exceptions.
fn counters(values: &[Option<i64>]) -> impl Iterator<Item = Term> {
    let period = values.len();
    let least = known(values).map(|(_, value)| value).min();
    let is_first = move |&at: &usize| at == 0 || values[at - 1] != least;
    (0..period).filter(move |&at| values[at] == least).filter(is_first).take(4).filter_map(move |first| {
        let value = |step: usize| values[(first + step) % period];
        let run = (0..period).position(|step| value(step) != least)?;
        let wrap = (run..period).find(|&step| value(step) == least).unwrap_or(period).div_ceil(run);
        let expected = |step: usize| least?.checked_add((step / run % wrap) as i64);
        let misses: Vec<_> =
            (0..period).filter(|&step| value(step).is_some() && value(step) != expected(step)).collect();
        if misses.len() > 2 {
            return None;
        }
        let counter = X.plus(((period - first) % period) as i64).modulo(period as i64).over(run as i64);
        let counter = if run * wrap < period { counter.modulo(wrap as i64) } else { counter };
        misses.into_iter().try_fold(counter.plus(least?), |rest, step| {
            let here = X.modulo(period as i64).among(&[((first + step) % period) as i64]);
            Some(here.choose(Term::int(value(step)?), rest))
        })
    })
}
