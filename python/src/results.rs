//! Answers as instances of the classes that the package exports.

use grundy::{
    Analysis, Answer, Budget, CanonicalForm, Choice, ClaimReport, Counterexample, Datum, ExplainedMove, Int, LawReport,
    Move, Outcome, QuotientReport, Report, Solution, Status, StressReport, Test, Verification, Winner,
};
use grundy_values::Dyadic;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calling::{Limits, interruptibly};
use crate::numbers::python_int;

/// A canonical form, as the class `Value` holds it. Its methods are in `form`.
#[pyclass(frozen, eq, hash, module = "grundy._native")]
#[derive(PartialEq, Hash)]
pub struct Form(pub CanonicalForm);

pub type Object<'py> = Bound<'py, PyAny>;

pub trait ToPython {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>>;
}

/// A result that prints as the command line does. Its text may be long, and is written without the GIL.
pub struct Printed<R>(pub R, pub String);

impl<R: Report> Printed<R> {
    pub fn of(report: R) -> Printed<R> {
        let text = report.to_text();
        Printed(report, text)
    }
}

/// Runs `work` interruptibly, and gives its answer to Python.
pub fn result_of<'py, R: Report + Send>(
    py: Python<'py>,
    limits: &Limits,
    work: impl FnOnce(&Budget) -> grundy::Result<R> + Send,
) -> PyResult<Object<'py>>
where
    Printed<R>: ToPython,
{
    interruptibly(py, limits, |budget| work(budget).map(Printed::of))?.to_python(py)
}

/// Calls a class of the package with keywords.
macro_rules! instance {
    ($py:expr, $class:ident { $($name:ident: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($name)), $crate::results::ToPython::to_python(&$value, $py)?)?;)*
        $py.import(pyo3::intern!($py, "grundy"))?.call_method(pyo3::intern!($py, stringify!($class)), (), Some(&fields))
    }};
}
pub(crate) use instance;

/// Implements [`ToPython`] for each type, by what reads as a closure.
macro_rules! conversions {
    ($($type:ty => |$it:pat_param, $py:ident| $body:expr;)*) => {$(
        impl ToPython for $type {
            fn to_python<'py>(&self, $py: Python<'py>) -> PyResult<Object<'py>> {
                let $it = self;
                $body
            }
        }
    )*};
}

impl<T: ToPython> ToPython for Option<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.as_ref().map(|it| it.to_python(py)).transpose()?.into_bound_py_any(py)
    }
}

impl<T: ToPython> ToPython for Vec<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.iter().map(|it| it.to_python(py)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
    }
}

impl<A: ToPython, B: ToPython> ToPython for (A, B) {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (self.0.to_python(py)?, self.1.to_python(py)?).into_bound_py_any(py)
    }
}

impl<T: ToPython + ?Sized> ToPython for &T {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (**self).to_python(py)
    }
}

