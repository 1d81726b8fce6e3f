//! Questions in the rules language.

use std::fmt;

use grundy_core::{Budget, Error, Int, Result, Source, Status};
use grundy_rules::{Rules, Value};

use crate::engine::{Grounds, Inquiry};
use crate::{Game, input};

/// The answer to a question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// How sure it is.
    pub status: Status,
    /// The answer itself; `None` when the status is `Unknown`.
    pub value: Option<Datum>,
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
    /// A position, written so that it parses back.
    Position(String),
}

/// A question with free names, checked once and then answered for any values of them.
///
/// It keeps the automata that it compiles, in which the names are tracks, so later answers take microseconds.
///
/// ```
/// use grundy::{Budget, Datum, Game};
///
/// let budget = Budget::unlimited();
/// let nim = Game::new("nim", &[], &budget)?;
/// let mut moves = nim.prepare("winning_moves(heap(a) + heap(b) + heap(7))", &["a", "b"], None, &budget)?;
/// assert_eq!(moves.answer(&[5.into(), 6.into()], &budget)?.value, Some(Datum::Int(3.into())));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Prepared {
    game: Game,
    plans: grundy_count::Prepared,
}

impl Game {
    /// Answers a question. With a `modulus`, every number in the answer is reduced by it, and need not fit in memory.
    pub fn ask(&self, question: &str, modulus: Option<&Int>, budget: &Budget) -> Result<Answer> {
        match self.prepare(question, &[], modulus, budget) {
            Ok(mut prepared) => prepared.answer(&[], budget),
            Err(error) => Answer::of(Err(error), &Grounds::default()),
        }
    }

    /// Prepares a question in which `names` stand for integers that are given later.
    pub fn prepare(&self, question: &str, names: &[&str], modulus: Option<&Int>, budget: &Budget) -> Result<Prepared> {
        let question = self.rules.question(Source::new("question", question), names, budget)?;
        let question = match modulus {
            Some(modulus) if *modulus <= Int::ZERO => {
                return Err(Error::input(format!("the modulus is {modulus}")).hint("it must be 1 or more"));
            }
            Some(modulus) => grundy_core::with_deep_stack(|| question.modulo(modulus)),
            None => question,
        };
        Ok(Prepared { game: self.clone(), plans: grundy_count::Prepared::new(&self.rules, question) })
    }
}

impl Prepared {
    /// The answer for one value of each name, in the order in which the names were given.
    pub fn answer(&mut self, values: &[Int], budget: &Budget) -> Result<Answer> {
        self.game.inquire(budget, |inquiry| {
            let datum = budget.check().and_then(|()| evaluate(&mut self.plans, inquiry, values, budget));
            Answer::of(datum, &inquiry.grounds)
        })
    }

    /// The list of answers for many rows of values. Its status is that of the weakest.
    pub fn answer_all<Row: AsRef<[Int]>>(
        &mut self,
        rows: impl IntoIterator<Item = Row>,
        budget: &Budget,
    ) -> Result<Answer> {
        self.answer_each(rows.into_iter(), |_, fault| fault, budget)
    }

    /// The same for a text with one row of values a line. Bad input points at its row.
    pub fn answer_rows(&mut self, rows: &Source, budget: &Budget) -> Result<Answer> {
        match input::rows(rows, self.plans.question().free_names(), budget) {
            Ok(read) => {
                let locate = |index: usize, fault: Error| rows.error(read[index].span, fault.message());
                self.answer_each(read.iter().map(|row| &row.values), locate, budget)
            }
            Err(error) => Answer::of(Err(error), &Grounds::default()),
        }
    }

    fn answer_each(
        &mut self,
        rows: impl Iterator<Item = impl AsRef<[Int]>>,
        locate: impl Fn(usize, Error) -> Error,
        budget: &Budget,
    ) -> Result<Answer> {
        let (total, mut meter) = (rows.size_hint().1.map(|total| total as u64), budget.meter());
        self.game.inquire(budget, |inquiry| {
            let answer = |(index, row): (usize, _)| {
                if index % 1024 == 0 {
                    budget.progress("rows", index as u64, total);
                }
                let datum =
                    meter.add(100).and_then(|()| evaluate(&mut self.plans, inquiry, AsRef::as_ref(&row), budget));
                datum.map_err(|error| match error {
                    Error::Input(_) => locate(index, error),
                    stop => stop.reached(|| format!("{index} rows were answered")),
                })
            };
            let answers = budget.check().and_then(|()| rows.enumerate().map(answer).collect());
            Answer::of(answers.map(Datum::List), &inquiry.grounds)
        })
    }
}

fn evaluate(
    plans: &mut grundy_count::Prepared,
    inquiry: &mut Inquiry<'_>,
    values: &[Int],
    budget: &Budget,
) -> Result<Datum> {
    if values.len() != plans.question().free {
        let names = plans.question().free_names().join(", ");
        return Err(Error::input(format!("{} values were given for the names ({names})", values.len())));
    }
    match plans.answer(values, inquiry, budget)? {
        Value::Int(number) => Ok(Datum::Int(number)),
        value => Datum::of(&value, inquiry.rules, &mut budget.meter()),
    }
}

impl Answer {
    /// Turns a stop into an `unknown` answer, and leaves bad input as an error.
    pub(crate) fn of(datum: Result<Datum>, grounds: &Grounds) -> Result<Answer> {
        match datum {
            Ok(datum) => Ok(Answer { status: grounds.status, value: Some(datum), reasons: grounds.reasons() }),
            Err(Error::Stopped(stop)) => {
                Ok(Answer { status: Status::Unknown, value: None, reasons: vec![stop.to_string()] })
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Datum {
    fn of(value: &Value, rules: &Rules, meter: &mut grundy_core::Meter) -> Result<Datum> {
        meter.tick()?;
        Ok(match value {
            Value::Int(number) => Datum::Int(number.clone()),
            Value::Bool(truth) => Datum::Bool(*truth),
            Value::List(items) => {
                Datum::List(items.iter().map(|item| Datum::of(item, rules, meter)).collect::<Result<_>>()?)
            }
            Value::Position(position) => Datum::Position(rules.show(&**position).to_string()),
            Value::Range(_) => unreachable!("an answer has its ranges written out"),
        })
    }
}

/// In the rules language.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Int(number) => number.fmt(f),
            Datum::Bool(truth) => truth.fmt(f),
            Datum::Position(text) => f.write_str(text),
            Datum::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
        }
    }
}
