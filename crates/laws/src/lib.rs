//! Laws of games: guessed from tables, and proved from the rules for every size.
//!
//! A [`Law`] is only a statement. A [`Hunt`] guesses laws and hands them to the prover, and [`check`] does the same for
//! laws that someone states. Only the prover makes a [`Proved`] one; a guess that it can neither prove nor refute may
//! become a [`Conjecture`].
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! ```
//! use grundy_core::{Budget, Int};
//! use grundy_laws::{Goal, Hunt};
//! use grundy_rules::Rules;
//!
//! let budget = Budget::unlimited();
//! let mut hunt = Hunt::new(&Rules::from_text("heap(n) -> heap(n - 1); heap(n) -> heap(n / 2) if n > 0")?);
//! hunt.pursue(&Goal::Values(0), &budget)?;
//! let law = hunt.proved(&Goal::Values(0)).unwrap();
//! assert_eq!(law.value(&[Int::from(10).pow(18)], &budget)?, Int::from(2));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod allowance;
mod finding;
mod guess;
mod hunt;
mod law;
mod machine;
mod period;
mod prove;
mod relation;
mod table;

pub use finding::{Conjecture, Finding};
pub use grundy_automata::Numeration;
pub use grundy_formulas::{About, Formula, Subject};
pub use hunt::{Advance, ClaimReport, FixedFields, Goal, Hunt, Relatives, Ruling};
pub use law::{Body, Factor, Form, Law};
pub use machine::Machine;
pub use period::{Period, Periodicity};
pub use prove::{Proved, Refutation, Verdict, check};
pub use table::TableFacts;
