//! The loop that adds lemmas until a formula has no solution, or no lemma is left to try.

use grundy_core::{Budget, Error, Result};
use rustc_hash::FxHashSet;

use crate::lemmas::{Atom, Lemmas, STAGES};
use crate::solver::Encoder;
use crate::{Model, Term, Terms};

/// What one refutation may take. It is fixed, so that a proof can be repeated, and few need a tenth of it.
const MOST_STEPS: u64 = 50_000_000;

impl Terms {
    /// `None` if no integers and lists meet all the conditions. Otherwise it gives the last solution that it found, or
    /// stops, and then nothing is shown.
    pub fn refute(&mut self, tests: &[Term], budget: &Budget) -> Result<Option<Model>> {
        let (mut last, attempt, mut verdict) = (None, budget.attempt().with_steps(MOST_STEPS), Ok(false));
        // Whether branching ends is a matter of luck, so each way to branch gets a fresh start.
        for mut encoder in [2, 0, 1, 7].map(Encoder::new) {
            verdict = self.add_lemmas(tests, &mut encoder, &mut last, &attempt);
            if !encoder.has_strayed() {
                break;
            }
        }
        match verdict {
            Ok(true) => Ok(None),
            Ok(false) => Ok(Some(last.expect("there was a solution"))),
            Err(stop) if stop.wants_steps() && last.is_some() => budget.check().map(|()| last),
            Err(stop) => Err(stop),
        }
    }

    /// Whether the conditions are refuted. If not, `last` holds a solution.
    fn add_lemmas(
        &mut self,
        tests: &[Term],
        encoder: &mut Encoder,
        last: &mut Option<Model>,
        budget: &Budget,
    ) -> Result<bool> {
        let (mut meter, mut known) = (budget.meter(), FxHashSet::default());
        let whole = self.all(tests.iter().copied());
        let (whole, steps) = self.in_context(whole);
        meter.add(steps)?;
        let (mut pending, mut atoms) = (vec![(whole, 0)], Vec::new());
        loop {
            self.obstacle.map_or(Ok(()), |obstacle| Err(Error::out_of_reach(obstacle)))?;
            let count = self.count();
            for (test, generation) in pending {
                meter.add(200)?;
                encoder.assume(self, test)?;
                atoms.extend(encoder.atoms[atoms.len()..].iter().map(|&term| Atom { term, generation, value: 0 }));
            }
            let Some(values) = encoder.solve(&mut meter)? else {
                return self.obstacle.map_or(Ok(true), |obstacle| Err(Error::out_of_reach(obstacle)));
            };
            atoms.iter_mut().for_each(|atom| atom.value = values[&atom.term]);
            let model = last.insert(Model::new(self, &encoder.atoms, values));
            let mut lemmas =
                Lemmas { terms: self, model, atoms: &atoms, known: &mut known, found: Vec::new(), steps: 0 };
            for stage in STAGES {
                if lemmas.found.is_empty() {
                    stage(&mut lemmas);
                }
            }
            let Lemmas { found, steps, .. } = lemmas;
            meter.add(steps + 30 * (self.count() - count + atoms.len()) as u64)?;
            if found.is_empty() {
                return Ok(false);
            }
            pending = found;
        }
    }
}
