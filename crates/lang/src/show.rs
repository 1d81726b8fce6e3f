//! Values written so that they parse back.

use std::fmt::{self, Display, Formatter};

use grundy_core::Error;

use crate::rules::Origin;
use crate::{Part, Position, Rules, Value};

/// Something that needs the rules, for the names of kinds, to be written.
pub trait Show {
    /// Writes it in the rules language.
    fn write(&self, rules: &Rules, f: &mut Formatter<'_>) -> fmt::Result;
}

impl Rules {
    /// A part, position or value in the rules language.
    pub fn show<'a>(&'a self, shown: &'a impl Show) -> impl Display + 'a {
        fmt::from_fn(move |f| shown.write(self, f))
    }

    /// The error for rules that lead back to a part. Each part of `cycle` leads to the next, and the last to the first.
    pub fn loop_error(&self, cycle: &[Part]) -> Error {
        const SHOWN_AT_EACH_END: usize = 6;
        let round = || cycle.iter().chain(cycle.first()).map(|part| self.show(part).to_string());
        let steps: Vec<String> = match cycle.len().checked_sub(2 * SHOWN_AT_EACH_END) {
            None | Some(0) => round().collect(),
            Some(hidden) => {
                let tail = cycle[SHOWN_AT_EACH_END + hidden..].iter().chain(cycle.first());
                let tail = tail.map(|part| self.show(part).to_string());
                round().take(SHOWN_AT_EACH_END).chain([format!("({hidden} more)")]).chain(tail).collect()
            }
        };
        let error = Error::input(format!("play never ends: the rules loop through {}", steps.join(" -> ")))
            .hint("add an `if` that rules out one of these moves");
        match cycle.last().zip(cycle.first()).and_then(|(from, to)| crate::interpret::rule_leading(self, from, to)) {
            Some(rule) => error.at(self.source().place(rule.span)),
            None => error,
        }
    }
}

fn separated(items: &[Value], rules: &Rules, f: &mut Formatter<'_>) -> fmt::Result {
    for (index, item) in items.iter().enumerate() {
        write!(f, "{}{}", if index == 0 { "" } else { ", " }, rules.show(item))?;
    }
    Ok(())
}

impl Show for Value {
    fn write(&self, rules: &Rules, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::Int(value) => write!(f, "{value}"),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Range(ends) => write!(f, "{}..{}", ends.0, ends.1),
            Value::Position(position) => position.write(rules, f),
            Value::List(items) => {
                f.write_str("[")?;
                separated(items, rules, f)?;
                f.write_str("]")
            }
        }
    }
}

impl Show for Part {
    fn write(&self, rules: &Rules, f: &mut Formatter<'_>) -> fmt::Result {
        if let Origin::FixedFields(whole, fixed) = &rules.0.origin {
            return fixed.widen(self.clone()).write(whole, f);
        }
        write!(f, "{}(", rules.kinds()[self.kind].name)?;
        separated(&self.fields, rules, f)?;
        f.write_str(")")
    }
}

impl Show for Position {
    fn write(&self, rules: &Rules, f: &mut Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for (part, copies) in self.present() {
            f.write_str(std::mem::replace(&mut separator, " + "))?;
            if !copies.is_one() {
                write!(f, "{copies} * ")?;
            }
            part.write(rules, f)?;
        }
        f.write_str(if separator.is_empty() { "nothing" } else { "" })
    }
}
