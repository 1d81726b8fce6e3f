//! The functions of texts and digits.

use dashu_int::ops::{DivRem, UnsignedAbs};
use grundy_core::{Int, Meter, Span, arithmetic_steps, decimal_time};

use super::fault::{Fault, Outcome, clipped};
use super::integers;
use crate::Value;
use crate::ir::ArithOp;

/// Up to this length, trying each place is quicker than a search in linear time.
const SHORT_ROW: usize = 64;

pub(super) fn letters(text: &Value) -> &[char] {
    text.as_text().expect("the checker lets only texts reach here")
}

/// The standard library's searches in a string take linear time.
fn string(text: &Value) -> String {
    letters(text).iter().collect()
}

/// Whether a text is a stretch of one of the rows.
pub(super) fn occurs(stretch: &Value, rows: &[Value]) -> bool {
    if let [letter] = letters(stretch) {
        return rows.iter().any(|row| letters(row).contains(letter));
    }
    let wanted = letters(stretch);
    rows.iter().any(|row| match letters(row) {
        own if wanted.is_empty() || own.len() < wanted.len() => wanted.is_empty(),
        own if own.len() <= SHORT_ROW => own.windows(wanted.len()).any(|it| it[0] == wanted[0] && it == wanted),
        _ => string(row).contains(&string(stretch)),
    })
}

pub(super) fn each_letter(text: &Value) -> Value {
    Value::list(letters(text).iter().map(|&letter| Value::text([letter])))
}

pub(super) fn joined(texts: &[Value], meter: &mut Meter) -> Outcome<Value> {
    let length = texts.iter().map(|text| letters(text).len()).sum::<usize>();
    meter.budget().reserve(2 * length * size_of::<char>())?;
    meter.add((texts.len() + length / 8) as u64)?;
    Ok(Value::text(texts.iter().flat_map(letters).copied()))
}

pub(super) fn only_letter(text: &Value, span: Span) -> Outcome<char> {
    match letters(text) {
        &[letter] => Ok(letter),
        all => Err(Fault::new(
            span,
            format!("expected one letter, but this text has {}", all.len()),
            "take one with `s[i]`",
        )),
    }
}

pub(super) fn split(text: &Value, mark: &Value, span: Span) -> Outcome<Value> {
    if letters(mark).is_empty() {
        return Err(Fault::new(span, "`split` at an empty mark", "for the letters, write `[c for c in s]`"));
    }
    Ok(Value::list(string(text).split(&string(mark)).map(|stretch| Value::text(stretch.chars()))))
}

/// A base whose digits are `0` to `9` and then `a` to `z`.
fn radix(base: &Int, span: Span) -> Outcome<u32> {
    let radix = u32::try_from(base).ok().filter(|radix| (2..=36).contains(radix));
    radix.ok_or_else(|| {
        Fault::new(span, "a text of digits needs a base from 2 to 36", "`digits(n, base)` takes any base")
    })
}

pub(super) fn written(number: &Int, base: &Int, span: Span, meter: &mut Meter) -> Outcome<Value> {
    let radix = radix(base, span)?;
    meter.budget().reserve_time(decimal_time(number), "writing a number")?;
    meter.add(20 * arithmetic_steps(number))?;
    Ok(Value::text(number.in_radix(radix as _).to_string().chars()))
}

/// The number of a text or a list of digits. With no digits it is 0.
pub(super) fn number(digits: &Value, base: &Int, span: Span, meter: &mut Meter) -> Outcome<Int> {
    let mut read = |digits: &mut dyn Iterator<Item = Int>| {
        let mut total = Int::ZERO;
        for digit in digits {
            meter.add(arithmetic_steps(&total))?;
            total = integers::binary(ArithOp::Mul, &total, base, span)? + digit;
        }
        Ok(total)
    };
    let Some(text) = digits.as_text() else { return read(&mut digits.numbers().cloned()) };
    let radix = radix(base, span)?;
    let (sign, unsigned) = match text {
        [sign @ ('-' | '+'), rest @ ..] if !rest.is_empty() => (if *sign == '-' { -1 } else { 1 }, rest),
        _ => (1, text),
    };
    if !unsigned.iter().all(|letter| letter.is_digit(radix)) {
        let message = format!("\"{}\" is not a number in base {radix}", clipped(&string(digits)));
        return Err(Fault::new(span, message, "`ord(letter)` gives the code of any letter"));
    }
    read(&mut unsigned.iter().filter_map(|letter| letter.to_digit(radix)).map(Int::from)).map(|size| size * sign)
}

pub(super) fn digits(number: &Int, base: &Int, span: Span, meter: &mut Meter) -> Outcome<Value> {
    if *number < Int::ZERO || *base < Int::from(2) {
        return Err(Fault::new(
            span,
            "`digits` of a negative number, or in a base below 2",
            "use `abs`, or an `if` before it",
        ));
    }
    let (mut rest, base, mut all) = (number.unsigned_abs(), base.unsigned_abs(), Vec::new());
    while all.is_empty() || !rest.is_zero() {
        meter.add(2 + rest.as_words().len() as u64)?;
        let (quotient, digit) = rest.div_rem(&base);
        all.push(Value::Int(digit.into()));
        rest = quotient;
    }
    Ok(Value::list(all.into_iter().rev()))
}
