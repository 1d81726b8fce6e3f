//! Answers to questions whose loops are too long to run.
//!
//! A question means what plain enumeration would give. The planner hands short loops to the interpreter, and looks for
//! a faster [`Plan`] for each long one. Values, laws and thresholds come from a [`Backend`].

mod automata;
mod backend;
mod chains;
mod choices;
mod columns;
mod convolution;
mod effort;
mod folds;
mod independent;
mod loops;
mod moves;
mod partizan;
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
mod thresholds;
mod transform;
mod walk;
mod witness;

#[doc(hidden)]
pub use automata::{Column, ROWS};
pub use backend::{Backend, LawBody, LawForCounting, UNKNOWN, WinningMoves};
pub use grundy_logic::Need;
pub use plan::Plan;
pub use planner::{Prepared, changing_moves, counting_steps, winning_moves};
pub use thresholds::Thresholds;
