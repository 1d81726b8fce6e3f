//! Games that have rules.

use std::sync::{Mutex, PoisonError};

use grundy::{Budget, ExportOptions, Game, Int, Prepared, Table, TableOptions, parse_integer};
use grundy_plot::Plot;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::calling::{Limits, Shown, Wanted, exception, interruptibly, shown};

/// The sizes, the family, and whether laws may be used.
#[derive(FromPyObject)]
pub struct TableRequest(Vec<u64>, Option<String>, bool);

/// A game with rules.
#[pyclass(frozen, module = "grundy._native")]
pub struct RulesGame(Game);

/// A question that is checked once.
#[pyclass(frozen, module = "grundy._native")]
pub struct PreparedQuestion(Mutex<Prepared>);

fn modulus(text: Option<&str>) -> grundy::Result<Option<Int>> {
    text.map(|text| parse_integer("mod", text)).transpose()
}

fn as_strs(all: &[String]) -> Vec<&str> {
    all.iter().map(String::as_str).collect()
}

impl RulesGame {
    fn tabulate(&self, request: &TableRequest, budget: &Budget) -> grundy::Result<Table> {
        let mut options = TableOptions::default();
        (options.to, options.of, options.no_laws) = (request.0.clone(), request.1.clone(), !request.2);
        self.0.table(&options, budget)
    }
}

#[pymethods]
impl RulesGame {
    #[new]
    fn new(py: Python<'_>, game: &str, params: Vec<(String, String)>, limits: Limits) -> PyResult<RulesGame> {
        let params: Vec<(&str, &str)> = params.iter().map(|(name, value)| (&**name, &**value)).collect();
        interruptibly(py, &limits, |budget| Game::open(game, &params, budget).map(RulesGame))
    }

    fn rules(&self) -> &str {
        self.0.rules_text()
    }

    fn solve(&self, py: Python<'_>, positions: Vec<String>, wanted: Wanted, limits: Limits) -> PyResult<Shown> {
        interruptibly(py, &limits, |budget| self.0.solve(&positions, &wanted.options(), budget).map(|it| shown(&it)))
    }

    fn ask(&self, py: Python<'_>, question: &str, modulo: Option<&str>, limits: Limits) -> PyResult<Shown> {
        interruptibly(py, &limits, |budget| {
            self.0.ask(question, modulus(modulo)?.as_ref(), budget).map(|it| shown(&it))
        })
    }

    fn prepare(
        &self,
        py: Python<'_>,
        question: &str,
        names: Vec<String>,
        modulo: Option<&str>,
        limits: Limits,
    ) -> PyResult<PreparedQuestion> {
        let prepare = |budget: &Budget| self.0.prepare(question, &as_strs(&names), modulus(modulo)?.as_ref(), budget);
        Ok(PreparedQuestion(Mutex::new(interruptibly(py, &limits, prepare)?)))
    }

    fn analyze(&self, py: Python<'_>, claims: Vec<String>, limits: Limits) -> PyResult<Shown> {
        interruptibly(py, &limits, |budget| self.0.analyze(&as_strs(&claims), budget).map(|it| shown(&it)))
    }

    fn export(&self, py: Python<'_>, target: &str, limits: Limits) -> PyResult<String> {
        interruptibly(py, &limits, |budget| Ok(self.0.export(target.parse()?, &ExportOptions::default(), budget)?.text))
    }

    /// The shape, and the entries as native 64-bit integers with -1 for a part that does not exist.
    fn table<'py>(
        &self,
        py: Python<'py>,
        request: TableRequest,
        limits: Limits,
    ) -> PyResult<(Vec<u64>, Bound<'py, PyByteArray>)> {
        let table = interruptibly(py, &limits, |budget| {
            let table = self.tabulate(&request, budget)?;
            if i64::try_from(&table.summary.max).is_err() {
                return Err(grundy::Error::input("an entry is too large for a NumPy array").hint("`ask` can list it"));
            }
            budget.reserve(table.values().len() * size_of::<i64>())?;
            Ok(table)
        })?;
        let bytes = PyByteArray::new_with(py, table.values().len() * size_of::<i64>(), |bytes| {
            for (place, value) in bytes.as_chunks_mut().0.iter_mut().zip(table.values()) {
                *place = value.map_or(-1, |value| value as i64).to_ne_bytes();
            }
            Ok(())
        })?;
        Ok((table.axes.iter().map(|(_, last)| last + 1).collect(), bytes))
    }

    /// The plot as SVG and as PNG.
    fn plot<'py>(
        &self,
        py: Python<'py>,
        request: TableRequest,
        limits: Limits,
    ) -> PyResult<(String, Bound<'py, PyBytes>)> {
        let (svg, png) = interruptibly(py, &limits, |budget| {
            let table = self.tabulate(&request, budget)?;
            let period = (request.1.is_none() && request.2).then(|| self.0.period(budget)).flatten();
            let plot = Plot::new(&table)?.with_period(period);
            Ok((plot.svg()?, plot.png()?))
        })?;
        Ok((svg, PyBytes::new(py, &png)))
    }
}

#[pymethods]
impl PreparedQuestion {
    fn answer(&self, py: Python<'_>, values: Vec<String>, limits: Limits) -> PyResult<Shown> {
        let values: grundy::Result<Vec<Int>> = values.iter().map(|text| parse_integer("a value", text)).collect();
        let values = values.map_err(exception)?;
        interruptibly(py, &limits, |budget| {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).answer(&values, budget).map(|it| shown(&it))
        })
    }

    fn answer_rows(&self, py: Python<'_>, rows: &str, limits: Limits) -> PyResult<Shown> {
        interruptibly(py, &limits, |budget| {
            let mut prepared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            prepared.answer_rows(&grundy::Source::new("rows", rows), budget).map(|it| shown(&it))
        })
    }
}
