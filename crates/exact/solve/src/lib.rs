//! Exact values and outcomes for any rules: tables for dense positions, and searches for the others.
//!
//! This crate is a part of `grundy`, which is the stable interface.

mod dense;
mod exact;
mod faults;
mod first_win;
mod genus;
mod key;
mod misere;
mod moves;
mod quotient_moves;
mod quotients;
mod search;
mod values;

pub use exact::Exact;
pub use grundy_tables::{MovesTo, TableView, Tables};
pub use quotient_moves::{LoopCounter, MovesByQuotient, moves_by_quotient};
pub use quotients::Quotients;
pub use values::GrundyValues;
