//! Relations on natural numbers, held as automata that read their digits.
//!
//! An [`Automaton`] reads one digit of each of its numbers at a time, shorter numbers being padded with zeros. An
//! [`Algebra`] builds the automata of linear and bitwise relations, and combines them with connectives and
//! quantifiers, which decides first-order arithmetic with addition (Büchi 1960; Bruyère, Hansel, Michaux and Villemaire,
//! "Logic and p-recognizable sets of integers", 1994). Nothing here knows of games.
//!
//! ```
//! use grundy_automata::{Algebra, Comparison, Numeration, Order};
//! use grundy_core::{Budget, Int};
//!
//! // The largest number that is not 6a + 9b + 20c.
//! let budget = Budget::unlimited();
//! let algebra = Algebra::new(Numeration::Base(2), Order::Msd, &budget);
//! let sum = algebra.linear(&[(0, -1), (1, 6), (2, 9), (3, 20)], &Int::ZERO, Comparison::Zero)?;
//! let missed = algebra.not(&algebra.exists(&sum, &[1, 2, 3])?)?;
//! assert_eq!(missed.greatest(0, &budget)?, Some(Int::from(43)));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod algebra;
mod automaton;
mod bits;
mod digits;
mod extremes;
mod linear;
mod minimise;
mod numeration;
mod paths;
mod product;
mod subsets;
mod tables;
#[cfg(test)]
mod tests;
mod trellis;

pub use algebra::Algebra;
pub use automaton::{Automaton, Track};
pub use bits::{BitFunction, BitOp, Reduction, Tally};
pub use linear::Comparison;
pub use numeration::{Numeration, Order};
pub use paths::Paths;
pub use trellis::{Edge, Trellis};
