//! Exact values and outcomes for any rules: tables for dense positions, and searches for the others.
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! ```
//! use grundy_core::Budget;
//! use grundy_rules::{Part, Rules};
//! use grundy_solve::Exact;
//!
//! let rules = Rules::from_text("number(n) -> number(n / d) for d in 2..6 if n > 0")?;
//! let part = Part::of_ints(0, [50]);
//! assert_eq!(Exact::new(&rules).values_mut(rules.impartial().unwrap()).by_search(&part, &Budget::unlimited())?, 3);
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod dense;
mod exact;
mod faults;
mod first_win;
mod key;
mod misere;
mod moves;
mod search;
mod values;

pub use exact::Exact;
pub use grundy_tables::{MovesTo, TableView, Tables};
pub use values::GrundyValues;
