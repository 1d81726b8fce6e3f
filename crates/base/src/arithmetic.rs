//! What work on long numbers costs.

use std::time::Duration;

use dashu_int::ops::BitTest;

use crate::Int;

/// About the steps that multiplying or dividing by a number takes, or writing it in decimal.
pub fn arithmetic_steps(number: &Int) -> u64 {
    let words = number.bit_len() as u64 / 64;
    if words < 4 { 1 } else { words * words.isqrt() }
}

/// About how long writing a number in decimal takes.
pub fn decimal_time(number: &Int) -> Duration {
    Duration::from_nanos(40 + 10 * arithmetic_steps(number))
}
