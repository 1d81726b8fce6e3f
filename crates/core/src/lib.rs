//! The vocabulary that every grundy crate shares.
//!
//! Engines do no input or output. They take a [`Budget`], report progress through it, and end in an answer or an
//! [`Error`]: either bad input, with its place, or an honest stop.
//!
//! ```
//! use grundy_core::{Budget, Error, Status};
//!
//! let budget = Budget::unlimited();
//! budget.cancel();
//! assert!(matches!(budget.check(), Err(Error::Stopped(_))));
//! assert_eq!(Status::Proved.weakest(Status::Conjectured), Status::Conjectured);
//! ```

mod budget;
mod error;
mod file;
mod memory;
mod mex;
mod rows;
mod solution;
mod source;
mod status;
mod threads;

pub use budget::{Budget, Meter, Observer, Progress};
pub use error::{Error, InputError, Place, Result, StopReason, Stopped, nearest};
pub use file::write_atomically;
pub use mex::{MexSet, mex};
pub use rows::{Cell, Rows, Separators};
pub use solution::{ExplainedMove, Move, Playable, Solution, SolveOptions};
pub use source::{Source, Span};
pub use status::{Status, Winner};
pub use threads::{in_parallel, with_deep_stack};

/// An exact integer of any size.
pub type Int = dashu_int::IBig;
