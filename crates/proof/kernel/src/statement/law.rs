//! A statement of the values or outcomes of a family of positions.

use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Period, Periodicity, Result};
use grundy_rules::Rules;

use crate::{About, Formula, OutputAutomaton, Subject};

/// A statement of the values or outcomes of all positions of a subject. It says nothing of parts that do not exist.
///
/// Nothing here makes it true: see [`Proved`](crate::Proved). Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Law {
    subject: Arc<Subject>,
    body: Arc<Body>,
    periodicity: Option<Periodicity>,
}

/// How a law gives its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// Stored values that repeat.
    Period(Period),
    /// An expression of the rules language.
    Formula(Formula),
    /// An automaton on the digits of the fields.
    Automaton(OutputAutomaton),
    /// The xor of the values of groups of fields that move on their own.
    Xor(Vec<Factor>),
}

/// A group of fields that moves on its own, and its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factor {
    /// The indices of the fields, ascending.
    pub fields: Vec<usize>,
    /// A period or an automaton in those fields.
    pub body: Body,
}

/// The form of a law, from the easiest to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Form {
    /// The values repeat, with or without a saltus.
    Period,
    /// A formula or a recurrence.
    Formula,
    /// An automaton on digits.
    Automaton,
    /// A misère quotient, which gives the outcome of every sum of heaps.
    Quotient,
}

impl Form {
    /// The word that JSON and text output use.
    pub fn as_str(self) -> &'static str {
        match self {
            Form::Period => "period",
            Form::Formula => "formula",
            Form::Automaton => "automaton",
            Form::Quotient => "quotient",
        }
    }
}

impl Law {
    /// States that `body` gives the values or outcomes of `subject`. It refuses a body that cannot.
    pub fn new(subject: Subject, body: Body) -> Result<Law> {
        let speaks_of_another = matches!(&body, Body::Formula(formula) if *formula.subject() != subject);
        if speaks_of_another || !body.suits(subject.about(), subject.names().len()) {
            let about = subject.about().as_str();
            return Err(Error::input(format!("the law does not have the shape of the {about}s of `{subject}`")));
        }
        Ok(Law::of(&subject, body))
    }

    /// A law whose body is known to suit its subject.
    pub(crate) fn of(subject: &Subject, body: Body) -> Law {
        let periodicity = if let Body::Period(period) = &body { Some(period.periodicity()) } else { None };
        Law { subject: Arc::new(subject.clone()), body: Arc::new(body), periodicity }
    }

    /// The same law, known to repeat although its preperiod is too long to store.
    pub(crate) fn repeating(self, periodicity: Option<Periodicity>) -> Law {
        Law { periodicity: self.periodicity.or(periodicity), ..self }
    }

    /// The same statement in other rules that have the same kinds.
    pub(crate) fn restated(&self, rules: &Rules) -> Option<Law> {
        let subject = Subject::of(rules, &self.subject.need())?;
        let body = match self.body() {
            Body::Formula(formula) => Body::Formula(Formula::new(&subject, formula.term().clone())?),
            other => other.clone(),
        };
        Some(Law::of(&subject, body).repeating(self.periodicity))
    }

    /// What it speaks of.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// How it gives its values.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Its form.
    pub fn form(&self) -> Form {
        match self.body() {
            Body::Period(_) => Form::Period,
            Body::Formula(_) | Body::Xor(_) => Form::Formula,
            Body::Automaton(_) => Form::Automaton,
        }
    }

    /// The least period and preperiod, if the law is known to repeat.
    pub fn periodicity(&self) -> Option<Periodicity> {
        self.periodicity
    }

    /// The value of the part with these fields, at any size. For a law of outcomes, 1 if the mover wins and 0 if not.
    ///
    /// Constraints: the part exists.
    pub fn value(&self, fields: &[Int], budget: &Budget) -> Result<Int> {
        if fields.len() != self.subject.names().len() || fields.iter().any(|field| *field < Int::ZERO) {
            return Err(Error::input(format!("`{}` needs a natural number for each field", self.subject)));
        }
        let value = self.body.value(fields, budget)?;
        value.ok_or_else(|| Error::out_of_reach("the law gives this position no value"))
    }

    /// Whether the player about to move wins the position with these fields.
    pub fn wins(&self, fields: &[Int], budget: &Budget) -> Result<bool> {
        Ok(!self.value(fields, budget)?.is_zero())
    }
}

impl From<Formula> for Law {
    fn from(formula: Formula) -> Law {
        Law::of(&formula.subject().clone(), Body::Formula(formula))
    }
}

impl Body {
    fn suits(&self, about: About, fields: usize) -> bool {
        let takes = |value: u32| about == About::Value || value <= 1;
        match self {
            Body::Period(period) => {
                fields == 1 && (about == About::Value || period.saltus() == 0 && period.entries().flatten().all(takes))
            }
            Body::Formula(_) => true,
            Body::Automaton(automaton) => {
                let outputs_suit = (0..automaton.states()).all(|state| takes(automaton.output(state)));
                automaton.fields() == fields && outputs_suit && (about == About::Value || !automaton.reads_value())
            }
            Body::Xor(factors) => {
                let mut covered: Vec<usize> = factors.iter().flat_map(|factor| factor.fields.iter().copied()).collect();
                covered.sort_unstable();
                let is_plain = |Factor { fields, body }: &Factor| {
                    matches!(body, Body::Period(_) | Body::Automaton(_)) && body.suits(about, fields.len())
                };
                about == About::Value && covered.into_iter().eq(0..fields) && factors.iter().all(is_plain)
            }
        }
    }

    fn value(&self, fields: &[Int], budget: &Budget) -> Result<Option<Int>> {
        match self {
            Body::Period(period) => Ok(period.entry(&fields[0])),
            Body::Formula(formula) => formula.value(fields, budget).map(Some),
            Body::Automaton(automaton) => automaton.value(fields, budget),
            Body::Xor(factors) => factors.iter().try_fold(Some(Int::ZERO), |total, factor| {
                let own: Vec<Int> = factor.fields.iter().map(|&field| fields[field].clone()).collect();
                Ok(total.zip(factor.body.value(&own, budget)?).map(|(total, value)| total ^ value))
            }),
        }
    }
}
