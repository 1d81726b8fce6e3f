//! Calculating with canonical forms.

use std::collections::HashMap;

use grundy::{Budget, CanonicalForm, Error, Evaluation, Meter, Report, Result, Source};
use grundy_plot::Thermograph;
use grundy_values::{Dyadic, Form as Handle, Forms, Side};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::calling::{Limits, exception, interruptibly};
use crate::numbers::Number;
use crate::results::{Form, Object, ToPython};

/// Most calculations take far less than starting a thread does, so they first get this many steps under the GIL.
const QUICK_STEPS: u64 = 200_000;

/// One of the forms that a value is built of: the notation of a closed one, or the places of its options.
#[derive(FromPyObject, IntoPyObject)]
enum Node {
    Closed(String),
    Options(Vec<usize>, Vec<usize>),
}

fn calculate<T: Send>(
    py: Python<'_>,
    limits: &Limits,
    work: impl Fn(&mut Forms, &mut Meter) -> Result<T> + Sync,
) -> PyResult<T> {
    let mut forms = Forms::new();
    match work(&mut forms, &mut limits.budget().with_steps(QUICK_STEPS).meter()) {
        Err(stop) if stop.wants_steps() => interruptibly(py, limits, |budget| work(&mut forms, &mut budget.meter())),
        outcome => outcome.map_err(exception),
    }
}

/// The value that `work` makes.
fn made(
    py: Python<'_>,
    limits: &Limits,
    work: impl Fn(&mut Forms, &mut Meter) -> Result<Handle> + Sync,
) -> PyResult<Form> {
    calculate(py, limits, |forms, meter| work(forms, meter).and_then(|form| forms.export(form, meter))).map(Form)
}

fn import_all(forms: &Forms, values: &[Py<Form>], meter: &mut Meter) -> Result<Vec<Handle>> {
    values.iter().map(|value| forms.import(&value.get().0, meter)).collect()
}

impl Form {
    fn measure<'py, T: ToPython + Send>(
        &self,
        py: Python<'py>,
        work: impl Fn(&mut Forms, Handle, &mut Meter) -> Result<T> + Sync,
    ) -> PyResult<Object<'py>> {
        let whole = |forms: &mut Forms, meter: &mut Meter| work(forms, forms.import(&self.0, meter)?, meter);
        calculate(py, &Limits::default(), whole)?.to_python(py)
    }

    fn derive<'py>(
        &self,
        py: Python<'py>,
        work: impl Fn(&mut Forms, Handle, &mut Meter) -> Result<Handle> + Sync,
    ) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, meter| work(forms, own, meter).and_then(|form| forms.export(form, meter)))
    }
}

#[pymethods]
impl Form {
    #[staticmethod]
    fn read(py: Python<'_>, text: &str, limits: Limits) -> PyResult<Form> {
        let source = Source::new("value", text);
        made(py, &limits, |forms, meter| forms.read(&source, meter))
    }

    /// `numerator / 2^exponent`.
    #[staticmethod]
    fn number(numerator: Number, exponent: usize) -> Form {
        Form(Dyadic::new(numerator.0, exponent).into())
    }

    #[staticmethod]
    fn of_options(py: Python<'_>, left: Vec<Py<Form>>, right: Vec<Py<Form>>) -> PyResult<Form> {
        made(py, &Limits::default(), |forms, meter| {
            forms.make(&import_all(forms, &left, meter)?, &import_all(forms, &right, meter)?, meter)
        })
    }

    /// The last of some [`Form::nodes`].
    #[staticmethod]
    fn of_nodes(py: Python<'_>, nodes: Vec<Node>) -> PyResult<Form> {
        let damaged = || Error::input("the saved value is damaged");
        made(py, &Limits::default(), |forms, meter| {
            let mut all: Vec<Handle> = Vec::new();
            for node in &nodes {
                let at = |places: &[usize]| Option::<Vec<_>>::from_iter(places.iter().map(|&at| all.get(at).copied()));
                all.push(match node {
                    Node::Closed(text) => forms.read(&Source::new("value", text), meter)?,
                    Node::Options(left, right) => {
                        forms.make(&at(left).ok_or_else(damaged)?, &at(right).ok_or_else(damaged)?, meter)?
                    }
                });
            }
            all.pop().ok_or_else(damaged)
        })
    }

