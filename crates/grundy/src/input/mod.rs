//! Reading what users type and save: numbers, rows of numbers and positions.

mod numbers;
mod positions;

pub use numbers::parse_integer;
pub(crate) use numbers::rows;
pub(crate) use positions::{numbers_of, parse_position, read_parts};
