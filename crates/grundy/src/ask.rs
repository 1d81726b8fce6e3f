//! Questions in the rules language.

use std::fmt;
use std::time::Duration;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Meter, Result, Status, decimal_time};
use grundy_rules::{Rules, Value};

use crate::Game;
use crate::evidence::Evidence;
use crate::position::joined;

/// The answer to a question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<T = Datum> {
    /// How sure it is.
    pub status: Status,
    /// The answer itself; `None` when the status is `Unknown`.
    pub value: Option<T>,
    /// Sentences that say what it rests on, or how far the work got.
    pub reasons: Vec<String>,
}

/// The value of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Datum {
    /// An exact integer.
    Int(Int),
    /// `true` or `false`.
    Bool(bool),
    /// A list.
    List(Vec<Datum>),
    /// A position, written so that it parses back. [`Game::read_position`] gives it as a value.
    Position(String),
    /// A text. A grid is a list of them.
    Text(String),
}

impl Game {
    /// Answers a question. With a `modulus`, every number in the answer is reduced by it, and need not fit in memory.
    pub fn ask(&self, question: &str, modulus: Option<&Int>, budget: &Budget) -> Result<Answer> {
        match self.prepare(question, &[], modulus, budget) {
            Ok(mut prepared) => prepared.answer(&[], budget),
            Err(error) => Answer::of(Err(error), &Evidence::default(), budget),
        }
    }
}

impl<T> Answer<T> {
    /// Turns a stop into an `unknown` answer, and leaves bad input as an error.
    pub(crate) fn resting_on(value: Result<T>, evidence: &Evidence) -> Result<Answer<T>> {
        match value {
            Ok(value) => Ok(Answer { status: evidence.status(), value: Some(value), reasons: evidence.reasons() }),
            Err(Error::Stopped(stop)) => {
                Ok(Answer { status: Status::Unknown, value: None, reasons: vec![stop.to_string()] })
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Answer {
    /// The same, where an answer that could not be written out in the time that is left is a stop too.
    pub(crate) fn of(datum: Result<Datum>, evidence: &Evidence, budget: &Budget) -> Result<Answer> {
        let is_writable =
            |datum: Datum| budget.reserve_time(datum.writing_time(), "writing the answer").map(|()| datum);
        Answer::resting_on(if budget.time_left().is_some() { datum.and_then(is_writable) } else { datum }, evidence)
    }
}

impl Datum {
    pub(crate) fn of(value: &Value, rules: &Rules, meter: &mut Meter) -> Result<Datum> {
        meter.tick()?;
        Ok(match value {
            Value::Int(number) => {
                meter.add(number.bit_len() as u64 / 512)?;
                Datum::Int(number.clone())
            }
            Value::Bool(truth) => Datum::Bool(*truth),
            Value::List(items) => {
                Datum::List(items.iter().map(|item| Datum::of(item, rules, meter)).collect::<Result<_>>()?)
            }
            Value::Position(position) => {
                let numbers = position.terms.iter().flat_map(|(part, copies)| part.numbers().chain([copies]));
                meter.budget().reserve_time(numbers.map(decimal_time).sum(), "writing the answer")?;
                let text = rules.show(&**position).to_string();
                meter.add(text.len() as u64)?;
                Datum::Position(text)
            }
            Value::Text(letters) => {
                meter.add(letters.len() as u64 / 8)?;
                Datum::Text(letters.iter().collect())
            }
            Value::Ending(ending) => Datum::Text(ending.word().to_owned()),
            Value::Range(_) => unreachable!("an answer has its ranges written out"),
        })
    }

    fn writing_time(&self) -> Duration {
        match self {
            Datum::Int(number) => decimal_time(number),
            Datum::List(items) => items.iter().map(Datum::writing_time).sum(),
            Datum::Bool(_) | Datum::Position(_) | Datum::Text(_) => decimal_time(&Int::ZERO),
        }
    }
}

/// In the rules language.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Int(number) => number.fmt(f),
            Datum::Bool(truth) => truth.fmt(f),
            Datum::Position(text) => f.write_str(text),
            Datum::Text(text) => f.write_str(&grundy_rules::quoted(text)),
            Datum::List(items) => write!(f, "[{}]", joined(items, ", ")),
        }
    }
}