    /// What it is built of, options first. Unlike the notation, this repeats nothing.
    fn nodes(&self, py: Python<'_>) -> PyResult<Vec<Node>> {
        calculate(py, &Limits::default(), |forms, meter| {
            let followers = forms.followers(forms.import(&self.0, meter)?, |_| false, meter)?;
            let places: HashMap<Handle, usize> = followers.iter().copied().zip(0..).collect();
            let node = |&form: &Handle| match forms.as_closed(form) {
                Some(closed) => Ok(Node::Closed(closed.to_string())),
                None => {
                    let [left, right] = forms.options(form)?.map(|side| side.iter().map(|it| places[it]).collect());
                    Ok(Node::Options(left, right))
                }
            };
            followers.iter().map(node).collect()
        })
    }

    fn notation(&self) -> Option<String> {
        self.0.notation()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn as_number<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.0.as_number().to_python(py)
    }

    fn is_nimber(&self) -> bool {
        self.0.as_closed().is_some_and(|it| it.number.sign().is_eq() && it.ups.is_zero())
    }

    fn plus<'py>(&self, py: Python<'py>, other: &Form) -> PyResult<Object<'py>> {
        self.derive(py, |forms, own, meter| forms.add(own, forms.import(&other.0, meter)?, meter))
    }

    fn times<'py>(&self, py: Python<'py>, copies: Number) -> PyResult<Object<'py>> {
        self.derive(py, |forms, own, meter| forms.multiply(own, &copies.0, meter))
    }

    fn cool<'py>(&self, py: Python<'py>, tax: &Form) -> PyResult<Object<'py>> {
        let no_number = || Error::input(format!("a value is cooled by a number, and this is {}", tax.0));
        self.derive(py, |forms, own, meter| forms.cool(own, tax.0.as_number().ok_or_else(no_number)?, meter))
    }

    fn atomic_weight<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, meter| {
            forms.atomic_weight(own, meter)?.map(|weight| forms.export(weight, meter)).transpose()
        })
    }

    fn at_most<'py>(&self, py: Python<'py>, other: &Form) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, meter| forms.at_most(own, forms.import(&other.0, meter)?, meter))
    }

    /// Those of Left (0) or Right (1), in the order for sorting.
    fn options<'py>(&self, py: Python<'py>, side: usize) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, meter| {
            let options = forms.options(own)?[side % 2].iter().map(|&option| forms.export(option, meter));
            let mut options = options.collect::<Result<Vec<CanonicalForm>>>()?;
            options.sort_unstable();
            Ok(options)
        })
    }

    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, _| Ok(forms.outcome(own)))
    }

    fn stop<'py>(&self, py: Python<'py>, side: usize) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, _| Ok(forms.stop(own, Side::BOTH[side % 2]).clone()))
    }

    fn mean<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.measure(py, Forms::mean)
    }

    fn temperature<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.measure(py, Forms::temperature)
    }

    fn birthday<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, meter| forms.birthday(own, meter))
    }

    /// The corners of the left wall and of the right one.
    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.measure(py, |forms, own, meter| {
            forms.thermograph(own, meter).map(|it| (it.corners(Side::Left), it.corners(Side::Right)))
        })
    }

    /// The thermograph as SVG and as PNG.
    fn picture<'py>(&self, py: Python<'py>) -> PyResult<(String, Bound<'py, PyBytes>)> {
        let draw = |budget: &Budget| {
            let picture = Thermograph::new(&Evaluation::of(&self.0, budget)?, budget)?;
            Ok((picture.svg()?, picture.png()?))
        };
        interruptibly(py, &Limits::default(), draw).map(|(svg, png)| (svg, PyBytes::new(py, &png)))
    }

    /// What `grundy eval` prints.
    fn describe(&self, py: Python<'_>) -> PyResult<String> {
        interruptibly(py, &Limits::default(), |budget| Ok(Evaluation::of(&self.0, budget)?.to_text()))
    }
}
