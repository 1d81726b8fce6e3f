//! Contest problems: judging, submissions, test sets and stress tests.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use grundy::{
    Answer, Budget, Cause, Error, Report, Run, Status, StopReason, Target, TestOptions, TestSet, Trial, status_text,
};
use pyo3::prelude::*;

use crate::calling::{Caller, Limits, duration, exception, interruptibly, logged, watching};
use crate::input::Input;
use crate::results::{Object, Printed, ToPython, from_json, instance};

/// A problem that a file of rules states.
#[pyclass(frozen, module = "grundy._native")]
pub struct Problem(pub grundy::Problem);

/// How many tests, the seed, the effort in seconds, and whether answers may be conjectured.
#[derive(FromPyObject)]
pub struct Tests(Option<usize>, u64, Option<f64>, bool);

#[derive(FromPyObject)]
pub enum Solution {
    /// A program with its arguments.
    Command(Vec<OsString>),
    /// From an input, the seconds that it may take and the bytes that it may print, to its output with the cause and
    /// the description of a failure.
    Function(Py<PyAny>),
}

impl Tests {
    fn options(&self) -> TestOptions {
        let mut options = TestOptions::default();
        (options.tests, options.seed) = (self.0, self.1);
        (options.effort, options.allows_conjectured) = (self.2.map(duration), self.3);
        options
    }
}

fn run_function<T>(function: &Arc<Py<PyAny>>, trial: Trial<'_>, limit: f64, caller: &Caller<T>) -> grundy::Result<Run> {
    trial.budget.check()?;
    let left = trial.budget.time_left().map_or(limit, |left| left.as_secs_f64());
    let (function, arguments) = (function.clone(), (trial.input.to_owned(), limit.min(left), trial.most_output));
    let (output, failure) =
        caller.run(move |py| function.call1(py, arguments)?.extract::<(String, Option<(String, String)>)>(py))?;
    let Some((cause, detail)) = failure else { return Ok(Run::finished(output)) };
    match [Cause::Wrong, Cause::Timeout].into_iter().find(|known| known.as_str() == cause).unwrap_or(Cause::Crash) {
        // It is the test's time that has run out, and not the solution's.
        Cause::Timeout if left < limit => Err(Error::stopped(StopReason::Time)),
        cause => Ok(Run::failed(cause, output, detail)),
    }
}

/// A stop is the status `unknown`, with no output.
fn judgement<'py>(
    py: Python<'py>,
    limits: &Limits,
    judge: impl FnOnce(&Budget) -> grundy::Result<(Status, Option<String>, Vec<String>)> + Send,
) -> PyResult<Object<'py>> {
    let (status, output, reasons) = interruptibly(py, limits, |budget| match judge(budget) {
        Err(Error::Stopped(stop)) => Ok((Status::Unknown, None, vec![stop.to_string()])),
        other => other,
    })?;
    let text = output.clone().unwrap_or_default() + &status_text(status, &reasons);
    instance!(py, Judgement { status: status, output: output, reasons: reasons, text: text })
}

#[pymethods]
impl Problem {
    fn judge<'py>(&self, py: Python<'py>, input: Input, limits: Limits) -> PyResult<Object<'py>> {
        judgement(py, &limits, |budget| {
            let Answer { status, value, reasons, .. } =
                self.0.judge(&mut input.read(budget)?.text().as_bytes(), budget)?;
            Ok((status, value, reasons))
        })
    }

    fn submission<'py>(&self, py: Python<'py>, language: &str, limits: Limits) -> PyResult<Object<'py>> {
        let language: Target = language.parse().map_err(exception)?;
        let it = interruptibly(py, &limits, |budget| self.0.submission(language, budget))?;
        instance!(
            py,
            Submission {
                status: it.status,
                language: language.as_str(),
                method: it.method,
                law: it.law,
                cost: it.cost,
                warnings: it.warnings,
                text: it.text,
            }
        )
    }

    fn generate<'py>(&self, py: Python<'py>, tests: Tests, limits: Limits) -> PyResult<Object<'py>> {
        let set = interruptibly(py, &limits, |budget| self.0.generate(&tests.options(), budget))?;
        instance!(
            py,
            TestSet {
                status: set.status,
                tests: set.tests,
                coverage: from_json(py, &set.to_json()["coverage"])?,
                reasons: set.reasons,
                text: set.to_text(),
            }
        )
    }

    fn stress<'py>(
        &self,
        py: Python<'py>,
        solution: Solution,
        seconds: f64,
        tests: Tests,
        limits: Limits,
    ) -> PyResult<Object<'py>> {
        let (options, budget) = (tests.options(), logged(py, limits.budget())?);
        let report = watching(py, &budget, |budget, caller| match solution {
            Solution::Command(command) => {
                self.0.stress(|trial| grundy_judge::run_solution(&command, trial, duration(seconds)), &options, budget)
            }
            Solution::Function(function) => {
                let function = Arc::new(function);
                self.0.stress(|trial| run_function(&function, trial, seconds, &caller), &options, budget)
            }
        })?;
        match report {
            Ok(report) => Printed::of(report).to_python(py),
            Err(Error::Stopped(stop)) => {
                let (status, reasons) = (Status::Unknown, vec![stop.to_string()]);
                instance!(py, StressReport { status: status, text: status_text(status, &reasons), reasons: reasons })
            }
            Err(fault) => Err(exception(fault)),
        }
    }
}

/// Writes inputs and their answers to a folder, all or none.
#[pyfunction]
pub fn save_tests(py: Python<'_>, tests: Vec<(String, String)>, folder: PathBuf, replaces: bool) -> PyResult<()> {
    let texts = tests.iter().map(|(input, answer)| (&**input, &**answer));
    py.detach(|| TestSet::save_texts(texts, &folder, replaces)).map_err(exception)
}

/// The name and summary of each problem that `judge` knows by name.
#[pyfunction]
pub fn named_problems() -> Vec<(&'static str, &'static str)> {
    grundy_judge::PROBLEMS.iter().map(|problem| (problem.name, problem.summary)).collect()
}

/// Judges an input of one of those. Its answers are always certain.
#[pyfunction]
pub fn judge_named<'py>(py: Python<'py>, name: &str, input: Input, limits: Limits) -> PyResult<Object<'py>> {
    judgement(py, &limits, |budget| {
        let mut output = Vec::new();
        grundy_judge::run(name, &mut input.read(budget)?.text().as_bytes(), &mut output, budget)?;
        Ok((Status::Computed, Some(String::from_utf8_lossy(&output).into_owned()), Vec::new()))
    })
}
