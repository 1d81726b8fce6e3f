//! Laws that answer a whole contest problem, whatever its input sets the params to.

mod inputs;
mod law;
mod outputs;
mod questions;
pub(crate) mod remainders;
mod starts;

use grundy_core::{Budget, Result};
use grundy_generate::Layout;
use grundy_rules::Problem;
pub use inputs::InputLaw;
use inputs::InputSearch;
pub use law::ProblemLaw;
pub use outputs::by_law;

use crate::Search;

/// The search for a [`ProblemLaw`].
pub struct ProblemSearch<'p> {
    problem: &'p Problem,
    layout: Layout<'p>,
    has_begun: bool,
    of_positions: Option<Search>,
    of_inputs: Option<InputSearch>,
}

impl<'p> ProblemSearch<'p> {
    /// It does no work yet.
    pub fn new(problem: &'p Problem) -> ProblemSearch<'p> {
        ProblemSearch { problem, layout: Layout::new(problem), has_begun: false, of_positions: None, of_inputs: None }
    }

    /// The surest law so far.
    pub fn found(&self) -> Option<ProblemLaw> {
        let of_positions = self.of_positions.as_ref().and_then(Search::found).cloned().map(ProblemLaw::OfPositions);
        of_positions.or_else(|| self.of_inputs.as_ref()?.found().map(ProblemLaw::OfInputs))
    }

    /// The steps that the next round is expected to take, and whether it is one for a law of positions. A conjecture
    /// about inputs ends only the last and longest round for those, since one may yet be proved.
    fn next(&self) -> Option<(u64, bool)> {
        const WORTH_A_PROOF: u64 = 50_000_000;
        let has_a_conjecture = self.of_inputs.as_ref().is_some_and(|search| search.found().is_some());
        let of_positions =
            self.of_positions.as_ref().and_then(Search::forecast).filter(|&it| it < WORTH_A_PROOF || !has_a_conjecture);
        let of_inputs = self.of_inputs.as_ref().and_then(InputSearch::forecast).filter(|_| self.found().is_none());
        [of_positions.map(|it| (it, true)), of_inputs.map(|it| (it, false))].into_iter().flatten().min_by_key(|it| it.0)
    }

    /// The steps that the next round is expected to take, unless the search has ended.
    pub fn forecast(&self) -> Option<u64> {
        if self.has_begun { self.next().map(|it| it.0) } else { Some(1_000_000) }
    }

    /// One round. After a stop it can be tried again.
    pub fn advance(&mut self, budget: &Budget) -> Result<()> {
        if !self.has_begun {
            self.of_positions = starts::search(self.problem, &self.layout, budget)?;
            (self.of_inputs, self.has_begun) = (InputSearch::new(self.problem), true);
            return Ok(());
        }
        match (self.next(), &mut self.of_positions, &mut self.of_inputs) {
            (Some((_, true)), Some(search), _) => search.advance(budget)?,
            (Some((_, false)), _, Some(search)) => search.advance(self.problem, &self.layout, budget)?,
            _ => {}
        }
        // A law that cannot be written into the outputs answers nothing.
        if let Some(law @ ProblemLaw::OfPositions(_)) = self.found()
            && law.outputs(self.problem, budget)?.is_none()
        {
            self.of_positions = None;
        }
        Ok(())
    }
}
