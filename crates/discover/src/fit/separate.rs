//! Laws that treat each of several columns on its own: sums and xors of one law a field, and periods in each field.

use grundy_core::Result;
use grundy_kernel::{About, Term};
use grundy_rules::ir::ArithOp;
use grundy_rules::words;

use super::bank;
use super::data::Point;
use super::plan::Plan;
use super::search::{Best, Fitter, Region};
use super::tidy::{Tidy, joined};

/// The longest constant period that is looked for in one of several fields.
const LONGEST_PERIOD: i64 = 24;

/// The most entries in a table of residues.
const LARGEST_TILE: i64 = 144;

impl Fitter<'_> {
    /// A law made of one term for each column.
    pub(super) fn separated(&mut self, points: &[Point], varying: &[usize], plan: Plan) -> Result<Option<Term>> {
        let mut best = Best::new(plan);
        if self.subject.about() == About::Value {
            for op in [ArithOp::BitXor, ArithOp::Add] {
                best.offer(self.by_axes(op, points, varying, best.plan)?);
            }
        }
        if let Some(tile) = self.tile(varying) {
            let region = Region { points, varying: varying.to_vec(), interior: self.data.interior(points, varying) };
            if let Some(sequence) = self.along(&tile, &region.interior)? {
                self.through(&tile, sequence, &region, &mut best)?;
            }
        }
        Ok(best.term)
    }

    /// Reads a law for each column off the axes through the first point, and joins them by `op`.
    fn by_axes(&mut self, op: ArithOp, points: &[Point], varying: &[usize], plan: Plan) -> Result<Option<Term>> {
        let Some(&origin) = points.iter().min_by_key(|point| point.row) else { return Ok(None) };
        let change = |target: i64| if op == ArithOp::Add { target - origin.target } else { target ^ origin.target };
        let mut axes = Vec::new();
        for &column in varying {
            let is_fixed = |point: Point, other: usize| self.data.row(point)[other] == self.data.row(origin)[other];
            let on_axis = |point: &&Point| varying.iter().all(|&other| other == column || is_fixed(**point, other));
            let axis: Vec<_> =
                points.iter().filter(on_axis).map(|&at| Point { target: change(at.target), ..at }).collect();
            axes.push((self.data.sequence(column, &axis), axis));
        }
        let is_joined = |&point: &Point| {
            let parts = varying.iter().zip(&axes).map(|(&column, (sequence, _))| {
                let at = sequence.binary_search_by_key(&self.data.row(point)[column], |entry| entry.0);
                at.ok().map(|at| sequence[at].1)
            });
            parts.into_iter().try_fold(origin.target, |all, part| words::arithmetic(op, all, part?))
                == Some(point.target)
        };
        self.meter.add((points.len() * varying.len()) as u64)?;
        if !points.iter().all(is_joined) {
            return Ok(None);
        }
        let mut terms = Vec::new();
        for (_, axis) in axes.iter().filter(|(_, axis)| axis.iter().any(|point| point.target != 0)) {
            let Some(term) = self.fit(axis, Plan { depth: 1, ..plan.within(0) })? else { return Ok(None) };
            terms.push(term);
        }
        terms.extend((origin.target != 0).then(|| Term::int(origin.target)));
        // An axis term may use a noticed term of the other columns, which are fixed only on the axis.
        match joined(op, terms) {
            Some(term) => self.repair(term, points, varying, Plan { depth: 0, ..plan }),
            None => Ok(None),
        }
    }

    /// The index into a table of the residues of all columns, if each has a short constant period.
    fn tile(&self, varying: &[usize]) -> Option<Term> {
        let (mut index, mut size) = (None::<Term>, 1);
        for &column in varying {
            let (residue, period) = self.noticed.iter().find_map(|term| match term {
                Term::Arith(ArithOp::Mod, field, period) if **field == Term::Field(column) => {
                    Some((term, period.as_i64()?))
                }
                _ => None,
            })?;
            size = Some(size * period).filter(|&size| size <= LARGEST_TILE)?;
            index =
                Some(index.map_or(residue.clone(), |outer| outer.times(period).arith(ArithOp::Add, residue.clone())));
        }
        index
    }

    /// Notices `field % period` for each field that has one. The period may be an expression in the other columns.
    pub(super) fn notice_periods(&mut self, points: &[Point]) -> Result<()> {
        let varying = self.data.varying(points);
        if varying.len() < 2 {
            return Ok(());
        }
        let interior = self.data.interior(points, &varying);
        let mut residues = Vec::new();
        for &field in varying.iter().filter(|&&column| column < self.data.fields) {
            let others: Vec<usize> = varying.iter().copied().filter(|&other| other != field).collect();
            let bank = self.bank(&others, &bank::probes(&interior), Plan::QUICK.within(0).below(6))?;
            let positive = (0..bank.entries.len()).filter(|&index| bank.entries[index].least > 0);
            let mut periods = (1..=LONGEST_PERIOD).map(Term::int).chain(positive.map(|index| bank.term(index)));
            self.meter.add(20_000)?;
            let period = periods.find(|period| self.repeats(field, period, &interior));
            let period = period.filter(|period| period.as_i64() != Some(1));
            residues.extend(period.map(|period| Term::Field(field).arith(ArithOp::Mod, period)));
        }
        self.noticed = residues;
        Ok(())
    }

    /// Whether adding the period to the field keeps the target, at enough points to tell.
    fn repeats(&self, field: usize, period: &Term, points: &[Point]) -> bool {
        let later = |&point: &Point| {
            let mut row = self.data.row(point).to_vec();
            row[field] += self.data.value(period, point)?;
            Some(self.data.find(&row)? == point.target)
        };
        let sample = &points[..points.len().min(256)];
        let mut compared = 0;
        sample.iter().filter_map(later).inspect(|_| compared += 1).all(|same| same) && compared * 2 >= sample.len()
    }
}
