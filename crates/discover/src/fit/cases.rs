//! Terms with cases: a term that is often right, and a test that sets the other points apart.

use grundy_core::Result;
use grundy_kernel::Term;
use grundy_rules::ir::CompareOp;
use rustc_hash::FxHashSet;

use super::bank::{self, Column, PROBES};
use super::combine::Target;
use super::cycle;
use super::data::{Point, stratified};
use super::plan::Plan;
use super::search::{Best, Fitter, Region};
use super::tidy::{self, Tidy};

/// What an `if` with the shortest test and branch adds to a term.
const LEAST_CASE: u32 = 5;

/// How many of the probes for a test are points that it must hold at.
const MISSED_PROBES: usize = 24;

/// The shapes of test on one expression.
const TESTS: [CompareOp; 4] = [CompareOp::Eq, CompareOp::Ne, CompareOp::Le, CompareOp::Ge];

impl Fitter<'_> {
    /// Offers terms that split the points, around an expression that is often right or by residues.
    pub(super) fn cases(&mut self, goal: &Target<'_>, region: &Region<'_>, best: &mut Best) -> Result<()> {
        for term in often_right(goal, best.plan.depth as usize) {
            if term.cost() + LEAST_CASE < best.plan.limit {
                best.offer(self.complete(term, region, best.plan)?);
            }
        }
        let moduli: &[i64] = if best.plan.depth > 1 { &[2, 3, 4] } else { &[2] };
        for field in self.fields_among(&region.varying).take(2) {
            for &modulus in moduli {
                if let Some(term) = self.by_residue(&field.clone().modulo(modulus), modulus, region, best.plan)? {
                    best.offer(self.repair(term, region.points, &region.varying, best.plan)?);
                }
            }
        }
        Ok(())
    }

    pub(super) fn by_residue(
        &mut self,
        residue: &Term,
        modulus: i64,
        region: &Region<'_>,
        plan: Plan,
    ) -> Result<Option<Term>> {
        let mut cases: Vec<(Term, Vec<i64>)> = Vec::new();
        let mut spent = residue.cost() + LEAST_CASE - 1;
        for class in 0..modulus {
            let within = |point: &Point| self.data.value(residue, *point) == Some(class);
            let points: Vec<Point> = region.interior.iter().copied().filter(within).collect();
            let fits = |term: &Term| points.iter().all(|&point| self.data.fits(term, point));
            if let Some((_, classes)) = cases.iter_mut().find(|(term, _)| fits(term)) {
                classes.push(class);
            } else if !points.is_empty() {
                let Some(term) = self.fit(&points, plan.within(spent))? else { return Ok(None) };
                spent += term.cost();
                cases.push((term, vec![class]));
            }
        }
        Ok(cycle::chain(cases, residue))
    }

    /// The term with cases for the points that it misses. What this returns is right at every one of the points.
    pub(super) fn repair(
        &mut self,
        term: Term,
        points: &[Point],
        varying: &[usize],
        plan: Plan,
    ) -> Result<Option<Term>> {
        self.charge(&term, points.len())?;
        let (right, missed): (Vec<Point>, Vec<Point>) = points.iter().partition(|&&point| self.data.fits(&term, point));
        if missed.is_empty() {
            return Ok(Some(term));
        }
        if right.len() * 8 < points.len() || term.cost() + LEAST_CASE >= plan.limit {
            return Ok(None);
        }
        let mut best = Best::new(plan);
        best.offer(self.with_exceptions(&term, points, &missed, varying)?);
        if plan.depth == 0 || (best.term.is_some() && varying.len() == 1) {
            return Ok(best.term);
        }
        for (test, covered) in self.tests(right, missed, varying, plan)? {
            let other = self.fit(&covered, best.plan.within(1 + test.cost() + term.cost()))?;
            best.offer(other.map(|other| test.choose(other, term.clone())));
        }
        Ok(best.term)
    }

    /// Lists the missed points, if they all lie near the origin.
    fn with_exceptions(
        &mut self,
        term: &Term,
        points: &[Point],
        missed: &[Point],
        varying: &[usize],
    ) -> Result<Option<Term>> {
        if let [only] = *varying {
            let (all, missed) = (self.data.sequence(only, points), self.data.sequence(only, missed));
            if missed[missed.len() - 1].0 > all[all.len() * 2 / 5].0 {
                return Ok(None);
            }
            return self.sequences().around(term.clone(), &all, &missed, &Term::Field(only)).map(Some);
        }
        let is_near = |point: &Point| varying.iter().all(|&column| self.data.row(*point)[column] < 8);
        let except = |rest: Term, point: &Point| {
            let tests = varying.iter().map(|&column| Term::Field(column).among(&[self.data.row(*point)[column]]));
            tidy::all(tests).choose(Term::int(point.target), rest)
        };
        Ok((missed.len() <= 3 && missed.iter().all(is_near)).then(|| missed.iter().rfold(term.clone(), except)))
    }

    /// A few tests that hold at every missed point and few others, each with the points where it holds.
    fn tests(
        &mut self,
        right: Vec<Point>,
        missed: Vec<Point>,
        varying: &[usize],
        plan: Plan,
    ) -> Result<Vec<(Term, Vec<Point>)>> {
        let (right, missed) = (stratified(right), stratified(missed));
        let (mut probes, some_right) = (bank::probes(&missed), bank::probes(&right));
        probes[MISSED_PROBES..].copy_from_slice(&some_right[MISSED_PROBES..]);
        let bank = self.bank(varying, &probes, plan.within(0).below(8))?;
        let mut ranked = Vec::new();
        for (index, column) in bank.columns.iter().enumerate() {
            let rank = |op| Some((wrongly_held(column, op)? + 3 * bank.entries[index].size as usize, index, op));
            ranked.extend(TESTS.into_iter().filter_map(rank));
        }
        ranked.sort_by_key(|&(rank, ..)| rank);
        let mut tests = Vec::new();
        for &(_, index, op) in ranked.iter().take(6) {
            let expression = bank.term(index);
            self.charge(&expression, right.len() + missed.len())?;
            let values = |points: &[Point]| points.iter().map(|&point| self.data.value(&expression, point)).collect();
            let (Some(at_missed), Some(at_right)): (Option<Vec<_>>, Option<Vec<_>>) = (values(&missed), values(&right))
            else {
                continue;
            };
            let Some(bound) = bound(op, &at_missed) else { continue };
            let also = right.iter().zip(at_right).filter(|(_, value)| op.holds(value, &bound)).map(|(&point, _)| point);
            let covered: Vec<Point> = missed.iter().copied().chain(also).collect();
            if (covered.len() - missed.len()) * 8 <= right.len() * 7 {
                tests.push((expression.against(op, bound), covered));
            }
        }
        tests.sort_by_key(|(test, covered)| (covered.len() * 32 / (right.len() + missed.len())) as u32 + test.cost());
        tests.dedup_by_key(|(_, covered)| covered.len());
        tests.truncate(plan.depth as usize + 1);
        Ok(tests)
    }
}

