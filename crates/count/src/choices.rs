//! Tuples and bags of positions, from the histogram of their values.

use grundy_core::{Int, Meter, Result, Span};
use grundy_rules::ir::{Choice, Comprehension, Expr};
use grundy_rules::limits::MAX_BITS;
use grundy_rules::{Impartial, Oracle, Value};
use grundy_values::Side;

use crate::automata::{Found, Measure, Request};
use crate::convolution::{Convolution, Sums, count_of};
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
        let Some(impartial) = self.rules.impartial() else {
            return match self.misere_choices(choice, &size, inner, span, frame, modulus) {
                Ok(None) => self.choices_by_sums(choice, &size, inner, span, frame, modulus),
                planned => planned,
            };
        };
        let from_law = |found: &mut Found<'_>| found.spectrum(budget);
        let spectrum =
            self.tally_values(impartial, site, inner, frame, from_law, |histogram| Spectrum::of(&histogram, budget))?;
        self.note(site, Some(Plan::IndependentParts), true, || {
            "by the Walsh–Hadamard transform of its values".to_owned()
        });
        spectrum.choices(choice, &size, modulus, budget)?.map(Some).ok_or_else(|| self.too_large(span))
    }

    /// By adding up canonical forms, or the classes of a misère quotient.
    fn choices_by_sums(
        &mut self,
        choice: Choice,
        size: &Int,
        inner: &Comprehension,
        span: Span,
        frame: &[Value],
        modulus: Option<&Int>,
    ) -> Result<Option<Int>> {
        /// So few choices are sooner tried one by one than a quotient is sought.
        const FEW_BITS: usize = 12;
        let (convention, meter) = (self.rules.convention(), &mut self.budget.meter());
        let has_sums = convention.partizan().is_some() || convention.is_plain();
        let Some(size) = usize::try_from(size).ok().filter(|&size| size > 0 && has_sums) else { return Ok(None) };
        let mut positions = Vec::new();
        self.walk_question(&inner.clauses, frame, None, &mut |this, frame, _| {
            positions.push(this.existing(&inner.item, frame)?);
            Ok(false)
        })?;
        let bits = (positions.len().max(1).ilog2() as usize).saturating_mul(size);
        if modulus.is_none() && choice.ordered && bits > MAX_BITS {
            return Err(self.too_large(span));
        }
        let count = match convention.partizan() {
            Some(partizan) => {
                let forms = histogram_of(self.backend.canonical_forms(partizan, &positions)?);
                partizan::count(choice, size, (&forms, Side::BOTH[convention.first_mover]), modulus, meter)?
            }
            None if bits > FEW_BITS
                && let Some((quotient, classes)) = self.backend.misere_classes(&positions)? =>
            {
                let add = &mut |a, b, _: &mut Meter| Ok(quotient.monoid().times(a, b));
                let mut convolution = Convolution { zero: 0, add, modulus, meter };
                let sums = convolution.choices(choice.ordered, size, &histogram_of(classes))?;
                count_of(sums, modulus, |sum| quotient.is_losing(sum) != choice.winning)
            }
            None => return Ok(None),
        };
        self.note(Site::Fold(span), Some(Plan::IndependentParts), true, || "by the sums of its values".to_owned());
        Ok(Some(count))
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

fn histogram_of<V: Ord>(values: Vec<V>) -> Sums<V> {
    let mut histogram = Sums::new();
    values.into_iter().for_each(|value| *histogram.entry(value).or_default() += 1);
    histogram
}
