//! Positions from arguments and from files.

use grundy_core::{Budget, Error, Int, Result, Rows, Source, Span};
use grundy_graph::Header;
use grundy_rules::{FieldType, Interpreter, Kind, Part, Position, Value};

use super::layout::{Expected, refuse_possible_count};
use super::numbers::parse_integer;
use super::records::{self, Expressions, Record, is_plain};
use crate::solver::Solver;

/// A position expression, or the bare fields of one part of the first kind. Its parts exist.
pub(crate) fn parse_position(solver: &mut Solver<'_>, text: &str) -> Result<Position> {
    let question = solver.rules.position(Source::new("position", text), &solver.budget)?;
    let value = Interpreter::new(solver.rules, &solver.budget).answer(&question, &[], solver)?;
    Ok(value.as_position().cloned().expect("the checker gave the question the type of a position"))
}

/// Whether an argument is numbers in square brackets, such as `[3, 5, 6]`, for a kind that has no list.
pub(crate) fn is_list_of_parts(kind: &Kind, text: &str) -> bool {
    kind.is_numeric() && text.trim_start().starts_with('[') && is_plain(text)
}

/// The parts in a file: any number a line for a kind with one integer field, and otherwise one a line.
pub(crate) fn read_parts(solver: &mut Solver<'_>, source: &Source, header: Header) -> Result<Position> {
    let (rules, budget) = (solver.rules, solver.budget.clone());
    let kind = &rules.kinds()[0];
    let names: Vec<&str> = kind.fields.iter().map(|(name, _)| name.as_str()).collect();
    let expected = Expected { names: &names, is_any_length: names.len() == 1, header: Some(header) };
    let expressions = if kind.is_numeric() || names.len() == 1 { Expressions::InBrackets } else { Expressions::All };
    let (mut interpreter, mut meter) = (Interpreter::new(rules, &budget), budget.meter());
    let (mut position, mut numbers_read) = (Position::default(), 0);
    let declared = records::read(source, expected, expressions, &budget, &mut |record, line| {
        let on_this_line = |error: Error| match error {
            Error::Input(_) => source.error(line, error.message()),
            stop => stop,
        };
        let numbers = match record {
            Record::Numbers(numbers) => numbers,
            Record::Expression(text) => {
                budget.spend(text.len() as u64)?;
                position.terms.extend(parse_position(solver, &text).map_err(on_this_line)?.terms);
                return Ok(());
            }
        };
        numbers_read += numbers.len();
        for part in parts_of(kind, numbers).map_err(on_this_line)? {
            meter.add(10)?;
            if !interpreter.exists(&part)? {
                return Err(on_this_line(rules.missing_part_error(&part)));
            }
            position.terms.push((part, Int::ONE));
        }
        Ok(())
    })?;
    // The count above a single list is its length.
    let is_length =
        |&(count, _): &(usize, Span)| !kind.is_numeric() && position.terms.len() == 1 && count == numbers_read;
    check_count(source, declared.filter(|declared| !is_length(declared)), position.terms.len())?;
    if position.terms.is_empty() {
        let error = Error::input(format!("{} holds no parts", source.name()));
        return Err(error.hint("for the empty position, give `nothing` as an argument"));
    }
    Ok(position)
}

/// The parts that a record of plain numbers gives.
fn parts_of(kind: &Kind, mut numbers: Vec<Int>) -> Result<impl Iterator<Item = Part>> {
    let only = match kind.fields[..] {
        [(_, FieldType::Int)] => None,
        [(_, field)] => {
            if field == FieldType::Bag {
                numbers.sort_unstable();
            }
            Some(Part { kind: 0, fields: vec![Value::list(numbers.drain(..).map(Value::Int))] })
        }
        _ if numbers.len() == kind.fields.len() => Some(Part::of_ints(0, numbers.drain(..))),
        _ => {
            let (wanted, given) = (kind.fields.len(), numbers.len());
            return Err(Error::input(format!("`{}` has {wanted} fields, but this line has {given}", kind.name)).hint(
                "put one part on each line; pass --header if the first is a count, and give an index column a title",
            ));
        }
    };
    Ok(only.into_iter().chain(numbers.into_iter().map(|heap| Part::of_ints(0, [heap]))))
}

fn check_count(source: &Source, declared: Option<(usize, Span)>, found: usize) -> Result<()> {
    let Some((count, span)) = declared.filter(|&(count, _)| count != found) else { return Ok(()) };
    let error = source.error(span, format!("the header declares {count} items, but the file has {found}"));
    Err(error.hint("leave out --header if this line is no count"))
}

/// The numbers of the arguments and then of the file, for a game whose position is a row of numbers.
pub(crate) fn numbers_of(
    arguments: &[String],
    file: Option<&Source>,
    header: Header,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let mut all = Vec::new();
    for argument in arguments {
        if argument.contains(',') || argument.starts_with('[') && is_plain(argument) {
            read_numbers(&Source::new("position", argument), Header::Absent, budget, &mut all)?;
        } else {
            all.push(parse_integer("position", argument)?);
            budget.check()?;
        }
    }
    file.map_or(Ok(()), |file| read_numbers(file, header, budget, &mut all))?;
    Ok(all)
}

fn read_numbers(source: &Source, header: Header, budget: &Budget, all: &mut Vec<Int>) -> Result<()> {
    let (expected, before) = (Expected { names: &[], is_any_length: true, header: Some(header) }, all.len());
    let declared = records::read(source, expected, Expressions::None, budget, &mut |record, _| {
        if let Record::Numbers(numbers) = record {
            budget.reserve(size_of_val(&numbers[..]))?;
            all.extend(numbers);
        }
        Ok(())
    })?;
    check_count(source, declared, all.len() - before)
}

/// Refuses Gra's own input, in which the number of pawns follows the last square.
pub(crate) fn refuse_count_of_pawns(source: &Source, budget: &Budget) -> Result<()> {
    let hint = "remove the count, or pass --no-header if it is a pawn; `grundy judge gra` reads the contest's input";
    refuse_possible_count(&Rows::new(source, budget), 1, hint)
}
