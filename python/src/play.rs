//! A game against perfect play.

use std::sync::{Mutex, PoisonError};

use grundy::{Budget, Ending, Side};
use pyo3::prelude::*;

use crate::calling::{Limits, interruptibly};
use crate::results::{Object, ToPython, result_of};
use crate::start::Start;

/// A match in progress. Pairs are in the order of the person and the program.
#[pyclass(frozen, module = "grundy._native")]
pub struct Match(Mutex<grundy::Match>);

const SIDES: [Side; 2] = [Side::Person, Side::Program];

impl Match {
    fn run<'py, T: ToPython + Send>(
        &self,
        py: Python<'py>,
        limits: &Limits,
        work: impl FnOnce(&mut grundy::Match, &Budget) -> grundy::Result<T> + Send,
    ) -> PyResult<Object<'py>> {
        let locked = |budget: &Budget| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), budget);
        interruptibly(py, limits, locked)?.to_python(py)
    }

    fn look<'py, T: ToPython + Send>(
        &self,
        py: Python<'py>,
        read: impl FnOnce(&mut grundy::Match) -> T + Send,
    ) -> PyResult<Object<'py>> {
        py.detach(|| read(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))).to_python(py)
    }
}

fn word(side: Side) -> &'static str {
    if side == Side::Person { "you" } else { "grundy" }
}

#[pymethods]
impl Match {
    #[new]
    fn new(py: Python<'_>, start: Start, is_second: bool, limits: Limits) -> PyResult<Match> {
        let position = interruptibly(py, &limits, |budget| start.position(budget))?;
        Ok(Match(Mutex::new(grundy::Match::new(position, SIDES[usize::from(is_second)]))))
    }

    fn board<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.look(py, |game| game.position().draw())
    }

    fn move_help<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.look(py, |game| game.position().move_help())
    }

    fn to_move<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.look(py, |game| word(game.to_move()))
    }

    fn names<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.look(py, |game| Option::<Vec<_>>::from_iter(SIDES.map(|side| game.name_of(side).map(str::to_owned))))
    }

    fn points<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.look(py, |game| Option::<Vec<_>>::from_iter(SIDES.map(|side| game.points_of(side))))
    }

    fn undo<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.look(py, grundy::Match::undo)
    }

    fn winner<'py>(&self, py: Python<'py>, limits: Limits) -> PyResult<Object<'py>> {
        self.run(py, &limits, |game, budget| {
            Ok(game.ending(budget)?.map(|ending| if let Ending::WonBy(side) = ending { word(side) } else { "draw" }))
        })
    }

    fn moves<'py>(&self, py: Python<'py>, limit: usize, limits: Limits) -> PyResult<Object<'py>> {
        self.run(py, &limits, |game, budget| game.position().legal_moves(limit, budget))
    }

    fn play(&self, py: Python<'_>, notation: &str, limits: Limits) -> PyResult<()> {
        self.run(py, &limits, |game, budget| game.play(notation, budget).map(|()| true)).map(drop)
    }

    fn hint<'py>(&self, py: Python<'py>, limits: Limits) -> PyResult<Object<'py>> {
        self.run(py, &limits, |game, budget| game.hint(budget))
    }

    fn why<'py>(&self, py: Python<'py>, limits: Limits) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| {
            grundy::Solution::or_unknown(self.0.lock().unwrap_or_else(PoisonError::into_inner).why(budget))
        })
    }
}
