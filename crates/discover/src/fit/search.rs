//! The order in which the methods are tried on a set of points.

use grundy_core::{Meter, Result};
use grundy_kernel::{Function, Subject, Term};
use grundy_rules::ir::ArithOp;

use super::bank::{self, Bank, PROBES};
use super::combine::Target;
use super::data::{Data, Point};
use super::plan::Plan;
use super::sequence::Sequences;
use super::tidy::{Tidy, joined};

/// A term this cheap is not worth trying to beat.
const TRIVIAL: u32 = 6;

/// The best term so far, and the plan for finding a better one.
pub(super) struct Best {
    pub term: Option<Term>,
    pub plan: Plan,
}

impl Best {
    pub fn new(plan: Plan) -> Best {
        Best { term: None, plan }
    }

    pub fn offer(&mut self, term: Option<Term>) {
        if let Some(term) = term.filter(|term| term.cost() < self.plan.limit) {
            self.plan.limit = term.cost();
            self.term = Some(term);
        }
    }
}

/// Points that are being fitted.
pub(super) struct Region<'a> {
    pub points: &'a [Point],
    /// The columns that vary.
    pub varying: Vec<usize>,
    /// See [`Data::interior`].
    pub interior: Vec<Point>,
}

/// The state of one search.
pub(super) struct Fitter<'a> {
    pub subject: &'a Subject,
    pub data: &'a Data,
    pub meter: Meter,
    /// Terms that the data has shown to matter, such as a field modulo its period. They count as atoms.
    pub noticed: Vec<Term>,
}

impl Fitter<'_> {
    pub fn sequences(&mut self) -> Sequences<'_> {
        Sequences { about: self.subject.about(), meter: &mut self.meter }
    }

    /// Charges for evaluating a term at some points.
    pub fn charge(&mut self, term: &Term, points: usize) -> Result<()> {
        self.meter.add(u64::from(term.cost().min(40)) * points as u64 / 2)
    }

    /// The cheapest term found that gives the target at each of the points, of which there must be some.
    pub fn fit(&mut self, points: &[Point], plan: Plan) -> Result<Option<Term>> {
        let mut best = Best::new(plan);
        if plan.limit <= 1 || points.iter().all(|point| point.target == points[0].target) {
            best.offer(Some(Term::int(points[0].target)));
            return Ok(best.term);
        }
        self.meter.add(10 * points.len() as u64)?;
        let varying = self.data.varying(points);
        if let [only] = varying[..] {
            let sequence = self.data.sequence(only, points);
            best.offer(self.sequences().law(&sequence)?.map(|law| law.substituted(&|_| Term::Field(only))));
        } else {
            best.offer(self.separated(points, &varying, plan)?);
        }
        if best.term.is_some() && best.plan.limit <= TRIVIAL {
            return Ok(best.term);
        }
        let region = Region { points, interior: self.data.interior(points, &varying), varying };
        let probes = bank::probes(&region.interior);
        let bank = self.bank(&region.varying, &probes, best.plan)?;
        let Some(goal) = Target::new(&bank, &probes) else { return Ok(best.term) };
        for term in goal.combinations(best.plan, &mut self.meter)? {
            best.offer(self.complete(term, &region, best.plan)?);
        }
        self.features(&goal, &region, &mut best)?;
        self.curves(&region, &mut best)?;
        if plan.depth > 0 {
            self.cases(&goal, &region, &mut best)?;
        }
        Ok(best.term)
    }

    /// A term that is right in most of the interior, with cases for the rest of it and then for the margin.
    pub fn complete(&mut self, term: Term, region: &Region<'_>, plan: Plan) -> Result<Option<Term>> {
        if term.cost() >= plan.limit {
            return Ok(None);
        }
        if let Some(whole) = self.repair(term.clone(), region.points, &region.varying, plan)? {
            return Ok(Some(whole));
        }
        match self.repair(term.clone(), &region.interior, &region.varying, plan)? {
            Some(inside) if inside != term => self.repair(inside, region.points, &region.varying, plan),
            _ => Ok(None),
        }
    }

    pub fn bank(&mut self, varying: &[usize], probes: &[Point; PROBES], plan: Plan) -> Result<Bank> {
        let mut atoms: Vec<(Term, u32)> = self.landmarks(varying).into_iter().map(|term| (term, 1)).collect();
        atoms.extend((1..=3).map(|constant| (Term::int(constant), 1)));
        atoms.extend(self.subject.mentions().constants.iter().map(|&constant| (Term::int(constant), 2)));
        if let Some(least) = self.subject.least_fields().filter(|_| self.fields_among(varying).count() > 1) {
            let from_least = (0..).zip(least).filter(|(field, _)| varying.contains(field));
            let from_least =
                from_least.map(|(field, least)| Term::Field(field).plus(-i64::try_from(least).unwrap_or(0)));
            let bitwise = [ArithOp::BitOr, ArithOp::BitXor].map(|op| joined(op, from_least.clone()));
            atoms.extend(bitwise.into_iter().flatten().map(|term| (term, 2)));
        }
        if self.subject.mentions().number_theory && !plan.plain {
            atoms.extend(self.fields_among(varying).flat_map(factor_features).map(|term| (term, 2)));
            if let [a, b] = *varying {
                atoms.push((Term::Field(a).arith(ArithOp::Gcd, Term::Field(b)), 2));
            }
        }
        Bank::grow(&atoms, self.data, probes, plan, &mut self.meter)
    }

    pub fn fields_among<'v>(&self, columns: &'v [usize]) -> impl Iterator<Item = Term> + Clone + use<'v> {
        let count = self.data.fields;
        columns.iter().filter(move |&&column| column < count).map(|&column| Term::Field(column))
    }

    /// The columns, and the few terms in them that so many laws use that they count as names.
    pub fn landmarks(&self, varying: &[usize]) -> Vec<Term> {
        let mut terms: Vec<Term> = varying.iter().map(|&column| Term::Field(column)).collect();
        terms.extend(self.noticed.iter().cloned());
        let fields = self.fields_among(varying);
        let all = |op| joined(op, fields.clone());
        match &fields.clone().collect::<Vec<_>>()[..] {
            [] | [_] => {}
            [a, b] => {
                terms.extend([all(ArithOp::Min), all(ArithOp::Max)].into_iter().flatten());
                terms.push(bank::distance(a.clone(), b.clone()));
            }
            _ => {
                terms.extend([ArithOp::BitXor, ArithOp::Add, ArithOp::Min, ArithOp::Max].into_iter().filter_map(all));
                terms.extend(joined(ArithOp::BitXor, fields.clone().map(|field| field.plus(1))));
                terms.extend((0..2).filter_map(|skip| joined(ArithOp::BitXor, fields.clone().skip(skip).step_by(2))));
            }
        }
        terms
    }
}

fn factor_features(field: Term) -> Vec<Term> {
    use Function::*;
    let direct = [FactorCount, DistinctFactorCount, ExponentXor, DivisorCount, LeastFactor, GreatestFactor, PrimeCount];
    let ranks = [LeastFactor, GreatestFactor].map(|factor| PrimeCount.of(factor.of(field.clone())));
    direct.into_iter().map(|function| function.of(field.clone())).chain(ranks).collect()
}
