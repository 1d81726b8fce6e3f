//! Answers to questions whose loops are too long to run.
//!
//! A question means what plain enumeration would give. The planner hands short loops to the interpreter, and looks for
//! a faster [`Plan`] for each long one. Values, outcomes and laws come from a [`Backend`].
//!
//! ```
//! use grundy_core::{Budget, Int, Source};
//! use grundy_count::{Prepared, WithoutLaws};
//! use grundy_rules::{Reference, Rules, Value};
//!
//! let (rules, budget) = (Rules::from_text("heap(n) -> heap(n - 1)")?, Budget::unlimited());
//! let text = Source::new("question", "count(for a in 0..n for b in 0..n if a & b == 0)");
//! let mut prepared = Prepared::new(&rules, rules.question(text, &["n"], &budget)?);
//! let mut backend = WithoutLaws(Reference::new(&rules, &budget));
//! let answer = prepared.answer(&[(Int::ONE << 100) - 1], &mut backend, &budget)?;
//! assert_eq!(answer, Value::Int(Int::from(3).pow(100)));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod automata;
mod backend;
mod chains;
mod choices;
mod effort;
mod folds;
mod independent;
mod loops;
mod moves;
mod periodic;
mod plan;
mod planner;
mod polynomial;
mod probe;
mod ring;
mod selection;
mod sums;
mod syntax;
#[cfg(test)]
mod tests;
mod transform;
mod walk;
mod witness;

pub use backend::{Backend, LawBody, LawForCounting, WinningMoves, WithoutLaws};
pub use grundy_logic::Need;
pub use plan::Plan;
pub use planner::{Prepared, changing_moves, winning_moves};
