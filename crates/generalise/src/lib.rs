//! Guesses at laws for every list, text and param, under any convention.
//!
//! This crate is a part of `grundy`, which is the stable interface. A wrong guess costs time, never soundness, since
//! only the kernel proves one.
//!
//! ```
//! use grundy_core::{Budget, Status};
//! use grundy_generalise::Search;
//! use grundy_kernel::Family;
//! use grundy_rules::Rules;
//!
//! let rules = Rules::from_text("position p(xs: bag); p([x] + rest) -> p([y] + rest) for y in 0..<x")?;
//! let budget = Budget::unlimited();
//! let mut search = Search::new(&Family::new(&rules, 0, &[], &budget)?, true, Vec::new()).unwrap();
//! search.advance(&budget)?;
//! let found = search.found().unwrap();
//! assert_eq!((found.status(), &*found.law().to_string()), (Status::Proved, "value(p(xs)) == xor(xs)"));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod argue;
mod automaton;
mod claims;
mod domain;
mod draw;
mod fit;
mod forms;
mod found;
mod hints;
mod ladder;
mod pool;
mod problem;
mod search;
mod solver;
mod step;
mod table;
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;

pub use claims::{Standing, decide};
pub use forms::{ExactForms, FormFamily, FormLaw, FormSearch};
pub use found::Found;
pub use problem::{InputLaw, ProblemLaw, ProblemSearch, by_law};
pub use search::Search;
pub use solver::may_split;
