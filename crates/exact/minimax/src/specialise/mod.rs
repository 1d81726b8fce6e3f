//! The rules, specialised to one shape of state.
//!
//! The rules are run on symbolic values. Whatever does not depend on the state is worked out, lists and texts become
//! their items, and what is left is a program over a fixed row of words.

mod evaluator;
mod expressions;
mod library;
mod lists;
mod loops;
mod moves;
mod states;
mod symbolic;
mod tables;

pub use evaluator::Results;
pub use moves::specialise;
pub use symbolic::{Halt, TOO_LARGE_FOR_A_WORD};
pub use tables::Tables;
