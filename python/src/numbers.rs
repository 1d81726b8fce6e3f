//! Integers of any size, which cross as machine words or as bytes.

use grundy::{Int, parse_integer};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

pub struct Number(pub Int);

/// A number, or an expression for one such as `1e9+7`.
#[derive(FromPyObject)]
pub enum NumberOrText {
    Number(Number),
    Text(String),
}

impl NumberOrText {
    /// Errors call the text `name`.
    pub fn read(&self, name: &str) -> grundy::Result<Int> {
        match self {
            NumberOrText::Number(Number(number)) => Ok(number.clone()),
            NumberOrText::Text(text) => parse_integer(name, text),
        }
    }
}

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(number: Borrowed<'_, '_, PyAny>) -> PyResult<Number> {
        let number = number.cast::<PyInt>()?;
        if let Ok(small) = number.extract::<i64>() {
            return Ok(Number(small.into()));
        }
        let length = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let signed = [("signed", true)].into_py_dict(number.py())?;
        let bytes = number.call_method("to_bytes", (length, "little"), Some(&signed))?;
        Ok(Number(Int::from_le_bytes(bytes.extract()?)))
    }
}

pub fn python_int<'py>(py: Python<'py>, number: &Int) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(small) = i64::try_from(number) {
        return Ok(PyInt::new(py, small).into_any());
    }
    let (bytes, signed) = (PyBytes::new(py, &number.to_le_bytes()), [("signed", true)].into_py_dict(py)?);
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
}
