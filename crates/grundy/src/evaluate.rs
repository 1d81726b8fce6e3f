//! The calculator for partizan values.

use grundy_core::{Budget, Meter, Outcome, Result, Source, Status};
use grundy_values::{CanonicalForm, Form, Forms, Side};
use serde_json::{Value, json};

use crate::{Report, status_text};

/// A value, with its measures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The canonical form.
    pub value: CanonicalForm,
    /// Who wins it.
    pub outcome: Outcome,
    /// The number that play reaches if Left starts.
    pub left_stop: CanonicalForm,
    /// The same if Right starts.
    pub right_stop: CanonicalForm,
    /// The worth of one copy among very many.
    pub mean: CanonicalForm,
    /// What a move in it is worth. An integer has -1, and m/2^k in lowest terms has -1/2^k.
    pub temperature: CanonicalForm,
}

/// Works out a value or a sum of values in the usual notation. Running out of budget is an
/// [`Error::Stopped`](crate::Error::Stopped).
///
/// ```
/// let sum = grundy::evaluate("{2|-1} + *2 + *3", &grundy::Budget::unlimited())?;
/// assert_eq!((sum.value.to_string(), sum.temperature.to_string()), ("{2*|-1*}".into(), "3/2".into()));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn evaluate(text: &str, budget: &Budget) -> Result<Evaluation> {
    let (mut forms, meter) = (Forms::new(), &mut budget.meter());
    let form = forms.read(&Source::new("value", text), meter)?;
    Evaluation::of_form(&mut forms, form, meter)
}

impl Evaluation {
    /// The measures of a value.
    pub fn of(value: &CanonicalForm, budget: &Budget) -> Result<Evaluation> {
        let (mut forms, meter) = (Forms::new(), &mut budget.meter());
        let form = forms.import(value, meter)?;
        Evaluation::of_form(&mut forms, form, meter)
    }

    fn of_form(forms: &mut Forms, form: Form, meter: &mut Meter) -> Result<Evaluation> {
        let [left_stop, right_stop] = Side::BOTH.map(|side| forms.stop(form, side).clone().into());
        let (mean, temperature) = (forms.mean(form, meter)?.into(), forms.temperature(form, meter)?.into());
        Ok(Evaluation {
            value: forms.export(form, meter)?,
            outcome: forms.outcome(form),
            left_stop,
            right_stop,
            mean,
            temperature,
        })
    }

    /// The corners of the thermograph's left wall and of its right wall, as (temperature, value) rounded for drawing.
    /// Each runs from temperature -1 to the foot of the mast.
    pub fn walls(&self, budget: &Budget) -> Result<[Vec<(f64, f64)>; 2]> {
        let (mut forms, meter) = (Forms::new(), &mut budget.meter());
        let thermograph = forms.thermograph(forms.import(&self.value, meter)?, meter)?;
        Ok(Side::BOTH.map(|side| thermograph.corners(side).iter().map(|(t, x)| (t.to_f64(), x.to_f64())).collect()))
    }

    fn reasons(&self) -> Vec<String> {
        self.value.written().err().map(|stop| format!("It is not shown: {stop}.")).into_iter().collect()
    }
}

impl Report for Evaluation {
    fn status(&self) -> Status {
        Status::Computed
    }

    fn to_json(&self) -> Value {
        json!({
            "status": self.status().as_str(),
            "value": self.value.notation(),
            "outcome": self.outcome.as_str(),
            "left_stop": self.left_stop.to_string(),
            "right_stop": self.right_stop.to_string(),
            "mean": self.mean.to_string(),
            "temperature": self.temperature.to_string(),
            "reasons": self.reasons(),
        })
    }

    fn to_text(&self) -> String {
        let Evaluation { value, left_stop, right_stop, mean, temperature, .. } = self;
        let outcome = match self.outcome {
            Outcome::Left => "Left wins, whoever moves first",
            Outcome::Right => "Right wins, whoever moves first",
            Outcome::Next => "Whoever moves first wins",
            Outcome::Previous => "Whoever moves first loses",
        };
        format!(
            "{value}\n{outcome}.\nStops: {left_stop} if Left starts, {right_stop} if Right does\nMean: {mean}\n\
             Temperature: {temperature}\n{}",
            status_text(self.status(), &[])
        )
    }
}
