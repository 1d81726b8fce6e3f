//! Refutes formulas about integers, lists of any length, and sums, xors and extremes over those lists.
//!
//! This crate is a part of `grundy`, which is the stable interface. It knows nothing of games.
//!
//! A formula is first read as linear arithmetic, in which each item, product, xor and fold is a number of its own. While
//! that has a solution, [`Terms::refute`] adds lemmas that the solution breaks. Each lemma is true of all integers and
//! lists, so a refutation is sound. A solution that is left over may belong to no real list, and shows nothing.
//!
//! ```
//! use grundy_arithmetic::{Fold, Terms};
//!
//! // No item of a list of natural numbers is above their sum.
//! let terms = &mut Terms::default();
//! let (list, length, place, zero) = (terms.list(true, false), terms.natural(), terms.natural(), terms.int(0));
//! let index = terms.index(0);
//! let [each, one] = [index, place].map(|at| terms.item(list, at));
//! let sum = terms.total(Fold::Sum, zero, length, each);
//! let denial = [terms.less(place, length), terms.less(sum, one)];
//! assert!(terms.refute(&denial, &Default::default())?.is_none());
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod conditions;
mod context;
mod folds;
mod lemmas;
mod linear;
mod model;
mod numbers;
mod ranks;
mod refute;
mod solver;
mod substitute;
mod terms;
#[cfg(test)]
mod tests;

pub use model::Model;
pub use terms::{BitFunction, Fold, List, Term, Terms};
