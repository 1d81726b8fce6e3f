//! The loop that adds lemmas until a formula has no solution, or no lemma is left to try.

use grundy_core::{Budget, Error, Result};
use rustc_hash::FxHashSet;

use crate::lemmas::{Atom, Lemmas, STAGES};
use crate::solver::Encoder;
use crate::{Model, Term, Terms};

impl Terms {
    /// `None` if no integers and lists meet all the conditions. Otherwise it gives the last solution that it found, or
    /// stops, and then nothing is shown.
    pub fn refute(&mut self, tests: &[Term], budget: &Budget) -> Result<Option<Model>> {
        let (mut encoder, mut meter, mut known) = (Encoder::default(), budget.meter(), FxHashSet::default());
        let (mut pending, mut atoms) = (Vec::from_iter(tests.iter().map(|&test| (test, 0))), Vec::new());
        loop {
            self.obstacle.map_or(Ok(()), |obstacle| Err(Error::out_of_reach(obstacle)))?;
            let count = self.count();
            for (test, generation) in pending {
                meter.add(200)?;
                encoder.assume(self, test)?;
                atoms.extend(encoder.atoms[atoms.len()..].iter().map(|&term| Atom { term, generation, value: 0 }));
            }
            let Some(values) = encoder.solve(&mut meter)? else {
                return self.obstacle.map_or(Ok(None), |obstacle| Err(Error::out_of_reach(obstacle)));
            };
            atoms.iter_mut().for_each(|atom| atom.value = values[&atom.term]);
            let model = Model::new(self, &encoder.atoms, values);
            let mut lemmas =
                Lemmas { terms: self, model: &model, atoms: &atoms, known: &mut known, found: Vec::new(), steps: 0 };
            for stage in STAGES {
                if lemmas.found.is_empty() {
                    stage(&mut lemmas);
                }
            }
            let Lemmas { found, steps, .. } = lemmas;
            meter.add(steps + 30 * (self.count() - count + atoms.len()) as u64)?;
            if found.is_empty() {
                return Ok(Some(model));
            }
            pending = found;
        }
    }
}
