//! `grundy._native`: the library as Python calls it. `python/grundy` checks the arguments, and defines the results.

mod calling;
mod form;
mod function_game;
mod input;
mod numbers;
mod play;
mod problem;
mod results;
mod rules_game;
mod start;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;

use calling::Limits;
use grundy::Budget;
use input::Input;
use pyo3::prelude::*;
use results::{Object, result_of};

/// Checks a certificate afresh.
#[pyfunction]
fn verify<'py>(py: Python<'py>, certificate: Input, limits: Limits) -> PyResult<Object<'py>> {
    result_of(py, &limits, |budget| grundy::verify(&certificate.read(budget)?, budget))
}

/// The name and summary of each game in the catalog.
#[pyfunction]
fn catalog() -> Vec<(&'static str, &'static str)> {
    grundy::catalog().iter().map(|game| (game.name, game.summary())).collect()
}

/// The name and summary of each built-in game.
#[pyfunction]
fn builtin_games() -> Vec<(&'static str, &'static str)> {
    grundy::builtin_games().iter().map(|game| (game.name, game.summary)).collect()
}

/// How many cores this process may use.
#[pyfunction]
fn cores() -> usize {
    Budget::unlimited().threads()
}

/// The memory limit of a call that is given none.
#[pyfunction]
fn spare_memory() -> usize {
    Budget::unlimited().memory_left()
}

/// The bytes in a size such as `200M`, if it is one that the command line takes.
#[pyfunction]
fn memory_size(text: &str) -> Option<usize> {
    grundy_cli::parse_size(text).ok()
}

/// Replaces a file whole or not at all.
#[pyfunction]
fn write_file(py: Python<'_>, path: PathBuf, content: &[u8]) -> PyResult<()> {
    py.detach(|| grundy::write_atomically(&path, |out| out.write_all(content))).map_err(calling::exception)
}

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| grundy_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::calling::Allowance;
    #[pymodule_export]
    use super::function_game::{FormSearch, FunctionSearch, ResultSearch};
    #[pymodule_export]
    use super::play::Match;
    #[pymodule_export]
    use super::problem::{Problem, judge_named, named_problems, save_tests};
    #[pymodule_export]
    use super::results::Form;
    #[pymodule_export]
    use super::rules_game::{PreparedQuestion, RulesGame};
    #[pymodule_export]
    use super::start::solve;
    #[pymodule_export]
    use super::table::Table;
    #[pymodule_export]
    use super::{builtin_games, catalog, cores, memory_size, run_command, spare_memory, verify, write_file};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
