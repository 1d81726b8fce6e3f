//! Lists and ranges, and texts where they act as lists.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Int, Meter, Span};
use rustc_hash::FxHashSet;

use super::fault::{Fault, Outcome, clipped};
use super::texts;
use crate::Value;
use crate::ir::ListOp;

pub(super) fn length(list: &Value) -> Int {
    match list {
        Value::Range(ends) => (&ends.1 - &ends.0 + Int::ONE).max(Int::ZERO),
        Value::Text(letters) => letters.len().into(),
        _ => items(list).len().into(),
    }
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_list().expect("the checker lets only lists reach here")
}

/// The items in order, without writing a range out.
pub(super) fn iterate(list: &Value) -> impl Iterator<Item = Value> + '_ {
    let (listed, ends) = if let Value::Range(ends) = list { (&[][..], Some(&**ends)) } else { (items(list), None) };
    let counted = ends.into_iter().flat_map(|(low, high)| {
        std::iter::successors(Some(low.clone()), |n| Some(n + Int::ONE)).take_while(move |n| n <= high)
    });
    listed.iter().cloned().chain(counted.map(Value::Int))
}

/// The items as a vector of their own.
pub(super) fn to_vec(list: Value, meter: &mut Meter) -> Outcome<Vec<Value>> {
    let count = usize::try_from(length(&list)).unwrap_or(usize::MAX);
    meter.budget().reserve(count.saturating_mul(size_of::<Value>()))?;
    if let Value::List(items) = list {
        meter.add(count as u64)?;
        return Ok(Arc::unwrap_or_clone(items));
    }
    let mut all = Vec::with_capacity(count);
    for item in iterate(&list) {
        meter.tick()?;
        all.push(item);
    }
    Ok(all)
}

/// Appends a list of `length` items, within the budget.
pub(super) fn push(
    all: &mut Vec<Value>,
    length: usize,
    meter: &mut Meter,
    list: impl FnOnce() -> Value,
) -> Outcome<()> {
    meter.add(5 + length as u64)?;
    if all.len() == all.capacity() {
        meter.budget().reserve(size_of_val(&all[..]))?;
    }
    all.push(list());
    Ok(())
}

