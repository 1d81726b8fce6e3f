//! Terms for a function of one number: a law for its tail, and pieces or exceptions before that.
//!
//! A sequence is a list of pairs `(x, y)` with ascending `x`. It may have gaps.

use std::collections::BTreeMap;

use grundy_core::{Budget, Meter, Period, Result};
use grundy_kernel::{About, Formula, Function, Subject, Term};
use grundy_rules::ir::{ArithOp, CompareOp};

use super::cycle::{self, Line, X};
use super::tidy::{Tidy, fitted};
use crate::word_values;

const LONGEST_PERIOD: usize = 2048;
const MOST_PIECES: u32 = 12;

/// Points this far apart belong to different stretches of the samples.
const FAR: u64 = 1000;

/// `if .. then .. else if .. then .. else last`.
struct Pieces {
    cases: Vec<(Term, Term)>,
    last: Term,
}

impl Pieces {
    fn whole(last: Term) -> Pieces {
        Pieces { cases: Vec::new(), last }
    }

    fn cost(&self) -> u32 {
        self.cases.iter().fold(self.last.cost(), |sum, (test, term)| sum.saturating_add(1 + test.cost() + term.cost()))
    }

    fn into_term(self) -> Term {
        self.cases.into_iter().rfold(self.last, |rest, (test, term)| test.choose(term, rest))
    }
}

/// Fits sequences. Its terms are in [`X`].
pub(super) struct Sequences<'a> {
    pub about: About,
    pub meter: &'a mut Meter,
}

