//! Positions from arguments and from files.

use grundy_core::{Budget, Error, Int, Result, Source};
use grundy_rules::{FieldType, Interpreter, Part, Position, Rules, Value};

use super::numbers::{cells, is_header, lines, numbers, parse_integer, refuse_thousands};
use crate::engine::Inquiry;

/// A position expression, or the bare fields of one part of the first kind. Its parts exist.
pub(crate) fn parse_position(inquiry: &mut Inquiry<'_>, text: &str) -> Result<Position> {
    let question = inquiry.rules.position(Source::new("position", text), &inquiry.budget)?;
    let value = Interpreter::new(inquiry.rules, &inquiry.budget).answer(&question, &[], inquiry)?;
    Ok(value.as_position().cloned().expect("the checker gave the question the type of a position"))
}

/// The parts in a file: any number a line for a kind with one integer field, and otherwise one a line.
pub(crate) fn read_parts(inquiry: &mut Inquiry<'_>, source: &Source) -> Result<Position> {
    let rules = inquiry.rules;
    let kind = &rules.kinds()[0];
    let names: Vec<&str> = kind.fields.iter().map(|(name, _)| name.as_str()).collect();
    let mut interpreter = Interpreter::new(rules, &inquiry.budget);
    let mut position = Position::default();
    for (_, line) in lines(source).enumerate().filter(|&(index, line)| index > 0 || !is_header(line, &names)) {
        inquiry.budget.spend(line.len() as u64)?;
        let on_this_line = |error: Error| match error {
            Error::Input(_) => source.error(source.span_of(line), error.message()),
            stop => stop,
        };
        if line.contains(['(', '[']) || !kind.is_numeric() && names.len() > 1 {
            position.terms.extend(parse_position(inquiry, line.trim_matches('"')).map_err(on_this_line)?.terms);
            continue;
        }
        for part in bare_parts(rules, source, line)? {
            if !interpreter.exists(&part)? {
                return Err(on_this_line(rules.missing_part_error(&part)));
            }
            position.terms.push((part, Int::ONE));
        }
    }
    if position.terms.is_empty() {
        let error = Error::input(format!("{} holds no parts", source.name()));
        return Err(error.hint("for the empty position, give `nothing` as an argument"));
    }
    Ok(position)
}

/// The parts on a line of plain numbers.
fn bare_parts(rules: &Rules, source: &Source, line: &str) -> Result<Vec<Part>> {
    let kind = &rules.kinds()[0];
    let count = cells(line).count();
    if kind.fields.len() == 1 || count != kind.fields.len() {
        refuse_thousands(source, line)?;
    }
    let mut values = numbers(source, line)?;
    match kind.fields[..] {
        [(_, FieldType::Int)] => Ok(values.into_iter().map(|value| Part::of_ints(0, [value])).collect()),
        [(_, field)] => {
            if field == FieldType::Bag {
                values.sort_unstable();
            }
            Ok(vec![Part { kind: 0, fields: vec![Value::list(values.into_iter().map(Value::Int))] }])
        }
        _ if count == kind.fields.len() => Ok(vec![Part::of_ints(0, values)]),
        _ => Err(source
            .error(
                source.span_of(line),
                format!("`{}` has {} fields, but this line has {count}", kind.name, kind.fields.len()),
            )
            .hint("put one part on each line")),
    }
}

/// The numbers of the arguments and then of the file, for a game whose position is a row of numbers.
pub(crate) fn numbers_of(arguments: &[String], file: Option<&Source>, budget: &Budget) -> Result<Vec<Int>> {
    let mut all = Vec::new();
    for argument in arguments {
        let source = Source::new("position", argument);
        if source.text().contains(',') {
            refuse_thousands(&source, source.text())?;
            all.extend(numbers(&source, source.text())?);
        } else {
            all.push(parse_integer("position", argument)?);
        }
    }
    for (source, line) in file.into_iter().flat_map(|source| lines(source).map(move |line| (source, line))) {
        budget.spend(line.len() as u64)?;
        refuse_thousands(source, line)?;
        all.extend(numbers(source, line)?);
    }
    Ok(all)
}
