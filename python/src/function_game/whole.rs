//! Results of whole positions: with scores, endings, extra turns, misère play or loops.

use grundy::Error;
use grundy_minimax::{NumberedGame, NumberedSearch, Objective, Step};
use pyo3::prelude::*;

use super::callbacks::Callbacks;
use crate::calling::Allowance;

/// The next state, the gain, and whether its maker moves again; or with no next state, a result and whether the mover
/// is stuck.
type PythonStep = (Option<i64>, i64, bool);

struct Whole(Callbacks);

impl NumberedGame for Whole {
    fn steps(&self, state: i64) -> grundy::Result<Vec<Step>> {
        let step = |step: PythonStep| match step {
            (Some(to), gain, again) => Step::Move { to, gain, again },
            (None, result, false) => Step::Ends(result),
            (None, result, true) => Step::Stuck(result),
        };
        Ok(self.0.moves::<Vec<PythonStep>>(state)?.into_iter().map(step).collect())
    }

    fn loop_error(&self, cycle: &[i64]) -> Error {
        self.0.loop_error(cycle)
    }
}

/// Alpha-beta search, or retrograde analysis if play may be endless.
#[pyclass(module = "grundy._native")]
pub struct ResultSearch(Whole, NumberedSearch);

#[pymethods]
impl ResultSearch {
    #[new]
    fn new(steps: Py<PyAny>, loop_error: Py<PyAny>, is_scoring: bool, is_loopy: bool) -> ResultSearch {
        let objective = match (is_scoring, is_loopy) {
            (true, _) => Objective::Score,
            (_, true) => Objective::WinOrLoop,
            _ => Objective::Win,
        };
        ResultSearch(Whole(Callbacks::new(steps, loop_error)), NumberedSearch::new(objective))
    }

    /// The mover's result, and the remoteness.
    fn result(&mut self, state: i64, allowance: &Allowance) -> PyResult<(i64, Option<i64>)> {
        let found = self.1.result(&self.0, state, &allowance.0);
        self.0.0.finish(found)
    }
}
