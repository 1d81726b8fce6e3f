//! The usual notation for values, both ways.

mod limits;
mod read;
mod tokens;
mod write;

pub use limits::{MAX_NESTING, MAX_NOTATION_BYTES};
