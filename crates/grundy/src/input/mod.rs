//! Reading what users type and save: numbers, rows of numbers, texts, grids and positions.

mod layout;
mod numbers;
mod params;
mod positions;
mod records;
mod rows;
mod texts;
mod vertices;

pub use numbers::parse_integer;
pub(crate) use params::read_param_files;
pub(crate) use positions::{
    is_list_of_parts, numbers_of, parse_argument, parse_position, read_parts, refuse_count_of_pawns,
};
pub(crate) use rows::rows;
pub(crate) use texts::with_quotes;
pub(crate) use vertices::vertices_of;
