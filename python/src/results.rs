//! Answers as instances of the classes in `grundy._results`.

use grundy::{Analysis, Answer, Budget, Datum, Int, Move, Outcome, Report, Solution, Winner};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::calling::{Limits, interruptibly};
use crate::numbers::python_int;

pub type Object<'py> = Bound<'py, PyAny>;

pub trait PythonResult: Report + Send {
    const CLASS: &str;

    /// The fields of the class, in order.
    fn fields<'py>(&self, classes: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyTuple>>;
}

/// Runs `work` interruptibly, and gives its answer to Python.
pub fn result_of<'py, R: PythonResult>(
    py: Python<'py>,
    limits: &Limits,
    work: impl FnOnce(&Budget) -> grundy::Result<R> + Send,
) -> PyResult<Object<'py>> {
    let (text, result) = interruptibly(py, limits, |budget| work(budget).map(|it| (it.to_text(), it)))?;
    let classes = py.import("grundy._results")?;
    classes.call_method(R::CLASS, result.fields(&classes)?, Some(&[("text", text)].into_py_dict(py)?))
}

fn list<'py, T>(items: &[T], convert: impl Fn(&T) -> PyResult<Object<'py>>) -> PyResult<Vec<Object<'py>>> {
    items.iter().map(convert).collect()
}

impl PythonResult for Solution {
    const CLASS: &str = "Solution";

    fn fields<'py>(&self, classes: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, class) = (classes.py(), classes.getattr("Move")?);
        let int = |number: &Option<Int>| number.as_ref().map(|number| python_int(py, number)).transpose();
        let made = |it: &Move, winner, value| class.call1((&it.rule, &it.from, &it.to, winner, value));
        let moves = list(&self.moves, |it| made(it, None, None))?;
        let explained = self.explained.as_ref();
        let explained =
            explained.map(|all| list(all, |it| made(&it.played, Some(it.winner.as_str()), int(&it.value)?)));
        let (status, winner) = (self.status.as_str(), self.winner.map(Winner::as_str));
        let (value, conjectured, count) = (int(&self.value)?, int(&self.conjectured_value)?, int(&self.winning_moves)?);
        let (name, outcome) = (&self.winner_name, self.outcome.map(Outcome::as_str));
        let (explained, score, best) = (explained.transpose()?, int(&self.score)?, int(&self.best_moves)?);
        (status, winner, value, conjectured, count, moves, explained, &self.reasons, name, outcome, score, best)
            .into_pyobject(py)
    }
}

impl PythonResult for Answer {
    const CLASS: &str = "Answer";

    fn fields<'py>(&self, classes: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyTuple>> {
        let value = self.value.as_ref().map(|value| datum(classes.py(), value)).transpose()?;
        (self.status.as_str(), value, &self.reasons).into_pyobject(classes.py())
    }
}

/// The types of the language let lists nest only 255 deep.
fn datum<'py>(py: Python<'py>, value: &Datum) -> PyResult<Object<'py>> {
    match value {
        Datum::Int(number) => python_int(py, number),
        Datum::Bool(truth) => truth.into_bound_py_any(py),
        Datum::List(items) => list(items, |item| datum(py, item))?.into_bound_py_any(py),
        Datum::Text(text) => text.into_bound_py_any(py),
        other => other.to_string().into_bound_py_any(py),
    }
}

impl PythonResult for Analysis {
    const CLASS: &str = "Analysis";

    fn fields<'py>(&self, classes: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyTuple>> {
        let py = classes.py();
        let laws = list(&self.laws, |law| {
            let [preperiod, period, saltus] =
                law.periodicity.map_or([None; 3], |it| [it.preperiod, it.period, it.saltus].map(Some));
            let (form, status) = (law.form.as_str(), law.status.as_str());
            let fields = (&law.kind, law.about, form, status, &law.text, preperiod, period, saltus, law.checked_to);
            classes.call_method1("Law", fields)
        })?;
        let claims = list(&self.claims, |claim| {
            let values = PyDict::new(py);
            for (name, value) in claim.counterexample.iter().flatten() {
                values.set_item(name, python_int(py, value)?)?;
            }
            let values = claim.counterexample.is_some().then_some(values);
            classes.call_method1("Claim", (&claim.text, claim.status.as_str(), values))
        })?;
        (self.status.as_str(), laws, claims).into_pyobject(py)
    }
}
