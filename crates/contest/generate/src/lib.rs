//! Makes, writes and shrinks the cases of a contest problem.
//!
//! This crate is a part of `grundy`, which is the stable interface. It knows formats and promises, and leaves games to
//! a [`Referee`]. Every choice follows from a seed and from counted steps.

mod cases;
mod coverage;
mod draft;
mod interval;
mod layout;
mod patterns;
mod referee;
mod shrink;
mod suite;
mod write;

pub use coverage::{Coverage, Reach};
pub use layout::Layout;
pub use referee::{Branch, Change, Referee, Ruling};
pub use shrink::shrink;
pub use suite::{Suite, Test};

/// A value for each name of a format.
pub type Case = Vec<grundy_rules::Value>;
