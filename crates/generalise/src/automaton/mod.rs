//! Laws of one text that are small automata, and when they are sought.
//!
//! Most are learnt sooner than a formula is fitted, so a short try comes before the first round of formulas. If that was
//! too short, a long one comes after the round.

mod learner;
mod teaching;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use grundy_core::{Budget, Result};
use grundy_kernel::{Argument, Family, GeneralLaw, Proved, Transducers};
use grundy_rules::{FieldType, Part, Value};

use crate::Found;
use crate::hints::Hints;
use crate::solver::searching;

/// What the short try and the long one may take.
const SHORT_STEPS: u64 = 8_000_000;
const LONG_STEPS: u64 = 80_000_000;

/// Examples with more letters than this may not show them all, so a formula for every letter has the first try.
const FEW_LETTERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Short,
    Waiting,
    Long,
    Ended,
}

/// The search for an automaton over the letters of the rules and the examples.
pub(crate) struct AutomatonSearch {
    family: Family,
    is_of_values: bool,
    letters: Vec<char>,
    stage: Stage,
    /// It is proved.
    pub found: Option<Found>,
    /// Why there is none, if one was sought.
    pub obstacle: Option<String>,
}

fn alphabet(hints: &Hints, examples: &[Part]) -> Vec<char> {
    let mut letters = BTreeSet::from_iter(hints.letters.iter().copied());
    examples.iter().flat_map(|part| &part.fields).filter_map(Value::as_text).for_each(|text| letters.extend(text));
    // With nothing to go by, a law of one letter would say little.
    let wanted = if letters.is_empty() { 3 } else { 1 + usize::from(examples.is_empty()) };
    let others =
        Vec::from_iter(('a'..='c').filter(|it| !letters.contains(it)).take(wanted.saturating_sub(letters.len())));
    letters.into_iter().chain(others).collect()
}

impl AutomatonSearch {
    /// It has ended already unless the family's positions are one text, and have no scores.
    pub fn new(family: &Family, wants_values: bool, hints: &Hints, examples: &[Part]) -> AutomatonSearch {
        let applies = family.fields().map(|it| it.1).eq([FieldType::Text]) && !family.rules().convention().is_scoring;
        let letters = if applies { alphabet(hints, examples) } else { Vec::new() };
        let stage = match letters.len() {
            0 => Stage::Ended,
            1..=FEW_LETTERS => Stage::Short,
            _ => Stage::Waiting,
        };
        let is_of_values = wants_values && family.rules().impartial().is_some();
        AutomatonSearch { family: family.clone(), is_of_values, letters, stage, found: None, obstacle: None }
    }

    /// Whether the long try is next, because a stop has cut it short.
    pub fn is_due(&self) -> bool {
        self.stage == Stage::Long
    }

    pub fn before_a_round(&mut self, budget: &Budget) -> Result<()> {
        if self.stage == Stage::Short {
            self.stage = if self.try_for(SHORT_STEPS, budget)? { Stage::Ended } else { Stage::Waiting };
        }
        Ok(())
    }

    pub fn after_a_round(&mut self, has_a_proof: bool, budget: &Budget) -> Result<()> {
        if self.stage != Stage::Ended && !has_a_proof {
            self.stage = Stage::Long;
            self.try_for(LONG_STEPS, budget)?;
        }
        self.stage = Stage::Ended;
        Ok(())
    }

    /// It says whether the steps were enough to come to an end.
    fn try_for(&mut self, steps: u64, budget: &Budget) -> Result<bool> {
        let ended = searching(steps, budget, |attempt| match self.learn(attempt) {
            Err(stop) if stop.wants_steps() => Err(stop),
            ended => Ok(ended),
        });
        let reason = match ended?.0 {
            Some(Ok(proved)) => {
                self.found = Some(Found::Proved(proved, Argument::default()));
                return Ok(true);
            }
            // What has stopped the caller too is no reason.
            Some(Err(error)) => budget.check().map(|()| Some(error.message()))?,
            None => None,
        };
        let said = reason.as_deref().map_or("the steps for it ran out", |it| it.trim_start_matches("out of reach: "));
        budget.note(|| format!("no automaton is proved: {said}"));
        self.obstacle = Some(format!("no short formula fits, and no automaton is proved: {said}"));
        Ok(reason.is_some())
    }

    fn learn(&self, budget: &Budget) -> Result<Proved<GeneralLaw>> {
        let transducers = Transducers::new(&self.family, &self.letters, budget)?;
        teaching::learn(&self.family, &transducers, self.is_of_values, budget)
    }
}