impl Sequences<'_> {
    /// A term that fits and is likely to go on fitting, because most of the points follow one simple law.
    pub fn law(&mut self, points: &[(i64, i64)]) -> Result<Option<Term>> {
        let stretch = points.chunk_by(|a, b| a.0.abs_diff(b.0) < FAR).next_back().map_or(0, <[_]>::len);
        let needed = (if stretch >= 32 { stretch } else { points.len() } * 3 / 5).max(5);
        let mut tails = Tails::new(points);
        for period in 1..=LONGEST_PERIOD.min(points.len()) {
            if tails.length(period, self.meter)? >= needed {
                return self.patched(cycle::term(&tails.lines(period), self.about), points).map(Some);
            }
        }
        Ok(beatty(points))
    }

    /// A term that fits, with no thought of other points.
    pub fn table(&mut self, points: &[(i64, i64)]) -> Result<Term> {
        Ok(self.describe(points, MOST_PIECES)?.into_term())
    }

    /// `tail`, with cases for the points that it misses.
    pub fn patched(&mut self, tail: Term, points: &[(i64, i64)]) -> Result<Term> {
        let missed = self.missed(&tail, points)?;
        self.around(tail, points, &missed, &X)
    }

    /// `tail`, which may be in other variables, with cases on `x` for the points that it misses.
    pub fn around(&mut self, tail: Term, points: &[(i64, i64)], missed: &[(i64, i64)], x: &Term) -> Result<Term> {
        let pieces = self.before(tail, points, missed, MOST_PIECES)?;
        let rename = |term: Term| term.substituted(&|_| x.clone());
        let cases = pieces.cases.into_iter().map(|(test, term)| (rename(test), rename(term))).collect();
        Ok(Pieces { cases, last: pieces.last }.into_term())
    }

    fn missed(&mut self, term: &Term, points: &[(i64, i64)]) -> Result<Vec<(i64, i64)>> {
        self.meter.add(3 * points.len() as u64)?;
        Ok(points.iter().copied().filter(|&(x, y)| word_values::value(term, &[x], &|_| None) != Some(y)).collect())
    }

    fn before(&mut self, tail: Term, points: &[(i64, i64)], missed: &[(i64, i64)], pieces: u32) -> Result<Pieces> {
        let Some(&(last, _)) = missed.last() else { return Ok(Pieces::whole(tail)) };
        let mut prefix = self.describe(&points[..points.partition_point(|point| point.0 <= last)], pieces)?;
        let early = std::mem::replace(&mut prefix.last, tail.clone());
        prefix.cases.push((X.against(CompareOp::Lt, last + 1), early));
        let sparse = (missed.len() <= 100).then(|| Pieces { cases: cases_by_value(missed), last: tail });
        Ok(sparse.filter(|sparse| sparse.cost() <= prefix.cost()).unwrap_or(prefix))
    }

    fn describe(&mut self, points: &[(i64, i64)], pieces: u32) -> Result<Pieces> {
        let mut forms = vec![self.listed(points)];
        if let Some(lines) = self.best_tail(points).map(|best| best.filter(|_| pieces > 0))? {
            let tail = cycle::term(&lines, self.about);
            let missed = self.missed(&tail, points)?;
            forms.insert(0, self.before(tail, points, &missed, pieces - 1)?);
        }
        Ok(forms.into_iter().min_by_key(Pieces::cost).expect("a list always applies"))
    }

    /// The law that saves the most at the end of the points.
    fn best_tail(&mut self, points: &[(i64, i64)]) -> Result<Option<Vec<Option<Line>>>> {
        let mut tails = Tails::new(points);
        let mut best: Option<(usize, usize)> = None;
        for period in 1..=LONGEST_PERIOD.min(points.len() / 3) {
            // A multiple of a good period would cover the same long stretch again.
            if best.is_some_and(|(saved, known)| period % known == 0 && saved > 4 * LONGEST_PERIOD) {
                continue;
            }
            let saved = tails.length(period, self.meter)?.saturating_sub(2 * period);
            if saved > best.map_or(0, |(saved, _)| saved) {
                best = Some((saved, period));
            }
        }
        let Some((_, period)) = best else { return Ok(None) };
        tails.length(period, self.meter)?;
        Ok(Some(tails.lines(period)))
    }

    /// Every point written out.
    fn listed(&self, points: &[(i64, i64)]) -> Pieces {
        let (first, last) = (points[0].0, points[points.len() - 1]);
        let others: Vec<_> = points.iter().copied().filter(|point| point.1 != last.1).collect();
        if others.is_empty() {
            return Pieces::whole(Term::int(last.1));
        } else if self.about == About::Outcome {
            return Pieces::whole(cycle::indicator(points, &X));
        }
        let by_value = Pieces { cases: cases_by_value(&others), last: Term::int(last.1) };
        let start = if (0..4).contains(&first) { 0 } else { first };
        if last.0.abs_diff(start) > 4 * points.len() as u64 + 4 {
            return by_value;
        }
        let mut items = vec![0; (last.0 - start) as usize + 1];
        points.iter().for_each(|&(x, y)| items[(x - start) as usize] = y);
        let list = Pieces::whole(Term::Lookup(items, Box::new(X.plus(-start))));
        // A test has a value for every number, and a list does not.
        if by_value.cost() <= list.cost() + 1 { by_value } else { list }
    }
}

fn cases_by_value(points: &[(i64, i64)]) -> Vec<(Term, Term)> {
    let mut places: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    points.iter().for_each(|&(x, y)| places.entry(y).or_default().push(x));
    let mut cases: Vec<_> = places.into_iter().collect();
    cases.sort_by_key(|(_, places)| places[0]);
    cases.into_iter().map(|(y, places)| (X.among(&places), Term::int(y))).collect()
}

/// Finds how far back from the end each residue class stays on a line.
struct Tails<'a> {
    points: &'a [(i64, i64)],
    classes: Vec<Class>,
}

#[derive(Clone, Copy, Default)]
struct Class {
    /// The period for which the rest was worked out.
    period: usize,
    last: (i64, i64),
    slope: Option<i64>,
}

