//! The value of a question.

use std::fmt;
use std::time::Duration;

use dashu_int::ops::BitTest;
use grundy_core::{Int, Meter, Result, decimal_time};
use grundy_rules::{Rules, Value};
use grundy_values::CanonicalForm;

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
    /// The value of a position in a game with `players`.
    CanonicalForm(CanonicalForm),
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
            Value::Form(form) => {
                meter.add(form.written()?.len() as u64)?;
                Datum::CanonicalForm(form.clone())
            }
            Value::Range(_) => unreachable!("an answer has its ranges written out"),
        })
    }

    pub(crate) fn writing_time(&self) -> Duration {
        match self {
            Datum::Int(number) => decimal_time(number),
            Datum::List(items) => items.iter().map(Datum::writing_time).sum(),
            Datum::Bool(_) | Datum::Position(_) | Datum::Text(_) | Datum::CanonicalForm(_) => decimal_time(&Int::ZERO),
        }
    }
}

/// In the rules language, except that a canonical form is in its own notation.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Int(number) => number.fmt(f),
            Datum::Bool(truth) => truth.fmt(f),
            Datum::CanonicalForm(form) => form.fmt(f),
            Datum::Position(text) => f.write_str(text),
            Datum::Text(text) => f.write_str(&grundy_rules::quoted(text)),
            Datum::List(items) => write!(f, "[{}]", Vec::from_iter(items.iter().map(Datum::to_string)).join(", ")),
        }
    }
}
