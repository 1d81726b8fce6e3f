//! Games that have rules.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use grundy::heaps::Checkpoint;
use grundy::{Analysis, AnalyzeOptions, Answer, Budget, ExportOptions, Game, Int, Prepared, Report, Setup, Source};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::calling::{Limits, duration, exception, interruptibly};
use crate::numbers::{Number, NumberOrText};
use crate::problem::Problem;
use crate::results::{Object, result_of};
use crate::table::{Table, TableRequest};

/// The claims, the params that laws are for all values of, and the last heap of a quotient.
#[derive(FromPyObject)]
pub struct AnalysisRequest(Vec<String>, Vec<String>, Option<u64>);

/// A game with rules.
#[pyclass(frozen, module = "grundy._native")]
pub struct RulesGame(pub Game);

/// A question that is checked once.
#[pyclass(frozen, module = "grundy._native")]
pub struct PreparedQuestion(Mutex<Prepared>);

fn modulus(given: Option<NumberOrText>) -> grundy::Result<Option<Int>> {
    given.map(|given| given.read("mod")).transpose()
}

fn as_strs(all: &[String]) -> Vec<&str> {
    all.iter().map(String::as_str).collect()
}

impl RulesGame {
    fn analysis(&self, request: AnalysisRequest, budget: &Budget) -> grundy::Result<Analysis> {
        let mut options = AnalyzeOptions::default();
        (options.for_all, options.up_to) = (request.1, request.2);
        self.0.analyze_with(&as_strs(&request.0), &options, budget)
    }
}

#[pymethods]
impl RulesGame {
    #[new]
    fn new(
        py: Python<'_>,
        game: &str,
        params: Vec<(String, String)>,
        misere: bool,
        limits: Limits,
    ) -> PyResult<RulesGame> {
        let mut setup = Setup::default();
        (setup.params, setup.misere, setup.reads_files) = (params, misere, true);
        interruptibly(py, &limits, |budget| setup.game(game, budget).map(RulesGame))
    }

    fn with_first_mover(&self, name: &str) -> PyResult<RulesGame> {
        self.0.with_first_mover(name).map(RulesGame).map_err(exception)
    }

    fn param_names(&self) -> Vec<&str> {
        self.0.params().into_iter().map(|(name, _)| name).collect()
    }

    fn is_misere(&self) -> bool {
        self.0.is_misere()
    }

    fn rules(&self) -> &str {
        self.0.rules_text()
    }

    /// Whether each field of the first kind is a list.
    fn field_is_list(&self) -> Vec<bool> {
        self.0.first_kind().1.iter().map(|name| self.0.list_fields().contains(name)).collect()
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

    fn analyze<'py>(&self, py: Python<'py>, request: AnalysisRequest, limits: Limits) -> PyResult<Object<'py>> {
        result_of(py, &limits, |budget| self.analysis(request, budget))
    }

    /// What `grundy analyze --json` prints, which is the released format of a sweep's records.
    fn sweep_record(&self, py: Python<'_>, request: AnalysisRequest, limits: Limits) -> PyResult<String> {
        interruptibly(py, &limits, |budget| Ok(self.analysis(request, budget)?.to_json().to_string()))
    }

    fn export(
        &self,
        py: Python<'_>,
        target: &str,
        values: bool,
        kind: Option<String>,
        limits: Limits,
    ) -> PyResult<String> {
        let mut options = ExportOptions::default();
        (options.values, options.kind) = (values, kind);
        interruptibly(py, &limits, |budget| Ok(self.0.export(target.parse()?, &options, budget)?.text))
    }

    fn certificate(&self, py: Python<'_>, limits: Limits) -> PyResult<String> {
        interruptibly(py, &limits, |budget| Ok(self.0.certificate(budget)?.text))
    }

    fn keep_checkpoint(&self, py: Python<'_>, path: PathBuf, every: f64) -> PyResult<()> {
        let checkpoint = Checkpoint::new(path).every(duration(every));
        interruptibly(py, &Limits::default(), |budget| self.0.keep_checkpoint(checkpoint, budget))
    }

    fn problem(&self, py: Python<'_>) -> PyResult<Problem> {
        interruptibly(py, &Limits::default(), |budget| self.0.problem(budget).map(Problem))
    }

    fn table(&self, py: Python<'_>, request: TableRequest, summary_only: bool, limits: Limits) -> PyResult<Table> {
        interruptibly(py, &limits, |budget| request.table(&self.0, summary_only, budget))
    }

    /// The plot as SVG and as PNG.
    fn plot<'py>(
        &self,
        py: Python<'py>,
        request: TableRequest,
        limits: Limits,
    ) -> PyResult<(String, Bound<'py, PyBytes>)> {
        let (svg, png) = interruptibly(py, &limits, |budget| request.plot(&self.0, budget))?;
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
