//! The statement of a general law.

use std::fmt;

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::{Interpreter, Part, Question, Type, Value};

use super::Family;

/// What a general law says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gives {
    /// Its Grundy value.
    Value,
    /// The mover's score or, without scores, 1, 0 or -1 for a win, a draw or a loss.
    Result,
    /// Whether the mover loses. Otherwise the mover wins.
    Outcome,
}

/// A formula for each player to move, which is said to hold of the positions of a family that meet a guard.
///
/// Nothing here makes it true: see [`Prover`](crate::Prover).
#[derive(Clone, Debug)]
pub struct GeneralLaw {
    family: Family,
    gives: Gives,
    guard: Question,
    bodies: Vec<Question>,
}

impl GeneralLaw {
    /// A law from the texts of its formulas. With no `guard` it speaks of the whole family.
    pub fn new(family: &Family, gives: Gives, guard: Option<&str>, bodies: &[&str], budget: &Budget) -> Result<Self> {
        let convention = family.rules().convention();
        if gives == Gives::Value && convention.impartial().is_none() {
            return Err(convention.no_value_error());
        }
        if gives == Gives::Outcome && convention.is_scoring || bodies.len() != family.movers() {
            return Err(Error::input(
                "a law needs one formula for each player, and in a scoring game that gives the score",
            ));
        }
        let ty = if gives == Gives::Outcome { Type::BOOL } else { Type::INT };
        let bodies = bodies.iter().map(|text| family.formula(text, ty, budget)).collect::<Result<_>>()?;
        let guard = family.formula(guard.unwrap_or("true"), Type::BOOL, budget)?;
        Ok(GeneralLaw { family: family.clone(), gives, guard, bodies })
    }

    /// What it speaks of.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// What it says.
    pub fn gives(&self) -> Gives {
        self.gives
    }

    /// `value`, `outcome` or `score`.
    pub fn about(&self) -> &'static str {
        match self.gives {
            Gives::Value => "value",
            _ if self.family.rules().convention().is_scoring => "score",
            _ => "outcome",
        }
    }

    /// The condition on the fields under which it holds.
    pub fn guard(&self) -> &Question {
        &self.guard
    }

    /// The text of that, unless it is `true`.
    pub fn guard_text(&self) -> Option<&str> {
        Some(self.guard.source.text()).filter(|&text| text != "true")
    }

    /// The formula for each player to move.
    pub fn bodies(&self) -> &[Question] {
        &self.bodies
    }

    /// Whether a part of the family, which exists, meets the guard. The interpreter is one of the family's rules.
    pub fn covers(&self, part: &Part, interpreter: &mut Interpreter<'_>) -> Result<bool> {
        match interpreter.formula(&self.guard, &part.fields) {
            Err(Error::Input(_)) => Ok(false),
            holds => Ok(holds? == Value::Bool(true)),
        }
    }

    /// The value or the mover's result that it gives such a part.
    pub fn at(&self, part: &Part, mover: usize, interpreter: &mut Interpreter<'_>) -> Result<Int> {
        Ok(match interpreter.formula(&self.bodies[mover], &part.fields)? {
            Value::Int(number) => number,
            loses => (if loses == Value::Bool(true) { -1 } else { 1 }).into(),
        })
    }
}

/// The law as a claim.
impl fmt::Display for GeneralLaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.family.rules();
        for (mover, body) in self.bodies.iter().enumerate() {
            let player = rules.players().map_or(String::new(), |names| format!(", {}", names[mover]));
            let (position, text) = (format!("{}{player}", self.family), body.source.text());
            let asked = match self.gives {
                Gives::Value => format!("value({position})"),
                Gives::Outcome => format!("loses({position})"),
                Gives::Result if rules.convention().is_scoring => format!("score({position})"),
                Gives::Result => format!("wins({position}) - loses({position})"),
            };
            let is_in_a_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            // Without brackets, a comparison would make a chain with the `==` before it.
            let is_loose = text.split(|it| !is_in_a_word(it)).next() == Some("if")
                || self.gives == Gives::Outcome && !text.chars().all(is_in_a_word);
            let (open, close) = if is_loose { ("(", ")") } else { ("", "") };
            write!(f, "{}{asked} == {open}{text}{close}", if mover > 0 { " and " } else { "" })?;
        }
        self.guard_text().map_or(Ok(()), |guard| write!(f, " if {guard}"))
    }
}
