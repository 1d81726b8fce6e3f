//! Files, and texts that stand for them.

use std::path::PathBuf;

use grundy::{Budget, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// A file to read, or a name with what the file would hold.
#[derive(FromPyObject)]
pub enum Input {
    Text(String, String),
    Bytes(String, PyBackedBytes),
    File(PathBuf),
}

impl Input {
    pub fn read(&self, budget: &Budget) -> grundy::Result<Source> {
        match self {
            Input::Text(name, text) => Ok(Source::new(name, text)),
            Input::Bytes(name, bytes) => Source::decode(name, bytes.to_vec()),
            Input::File(path) => Source::read_within(path, Source::MAX_BYTES, budget),
        }
    }
}

pub fn read_if_given(input: Option<Input>, budget: &Budget) -> grundy::Result<Option<Source>> {
    input.map(|input| input.read(budget)).transpose()
}
