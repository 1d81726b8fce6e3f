//! Laws that answer a whole contest problem, whatever its input sets the params to.
//!
//! A law of positions and a formula in the input are sought side by side. Which of two is taken follows from their steps
//! alone: a law of positions that is found early, else the formula, else a law of positions that is found late.

mod inputs;
mod law;
mod outputs;
mod questions;
pub(crate) mod remainders;
mod starts;
mod target;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use grundy_core::{Budget, Result, StopReason, in_parallel};
use grundy_generate::Layout;
use grundy_rules::Problem;
use inputs::InputSearch;
pub use law::{InputLaw, ProblemLaw};
pub use outputs::by_law;

use crate::Search;

/// A round of the search for a law of positions is early if it is expected to end within so many steps of the first.
const EARLY: u64 = 130_000_000;

/// The search for a [`ProblemLaw`].
pub struct ProblemSearch<'p> {
    problem: &'p Problem,
    layout: Layout<'p>,
    has_begun: bool,
    of_positions: Option<Search>,
    of_inputs: Option<InputSearch>,
    /// The steps that each of the two has taken.
    spent: [u64; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    EarlyPositions,
    Inputs,
    LatePositions,
}

impl<'p> ProblemSearch<'p> {
    /// It does no work yet.
    pub fn new(problem: &'p Problem) -> ProblemSearch<'p> {
        let (has_begun, of_positions, of_inputs, spent) = Default::default();
        ProblemSearch { problem, layout: Layout::new(problem), has_begun, of_positions, of_inputs, spent }
    }

    /// The surest law so far.
    pub fn found(&self) -> Option<ProblemLaw> {
        let of_positions = self.of_positions.as_ref().and_then(Search::found).cloned().map(ProblemLaw::OfPositions);
        of_positions.or_else(|| self.of_inputs.as_ref()?.found().map(ProblemLaw::OfInputs))
    }

    /// Whether there is nothing left to try.
    pub fn has_ended(&self) -> bool {
        self.has_begun
            && self.of_positions.as_ref().and_then(Search::forecast).is_none()
            && self.of_inputs.as_ref().and_then(InputSearch::forecast).is_none()
    }

    /// Goes on until each of its two searches has had about `steps` since it began.
    pub fn advance(&mut self, steps: u64, budget: &Budget) -> Result<()> {
        if !self.has_begun {
            self.of_positions = starts::search(self.problem, &self.layout, budget)?;
            (self.of_inputs, self.has_begun) = (InputSearch::new(self.problem), true);
        }
        let (problem, layout, spent) = (self.problem, &self.layout, self.spent);
        let [early, for_inputs, late] =
            [(); 3].map(|()| budget.uncharged().with_steps(budget.steps_left().unwrap_or(u64::MAX)));
        let (of_positions, of_inputs) = (Mutex::new(&mut self.of_positions), Mutex::new(&mut self.of_inputs));
        let seek_positions = |job: Job| -> Result<()> {
            let mut own = of_positions.lock().expect("a panic ends the search");
            while let Some((next, search)) = own.as_mut().and_then(|search| Some((search.forecast()?, search))) {
                let spent = spent[0] + early.steps_spent() + late.steps_spent();
                let is_early = late.steps_spent() == 0 && is_early(search, spent);
                if spent + next / 2 > steps || !is_early && job == Job::EarlyPositions {
                    break;
                }
                search.advance(if is_early { &early } else { &late })?;
                match search.found().cloned().map(ProblemLaw::OfPositions) {
                    // A law that cannot be written into the outputs answers nothing.
                    Some(law) if law.outputs(problem, &budget.uncharged())?.is_none() => **own = None,
                    Some(_) if is_early => for_inputs.cancel(),
                    _ => {}
                }
            }
            Ok(())
        };
        let seek_inputs = || -> Result<()> {
            let mut own = of_inputs.lock().expect("a panic ends the search");
            let Some(search) = own.as_mut() else { return Ok(()) };
            while search.forecast().is_some_and(|next| spent[1] + for_inputs.steps_spent() + next / 2 <= steps) {
                search.advance(problem, layout, &for_inputs)?;
            }
            search.found().inspect(|_| late.cancel());
            Ok(())
        };
        let ends = in_parallel(budget, vec![Job::EarlyPositions, Job::Inputs, Job::LatePositions], |job| match job {
            Job::Inputs => seek_inputs(),
            _ => seek_positions(job),
        });
        // How far a search had come when it was cancelled is a matter of timing, so nothing may depend on it.
        let is_cancelled =
            |it: &Budget| it.check().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Cancelled));
        let counts = [true, !is_cancelled(&for_inputs), !is_cancelled(&late) && !is_cancelled(&for_inputs)];
        let [early, for_inputs, late] = [early, for_inputs, late].map(|it| it.steps_spent());
        let (on_positions, on_inputs) = (early + u64::from(counts[2]) * late, u64::from(counts[1]) * for_inputs);
        self.spent = [spent[0] + on_positions, spent[1] + on_inputs];
        let has_a_formula = counts[1] && !counts[2];
        self.of_positions.take_if(|search| has_a_formula && (late > 0 || !is_early(search, self.spent[0])));
        self.of_inputs.take_if(|_| self.of_positions.as_ref().is_some_and(|search| search.found().is_some()));
        ends.into_iter().zip(counts).try_for_each(|(end, counts)| if counts { end } else { Ok(()) })?;
        budget.spend(on_positions + on_inputs)
    }
}

/// Whether the next round is early. All that try to prove a conjecture are.
fn is_early(search: &Search, spent: u64) -> bool {
    search.found().is_some() || search.forecast().is_some_and(|next| spent + next <= EARLY)
}
