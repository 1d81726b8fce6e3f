//! Exact values and outcomes for any rules: by table where positions are dense, and by search where they are not.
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
//! assert_eq!(Exact::new(&rules).value(&part, &Budget::unlimited())?, 3);
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod dense;
mod exact;
mod key;
mod misere;
mod moves;
mod search;

pub use exact::Exact;
pub use grundy_tables::{MovesTo, Summary, TableView, Tables};
