//! Dense tables of Grundy values, for rules whose parts have integer fields.
//!
//! ```text
//! rules -> program -> plan -> jit, kernels -> store -> view
//!             `-----> evaluator --------------^
//! ```
//!
//! `fill` drives the work: it sweeps a box, and searches depth first for options that are not ready. `engine` picks the
//! way to run a part, and each way hands what it cannot do to a slower one, down to the interpreter. It also lists
//! moves for a search. `runs` needs no table, for kinds whose values seldom change.
//!
//! This crate is a part of `grundy`, which is the stable interface.

// Much of what planning finds is read only by the compiler.
#![cfg_attr(not(feature = "jit"), allow(dead_code))]

mod engine;
mod evaluator;
mod fill;
mod forecast;
mod heaps;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod job;
#[cfg(feature = "jit")]
mod kernels;
mod options;
mod order;
mod parts;
mod plan;
mod program;
mod runs;
mod store;
mod tables;
#[cfg(test)]
mod tests;
mod view;

pub use engine::Engine;
pub use forecast::Forecast;
#[cfg(feature = "jit")]
pub use jit::{Executable, condition_code};
pub use options::Fallback;
pub use parts::{MovesTo, Remains, SmallPart};
pub use program::WordInterval;
pub use tables::Tables;
pub use view::TableView;
