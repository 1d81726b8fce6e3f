//! Games that have rules.

use std::sync::{Mutex, PoisonError};

use grundy::{
    Answer, Budget, Error, ExportOptions, Field, Game, Int, Part, Prepared, Report, Solution, Source, Table,
    TableOptions,
};
use grundy_plot::Plot;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::calling::{Limits, Wanted, interruptibly};
use crate::numbers::{Number, NumberOrText};
use crate::results::{Object, result_of};

#[derive(FromPyObject)]
enum PythonField {
    Int(Number),
    List(Vec<Number>),
}

/// The sizes, the family, and whether laws may be used.
#[derive(FromPyObject)]
pub struct TableRequest(Vec<u64>, Option<String>, bool);

/// A game with rules.
#[pyclass(frozen, module = "grundy._native")]
pub struct RulesGame(Game);

/// A question that is checked once.
#[pyclass(frozen, module = "grundy._native")]
pub struct PreparedQuestion(Mutex<Prepared>);

impl From<PythonField> for Field {
    fn from(field: PythonField) -> Field {
        match field {
            PythonField::Int(Number(number)) => Field::Int(number),
            PythonField::List(items) => Field::List(items.into_iter().map(|Number(item)| item).collect()),
        }
    }
}

fn modulus(given: Option<NumberOrText>) -> grundy::Result<Option<Int>> {
    given.map(|given| given.read("mod")).transpose()
}

fn as_strs(all: &[String]) -> Vec<&str> {
    all.iter().map(String::as_str).collect()
}

impl RulesGame {
    fn tabulate(&self, request: &TableRequest, signed: bool, budget: &Budget) -> grundy::Result<Table> {
        let mut options = TableOptions::default();
        options.signed = signed;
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

    /// Whether each field of the first kind is a list.
    fn field_is_list(&self) -> Vec<bool> {
        self.0.first_kind().1.iter().map(|name| self.0.list_fields().contains(name)).collect()
    }

    /// Solves the sum of some parts of the first kind and some texts.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        parts: Vec<Vec<PythonField>>,
        texts: Vec<String>,
        wanted: Wanted,
        limits: Limits,
    ) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| {
            let kind = self.0.first_kind().0;
            let position = self.0.at_mixed(&parts.into_iter().map(|it| Part::new(kind, it)).collect(), &texts, budget);
            Solution::or_unknown(position.and_then(|position| position.solve(&wanted.options(), budget)))
        })
    }

    fn ask<'py>(
        &self,
        py: Python<'py>,
        question: &str,
        modulo: Option<NumberOrText>,
        limits: Limits,
    ) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| self.0.ask(question, modulus(modulo)?.as_ref(), budget))
    }

    fn prepare(
        &self,
        py: Python<'_>,
        question: &str,
        names: Vec<String>,
        modulo: Option<NumberOrText>,
        limits: Limits,
    ) -> PyResult<PreparedQuestion> {
        let prepare = |budget: &Budget| self.0.prepare(question, &as_strs(&names), modulus(modulo)?.as_ref(), budget);
        Ok(PreparedQuestion(Mutex::new(interruptibly(py, &limits, prepare)?)))
    }

    fn analyze<'py>(&self, py: Python<'py>, claims: Vec<String>, limits: Limits) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| self.0.analyze(&as_strs(&claims), budget))
    }

    /// What `grundy analyze --json` prints, which is the released format of a sweep's records.
    fn sweep_record(&self, py: Python<'_>, limits: Limits) -> PyResult<String> {
        interruptibly(py, &limits, |budget| Ok(self.0.analyze(&[], budget)?.to_json().to_string()))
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
            let table = self.tabulate(&request, false, budget)?;
            if i64::try_from(&table.summary.max).is_err() {
                return Err(Error::input("an entry is too large for a NumPy array").hint("`ask` can list it"));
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
            let table = self.tabulate(&request, true, budget)?;
            let period = (request.1.is_none() && request.2).then(|| self.0.period(budget)).flatten();
            let plot = Plot::new(&table)?.with_period(period);
            Ok((plot.svg()?, plot.png()?))
        })?;
        Ok((svg, PyBytes::new(py, &png)))
    }
}

#[pymethods]
impl PreparedQuestion {
    fn answer<'py>(&self, py: Python<'py>, values: Vec<NumberOrText>, limits: Limits) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| {
            let values = values.iter().map(|value| value.read("a value")).collect::<grundy::Result<Vec<_>>>()?;
            self.0.lock().unwrap_or_else(PoisonError::into_inner).answer(&values, budget)
        })
    }

    fn answer_rows<'py>(&self, py: Python<'py>, rows: Vec<Vec<NumberOrText>>, limits: Limits) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| {
            answer_rows(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), &rows, budget)
        })
    }
}

/// Rows that hold any text are read as the lines of a file would be.
fn answer_rows(prepared: &mut Prepared, rows: &[Vec<NumberOrText>], budget: &Budget) -> grundy::Result<Answer> {
    let number = |value: &NumberOrText| if let NumberOrText::Number(it) = value { Some(it.0.clone()) } else { None };
    let word = |value: &NumberOrText| match value {
        NumberOrText::Number(Number(number)) => number.to_string(),
        NumberOrText::Text(text) => text.clone(),
    };
    let line = |row: &Vec<_>| Vec::from_iter(row.iter().map(word)).join(" ");
    let text = || Source::new("rows", Vec::from_iter(rows.iter().map(line)).join("\n"));
    let numbers: Option<Vec<Vec<Int>>> = rows.iter().map(|row| row.iter().map(number).collect()).collect();
    let Some(numbers) = numbers else { return prepared.answer_rows(&text(), budget) };
    // Only an error from the text says which row it is in.
    prepared.answer_all(numbers, budget).or_else(|fault| prepared.answer_rows(&text(), budget).and(Err(fault)))
}
