//! Formulas as text, for debugging.

use std::fmt::{self, Debug, Display, Formatter};

use crate::{Formula, Linear, Node, Var};

fn names(vars: &[Var]) -> String {
    vars.iter().map(|var| format!("x{var}")).collect::<Vec<_>>().join(", ")
}

fn joined(parts: &[Formula], word: &str) -> String {
    parts.iter().map(Formula::to_string).collect::<Vec<_>>().join(word)
}

impl Display for Linear {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.terms().iter().try_for_each(|(var, weight)| write!(f, "{weight} * x{var} + "))?;
        write!(f, "{}", self.constant())
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.node() {
            Node::Truth(truth) => write!(f, "{truth}"),
            Node::Zero(sum) => write!(f, "{sum} == 0"),
            Node::AtMostZero(sum) => write!(f, "{sum} <= 0"),
            Node::Divisible(sum, modulus) => write!(f, "({sum}) % {modulus} == 0"),
            Node::Bits(op, [x, y, z]) => write!(f, "x{z} == {op:?}(x{x}, x{y})"),
            Node::Digits(function, [x, y]) => write!(f, "x{y} == {function:?}(x{x})"),
            Node::Among(vars, tuples) => write!(f, "[{}] in {tuples:?}", names(vars)),
            Node::Predicate(law, vars) => write!(f, "{}({})", law.name(), names(vars)),
            Node::Not(inner) => write!(f, "not ({inner})"),
            Node::All(parts) => write!(f, "({})", joined(parts, " and ")),
            Node::Any(parts) => write!(f, "({})", joined(parts, " or ")),
            Node::Exists(vars, body) => write!(f, "(exists {}: {body})", names(vars)),
        }
    }
}

impl Debug for Formula {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
