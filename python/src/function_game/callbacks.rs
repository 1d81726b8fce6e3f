//! Calling back into Python from a search.

use std::sync::{Mutex, PoisonError};

use grundy::Error;
use pyo3::prelude::*;

use crate::calling::exception;

pub struct Callbacks {
    /// From a number to the moves there.
    moves: Py<PyAny>,
    /// From the numbers of a cycle to the exception for it.
    loop_error: Py<PyAny>,
    /// What a callback raised. The search ends with a stand-in error, and this takes its place.
    raised: Mutex<Option<PyErr>>,
}

impl Callbacks {
    pub fn new(moves: Py<PyAny>, loop_error: Py<PyAny>) -> Callbacks {
        Callbacks { moves, loop_error, raised: Mutex::new(None) }
    }

    pub fn moves<T: for<'py> FromPyObjectOwned<'py>>(&self, number: i64) -> grundy::Result<T> {
        let moves = Python::attach(|py| self.moves.bind(py).call1((number,))?.extract().map_err(Into::into));
        moves.map_err(|raised| self.keep(raised))
    }

    pub fn loop_error(&self, cycle: &[i64]) -> Error {
        self.keep(Python::attach(|py| self.loop_error.bind(py).call1((cycle,)).map_or_else(|it| it, PyErr::from_value)))
    }

    /// How a search has ended, for Python.
    pub fn finish<T>(&self, outcome: grundy::Result<T>) -> PyResult<T> {
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        outcome.map_err(|error| raised.unwrap_or_else(|| exception(error)))
    }

    fn keep(&self, raised: PyErr) -> Error {
        *self.raised.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
        Error::input("the game's function raised an exception")
    }
}
