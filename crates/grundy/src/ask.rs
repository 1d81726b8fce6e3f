//! Questions in the rules language.

use grundy_core::{Budget, Error, Int, Result, Status};

use crate::evidence::Evidence;
use crate::{Datum, Game};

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
