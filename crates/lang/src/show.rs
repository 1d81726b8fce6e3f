//! Values written so that they parse back.

use std::fmt::{self, Display, Formatter};

use grundy_core::Error;

use crate::interpret::{clipped, rule_leading};
use crate::rules::Origin;
use crate::{FieldType, Part, Ply, Position, Rule, Rules, State, Value};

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
        let rule = cycle.last().zip(cycle.first()).and_then(|(from, to)| {
            let leaves_it = |_, ply: &Ply| ply.result.present().any(|(part, _)| part == to);
            rule_leading(self, &State { position: from.clone().into(), mover: 0 }, leaves_it)
        });
        self.error_of_cycle(cycle.len(), |index| self.show(&cycle[index]).to_string(), rule)
    }

    /// The same for whole positions.
    pub fn loop_error_of_states(&self, cycle: &[State]) -> Error {
        let rule = cycle.last().zip(cycle.first()).and_then(|(from, to)| {
            rule_leading(self, from, |term, ply| {
                ply.ending.is_none() && from.after(term, ply, self.convention()) == *to
            })
        });
        self.error_of_cycle(cycle.len(), |index| clipped(&self.show(&cycle[index].position).to_string()), rule)
    }

    fn error_of_cycle(&self, length: usize, shown: impl Fn(usize) -> String, rule: Option<&Rule>) -> Error {
        const SHOWN_AT_EACH_END: usize = 6;
        let hidden = length.saturating_sub(2 * SHOWN_AT_EACH_END);
        let first = (0..length.min(SHOWN_AT_EACH_END)).map(&shown);
        let last = (SHOWN_AT_EACH_END + hidden..length).chain((length > 0).then_some(0)).map(&shown);
        let steps = Vec::from_iter(first.chain((hidden > 0).then(|| format!("({hidden} more)"))).chain(last));
        let or_loopy =
            if self.convention().is_scoring { "" } else { ", or the statement `loopy` if endless play is a draw" };
        let error = Error::input(format!("play never ends: the rules loop through {}", steps.join(" -> ")))
            .hint(format!("add an `if` that rules out one of these moves{or_loopy}"));
        rule.into_iter().fold(error, |error, rule| error.at(self.source().place(rule.span)))
    }
}

/// A text in the rules language. It has no escapes, so one with both sorts of quote is a sum.
pub fn quoted(text: &str) -> String {
    match (text.contains('"'), text.contains('\'')) {
        (false, _) => format!("\"{text}\""),
        (true, false) => format!("'{text}'"),
        (true, true) => format!("\"{}\"", text.replace('"', "\" + '\"' + \"")),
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
            Value::Text(letters) => f.write_str(&quoted(&String::from_iter(&**letters))),
            Value::Ending(ending) => f.write_str(ending.word()),
            Value::Form(form) => write!(f, "game(\"{form}\")"),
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
        let kind = &rules.kinds()[self.kind];
        let as_typed = |(field, (_, declared)): (&Value, &(_, FieldType))| {
            (*declared == FieldType::Grid).then(|| as_one_text(field)).flatten().unwrap_or_else(|| field.clone())
        };
        write!(f, "{}(", kind.name)?;
        separated(&Vec::from_iter(self.fields.iter().zip(&kind.fields).map(as_typed)), rules, f)?;
        f.write_str(")")
    }
}

/// A grid with `|` between its rows, if that reads back as the same grid.
fn as_one_text(grid: &Value) -> Option<Value> {
    let rows: Vec<&[char]> = grid.as_list()?.iter().filter_map(Value::as_text).collect();
    (!rows.is_empty() && !rows.iter().any(|row| row.contains(&'|'))).then(|| Value::text(rows.join(&'|')))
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
