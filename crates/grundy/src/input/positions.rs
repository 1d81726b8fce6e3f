//! Positions from arguments and from files.

use grundy_core::{Budget, Error, Int, Result, Rows, Source, Span};
use grundy_graph::Header;
use grundy_rules::{FieldType, Interpreter, Kind, Part, Position, Type, Value, quoted};

use super::layout::{Expected, refuse_possible_count};
use super::numbers::parse_integer;
use super::records::{self, Expressions, Record, is_plain};
use super::texts::{grid_of, has_letters, is_expression, lines, size_of_grid, unquoted, with_quotes};
use crate::solver::Solver;

/// A position expression, or the bare fields of one part of the first kind. Its parts exist.
pub(crate) fn parse_position(solver: &mut Solver<'_>, text: &str) -> Result<Position> {
    let question = solver.rules.position(Source::new("position", text), &solver.budget)?;
    let value = Interpreter::new(solver.rules, &solver.budget).answer(&question, &[], solver)?;
    Ok(value.as_position().cloned().expect("the checker gave the question the type of a position"))
}

/// The same, where a text or a grid may come without quotes.
pub(crate) fn parse_argument(solver: &mut Solver<'_>, text: &str) -> Result<Position> {
    parse_position(solver, &with_quotes(solver.rules, text))
}

/// Whether every field is an integer, of either sign.
fn has_only_numbers(kind: &Kind) -> bool {
    kind.fields.iter().all(|(_, holds)| holds.ty() == Type::INT)
}

/// Whether an argument is numbers in square brackets, such as `[3, 5, 6]`, for a kind that has no list.
pub(crate) fn is_list_of_parts(kind: &Kind, text: &str) -> bool {
    has_only_numbers(kind) && text.trim_start().starts_with('[') && is_plain(text)
}

/// The parts in a file: any number a line for a kind with one integer field, and otherwise one a line.
pub(crate) fn read_parts(solver: &mut Solver<'_>, source: &Source, header: Header) -> Result<Position> {
    let position = match has_letters(&solver.rules.kinds()[0]) {
        true => read_parts_with_letters(solver, source, header)?,
        false => read_parts_of_numbers(solver, source, header)?,
    };
    if position.terms.is_empty() {
        let error = Error::input(format!("{} holds no parts", source.name()));
        return Err(error.hint("for the empty position, give `nothing` as an argument"));
    }
    Ok(position)
}

/// Moves bad input to the line of the file that it comes from.
fn on_line(source: &Source, line: Span, error: Error) -> Error {
    match error {
        Error::Input(_) => source.error(line, error.message()),
        stop => stop,
    }
}

/// One part a line, or one grid with a row a line.
fn read_parts_with_letters(solver: &mut Solver<'_>, source: &Source, header: Header) -> Result<Position> {
    let (rules, all) = (solver.rules, lines(source)?);
    let (kind, mut lines) = (&rules.kinds()[0], &all[usize::from(header == Header::Present).min(all.len())..]);
    let only = if let [(_, holds)] = kind.fields[..] { Some(holds) } else { None };
    let is_part =
        |line: &str| is_expression(line) && rules.kinds().iter().any(|it| line.contains(&format!("{}(", it.name)));
    let is_whole_grid =
        |line: &&str| line.contains('|') || is_part(line) || lines.len() == 1 && size_of_grid(line).is_some();
    if only == Some(FieldType::Grid) && !lines.iter().all(is_whole_grid) {
        refuse_gap(source, lines)?;
        let position = parse_position(solver, &grid_of(source, lines)?);
        return position.map_err(|error| on_line(source, source.span_of(lines[0]), error));
    }
    if let (Some(first), Header::Unstated) = (lines.first(), header) {
        let titles = first.split([',', ';', ' ', '\t']).filter(|title| !title.is_empty()).map(unquoted);
        let is_titles = titles.eq(kind.fields.iter().map(|(name, _)| name));
        if is_titles && only.is_none() {
            lines = &lines[1..];
        } else if lines.len() > 1 && (is_titles || first.parse() == Ok(lines.len() - 1)) {
            let error =
                source.error(source.span_of(first), "the first line could be a count or a title, or a part itself");
            return Err(error.hint("pass --header to skip it, or --no-header if it is a part"));
        }
    }
    let mut position = Position::default();
    for &line in lines {
        solver.budget.spend(100 + line.len() as u64)?;
        let text = match only {
            Some(_) if !is_part(line) && size_of_grid(line).is_none() => quoted(unquoted(line)).into(),
            _ => with_quotes(rules, line),
        };
        let read = parse_position(solver, &text).map_err(|error| on_line(source, source.span_of(line), error))?;
        position.terms.extend(read.terms);
    }
    Ok(position)
}

/// Refuses a blank line between rows, which may or may not start another grid.
fn refuse_gap(source: &Source, rows: &[&str]) -> Result<()> {
    let between =
        |pair: &[&str]| source.slice(Span { start: source.span_of(pair[0]).end, end: source.span_of(pair[1]).start });
    let Some(pair) = rows.windows(2).find(|pair| between(pair).matches('\n').count() > 1) else { return Ok(()) };
    let error = source.error(source.span_of(pair[1]), "after a blank line, this row could start another grid");
    Err(error.hint("remove the blank line, or write each grid on one line with `|` between its rows"))
}

fn read_parts_of_numbers(solver: &mut Solver<'_>, source: &Source, header: Header) -> Result<Position> {
    let (rules, budget) = (solver.rules, solver.budget.clone());
    let kind = &rules.kinds()[0];
    let names: Vec<&str> = kind.fields.iter().map(|(name, _)| name.as_str()).collect();
    let expected = Expected { names: &names, is_any_length: names.len() == 1, header: Some(header) };
    let is_flat = has_only_numbers(kind) || names.len() == 1 && kind.fields[0].1.ty() == Type::INT_LIST;
    let expressions = if is_flat { Expressions::InBrackets } else { Expressions::All };
    let (mut interpreter, mut meter) = (Interpreter::new(rules, &budget), budget.meter());
    let (mut position, mut numbers_read) = (Position::default(), 0);
    let declared = records::read(source, expected, expressions, &budget, &mut |record, line| {
        let on_this_line = |error| on_line(source, line, error);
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
        |&(count, _): &(usize, Span)| !has_only_numbers(kind) && position.terms.len() == 1 && count == numbers_read;
    check_count(source, declared.filter(|declared| !is_length(declared)), position.terms.len())?;
    Ok(position)
}

/// The parts that a record of plain numbers gives.
fn parts_of(kind: &Kind, mut numbers: Vec<Int>) -> Result<impl Iterator<Item = Part>> {
    let only = match kind.fields[..] {
        [(_, FieldType::Int | FieldType::Signed)] => None,
        [(_, field)] if field.ty() == Type::INT_LIST => {
            if field.bags() != 0 {
                numbers.sort_unstable();
            }
            Some(Part { kind: 0, fields: vec![Value::list(numbers.drain(..).map(Value::Int))] })
        }
        _ if !has_only_numbers(kind) => {
            return Err(Error::input(format!("`{}` has a field that is more than a number", kind.name))
                .hint("put one part on each line, with its lists in square brackets"));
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
