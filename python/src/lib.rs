//! `grundy._native`: the library as Python calls it. `python/grundy` checks the arguments, and defines the results.

mod calling;
mod function_game;
mod numbers;
mod results;
mod rules_game;

use std::ffi::OsString;
use std::path::PathBuf;

use calling::{Limits, Wanted};
use grundy::graph::Header;
use grundy::{Budget, Setup, Solution, Source};
use pyo3::prelude::*;
use results::{Object, result_of};

/// A file to read, or the text that it would hold.
#[derive(FromPyObject)]
enum Input {
    Text(String, String),
    File(PathBuf),
}

/// The options of a built-in game.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct BuiltinOptions {
    graph: Option<Input>,
    graph_format: Option<String>,
    sets: Option<Input>,
    header: Option<bool>,
    root: Option<String>,
    ground: Option<String>,
}

impl Input {
    fn read(&self, budget: &Budget) -> grundy::Result<Source> {
        match self {
            Input::Text(name, text) => Ok(Source::new(name, text)),
            Input::File(path) => Source::read_within(path, Source::MAX_BYTES, budget),
        }
    }
}

impl BuiltinOptions {
    fn setup(self, positions: &[String], budget: &Budget) -> grundy::Result<Setup> {
        let mut setup = Setup::of(positions);
        setup.graph = self.graph.map(|graph| graph.read(budget)).transpose()?;
        setup.graph_format = self.graph_format.as_deref().map(str::parse).transpose()?;
        setup.sets = self.sets.map(|sets| sets.read(budget)).transpose()?;
        setup.header = self.header.map_or(Header::Unstated, |is| if is { Header::Present } else { Header::Absent });
        (setup.root, setup.ground) = (self.root, self.ground);
        Ok(setup)
    }
}

/// Solves a position of a built-in game.
#[pyfunction]
fn solve_builtin<'py>(
    py: Python<'py>,
    game: &str,
    positions: Vec<String>,
    options: BuiltinOptions,
    wanted: Wanted,
    limits: Limits,
) -> PyResult<Object<'py>> {
    result_of(py, &limits, |budget| {
        let position = options.setup(&positions, budget).and_then(|setup| setup.position(game, budget));
        Solution::or_unknown(position.and_then(|position| position.solve(&wanted.options(), budget)))
    })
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

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| grundy_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::function_game::FunctionSearch;
    #[pymodule_export]
    use super::rules_game::{PreparedQuestion, RulesGame};
    #[pymodule_export]
    use super::{builtin_games, catalog, cores, memory_size, run_command, solve_builtin, spare_memory};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
