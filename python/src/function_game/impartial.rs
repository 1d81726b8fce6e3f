//! Games that are a Python function. The Python half numbers the positions, and the search engine sees only numbers.

use grundy::Error;
use grundy::search::{Exhaustive, Game, Options};
use pyo3::prelude::*;

use crate::calling::{Limits, exception};

struct Callbacks {
    /// From a position's number to its options, each a list of the numbers of its parts.
    options: Py<PyAny>,
    /// From the numbers of a cycle to the message for it.
    describe_loop: Py<PyAny>,
    /// What a callback raised. The search ends with a stand-in error, and this takes its place.
    raised: Option<PyErr>,
}

impl Callbacks {
    fn keep(&mut self, raised: PyErr) -> Error {
        self.raised = Some(raised);
        Error::input("the game's function raised an exception")
    }
}

impl Game for Callbacks {
    type Position = u32;

    fn options(&mut self, &position: &u32, options: &mut Options<u32>) -> grundy::Result<()> {
        let sums = Python::attach(|py| self.options.call1(py, (position,))?.extract::<Vec<Vec<u32>>>(py));
        // A call takes as long as it likes, so the clock is read after each.
        options.meter().budget().check()?;
        sums.map_err(|raised| self.keep(raised))?.into_iter().try_for_each(|sum| options.push(sum))
    }

    fn loop_error(&mut self, cycle: &[u32]) -> Error {
        let message = Python::attach(|py| self.describe_loop.call1(py, (cycle,))?.extract::<String>(py));
        message.map_or_else(|raised| self.keep(raised), Error::input)
    }
}

/// Memoised search over a Python function's game.
#[pyclass(module = "grundy._native")]
pub struct FunctionSearch(Exhaustive<Callbacks>);

impl FunctionSearch {
    fn finish<T>(&mut self, outcome: grundy::Result<T>) -> PyResult<T> {
        let raised = self.0.game_mut().raised.take();
        outcome.map_err(|error| raised.unwrap_or_else(|| exception(error)))
    }
}

#[pymethods]
impl FunctionSearch {
    #[new]
    fn new(options: Py<PyAny>, describe_loop: Py<PyAny>) -> FunctionSearch {
        FunctionSearch(Exhaustive::new(Callbacks { options, describe_loop, raised: None }))
    }

    fn values(&mut self, positions: Vec<u32>, limits: Limits) -> PyResult<Vec<u32>> {
        let budget = limits.budget();
        let values = positions.iter().map(|position| self.0.value(position, &budget)).collect();
        self.finish(values)
    }
}
