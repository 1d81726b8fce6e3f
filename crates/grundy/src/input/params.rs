//! The values of params from files, as `-p name=@FILE` asks.

use std::path::Path;

use grundy_core::{Budget, Error, Int, Result, Rows, Source, Span};
use grundy_rules::limits::MAX_TEXT_BYTES;
use grundy_rules::{Param, Rules, Type, quoted};

use super::layout::{Expected, refuse_index_column, refuse_possible_count};
use super::records::{self, Expressions, Record};
use super::texts::{grid_of, lines, list_of_texts, unquoted};

/// Puts an expression for the file's content in place of each `@FILE`.
pub(crate) fn read_param_files(rules: &Source, params: &mut [(String, String)], budget: &Budget) -> Result<()> {
    if !params.iter().any(|(_, value)| value.starts_with('@')) {
        return Ok(());
    }
    let defaults = Rules::new(rules.clone(), &[], budget)?;
    for (name, value) in params {
        // An unknown name gets its error when the params are set.
        let param = defaults.params().iter().find(|param| param.name == *name);
        if let (Some(param), Some(path)) = (param, value.strip_prefix('@')) {
            *value = expression_for(param, &Source::read_within(Path::new(path), MAX_TEXT_BYTES, budget)?, budget)?;
        }
    }
    Ok(())
}

fn expression_for(param: &Param, file: &Source, budget: &Budget) -> Result<String> {
    let not_one = |span: Span, what: &str| file.error(span, format!("the param `{}` is {what}", param.name));
    if file.text().trim().is_empty() {
        let hint = format!("if that is meant, set `{}` to `[]` or `\"\"`", param.name);
        return Err(Error::input(format!("{} is empty", file.name())).hint(hint));
    }
    match param.ty {
        Type::GRID => Ok(format!("grid({})", grid_of(file, &lines(file)?)?)),
        Type::TEXT_LIST => Ok(list_of_texts(lines(file)?.into_iter().map(unquoted))),
        Type::TEXT => match lines(file)?[..] {
            [] => Err(not_one(Span::default(), "a text, but the file has none")),
            [only] => Ok(quoted(unquoted(only))),
            // Contests put its length above a text.
            [length, only] if length.parse() == Ok(only.chars().count()) => Ok(quoted(only)),
            [_, second, ..] => Err(not_one(file.span_of(second), "one text, but the file has several lines")),
        },
        Type::INT => match &items(param, file, budget)?[..] {
            [only] => Ok(only.to_string()),
            all => Err(not_one(Span::default(), &format!("one number, but the file has {}", all.len()))),
        },
        Type::INT_LIST => Ok(listed(&items(param, file, budget)?)),
        Type::INT_ROWS => rows(file, budget),
        // A default of `[]` does not say how deep the lists are.
        ty if ty.item() == Some(Type::NEVER) => {
            let all = records_of(file, &[&param.name], budget)?;
            let is_flat = all.len() == 1 || all.iter().all(|(row, _)| row.len() == 1);
            refuse_possible_count(&Rows::new(file, budget), 0, REMOVE_IT)?;
            if is_flat { Ok(listed(&items(param, file, budget)?)) } else { rows(file, budget) }
        }
        ty => Err(Error::input(format!("the param `{}` is {ty}, which is not read from a file", param.name))
            .hint("a file may hold numbers, rows of numbers, texts or a grid")),
    }
}

const REMOVE_IT: &str = "remove it, or put the numbers in square brackets if they are all meant";

fn records_of(file: &Source, names: &[&str], budget: &Budget) -> Result<Vec<(Vec<Int>, Span)>> {
    let (expected, mut all) = (Expected { names, is_any_length: true, header: None }, Vec::new());
    records::read(file, expected, Expressions::None, budget, &mut |record, line| {
        if let Record::Numbers(numbers) = record {
            all.push((numbers, line));
        }
        Ok(())
    })?;
    Ok(all)
}

fn items(param: &Param, file: &Source, budget: &Budget) -> Result<Vec<Int>> {
    refuse_possible_count(&Rows::new(file, budget), 0, REMOVE_IT)?;
    refuse_index_column(&Rows::new(file, budget), None).map_err(|error| error.hint(REMOVE_IT))?;
    Ok(records_of(file, &[&param.name], budget)?.into_iter().flat_map(|(numbers, _)| numbers).collect())
}

fn rows(file: &Source, budget: &Budget) -> Result<String> {
    let all = records_of(file, &[], budget)?;
    if let [(first, line), below @ ..] = &all[..]
        && !file.text().contains(['[', '(', '{'])
        && could_be_counts(first, below)
    {
        return Err(file.error(*line, "this line could count the rows below it, or be a row itself").hint(REMOVE_IT));
    }
    Ok(listed(&Vec::from_iter(all.iter().map(|(row, _)| listed(row)))))
}

/// Whether a first row is the `n` or `n m` that contests put above a tree, a graph or a matrix.
fn could_be_counts(first: &[Int], below: &[(Vec<Int>, Span)]) -> bool {
    let Some((second, _)) = below.first() else { return false };
    let (count, width) = (Int::from(below.len()), Int::from(second.len()));
    let are_vertices = |n: &Int| below.iter().all(|(row, _)| row.iter().take(2).all(|vertex| vertex <= n));
    below.iter().all(|(row, _)| row.len() == second.len() && row.len() >= 2)
        && match first {
            [n] => *n == count || *n == count + Int::ONE,
            [n, m] => *m == count && are_vertices(n) || (n, m) == (&count, &width) && second.len() != 2,
            _ => false,
        }
}

fn listed(items: &[impl ToString]) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(ToString::to_string)).join(", "))
}
