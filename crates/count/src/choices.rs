//! Tuples and bags of positions, from the histogram of their values.

use std::collections::BTreeMap;

use grundy_core::{Error, Int, Result, Span};
use grundy_rules::ir::{Choice, Comprehension, Expr};
use grundy_rules::limits::MAX_BITS;
use grundy_rules::{Impartial, Oracle, Partizan, Value};
use grundy_values::Side;

use crate::automata::{Found, Measure, Request};
use crate::loops::{Loop, Runner, Site};
use crate::partizan;
use crate::periodic::{Skipping, Use};
use crate::plan::Plan;
use crate::planner::Planner;
use crate::ring::reduce;
use crate::transform::{Histogram, Spectrum};
use crate::walk::into_int;

impl Planner<'_> {
    pub fn count_choices(
        &mut self,
        choice: Choice,
        size: &Expr,
        inner: &Comprehension,
        span: Span,
        frame: &[Value],
        modulus: Option<&Int>,
    ) -> Result<Option<Int>> {
        let (size, site, budget) = (into_int(self.evaluate(size, frame)?), Site::Fold(span), self.budget);
        if size < Int::ZERO {
            return Ok(None);
        }
        if let Some(partizan) = self.rules.convention().partizan() {
            return self.partizan_choices((choice, partizan), &size, inner, span, frame, modulus).map(Some);
        }
        let Some(impartial) = self.rules.impartial() else {
            return self.misere_choices(choice, &size, inner, span, frame, modulus);
        };
        let from_law = |found: &mut Found<'_>| found.spectrum(budget);
        let spectrum =
            self.tally_values(impartial, site, inner, frame, from_law, |histogram| Spectrum::of(&histogram, budget))?;
        self.note(site, Some(Plan::IndependentParts), true, || {
            "by the Walsh–Hadamard transform of its values".to_owned()
        });
        spectrum.choices(choice, &size, modulus, budget)?.map(Some).ok_or_else(|| self.too_large(span))
    }

    fn partizan_choices(
        &mut self,
        (choice, partizan): (Choice, Partizan),
        size: &Int,
        inner: &Comprehension,
        span: Span,
        frame: &[Value],
        modulus: Option<&Int>,
    ) -> Result<Int> {
        let (mut positions, mut histogram) = (Vec::new(), BTreeMap::<_, Int>::new());
        self.walk_question(&inner.clauses, frame, None, &mut |this, frame, _| {
            positions.push(this.existing(&inner.item, frame)?);
            Ok(false)
        })?;
        let too_many = || Error::out_of_reach("too many positions are chosen from a game with two sides");
        let size = u32::try_from(size).map_err(|_| too_many())? as usize;
        if modulus.is_none() && choice.ordered && positions.len().max(1).ilog2() as usize * size > MAX_BITS {
            return Err(self.too_large(span));
        }
        if size > 0 {
            self.backend
                .canonical_forms(partizan, &positions)?
                .into_iter()
                .for_each(|it| *histogram.entry(it).or_default() += 1);
        }
        self.note(Site::Fold(span), Some(Plan::IndependentParts), true, || {
            "by the sums of its canonical forms".to_owned()
        });
        let mover = Side::BOTH[self.rules.convention().first_mover];
        partizan::count(choice, size, (&histogram, mover), modulus, &mut self.budget.meter())
    }

    /// Misère sums have no values, so a few positions are chosen on tracks of their own.
    fn misere_choices(
        &mut self,
        choice: Choice,
        size: &Int,
        inner: &Comprehension,
        span: Span,
        frame: &[Value],
        modulus: Option<&Int>,
    ) -> Result<Option<Int>> {
        const MAX_SIZE: usize = 6;
        let Some(size) = usize::try_from(size)
            .ok()
            .filter(|size| (1..=MAX_SIZE).contains(size) && self.rules.convention().is_plain())
        else {
            return Ok(None);
        };
        let (site, budget, repeated) = (Site::Fold(span), self.budget, vec![inner.clauses.clone(); size].concat());
        self.by_plans(
            Loop { clauses: &repeated, ..Loop::in_question(site, inner, frame) },
            &[Plan::Automaton],
            |this, _, effort| {
                let request = Request { site, measure: Measure::Choices(choice, size), frame, target: None, effort };
                this.by_automaton(request, || inner.clone(), |found| found.count(modulus, budget))
                    .map(|count| Some(reduce(count, modulus)))
            },
        )
    }

    fn histogram_by_columns(&mut self, target: Loop<'_>) -> Result<Option<Histogram>> {
        let (mut small, mut histogram) = ([0u64; 1 << 10], Histogram::new());
        let ran = self.items_by_columns(target, &mut |values| {
            for &value in values {
                match small.get_mut(value as usize) {
                    Some(count) => *count += 1,
                    None => *histogram.entry(value.into()).or_default() += 1,
                }
            }
            Ok(())
        })?;
        let met = small.into_iter().enumerate().filter(|&(_, count)| count > 0);
        histogram.extend(met.map(|(value, count)| (value.into(), count.into())));
        Ok(ran.map(|()| histogram))
    }

    /// The values of a comprehension's positions: read off an automaton where there is a law, or else walked.
    pub fn tally_values<T>(
        &mut self,
        impartial: Impartial,
        site: Site,
        inner: &Comprehension,
        frame: &[Value],
        from_law: impl Fn(&mut Found<'_>) -> Result<T>,
        from_histogram: impl Fn(Histogram) -> Result<T>,
    ) -> Result<T> {
        let walk = |this: &mut Self, skipping: Option<Skipping<'_>>| {
            let mut histogram = Histogram::new();
            this.walk_question(&inner.clauses, frame, skipping, &mut |this, frame, weight| {
                let position = this.existing(&inner.item, frame)?;
                *histogram.entry(this.value(impartial, &position)?).or_default() += weight;
                Ok(false)
            })?;
            from_histogram(histogram)
        };
        let plans = [Plan::Period, Plan::Automaton];
        let target = Loop { runner: Runner::Columns(None), ..Loop::in_question(site, inner, frame) };
        let planned = self.by_plans(target, &plans, |this, plan, effort| {
            let request = Request { site, measure: Measure::Values(impartial), frame, target: None, effort };
            match plan {
                Plan::Period => {
                    walk(this, Some(Skipping::new(&inner.item, Use::Value(impartial), effort, this.thresholds)))
                        .map(Some)
                }
                Plan::Columns => this.histogram_by_columns(target)?.map(&from_histogram).transpose(),
                _ => this.by_automaton(request, || inner.clone(), &from_law).map(Some),
            }
        })?;
        planned.map_or_else(|| walk(self, None), Ok)
    }
}