/// Pays for reading the texts and lists in a list. They may be shared, and so far larger than they were to make.
pub(super) fn pay_for_items(list: &Value, meter: &mut Meter) -> Outcome<()> {
    for item in list.as_list().unwrap_or_default() {
        match item {
            Value::Text(letters) => meter.add(1 + letters.len() as u64 / 8)?,
            Value::List(items) => {
                meter.add(1 + items.len() as u64 / 2)?;
                pay_for_items(item, meter)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Sorts the levels of a list that have a bit in `bags`, the outermost lowest.
pub(super) fn sort_bags(list: &mut Value, bags: u8, meter: &Meter) -> Outcome<()> {
    let Value::List(items) = list else { return Ok(()) };
    if bags > 1 {
        Arc::make_mut(items).iter_mut().try_for_each(|item| sort_bags(item, bags >> 1, meter))?;
    }
    if bags & 1 == 1 && !items.is_sorted() { sort(Arc::make_mut(items).as_mut_slice(), meter) } else { Ok(()) }
}

/// The form in which a value is stored or compared: a range is written out, and a position is left as it is.
pub(super) fn written_out(value: Value, meter: &mut Meter) -> Outcome<Value> {
    if matches!(value, Value::Range(_)) { Ok(Value::List(Arc::new(to_vec(value, meter)?))) } else { Ok(value) }
}

/// The form in which equal values are identical: no ranges, and positions normalised.
pub(super) fn canonical(value: &Value, meter: &mut Meter) -> Outcome<Value> {
    meter.tick()?;
    Ok(match value {
        Value::Position(position) => {
            meter.add(position.terms.len() as u64)?;
            (**position).clone().normalised().into()
        }
        Value::List(items) => {
            Value::List(Arc::new(items.iter().map(|item| canonical(item, meter)).collect::<Outcome<_>>()?))
        }
        Value::Text(letters) => {
            meter.add(letters.len() as u64 / 8)?;
            value.clone()
        }
        _ => written_out(value.clone(), meter)?,
    })
}

pub(super) fn contains(list: &Value, item: &Value, meter: &mut Meter) -> Outcome<bool> {
    Ok(match (list, item) {
        (Value::Range(ends), _) => item.as_int().is_some_and(|n| ends.0 <= *n && *n <= ends.1),
        (_, Value::Int(_) | Value::Bool(_) | Value::Text(_)) => {
            meter.add(items(list).len().saturating_mul(1 + item.as_text().map_or(0, <[char]>::len) / 32) as u64)?;
            items(list).contains(item)
        }
        _ => items(&canonical(list, meter)?).contains(&canonical(item, meter)?),
    })
}

/// Applies `op` to a list and up to two more arguments.
pub(super) fn apply(op: ListOp, list: Value, rest: [Value; 2], span: Span, meter: &mut Meter) -> Outcome<Value> {
    let [second, third] = rest;
    let changed = match op {
        ListOp::Len => return Ok(Value::Int(length(&list))),
        ListOp::Index => return item_at(&list, &second, span),
        ListOp::Select if let Some(stretch) = stretch(&list, &second) => {
            meter.add(2 + u64::try_from(length(&stretch)).unwrap_or(0) / 4)?;
            return Ok(stretch);
        }
        ListOp::Join if list.as_text().is_some() => return texts::joined(&[list, second], meter),
        _ if let Some(text) = list.as_text() => return of_text(op, text, [second, third], span, meter),
        ListOp::Select => {
            let mut chosen = Vec::new();
            for index in iterate(&second) {
                meter.tick()?;
                chosen.push(item_at(&list, &index, span)?);
            }
            chosen
        }
        ListOp::Join => {
            let (mut all, more) = (to_vec(list, meter)?, to_vec(second, meter)?);
            meter.budget().reserve((all.len() + more.len()) * size_of::<Value>())?;
            all.extend(more);
            all
        }
        ListOp::Sorted => {
            pay_for_items(&list, meter)?;
            let mut all = to_vec(list, meter)?;
            sort(&mut all, meter)?;
            all
        }
        ListOp::Reversed => to_vec(list, meter)?.into_iter().rev().collect(),
        ListOp::Put | ListOp::Drop => {
            let mut all = to_vec(list, meter)?;
            let index = place(&second, all.len(), span)?;
            if op == ListOp::Put {
                all[index] = written_out(third, meter)?;
            } else {
                all.remove(index);
            }
            all
        }
        ListOp::Distinct if matches!(list, Value::Range(_)) => return Ok(list),
        ListOp::Distinct if is_ascending(items(&list)) => {
            meter.add(items(&list).len() as u64)?;
            return Ok(list);
        }
        ListOp::Distinct => {
            // The set holds its old and its new entries at once as it doubles.
            meter.budget().reserve(4 * size_of_val(items(&list)))?;
            let (mut seen, mut firsts) = (FxHashSet::default(), Vec::new());
            for item in items(&list) {
                if seen.insert(canonical(item, meter)?) {
                    firsts.push(item.clone());
                }
            }
            firsts
        }
    };
    Ok(Value::List(Arc::new(changed)))
}

/// The functions that make a text from the letters of another.
fn of_text(op: ListOp, text: &[char], [second, third]: [Value; 2], span: Span, meter: &mut Meter) -> Outcome<Value> {
    let inserted = third.as_text().unwrap_or_default();
    meter.budget().reserve(2 * (size_of_val(text) + size_of_val(inserted)))?;
    meter.add(4 + (text.len() + inserted.len()) as u64 / 2)?;
    let mut changed = text.to_vec();
    match op {
        ListOp::Sorted => sort(&mut changed, meter)?,
        ListOp::Reversed => changed.reverse(),
        ListOp::Put | ListOp::Drop => {
            let index = place(&second, text.len(), span)?;
            changed.splice(index..=index, inserted.iter().copied());
        }
        ListOp::Distinct => {
            let mut seen = FxHashSet::default();
            changed.retain(|&letter| seen.insert(letter));
        }
        ListOp::Select => {
            changed.clear();
            for index in iterate(&second) {
                meter.tick()?;
                changed.push(text[place(&index, text.len(), span)?]);
            }
        }
        ListOp::Len | ListOp::Index | ListOp::Join => unreachable!("`apply` has these"),
    }
    Ok(Value::Text(changed.into()))
}

/// The items of a list or text at a range of places, if all of those are inside it.
fn stretch(list: &Value, places: &Value) -> Option<Value> {
    let Value::Range(ends) = places else { return None };
    let places = usize::try_from(&ends.0).ok()?..usize::try_from(&ends.1 + Int::ONE).ok()?;
    match list {
        Value::Text(letters) => Some(Value::Text(letters.get(places)?.into())),
        _ => Some(Value::List(Arc::new(list.as_list()?.get(places)?.to_vec()))),
    }
}

fn is_ascending(items: &[Value]) -> bool {
    items.is_sorted_by(|a, b| a.as_int().zip(b.as_int()).is_some_and(|(a, b)| a < b))
}

/// A sort cannot be interrupted, so a long one is begun only if it will end in time.
fn sort<T: Ord>(items: &mut [T], meter: &Meter) -> Outcome<()> {
    const LONG: usize = 1 << 16;
    const TIME_PER_ITEM: Duration = Duration::from_nanos(150);
    if items.len() > LONG {
        meter.budget().reserve_time(TIME_PER_ITEM.mul_f64(items.len() as f64), "sorting a list")?;
    }
    items.sort_unstable();
    Ok(())
}

fn item_at(list: &Value, index: &Value, span: Span) -> Outcome<Value> {
    Ok(match list {
        Value::Range(ends) => Value::Int(&ends.0 + checked_index(index, &length(list), span)?),
        Value::Text(letters) => Value::text([letters[place(index, letters.len(), span)?]]),
        _ => items(list)[place(index, items(list).len(), span)?].clone(),
    })
}

pub(super) fn place(index: &Value, length: usize, span: Span) -> Outcome<usize> {
    Ok(usize::try_from(checked_index(index, &length.into(), span)?).expect("it is below the length of a vector"))
}

fn checked_index<'a>(index: &'a Value, length: &Int, span: Span) -> Outcome<&'a Int> {
    let index = index.as_int().expect("the checker lets only numbers be indices");
    if Int::ZERO <= *index && index < length {
        return Ok(index);
    }
    let message = format!("index {} is out of range for a list of length {length}", clipped(&index.to_string()));
    Err(Fault::new(span, message, "indices run from 0 to `len(xs) - 1`"))
}
