//! The functions of the library, by their operation.

use grundy_core::{Error, Int, Meter, Span, arithmetic_steps};

use super::fault::{Fault, Outcome};
use super::lists::{self, items};
use super::texts::{self, letters};
use super::{graphs, grids, scans};
use crate::ir::LibraryOp;
use crate::{Symmetry, Value};

/// No argument is a range.
pub(super) fn apply(op: LibraryOp, arguments: &[Value], span: Span, meter: &mut Meter) -> Outcome<Value> {
    use LibraryOp::*;
    let (first, grid) = (&arguments[0], crate::Grid::of);
    let int = |index: usize| arguments[index].as_int().expect("the checker lets only numbers reach here");
    let reads_all = matches!(op, Letters | Occurs | Order | Split | Transposed | Cells | Regions | Pieces);
    if reads_all || matches!(op, Rewrites | RotatedRewrites) {
        let cells = arguments.iter().map(cells_in).fold(0, usize::saturating_add);
        let bytes_for_each = match op {
            Occurs | Order => 0,
            Letters | Split => 2 * size_of::<Value>(),
            Regions | Pieces => size_of::<Value>(),
            _ => 3 * size_of::<char>(),
        };
        meter.budget().reserve(cells.saturating_mul(bytes_for_each))?;
        // Rewriting counts its own steps for each place that it tries.
        meter.add(if reads_all { cells } else { cells / 8 } as u64)?;
    }
    meter.add(4)?;
    Ok(match op {
        Letters => texts::each_letter(first),
        Occurs => Value::Bool(texts::occurs(first, arguments[1].as_list().unwrap_or(&arguments[1..]))),
        Order => {
            lists::pay_for_items(first, meter)?;
            Value::Int((first.cmp(&arguments[1]) as i8).into())
        }
        OfLength if lists::length(first) == *int(1) => first.clone(),
        OfLength => {
            let message = format!("expected a list of length {}, but this has length {}", int(1), lists::length(first));
            return Err(Fault::new(span, message, "give a name to each item"));
        }
        Find => Value::Int(items(first).binary_search(&arguments[1]).unwrap_or(items(first).len()).into()),
        Join => texts::joined(items(first), meter)?,
        Split => texts::split(first, &arguments[1], span)?,
        Ord => Value::Int(u32::from(texts::only_letter(first, span)?).into()),
        Text => texts::written(int(0), int(1), span, meter)?,
        Number => Value::Int(texts::number(first, int(1), span, meter)?),
        Digits => texts::digits(int(0), int(1), span, meter)?,
        Gcd => Value::Int(first.numbers().try_fold(Int::ZERO, |all, number| {
            let (all, number) = super::gcd::shrunk(all, number.clone(), meter)?;
            meter.add(arithmetic_steps(&number))?;
            super::integers::binary(crate::ir::ArithOp::Gcd, &all, &number, span)
        })?),
        Runs => scans::runs(first, meter)?,
        Cancelled => scans::cancelled(first, arguments.get(1).map(items), span, meter)?,
        Follow => scans::follow(letters(first), letters(&arguments[1]), items(&arguments[2]), span, meter)?,
        Uncovered => return Err(Error::out_of_reach("the law does not cover this position").into()),
        OfForms(_) => unreachable!("the evaluator has the table that they need"),
        Subsets => subsets(first, arguments.get(1).and_then(Value::as_int), span, meter)?,
        Choices => choices(items(first), meter)?,
        Grid if arguments.len() == 1 => grids::from_rows(first, span, meter)?,
        Grid => grids::empty(int(0), int(1), span, meter)?,
        Width => Value::Int(items(first).first().map_or(0, length).into()),
        Transposed if items(first).is_empty() => first.clone(),
        Transposed => grid(first).image(Symmetry::TRANSPOSE).to_value(),
        Cell => grids::cell(items(first), int(1), int(2)),
        Cells => grids::cells(&grid(first), letters(&arguments[1]), meter)?,
        Rewrites | RotatedRewrites => {
            grids::rewrites(first, [grid(&arguments[1]), grid(&arguments[2])], op == RotatedRewrites, span, meter)?
        }
        Regions if ![4, 8].map(Int::from).contains(int(2)) => {
            return Err(Fault::new(span, "regions are joined in 4 directions, or in 8", "write one of these"));
        }
        Regions => {
            let wall = texts::only_letter(&arguments[1], span)?;
            let found = grids::regions(&grid(first), |letter| letter != wall, wall, *int(2) == Int::from(8), meter)?;
            Value::list(found.iter().map(crate::Grid::to_value))
        }
        Pieces => grids::pieces(first, letters(&arguments[1]), letters(&arguments[2])[0], &arguments[3], meter)?,
        Successors | Neighbours | Children | EdgesFrom => {
            let ends = (Some(&arguments[1]), &arguments[arguments.len() - 1]);
            Value::list(
                graphs::by_vertex(op, items(first), ends, span, meter)?.remove(&arguments[1]).unwrap_or_default(),
            )
        }
    })
}

/// The length of a text, or of a list that is written out.
fn length(list: &Value) -> usize {
    list.as_text().map_or_else(|| items(list).len(), <[char]>::len)
}

/// About how many letters a text or a grid has.
fn cells_in(value: &Value) -> usize {
    let letters = |value: &Value| value.as_text().map_or(0, <[char]>::len);
    value.as_list().map_or(letters(value), |rows| rows.len().saturating_mul(1 + rows.first().map_or(0, letters)))
}

fn subsets(whole: &Value, size: Option<&Int>, span: Span, meter: &mut Meter) -> Outcome<Value> {
    let count = length(whole);
    let sizes = match size {
        None => 0..=count,
        Some(size) if *size < Int::ZERO => {
            return Err(Fault::new(span, "subsets of a negative size", "it must be 0 or more"));
        }
        Some(size) => usize::try_from(size).unwrap_or(usize::MAX)..=usize::try_from(size).unwrap_or(count).min(count),
    };
    let mut all = Vec::new();
    for size in sizes {
        let mut places = Vec::from_iter(0..size);
        loop {
            lists::push(&mut all, size, meter, || match whole.as_text() {
                Some(text) => Value::text(places.iter().map(|&at| text[at])),
                None => Value::list(places.iter().map(|&at| items(whole)[at].clone())),
            })?;
            let Some(last) = (0..size).rfind(|&index| places[index] < count - size + index) else { break };
            let next = places[last] + 1;
            places[last..].iter_mut().zip(next..).for_each(|(place, at)| *place = at);
        }
    }
    Ok(Value::list(all))
}

fn choices(lists: &[Value], meter: &mut Meter) -> Outcome<Value> {
    let item = |(list, &at): (&Value, &usize)| match list.as_text() {
        Some(text) => Value::text([text[at]]),
        None => items(list)[at].clone(),
    };
    let (mut places, mut all) = (vec![0; lists.len()], Vec::new());
    meter.add(lists.len() as u64)?;
    if lists.iter().any(|list| length(list) == 0) {
        return Ok(Value::list(all));
    }
    loop {
        lists::push(&mut all, lists.len(), meter, || Value::list(lists.iter().zip(&places).map(item)))?;
        let Some(last) = (0..lists.len()).rfind(|&index| places[index] + 1 < length(&lists[index])) else { break };
        places[last] += 1;
        places[last + 1..].fill(0);
    }
    Ok(Value::list(all))
}