impl<'a> Tails<'a> {
    fn new(points: &'a [(i64, i64)]) -> Tails<'a> {
        Tails { points, classes: Vec::new() }
    }

    /// How many of the last points are on a line in each class; 0 unless they go three times round.
    fn length(&mut self, period: usize, meter: &mut Meter) -> Result<usize> {
        if self.classes.len() >= period {
            self.classes.clear();
        }
        self.classes.resize(period, Class::default());
        let (modulus, mut classes) = (period as i64, 0);
        let mut follows = |&&(x, y): &&(i64, i64)| {
            let class = &mut self.classes[x.rem_euclid(modulus) as usize];
            if class.period != period {
                *class = Class { period, last: (x, y), slope: None };
                classes += 1;
                return true;
            }
            let (rounds, rise) = ((class.last.0 - x) / modulus, class.last.1.saturating_sub(y));
            rise >= 0 && rise % rounds == 0 && *class.slope.get_or_insert(rise / rounds) == rise / rounds
        };
        let length = self.points.iter().rev().take_while(|point| follows(point)).count();
        meter.add(length as u64 + 1)?;
        Ok(if length >= 3 * classes { length } else { 0 })
    }

    /// The lines that the last call of [`Tails::length`] found.
    fn lines(&self, period: usize) -> Vec<Option<Line>> {
        let line = |class: &Class| {
            let slope = class.slope.unwrap_or(0);
            let start = class.last.1.saturating_sub(slope.saturating_mul(class.last.0.div_euclid(period as i64)));
            (class.period == period).then_some(Line { slope, start })
        };
        self.classes.iter().map(line).collect()
    }
}

/// `x` times a quadratic irrational, rounded down: `(a * x + isqrt(q * x ** 2)) / r`.
fn beatty(points: &[(i64, i64)]) -> Option<Term> {
    let &(x, y) = points.last().filter(|_| points.len() >= 8)?;
    let shapes = (2..=104i64).filter(|q| q.isqrt().pow(2) != *q).flat_map(|q| (1..=6).map(move |r| (r, q)));
    let fitting = shapes.filter_map(|(r, q)| {
        let a = ((y as f64 + 0.5) / x as f64 * r as f64 - (q as f64).sqrt()).round() as i64;
        let root_of = |x: i64| x.checked_mul(x)?.checked_mul(q).map(i64::isqrt);
        let gives = |&(x, y): &(i64, i64)| Some((root_of(x)?.checked_add(a.checked_mul(x)?)?).div_euclid(r) == y);
        if !points.iter().all(|point| gives(point) == Some(true)) {
            return None;
        }
        let root = Function::Isqrt.of(X.arith(ArithOp::Pow, Term::int(2)).times(q));
        let sum = match a {
            0 => root,
            1.. => X.times(a).arith(ArithOp::Add, root),
            _ => root.arith(ArithOp::Sub, X.times(-a)),
        };
        Some((q + r + a.abs(), sum.over(r)))
    });
    fitting.min_by_key(|&(size, _)| size).map(|(_, term)| term)
}

/// A readable form of a period of a subject with one field.
pub fn period_formula(subject: &Subject, period: &Period) -> Option<Formula> {
    let (about, preperiod) = (subject.about(), period.preperiod());
    let target = |value: u32| if about == About::Value { value.into() } else { i64::from(value == 0) };
    let points: Vec<_> = (0..).zip(period.entries()).filter_map(|(x, value)| Some((x, target(value?)))).collect();
    let (length, slope) = (period.length() as i64, period.saltus() as i64);
    let mut lines = vec![None; length as usize];
    for &(x, y) in points.iter().filter(|point| point.0 >= preperiod as i64) {
        lines[(x % length) as usize] = Some(Line { slope, start: y - slope * (x / length) });
    }
    let mut sequences = Sequences { about, meter: &mut Budget::unlimited().meter() };
    let tail = cycle::term(&lines, about);
    let term = sequences.patched(tail.clone(), &points).unwrap_or_else(|_| {
        // Memory is short, so the start is only listed.
        X.against(CompareOp::Lt, preperiod as i64 + length).choose(sequences.listed(&points).into_term(), tail)
    });
    fitted(subject, term)
}