/// The tightest bound with which `value op bound` holds for all of the values.
fn bound<N: Copy + Ord + Default>(op: CompareOp, values: &[N]) -> Option<N> {
    let (least, most) = (*values.iter().min()?, *values.iter().max()?);
    match op {
        CompareOp::Eq => (least == most).then_some(least),
        CompareOp::Ne => (!values.contains(&N::default())).then(N::default),
        CompareOp::Le => Some(most),
        _ => Some(least),
    }
}

/// At how many of the other probes the tightest test holds, unless it holds at nearly all.
fn wrongly_held(column: &Column, op: CompareOp) -> Option<usize> {
    let (missed, right) = column.split_at(MISSED_PROBES);
    let bound = bound(op, missed)?;
    Some(right.iter().filter(|value| op.holds(*value, &bound)).count()).filter(|&held| held + 4 < right.len())
}

/// The commonest targets, and up to `count` expressions that are right at many probes, each in its own way.
fn often_right(goal: &Target<'_>, count: usize) -> Vec<Term> {
    let hits =
        |column: &Column| (0..PROBES).fold(0u64, |hits, at| hits | u64::from(column[at] == goal.targets[at]) << at);
    let is_common = |hits: u64| hits.count_ones() as usize >= PROBES / 5;
    let mut seen = FxHashSet::default();
    let mut constants: Vec<_> = goal.targets.iter().map(|&target| (hits(&[target; PROBES]), target)).collect();
    constants.retain(|&(hits, _)| is_common(hits) && seen.insert(hits));
    constants.sort_by_key(|&(hits, _)| hits.count_zeros());
    let mut expressions: Vec<_> = goal.bank.columns.iter().map(hits).zip(0..).collect();
    expressions.retain(|&(hits, _)| is_common(hits) && hits != u64::MAX && seen.insert(hits));
    expressions.sort_by_key(|&(hits, index)| hits.count_zeros() + 6 * goal.bank.entries[index].size);
    let expressions = expressions.into_iter().take(count + 1).map(|(_, index)| goal.bank.term(index));
    expressions.chain(constants.into_iter().take(3).map(|(_, target)| Term::int(target))).collect()
}
