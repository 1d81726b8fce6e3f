//! Results of whole positions under any convention: with two sides, scores, endings or endless play.
//!
//! ```text
//! rules -> specialise -> packing -> dense tables: a sweep, a sieve, or retrograde analysis by reversed moves
//!   |                       `-> moves::packed --.
//!   `-------------------------> moves::interned -+-> search (alpha-beta), or retrograde
//! ```
//!
//! `specialise` runs the rules on symbolic values, which leaves `nest`s of `terms` over a fixed row of words. `code`
//! turns those into routines. Whatever cannot be packed is left to the interpreter.
//!
//! [`PartMoves`] and [`cell_moves`] give the compiled moves of single parts to engines that add values.
//! [`NumberedSearch`] gives the searches to a game that has no rules.
//!
//! This crate is a part of `grundy`, which is the stable interface.

mod aim;
mod cell_moves;
mod code;
mod dense;
mod minimax;
mod moves;
mod nest;
mod numbered;
mod packer;
mod packing;
mod part_moves;
mod retrograde;
mod search;
mod searched;
mod shape;
mod specialise;
mod terms;
#[cfg(test)]
mod tests;

pub use aim::Aim;
pub use cell_moves::{CellMove, CellTest, MOST_LETTERS, board_field, cell_moves};
pub use minimax::Minimax;
pub use moves::hash as hash_of_key;
pub use numbered::{NumberedGame, NumberedSearch, Objective, Step};
pub use part_moves::{PartLister, PartMoves, PartPacker};
