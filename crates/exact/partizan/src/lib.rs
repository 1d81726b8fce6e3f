//! Canonical forms of positions, from their rules.
//!
//! ```text
//! part -> interpreted                                         any rules
//!   |---> compiled -------------------------------.           parts that pack into a few words
//!   `---> cells: patterns -> regions -> placement -+-> search
//!                                   `-> rewriting -'
//! ```
//!
//! A part is first given to the interpreter, and the rules are compiled once that has cost as much as compiling would.
//! The search gives every position its value, on all threads; for placements it takes turns with one that values only
//! the options that matter. Regions, shifts and symmetries are shown from the moves of the board at hand, and never
//! assumed.
//!
//! This crate is a part of `grundy`, which is the stable interface.

mod cells;
mod compiled;
mod interpreted;
mod part_search;
mod part_values;
mod search;
#[cfg(test)]
mod tests;

pub use part_search::{PartSearch, SidedGame};
pub use part_values::PartValues;
