//! The linear bounds that every reached state keeps.
//!
//! They are found as by the algorithm Houdini: guess many, and drop those that some move may break until the rest prove
//! each other.

use std::collections::{BTreeMap, BTreeSet};

use grundy_core::{Budget, Result};

use super::{MOST_WORK, Prover, State};
use crate::interval::{INFINITY, Interval};
use crate::model::Stage;
use crate::table::linear::{Fact, Linear, follows};

/// The most numbers of the case that are tried as bounds.
const MOST_GUESSES: usize = 16;

impl Prover<'_> {
    /// A table that serves all cases cannot depend on any one.
    fn is_of_the_case(&self, number: &Linear) -> bool {
        let latest = if self.model.shares_states() { Stage::Shared } else { Stage::Case };
        number.terms.iter().all(|(atom, _)| {
            self.walk.known.atoms[*atom].name.as_ref().is_some_and(|it| self.model.stage([it]) <= latest)
        })
    }

    /// For each sum of atoms, the constants that might make it natural.
    pub(super) fn guesses<'t>(
        &self,
        starts: &[State],
        steps: &[State],
        tests: impl Iterator<Item = &'t Linear>,
    ) -> BTreeMap<Linear, BTreeSet<i128>> {
        let without_fields = |number: &Linear| {
            let own = number.terms.iter().filter(|(atom, _)| self.field_of(*atom).is_none());
            Linear { terms: own.copied().collect(), constant: number.constant }
        };
        let at_start = || starts.iter().flat_map(|start| start.what.iter().flatten());
        let extremes = at_start().map(|it| self.walk.known.range_of(it)).flat_map(|range| [range.low, range.high]);
        let of_tests = tests.filter(|it| !self.fields_in(it).is_empty()).map(without_fields);
        let of_tests = of_tests.map(|it| Linear {
            terms: it.terms.into_iter().filter(|(atom, _)| self.is_of_the_case(&Linear::atom(*atom))).collect(),
            ..it
        });
        // A field that becomes a multiple of something may be bounded by that multiple.
        let factors = steps.iter().flat_map(|step| step.what.iter().flatten()).flat_map(|it| &it.terms);
        let factors = BTreeSet::from_iter(factors.map(|(_, factor)| *factor).filter(|factor| *factor > 1));
        let all =
            (at_start().cloned().chain(extremes.map(Linear::constant)).chain([Linear::constant(0)]))
                .chain((0..self.walk.known.atoms.len()).map(Linear::atom))
                .chain(of_tests.flat_map(|it| [it.times(-1), it]))
                .chain(factors.iter().flat_map(|&factor| {
                    (0..self.walk.known.atoms.len()).map(move |it| Linear::atom(it).times(factor))
                }));
        let mut bounds = BTreeMap::<Linear, BTreeSet<i128>>::new();
        for bound in all.filter(|bound| bound.is_small() && self.is_of_the_case(bound)) {
            let sum = bound.shifted(-bound.constant);
            if bounds.len() < MOST_GUESSES || bounds.contains_key(&sum) {
                bounds.entry(sum).or_default().extend([-1, 0, 1].map(|step| bound.constant + step));
            }
        }
        let is_mover = |field: usize| self.model.has_mover && field + 1 == self.fields.len();
        let fields = self.fields.iter().enumerate().filter(|(field, _)| !is_mover(*field));
        let (fields, mut guesses) =
            (Vec::from_iter(fields.filter_map(|(_, atom)| atom.map(Linear::atom))), BTreeMap::new());
        for (index, field) in fields.iter().enumerate() {
            for (bound, constants) in &bounds {
                guesses.insert(bound.minus(field), constants.clone());
                guesses.insert(field.minus(bound), constants.iter().map(|constant| -constant).collect());
                let totals =
                    fields[..index].iter().filter(|_| fields.len() <= 4).map(|other| bound.minus(field).minus(other));
                guesses.extend(totals.map(|total| (total, constants.clone())));
            }
            let gaps = fields[..index].iter().flat_map(|other| [field.minus(other), other.minus(field)]);
            guesses.extend(gaps.map(|gap| (gap, BTreeSet::from([-1, 0, 1]))));
        }
        guesses
    }

    /// A number about the fields, for a state that is looked up. Such a state exists, and so has no negative field.
    fn holds_at(&mut self, number: &Linear, state: &State, is_start: bool) -> bool {
        let mut there = number.clone();
        for (atom, value) in self.fields.iter().zip(&state.what).filter_map(|(atom, it)| atom.zip(it.as_ref())) {
            there = there.plus_times(&value.minus(&Linear::atom(atom)), number.factor(atom));
        }
        if !is_start && there.terms == number.terms && there.constant >= number.constant {
            return true;
        }
        let natural = state.what.iter().zip(&self.model.traits).filter(|(_, traits)| traits.is_natural);
        let natural = natural.filter_map(|(field, _)| field.clone().map(Fact::IsNatural));
        let (facts, goal) = (Vec::from_iter(state.facts.iter().cloned().chain(natural)), Fact::IsNatural(there));
        if is_start {
            self.work < MOST_WORK && follows(&facts, &goal, &mut self.work)
        } else {
            self.proves(&facts, &goal)
        }
    }

    pub(super) fn keep_what_holds(
        &mut self,
        guesses: BTreeMap<Linear, BTreeSet<i128>>,
        starts: &[State],
        steps: &[State],
        budget: &Budget,
    ) -> Result<()> {
        // Each sum with its constants, the strongest last.
        let mut open =
            Vec::from_iter(guesses.into_iter().map(|(sum, all)| (sum, Vec::from_iter(all.into_iter().rev()))));
        for (sum, constants) in &mut open {
            let holding = constants
                .partition_point(|&it| starts.iter().all(|start| self.holds_at(&sum.shifted(it), start, true)));
            constants.truncate(holding);
        }
        loop {
            budget.check()?;
            open.retain(|(_, constants)| !constants.is_empty());
            self.kept = open.iter().map(|(sum, constants)| sum.shifted(constants[constants.len() - 1])).collect();
            let mut is_settled = true;
            for (index, (sum, constants)) in open.iter_mut().enumerate() {
                let mut holds = |number: &Linear| steps.iter().all(|step| self.holds_at(number, step, false));
                if !holds(&sum.shifted(constants[constants.len() - 1])) {
                    is_settled = false;
                    constants.pop();
                    // It is assumed in its weaker form at once, and where it is gone, as 0 >= 0.
                    self.kept[index] = constants.last().map_or(Linear::default(), |&constant| sum.shifted(constant));
                }
            }
            if is_settled {
                break;
            }
        }
        for atom in self.fields.iter().flatten() {
            let (Interval { low, high }, field) = (self.walk.known.atoms[*atom].range, Linear::atom(*atom));
            let ends = [
                (low != -INFINITY).then(|| field.shifted(-low)),
                (high != INFINITY).then(|| field.times(-1).shifted(high)),
            ];
            self.kept.extend(ends.into_iter().flatten());
        }
        Ok(())
    }
}
