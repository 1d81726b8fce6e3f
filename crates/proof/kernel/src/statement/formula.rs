//! A term together with what it speaks of.

use std::fmt;

use grundy_core::{Budget, Error, Int, Meter, Result};
use grundy_rules::Rules;

use super::evaluate;
use super::show::{self, Level};
use crate::{About, Subject, Term};

/// A statement that the values of a subject equal a term, or that its positions lose exactly where a condition holds.
///
/// It is only a statement: nothing here makes it true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    subject: Subject,
    term: Term,
}

impl Formula {
    /// A formula, unless the term names a field that the subject lacks, is a number where a condition is due or the
    /// reverse, or is a recurrence over a subject with gaps.
    pub fn new(subject: &Subject, term: Term) -> Option<Formula> {
        let (about, count) = (subject.about(), subject.names().len());
        let misfits = |term: &Term| match term {
            Term::Field(index) => *index >= count,
            Term::Earlier(asked, fields) => {
                *asked != about || fields.len() != count || subject.least_fields().is_none()
            }
            _ => false,
        };
        let fits = !term.contains(&misfits) && term.is_condition() == (about == About::Outcome);
        fits.then(|| Formula { subject: subject.clone(), term })
    }

    /// What it speaks of.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The value, or the condition under which the player about to move loses.
    pub fn term(&self) -> &Term {
        &self.term
    }

    /// The formula as a claim of the rules language.
    pub fn claim(&self) -> String {
        let right = show::text(&self.term, &self.subject, Level::Sum);
        format!("{}({}) == {right}", self.subject.about().query(), self.subject)
    }

    /// The right side of the claim, whose free names are those of the subject.
    pub fn body(&self) -> String {
        show::text(&self.term, &self.subject, Level::If)
    }

    /// Refuses a param whose value is not that of the rules: a proof would read its name, and evaluation its value.
    pub(crate) fn check_params(&self, rules: &Rules) -> Result<()> {
        let is_set = |name: &str, value: &Int| {
            rules.params().iter().any(|it| it.name == name && it.value.as_int() == Some(value))
        };
        let is_foreign = self.term.contains(&|term| matches!(term, Term::Param(name, value) if !is_set(name, value)));
        if is_foreign { Err(Error::out_of_reach("the formula is for other values of the params")) } else { Ok(()) }
    }

    /// Whether it refers to smaller parts.
    pub fn is_recurrence(&self) -> bool {
        self.term.contains(&|term| matches!(term, Term::Earlier(..)))
    }

    /// What the term gives at these fields, or `None` where it is undefined.
    pub fn term_at(&self, fields: &[Int], meter: &mut Meter) -> Result<Option<Int>> {
        evaluate::exactly(&self.term, &self.subject, fields, meter)
    }

    /// The value that it gives these fields. For outcomes, 0 if the player about to move loses and 1 if they win.
    ///
    /// It is exact at any size. Where the term is undefined, or a recurrence does not lead to a smaller part that
    /// exists, the answer is out of reach; so wherever the claim holds, any value returned is right.
    pub fn value(&self, fields: &[Int], budget: &Budget) -> Result<Int> {
        let mut meter = budget.meter();
        // Setting up exact arithmetic costs more than a short formula does.
        meter.add(60)?;
        let value = self.term_at(fields, &mut meter)?;
        let value = value.ok_or_else(|| Error::out_of_reach(format!("`{self}` is not defined at this position")))?;
        Ok(if self.subject.about() == About::Value { value } else { Int::from(value.is_zero()) })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.claim())
    }
}
