//! Grundy values.

use grundy::Error;
use grundy::search::{Exhaustive, Game, Options};
use pyo3::prelude::*;

use super::callbacks::Callbacks;
use crate::calling::Allowance;

/// The moves of a part are its options, each a list of parts.
struct Impartial(Callbacks);

impl Game for Impartial {
    type Position = i64;

    fn options(&mut self, &position: &i64, options: &mut Options<i64>) -> grundy::Result<()> {
        let sums: Vec<Vec<i64>> = self.0.moves(position)?;
        // A call takes as long as it likes, so the clock is read after each.
        options.meter().budget().check()?;
        sums.into_iter().try_for_each(|sum| options.push(sum))
    }

    fn loop_error(&mut self, cycle: &[i64]) -> Error {
        self.0.loop_error(cycle)
    }
}

/// Memoised search for Grundy values.
#[pyclass(module = "grundy._native")]
pub struct FunctionSearch(Exhaustive<Impartial>);

#[pymethods]
impl FunctionSearch {
    #[new]
    fn new(options: Py<PyAny>, loop_error: Py<PyAny>) -> FunctionSearch {
        FunctionSearch(Exhaustive::new(Impartial(Callbacks::new(options, loop_error))))
    }

    fn values(&mut self, parts: Vec<i64>, allowance: &Allowance) -> PyResult<Vec<u32>> {
        let values = parts.iter().map(|part| self.0.value(part, &allowance.0)).collect();
        self.0.game().0.finish(values)
    }
}