conversions! {
    bool => |it, py| it.into_bound_py_any(py);
    u64 => |it, py| it.into_bound_py_any(py);
    usize => |it, py| it.into_bound_py_any(py);
    str => |it, py| it.into_bound_py_any(py);
    String => |it, py| it.into_bound_py_any(py);
    Object<'_> => |it, py| Ok(it.clone().unbind().into_bound(py));
    Int => |it, py| python_int(py, it);
    Status => |it, py| it.as_str().to_python(py);
    Winner => |it, py| it.as_str().to_python(py);
    Outcome => |it, py| it.as_str().to_python(py);
    Dyadic => |it, py| {
        let denominator = Int::ONE << it.exponent();
        py.import("fractions")?.call_method1("Fraction", (python_int(py, it.numerator())?, python_int(py, &denominator)?))
    };
    CanonicalForm => |it, py| py.import("grundy")?.call_method1("Value", (Form(it.clone()),));
    // The types of the language let lists nest only 255 deep.
    Datum => |it, py| match it {
        Datum::Int(number) => number.to_python(py),
        Datum::Bool(truth) => truth.to_python(py),
        Datum::List(items) => items.to_python(py),
        Datum::Text(text) => text.to_python(py),
        Datum::CanonicalForm(form) => form.to_python(py),
        other => other.to_string().to_python(py),
    };
    Move => |it, py| python_move(py, it, None);
    ExplainedMove => |it, py| python_move(py, &it.played, Some(it));
    Choice => |it, py| instance!(py, Choice { status: it.status, move: it.played, winner: it.winner });
    Printed<Solution> => |Printed(it, text), py| instance!(py, Solution {
        status: it.status, winner: it.winner, value: value(py, &it.value, &it.canonical_form)?,
        conjectured_value: it.conjectured_value, winning_moves: it.winning_moves, moves: it.moves,
        explained: it.explained, reasons: it.reasons, winner_name: it.winner_name, outcome: it.outcome,
        score: it.score, best_moves: it.best_moves, remoteness: it.remoteness, nodes: it.nodes, text: text,
    });
    Printed<Answer> => |Printed(it, text), py| {
        instance!(py, Answer { status: it.status, answer: it.value, reasons: it.reasons, text: text })
    };
    QuotientReport => |it, py| instance!(py, Quotient {
        order: it.order, losing_classes: it.losing.len(), up_to: it.up_to, generators: it.generators,
        relations: it.relations, losing: it.losing, heaps: it.heaps, certificate: it.certificate,
    });
    LawReport => |it, py| instance!(py, Law {
        kind: it.kind, about: it.about, form: it.form.as_str(), status: it.status, text: it.text,
        preperiod: it.periodicity.map(|it| it.preperiod), period: it.periodicity.map(|it| it.period),
        saltus: it.periodicity.map(|it| it.saltus), checked_to: it.checked_to, position: it.position,
        grounds: it.grounds, strategy: it.strategy, quotient: it.quotient,
    });
    ClaimReport => |it, py| instance!(py, Claim {
        text: it.text, status: it.status, checked_to: it.checked_to, obstacle: it.obstacle,
        counterexample: it.counterexample_values.as_deref().map(|values| dict(py, values)).transpose()?,
    });
    Printed<Analysis> => |Printed(it, text), py| {
        let json = it.to_json();
        instance!(py, Analysis {
            status: it.status, laws: it.laws, claims: it.claims, sum: it.sum, tried: it.tried, text: text,
            tables: from_json(py, &json["tables"])?, statistics: from_json(py, &json["statistics"])?,
        })
    };
    Printed<Verification> => |Printed(it, text), py| instance!(py, Verification {
        status: it.status, rules: it.rules, params: dict(py, &it.params)?, counterexample: it.counterexample,
        laws: Vec::from_iter(it.laws.iter().map(|(law, _)| law)), text: text,
    });
    Test => |it, py| instance!(py, Test { input: it.input, answer: it.answer });
    Counterexample => |it, py| instance!(py, Counterexample {
        input: it.input, expected: it.expected, got: it.got, cause: it.cause.as_str(), detail: it.detail,
    });
    Printed<StressReport> => |Printed(it, text), py| instance!(py, StressReport {
        status: it.status, tests: it.tests, counterexample: it.counterexample, reasons: it.reasons,
        coverage: from_json(py, &it.to_json()["coverage"])?, text: text,
    });
}

/// A Grundy value or a canonical form.
fn value<'py>(py: Python<'py>, number: &Option<Int>, notation: &Option<String>) -> PyResult<Object<'py>> {
    match notation {
        Some(notation) => py.import("grundy")?.call_method1("Value", (notation,)),
        None => number.to_python(py),
    }
}

fn python_move<'py>(py: Python<'py>, it: &Move, explained: Option<&ExplainedMove>) -> PyResult<Object<'py>> {
    instance!(
        py,
        Move {
            rule: it.rule,
            source: it.from,
            target: it.to,
            notation: it.notation,
            gain: it.gain,
            again: it.again,
            winner: explained.map(|it| it.winner),
            value: explained.map(|it| value(py, &it.value, &it.canonical_form)).transpose()?,
            score: explained.and_then(|it| it.score.as_ref()),
        }
    )
}

pub fn dict<'py, T: ToPython>(py: Python<'py>, pairs: &[(String, T)]) -> PyResult<Object<'py>> {
    let dict = PyDict::new(py);
    pairs.iter().try_for_each(|(name, value)| dict.set_item(name, value.to_python(py)?))?;
    Ok(dict.into_any())
}

pub fn from_json<'py>(py: Python<'py>, json: &impl ToString) -> PyResult<Object<'py>> {
    py.import("json")?.call_method1("loads", (json.to_string(),))
}
