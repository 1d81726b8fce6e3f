//! Reading what users type and save: numbers, rows of numbers and positions.

mod layout;
mod numbers;
mod positions;
mod records;
mod rows;
mod vertices;

pub use numbers::parse_integer;
pub(crate) use positions::{is_list_of_parts, numbers_of, parse_position, read_parts, refuse_count_of_pawns};
pub(crate) use rows::rows;
pub(crate) use vertices::vertices_of;
