//! Number literals.

use dashu_int::ops::{BitTest, DivRem};
use grundy_core::{Error, Int, Result};

use crate::limits::MAX_BITS;

/// A bound on the decimal digits of an integer of [`MAX_BITS`] bits.
const MAX_DIGITS: usize = MAX_BITS * 302 / 1000;

/// Reads a natural number as the language writes it: `1000`, `1_000`, `1e18`, `2.5e3`, `0xff` or `0b101`.
///
/// The error has no place; the caller knows it.
///
/// ```
/// assert_eq!(grundy_rules::parse_number("2.5e3")?, 2500.into());
/// assert!(grundy_rules::parse_number("2.5").is_err());
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn parse_number(text: &str) -> Result<Int> {
    if text.starts_with(|first: char| first.is_ascii_digit())
        && let Ok(small) = text.parse::<u64>()
    {
        return Ok(small.into());
    }
    let lower = text.to_ascii_lowercase();
    let value = match lower.split_at_checked(2) {
        Some(("0x", rest)) => digits(rest, 16, text)?,
        Some(("0b", rest)) => digits(rest, 2, text)?,
        _ => decimal(&lower, text)?,
    };
    if value.bit_len() > MAX_BITS { Err(too_large()) } else { Ok(value) }
}

fn decimal(lower: &str, text: &str) -> Result<Int> {
    let (mantissa, exponent) = lower.split_once('e').map_or((lower, None), |(left, right)| (left, Some(right)));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let value = digits(&format!("{whole}{fraction}"), 10, text)?;
    let not_whole = || {
        Error::input(format!("`{}` is not written as a whole number", shortened(text)))
            .hint("every number is an exact integer, and `/` rounds down")
    };
    let exponent = match exponent {
        None if mantissa.contains('.') => return Err(not_whole()),
        None => return Ok(value),
        Some(exponent) if exponent.starts_with('-') => return Err(not_whole()),
        Some(exponent) => digits(exponent.strip_prefix('+').unwrap_or(exponent), 10, text)?,
    };
    let exponent = usize::try_from(exponent).ok().filter(|&exponent| exponent <= MAX_DIGITS).ok_or_else(too_large)?;
    let ten = Int::from(10);
    let (value, rest) = (value * ten.pow(exponent)).div_rem(ten.pow(fraction.replace('_', "").len()));
    if rest.is_zero() { Ok(value) } else { Err(not_whole()) }
}

fn digits(digits: &str, radix: u32, text: &str) -> Result<Int> {
    let malformed = || {
        let error = Error::input(format!("`{}` is not a number", shortened(text)));
        if radix == 10 && text.starts_with(|first: char| first.is_ascii_digit()) && text.ends_with(char::is_alphabetic)
        {
            error.hint("a product needs `*`, as in `2 * n`")
        } else {
            error.hint("write a number as 1000, 1_000, 1e18, 0xff or 0b101")
        }
    };
    if !digits.split('_').all(|group| !group.is_empty() && group.chars().all(|digit| digit.is_digit(radix))) {
        return Err(malformed());
    }
    if digits.len() > if radix == 10 { MAX_DIGITS } else { MAX_BITS } {
        return Err(too_large());
    }
    Int::from_str_radix(digits, radix).map_err(|_| malformed())
}

fn shortened(text: &str) -> String {
    text.chars().take(40).collect()
}

fn too_large() -> Error {
    Error::input(format!("this number is too large: the limit is {MAX_BITS} bits"))
}
