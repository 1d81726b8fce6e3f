//! Canonical forms.
//!
//! The function has to run on the calling thread, where Ctrl-C reaches it. Long arithmetic has to run on another, so
//! that Ctrl-C is seen meanwhile. The search can stop and go on, and so it changes threads as it needs.

use grundy::{Budget, Error, Int, Result, StopReason};
use grundy_partizan::{PartSearch, SidedGame};
use grundy_values::{Form, Forms, Side, Sum, SumSearch};
use pyo3::prelude::*;

use super::callbacks::Callbacks;
use crate::calling::{Allowance, exception, watching};
use crate::results::{Object, ToPython};

/// The steps that are taken at a time on the calling thread.
const SLICE: u64 = 2_000_000;

/// The moves of a part are Left's options and Right's, each a list of parts.
struct Sided {
    callbacks: Callbacks,
    latest: Option<(i64, [Vec<Vec<i64>>; 2])>,
    budget: Budget,
    is_on_calling_thread: bool,
    wants_calling_thread: bool,
}

impl SidedGame for Sided {
    type Part = i64;

    fn moves(&mut self, &part: &i64, mover: usize, visit: impl FnMut(Vec<(i64, Int)>) -> Result<()>) -> Result<()> {
        if self.latest.as_ref().is_none_or(|latest| latest.0 != part) {
            if !self.is_on_calling_thread {
                self.wants_calling_thread = true;
                return Err(Error::stopped(StopReason::Cancelled));
            }
            self.latest = Some((part, self.callbacks.moves(part)?));
            self.budget.check()?;
        }
        let options = self.latest.iter().flat_map(|latest| &latest.1[mover]);
        options.map(|sum| sum.iter().map(|&part| (part, Int::ONE)).collect()).try_for_each(visit)
    }

    fn loop_error(&mut self, cycle: &[i64]) -> Error {
        self.callbacks.loop_error(cycle)
    }
}

/// Memoised search for canonical forms.
#[pyclass(module = "grundy._native")]
pub struct FormSearch {
    game: Sided,
    search: PartSearch<i64>,
    forms: Forms,
    sums: SumSearch,
}

impl FormSearch {
    fn value(&mut self, py: Python<'_>, part: i64, budget: &Budget) -> PyResult<Form> {
        let FormSearch { game, search, forms, .. } = self;
        game.budget = budget.clone();
        loop {
            if let Some(known) = search.known(&part) {
                return Ok(known);
            }
            (game.is_on_calling_thread, game.wants_calling_thread) = (true, false);
            let mut found = search.value(game, &part, forms, &budget.attempt().with_steps(SLICE));
            if found.as_ref().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Steps)) {
                budget.check().map_err(exception)?;
                game.is_on_calling_thread = false;
                found = watching(py, budget, |budget, _| search.value(game, &part, forms, budget))?;
            }
            if !game.wants_calling_thread {
                return game.callbacks.finish(found);
            }
        }
    }

    fn values(&mut self, py: Python<'_>, parts: &[i64], budget: &Budget) -> PyResult<Vec<Form>> {
        parts.iter().map(|&part| self.value(py, part, budget)).collect()
    }
}

#[pymethods]
impl FormSearch {
    #[new]
    fn new(options: Py<PyAny>, loop_error: Py<PyAny>) -> FormSearch {
        let game = Sided {
            callbacks: Callbacks::new(options, loop_error),
            latest: None,
            budget: Budget::unlimited(),
            is_on_calling_thread: true,
            wants_calling_thread: false,
        };
        FormSearch { game, search: PartSearch::default(), forms: Forms::new(), sums: SumSearch::default() }
    }

    /// The value of each sum of parts.
    fn totals<'py>(&mut self, py: Python<'py>, sums: Vec<Vec<i64>>, allowance: &Allowance) -> PyResult<Object<'py>> {
        let sums = sums.iter().map(|parts| self.values(py, parts, &allowance.0)).collect::<PyResult<Vec<_>>>()?;
        let forms = &mut self.forms;
        let totals = watching(py, &allowance.0, |budget, _| {
            let meter = &mut budget.meter();
            let total = |values| forms.total(values, meter).and_then(|total| forms.export(total, meter));
            sums.into_iter().map(total).collect::<Result<Vec<_>>>()
        })?;
        totals.map_err(exception)?.to_python(py)
    }

    /// Whether a side that starts wins a sum, for each change of it: the side, the parts that go and those that come.
    fn wins(
        &mut self,
        py: Python<'_>,
        parts: Vec<i64>,
        changes: Vec<(usize, Vec<i64>, Vec<i64>)>,
        allowance: &Allowance,
    ) -> PyResult<Vec<bool>> {
        let (budget, mut valued) = (&allowance.0, Vec::new());
        let values = self.values(py, &parts, budget)?;
        for (side, gone, new) in changes {
            valued.push((Side::BOTH[side % 2], self.values(py, &gone, budget)?, self.values(py, &new, budget)?));
        }
        let FormSearch { forms, sums, .. } = self;
        let decided = watching(py, budget, |budget, _| {
            let (meter, mut whole) = (&mut budget.meter(), Sum::default());
            values.iter().try_for_each(|&value| sums.add(forms, &mut whole, value, &Int::ONE, meter))?;
            let wins = |(side, gone, new): &(Side, Vec<Form>, Vec<Form>)| {
                let mut sum = whole.clone();
                gone.iter().try_for_each(|&value| sums.add(forms, &mut sum, value, &Int::NEG_ONE, meter))?;
                new.iter().try_for_each(|&value| sums.add(forms, &mut sum, value, &Int::ONE, meter))?;
                sums.mover_wins(forms, &sum, *side, meter)
            };
            valued.iter().map(wins).collect::<Result<Vec<_>>>()
        })?;
        decided.map_err(exception)
    }
}
