//! The functions that read a list or a text once, from left to right.

use grundy_core::{Meter, Span};

use super::fault::{Fault, Outcome};
use super::lists::{self, items, place};
use super::texts::letters;
use crate::Value;

fn pay(whole: &Value, meter: &mut Meter) -> Outcome<()> {
    let length = whole.length().unwrap_or(0);
    meter.budget().reserve(length.saturating_mul(4 * size_of::<Value>()))?;
    lists::pay_for_items(whole, meter)?;
    Ok(meter.add(2 * length as u64)?)
}

/// The longest stretches of equal items.
pub(super) fn runs(whole: &Value, meter: &mut Meter) -> Outcome<Value> {
    pay(whole, meter)?;
    Ok(match whole.as_text() {
        Some(text) => Value::list(text.chunk_by(char::eq).map(|run| Value::text(run.iter().copied()))),
        None => Value::list(items(whole).chunk_by(Value::eq).map(|run| Value::list(run.iter().cloned()))),
    })
}

/// What is left when two equal neighbours, or else the first of `words` that fits, go as soon as they are read.
pub(super) fn cancelled(whole: &Value, words: Option<&[Value]>, span: Span, meter: &mut Meter) -> Outcome<Value> {
    pay(whole, meter)?;
    let Some(text) = whole.as_text() else { return Ok(Value::list(without_pairs(items(whole)))) };
    let Some(words) = words else { return Ok(Value::text(without_pairs(text))) };
    if words.iter().any(|word| letters(word).is_empty()) {
        return Err(Fault::new(span, "an empty word cannot be cancelled", "give each word at least one letter"));
    }
    let (mut kept, steps) = (Vec::new(), words.iter().map(|word| letters(word).len() as u64).sum());
    for &letter in text {
        meter.add(steps)?;
        kept.push(letter);
        let length = words.iter().map(letters).find(|word| kept.ends_with(word)).map_or(0, <[char]>::len);
        kept.truncate(kept.len() - length);
    }
    Ok(Value::text(kept))
}

fn without_pairs<T: Clone + PartialEq>(all: &[T]) -> Vec<T> {
    let mut kept = Vec::new();
    for item in all {
        if kept.pop_if(|last| last == item).is_none() {
            kept.push(item.clone());
        }
    }
    kept
}

/// The state that a text leads to from 0, where the letter at `column` of `known` leads to `table[state][column]`.
pub(super) fn follow(text: &[char], known: &[char], table: &[Value], span: Span, meter: &mut Meter) -> Outcome<Value> {
    let mut state = &Value::Int(0.into());
    for letter in text {
        meter.add(2 + known.len() as u64 / 8)?;
        let Some(column) = known.iter().position(|it| it == letter) else {
            return Err(Fault::new(span, format!("the table has no column for {letter:?}"), "list every letter"));
        };
        let row = items(&table[place(state, table.len(), span)?]);
        state = &row[place(&Value::Int(column.into()), row.len(), span)?];
    }
    Ok(state.clone())
}
